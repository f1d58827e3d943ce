"""A batch of people, as the numbers that every model starts from."""

from collections.abc import Iterator, Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple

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


class UserBatch(Struct, frozen=True):
    """The arrays have one entry for each film that anyone in the batch has seen."""

    size: int
    people: Array
    films: Array
    stars: Array
    times: Array
    preference: Array
    ages: Array  # how many films came after this one; infinite throughout an undated history

    @classmethod
    def of(cls, histories: Sequence[History]) -> Self:
        stars = np.concatenate([history.stars for history in histories], dtype=np.float32)
        return cls(
            len(histories),
            np.repeat(np.arange(len(histories)), [len(history) for history in histories]),
            np.concatenate([history.films for history in histories]),
            stars,
            np.concatenate([history.times for history in histories]),
            preference(stars),
            np.concatenate([_ages(history.times) for history in histories]),
        )

    def only(self, kept: Array) -> UserBatch:
        """The same people, with the entries that a mask keeps."""
        return UserBatch(self.size, *(column[kept] for column in astuple(self)[1:]))

    def entries(self, person: int) -> slice:
        return slice(*self.people.searchsorted((person, person + 1)))

    @property
    def rated(self) -> Array:
        return ~np.isnan(self.stars)

    @property
    def dated(self) -> Array:
        return np.isfinite(self.ages)

    @property
    def centred(self) -> Array:
        """Stars above or below what the person usually gives."""
        usual = self.mean(self.stars, TYPICAL_STARS, TYPICAL_WEIGHT)
        return np.where(self.rated, self.stars - usual[self.people, 0], 0)

    def recency(self, span: float) -> Array:
        """1 for the latest film, fading over `span` films. 0 throughout an undated history."""
        return np.exp(-np.minimum(self.ages / span, 60)) * self.dated

    def total(self, values: Array) -> Array:
        """Each person's sum, as a column."""
        return np.bincount(self.people, values, self.size).astype(np.float32)[:, None]

    def mean(self, values: Array, prior: float = 0, weight: float = 1e-6) -> Array:
        """Each person's mean of the values that are not NaN, drawn toward a prior."""
        known = ~np.isnan(values)
        sums = self.total(np.where(known, values, 0))
        return (sums + prior * weight) / (self.total(known) + weight)

    def sum_rows(self, weights: Array, rows: Array) -> Array:
        """People × columns: each person's weighted sum of the rows of their entries."""
        mixing = np.zeros((self.size, len(weights)), np.float32)
        mixing[self.people, np.arange(len(weights))] = weights
        return mixing @ rows.astype(np.float32, copy=False)

    def edges(self, links: SparseRows) -> Edges:
        return Edges(links, self.films, self.people, self.size)


class Edges:
    """Every link that leaves some rows of a table, where each row belongs to one person."""

    def __init__(self, links: SparseRows, rows: Array, people: Array, batch_size: int) -> None:
        taken = links.take(rows)
        self.sizes, self.weights = taken.sizes, taken.values
        self._shape = batch_size, links.width
        self._cells = np.repeat(people * links.width, self.sizes)
        self._cells += taken.columns

    def total(
        self, amounts: Array, weights: Array | np.float32 | None = None, combine: np.ufunc = np.add
    ) -> Array:
        """People × films: the sum of each row's amount times the weights of its links."""
        total = np.zeros(self._shape, np.float32)
        if amounts.any():
            terms = np.repeat(amounts.astype(np.float32), self.sizes)
            terms *= self.weights if weights is None else weights
            combine.at(total.reshape(-1), self._cells, terms)
        return total


def overlap(
    terms: SparseRows, films: Array, people: Array, weights: Array, batch_size: int, asked: Array
) -> Array:
    """The dot product of each person's weighted sum of rows with the rows of their `asked` films.

    `asked` has a row for each person, or one row for them all.
    """
    shared = np.zeros((batch_size, asked.shape[1]), np.float32)
    seen = terms.take(films)
    if not len(seen.columns):
        return shared
    columns, which = np.unique(seen.columns, return_inverse=True)
    totals = np.zeros((batch_size, len(columns)), np.float32)
    np.add.at(totals, (people[seen.owners], which), weights[seen.owners] * seen.values)
    theirs = terms.take(asked.ravel())
    entries = np.flatnonzero(np.isin(theirs.columns, columns, kind="table"))
    askers, places = np.divmod(theirs.owners[entries], asked.shape[1])
    if len(asked) == 1:
        askers = np.arange(batch_size)[:, None]
    slots = columns.searchsorted(theirs.columns[entries])
    products = totals[askers, slots] * theirs.values[entries]
    np.add.at(shared.reshape(-1), (askers * asked.shape[1] + places).ravel(), products.ravel())
    return shared


def _ages(times: Array) -> Array:
    """Only the order counts, and equal dates share an age."""
    if 2 * np.count_nonzero(times) <= len(times) or times.min() == times.max():
        return np.full(len(times), np.inf, np.float32)
    ordered = np.sort(times)
    places = np.searchsorted(ordered, times) + np.searchsorted(ordered, times, "right") - 1
    return (len(times) - 1 - places / 2).astype(np.float32)
