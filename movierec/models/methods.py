"""The ways of scoring every film for a batch of people."""

from enum import StrEnum

import numpy as np

from movierec.arrays import Array, top_columns
from movierec.models.model import Model
from movierec.models.opinions import Opinions
from movierec.models.signals import Signals
from movierec.models.tastes import Reach
from movierec.profiles.history import DISLIKE

SHORTLIST = 200
# The plain sum that draws up the shortlist, and orders the films that miss it.
ROUGH = {
    ("ridge", "liked"): 1.0,
    ("ridge", "recent"): 0.6,
    ("ridge", "latest"): 0.4,
    ("follows", "latest"): 0.4,
    ("content", "liked"): 0.2,
    ("titles", "liked"): 0.15,
}
ROUGH_RBM, ROUGH_AVERAGE = 1.0, 0.5
# People go on to watch films like those they hated, so held-out ratings teach the network little
# of aversion. It is subtracted afterwards, for each table of links.
AVERSION = {"ridge": 12.0, "titles": 1.0}
ROUGH_AVERSION = 3.0
TIE_BREAK = 1e-6


class Method(StrEnum):
    BLEND = "blend"
    RBM = "rbm"
    USER_KNN = "user-knn"
    CONTENT = "content"
    POPULAR = "popular"


def score(model: Model, method: Method, opinions: Opinions, allowed: Array) -> Array:
    """People × films, higher being better. Only the scores of `allowed` films mean anything."""
    crowd = opinions.crowd
    tie_break = TIE_BREAK * (crowd.averages + crowd.fame)
    match method:
        case Method.BLEND:
            return _blend(model, opinions, allowed)
        case Method.RBM:
            everything = np.broadcast_to(np.arange(allowed.shape[1]), allowed.shape)
            return Signals(opinions, everything).score(model.adjustment)
        case Method.USER_KNN:
            return np.asarray(np.add(opinions.neighbours, tie_break))
        case Method.CONTENT:
            # Resemblance alone would favour obscure films that nobody vouches for.
            resemblance = opinions.spread("content", "liked")
            return np.asarray(resemblance * np.exp(crowd.fame / 2) + tie_break)
        case Method.POPULAR:
            return np.broadcast_to(crowd.likes + crowd.averages / 10, allowed.shape)


def rough_scores(opinions: Opinions) -> Array:
    rough: Array = ROUGH_RBM * opinions.rbm + ROUGH_AVERAGE * opinions.crowd.averages
    rough += opinions.unit(opinions.neighbours) * opinions.neighbours
    for (table, message), weight in ROUGH.items():
        scores = opinions.spread(table, message)
        rough += weight * opinions.unit(scores) * scores
    return rough


def shortlist(scores: Array, allowed: Array) -> Array:
    """People × candidates. Where few films are allowed, others fill the row."""
    return top_columns(np.where(allowed, scores, -np.inf), SHORTLIST)


def _blend(model: Model, opinions: Opinions, allowed: Array) -> Array:
    aversion = _aversion(opinions)
    scores = rough_scores(opinions) - ROUGH_AVERSION * aversion
    films = shortlist(scores, allowed)
    refined = Signals(opinions, films).score(model.blend)
    refined -= np.take_along_axis(aversion, films, axis=1)
    scores += refined.min(axis=1, keepdims=True) - scores.max(axis=1, keepdims=True) - 1
    np.put_along_axis(scores, films, refined, axis=1)
    return scores


def _aversion(opinions: Opinions) -> Array:
    """How much the people's low ratings speak against each film."""
    tastes = opinions.tastes
    hatred = np.fmax((DISLIKE - tastes.stars) / (DISLIKE - 1), 0)
    hatred /= np.sqrt(tastes.total(hatred).clip(min=1))[tastes.people, 0]
    hated = np.flatnonzero(hatred)
    sources = tastes.films[hated], tastes.people[hated], len(tastes)
    totals = [
        Reach(getattr(opinions.experts.links, table), *sources).total(weight * hatred[hated])
        for table, weight in AVERSION.items()
    ]
    return np.asarray(sum(totals)).clip(min=0)
