"""Each film's popularity, averages and baseline."""

import numpy as np

from movierec.arrays import Array, SparseRows, half_precision, top_k, unit_rows
from movierec.catalog.films import Catalog
from movierec.datasets.dataset import Ratings
from movierec.models.averages import bayesian_average, film_counts
from movierec.models.crowd import Crowd
from movierec.profiles.history import LIKE
from movierec.training.matrices import as_scipy

FEWEST_RATINGS, FEWEST_FILMS = 4, 200
FILM_WEIGHT, PERSON_WEIGHT, PASSES = 5, 10, 3
BASELINE_VARIANCE = 0.2
HALF_LIFE, TIMELY_WEIGHT = 5 * 365 * 86_400, 5
EARLIEST_YEAR, LATEST_YEAR = 1870, 2100


def fit_crowd(catalog: Catalog, ratings: Ratings, most_films: int) -> Crowd:
    stars = ratings.stars
    counts = film_counts(stars)
    often = max(int(np.sum(counts >= FEWEST_RATINGS)), FEWEST_FILMS)
    averages = bayesian_average(stars)
    rarity = np.log((1 + len(catalog)) / (1 + catalog.genres.sum(axis=0)))
    known = (catalog.years >= EARLIEST_YEAR) & (catalog.years <= LATEST_YEAR)
    typical_year = np.median(catalog.years[known]) if known.any() else EARLIEST_YEAR
    return Crowd(
        core=np.sort(top_k(counts, min(often, most_films))),
        likes=stars.with_values(stars.values >= LIKE).total(),
        fame=half_precision(np.log((counts + 0.5) / len(ratings))),
        averages=averages,
        timely_averages=half_precision(_timely_averages(ratings, float(averages.mean()))),
        baselines=half_precision(_baselines(stars, counts)),
        doubts=half_precision(BASELINE_VARIANCE * FILM_WEIGHT / (FILM_WEIGHT + counts)),
        years=np.where(known, catalog.years, typical_year).astype(np.int32),
        genres=half_precision(unit_rows(catalog.genres * np.sqrt(rarity))),
    )


def offsets(stars: SparseRows, baselines: Array) -> Array:
    """How far above the baselines each person rates."""
    totals = stars.with_values(stars.values - baselines[stars.columns]).dot(np.ones_like(baselines))
    return np.asarray((totals / (stars.sizes + PERSON_WEIGHT)).astype(np.float32))


def _baselines(stars: SparseRows, counts: Array) -> Array:
    """Alternating least squares for a film's and a person's bias."""
    matrix = as_scipy(stars)
    by_person, by_film = matrix.sum(axis=1), matrix.sum(axis=0)
    mean = by_person.sum(dtype=np.float64) / matrix.nnz
    matrix.data = np.ones_like(matrix.data)
    people = np.zeros(len(stars), np.float32)
    for _ in range(PASSES):
        films = mean + (by_film - mean * counts - people @ matrix) / (counts + FILM_WEIGHT)
        people = (by_person - matrix @ films.astype(np.float32)) / (stars.sizes + PERSON_WEIGHT)
        people = people.astype(np.float32)
    return np.asarray(films)


def _timely_averages(ratings: Ratings, prior: float) -> Array:
    weights = np.exp2((ratings.times.max() - ratings.times).astype(np.float32) / -HALF_LIFE)
    weights /= weights.mean()
    counts = ratings.stars.with_values(weights).total()
    weights *= ratings.stars.values
    sums = ratings.stars.with_values(weights).total()
    return np.asarray((sums + TIMELY_WEIGHT * prior) / (counts + TIMELY_WEIGHT))
