"""Predicted stars: a Gaussian process for each person, over low-rank film features."""

import numpy as np

from movierec.arrays import Array, SparseRows
from movierec.models.batch import UserBatch
from movierec.models.scorer import ItemFeatures
from movierec.profiles.history import HIGHEST, LOWEST

# Generosity drifts. Two more features say how recent a rating is, and the next film is this recent.
DRIFT_SPANS, DRIFT_SCALE = (8, 60), 0.2
NOW = DRIFT_SCALE * np.array([0.6, 0.9], np.float32)
TYPICAL_NOISE, TYPICAL_WEIGHT = 0.65, 6


def bayesian_average(stars: SparseRows) -> Array:
    """Each film's mean, as if it also had a typical film's number of typical ratings."""
    counts, sums = stars.counts(), stars.total().astype(np.float64)
    rated = counts > 0
    typical_count, typical_mean = counts[rated].mean(), (sums[rated] / counts[rated]).mean()
    averages: Array = (typical_count * typical_mean + sums) / (typical_count + counts)
    return averages.astype(np.float32)


class StarPredictor:
    """The posterior for each person of a batch. The features' scale is their prior."""

    def __init__(self, features: ItemFeatures, batch: UserBatch) -> None:
        self._features, self._batch = features, batch
        self._residuals = np.nan_to_num(batch.stars - features.baselines[batch.films])
        drift = [DRIFT_SCALE * batch.recency(span) for span in DRIFT_SPANS]
        self._seen = np.column_stack([features.star_features.take(batch.films), *drift])
        self._seen *= batch.rated[:, None]
        solved = [self._solve(person) for person in range(batch.size)]
        weights, misfits = map(np.array, zip(*solved, strict=True))
        self._weights, self._drift = weights[:, : -len(NOW)], weights[:, -len(NOW) :] @ NOW
        ratings = batch.total(batch.rated)[:, 0]
        self._noise = (misfits + TYPICAL_NOISE * TYPICAL_WEIGHT) / (ratings + TYPICAL_WEIGHT)

    def predict(self, person: int, films: Array) -> Array:
        [taste] = self._features.star_features.dot(self._weights[person, None], films)
        stars: Array = self._features.baselines[films] + taste + self._drift[person]
        return stars.clip(LOWEST, HIGHEST)

    def deviation(self, person: int, films: Array) -> Array:
        """How far the person's real rating is likely to fall from the prediction."""
        return np.asarray(np.sqrt(self._noise[person] + self._features.variances[films]))

    def influences(self, person: int, film: int) -> Array:
        """The stars that each film of the person's history adds to one prediction."""
        entries = self._batch.entries(person)
        seen, asked = self._seen[entries], self._features.star_features.take(np.array([film]))
        pull = np.linalg.solve(_ridged(seen.T @ seen), np.append(asked, NOW))
        return np.asarray(seen @ pull * self._residuals[entries])

    def _solve(self, person: int) -> tuple[Array, float]:
        """The weights, and the squared error that they leave unexplained."""
        entries = self._batch.entries(person)
        seen, residuals = self._seen[entries], self._residuals[entries]
        if len(seen) < seen.shape[1]:  # the same answer from a smaller system
            weights = seen.T @ np.linalg.solve(_ridged(seen @ seen.T), residuals)
        else:
            weights = np.linalg.solve(_ridged(seen.T @ seen), seen.T @ residuals)
        return weights, float(residuals @ (residuals - seen @ weights))


def _ridged(square: Array) -> Array:
    square.reshape(-1)[:: len(square) + 1] += 1
    return square
