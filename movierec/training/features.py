"""The one feature builder, behind both `similar` and the content model of `recommend`."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS, CountVectorizer, TfidfTransformer
from sklearn.preprocessing import normalize

from movierec.arrays import Array, SparseRows, Texts, half_precision, unit_rows
from movierec.catalog.films import Catalog, Listing
from movierec.catalog.series import find_series
from movierec.catalog.terms import Terms
from movierec.datasets.dataset import Dataset, Genome, Tags
from movierec.models.features import Features
from movierec.training.matrices import as_scipy

TAGS_PER_FILM = 20
# These number a film within its series, and say nothing of which series that is.
NUMBERING = {"part", "vol", "volume", "chapter", "episode", "movie", "ii", "iii", "iv", "vi", "vii"}


def build_features(dataset: Dataset) -> Features:
    catalog, genome = dataset.listing, dataset.genome
    tags, names = _tags(dataset)
    return Features(
        ngrams=_ngrams(catalog, tags, names),
        tags=_weighted(tags, names),
        title_words=_weighted(*_words(catalog.titles.tolist(), ENGLISH_STOP_WORDS | NUMBERING)),
        series=find_series(catalog),
        audiences=_audiences(dataset),
        genome=genome,
        genome_mean=genome.relevance.sum(axis=0) / max(len(genome.films), 1),
    )


def content_matrix(dataset: Dataset, features: Features, details: Catalog) -> sparse.csr_array:
    """Films × terms, with rows of length one. A film that nothing describes has an empty row."""
    size = len(dataset.listing)
    blocks = [
        _tf_idf(sparse.csr_array(dataset.listing.genres)),
        0.7 * _matrix(features.tags, size),
        0.5 * _matrix(features.title_words, size),
        0.5 * _tf_idf(_matrix(details.directors, size)),
        0.4 * _tf_idf(_matrix(details.actors, size)),
        0.4 * _tf_idf(_matrix(details.keywords, size)),
    ]
    content = sparse.hstack(blocks, format="csr", dtype=np.float32)
    # A term that only one film has relates it to no other.
    shared = content[:, np.bincount(content.indices, minlength=content.shape[1]) > 1]
    return sparse.csr_array(normalize(shared)) if shared.nnz else shared


def _audiences(dataset: Dataset) -> Array:
    stars = dataset.ratings.stars
    rated = as_scipy(stars, np.ones(len(stars.columns), np.float32))
    tastes = unit_rows(rated @ _tf_idf(sparse.csr_array(dataset.listing.genres)).toarray())
    return half_precision(unit_rows(rated.T @ (tastes - tastes.mean(axis=0))))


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


def _ngrams(catalog: Listing, tags: sparse.csr_array, names: Array) -> Terms:
    """Each distinct tag and combination of genres is split into words once, not once a film."""
    combinations, which = np.unique(catalog.genres, axis=0, return_inverse=True)
    genres = [" ".join(np.compress(chosen, catalog.genre_names)) for chosen in combinations]
    counts, ngrams = _words([*genres, *names], ENGLISH_STOP_WORDS, longest=2)
    return _weighted(counts[which] + tags.sign() @ counts[len(genres) :], ngrams)


def _words(
    texts: Sequence[str], ignored: frozenset[str], longest: int = 1
) -> tuple[sparse.csr_array, Array]:
    """Texts × runs of up to `longest` words, and the runs themselves."""
    counter = CountVectorizer(
        strip_accents="unicode", stop_words=sorted(ignored), ngram_range=(1, longest)
    )
    if not any(map(counter.build_analyzer(), texts)):
        return sparse.csr_array((len(texts), 0)), np.empty(0, object)
    return sparse.csr_array(counter.fit_transform(texts)), counter.get_feature_names_out()


def _tf_idf(counts: sparse.csr_array) -> sparse.csr_array:
    counts = counts.astype(np.float32)
    return sparse.csr_array(TfidfTransformer().fit_transform(counts)) if counts.nnz else counts


def _weighted(counts: sparse.csr_array, names: Array) -> Terms:
    rows = SparseRows.of(_tf_idf(counts))
    narrow = SparseRows(
        rows.starts, rows.columns.astype(np.int32), half_precision(rows.values), rows.width
    )
    return Terms(narrow, Texts.of(names))


def _matrix(terms: Terms, size: int) -> sparse.csr_array:
    matrix = as_scipy(terms.rows).copy()
    matrix.resize(size, terms.rows.width)
    return matrix
