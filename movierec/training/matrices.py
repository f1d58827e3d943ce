"""Large matrices a block at a time, on every core."""

from collections.abc import Callable

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd, safe_sparse_dot

from movierec.arrays import Array, SparseRows, blocks, coarse, lookup, top_columns
from movierec.parallel import in_parallel

BLOCK = 256


def dense_product(left: sparse.csr_array, right: sparse.csr_array) -> Array:
    """Several times quicker than SciPy's own, which first builds a sparse result."""
    narrow = SparseRows(left.indptr, left.indices.astype(np.int32), left.data, left.shape[1])
    product: Array = safe_sparse_dot(narrow.as_scipy(), right, dense_output=True)
    return product


def strongest_links(
    block_of: Callable[[slice], Array],
    sources: Array,
    targets: Array,
    k: int,
    size: int,
    step: int = BLOCK,
) -> sparse.csr_array:
    """A size × size table of each source's k largest weights, other than to itself.

    `block_of` gives the dense weights from a slice of the sources to all the targets.
    """
    selves = lookup(targets, sources)

    def prune(block: slice) -> tuple[Array, Array]:
        weights, own = block_of(block), selves[block]
        weights[np.flatnonzero(own >= 0), own[own >= 0]] = 0
        best = top_columns(np.abs(weights), k)
        return targets[best].astype(np.int32), np.take_along_axis(weights, best, axis=1)

    pruned = in_parallel(prune, blocks(len(sources), step))
    columns, weights = map(np.concatenate, zip(*pruned, strict=True))
    rows = np.repeat(sources.astype(np.int32), columns.shape[1])
    return sparse.csr_array((weights.ravel(), (rows, columns.ravel())), (size, size), np.float32)


def stored(links: sparse.csr_array) -> SparseRows:
    links.data = coarse(links.data)
    links.eliminate_zeros()
    links.sort_indices()
    starts, columns = links.indptr.astype(np.int64), links.indices.astype(np.int32)
    return SparseRows(starts, columns, links.data, links.shape[1])


def principal_axes(matrix: sparse.csr_array | Array, dimensions: int) -> Array:
    """Columns × dimensions: the directions along which the rows vary most."""
    if not min(matrix.shape):
        return np.zeros((matrix.shape[1], 0), np.float32)
    axes = randomized_svd(matrix, min(dimensions, *matrix.shape), n_iter=2, random_state=0)[2]
    return np.ascontiguousarray(axes.T, np.float32)
