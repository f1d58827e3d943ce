"""The ways of scoring a pool of films for a batch of people."""

from enum import StrEnum

import numpy as np

from movierec.arrays import Array, top_columns
from movierec.models.model import Ranker
from movierec.models.scores import BaseScores
from movierec.models.signals import Signals

SHORTLIST = 200
# People go on to watch films like those they hated, so held-out ratings teach the network little
# of aversion. It is subtracted afterwards.
AVERSION = 12.0
# What is rated next is often disliked, so with dates a predicted star counts this much more.
CAUTION = 0.5
# Where the data was large enough to teach its own blend, that has this say among its films.
# Large data is surer of them than the starter was, which newer films must not lose by.
OWN_SAY, OWN_HANDICAP = 0.5, 0.2
# What MovieLens's returning people are too few or too early to teach. Film lovers of today care
# more for acclaim, some live by a few directors or in one era, and IMDb's votes are now swollen by
# cinemas that few others watch.
TODAY = {"baseline": 0.3, "devotion": 10.0, "shunned_years": 1.5, "reach": 1.0}
# The blend learned only from films that the model knows. This speaks for a history's others.
PLACED = {"embedding:centred": 2.0}
TIE_BREAK = 1e-6


class Method(StrEnum):
    BLEND = "blend"
    RBM = "rbm"
    USER_KNN = "user-knn"
    CONTENT = "content"
    POPULAR = "popular"


def score(scores: BaseScores, method: Method, pool: Array, allowed: Array) -> Array:
    """People × pool, higher being better. Only the scores of `allowed` films mean anything."""
    everything, features = Signals(scores, pool[None]), scores.features
    tie_break = TIE_BREAK * (features.baselines[pool] + features.popularity[pool])
    match method:
        case Method.BLEND:
            return _blend(everything, allowed)
        case Method.RBM:
            return _ranked(scores.scorer.rankers["rbm"], everything)
        case Method.USER_KNN:
            return np.asarray(everything.collaborative(scores.neighbours) + tie_break)
        case Method.CONTENT:
            # Resemblance alone would favour obscure films that nobody vouches for.
            known = np.exp(scores.base.stats.popularity / 2)
            resemblance = scores.linked("content", "liked")
            return np.asarray(everything.collaborative(resemblance * known) + tie_break)
        case Method.POPULAR:
            stats = scores.base.stats
            likes = everything.collaborative(stats.likes + stats.averages / 10) + tie_break
            return np.broadcast_to(likes, allowed.shape)


def shortlist(rough: Array, allowed: Array) -> Array:
    """People × places in the pool. Where few films are allowed, others fill the row."""
    return top_columns(np.where(allowed, rough, -np.inf), SHORTLIST)


def _blend(everything: Signals, allowed: Array) -> Array:
    """A ranker orders the shortlist, and the other films follow in their rough order."""
    base, scorer = everything.scores, everything.scores.scorer
    ranker = scorer.rankers["returning" if scorer.has_votes else "blend"]
    adjustment = -AVERSION * everything.collaborative(base.linked("ease", "hated")).clip(min=0)
    if scorer.has_votes:
        adjustment += everything.weighted_sum(TODAY)
    elif (unknown := base.batch.mean(~base.features.covered[base.batch.films] * 1.0)).any():
        adjustment += unknown * everything.weighted_sum(PLACED)
    rough = everything.weighted_sum(ranker.shortlist) + adjustment
    places = shortlist(rough, allowed)
    shortlisted = Signals(base, everything.films[0, places])
    refined = _ranked(ranker, shortlisted)
    if not scorer.has_votes:
        refined += CAUTION * shortlisted.table(("stars", "dated")).prod(axis=-1)
    elif own := scorer.model.rankers.get("blend"):
        refined = _shared_out(refined, _ranked(own, shortlisted), shortlisted.covered)
    refined += np.take_along_axis(adjustment, places, axis=1)
    rough += refined.min(axis=1, keepdims=True) - rough.max(axis=1, keepdims=True) - 1
    np.put_along_axis(rough, places, refined, axis=1)
    return np.asarray(rough)


def _shared_out(scores: Array, second: Array, among: Array) -> Array:
    """Some films keep nearly their total probability, but a second opinion helps to divide it."""

    def log_total(logits: Array) -> Array:
        return np.asarray(np.log(np.sum(np.exp(logits) * among, axis=1, keepdims=True) + 1e-30))

    mixed = scores + OWN_SAY * (second - scores)
    return np.where(among, mixed - log_total(mixed) + log_total(scores) - OWN_HANDICAP, scores)


def _ranked(ranker: Ranker, signals: Signals) -> Array:
    table = signals.table(ranker.signals)
    scores: Array = ranker.forward(table.reshape(-1, len(ranker.signals)))
    return scores.reshape(table.shape[:2])
