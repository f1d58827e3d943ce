"""How alike two films are, and what they share: behind `similar`, a film's vein, and reasons."""

import numpy as np

from movierec.arrays import Array, SparseRows
from movierec.catalog.films import Terms
from movierec.models.batch import overlap
from movierec.models.scorer import Scorer

TERM_WEIGHTS = {
    "series": 0.2,
    "directors": 0.27,
    "writers": 0.08,
    "actors": 0.15,
    "keywords": 0.15,
    "tags": 0.15,
}
GENOME, GENRES, CIRCLE, ERA, STANDING = 0.25, 0.28, 0.3, 0.06, 0.07
AUDIENCE, LEANING, REMOTENESS = 0.16, 0.14, 0.15
PLACED_TRUST = 0.65  # in an embedding that comes from a film's facts
FAME, FAMOUS_SPAN = 0.06, 7

YEARS_APART, STARS_APART = 8, 0.5  # at which nearness has fallen to 1/e


def likeness(scorer: Scorer, films: Array, others: Array) -> Array:
    """Films × others, from about 0 to 1. What is not known of a film adds nothing."""
    descriptors, features = scorer.descriptors, scorer.features
    total = GENRES * scorer.genres(films) @ scorer.genres(others).T
    total += AUDIENCE * same_audience(scorer, films, others)
    total += ERA * _nearness(descriptors.years, films, others, YEARS_APART)
    trust = np.outer(_confidence(scorer, films), _confidence(scorer, others))
    total += STANDING * trust * _nearness(features.baselines, films, others, STARS_APART)
    total -= REMOTENESS * np.abs(features.reach[films, None] - features.reach[others])
    for weight, vectors in (
        (CIRCLE, descriptors.circles),
        (LEANING, features.leanings),
        (GENOME, features.genome),
    ):
        total += vectors.dot(weight * vectors.take(films), others)
    for kind, weight in TERM_WEIGHTS.items():
        total += weight * shared_terms(scorer.terms(kind), films, others)
    return total


def similarity(scorer: Scorer, films: Array, others: Array) -> Array:
    """Of two films that are as alike, the one that more people know is the better answer."""
    fame = (1 + scorer.features.popularity[others] / FAMOUS_SPAN).clip(min=0)
    return np.asarray(likeness(scorer, films, others) + FAME * fame)


def same_audience(scorer: Scorer, films: Array, others: Array) -> Array:
    """The cosine of embeddings. One that rests on a few ratings and no facts counts for little."""
    embeddings = scorer.features.embeddings
    own = embeddings.take(films) * _confidence(scorer, films)[:, None]
    return np.asarray(embeddings.dot(own, others) * _confidence(scorer, others))


def links_between(scorer: Scorer, table: str, films: Array, others: Array) -> Array:
    """Films × others: the weight of the link from one to the other, or 0."""
    links, covered = scorer.model.base.links[table], scorer.catalog.covered
    rows = np.flatnonzero(films < covered)
    taken = links.take(films[rows])
    weights = np.zeros((len(films), covered + 1), np.float32)  # the last is for any other film
    weights[rows[taken.owners], taken.columns] = taken.values
    return weights.take(others, axis=1, mode="clip")


def shared_terms(terms: SparseRows, films: Array, others: Array) -> Array:
    """Films × others: the dot products of their rows."""
    size = len(films)
    return overlap(terms, films, np.arange(size), np.ones(size), size, others[None])


def shared_names(scorer: Scorer, kind: str, film: int, other: int) -> list[str]:
    """The terms of one kind that both films have, the most telling first."""
    terms: Terms = scorer.model.tagging.tags if kind == "tags" else getattr(scorer.catalog, kind)
    columns, weights = (part.tolist() for part in scorer.terms(kind).row(film))
    theirs = scorer.terms(kind).row(other)[0].tolist()
    ranked = sorted(zip(columns, weights, strict=True), key=lambda term: -term[1])
    return [terms.names[column] for column, _ in ranked if column in theirs]


def _confidence(scorer: Scorer, films: Array) -> Array:
    """In what is known of their audience, from ratings or else from facts."""
    placed = PLACED_TRUST * (scorer.catalog.votes[films] > 0)
    return np.asarray(np.maximum(scorer.features.trust[films], placed, dtype=np.float32))


def _nearness(values: Array, films: Array, others: Array, width: float) -> Array:
    apart = np.abs(values[films, None] - values[others], dtype=np.float32)
    return np.asarray(np.exp(apart / -width))
