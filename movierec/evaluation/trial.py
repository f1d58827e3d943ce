"""Asking for held-out people's lists and stars, through the code that `recommend` runs."""

from collections.abc import Callable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog, Listing
from movierec.datasets.dataset import Dataset
from movierec.models.batch import batches
from movierec.models.blend import Method
from movierec.models.descriptors import LAST_YEAR
from movierec.models.model import packaged
from movierec.models.scorer import Scorer
from movierec.parallel import in_parallel
from movierec.profiles.history import History, histories_of
from movierec.ranking.lists import Lists, Ordering
from movierec.training.splits import Split

TOP = 10
FEWEST_RATINGS = 5
# Of each person, so that a few very long histories do not decide the error.
RATINGS_PREDICTED = 40
OWN_STARS = {Method.CONTENT: "content_rating", Method.USER_KNN: "neighbour_rating"}


class Answer(NamedTuple):
    """For one split. A system gives no films if it cannot rank, and no stars if it has none."""

    films: Array | None
    stars: Array | None  # for the films of `predicted(split)`


def hold_out(
    dataset: Dataset, share: float, most: int, rng: np.random.Generator
) -> tuple[Dataset, list[History]]:
    """The data set without any trace of some people, and those people."""
    ratings = dataset.ratings
    eligible = rng.permutation(np.flatnonzero(ratings.stars.sizes >= FEWEST_RATINGS))
    tested = eligible[: min(int(share * len(eligible)), most)]
    return dataset.of(np.setdiff1d(np.arange(len(ratings)), tested)), histories_of(ratings, tested)


def may_borrow(listing: Listing, tested: Sequence[History]) -> bool:
    """Whether the packaged rankers are strangers to all of these people."""
    return not np.isin(fingerprints(listing, tested), packaged().people).any()


def fingerprints(listing: Listing, people: Sequence[History]) -> Array:
    """The time and film of each person's first rating, which no edition of MovieLens changes."""
    moments = (
        one.times.astype(np.int64) << 20 | listing.movie_ids[one.films] % 2**20 for one in people
    )
    return np.array([moment.min() for moment in moments], np.int64)


def predicted(split: Split) -> History:
    """The hidden ratings whose stars are asked for."""
    rated = split.hidden.only(split.hidden.rated)
    return rated.only(np.arange(len(rated)) % -(-max(len(rated), 1) // RATINGS_PREDICTED) == 0)


def unseen(catalog: Catalog, split: Split) -> Array:
    """A mask of the films that lists draw on: those that could be offered at the split."""
    films = np.arange(catalog.known)
    originals = catalog.originals[films]
    offerable = catalog.offerable(films, (split.year or LAST_YEAR) - 1) & (originals == films)
    seen = np.isin(originals, catalog.originals[split.shown.films], kind="table")
    return np.asarray(offerable & ~seen)


def ask_model(scorer: Scorer, method: Method, splits: list[Split]) -> list[Answer]:
    """Each method gives its own stars. The RBM has none, and takes the blend's."""
    catalog, estimate = scorer.catalog, OWN_STARS.get(method, "predicted_rating")
    # Without a date, the question is asked in the year after the ratings end.
    next_year = int(scorer.descriptors.years[scorer.model.base.stats.core].max()) + 1
    means = averages(scorer)

    def ask(some: list[Split]) -> list[Answer]:
        shown = [split.shown for split in some]
        allowed = np.array([unseen(catalog, split) for split in some])
        ordering = Ordering(method, year=some[0].year or next_year)
        lists, answers = Lists(scorer, shown, np.arange(catalog.known), allowed, ordering), []
        for person, split in enumerate(some):
            films = predicted(split).films
            if method is Method.POPULAR:
                stars = means[films]
            else:
                stars = getattr(lists.estimates(person, films), estimate)
            answers.append(Answer(lists.ranked(person, TOP), stars))
        return answers

    years = [list(same) for _, same in groupby(splits, lambda split: split.year)]
    runs = [
        some[run] for some in years for run in batches([one.shown for one in some], catalog.known)
    ]
    return [answer for answers in in_parallel(ask, runs) for answer in answers]


def averages(scorer: Scorer) -> Array:
    """Bayesian, for every film of the catalogue."""
    own = scorer.model.base.stats.averages
    return np.pad(own, (0, len(scorer.catalog) - len(own)), constant_values=own.mean())


def ask_stars(
    catalog: Catalog, stars_for: Callable[[int], Array], splits: list[Split]
) -> list[Answer]:
    """For a system that ranks by its predicted stars."""
    answers = []
    for person, split in enumerate(splits):
        stars, films = stars_for(person), np.flatnonzero(unseen(catalog, split))
        answers.append(Answer(films[top_k(stars[films], TOP)], stars[predicted(split).films]))
    return answers
