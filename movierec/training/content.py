"""Film similarity, from genres, tags, the genome, people, year, popularity and average rating."""

import numpy as np
from scipy import sparse

from movierec.arrays import Array, SparseRows, top_k, unit_rows
from movierec.catalog.films import Catalog
from movierec.datasets.dataset import Dataset
from movierec.models.crowd import Crowd
from movierec.models.features import Features
from movierec.training.features import content_matrix
from movierec.training.matrices import as_scipy, principal_axes, stored, strongest_links

# Each one's share of the similarity of two films that agree in everything.
TERMS, GENOME, YEAR, FAME, AVERAGE = 0.6, 0.6, 0.2, 0.1, 0.1
COMMON_TERMS, GENOME_DIMENSIONS, SUMMARY_DIMENSIONS = 48, 48, 20
TITLE_LINKS, WEAKEST_TITLE_LINK = 12, 0.05


class Content:
    """Similarity is the dot product of `dense` rows plus that of `rare` rows."""

    def __init__(self, dataset: Dataset, features: Features, details: Catalog, crowd: Crowd):
        terms = content_matrix(dataset, features, details)
        # A few terms are in most pairs of films, and would make the sparse product dense.
        by_use = top_k(np.bincount(terms.indices, minlength=terms.shape[1]))
        genome = _genome(features, len(dataset.listing))
        subject = np.hstack([TERMS**0.5 * terms[:, by_use[:COMMON_TERMS]].toarray(), genome])
        self.rare = TERMS**0.5 * terms[:, by_use[COMMON_TERMS:]]
        self.dense = np.hstack(
            [
                subject,
                YEAR**0.5 * closeness(crowd.years, 6),
                FAME**0.5 * closeness(crowd.fame, 1),
                AVERAGE**0.5 * closeness(crowd.averages, 0.25),
            ],
            dtype=np.float32,
        )
        self.summary = subject @ principal_axes(subject[crowd.core], SUMMARY_DIMENSIONS)
        self._core, self._titles = crowd.core, as_scipy(features.title_words.rows)

    def links(self, k: int) -> SparseRows:
        """Between each film and the k core films most like it, both ways."""
        dense, rare = self.dense[self._core].T.copy(), self.rare[self._core].T.tocsr()

        def similarity(block: slice) -> Array:
            scores: Array = self.dense[block] @ dense
            shared = (self.rare[block] @ rare).tocoo()
            scores[shared.row, shared.col] += shared.data
            return scores.clip(min=0, out=scores)

        size = len(self.dense)
        nearest = strongest_links(similarity, np.arange(size), self._core, k, size)
        return stored(nearest.maximum(nearest.T).tocsr() / k)

    def title_links(self) -> SparseRows:
        """Between titles that share telling words, as a film's sequels and remakes do."""
        overlap = (self._titles[self._core] @ self._titles.T).power(2).tocoo()
        films, others = self._core[overlap.row], overlap.col
        order = np.lexsort((-overlap.data, films))
        places = np.arange(len(order)) - np.searchsorted(films[order], films[order])
        kept = order[places <= TITLE_LINKS]
        kept = kept[(overlap.data[kept] >= WEAKEST_TITLE_LINK) & (films[kept] != others[kept])]
        size = len(self.dense)
        links = sparse.csr_array((overlap.data[kept], (films[kept], others[kept])), (size, size))
        return stored(links.maximum(links.T).tocsr())


def closeness(values: Array, width: float) -> Array:
    """Rows whose dot product is 1 for equal values, and fades over a few widths."""
    marks = np.arange(values.min(), values.max() + 1.5 * width, 1.5 * width)
    return unit_rows(np.exp(-0.5 * ((values[:, None] - marks) / width) ** 2)).round(3)


def _genome(features: Features, size: int) -> Array:
    centred = np.subtract(features.genome.relevance, features.genome_mean, dtype=np.float32)
    reduced = centred @ principal_axes(centred, GENOME_DIMENSIONS)
    rows = np.zeros((size, reduced.shape[1]), np.float32)
    rows[features.genome.films] = GENOME**0.5 * unit_rows(reduced)
    return rows
