"""The index behind requests in words: a vector for each film, from all that is known of it.

Each distinct tag, genre, title and plot goes through the sentence model once.
"""

import re
from typing import Any

import numpy as np
from anyascii import anyascii
from msgspec import Struct
from msgspec.structs import replace

from movierec.arrays import Array, SparseRows, Texts, Vectors, blocks, hashes, top_k, unit_rows
from movierec.catalog.films import Terms
from movierec.datasets.tally import Progress
from movierec.models.descriptors import tf_idf
from movierec.models.scorer import Scorer
from movierec.models.sentences import STEP, Encoder

MOST_TAGS, ENOUGH_TAGS = 20_000, 4
RELEVANT = 150  # of 255, in the genome
# Beside a film's tags and plot, which together count as one.
GUESS, GENRES, TITLE = 0.6, 0.15, 0.35
FILMS_AT_ONCE = 8192


class Meanings(Struct, frozen=True):
    """For the films that lists draw on."""

    films: Vectors
    labels: Terms  # the catalogue's genres, then tags; a film's tags are at length one
    label_vectors: Vectors
    tagged: Array  # a mask, whose last place stands for the long tail
    slopes: Array  # from a film's audience and genres to what its tags and plot are likely to say
    credited: Array  # the hashed name of each director and actor of each film
    credited_films: Array


def build_meanings(scorer: Scorer, encoder: Encoder, progress: Progress) -> Meanings:
    catalog, known = scorer.catalog, np.arange(scorer.catalog.known)
    labels = _labels(scorer)
    names = labels.names.tolist()
    texts = [each[film] for each in (catalog.titles, catalog.plots) for film in range(len(known))]
    encoder.keep([*names, *texts], progress)
    label_vectors = Vectors.of(encoder.encode(names), STEP)
    is_tag = np.arange(len(names)) >= len(catalog.genre_names)
    tagged = np.append(labels.rows.dot(is_tag) > 0, False)
    # The films' vectors and the slopes are filled in below.
    index = Meanings(label_vectors, labels, label_vectors, tagged, known, *_credits(scorer))

    width = audience_and_genres(scorer, known[:1]).shape[1]
    square, products = np.eye(width), np.zeros((width, encoder.width))
    parts = [known[block] for block in blocks(len(known), FILMS_AT_ONCE)]
    for films in parts:
        said, facts = _said(scorer, encoder, index, films), audience_and_genres(scorer, films)
        weights = np.linalg.norm(said, axis=1)
        square += facts.T * weights @ facts
        products += facts.T @ said
    index = replace(index, slopes=np.linalg.solve(square, products).astype(np.float32))
    rows = (Vectors.of(meanings_of(scorer, encoder, index, films), STEP) for films in parts)
    return replace(index, films=Vectors.joined(rows))


def meanings_of(scorer: Scorer, encoder: Encoder, index: Meanings, films: Array) -> Array:
    """A film of which little is said is taken to be like those with its audience and genres."""
    catalog = scorer.catalog
    genres = scorer.genres(films) @ index.label_vectors.take(np.arange(len(catalog.genre_names)))
    rows = (
        _said(scorer, encoder, index, films)
        + GUESS * audience_and_genres(scorer, films) @ index.slopes
    )
    rows += GENRES * unit_rows(genres)
    rows += TITLE * encoder.encode([catalog.titles[film] for film in films])
    return unit_rows(rows)


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text.casefold())


def name_hashes(names: list[str]) -> Array:
    """Whatever their case, accents and punctuation."""
    return hashes(" ".join(words_of(anyascii(name))) for name in names)


def _said(scorer: Scorer, encoder: Encoder, index: Meanings, films: Array) -> Array:
    """What tags and plots say, at length one where they say enough."""
    rows = encoder.encode([scorer.catalog.plots[film] for film in films])
    listed, first = films < scorer.catalog.known, len(scorer.catalog.genre_names)
    if listed.any():
        tags = index.labels.rows.take(films[listed]).as_scipy()[:, first:]
        meant = unit_rows(tags @ index.label_vectors.take(first + np.arange(tags.shape[1])))
        rows[listed] += meant * np.sqrt(np.diff(tags.indptr) / ENOUGH_TAGS).clip(max=1)[:, None]
    return np.asarray(rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1))


def audience_and_genres(scorer: Scorer, films: Array) -> Array:
    parts = scorer.features.embeddings.take(films), scorer.genres(films), np.ones((len(films), 1))
    return np.hstack(parts, dtype=np.float32)


def _labels(scorer: Scorer) -> Terms:
    """The model keeps a film's few strongest tags. Its other genome tags matter to avoidance."""
    from scipy import sparse

    catalog, tagging = scorer.catalog, scorer.model.tagging
    genome, spellings = tagging.genome, tagging.tags.names.tolist() + tagging.genome.names.tolist()
    names, places = np.unique(np.array(spellings, object), return_inverse=True)
    scored = tf_idf(SparseRows.of(sparse.csr_array(genome.relevance.clip(RELEVANT) - RELEVANT)))
    own = tagging.tags.rows
    films = np.append(own.owners, genome.films[scored.owners])
    columns = places[np.append(own.columns, own.width + scored.columns)]
    entries = np.append(own.values, scored.values), (films, columns)
    tags: Any = sparse.csr_array(entries, (catalog.known, len(names)))
    common = top_k(SparseRows.of(tags).counts(), MOST_TAGS)
    tags = tags[:, common]
    tags = tags / np.sqrt(tags.power(2).sum(axis=1)).clip(min=1e-12)[:, None]
    genres = sparse.csr_array(scorer.genres(np.arange(catalog.known)))
    rows = SparseRows.of(sparse.hstack([genres, tags], "csr", np.float32))
    return Terms(rows, Texts.of([*catalog.genre_names, *names[common]]))


def _credits(scorer: Scorer) -> tuple[Array, Array]:
    """A name means little to a sentence model, so people are found by their spelling."""
    credited, films = [], []
    for people in (scorer.catalog.directors, scorer.catalog.actors):
        rows = people.rows.take(np.arange(scorer.catalog.known))
        columns, which = np.unique(rows.columns, return_inverse=True)
        credited.append(name_hashes([people.names[at] for at in columns])[which])
        films.append(rows.owners)
    return np.concatenate(credited), np.concatenate(films)
