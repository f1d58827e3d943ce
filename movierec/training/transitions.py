"""Which films people rate soon after which."""

import numpy as np

from movierec.arrays import Array, SparseRows, lookup
from movierec.datasets.dataset import Ratings
from movierec.models.batch import preference
from movierec.training.matrices import stored, strongest_links

WINDOW, BACKWARD = 24, 0.4
# Dividing by powers of both films' counts keeps the famous from following everything.
SOURCE_POWER, TARGET_POWER, COUNT_PRIOR = 0.7, 0.3, 3


def fit_transitions(ratings: Ratings, core: Array, k: int, rng: np.random.Generator) -> SparseRows:
    stars = ratings.stars
    films = lookup(core, stars.columns)
    entries = rng.permutation(np.flatnonzero((films >= 0) & (ratings.times > 0)))
    people = stars.owners
    moments = people[entries].astype(np.int64) << 32 | ratings.times[entries]
    entries = entries[np.argsort(moments, kind="stable")]
    people, films = people[entries], films[entries]
    appeal = 0.3 + 0.7 * preference(stars.values[entries].astype(np.float32))

    pairs = np.zeros((len(core), len(core)), np.float32)
    for gap in range(1, WINDOW + 1):
        near = (people[:-gap] == people[gap:]) * np.float32(1 / (gap + 1))
        before, after = films[:-gap], films[gap:]
        np.add.at(pairs.reshape(-1), before * len(core) + after, near * appeal[gap:])
        np.add.at(pairs.reshape(-1), after * len(core) + before, BACKWARD * near * appeal[:-gap])
    counts = (np.bincount(films, minlength=len(core)) + COUNT_PRIOR).astype(np.float32)

    def weights(block: slice) -> Array:
        return np.divide(pairs[block], counts[block, None] ** SOURCE_POWER * counts**TARGET_POWER)

    return stored(strongest_links(weights, core, core, k, stars.width))
