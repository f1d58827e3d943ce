"""Keeping a series in order, and from taking over a list. No film is ever dropped."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

import numpy as np

from movierec.arrays import Array
from movierec.catalog.series import Series
from movierec.profiles.history import NO_FILMS

# A series has at most two of the first ten places, and one more of each fifteen after them.
FREE_PLACES, FIRST_GAP, LATER_GAP = 2, 10, 15
CROWDED_PLACES = 100
# A sequel that brings an earlier film up with it gives up this much of its score, at most.
YIELD, NUDGE = 0.5, 1e-7


class SeriesOrder:
    """For the films of one pool. Arguments and results are in the pool's own positions."""

    def __init__(self, series: Series, pool: Array, steering: Array = NO_FILMS) -> None:
        self._numbers = series.numbers[pool]
        members = np.flatnonzero(self._numbers >= 0)
        order = np.lexsort((-series.places[pool[members]], self._numbers[members]))
        self._latest_first = members[order]
        self._steered = series.numbers[steering]

    def raised(self, scores: Array, allowed: Array) -> Array:
        """The scores, with each allowed film lifted above those that follow it in its series."""
        members = self._latest_first[allowed[self._latest_first]]
        raised = scores.astype(np.float64)
        # Each series lies wholly above the last, so that one running extreme serves them all.
        floors = self._numbers[members] * (np.ptp(raised) + 1) - NUDGE * np.arange(len(members))
        own = raised[members] + floors
        lifted = np.maximum(own, np.maximum.accumulate(own) - YIELD)
        if len(self._steered):
            # Another series' sequel may fit a vein by its director alone. It waits, and lifts none.
            lifted = np.where(np.isin(self._numbers[members], self._steered), lifted, own)
        raised[members] = np.minimum.accumulate(lifted[::-1])[::-1] - floors
        return raised

    def spaced(self, ranked: Array, top: int | None) -> Array:
        """The `top` of the ranked films, where a film waits while its series has had its share."""
        places = list(islice(_spaced(self._numbers[ranked[:CROWDED_PLACES]].tolist()), top))
        return np.concatenate([ranked[places], ranked[CROWDED_PLACES:top]])


def _spaced(numbers: list[int]) -> Iterator[int]:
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
