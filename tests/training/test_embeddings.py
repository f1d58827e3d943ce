"""What is learnt from everyone, on planted groups of people."""

import numpy as np
import pytest

from movierec.arrays import unit_rows
from movierec.config import RbmSettings
from movierec.datasets.movielens import read_movielens
from movierec.training.embeddings import core_preferences, factorise
from movierec.training.item_stats import fit_item_stats
from movierec.training.rbm import RbmTrainer
from tests.groups import write_groups


@pytest.fixture(scope="module")
def planted(tmp_path_factory):
    """The factors, each film's group, and a row for each group with three of its films."""
    dataset = read_movielens(write_groups(tmp_path_factory.mktemp("groups") / "data")).dataset
    stats = fit_item_stats(dataset.listing.years, dataset.ratings, 1000)
    groups = dataset.listing.movie_ids[stats.core] % 3
    theirs = groups == np.arange(3)[:, None]
    rows = (theirs & (theirs.cumsum(axis=1) <= 3)).astype(np.float32)
    return factorise(core_preferences(dataset.ratings.stars, stats.core), stats), groups, rows


def assert_own_group_first(scores, groups, rows):
    best = np.argsort(-np.where(rows > 0, -np.inf, scores), axis=1)[:, :5]
    np.testing.assert_array_equal(groups[best], np.arange(3)[:, None].repeat(5, axis=1))


def test_a_person_is_embedded_among_the_films_of_their_own_kind(planted):
    (basis, _), groups, rows = planted
    # Past the three planted directions there is only noise.
    films = basis[:, :3]
    assert_own_group_first(unit_rows(rows @ films) @ unit_rows(films).T, groups, rows)


def test_the_rbm_knows_the_groups_before_its_first_step(planted):
    (_, patterns), groups, rows = planted
    usual, settings = np.full(len(groups), 0.05, np.float32), RbmSettings(hidden_units=8)
    rbm = RbmTrainer(usual, usual, patterns, settings, np.random.default_rng(0)).result()
    assert_own_group_first(rbm.own_logits(rbm.hidden(unit_rows(rows), usual)), groups, rows)
