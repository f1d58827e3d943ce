"""Average ratings that a handful of votes cannot sway."""

import numpy as np

from movierec.arrays import Array, SparseRows


def film_counts(stars: SparseRows) -> Array:
    """How many people rated each film. `bincount` would first widen every entry to 64 bits."""
    counts = np.zeros(stars.width, np.int64)
    np.add.at(counts, stars.columns, 1)
    return counts


def bayesian_average(stars: SparseRows) -> Array:
    """Each film's mean, as if it also had a typical film's number of typical ratings."""
    counts, sums = film_counts(stars), stars.total().astype(np.float64)
    rated = counts > 0
    typical_count, typical_mean = counts[rated].mean(), (sums[rated] / counts[rated]).mean()
    averages: Array = (typical_count * typical_mean + sums) / (typical_count + counts)
    return averages.astype(np.float32)
