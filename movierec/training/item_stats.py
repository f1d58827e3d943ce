"""Each film's popularity, averages and baseline."""

import numpy as np

from movierec.arrays import Array, SparseRows, half_precision, top_k
from movierec.datasets.dataset import Ratings
from movierec.models.descriptors import filled_years
from movierec.models.model import ItemStats
from movierec.models.rating import bayesian_average
from movierec.profiles.history import LIKE

# What a film needs to be in the core, unless that would leave too few.
FEWEST_RATINGS, SMALLEST_SHARE, FEWEST_FILMS = 4, 1 / 250_000, 200
FILM_WEIGHT, PERSON_WEIGHT, PASSES = 5, 10, 3
BASELINE_VARIANCE = 0.2
HALF_LIFE, TIMELY_WEIGHT = 5 * 365 * 86_400, 5


def fit_item_stats(years: Array, ratings: Ratings, most_films: int) -> ItemStats:
    stars = ratings.stars.with_values(ratings.stars.values.astype(np.float32))
    counts = stars.counts()
    enough = max(FEWEST_RATINGS, SMALLEST_SHARE * len(stars.columns))
    often = max(int(np.sum(counts >= enough)), FEWEST_FILMS)
    averages = bayesian_average(stars)
    likes = stars.with_values(stars.values >= LIKE).total()
    popularity = np.log((counts + 0.5) / len(ratings))
    still_rating = _still_rating(stars, filled_years(years))
    return ItemStats(
        core=np.sort(top_k(counts, min(often, most_films))),
        likes=likes,
        like_rates=half_precision((likes + FILM_WEIGHT / 2) / (counts + FILM_WEIGHT)),
        popularity=half_precision(popularity),
        popularity_since_release=half_precision(popularity - np.log(still_rating)),
        averages=averages,
        timely_averages=half_precision(_timely_averages(stars, ratings.times, averages.mean())),
        baselines=half_precision(_baselines(stars, counts)),
        variances=half_precision(BASELINE_VARIANCE * FILM_WEIGHT / (FILM_WEIGHT + counts)),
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
    matrix = stars.as_scipy()
    by_person, by_film = matrix.sum(axis=1), matrix.sum(axis=0)
    mean = by_person.sum(dtype=np.float64) / matrix.nnz
    matrix.data = np.ones_like(matrix.data)
    people = np.zeros(len(stars), np.float32)
    for _ in range(PASSES):
        films = mean + (by_film - mean * counts - people @ matrix) / (counts + FILM_WEIGHT)
        people = (by_person - matrix @ films.astype(np.float32)) / (stars.sizes + PERSON_WEIGHT)
        people = people.astype(np.float32)
    return np.asarray(films)


def _timely_averages(stars: SparseRows, times: Array, prior: float) -> Array:
    weights = np.exp2((times.max() - times).astype(np.float32) / -HALF_LIFE)
    weights /= weights.mean()
    counts = stars.with_values(weights).total()
    weights *= stars.values
    sums = stars.with_values(weights).total()
    return np.asarray((sums + TIMELY_WEIGHT * prior) / (counts + TIMELY_WEIGHT))
