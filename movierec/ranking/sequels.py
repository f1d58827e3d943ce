"""Keeping a series in order, and from taking over a list. No film is ever dropped."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from movierec.arrays import Array
from movierec.catalog.series import Series

# A series has at most two of the first ten places, and one more of each fifteen after them.
FREE_PLACES, FIRST_GAP, LATER_GAP = 2, 10, 15
CROWDED_PLACES = 100


def in_series_order(films: Array, series: Series, allowed: Array, top: int | None) -> Array:
    """The `top` of the ranked films, each sequel below its first film if that is allowed too."""
    places = np.where(allowed, len(films), -1)
    places[films] = np.arange(len(films))
    firsts = series.firsts[films]
    behind = np.where((firsts >= 0) & (firsts != films), places[firsts] + 0.5, -1)
    ordered = films[np.argsort(np.maximum(places[films], behind), kind="stable")]
    spaced = list(islice(_spaced(series.numbers[ordered[:CROWDED_PLACES]].tolist()), top))
    return np.concatenate([ordered[spaced], ordered[CROWDED_PLACES:top]])


def _spaced(numbers: list[int]) -> Iterator[int]:
    """The places in a new order, in which a film waits while its series has had its share."""
    waiting = list(range(len(numbers)))
    shown: Counter[int] = Counter()

    def may_come(place: int) -> bool:
        extra, placed = shown[numbers[place]] - FREE_PLACES, len(numbers) - len(waiting)
        return numbers[place] < 0 or extra < 0 or placed >= FIRST_GAP + extra * LATER_GAP

    while waiting:
        place = next(filter(may_come, waiting), waiting[0])
        waiting.remove(place)
        shown[numbers[place]] += 1
        yield place
