"""Which films people rate soon after which."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy import sparse

from movierec.arrays import Array, SparseRows, lookup
from movierec.datasets.dataset import Ratings
from movierec.models.batch import preference
from movierec.training.matrices import stored, strongest_links

WINDOW, BACKWARD = 24, 0.4
# Dividing by powers of both films' counts keeps the famous from following everything.
SOURCE_POWER, TARGET_POWER, COUNT_PRIOR = 0.7, 0.3, 3
FILMS_AT_ONCE = 8  # a famous one has a million neighbours in time


def fit_transitions(ratings: Ratings, core: Array, k: int, rng: np.random.Generator) -> SparseRows:
    films, appeal = _timeline(ratings, core, rng)
    places = np.flatnonzero(appeal)
    by_film = sparse.csr_array((appeal[places], (films[places], places)), (len(core), len(films)))
    counts = (np.diff(by_film.indptr) + COUNT_PRIOR).astype(np.float32)
    gaps = np.arange(-WINDOW, WINDOW + 1, dtype=np.float32)
    nearness = np.where(gaps < 0, BACKWARD, np.sign(gaps)) / (np.abs(gaps) + 1)

    def weights(block: slice) -> Array:
        rated = by_film[block]
        near, appealing = (
            sliding_window_view(column, len(gaps))[rated.indices - WINDOW].ravel()
            for column in (films, appeal)
        )
        appealing.reshape(-1, len(gaps))[:] *= nearness
        starts = len(gaps) * rated.indptr
        pairs = sparse.csr_array((appealing, near, starts), (rated.shape[0], len(core))).toarray()
        return np.asarray(pairs / (counts[block, None] ** SOURCE_POWER * counts**TARGET_POWER))

    return stored(strongest_links(weights, core, core, k, ratings.stars.width, FILMS_AT_ONCE))


def _timeline(ratings: Ratings, core: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Each person's dated core films in turn, their appeal, and then a window of blanks."""
    stars = ratings.stars
    rated = lookup(core, np.arange(stars.width))[stars.columns]
    entries = np.flatnonzero((rated >= 0) & (ratings.times > 0))
    people = stars.owners[entries].astype(np.int64)
    # Films of the same second come in random order, not in that of their ids.
    moments = people << 32 | ratings.times[entries]
    order = np.argsort(moments << 12 | rng.integers(2**12, size=len(entries)))
    entries, places = entries[order], np.arange(len(entries)) + WINDOW * (people + 1)
    size = len(entries) + WINDOW * (len(stars) + 2)
    films, appeal = np.zeros(size, np.int32), np.zeros(size, np.float32)
    films[places] = rated[entries]
    appeal[places] = 0.3 + 0.7 * preference(stars.values[entries].astype(np.float32))
    return films, appeal
