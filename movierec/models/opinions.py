"""What each expert makes of a batch of people. Nothing is worked out until it is asked for."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from movierec.arrays import Array, unit_rows
from movierec.models.content import content_surprise, dense_rows, emphasis
from movierec.models.model import Experts
from movierec.models.neighbours import Neighbourhood
from movierec.models.stars import Stars
from movierec.models.tastes import Reach, Tastes
from movierec.profiles.history import HIGHEST, LOWEST

# Scores that spread from a person's films: the table of links, and what each film sends down it.
SPREADS: dict[str, tuple[str, Callable[[Tastes], Array]]] = {
    "ridge": ("ridge", lambda tastes: tastes.preference),
    "ridge_verdicts": ("ridge", lambda tastes: tastes.verdicts),
    "ridge_last_5": ("ridge", lambda tastes: tastes.preference * tastes.recency(5)),
    "ridge_last_25": ("ridge", lambda tastes: tastes.preference * tastes.recency(25)),
    "follows_last_2": ("follows", lambda tastes: tastes.preference * tastes.recency(2)),
    "follows_last_15": ("follows", lambda tastes: tastes.preference * tastes.recency(15)),
    "content": ("content", emphasis),
    "titles": ("titles", emphasis),
}
OFFSET_WEIGHT = 10


class Opinions:
    """Unless it says otherwise, each result is people × films."""

    def __init__(self, experts: Experts, tastes: Tastes) -> None:
        self.experts, self.crowd, self.tastes = experts, experts.crowd, tastes
        self._reaches: dict[str, Reach] = {}
        self._spreads: dict[str, Array] = {}

    def reach(self, table: str) -> Reach:
        if table not in self._reaches:
            self._reaches[table] = self.tastes.reach(getattr(self.experts.links, table))
        return self._reaches[table]

    def spread(self, name: str) -> Array:
        if name not in self._spreads:
            table, amounts = SPREADS[name]
            self._spreads[name] = self.reach(table).total(amounts(self.tastes))
        return self._spreads[name]

    def unit(self, scores: Array) -> Array:
        """A column of factors that put each person's scores on one scale."""
        squares = np.vecdot(scores, scores)[:, None] / len(self.crowd.core)
        return np.asarray(1 / np.sqrt(squares + 1e-12))

    @cached_property
    def rows(self) -> Array:
        """People × core films."""
        core = self.crowd.core
        return dense_rows(self.tastes, core, self.spread("content").take(core, axis=1))

    @cached_property
    def neighbourhood(self) -> Neighbourhood:
        return Neighbourhood(self.experts.neighbours, self.rows)

    @cached_property
    def neighbours(self) -> Array:
        return self.neighbourhood.preference()

    @cached_property
    def rbm(self) -> Array:
        """The reconstruction's logits, about their mean. A film outside the core gets the least."""
        rbm, core = self.experts.rbm, self.crowd.core
        logits = rbm.own_logits(
            rbm.hidden(unit_rows(self.rows), self.neighbours.take(core, axis=1))
        )
        logits -= logits.mean(axis=1, keepdims=True)
        scores = np.empty_like(self.neighbours)
        scores[:] = logits.min(axis=1, keepdims=True)
        scores[:, core] = logits
        return scores

    @cached_property
    def stars(self) -> Stars:
        return Stars(self.experts.star_features, self.crowd, self.tastes)

    @cached_property
    def content_ratings(self) -> Array:
        tastes = self.tastes
        surprises = np.nan_to_num(tastes.stars - self._expected[tastes.people, tastes.films])
        estimates = self._expected + content_surprise(tastes, self.reach("content"), surprises)
        return estimates.clip(LOWEST, HIGHEST)

    @cached_property
    def neighbour_ratings(self) -> Array:
        estimates = self._expected + self.neighbourhood.surprise(self.crowd.baselines)
        return estimates.clip(LOWEST, HIGHEST)

    @cached_property
    def _expected(self) -> Array:
        """Each film's baseline, moved by how generous the person is."""
        tastes, baselines = self.tastes, self.crowd.baselines
        offsets = tastes.mean(tastes.stars - baselines[tastes.films], 0, OFFSET_WEIGHT)
        expected: Array = baselines + offsets
        return expected
