"""What each base model makes of a batch of people. Nothing is worked out until it is asked for."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from movierec.arrays import Array, unit_rows
from movierec.models.batch import Edges, UserBatch
from movierec.models.knn import Neighbourhood, content_residuals, dense_rows
from movierec.models.rating import StarPredictor
from movierec.models.scorer import Scorer
from movierec.profiles.history import DISLIKE

OFFSET_WEIGHT = 10


def _aversion(batch: UserBatch) -> Array:
    hatred = np.fmax((DISLIKE - batch.stars) / (DISLIKE - 1), 0)
    return np.asarray(hatred / batch.total(hatred).clip(min=1)[batch.people, 0])


# How much each film of a history counts, for each of the questions that can be asked of it.
WEIGHTINGS: dict[str, Callable[[UserBatch], Array]] = {
    "liked": lambda batch: batch.preference,
    "watched": lambda batch: np.ones_like(batch.preference),
    "centred": lambda batch: batch.centred,
    "recent": lambda batch: batch.preference * batch.recency(20),
    "latest": lambda batch: batch.preference * batch.recency(3),
    "hated": _aversion,
}


class BaseScores:
    """Unless it says otherwise, each result is people × the films that the model covers."""

    def __init__(self, scorer: Scorer, batch: UserBatch, year: int) -> None:
        """Films' ages count from `year`."""
        self.scorer, self.batch, self.year = scorer, batch, year
        self.base, self.features = scorer.model.base, scorer.features
        self._is_covered = self.features.covered[batch.films]
        self._covered = batch.only(self._is_covered)
        self._edges: dict[str, Edges] = {}
        self._weights: dict[str, Array] = {}
        self._totals: dict[tuple[str, str], Array] = {}

    def weights(self, weighting: str) -> Array:
        """One for each entry of the batch."""
        if weighting not in self._weights:
            self._weights[weighting] = WEIGHTINGS[weighting](self.batch)
        return self._weights[weighting]

    def linked(self, table: str, weighting: str) -> Array:
        """The weighted total over a table of links, from each person's films to their unseen."""
        if (table, weighting) not in self._totals:
            totals = self._edges_of(table).total(self.weights(weighting)[self._is_covered])
            totals[self._covered.people, self._covered.films] = 0
            self._totals[table, weighting] = totals
        return self._totals[table, weighting]

    @cached_property
    def strongest_link(self) -> Array:
        """The most that EASE adds to each film for any one film of the person's."""
        return self._edges_of("ease").total(self._covered.preference, combine=np.maximum)

    @cached_property
    def rows(self) -> Array:
        """People × core films."""
        core = self.base.stats.core
        return dense_rows(self._covered, core, self.linked("content", "liked").take(core, axis=1))

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.base.user_knn, self.rows)

    @cached_property
    def neighbours(self) -> Array:
        return self.neighbourhood.preference()

    @cached_property
    def rbm(self) -> Array:
        """The reconstruction's logits, about their mean. A film outside the core gets the least."""
        rbm, core = self.base.rbm, self.base.stats.core
        hidden = rbm.hidden(unit_rows(self.rows), self.neighbours.take(core, axis=1))
        logits = rbm.own_logits(hidden)
        logits -= logits.mean(axis=1, keepdims=True)
        scores = np.empty_like(self.neighbours)
        scores[:] = logits.min(axis=1, keepdims=True)
        scores[:, core] = logits
        return scores

    @cached_property
    def stars(self) -> StarPredictor:
        return StarPredictor(self.features, self.batch)

    @cached_property
    def generosity(self) -> Array:
        """A column: how far above the baselines each person rates."""
        residuals = self.batch.stars - self.features.baselines[self.batch.films]
        return self.batch.mean(residuals, 0, OFFSET_WEIGHT)

    @cached_property
    def content_residuals(self) -> Array:
        batch = self._covered
        expected = self.features.baselines[batch.films] + self.generosity[batch.people, 0]
        residuals = np.nan_to_num(batch.stars - expected)
        return content_residuals(batch, self._edges_of("content"), residuals)

    @cached_property
    def neighbour_residuals(self) -> Array:
        return self.neighbourhood.residuals(self.base.stats.baselines)

    def _edges_of(self, table: str) -> Edges:
        if table not in self._edges:
            self._edges[table] = self._covered.edges(self.base.links[table])
        return self._edges[table]
