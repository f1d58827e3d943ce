"""Ranked lists for a batch of people. `recommend`, `explain` and `evaluate` all come here."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, top_k
from movierec.models.batch import UserBatch
from movierec.models.blend import Method, score
from movierec.models.scorer import Scorer
from movierec.models.scores import BaseScores
from movierec.models.signals import Signals
from movierec.profiles.history import HIGHEST, LOWEST, History
from movierec.ranking.likeness import similarity
from movierec.ranking.reasons import Reason, Reasons
from movierec.ranking.sequels import CROWDED_PLACES, SeriesOrder

# A discovery has at most this share of the audience of the films that would usually be offered.
OBSCURITY, USUAL_LIST = 0.6, 25
# Few of these films are ever watched, so being loved must count for far more than being found.
DISCOVERY_STARS = 10.0
# In a group, one star more for whoever is least keen is worth as much as a rank e times better.
GROUP_STARS, RANK_OFFSET, TOLERABLE = 1.5, 10, 3.0
# In a film's vein, the likeness that a star, e times the fame and a rank e times better are worth.
VEIN_STARS, VEIN_POPULARITY, VEIN_RANK = 0.05, 0.005, 0.025
VEIN_REPEAT, VEIN_EVIDENCE, VEIN_DEPTH = 0.025, 3, 2000

INFLUENCES, LEAST_INFLUENCE = 5, 0.005


class Ordering(Struct, frozen=True):
    """How to rank. Only the blend is ever put in series order: the others stay as published."""

    method: Method = Method.BLEND
    discover: bool = False
    series_order: bool = True
    year: int = 0  # from which films' ages count; this year by default
    genres: tuple[str, ...] = ()  # which were asked for, and so are no reason for a pick


class Estimates(NamedTuple):
    predicted_rating: Array
    content_rating: Array
    neighbour_rating: Array
    rbm_score: Array


class Contribution(NamedTuple):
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
        ordering: Ordering,
    ) -> None:
        """`pool` holds films in ascending order, and `allowed` is a people × pool mask."""
        self.scorer, self.catalog, self.histories = scorer, scorer.catalog, histories
        self.pool, self.allowed, self.ordering = pool, allowed, ordering
        self._base = BaseScores(scorer, UserBatch.of(histories), ordering.year or date.today().year)
        self._steering = np.concatenate([history.steering for history in histories])
        self._series = None
        if ordering.method is Method.BLEND and ordering.series_order:
            self._series = SeriesOrder(scorer.descriptors.series, pool, self._steering)
        self._scores = self._scored(allowed)
        self._preferred = allowed  # the films that come before all others
        if ordering.discover:
            self._favour_discoveries()

    def ranked(self, person: int, top: int | None = None) -> Array:
        """The person's best films, or all that are allowed."""
        return self._order(self._scores[person], self.allowed[person], self._preferred[person], top)

    def ranked_together(self) -> Array:
        """The films allowed to everyone, with those that anyone would dislike last."""
        allowed = np.logical_and.reduce(self.allowed)
        ranks = _ranks(np.where(allowed, self._scores, -np.inf))
        least = np.min([self.stars(person, self.pool) for person in range(len(ranks))], axis=0)
        scores = GROUP_STARS * least - np.log(RANK_OFFSET + ranks).mean(axis=0)
        return self._order(scores, allowed, allowed & (least >= TOLERABLE), None)

    def stars(self, person: int, films: Array) -> Array:
        return self._base.stars.predict(person, films)

    def star_range(self, person: int, films: Array) -> tuple[Array, Array]:
        """Where four real ratings in five fall."""
        stars, deviation = self.stars(person, films), self._base.stars.deviation(person, films)
        low, high = (stars + end * deviation for end in self.scorer.model.star_range)
        return low.clip(min=LOWEST), high.clip(max=HIGHEST)

    def estimates(self, person: int, films: Array) -> Estimates:
        """For a film that the KNNs lack, theirs is its baseline and the person's generosity."""
        base, asked = self._base, Signals(self._base, films)
        expected = asked.own(base.features.baselines) + base.generosity[person]
        content, neighbours = (
            (expected + asked.collaborative(residuals[person])).clip(LOWEST, HIGHEST)
            for residuals in (base.content_residuals, base.neighbour_residuals)
        )
        rbm = asked.collaborative(base.rbm[person], base.rbm[person].min())
        return Estimates(self.stars(person, films), content, neighbours, rbm)

    def reasons(self, shown: Sequence[Array]) -> list[list[Reason]]:
        """A reason for each film shown to each of the first people."""
        reasons = Reasons(self._base, self.ordering.method, self._steering, self.ordering.genres)
        return reasons.of(shown)

    def influences(self, person: int, film: int, sign: int) -> list[Contribution]:
        """The ratings that moved the predicted stars their own way: high ones up, or low ones down.

        Hating a film's opposite raises it too, but that is no reason to give a person.
        """
        history = self.histories[person]
        if not history.rated.any():
            return []
        stars, added = history.stars, self._base.stars.influences(person, film)
        expected, usual = self.scorer.features.baselines[history.films], np.nanmean(stars)
        strengths = sign * added * ((sign * (stars - expected) > 0) | (sign * (stars - usual) > 0))
        if sign < 0:
            # The film's reason names what lifts it in the list, whatever that does to its stars.
            [named] = self.reasons([np.array([film])] * (person + 1))[person]
            strengths[np.isin(history.films, named.films)] = 0
        return [
            Contribution(int(history.films[at]), float(stars[at]), float(added[at]))
            for at in top_k(strengths, INFLUENCES)
            if strengths[at] > LEAST_INFLUENCE
        ]

    def _scored(self, allowed: Array) -> Array:
        scores = score(self._base, self.ordering.method, self.pool, allowed)
        if self.ordering.method is Method.BLEND:
            for person, history in enumerate(self.histories):
                if len(history.steering):
                    scores[person] = self._in_vein(person, scores[person], allowed[person])
        return scores

    def _in_vein(self, person: int, scores: Array, allowed: Array) -> Array:
        """Each film that the person asked for has a list of its own, and the lists take turns."""
        history = self.histories[person]
        ranks = _ranks(np.where(allowed, scores, -np.inf), VEIN_DEPTH)
        # With nothing else to go by, the blend's own order is little more than fame.
        others = len(history) - len(history.steering)
        evidence = others / (others + VEIN_EVIDENCE)
        appeal = VEIN_STARS * (1 + 2 * evidence) * self.stars(person, self.pool)
        appeal -= VEIN_RANK * evidence * np.log(RANK_OFFSET + ranks)
        appeal += VEIN_POPULARITY * self.scorer.features.popularity[self.pool]
        fits = similarity(self.scorer, history.steering, self.pool) + appeal
        turns = np.array([self._varied(np.where(allowed, fit, -np.inf)) for fit in fits])
        return np.asarray(np.log((1 / (turns + 1) ** 2).sum(axis=0)) + fits.max(axis=0))

    def _varied(self, fits: Array) -> Array:
        """Ranks, with a series spaced out. Each further film by one director must fit better."""
        best, directors = top_k(fits, CROWDED_PLACES), self.scorer.terms("directors")
        met: Counter[int] = Counter()
        for place in best.tolist():
            names = directors.row(self.pool[place])[0].tolist()
            fits[place] -= VEIN_REPEAT * max((met[name] for name in names), default=0)
            met.update(names)
        ranks = _ranks(fits, VEIN_DEPTH)
        if self._series:
            best = self._series.spaced(top_k(fits, CROWDED_PLACES), None)
            ranks[best] = np.arange(len(best))
        return ranks

    def _order(self, scores: Array, allowed: Array, preferred: Array, top: int | None) -> Array:
        if self._series:
            for tier in (preferred, allowed & ~preferred):
                scores = self._series.raised(scores, tier)
        if preferred is not allowed:
            scores = scores + preferred * (np.ptp(scores) + 1)
        places = np.flatnonzero(allowed)
        places = places[top_k(scores[places], top and max(top, CROWDED_PLACES))]
        return self.pool[self._series.spaced(places, top) if self._series else places[:top]]

    def _favour_discoveries(self) -> None:
        catalog, people = self.catalog, range(len(self.histories))
        audiences = catalog.votes if self.scorer.has_votes else catalog.counts
        usual = [audiences[self.ranked(person, USUAL_LIST)] for person in people]
        limits = [[OBSCURITY * np.median(sizes) if len(sizes) else 0] for sizes in usual]
        self._preferred = self.allowed & (audiences[self.pool] <= limits)
        scores = self._scored(self._preferred)
        if self.ordering.method is Method.BLEND:
            scores += DISCOVERY_STARS * np.array([self.stars(one, self.pool) for one in people])
        self._scores = np.where(self._preferred, scores, self._scores)


def _ranks(scores: Array, depth: int | None = None) -> Array:
    """Each film's place, from 0, in one row of scores or several. Past `depth` they are equal."""
    if scores.ndim > 1:
        return np.array([_ranks(row, depth) for row in scores])
    best = top_k(scores, depth)
    ranks = np.full(len(scores), len(best), np.float32)
    ranks[best] = np.arange(len(best))
    return ranks
