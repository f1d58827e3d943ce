"""Hiding part of a history, in the ways that real histories arrive."""

from collections.abc import Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, lookup
from movierec.profiles.history import History

SHOWN_SHARE, NEWCOMER_RATINGS = 0.8, 10
PRACTICE_SHARES = (0.38, 0.32, 0.3)  # of each situation


class Situation(StrEnum):
    NEXT = "next"  # the earlier ratings, dated
    UNDATED = "undated"  # a random part, without dates
    NEWCOMER = "newcomer"  # a handful, without dates


class Cut(NamedTuple):
    shown: History
    hidden: History


def cut(
    history: History,
    situation: Situation,
    rng: np.random.Generator,
    share: float = SHOWN_SHARE,
    handful: int = NEWCOMER_RATINGS,
) -> Cut:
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
    return Cut(History(history.films, history.stars, times).only(shown), history.only(~shown))


def practice_cut(history: History, rng: np.random.Generator) -> Cut:
    """A cut of any kind and size, so that what learns from many is ready for anyone."""
    situation = list(Situation)[rng.choice(len(Situation), p=PRACTICE_SHARES)]
    least = 0.4 if situation is Situation.NEXT else 0.65
    handful = int(np.exp(rng.triangular(0, 2.4, 3.4)))
    return cut(history, situation, rng, rng.uniform(least, 0.92), handful)


def dense_stars(histories: Sequence[History], films: Array) -> Array:
    """People × these ascending films, with 0 where there is no rating."""
    stars = np.zeros((len(histories), len(films)), np.float32)
    for row, history in zip(stars, histories, strict=True):
        columns = lookup(films, history.films)
        row[columns[columns >= 0]] = history.stars[columns >= 0]
    return stars
