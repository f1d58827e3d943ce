"""The film features behind predicted stars."""

import numpy as np
from scipy import sparse

from movierec.arrays import Array, half_precision
from movierec.models.crowd import Crowd
from movierec.models.neighbours import Neighbours
from movierec.models.stars import Stars
from movierec.models.tastes import Tastes, batches
from movierec.training.content import closeness
from movierec.training.cuts import Cut
from movierec.training.matrices import as_scipy, principal_axes

VERDICT_DIMENSIONS, AUDIENCE_DIMENSIONS = 32, 24
# Priors, in units of a person's noise.
CONSTANT, BASELINE, FAME, AUDIENCE, SUBJECT, YEAR = 0.5, 0.5, 0.15, 0.6, 0.4, 0.2
VERDICT_SCALES = (0.5, 0.7, 1.0, 1.4, 2.0)


class StarFeatures:
    """How far to trust the pattern of other people's verdicts depends on how many there are."""

    def __init__(self, pool: Neighbours, crowd: Crowd, subject: Array) -> None:
        stars, self._crowd = pool.ratings, crowd
        weights = np.repeat((stars.sizes.clip(min=1) / 100) ** -0.25, stars.sizes)
        surprises = stars.values - crowd.baselines[stars.columns] - pool.offsets[stars.owners]
        raters = as_scipy(stars, weights).T.tocsr()
        verdicts = as_scipy(stars, weights * surprises).T.tocsr()
        audience = _embed(raters, raters, AUDIENCE_DIMENSIONS, prior=1)
        audience /= np.linalg.norm(audience, axis=1, keepdims=True).clip(min=1e-9) ** 0.5
        usual = np.exp(crowd.fame) / np.exp(crowd.fame).sum()
        self._verdicts = _embed(verdicts, raters, VERDICT_DIMENSIONS, prior=8)
        others = [
            np.full(stars.width, CONSTANT),
            BASELINE * (crowd.baselines - usual @ crowd.baselines),
            FAME * (crowd.fame - usual @ crowd.fame),
            AUDIENCE * audience,
            SUBJECT * subject,
            YEAR * closeness(crowd.years, 10),
        ]
        self._others = np.column_stack(others).astype(np.float32)

    def at(self, scale: float) -> Array:
        features = np.hstack([scale * self._verdicts, self._others], dtype=np.float32)
        # An even step suits features that are only ever summed, and compresses well.
        return half_precision(np.round(features * 128) / 128)

    def best_scale(self, cuts: list[Cut]) -> float:
        """The scale that best predicts held-out people's hidden ratings."""
        shown = [cut.shown for cut in cuts]

        def error(scale: float) -> float:
            features, total = self.at(scale), 0.0
            for batch in batches(shown, len(self._crowd.core)):
                stars = Stars(features, self._crowd, Tastes(shown[batch]))
                for person, (_, hidden) in enumerate(cuts[batch]):
                    total += np.square(stars.predict(person, hidden.films) - hidden.stars).sum()
            return total

        return min(VERDICT_SCALES, key=error)


def _embed(
    films: sparse.csr_array, raters: sparse.csr_array, dimensions: int, prior: float
) -> Array:
    """Short rows whose dot products are near the shrunken cosines of the films' long ones."""
    mass = raters.power(2).sum(axis=1)[:, None]
    shrunken = (films * (mass + prior) ** -0.5).tocsr()
    # The axes should suit the films that people really ask about.
    embedded: Array = shrunken @ principal_axes((shrunken * mass**0.25).tocsr(), dimensions)
    return embedded
