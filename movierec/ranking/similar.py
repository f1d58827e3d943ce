"""Films like a given one: the published methods, and the default that weighs all that is known."""

from enum import StrEnum
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, SparseRows, blocks, lookup, top_k
from movierec.datasets.metadata import LEADING_ACTORS
from movierec.errors import MovierecError
from movierec.models.scorer import Scorer
from movierec.ranking.likeness import (
    ENOUGH_RATINGS,
    same_fans,
    shared_names,
    shared_terms,
    similarity,
)

NAMES_SHOWN, STRONG_RELEVANCE = 3, 128
GENOME_BLOCK = 128  # rows widened to floats at a time, which then stay in the processor's cache
PLOT_BAGS = ("directors", "actors", "keywords", "omdb_genres")
LEADS = {
    "directors": "director",
    "writers": "writer",
    "actors": "cast",
    "keywords": "plot",
    "tags": "tags",
}


class Measure(StrEnum):
    BLEND = "blend"
    GENRES = "genres"
    RATINGS = "ratings"
    TAGS = "tags"
    PLOT = "plot"
    GENOME = "genome"

    @property
    def digits(self) -> int:
        """The sigmoid kernel's values differ only far past the point."""
        return 12 if self is Measure.TAGS else 6


# What a measure needs of a film, and how to come by it.
NEEDS = {
    Measure.RATINGS: ("ratings", "The full MovieLens has the most: run `update()`."),
    Measure.PLOT: ("plot", "Add plots with `ingest(imdb=FILE)`, from an OMDb-style CSV."),
    Measure.GENOME: ("genome scores", "ml-latest has them: run `update()`."),
    Measure.TAGS: ("genres or tags", "Leave out `method=`."),
}


class Alike(NamedTuple):
    film: int
    similarity: float
    shares: str


def similar(
    scorer: Scorer, film: int, measure: Measure, pool: Array, top: int | None
) -> list[Alike]:
    """The films of the pool most like this one, with ties in catalogue order."""
    originals = scorer.catalog.originals
    others = pool[measurable(scorer, measure, pool) & (originals[pool] != originals[film])]
    if not measurable(scorer, measure, np.array([film])):
        lacking, remedy = NEEDS[measure]
        if film >= scorer.catalog.covered and measure is not Measure.PLOT:
            raise MovierecError(
                f"`method={measure}` compares only the model's films from MovieLens, and "
                f"{scorer.catalog.label(film)} is not one of them. Leave out `method=`."
            )
        subject = scorer.catalog.label(film) if len(others) else "The data"
        raise MovierecError(f"{subject} has no {lacking}. {remedy}")
    if not len(others):
        raise MovierecError(f"No other film is left to compare by `method={measure}`.")
    scores = compare(scorer, measure, film, others).astype(np.float64).round(measure.digits)
    best = top_k(scores, top)
    shares = _shares(scorer, measure, film, others[best])
    return list(map(Alike, others[best].tolist(), scores[best].tolist(), shares, strict=True))


def measurable(scorer: Scorer, measure: Measure, films: Array) -> Array:
    """A mask of these films: those that have what the measure compares."""
    model = scorer.model
    match measure:
        case Measure.RATINGS:
            having = np.flatnonzero(model.base.user_knn.ratings.counts())
        case Measure.PLOT:
            having = np.flatnonzero(scorer.catalog.keywords.rows.sizes)
        case Measure.GENOME:
            having = model.tagging.genome.films
        case Measure.TAGS:
            having = np.flatnonzero(model.tagging.ngrams.rows.sizes)
        case _:
            return np.ones(len(films), bool)
    return lookup(having, films) >= 0


def knows_little(scorer: Scorer, film: int) -> bool:
    """Whether the default has not much more than the film's genres and year to go by."""
    catalog = scorer.catalog
    described = catalog.keywords.names_of(film) or catalog.directors.names_of(film)
    scored = film in scorer.model.tagging.genome.films
    return not (described or scored or catalog.counts[film] >= ENOUGH_RATINGS)


