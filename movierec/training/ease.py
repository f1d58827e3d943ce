"""The item-to-item ridge regression (EASE; Steck 2019) on graded preferences."""

from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse
from scipy.linalg import blas, lapack
from threadpoolctl import threadpool_limits

from movierec.arrays import Array, SparseRows, blocks
from movierec.models.batch import preference
from movierec.parallel import WORKERS, in_parallel
from movierec.training.matrices import BLOCK, dense_product, stored, strongest_links

# Beside the flat penalty, each film has a share of its own total: dropout, in closed form.
# That grows with the data, so one flat penalty suits every size.
PENALTY, DROPOUT_ODDS = 300, 0.25
SHORT_LENGTH, USUAL_LENGTH = 100, 300
PEOPLE_AT_ONCE, PANELS, LONG_SHARE = 50_000, 4, 1 / 12


def fit_ease(stars: SparseRows, core: Array, k: int) -> SparseRows:
    """Each core film's k largest weights."""
    gram = gram_matrix(stars, core, _weighted_preference)
    weights = partial(ease_weights, regularised_inverse(gram, PENALTY, DROPOUT_ODDS))
    return stored(strongest_links(weights, core, core, k, stars.width))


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
    return np.asarray(preference(rows.values.astype(np.float32)) * np.repeat(weights, rows.sizes))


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
