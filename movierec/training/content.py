"""Content KNN's links: from genres, tags, titles, people, year, popularity and average rating."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from movierec.arrays import Array, SparseRows, top_k
from movierec.catalog.films import Catalog
from movierec.models.descriptors import closeness, filled_years, genome_vectors, tf_idf
from movierec.models.model import ItemStats, Tagging
from movierec.training.matrices import dense_product, principal_axes, stored, strongest_links
from movierec.training.tagging import word_counts

# Each one's share of the similarity of two films that agree in everything.
TERMS, GENOME, YEAR, POPULARITY, AVERAGE = 0.6, 0.6, 0.2, 0.1, 0.1
COMMON_TERMS, SUMMARY_DIMENSIONS = 48, 20
# These number a film within its series, and say nothing of which series that is.
NUMBERING = {"part", "vol", "volume", "chapter", "episode", "movie", "ii", "iii", "iv", "vi", "vii"}


class Content:
    """Similarity is the dot product of `dense` rows plus that of `rare` rows."""

    def __init__(self, catalog: Catalog, tagging: Tagging, stats: ItemStats) -> None:
        terms = content_matrix(catalog, tagging)
        # A few terms are in most pairs of films, and would make the sparse product dense.
        by_use = top_k(np.bincount(terms.indices, minlength=terms.shape[1]))
        genome = GENOME**0.5 * genome_vectors(tagging.genome, catalog.covered)
        subject = np.hstack([TERMS**0.5 * terms[:, by_use[:COMMON_TERMS]].toarray(), genome])
        self.rare = TERMS**0.5 * terms[:, by_use[COMMON_TERMS:]]
        self.years = filled_years(catalog.years[: catalog.covered])
        self.dense = np.hstack(
            [
                subject,
                YEAR**0.5 * closeness(self.years, 6),
                POPULARITY**0.5 * closeness(stats.popularity, 1),
                AVERAGE**0.5 * closeness(stats.averages, 0.25),
            ],
            dtype=np.float32,
        )
        self.summary = subject @ principal_axes(subject[stats.core], SUMMARY_DIMENSIONS)
        self._core = stats.core

    def links(self, k: int) -> SparseRows:
        """Between each film and the k core films most like it, both ways."""
        dense, rare = self.dense[self._core].T.copy(), self.rare[self._core].T.tocsr()

        def similarity(block: slice) -> Array:
            scores: Array = self.dense[block] @ dense
            scores += dense_product(self.rare[block], rare)
            return scores.clip(min=0, out=scores)

        size = len(self.dense)
        nearest = strongest_links(similarity, np.arange(size), self._core, k, size)
        return stored(nearest.maximum(nearest.T).tocsr() / k)


def content_matrix(catalog: Catalog, tagging: Tagging) -> sparse.csr_array:
    """Covered films × terms, at length one. A film that nothing describes has an empty row."""
    films = np.arange(catalog.covered)
    title_words, _ = word_counts([catalog.titles[film] for film in films.tolist()], NUMBERING)
    kinds = [
        (1.0, tf_idf(SparseRows.of(sparse.csr_array(catalog.genres[films])))),
        (0.7, tagging.tags.rows),
        (0.5, tf_idf(SparseRows.of(title_words))),
        (0.5, tf_idf(catalog.directors.rows.padded(len(films)).take(films))),
        (0.4, tf_idf(catalog.actors.rows.padded(len(films)).take(films))),
        (0.4, tf_idf(catalog.keywords.rows.padded(len(films)).take(films))),
    ]
    content = sparse.hstack([weight * rows.as_scipy() for weight, rows in kinds], format="csr")
    # A term that only one film has relates it to no other.
    shared = content[:, np.bincount(content.indices, minlength=content.shape[1]) > 1]
    return sparse.csr_array(normalize(shared)) if shared.nnz else shared
