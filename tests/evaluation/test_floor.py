"""Accuracy on held-out people of the starter data, for the blend and for each of its parts.

The floors lie a few percent under what was measured, to allow for rounding on other machines.
"""

import numpy as np
import pytest
from movierec.models.opinions import Opinions

from movierec.arrays import top_k
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.evaluation.metrics import Marks
from movierec.evaluation.trial import TOP, Answer, ask_model, hold_out, predicted, unseen
from movierec.models.batch import Tastes
from movierec.models.blend import Method
from movierec.models.model import MODEL, Scorer
from movierec.ranking.lists import Lists, Ordering
from movierec.storage import archive
from movierec.training.pipeline import Training
from movierec.training.splits import Situation, cut


@pytest.fixture(scope="module")
def trial(starter):
    rng = np.random.default_rng(0)
    dataset, people = hold_out(starter.dataset, 0.3, 1000, rng)
    model = Training(dataset, Catalog.of(dataset.listing), Config(), 0).extended(dataset)
    return model, {name: [cut(one, name, rng) for one in people * 2] for name in Situation}


def ndcg(cuts, answers):
    return np.nanmean(Marks(cuts, answers).ndcg)


def ndcg_of_scores(model, cuts, scores):
    answers = [
        Answer(
            top_k(np.where(unseen(model.listing, one.shown), row, -1), TOP), predicted(one).stars
        )
        for row, one in zip(scores, cuts, strict=True)
    ]
    return ndcg(cuts, answers)


@pytest.mark.parametrize(
    ("method", "situation", "floor"),
    [
        ("blend", "next", 0.137),
        ("blend", "undated", 0.335),
        ("blend", "newcomer", 0.432),
        ("rbm", "undated", 0.293),
        ("user-knn", "undated", 0.265),
        ("content", "undated", 0.155),
    ],
)
def test_a_method(trial, method, situation, floor):
    model, cuts = trial[0], trial[1][situation]
    assert ndcg(cuts, ask_model(model, Ordering(Method(method)), cuts)) > floor


@pytest.mark.parametrize(
    ("table", "message", "situation", "floor"),
    [
        ("ridge", "liked", "undated", 0.305),
        ("ridge", "verdict", "undated", 0.208),
        ("ridge", "latest", "next", 0.102),
        ("follows", "latest", "next", 0.099),
        ("titles", "liked", "undated", 0.021),
    ],
)
def test_a_table_of_links_alone(trial, table, message, situation, floor):
    """The blend's parts cover for each other, so its own floor would miss one that broke."""
    model, cuts = trial[0], trial[1][situation]
    scores = Opinions(model.experts, Tastes([one.shown for one in cuts])).spread(table, message)
    assert ndcg_of_scores(model, cuts, scores) > floor


def test_the_taste_groups_alone(trial):
    model, cuts = trial[0], trial[1]["newcomer"]
    opinions = Opinions(model.experts, Tastes([one.shown for one in cuts]))
    scores = np.zeros((len(cuts), len(model.listing)))
    scores[:, opinions.crowd.core] = model.experts.groups.preference(opinions.places)
    assert ndcg_of_scores(model, cuts, scores) > 0.39


def test_stars_and_their_range(trial):
    model, cuts = trial[0], trial[1]["undated"]
    allowed = np.array([unseen(model.listing, one.shown) for one in cuts])
    lists = Lists(
        Scorer(model, Catalog.of(model.listing)),
        [one.shown for one in cuts],
        np.arange(len(model.listing)),
        allowed,
        Ordering(Method.POPULAR),
    )
    errors, inside = [], []
    for person, (_, hidden) in enumerate(cuts):
        low, high = lists.star_range(person, hidden.films)
        errors.extend(lists.stars(person, hidden.films) - hidden.stars)
        inside.extend((low <= hidden.stars) & (hidden.stars <= high))
    assert np.sqrt(np.mean(np.square(errors))) < 0.803
    assert 0.77 < np.mean(inside) < 0.83


def test_a_saved_model_scores_as_the_trained_one_did(trial, tmp_path):
    model, cuts = trial[0], trial[1]["next"][:40]
    archive.save(tmp_path / "model.pkl.xz", model, MODEL)
    loaded = archive.load(tmp_path / "model.pkl.xz", MODEL)
    for before, after in zip(
        *(ask_model(one, Ordering(), cuts) for one in (model, loaded)), strict=True
    ):
        np.testing.assert_array_equal(before.films, after.films)
        np.testing.assert_array_equal(before.stars, after.stars)
