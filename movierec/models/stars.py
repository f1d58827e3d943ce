"""Predicted stars: a Gaussian process for each person, over low-rank film features."""

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.models.crowd import Crowd
from movierec.models.tastes import Tastes
from movierec.profiles.history import HIGHEST, LOWEST

# Generosity drifts. Two more features say how recent a rating is, and the next film is this recent.
DRIFT_SPANS, DRIFT_SCALE = (8, 60), 0.2
NOW = DRIFT_SCALE * np.array([0.6, 0.9], np.float32)
TYPICAL_NOISE, TYPICAL_WEIGHT = 0.65, 6


class Spread(Struct, frozen=True):
    """The ends of the 80% range, in standard deviations from the prediction."""

    low: float
    high: float


class Stars:
    """The posterior for each person of a batch. The features' scale is their prior."""

    def __init__(self, features: Array, crowd: Crowd, tastes: Tastes) -> None:
        self._features, self._crowd, self._tastes = features, crowd, tastes
        self._surprises = np.where(tastes.rated, tastes.stars - crowd.baselines[tastes.films], 0)
        drift = [DRIFT_SCALE * tastes.recency(span) for span in DRIFT_SPANS]
        self._seen = np.column_stack([features[tastes.films], *drift]) * tastes.rated[:, None]
        solved = [self._solve(person) for person in range(len(tastes))]
        weights, misfits = map(np.array, zip(*solved, strict=True))
        self._weights, self._drift = weights[:, : -len(NOW)], weights[:, -len(NOW) :] @ NOW
        ratings = tastes.total(tastes.rated)[:, 0]
        self._noise = (misfits + TYPICAL_NOISE * TYPICAL_WEIGHT) / (ratings + TYPICAL_WEIGHT)

    def predict(self, person: int, films: Array) -> Array:
        # Gathering the features of a large part of the catalogue is slower than using them all.
        if len(films) > len(self._features) // 8:
            taste = (self._features @ self._weights[person])[films]
        else:
            taste = self._features[films] @ self._weights[person]
        stars: Array = self._crowd.baselines[films] + taste + self._drift[person]
        return stars.clip(LOWEST, HIGHEST)

    def deviation(self, person: int, films: Array) -> Array:
        """How far the person's real rating is likely to fall from the prediction."""
        return np.asarray(np.sqrt(self._noise[person] + self._crowd.doubts[films]))

    def influences(self, person: int, film: int) -> Array:
        """The stars that each film of the person's history adds to one prediction."""
        entries = self._tastes.of(person)
        seen = self._seen[entries]
        pull = np.linalg.solve(_ridged(seen.T @ seen), np.append(self._features[film], NOW))
        influences: Array = seen @ pull * self._surprises[entries]
        return influences

    def _solve(self, person: int) -> tuple[Array, float]:
        """The weights, and the squared error that they leave unexplained."""
        entries = self._tastes.of(person)
        seen, surprises = self._seen[entries], self._surprises[entries]
        if len(seen) < seen.shape[1]:  # the same answer from a smaller system
            weights = seen.T @ np.linalg.solve(_ridged(seen @ seen.T), surprises)
        else:
            weights = np.linalg.solve(_ridged(seen.T @ seen), seen.T @ surprises)
        return weights, float(surprises @ (surprises - seen @ weights))


def _ridged(square: Array) -> Array:
    square.reshape(-1)[:: len(square) + 1] += 1
    return square
