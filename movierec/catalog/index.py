"""Every form of every title, arranged so that thousands can be looked up at once."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

from movierec.arrays import Array, SparseRows, Texts, lookup
from movierec.catalog.aliases import known_aliases
from movierec.catalog.films import Catalog
from movierec.catalog.spelling import bare_words, forms
from movierec.catalog.titles import Title, parse_title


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
