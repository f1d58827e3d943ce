"""Ranked lists for a batch of people. `recommend`, `explain` and `evaluate` all come here."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, top_k
from movierec.models.methods import SHORTLIST, Method, score
from movierec.models.model import Scorer
from movierec.models.opinions import Opinions
from movierec.models.tastes import Tastes
from movierec.profiles.history import HIGHEST, LOWEST, History
from movierec.ranking.reasons import reason, strongest_sources
from movierec.ranking.sequels import in_series_order

# A discovery has at most this share of the ratings of the films that would usually be offered.
OBSCURITY, USUAL_LIST = 0.6, 25
# Few of these films are ever watched, so being loved must count for far more than being found.
DISCOVERY_STARS = 10.0
# In a group, one star more for whoever is least keen is worth as much as a rank e times better.
GROUP_STARS, RANK_OFFSET, TOLERABLE = 1.5, 10, 3.0
INFLUENCES, LEAST_INFLUENCE = 5, 0.005


class Ordering(Struct, frozen=True):
    """How to rank. Only the blend is ever put in series order: the others stay as published."""

    method: Method = Method.BLEND
    discover: bool = False
    series_order: bool = True
    year: int = 0  # from which films' ages count; this year by default


class Estimates(NamedTuple):
    predicted_rating: Array
    content_rating: Array
    neighbour_rating: Array
    rbm_score: Array


class Reason(NamedTuple):
    text: str
    films: list[int]  # those of the person's that it names


class Influence(NamedTuple):
    film: int
    rating: float
    stars_added: float


class Lists:
    def __init__(
        self,
        scorer: Scorer,
        histories: Sequence[History],
        pool: Array,
        allowed: Array,
        style: Ordering,
    ) -> None:
        """`pool` holds films in ascending order, and `allowed` is a people × pool mask."""
        model, covered = scorer.model, scorer.catalog.covered
        self.model, self.catalog, self.style = model, scorer.catalog, style
        self.histories = histories
        self.allowed = np.zeros((len(histories), covered), bool)
        self.allowed[:, pool[pool < covered]] = allowed[:, pool < covered]
        tastes = Tastes([history.only(history.films < covered) for history in histories])
        self.opinions = Opinions(model.experts, tastes)
        self._scores = score(model, style.method, self.opinions, self.allowed)
        if style.discover:
            self._scores = self._favour_discoveries()

    def ranked(self, person: int, top: int | None = None) -> Array:
        """The person's best films, or all that are allowed."""
        return self._order(self._scores[person], self.allowed[person], top)

    def ranked_together(self) -> Array:
        """The films allowed to everyone, with those that anyone would dislike last."""
        allowed = np.logical_and.reduce(self.allowed)
        films = np.flatnonzero(allowed)
        ranks = np.argsort(np.argsort(-self._scores[:, films], axis=1, kind="stable"), axis=1)
        least = np.min([self.stars(person, films) for person in range(len(ranks))], axis=0)
        scores = np.zeros(len(allowed))
        scores[films] = GROUP_STARS * least - np.log(RANK_OFFSET + ranks).mean(axis=0)
        scores[films[least < TOLERABLE]] -= np.ptp(scores) + 1
        return self._order(scores, allowed, None)

    def stars(self, person: int, films: Array) -> Array:
        return self.opinions.stars.predict(person, films)

    def star_range(self, person: int, films: Array) -> tuple[Array, Array]:
        """Where four real ratings in five fall."""
        stars, spread = self.stars(person, films), self.model.spread
        deviation = self.opinions.stars.deviation(person, films)
        low, high = stars + spread.low * deviation, stars + spread.high * deviation
        return low.clip(min=LOWEST), high.clip(max=HIGHEST)

    def estimates(self, person: int, films: Array) -> Estimates:
        opinions = self.opinions
        return Estimates(
            self.stars(person, films),
            opinions.content_ratings[person, films],
            opinions.neighbour_ratings[person, films],
            opinions.rbm[person, films],
        )

    def reasons(self, shown: Sequence[Array]) -> list[list[Reason]]:
        """A reason for each film shown to each of the first people."""
        people = np.repeat(np.arange(len(shown)), [len(films) for films in shown])
        films = np.concatenate(shown)
        cells = people * self.allowed.shape[1] + films
        near, titles = self.opinions.neighbourhood, self.catalog.titles
        sources = strongest_sources(self.opinions, self.style.method, cells)
        fans = near.fans().take(cells) * (self.style.method is not Method.POPULAR)
        counts = np.array([fans, near.sizes[people], self.opinions.crowd.likes[films]], int)
        names = ([titles[film] for film in films] for films in sources)
        reasons = map(Reason, map(reason, names, *counts.tolist()), sources)
        return [list(islice(reasons, len(films))) for films in shown]

    def influences(self, person: int, film: int, sign: int) -> list[Influence]:
        """The ratings that moved the predicted stars their own way: high ones up, or low ones down.

        Hating a film's opposite raises it too, but that is no reason to give a person.
        """
        history = self.opinions.tastes.histories[person]
        if not history.rated.any():
            return []
        stars, added = history.stars, self.opinions.stars.influences(person, film)
        expected, usual = self.opinions.crowd.baselines[history.films], np.nanmean(stars)
        strengths = sign * added * ((sign * (stars - expected) > 0) | (sign * (stars - usual) > 0))
        return [
            Influence(int(history.films[at]), float(stars[at]), float(added[at]))
            for at in top_k(strengths, INFLUENCES)
            if strengths[at] > LEAST_INFLUENCE
        ]

    def _order(self, scores: Array, allowed: Array, top: int | None) -> Array:
        # The series rule draws on films from below the top, but not from far below.
        depth = SHORTLIST if top and 4 * top <= SHORTLIST else None
        films = np.flatnonzero(allowed)
        films = films[top_k(scores[films], depth)]
        if self.style.method is Method.BLEND and self.style.series_order:
            return in_series_order(films, self.model.features.series, allowed, top)
        return films[:top]

    def _favour_discoveries(self) -> Array:
        counts, everything = self.model.listing.counts, np.arange(self.allowed.shape[1])
        obscure = self.allowed.copy()
        for person, row in enumerate(obscure):
            if row.any():
                row &= counts <= OBSCURITY * np.median(counts[self.ranked(person, USUAL_LIST)])
        scores = score(self.model, self.style.method, self.opinions, obscure)
        if self.style.method is Method.BLEND:
            stars = [self.stars(person, everything) for person in range(len(obscure))]
            scores += DISCOVERY_STARS * np.array(stars)
        lift = self._scores.max() - scores.min() + 1
        return np.where(obscure, scores.astype(np.float64) + lift, self._scores)
