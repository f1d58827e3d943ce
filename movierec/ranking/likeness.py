"""How alike two films are, and what they share: behind `similar`, a film's vein, and reasons."""

from collections.abc import Container

import numpy as np

from movierec.arrays import Array, SparseRows, top_k
from movierec.catalog.films import Terms
from movierec.models.batch import overlap
from movierec.models.scorer import Scorer

TERM_WEIGHTS = {
    "series": 0.3,
    "directors": 0.27,
    "writers": 0.13,
    "actors": 0.25,
    "keywords": 0.15,
    "tags": 0.15,
}
GENOME, GENRES, CIRCLE, ERA, STANDING = 0.25, 0.25, 0.25, 0.05, 0.19
AUDIENCE, LEANING, REMOTENESS = 0.16, 0.12, 0.15
PLACED_TRUST = 0.65  # in an embedding that comes from a film's facts
FAME, FAMOUS_SPAN = 0.05, 7
YEARS_APART = 8  # at which nearness has fallen to 1/e
ENOUGH_RATINGS, SAME_AUDIENCE = 10, 0.35
LINKED = 0.003  # a weight of EASE that only a shared audience gives


def likeness(scorer: Scorer, films: Array, others: Array) -> Array:
    """Films × others, from about 0 to 1. What is not known of a film adds nothing."""
    descriptors, features = scorer.descriptors, scorer.features
    total = GENRES * same_genres(scorer, films, others, descriptors.genre_weights)
    total += AUDIENCE * same_audience(scorer, films, others)
    total += ERA * same_era(scorer, films, others)
    total += STANDING * np.outer(_standing(scorer, films), _standing(scorer, others))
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


def same_genres(scorer: Scorer, films: Array, others: Array, weights: Array) -> Array:
    """A cosine, in which a rare genre counts for far more than a common one."""
    own, theirs = (
        scorer.catalog.genres.take(some, axis=0).astype("f4") for some in (films, others)
    )
    squares = weights**4
    lengths = np.sqrt(np.outer(own @ squares, theirs @ squares))
    return np.asarray(own * squares @ theirs.T / lengths.clip(min=1e-12))


def same_era(scorer: Scorer, films: Array, others: Array) -> Array:
    years = scorer.descriptors.years
    apart = np.abs(years[films, None] - years[others], dtype=np.float32)
    return np.asarray(np.exp(apart / -YEARS_APART))


def same_audience(scorer: Scorer, films: Array, others: Array) -> Array:
    """The cosine of embeddings. One that rests on a few ratings and no facts counts for little."""
    embeddings = scorer.features.embeddings
    own = embeddings.take(films) * _confidence(scorer, films)[:, None]
    return np.asarray(embeddings.dot(own, others) * _confidence(scorer, others))


def same_fans(scorer: Scorer, films: Array, others: Array) -> Array:
    """Whether real ratings, and enough of them, show that the same people like both."""
    linked = links_between(scorer, "ease", films, others) >= LINKED
    rated = np.outer(*(scorer.catalog.counts[some] >= ENOUGH_RATINGS for some in (films, others)))
    return np.asarray(rated & (linked | (same_audience(scorer, films, others) >= SAME_AUDIENCE)))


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


def shared_names(scorer: Scorer, kind: str, film: int, theirs: Container[int]) -> list[str]:
    """Those of a film's terms that are among these columns: people as billed, words by weight."""
    terms: Terms = scorer.model.tagging.tags if kind == "tags" else getattr(scorer.catalog, kind)
    columns, weights = scorer.terms(kind).row(film)
    if kind in ("keywords", "tags"):
        columns = columns[top_k(weights)]
    return [terms.names[column] for column in columns.tolist() if column in theirs]


def _confidence(scorer: Scorer, films: Array) -> Array:
    """In what is known of their audience, from ratings or else from facts."""
    placed = PLACED_TRUST * (scorer.catalog.votes[films] > 0)
    return np.asarray(np.maximum(scorer.features.trust[films], placed, dtype=np.float32))


def _standing(scorer: Scorer, films: Array) -> Array:
    """From -1 for a flop to 1 for a classic. Each is like its own kind, and unlike the other."""
    stats = scorer.model.base.stats
    usual = stats.baselines[stats.core]
    above = (scorer.features.baselines[films] - usual.mean()) / (2 * usual.std() + 1e-6)
    return np.asarray(np.tanh(above) * np.sqrt(_confidence(scorer, films)))
