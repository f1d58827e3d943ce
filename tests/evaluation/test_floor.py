"""Accuracy on held-out people of the starter data, for the blend and for each of its parts.

The floors lie a few percent under what was measured, to allow for rounding on other machines.
`pytest -n0 -rP tests/evaluation/test_floor.py` prints each figure.
"""

from typing import NamedTuple

import numpy as np
import pytest

from benchmarks.new_films import errors, figures, new_film_splits
from movierec.arrays import top_k
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.tally import Tally, quietly
from movierec.evaluation.metrics import Marks
from movierec.evaluation.trial import TOP, Answer, ask_model, hold_out, may_borrow, unseen
from movierec.models.batch import UserBatch
from movierec.models.blend import Method
from movierec.models.descriptors import describe
from movierec.models.model import MODEL, packaged
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from movierec.models.scores import BaseScores
from movierec.models.signals import Signals
from movierec.profiles.history import History
from movierec.ranking.lists import Lists, Ordering
from movierec.storage import archive
from movierec.training.pipeline import Training
from movierec.training.splits import RANDOM_SHARES, split
from tests.support import measured
from tests.today import write_today


class Trial(NamedTuple):
    dataset: Dataset  # without these people
    people: list[History]
    training: Training
    scorer: Scorer
    splits: dict


@pytest.fixture(scope="module")
def trial(starter):
    rng = np.random.default_rng(0)
    dataset, people = hold_out(starter.dataset, 0.3, 1000, rng)
    catalog = Catalog.of(dataset.listing)
    training = Training(dataset, catalog, Config(), 0, borrow=may_borrow(catalog, people))
    splits = {name: [split(one, name, rng) for one in people * 2] for name in RANDOM_SHARES}
    return Trial(dataset, people, training, training.scorer(training.extended(dataset)), splits)


def ndcg(splits, answers):
    return measured(np.nanmean(Marks(splits, answers).ndcg))


def test_no_packaged_ranker_is_tested_on_its_own_people(trial):
    assert trial.scorer.rankers.keys() == packaged().rankers.keys()
    for own in trial.scorer.rankers.values():
        for theirs in packaged().rankers.values():
            assert not np.array_equal(own.direct_weights, theirs.direct_weights)


@pytest.mark.parametrize(
    ("method", "situation", "floor"),
    [
        ("blend", "next", 0.145),
        ("blend", "undated", 0.335),
        ("blend", "newcomer", 0.435),
        ("rbm", "undated", 0.293),
        ("user-knn", "undated", 0.265),
        ("content", "undated", 0.155),
    ],
)
def test_a_method(trial, method, situation, floor):
    splits = trial.splits[situation]
    assert ndcg(splits, ask_model(trial.scorer, Method(method), splits)) > floor


@pytest.mark.parametrize(
    ("signal", "situation", "floor"),
    [
        ("ease:liked", "undated", 0.305),
        ("ease:centred", "undated", 0.208),
        ("ease:latest", "next", 0.102),
        ("transitions:latest", "next", 0.099),
        ("embedding:liked", "undated", 0.145),
        ("series:liked", "undated", 0.078),
    ],
)
def test_a_signal_alone(trial, signal, situation, floor):
    """The blend's parts cover for each other, so its own floor would miss one that broke."""
    catalog, splits = trial.scorer.catalog, trial.splits[situation]
    base = BaseScores(trial.scorer, UserBatch.of([one.shown for one in splits]), catalog.last_year)
    scores = Signals(base, np.arange(catalog.known)[None]).weighted_sum({signal: 1})
    answers = [
        Answer(top_k(np.where(unseen(catalog, one), row, -np.inf), TOP), None)
        for row, one in zip(scores, splits, strict=True)
    ]
    assert ndcg(splits, answers) > floor


def test_stars_and_their_range(trial):
    catalog, splits = trial.scorer.catalog, trial.splits["undated"]
    allowed = np.array([unseen(catalog, one) for one in splits])
    shown, pool = [one.shown for one in splits], np.arange(catalog.known)
    lists = Lists(trial.scorer, shown, pool, allowed, Ordering(Method.POPULAR))
    misses, inside = [], []
    for person, (_, hidden, _) in enumerate(splits):
        low, high = lists.star_range(person, hidden.films)
        misses.extend(lists.stars(person, hidden.films) - hidden.stars)
        inside.extend((low <= hidden.stars) & (hidden.stars <= high))
    assert measured(np.sqrt(np.mean(np.square(misses)))) < 0.803
    assert 0.77 < measured(np.mean(inside)) < 0.83


def test_stars_for_films_known_only_by_their_facts(trial, tmp_path):
    """The invented IMDb knows nothing of the tested people."""
    model, horizon = trial.scorer.model, 2005
    imdb = read_imdb(write_today(tmp_path, trial.dataset), Tally(), quietly)
    catalog = join(model.listing, imdb, [])
    descriptors = describe(catalog)
    features = item_features(model, catalog, descriptors, horizon)
    scorer = Scorer(model, catalog, descriptors, features, {})
    people = [one.only(catalog.votes[one.films] > 0) for one in trial.people]
    splits = new_film_splits(people, ~features.covered, 0, np.random.default_rng(0))
    ours, imdbs, inside = map(measured, figures([errors(scorer, one) for one in splits]))
    assert ours < imdbs
    assert ours < 0.818
    assert 0.75 < inside < 0.85


def test_a_saved_model_scores_as_the_trained_one_did(trial, tmp_path):
    archive.save(tmp_path / "model.pkl.xz", trial.scorer.model, MODEL)
    loaded = trial.training.scorer(archive.load(tmp_path / "model.pkl.xz", MODEL))
    splits = trial.splits["next"][:40]
    for before, after in zip(
        *(ask_model(one, Method.BLEND, splits) for one in (trial.scorer, loaded)), strict=True
    ):
        np.testing.assert_array_equal(before.films, after.films)
        np.testing.assert_array_equal(before.stars, after.stars)
