"""Each film's tags, and the words in them, for `similar` and the content model."""

from collections.abc import Sequence, Set

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer

from movierec.arrays import Array, SparseRows, Texts, half_precision
from movierec.catalog.films import Listing, Terms
from movierec.datasets.dataset import Dataset, Genome, Tags
from movierec.models.descriptors import tf_idf
from movierec.models.model import Tagging

TAGS_PER_FILM = 20


def build_tagging(dataset: Dataset) -> Tagging:
    tags, names = _tags(dataset)
    return Tagging(_ngrams(dataset.listing, tags, names), _weighted(tags, names), dataset.genome)


def _tags(dataset: Dataset) -> tuple[sparse.csr_array, Array]:
    """Films × tags, and the tags' names."""
    genome, users = dataset.genome, dataset.tags
    spellings = np.array(genome.names.tolist() + users.names.tolist(), object)
    names, places = np.unique(spellings, return_inverse=True)
    scored_films, scored_tags, relevance = _most_relevant(genome)
    tagged_films, user_tags, votes = _commonest(users, genome, len(dataset.listing))
    films = np.concatenate([scored_films, tagged_films])
    tags = places[np.concatenate([scored_tags, len(genome.names) + user_tags])]
    weights = np.concatenate([relevance, 1 + np.log(votes)])
    used, columns = np.unique(tags, return_inverse=True)
    shape = len(dataset.listing), len(used)
    return sparse.csr_array((weights, (films, columns)), shape), names[used]


def _most_relevant(genome: Genome) -> tuple[Array, Array, Array]:
    best = np.argsort(~genome.relevance, axis=1, kind="stable")[:, :TAGS_PER_FILM]
    relevance = np.take_along_axis(genome.relevance, best, axis=1)
    rows, ranks = np.nonzero(relevance)
    return genome.films[rows], best[rows, ranks], relevance[rows, ranks] / 255


def _commonest(tags: Tags, genome: Genome, size: int) -> tuple[Array, Array, Array]:
    """The tags that users gave most often to each film that the genome lacks."""
    wanted = ~np.isin(tags.films, genome.films)
    entries = np.ones(wanted.sum()), (tags.films[wanted], tags.tags[wanted])
    counts = SparseRows.of(sparse.csr_array(entries, (size, len(tags.names))))
    films = counts.owners
    # Of tags given equally often, one that other films have too is the more telling.
    reach = counts.counts()[counts.columns]
    order = np.lexsort((-reach, -counts.values, films))
    best = order[np.arange(len(order)) - counts.starts[films] < TAGS_PER_FILM]
    return films[best], counts.columns[best], counts.values[best]


def _ngrams(listing: Listing, tags: sparse.csr_array, names: Array) -> Terms:
    """Each distinct tag and combination of genres is split into words once, not once a film."""
    combinations, which = np.unique(listing.genres, axis=0, return_inverse=True)
    genres = [" ".join(np.compress(chosen, listing.genre_names)) for chosen in combinations]
    counts, ngrams = word_counts([*genres, *names], longest=2)
    return _weighted(counts[which] + tags.sign() @ counts[len(genres) :], ngrams)


def word_counts(
    texts: Sequence[str], ignored: Set[str] = frozenset(), longest: int = 1
) -> tuple[sparse.csr_array, Array]:
    """Texts × runs of up to `longest` words, and the runs themselves."""
    counter = CountVectorizer(
        strip_accents="unicode",
        stop_words=sorted(ENGLISH_STOP_WORDS | ignored),
        ngram_range=(1, longest),
    )
    if not any(map(counter.build_analyzer(), texts)):
        return sparse.csr_array((len(texts), 0)), np.empty(0, object)
    return sparse.csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()


def _weighted(counts: sparse.csr_array, names: Array) -> Terms:
    rows = tf_idf(SparseRows.of(counts))
    columns, weights = rows.columns.astype(np.int32), half_precision(rows.values)
    return Terms(SparseRows(rows.starts, columns, weights, rows.width), Texts.of(names))
