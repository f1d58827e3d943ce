"""Every form of every title, arranged so that thousands can be looked up at once."""

import re
from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from movierec.arrays import Array, SparseRows, Texts, lookup
from movierec.catalog.films import Catalog
from movierec.catalog.titles import Title, bare_words, forms, known_aliases, parse_title


class Forms(Struct, frozen=True):
    """One entry for each form of each of some titles."""

    titles: Array  # which title
    hashes: Array
    doubts: Array

    @classmethod
    def of(cls, titles: Iterable[Title]) -> Self:
        each = [forms(title) for title in titles]
        hashes = [xxh3_64_intdigest(form.encode()) for found in each for form in found]
        return cls(
            np.repeat(np.arange(len(each), dtype=np.int32), [len(found) for found in each]),
            np.array(hashes, np.uint64),
            np.array([doubt for found in each for doubt in found.values()], np.int8),
        )


class Hits(Struct, frozen=True):
    """One entry for each form that a title shares with a film."""

    titles: Array
    films: Array
    title_doubts: Array
    film_doubts: Array


class TitleIndex(Struct, frozen=True):
    hashes: Array  # of the distinct forms, ascending
    doubts: SparseRows  # forms × films
    words: Texts  # each film's title in plain words, without articles

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        names, known = catalog.titles.tolist(), known_aliases()
        listed = map(parse_title, catalog.listed_titles.tolist())
        found = Forms.of(
            Title(name, title.year, (*{title.name} - {name}, *title.aliases, *known.get(imdb, ())))
            for name, title, imdb in zip(names, listed, catalog.imdb_ids.tolist(), strict=True)
        )
        order = np.argsort(found.hashes, kind="stable")
        hashes, starts = np.unique(found.hashes[order], return_index=True)
        starts = np.concatenate([starts, [len(order)]]).astype(np.int32)
        return cls(
            hashes,
            SparseRows(starts, found.titles[order], found.doubts[order], len(catalog)),
            Texts.of(map(bare_words, names)),
        )

    def hits(self, titles: Iterable[Title]) -> Hits:
        wanted = Forms.of(titles)
        rows = lookup(self.hashes, wanted.hashes)
        known = np.flatnonzero(rows >= 0)
        shared = self.doubts.take(rows[known])
        entries = known[shared.owners]
        return Hits(wanted.titles[entries], shared.columns, wanted.doubts[entries], shared.values)


MOST_SLIPS = 2
LEAST_LIKENESS = 60  # of 100
BATCH = 256

NUMBER = re.compile(r"\d+")


def misspellings(typed: list[str], known: Array, letters_a_slip: int) -> list[tuple[int, int]]:
    """Pairs of positions: a typed title, and a nearest known one if few slips separate them."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    pairs = []
    for start in range(0, len(typed), BATCH):
        batch = typed[start : start + BATCH]
        slips = cdist(batch, known, scorer=OSA.distance, score_cutoff=MOST_SLIPS, dtype=np.uint8)
        allowed = np.array([len(words) // letters_a_slip for words in batch]).clip(1, MOST_SLIPS)
        nearest = np.minimum(slips.min(axis=1, initial=MOST_SLIPS), allowed)
        for one, other in np.argwhere(slips <= nearest[:, None]).tolist():
            # Another number makes another film.
            if len(batch[one]) > 3 and NUMBER.findall(batch[one]) == NUMBER.findall(known[other]):
                pairs.append((start + one, other))
    return pairs


def lookalikes(typed: str, known: Array, limit: int) -> list[int]:
    """Positions of the known titles most like the typed one, with ties in their own order."""
    from rapidfuzz import fuzz, process

    found = process.extract(
        typed, known.tolist(), scorer=fuzz.QRatio, limit=limit, score_cutoff=LEAST_LIKENESS
    )
    return [at for _, _, at in found]
