"""Out-of-fold candidates: shortlists for people whom a model never saw, with their ratings."""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array, lookup, top_k
from movierec.models.batch import UserBatch, batches
from movierec.models.blend import shortlist
from movierec.models.descriptors import LAST_YEAR
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from movierec.models.scores import BaseScores
from movierec.models.signals import Signals
from movierec.parallel import in_parallel
from movierec.profiles.history import History
from movierec.training.recipes import Recipe
from movierec.training.splits import Split, dense_stars, returning_splits, thinned

# Users filter by genre and ask for lesser-known films, so some shortlists are drawn up that way.
FILTERED_SHARE = 0.1
HORIZONS, HORIZON_STEP, LONGEST_GAP = 6, 4, 11
RETURNS_A_FOLD = 1500
POOL = 20_000  # the most popular films; the others hardly ever make a shortlist


class Shortlists(NamedTuple):
    signals: Array  # lists × candidates × signals
    stars: Array  # lists × candidates: the hidden rating, or 0
    allowed: Array  # false where a candidate only fills out a short row


def shortlists(
    scorer: Scorer, recipe: Recipe, splits: Sequence[Split], rng: np.random.Generator
) -> list[Shortlists]:
    """A batch at a time, for splits that are all of one year, or of none."""
    year = splits[0].year or LAST_YEAR
    known = scorer.catalog.known if splits[0].year else scorer.catalog.covered
    pool = np.sort(top_k(scorer.features.popularity[:known], POOL))
    offerable = scorer.catalog.offerable(pool, year - 1)

    def some(job: tuple[slice, np.random.Generator]) -> Shortlists:
        run, own_rng = job
        shown, hidden, _ = zip(*splits[run], strict=True)
        scores = BaseScores(scorer, UserBatch.of(shown), year)
        allowed = np.array([offerable & _some_filter(scorer, pool, own_rng) for _ in shown])
        for row, history in zip(allowed, shown, strict=True):
            places = lookup(pool, np.append(history.films, history.unwanted))
            row[places[places >= 0]] = False
        places = shortlist(Signals(scores, pool[None]).weighted_sum(recipe.shortlist), allowed)
        return Shortlists(
            Signals(scores, pool[places]).table(recipe.signals).astype(np.float16, order="C"),
            *(np.take_along_axis(one, places, 1) for one in (dense_stars(hidden, pool), allowed)),
        )

    runs = list(batches([split.shown for split in splits], len(pool)))
    return list(in_parallel(some, zip(runs, rng.spawn(len(runs)), strict=True)))


def returning_shortlists(
    scorer: Scorer, recipe: Recipe, people: Sequence[History], rng: np.random.Generator
) -> list[Shortlists]:
    """Ratings end years before today, so each example is asked of a model that ends before it."""
    years = scorer.descriptors.years
    splits = [split for history in people for split in returning_splits(history, years, months=3)]
    by_year = defaultdict(list)
    for at in rng.permutation(len(splits))[:RETURNS_A_FOLD]:
        by_year[splits[at].year].append(splits[at])
    parts = []
    oldest = years[scorer.model.base.stats.core].min()
    for steps in range(1, HORIZONS + 1):
        horizon = max(by_year, default=0) - HORIZON_STEP * steps
        later = [by_year[year] for year in sorted(by_year) if 0 < year - horizon <= LONGEST_GAP]
        if later and horizon >= oldest:
            features = item_features(
                scorer.model, scorer.catalog, scorer.descriptors, horizon, tail=False
            )
            for whole in later:
                both = [*whole, *(thinned(split, rng) for split in whole)]
                parts += shortlists(replace(scorer, features=features), recipe, both, rng)
    return parts


def star_errors(scorer: Scorer, splits: Sequence[Split], rng: np.random.Generator) -> Array:
    """Of predicted stars, in standard deviations."""
    errors = []
    for run in batches([split.shown for split in splits], 1):
        stars = BaseScores(scorer, UserBatch.of([one.shown for one in splits[run]]), 0).stars
        for person, (shown, hidden, _) in enumerate(splits[run]):
            # A newcomer hides most of a history, which would drown out everyone else's errors.
            asked = rng.permutation(len(hidden))[: 1 + len(shown) // 3]
            films = hidden.films[asked]
            misses = hidden.stars[asked] - stars.predict(person, films)
            errors.append(misses / stars.deviation(person, films))
    return np.concatenate(errors)


def _some_filter(scorer: Scorer, pool: Array, rng: np.random.Generator) -> Array:
    if rng.random() > FILTERED_SHARE:
        return np.ones(len(pool), bool)
    genres, popularity = scorer.catalog.genres, scorer.features.popularity[pool]
    if genres.size and rng.random() < 0.5:
        return np.asarray(genres[pool, rng.integers(genres.shape[1])])
    return np.asarray(popularity < popularity.max() - rng.uniform(1, 5))
