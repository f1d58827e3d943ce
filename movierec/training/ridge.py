"""The item-to-item ridge regression (EASE; Steck 2019) on graded preferences."""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from movierec.arrays import Array, SparseRows, top_columns, top_k
from movierec.models.tastes import preference
from movierec.profiles.history import LIKE
from movierec.training.cuts import Cut, hidden_stars
from movierec.training.matrices import as_scipy, blocks, in_parallel, stored, strongest_links

PENALTIES = [25 * 2**doublings for doublings in range(10)]
# Beside the flat penalty, each film has this share of its own total: dropout, in closed form.
DROPOUT_ODDS = 0.5
TRIAL_FILMS, TRIAL_DEPTH = 1500, 50
PEOPLE_AT_ONCE = 20_000


class Ridge:
    """Holds the one films × films matrix of training, for the core films alone."""

    def __init__(self, stars: SparseRows, core: Array) -> None:
        self._core, self._size = core, stars.width
        self._gram = _gram(_preferences(stars, core))

    def best_penalty(self, cuts: list[Cut]) -> float:
        """The penalty that best finds held-out people's hidden likes among the best-known films."""
        known = np.sort(top_k(self._gram.diagonal(), TRIAL_FILMS))
        gram, films = self._gram[np.ix_(known, known)], self._core[known]
        shown = np.concatenate([hidden_stars([Cut(b, a)], self._size)[:, films] for a, b in cuts])
        liked = np.concatenate([hidden_stars([cut], self._size)[:, films] for cut in cuts]) >= LIKE
        rows = np.where(shown > 0, preference(shown), 0)

        def recall(penalty: float) -> float:
            scores = rows @ _weights(_inverse(gram.copy(), penalty), slice(0, len(gram)))
            best = top_columns(np.where(shown > 0, -np.inf, scores), TRIAL_DEPTH)
            found = np.take_along_axis(liked, best, axis=1).sum(axis=1)
            return float(np.mean(found / liked.sum(axis=1).clip(1, TRIAL_DEPTH)))

        # The curve is flat at its top, so smoothing keeps chance from choosing.
        recalls = np.pad(np.array(list(map(recall, PENALTIES))), 1, "edge")
        return float(PENALTIES[np.convolve(recalls, [1, 2, 1], "valid").argmax()])

    def links(self, penalty: float, k: int) -> SparseRows:
        """Each film's k largest weights. This uses up the Gram matrix."""
        inverse, core = _inverse(self._gram, penalty), self._core
        return stored(
            strongest_links(lambda rows: _weights(inverse, rows), core, core, k, self._size)
        )


def _preferences(stars: SparseRows, core: Array) -> sparse.csr_array:
    parts = []
    for start in range(0, len(stars), PEOPLE_AT_ONCE):
        some = stars.take(np.arange(start, min(start + PEOPLE_AT_ONCE, len(stars))))
        parts.append(as_scipy(some, preference(some.values.astype(np.float32)))[:, core])
        parts[-1].eliminate_zeros()
    return sparse.vstack(parts, format="csr")


def _gram(preferences: sparse.csr_array) -> Array:
    by_film = preferences.T.tocsr()
    gram = np.empty((by_film.shape[0],) * 2, np.float32)

    def fill(block: slice) -> None:
        (by_film[block] @ preferences).toarray(out=gram[block])

    in_parallel(fill, blocks(len(gram)))
    return gram


def _inverse(gram: Array, penalty: float) -> Array:
    """In place. Only the lower triangle of the result is filled."""
    np.fill_diagonal(gram, (1 + DROPOUT_ODDS) * gram.diagonal() + penalty)
    factor, _ = lapack.spotrf(gram.T, overwrite_a=True)
    inverse: Array = lapack.spotri(factor, overwrite_c=True)[0].T
    return inverse


def _weights(inverse: Array, rows: slice) -> Array:
    """From some films to all. A film's weight on itself is meaningless."""
    weights: Array = (inverse[rows] + inverse[:, rows].T) / -inverse.diagonal()
    return weights
