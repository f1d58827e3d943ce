"""Each film's popularity, averages and baseline."""

import numpy as np

from movierec.arrays import Array, SparseRows, half_precision, top_k, unit_rows
from movierec.catalog.films import Listing
from movierec.datasets.dataset import Ratings
from movierec.models.averages import bayesian_average
from movierec.models.crowd import Crowd
from movierec.profiles.history import LIKE
from movierec.training.matrices import as_scipy

# What a film needs to be in the core, unless that would leave too few.
FEWEST_RATINGS, SMALLEST_SHARE, FEWEST_FILMS = 4, 1 / 250_000, 200
FILM_WEIGHT, PERSON_WEIGHT, PASSES = 5, 10, 3
BASELINE_VARIANCE = 0.2
HALF_LIFE, TIMELY_WEIGHT = 5 * 365 * 86_400, 5
EARLIEST_YEAR, LATEST_YEAR = 1870, 2100


def fit_crowd(catalog: Listing, ratings: Ratings, most_films: int) -> Crowd:
    stars = ratings.stars
    counts = stars.counts()
    enough = max(FEWEST_RATINGS, SMALLEST_SHARE * len(stars.columns))
    often = max(int(np.sum(counts >= enough)), FEWEST_FILMS)
    averages = bayesian_average(stars)
    likes = stars.with_values(stars.values >= LIKE).total()
    rarity = np.log((1 + len(catalog)) / (1 + catalog.genres.sum(axis=0)))
    known = (catalog.years >= EARLIEST_YEAR) & (catalog.years <= LATEST_YEAR)
    typical_year = np.median(catalog.years[known]) if known.any() else EARLIEST_YEAR
    years = np.where(known, catalog.years, typical_year).astype(np.int32)
    fame = np.log((counts + 0.5) / len(ratings))
    return Crowd(
        core=np.sort(top_k(counts, min(often, most_films))),
        likes=likes,
        like_rates=half_precision((likes + FILM_WEIGHT / 2) / (counts + FILM_WEIGHT)),
        fame=half_precision(fame),
        fame_since_release=half_precision(fame - np.log(_still_rating(stars, years))),
        averages=averages,
        timely_averages=half_precision(_timely_averages(ratings, float(averages.mean()))),
        baselines=half_precision(_baselines(stars, counts)),
        doubts=half_precision(BASELINE_VARIANCE * FILM_WEIGHT / (FILM_WEIGHT + counts)),
        years=years,
        genres=half_precision(unit_rows(catalog.genres * np.sqrt(rarity))),
    )


def offsets(stars: SparseRows, baselines: Array) -> Array:
    """How far above the baselines each person rates."""
    totals = stars.with_values(stars.values - baselines[stars.columns]).dot(np.ones_like(baselines))
    return np.asarray((totals / (stars.sizes + PERSON_WEIGHT)).astype(np.float32))


def _still_rating(stars: SparseRows, years: Array) -> Array:
    """For each film, the share of all ratings whose givers rated some film as new as it."""
    newest = np.maximum.reduceat(years[stars.columns], stars.starts[:-1])
    shares = np.bincount(newest, stars.sizes, years.max() + 1) / len(stars.columns)
    return np.asarray(np.add(shares[::-1].cumsum()[::-1][years], 0.03))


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
