"""What a catalogue's facts say of each film, whoever has rated it."""

from typing import Any

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, Vectors, blocks, unit_rows
from movierec.catalog.films import Catalog
from movierec.catalog.series import Series, find_series
from movierec.datasets.dataset import Genome

FIRST_YEAR, LAST_YEAR = 1870, 2100
BIGGEST_FILMS = 30
HYPED_YEARS, HYPED_VOTES, HYPED_RATING, HYPE_SLOPE = 6, 10_000, 6.9, 0.5
GENOME_DIMENSIONS, CIRCLE_DIMENSIONS = 48, 32
# Without it, a few films that share their whole crew would each be a circle of their own.
CIRCLE_PRIOR = 4
FILMS_AT_ONCE = 20_000


class Descriptors(Struct, frozen=True):
    """For each film of the catalogue, from its facts alone."""

    years: Array  # an unknown one is taken to be typical
    ratings: Array  # IMDb's, as far as they can be believed
    votes: Array  # the log of IMDb's
    relative_votes: Array  # the same, less that of the biggest films of its year
    genre_weights: Array  # of each genre; the rarer, the more telling
    circles: Vectors  # close for films whose makers work with the same people
    series: Series
    terms: dict[str, SparseRows]  # TF-IDF of directors, writers, actors, keywords and series


def describe(catalog: Catalog) -> Descriptors:
    known, years = slice(catalog.known), filled_years(catalog.years)
    votes = np.log1p(catalog.votes, dtype=np.float32)
    # A new film's first voters are its fans, so its rating is believed only as its votes grow.
    believable = HYPED_RATING + HYPE_SLOPE * (votes - np.log(HYPED_VOTES))
    ceilings = np.where(years > catalog.last_year - HYPED_YEARS, believable.clip(min=6.5), 10)
    biggest = _biggest_of_year(votes[known], years[known], min(catalog.last_year, LAST_YEAR))
    series = find_series(catalog)
    in_series = series.numbers >= 0
    starts, numbers = np.append(0, np.cumsum(in_series)), series.numbers[in_series]
    terms = {
        "directors": tf_idf(catalog.directors.rows),
        "writers": tf_idf(catalog.writers.rows),
        "actors": tf_idf(catalog.actors.rows),
        "keywords": tf_idf(catalog.keywords.rows),
        "series": SparseRows(starts, numbers, np.ones(len(numbers), "f4"), len(numbers)),
    }
    genre_weights = np.sqrt(rarity(catalog.genres[known].sum(axis=0), catalog.known) - 1)
    genre_weights[[name == "IMAX" for name in catalog.genre_names]] = 0  # a screen, not a story
    return Descriptors(
        years=years,
        ratings=np.minimum(catalog.imdb_ratings, ceilings, dtype=np.float32),
        votes=votes,
        relative_votes=votes - biggest[years - FIRST_YEAR],
        genre_weights=genre_weights,
        circles=_circles(catalog),
        series=series,
        terms={kind: rows.padded(len(catalog)) for kind, rows in terms.items()},
    )


def film_profiles(catalog: Catalog, descriptors: Descriptors, films: Array) -> Array:
    """A row for each film: what kind it is, how big, good and long it is, and who made it."""
    ratings = np.where(catalog.votes[films], descriptors.ratings[films] - 7, 0)
    runtimes = np.where(catalog.runtimes[films], catalog.runtimes[films].clip(60, 200), 100)
    votes = descriptors.relative_votes[films].clip(min=-7)
    numbers = votes / 3, ratings / 2, np.log(runtimes / 100)
    parts = catalog.genres[films], np.stack(numbers, axis=-1), descriptors.circles.take(films)
    return np.concatenate(parts, axis=-1, dtype=np.float32)


def rarity(holders: Array, films: int) -> Array:
    """Inverse document frequency."""
    return np.asarray(np.log((1 + films) / (1 + holders), dtype=np.float32) + 1)


