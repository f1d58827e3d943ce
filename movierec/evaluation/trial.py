"""Asking for held-out people's lists and stars, through the code that `recommend` runs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog
from movierec.datasets.dataset import Dataset
from movierec.models.methods import Method
from movierec.models.model import Model, Scorer
from movierec.models.tastes import batches
from movierec.profiles.history import History, histories_of
from movierec.ranking.filters import Candidates, Filters
from movierec.ranking.lists import Lists, Ordering
from movierec.training.cuts import Cut

TOP = 10
FEWEST_RATINGS = 5
# Of each person, so that a few very long histories do not decide the error.
RATINGS_PREDICTED = 40
OWN_STARS = {Method.CONTENT: "content_rating", Method.USER_KNN: "neighbour_rating"}


class Answer(NamedTuple):
    """For one person. A system that cannot rank gives no films."""

    films: Array | None
    stars: Array  # for the films of `predicted(cut)`


def hold_out(
    dataset: Dataset, share: float, most: int, rng: np.random.Generator
) -> tuple[Dataset, list[History]]:
    """The data set without any trace of some people, and those people."""
    ratings = dataset.ratings
    eligible = rng.permutation(np.flatnonzero(ratings.stars.sizes >= FEWEST_RATINGS))
    tested = eligible[: min(int(share * len(eligible)), most)]
    return dataset.of(np.setdiff1d(np.arange(len(ratings)), tested)), histories_of(ratings, tested)


def predicted(cut: Cut) -> History:
    """The hidden ratings whose stars are asked for."""
    rated = cut.hidden.only(cut.hidden.rated)
    return rated.only(np.arange(len(rated)) % -(-max(len(rated), 1) // RATINGS_PREDICTED) == 0)


def unseen(catalog: Catalog, history: History) -> Array:
    films = np.arange(len(catalog))
    others = Candidates(catalog, Filters(), films).unseen(history).passes
    mask: Array = others & (catalog.originals == films)
    return mask


def ask_model(model: Model, style: Ordering, cuts: list[Cut]) -> list[Answer]:
    """Each method gives its own stars. The RBM has none, and takes the blend's."""
    column = OWN_STARS.get(style.method, "predicted_rating")
    scorer = Scorer(model, Catalog.of(model.listing))
    shown, answers = [cut.shown for cut in cuts], []
    for batch in batches(shown, len(model.listing)):
        allowed = np.array([unseen(scorer.catalog, history) for history in shown[batch]])
        lists = Lists(scorer, shown[batch], np.arange(len(model.listing)), allowed, style)
        for person, cut in enumerate(cuts[batch]):
            films = predicted(cut).films
            stars = getattr(lists.estimates(person, films), column)
            if style.method is Method.POPULAR:
                stars = model.experts.crowd.averages[films]
            answers.append(Answer(lists.ranked(person, TOP), stars))
    return answers


def ask_stars(catalog: Catalog, stars_for: Callable[[int], Array], cuts: list[Cut]) -> list[Answer]:
    """For a system that ranks by its predicted stars."""
    answers = []
    for person, cut in enumerate(cuts):
        stars, films = stars_for(person), np.flatnonzero(unseen(catalog, cut.shown))
        answers.append(Answer(films[top_k(stars[films], TOP)], stars[predicted(cut).films]))
    return answers
