"""The ways in which films can be alike. Each compares one film with every other."""

from collections.abc import Callable
from functools import partial

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, lookup, top_k
from movierec.catalog.films import Catalog
from movierec.catalog.terms import Terms
from movierec.models.features import Features

NAMES_SHOWN = 3
YEARS_APART = 10  # at which closeness has fallen to 1/e
STRONG_RELEVANCE = 128
GENOME_BLOCK = 128  # rows widened to floats at a time, which then stay in the processor's cache


class Signal(Struct, frozen=True):
    scores: Array  # films past its end score nothing
    shared: Callable[[int], str] = lambda other: ""  # what the two have in common, in words


SILENT = Signal(np.zeros(0))


def cosine(dots: Array, squares: Array, film: int) -> Array:
    """From each film's dot product with this one, and each film's with itself."""
    cosines: Array = dots / np.sqrt(squares * squares[film]).clip(min=1e-12)
    return cosines


def rarity(holders: Array, films: int) -> Array:
    """Inverse document frequency."""
    weights: Array = np.log((1 + films) / (1 + holders)) + 1
    return weights


def genres(catalog: Catalog, film: int) -> Signal:
    """The rarer a shared genre, the more it counts."""
    has = catalog.genres.astype(np.float32)
    weights = rarity(np.ones(len(has), np.float32) @ has, len(has)) ** 2
    if "IMAX" in catalog.genre_names:  # a kind of screen, not of story
        weights[catalog.genre_names.index("IMAX")] = 0
    scores = cosine(has @ (weights * has[film]), has @ weights, film)
    return Signal(scores, lambda other: ", ".join(_common_genres(catalog, film, other)))


def genres_and_decade(catalog: Catalog, film: int) -> Signal:
    decades, dated = catalog.years // 10 * 10, catalog.years > 0
    same_decade = dated & (decades == decades[film])
    dots = catalog.genres[:, catalog.genres[film]].sum(axis=1) + same_decade

    def shared(other: int) -> str:
        decade = [f"{decades[film]}s"] if same_decade[other] else []
        return ", ".join(_common_genres(catalog, film, other) + decade)

    return Signal(cosine(dots, catalog.genres.sum(axis=1) + dated, film), shared)


def era(catalog: Catalog, film: int) -> Signal:
    years = catalog.years
    return Signal(np.exp(-abs(years - years[film]) / YEARS_APART) * (years[film] > 0))


def overlap(terms: Terms, film: int, lead: str = "") -> Signal:
    """The dot product of rows, which is their cosine if they have length one."""
    if not terms.names_of(film):
        return SILENT
    own = terms.rows.take(np.array([film])).total()

    def shared(other: int) -> str:
        columns, weights = terms.rows.row(other)
        products = own[columns] * weights
        best = columns[top_k(products, min(NAMES_SHOWN, int(np.count_nonzero(products))))]
        return _listing(lead, [terms.names[column] for column in best])

    return Signal(terms.rows.dot(own), shared)


def sigmoid_kernel(features: Features, catalog: Catalog, film: int) -> Signal:
    """With scikit-learn's defaults. Whole tags and genres read better than the pieces compared."""
    dots = overlap(features.ngrams, film).scores.astype(np.float64)
    wholes = [overlap(features.tags, film, "tags: "), genres(catalog, film)]
    return Signal(np.tanh(dots / len(features.ngrams.names) + 1), partial(reasons, wholes))


def series(features: Features, film: int) -> Signal:
    numbers = features.series.numbers
    if film >= len(numbers) or numbers[film] < 0:
        return SILENT
    return Signal(numbers == numbers[film], lambda other: "series")


def titles(title_words: Terms, genres: Signal, film: int) -> Signal:
    """One word in common means little, and less between films of unlike genres."""
    words = overlap(title_words, film, "title: ")
    return Signal(words.scores**2 * genres.scores[: len(words.scores)], words.shared)


def plot(details: Catalog, film: int) -> Signal:
    """The cosine of one bag of directors, actors, keywords and genres."""
    bags = {
        "director: ": details.directors,
        "cast: ": details.actors,
        "plot: ": details.keywords,
        "": details.omdb_genres,
    }
    parts = [overlap(terms, film, lead) for lead, terms in bags.items() if terms.names_of(film)]
    dots = np.sum([part.scores for part in parts], axis=0)
    sizes = np.sum([terms.rows.sizes for terms in bags.values()], axis=0)
    return Signal(cosine(dots, sizes, film), partial(reasons, parts))


def rare_names(terms: Terms, film: int, lead: str) -> Signal:
    """The cosine of terms that have no weights yet. The rarer count for more."""
    if not terms.names_of(film):
        return SILENT
    rows = terms.rows
    weights = rarity(rows.total(), int(np.count_nonzero(rows.sizes))).astype(np.float32)
    dots = overlap(Terms(rows.with_values(weights[rows.columns]), terms.names), film, lead)
    return Signal(cosine(dots.scores, rows.dot(weights**2), film), dots.shared)


def genome(features: Features, film: int, centred: bool) -> Signal:
    """Centring removes what all films share, without which any two have a cosine near 0.8."""
    scored = features.genome
    row = int(lookup(scored.films, np.array([film]))[0])
    if row < 0:
        return SILENT
    centre = (features.genome_mean * centred).astype(np.float32)
    own = scored.relevance[row] - centre
    dots, squares = np.empty((2, len(scored.films)), np.float32)
    for start in range(0, len(scored.films), GENOME_BLOCK):
        rows = slice(start, start + GENOME_BLOCK)
        block = scored.relevance[rows] - centre
        dots[rows], squares[rows] = block @ own, np.vecdot(block, block)
    scores = np.zeros(scored.films[-1] + 1)
    scores[scored.films] = cosine(dots, squares, row)

    def shared(other: int) -> str:
        both = scored.relevance[[row, int(np.searchsorted(scored.films, other))]].min(axis=0)
        strong = np.flatnonzero(both >= STRONG_RELEVANCE)
        best = strong[top_k(both[strong] - features.genome_mean[strong], NAMES_SHOWN)]
        return _listing("tags: ", [scored.names[tag] for tag in best])

    return Signal(scores, shared)


def reasons(signals: list[Signal], other: int) -> str:
    """What the signals that found some likeness have to say of it."""
    found = (
        signal for signal in signals if other < len(signal.scores) and signal.scores[other] > 0
    )
    return "; ".join(filter(None, (signal.shared(other) for signal in found)))


def _common_genres(catalog: Catalog, film: int, other: int) -> list[str]:
    return [genre for genre in catalog.genres_of(film) if genre in catalog.genres_of(other)]


def _listing(lead: str, items: list[str]) -> str:
    return lead + ", ".join(items) if items else ""
