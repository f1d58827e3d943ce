"""Hiding part of a history, in the ways that real histories arrive."""

from collections.abc import Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, lookup
from movierec.profiles.history import LIKE, History

SHOWN_SHARE, NEWCOMER_RATINGS, RETURNING_RATINGS = 0.8, 10, 10


class Situation(StrEnum):
    RETURNING = "returning"  # all before a New Year's Day, and then that year's
    NEXT = "next"  # the earlier ratings, dated
    UNDATED = "undated"  # a random part, without dates
    NEWCOMER = "newcomer"  # a handful, without dates


RANDOM_SHARES = {Situation.NEXT: 0.38, Situation.UNDATED: 0.32, Situation.NEWCOMER: 0.3}


class Split(NamedTuple):
    shown: History
    hidden: History
    year: int = 0  # in which it was made, if it was made by the calendar


def split(
    history: History,
    situation: Situation,
    rng: np.random.Generator,
    share: float = SHOWN_SHARE,
    handful: int = NEWCOMER_RATINGS,
) -> Split:
    """Show `share` of the history, or a newcomer's `handful` of it."""
    order = rng.permutation(len(history))
    size = int(np.ceil(share * len(history)))
    if situation is Situation.NEWCOMER:
        size = min(size, handful)
    times = np.zeros_like(history.times)
    if situation is Situation.NEXT:
        order, times = order[np.argsort(history.times[order], kind="stable")], history.times
    shown = np.zeros(len(history), bool)
    shown[order[: max(min(size, len(history) - 1), 1)]] = True
    return Split(History(history.films, history.stars, times).only(shown), history.only(~shown))


def training_split(
    history: History, rng: np.random.Generator, shares: dict[Situation, float] = RANDOM_SHARES
) -> Split:
    """A split of any kind and size, so that what learns from many is ready for anyone."""
    situation = list(shares)[rng.choice(len(shares), p=list(shares.values()))]
    least = 0.4 if situation is Situation.NEXT else 0.65
    handful = int(np.exp(rng.triangular(0, 2.4, 3.4)))
    return split(history, situation, rng, rng.uniform(least, 0.92), handful)


def returning_splits(history: History, years: Array, months: int) -> Iterator[Split]:
    """Every few months in which the person came back: their past, and the year ahead.

    A random split mostly falls within one sitting, in which someone rates old favourites in the
    order that a web page showed them. That teaches fame, and nothing of what they go on to watch.
    """
    when = history.times.astype("datetime64[s]").astype("datetime64[M]").astype(int)
    dated = history.times > 0
    for start in np.unique(when[dated & (history.stars >= LIKE)] // months * months).tolist():
        year, before = 1970 + start // 12, dated & (when < start)
        # Only the year of a film is known, so only those of earlier years are surely out.
        ahead = (when >= start) & (when < start + 12) & (years[history.films] < year)
        if np.count_nonzero(before) >= RETURNING_RATINGS and (history.stars[ahead] >= LIKE).any():
            yield Split(history.only(before), history.only(ahead), year)


def thinned(whole: Split, rng: np.random.Generator) -> Split:
    """The split as it would come from someone who exports no dates, or types a few films."""
    shown = whole.shown
    kept = rng.random(len(shown)) < np.exp(-rng.exponential(1))
    kept[rng.integers(len(shown))] = True
    times = shown.times * (rng.random() < 0.5)
    # The films left out cannot be rated again, yet they were not passed over.
    typed = History(shown.films[kept], shown.stars[kept], times[kept], unwanted=shown.films[~kept])
    return whole._replace(shown=typed)


def dense_stars(histories: Sequence[History], films: Array) -> Array:
    """People × these ascending films, with 0 where there is no rating."""
    stars = np.zeros((len(histories), len(films)), np.float32)
    for row, history in zip(stars, histories, strict=True):
        columns = lookup(films, history.films)
        row[columns[columns >= 0]] = history.stars[columns >= 0]
    return stars
