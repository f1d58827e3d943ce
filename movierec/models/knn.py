"""Content KNN, which fills in a person's row, and user KNN, which finds people with like rows."""

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, lookup, top_columns, unit_rows
from movierec.models.batch import Edges, UserBatch, preference
from movierec.profiles.history import LIKE

# A row filled with whole estimates makes everyone look alike, so they count for little.
FILL = 0.15
# In a dated history the oldest films keep this share of their weight.
OLD_WEIGHT, RECENT_SPAN = 0.3, 15
CONTENT_SHRINKAGE, NEIGHBOUR_SHRINKAGE = 0.05, 0.1
SHARPNESS = 3


def dense_rows(batch: UserBatch, core: Array, nearby: Array) -> Array:
    """People × core films: real preferences, and a little of the content neighbours' elsewhere.

    `nearby` is the total preference over the content links, for the core films.
    """
    fading = OLD_WEIGHT + (1 - OLD_WEIGHT) * batch.recency(RECENT_SPAN)
    real = np.where(batch.dated, fading, 1) * batch.preference
    rows, columns = FILL * nearby, lookup(core, batch.films)
    inside = columns >= 0
    rows[batch.people[inside], columns[inside]] = real[inside]
    return rows


def content_residuals(batch: UserBatch, links: Edges, residuals: Array) -> Array:
    """How far above expectation the person rated each film's content neighbours, on average."""
    return links.total(residuals) / (links.total(batch.rated) + CONTENT_SHRINKAGE)


class UserKnn(Struct, frozen=True):
    """Some of the data set's people, compared by their embeddings."""

    k: int
    basis: Array  # core films × dimensions, which takes a dense row to its embedding
    positions: Array  # people × dimensions, at length one
    ratings: SparseRows  # people × films, in stars
    offsets: Array  # how far above the baselines each person rates

    def embed(self, rows: Array) -> Array:
        return unit_rows(rows @ self.basis)

    def nearest(self, rows: Array, themselves: Array | None = None) -> SparseRows:
        """The k people nearest to each dense row, with their shares of its neighbourhood.

        `themselves` are the rows' own numbers among these people, or -1.
        """
        cosines = self.embed(rows) @ self.positions.T
        if themselves is not None:
            cosines[themselves >= 0, themselves[themselves >= 0]] = -1
        people = top_columns(cosines, self.k)
        closeness = np.take_along_axis(cosines, people, axis=1).clip(min=0) ** SHARPNESS
        shares = closeness / closeness.sum(axis=1, keepdims=True).clip(min=1e-12)
        starts = people.shape[1] * np.arange(len(rows) + 1)
        return SparseRows(starts, people.ravel(), shares.ravel(), len(self.positions))


class Neighbourhood:
    """The k nearest people to each of a batch. Results are people × films."""

    def __init__(self, knn: UserKnn, rows: Array) -> None:
        nearest = knn.nearest(rows)
        self.sizes = np.count_nonzero(nearest.values.reshape(len(rows), -1), axis=1)
        self._shares, self._offsets = nearest.values, knn.offsets[nearest.columns]
        people = nearest.owners.astype(np.intp)
        self._ratings = Edges(knn.ratings, nearest.columns, people, len(rows))

    def preference(self) -> Array:
        """The neighbours' total preference, over the most that it could be."""
        return self._ratings.total(self._shares, preference(self._ratings.weights))

    def residuals(self, baselines: Array) -> Array:
        """How far above expectation the neighbours rated each film, on average."""
        ratings = self._ratings
        seen = ratings.total(self._shares, np.float32(1))
        levelled = ratings.weights - np.repeat(self._offsets, ratings.sizes)
        total = ratings.total(self._shares, levelled)
        return np.asarray((total - seen * baselines) / (seen + NEIGHBOUR_SHRINKAGE))

    def fans(self) -> Array:
        """How many of the neighbours liked each film."""
        return self._ratings.total(self._shares > 0, self._ratings.weights >= LIKE)
