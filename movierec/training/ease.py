"""The item-to-item ridge regression (EASE; Steck 2019) on graded preferences."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from threadpoolctl import threadpool_limits

from movierec.arrays import Array, SparseRows, blocks, top_columns, top_k
from movierec.models.batch import preference
from movierec.parallel import WORKERS, in_parallel
from movierec.profiles.history import LIKE
from movierec.training.matrices import BLOCK, stored, strongest_links
from movierec.training.splits import Split, dense_stars

PENALTIES = [25 * 2**doublings for doublings in range(10)]
# Beside the flat penalty, each film has this share of its own total: dropout, in closed form.
DROPOUT_ODDS = 0.5
TRIAL_FILMS, TRIAL_DEPTH = 1500, 50
PANELS, LONG_SHARE = 6, 1 / 18


class Ease:
    """Holds the one films × films matrix of training, for the core films alone."""

    def __init__(self, preferences: sparse.csr_array, core: Array, films: int) -> None:
        self._core, self._size, self._gram = core, films, gram_matrix(preferences)

    def best_penalty(self, splits: list[Split]) -> float:
        """The penalty that best finds held-out people's hidden likes among the best-known films."""
        known = np.sort(top_k(self._gram.diagonal(), TRIAL_FILMS))
        gram, films = self._gram[np.ix_(known, known)], self._core[known]
        shown = dense_stars([split.shown for split in splits], films)
        liked = dense_stars([split.hidden for split in splits], films) >= LIKE
        rows = np.where(shown > 0, preference(shown), 0)

        def recall(penalty: float) -> float:
            inverse = regularised_inverse(gram.copy(), penalty, DROPOUT_ODDS)
            scores = rows @ ease_weights(inverse, slice(None))
            best = top_columns(np.where(shown > 0, -np.inf, scores), TRIAL_DEPTH)
            found = np.take_along_axis(liked, best, axis=1).sum(axis=1)
            return float(np.mean(found / liked.sum(axis=1).clip(1, TRIAL_DEPTH)))

        # The curve is flat at its top, so smoothing keeps chance from choosing.
        recalls = np.pad(np.array(list(map(recall, PENALTIES))), 1, "edge")
        return float(PENALTIES[np.convolve(recalls, [1, 2, 1], "valid").argmax()])

    def links(self, penalty: float, k: int) -> SparseRows:
        """Each film's k largest weights. This uses up the Gram matrix."""
        inverse, core = regularised_inverse(self._gram, penalty, DROPOUT_ODDS), self._core
        return stored(strongest_links(partial(ease_weights, inverse), core, core, k, self._size))


def gram_matrix(preferences: sparse.csr_array) -> Array:
    """Cholesky reads only the lower triangle, so little more than that is filled."""
    # The sparse product costs the square of a history's length, and the dense one a fixed amount.
    size = preferences.shape[1]
    is_long = np.diff(preferences.indptr) > LONG_SHARE * size
    short = preferences[~is_long]
    by_film, gram = short.T.tocsr(), np.zeros((size, size), np.float32)

    def fill(columns: slice, panel: sparse.csr_array, rows: slice) -> None:
        gram[rows, columns] = (by_film[rows] @ panel).toarray()

    for columns in blocks(size, -(-size // PANELS)):
        below = [rows for rows in blocks(size, BLOCK) if rows.stop > columns.start]
        list(in_parallel(partial(fill, columns, short[:, columns]), below))
    long = np.flatnonzero(is_long)
    with threadpool_limits(WORKERS, "blas"):
        for people in blocks(len(long), 4 * BLOCK):
            rows = preferences[long[people]].toarray()
            blas.ssyrk(1, rows.T, beta=1, c=gram.T, overwrite_c=True)
    return gram


def regularised_inverse(gram: Array, penalty: float, dropout_odds: float = 0) -> Array:
    """In place. Only the lower triangle of the result is filled."""
    np.fill_diagonal(gram, (1 + dropout_odds) * gram.diagonal() + penalty)
    with threadpool_limits(WORKERS, "blas"):
        factor, _ = lapack.spotrf(gram.T, overwrite_a=True)
        inverse: Array = lapack.spotri(factor, overwrite_c=True)[0].T
    return inverse


def ease_weights(inverse: Array, rows: slice) -> Array:
    """From some films to all. A film's weight on itself is meaningless."""
    weights: Array = (inverse[rows] + inverse[:, rows].T) / -inverse.diagonal()
    return weights
