"""A batch of people, as the numbers that every expert starts from."""

from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from movierec.arrays import Array, SparseRows
from movierec.profiles.history import History

# By half stars. The first is for a film seen but not rated: choosing to watch it says something.
PREFERENCE = np.array([0.6, 0, 0, 0.02, 0.08, 0.2, 0.4, 0.7, 1, 1, 1], np.float32)
TYPICAL_STARS, TYPICAL_WEIGHT = 3.5, 3
BATCH_PEOPLE, BATCH_RATINGS, BATCH_CELLS = 64, 6000, 800_000


def preference(stars: Array) -> Array:
    """From 0 to 1: how much a rating asks for more of the same."""
    wish: Array = PREFERENCE[(2 * np.fmax(stars, 0) + 0.5).astype(np.intp)]
    return wish


def batches(histories: Sequence[History], width: int) -> Iterator[slice]:
    """Runs of people few enough that a row of `width` films for each stays small."""
    most = min(BATCH_PEOPLE, BATCH_CELLS // width + 1)
    start = ratings = 0
    for end, history in enumerate(histories, 1):
        ratings += len(history)
        if end - start == most or ratings >= BATCH_RATINGS or end == len(histories):
            yield slice(start, end)
            start, ratings = end, 0


class Tastes:
    """The arrays have one entry for each film that anyone in the batch has seen."""

    def __init__(self, histories: Sequence[History]) -> None:
        self.histories = histories
        self.sizes = np.array([len(history) for history in histories])
        self.starts = np.append(0, np.cumsum(self.sizes))
        self.people = np.repeat(np.arange(len(histories)), self.sizes)
        self.films = np.concatenate([history.films for history in histories])
        self.stars = np.concatenate([history.stars for history in histories], dtype=np.float32)
        self.rated = ~np.isnan(self.stars)
        self.preference = preference(self.stars)
        self.ages = np.concatenate([_ages(history.times) for history in histories])
        self.dated = self.total(np.isfinite(self.ages)) > 0

    def __len__(self) -> int:
        return len(self.histories)

    def of(self, person: int) -> slice:
        """One person's entries."""
        return slice(self.starts[person], self.starts[person + 1])

    def recency(self, span: float) -> Array:
        """1 for the latest film, fading over `span` films. 0 throughout an undated history."""
        return np.asarray(np.exp(-np.minimum(self.ages / span, 60)) * np.isfinite(self.ages))

    def total(self, values: Array) -> Array:
        """Each person's sum, as a column."""
        return np.bincount(self.people, values, len(self)).astype(np.float32)[:, None]

    def mean(self, values: Array, prior: float = 0, weight: float = 1e-6) -> Array:
        """Each person's mean of the values that are not NaN, drawn toward a prior."""
        known = ~np.isnan(values)
        sums = self.total(np.where(known, values, 0))
        means: Array = (sums + prior * weight) / (self.total(known) + weight)
        return means

    @cached_property
    def generosity(self) -> Array:
        return self.mean(self.stars, TYPICAL_STARS, TYPICAL_WEIGHT)

    @cached_property
    def verdicts(self) -> Array:
        """Stars above or below what the person usually gives."""
        return np.where(self.rated, self.stars - self.generosity[self.people, 0], 0)

    def reach(self, links: SparseRows) -> "Reach":
        return Reach(links, self.films, self.people, len(self))


class Reach:
    """Every link that leaves some rows of a table, where each row belongs to one person."""

    def __init__(self, links: SparseRows, rows: Array, people: Array, batch_size: int) -> None:
        taken = links.take(rows)
        self.starts, self.sizes, self.weights = taken.starts, taken.sizes, taken.values
        self.shape = batch_size, links.width
        self.cells = np.repeat(people * links.width, self.sizes)
        self.cells += taken.columns

    def total(self, amounts: Array, weights: Array | np.float32 | None = None) -> Array:
        """People × films: the sum of each row's amount times the weights of its links."""
        total = np.zeros(self.shape, np.float32)
        if amounts.any():
            terms = np.repeat(amounts.astype(np.float32), self.sizes)
            terms *= self.weights if weights is None else weights
            np.add.at(total.reshape(-1), self.cells, terms)
        return total

    def into(self, cells: Array) -> tuple[Array, Array, Array]:
        """For each link that ends in one of the cells: its row, which cell, and its weight."""
        wanted = np.zeros(self.shape[0] * self.shape[1], bool)
        places = np.empty(len(wanted), np.intp)
        wanted[cells.ravel()], places[cells.ravel()] = True, np.arange(cells.size)
        links = np.flatnonzero(wanted.take(self.cells))
        counts = np.diff(np.searchsorted(links, self.starts))
        rows = np.repeat(np.arange(len(counts)), counts)
        return rows, places.take(self.cells.take(links)), self.weights.take(links)


def _ages(times: Array) -> Array:
    """How many films came after each. Only the order counts, and equal dates share an age."""
    if 2 * np.count_nonzero(times) <= len(times) or times.min() == times.max():
        return np.full(len(times), np.inf, np.float32)
    ordered = np.sort(times)
    places = np.searchsorted(ordered, times) + np.searchsorted(ordered, times, "right") - 1
    return (len(times) - 1 - places / 2).astype(np.float32)