def compare(scorer: Scorer, measure: Measure, film: int, others: Array) -> Array:
    """One film with others, all of which must be measurable."""
    catalog, tagging, one = scorer.catalog, scorer.model.tagging, np.array([film])
    match measure:
        case Measure.BLEND:
            return np.asarray(np.tanh(similarity(scorer, one, others)[0]))
        case Measure.GENRES:
            both = np.append(others, film)
            genres, decades = catalog.genres[both], catalog.years[both] // 10
            dots = genres[:, genres[-1]].sum(axis=1) + ((decades == decades[-1]) & (decades > 0))
            return _cosines(dots, genres.sum(axis=1) + (decades > 0))
        case Measure.RATINGS:
            ratings, both = scorer.model.base.user_knn.ratings, np.append(others, film)
            theirs, given = _raters(ratings, film)
            squares = ratings.with_values(ratings.values**2).total()
            return _cosines(theirs.total(given)[both], squares[both])
        case Measure.TAGS:  # the sigmoid kernel, with scikit-learn's defaults
            dots = shared_terms(tagging.ngrams.rows, one, others)[0].astype(np.float64)
            return np.asarray(np.tanh(dots / len(tagging.ngrams.names) + 1))
        case Measure.PLOT:
            bags = [_bag(scorer, kind, np.append(others, film)) for kind in PLOT_BAGS]
            dots = sum(bag.dot(bag.take(np.array([len(others)])).total()) for bag in bags)
            return _cosines(np.asarray(dots), np.sum([bag.sizes for bag in bags], axis=0))
        case Measure.GENOME:
            rows = tagging.genome.films.searchsorted(np.append(others, film))
            dots, squares = np.empty((2, len(rows)), np.float32)
            for block in blocks(len(rows), GENOME_BLOCK):
                relevance = tagging.genome.relevance[rows[block]].astype(np.float32)
                dots[block] = relevance @ tagging.genome.relevance[rows[-1]].astype(np.float32)
                squares[block] = np.vecdot(relevance, relevance)
            return _cosines(dots, squares)


def _cosines(dots: Array, squares: Array) -> Array:
    """Of each film with the last, from their dot products with it and with themselves."""
    return np.asarray(dots[:-1] / np.sqrt(squares[:-1] * squares[-1]).clip(min=1e-12))


def _bag(scorer: Scorer, kind: str, films: Array) -> SparseRows:
    """The published method counts the first three actors alone."""
    rows: SparseRows = getattr(scorer.catalog, kind).rows.take(films)
    if kind != "actors":
        return rows
    leading = np.arange(len(rows.columns)) - rows.starts[rows.owners] < LEADING_ACTORS
    starts = np.append(0, np.cumsum(rows.sizes.clip(max=LEADING_ACTORS)))
    return SparseRows(starts, rows.columns[leading], rows.values[leading], rows.width)


def _raters(ratings: SparseRows, film: int) -> tuple[SparseRows, Array]:
    """The rows of the people who rated the film, and the stars that they gave it."""
    entries = np.flatnonzero(ratings.columns == film)
    return ratings.take(ratings.owners_of(entries)), ratings.values[entries].astype(np.float32)


def _shares(scorer: Scorer, measure: Measure, film: int, others: Array) -> list[str]:
    """What the film has in common with each of the others, in words."""
    catalog, numbers = scorer.catalog, scorer.descriptors.series.numbers
    if measure is Measure.RATINGS:
        both = _raters(scorer.model.base.user_knn.ratings, film)[0].counts()
        return [f"{both[other]:,} rated both" for other in others]
    blend, own_genres = measure is Measure.BLEND, catalog.genres_of(film)
    kinds = {Measure.BLEND: LEADS, Measure.PLOT: PLOT_BAGS[:3], Measure.TAGS: ["tags"]}
    decade, [fans] = catalog.years[film] // 10, same_fans(scorer, np.array([film]), others)

    def words(other: int, has_fans: bool) -> str:
        if measure is Measure.GENOME:
            return _listed("tags", _genome_tags(scorer, film, other))
        parts = ["series"] * bool(blend and 0 <= numbers[film] == numbers[other])
        named: list[str] = []
        for kind in kinds.get(measure, ()):
            shared = shared_names(scorer, kind, film, scorer.terms(kind).row(other)[0])
            names = [name for name in shared if name not in named]
            parts.append(_listed(LEADS[kind], names))
            named += names
        genres = [genre for genre in catalog.genres_of(other) if genre in own_genres]
        if measure is Measure.GENRES and 0 < decade == catalog.years[other] // 10:
            genres.append(f"{decade}0s")
        parts += ["liked by the same people" * (blend and has_fans), ", ".join(genres)]
        return "; ".join(filter(None, parts)) or "little"

    return list(map(words, others.tolist(), fans.tolist(), strict=True))


def _genome_tags(scorer: Scorer, film: int, other: int) -> list[str]:
    genome = scorer.model.tagging.genome
    both = genome.relevance[genome.films.searchsorted([film, other])].min(axis=0)
    strongest = top_k(both.astype(int), NAMES_SHOWN)
    return [genome.names[tag] for tag in strongest if both[tag] >= STRONG_RELEVANCE]


def _listed(lead: str, names: list[str]) -> str:
    return f"{lead}: {', '.join(names[:NAMES_SHOWN])}" if names else ""