def tf_idf(counts: SparseRows) -> SparseRows:
    """Rows at length one."""
    weights = counts.values * rarity(counts.counts(), len(counts))[counts.columns]
    lengths = np.sqrt(np.bincount(counts.owners, weights**2, len(counts)))
    return counts.with_values((weights / np.repeat(lengths, counts.sizes)).astype(np.float32))


def filled_years(years: Array) -> Array:
    """An unknown year is taken to be a typical one."""
    known = (years >= FIRST_YEAR) & (years <= LAST_YEAR)
    typical = np.median(years[known]) if known.any() else FIRST_YEAR
    return np.where(known, years, typical).astype(np.int32)


def closeness(values: Array, width: float, span: tuple[float, float] | None = None) -> Array:
    """Rows whose dot product is 1 for equal values, and fades over a few widths."""
    least, most = span or (values.min(), values.max())
    marks = np.arange(least, most + 1.5 * width, 1.5 * width)
    apart = (values.clip(least, most)[:, None] - marks) / width
    return unit_rows(np.exp(-0.5 * apart**2)).round(3)


def genome_vectors(genome: Genome, size: int) -> Array:
    """Centring removes what all films share, without which any two have a cosine near 0.8."""
    centred = genome.relevance.astype(np.float32)
    centred -= centred.sum(axis=0) / max(len(centred), 1)
    axes = np.linalg.eigh(centred.T @ centred)[1][:, -GENOME_DIMENSIONS:]
    rows = np.zeros((size, axes.shape[1]), np.float32)
    rows[genome.films] = unit_rows(centred @ axes)
    return rows


def _biggest_of_year(votes: Array, years: Array, last_year: int) -> Array:
    """For each year, the mean votes of its biggest films. A new film has had less time for them."""
    order = np.lexsort((-votes, years))
    ranked = years[order] - FIRST_YEAR
    biggest = np.arange(len(order)) - np.searchsorted(ranked, ranked) < BIGGEST_FILMS
    span = LAST_YEAR - FIRST_YEAR + 1
    sums = np.bincount(ranked[biggest], votes[order][biggest], span)
    means = sums / np.bincount(ranked[biggest], minlength=span).clip(min=1)
    # A year with few films has no big ones, and one that has just begun has none yet.
    means = np.maximum(means, means.max() - 2)
    latest = max(last_year - FIRST_YEAR, 1)
    means[latest:] = max(means[latest], means[latest - 1] - 1)
    return np.asarray(means, np.float32)


def _circles(catalog: Catalog) -> Vectors:
    """A spectral embedding of who works with whom. It finds countries, languages and schools."""
    roles = [role.rows for role in (catalog.directors, catalog.writers, catalog.actors)]
    if not any(len(role.columns) for role in roles):
        return Vectors.of(np.zeros((len(catalog), 0)))
    from scipy import sparse
    from sklearn.utils.extmath import randomized_svd

    credits: Any = sparse.hstack([role.as_scipy() for role in roles], format="csr")
    credits = credits * (credits[: catalog.known].sum(axis=0) + CIRCLE_PRIOR) ** -0.5
    credits = (credits * (credits.sign().sum(axis=1)[:, None] + CIRCLE_PRIOR) ** -0.5).tocsr()
    credits = credits[:, np.unique(credits[: catalog.known].indices)]
    dimensions = min(CIRCLE_DIMENSIONS, catalog.known, credits.shape[1])
    axes = randomized_svd(credits[: catalog.known], dimensions, n_iter=20, random_state=0)[2].T
    # A film whose makers made little else belongs to no circle, and stays short.
    slight = np.median(np.linalg.norm(credits[: catalog.known] @ axes, axis=1)) + 1e-9
    parts = (credits[films] @ axes for films in blocks(len(catalog), FILMS_AT_ONCE))
    return Vectors.joined(
        Vectors.of(part / (np.linalg.norm(part, axis=1, keepdims=True) + slight)) for part in parts
    )
