"""The item-to-item ridge regression (EASE; Steck 2019) on graded preferences."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from threadpoolctl import threadpool_limits

from movierec.arrays import Array, SparseRows, blocks, top_columns, top_k
from movierec.models.batch import preference
from movierec.parallel import WORKERS, in_parallel
from movierec.profiles.history import LIKE
from movierec.training.matrices import BLOCK, dense_product, stored, strongest_links
from movierec.training.splits import Split, dense_stars

PENALTIES = [25 * 2**doublings for doublings in range(10)]
# Beside the flat penalty, each film has this share of its own total: dropout, in closed form.
DROPOUT_ODDS = 0.5
TRIAL_FILMS, TRIAL_DEPTH = 1500, 50
SHORT_LENGTH, USUAL_LENGTH = 100, 300
PEOPLE_AT_ONCE, PANELS, LONG_SHARE = 50_000, 4, 1 / 12


class Ease:
    """Holds the one films × films matrix of training, for the core films alone."""

    def __init__(self, stars: SparseRows, core: Array) -> None:
        self._core, self._size = core, stars.width
        self._gram = gram_matrix(stars, core, _weighted_preference)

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


def gram_matrix(stars: SparseRows, films: Array, worth: Callable[[SparseRows], Array]) -> Array:
    """Of what each rating is `worth`. Cholesky reads only the lower triangle, so that is filled."""
    gram = np.zeros((len(films), len(films)), np.float32)
    for people in blocks(len(stars), PEOPLE_AT_ONCE):
        rows = stars.take(np.arange(people.start, people.stop))
        matrix = rows.with_values(worth(rows)).as_scipy()[:, films]
        matrix.eliminate_zeros()
        # The sparse product costs the square of a history's length, the dense one a fixed amount.
        is_long = np.diff(matrix.indptr) > LONG_SHARE * len(films)
        _add_sparse_product(gram, matrix[~is_long])
        _add_dense_product(gram, matrix[is_long])
    return gram


def _add_sparse_product(gram: Array, matrix: sparse.csr_array) -> None:
    by_film, size = matrix.T.tocsr(), len(gram)
    panels = [(columns, matrix[:, columns]) for columns in blocks(size, -(-size // PANELS))]

    def add(rows: slice) -> None:
        for columns, panel in panels:
            if columns.start < rows.stop:
                gram[rows, columns] += dense_product(by_film[rows], panel)

    list(in_parallel(add, blocks(size, BLOCK)))


def _add_dense_product(gram: Array, matrix: sparse.csr_array) -> None:
    with threadpool_limits(WORKERS, "blas"):
        for people in blocks(matrix.shape[0], 4 * BLOCK):
            blas.ssyrk(1, matrix[people].toarray().T, beta=1, c=gram.T, overwrite_c=True)


def _weighted_preference(rows: SparseRows) -> Array:
    """Two films say less of each other in a long history, which has so many pairs."""
    weights = np.sqrt(USUAL_LENGTH / (rows.sizes + SHORT_LENGTH), dtype=np.float32)
    return preference(rows.values.astype(np.float32)) * np.repeat(weights, rows.sizes)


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
