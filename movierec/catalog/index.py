"""Titles and ids, arranged so that no lookup passes over the catalogue."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple
from xxhash import xxh3_64_intdigest

from movierec.arrays import Array, SparseRows, Texts, hashes, lookup, top_k
from movierec.catalog.films import Catalog
from movierec.catalog.titles import (
    WHOLE,
    Title,
    bare_words,
    forms,
    letters,
    packaged_rows,
    parse_title,
)

VOTES_A_RATING = 100  # on IMDb, for each on MovieLens
FAMOUS = 20_000  # titles that one without a year is compared with
MOST_SLIPS = 4
LEAST_LIKENESS = 60  # of 100
BATCH = 256

NUMBER = re.compile(r"\d+")


def fame(catalog: Catalog, films: Array) -> Array:
    """How well known each film is, in ratings."""
    ratings: Array = catalog.counts[films] + catalog.votes[films] / VOTES_A_RATING
    return ratings


def names_of(catalog: Catalog, film: int) -> Title:
    """The film's title, with MovieLens's and the original one among its aliases."""
    return _with_aliases(
        catalog.titles[film], catalog.listed_titles[film], catalog.original_titles[film]
    )


def _with_aliases(name: str, listed: str, *others: str) -> Title:
    title = parse_title(listed)
    aliases = dict.fromkeys((title.name, *title.aliases, *others))
    return Title(name, title.year, tuple(alias for alias in aliases if alias not in ("", name)))


class Forms(Struct, frozen=True):
    """One entry for each form of each of some titles."""

    titles: Array  # which title
    hashes: Array
    distances: Array

    @classmethod
    def of(cls, titles: Iterable[Title]) -> Self:
        each = [forms(title) for title in titles]
        return cls(
            np.repeat(np.arange(len(each), dtype=np.int32), [len(found) for found in each]),
            hashes(form for found in each for form in found),
            np.array([distance for found in each for distance in found.values()], np.int8),
        )

    @classmethod
    def cheap(cls, names: list[str], first: int = 0) -> Self:
        """One form of each name from `first` on."""
        given = first + np.flatnonzero(np.fromiter(map(bool, names[first:]), bool))
        spelt = letters([*filter(None, names[first:])])
        hashed = np.fromiter(map(xxh3_64_intdigest, spelt), np.uint64, len(given))
        return cls(given.astype(np.int32), hashed, np.full(len(given), WHOLE, np.int8))

    @classmethod
    def joined(cls, *parts: Forms) -> Self:
        return cls(*map(np.concatenate, zip(*map(astuple, parts), strict=True)))


class Hits(Struct, frozen=True):
    """One entry for each form that a title shares with a film."""

    titles: Array
    films: Array
    title_distances: Array
    film_distances: Array


class IdIndex(Struct, frozen=True):
    ids: Array  # ascending
    films: Array  # -1 for an id that two different films share, which tells nothing

    @classmethod
    def of(cls, ids: Array, originals: Array) -> Self:
        order = np.flatnonzero(ids)
        order = order[np.argsort(ids[order], kind="stable")]
        distinct, starts, sizes = np.unique(ids[order], return_index=True, return_counts=True)
        first, last = order[starts], order[starts + sizes - 1]
        films = np.where(sizes == 1, first, originals[first])
        films = np.where(originals[first] == originals[last], films, -1)
        return cls(distinct.astype(np.int64), films)

    def find(self, ids: Array) -> Array:
        """The film with each id, or -1."""
        films = lookup(self.ids, ids.astype(np.int64))
        films[films >= 0] = self.films[films[films >= 0]]
        return films


class Shelf(Struct, frozen=True):
    """Films in some order, with their titles in plain words, without articles."""

    films: Array
    words: Texts

    def part(self, start: int, stop: int) -> tuple[Array, list[str]]:
        starts = self.words.starts[start : stop + 1]
        words = Texts(self.words.utf8[starts[0] : starts[-1]], starts - starts[0])
        return self.films[start:stop], words.tolist()


class TitleIndex(Struct, frozen=True):
    hashes: Array  # of the distinct forms, ascending
    distances: SparseRows  # forms × films
    imdb: IdIndex
    tmdb: IdIndex
    by_fame: Shelf
    by_year: Shelf  # without the long tail
    years: Array  # of `by_year`

    @classmethod
    def of(cls, catalog: Catalog) -> Self:
        known, aliases = catalog.known, defaultdict(list)
        for number, _, alias in packaged_rows("aliases.csv"):
            aliases[int(number)].append(alias)
        names, originals = catalog.titles.tolist(), catalog.original_titles.tolist()
        listed, imdb_ids = catalog.listed_titles.tolist(), catalog.imdb_ids[:known].tolist()
        titles = [
            _with_aliases(names[film], listed[film], originals[film], *aliases.get(imdb_id, ()))
            for film, imdb_id in enumerate(imdb_ids)
        ]
        cheap = Forms.cheap(names, known), Forms.cheap(originals, known)
        found = Forms.joined(Forms.of(titles), *cheap)
        order = np.argsort(found.hashes)
        distinct, starts = np.unique(found.hashes[order], return_index=True)
        starts = np.append(starts, len(order)).astype(np.int32)
        # The first alias is MovieLens's title, where that is not the one shown.
        spellings = [(title.name, *title.aliases[:1]) for title in titles]
        films = np.repeat(np.arange(known), [*map(len, spellings)])
        words = np.array([bare_words(name) for each in spellings for name in each], object)
        by_fame = top_k(fame(catalog, films), FAMOUS)
        by_year = np.argsort(catalog.years[films], kind="stable")
        return cls(
            distinct,
            SparseRows(starts, found.titles[order], found.distances[order], len(catalog)),
            IdIndex.of(catalog.imdb_ids, catalog.originals),
            IdIndex.of(catalog.tmdb_ids, catalog.originals),
            Shelf(films[by_fame], Texts.of(words[by_fame])),
            Shelf(films[by_year], Texts.of(words[by_year])),
            catalog.years[films[by_year]].astype(np.int64),
        )

    def hits(self, titles: Sequence[Title]) -> Hits:
        wanted = Forms.joined(Forms.of(titles), Forms.cheap([title.name for title in titles]))
        rows = lookup(self.hashes, wanted.hashes)
        known = np.flatnonzero(rows >= 0)
        shared = self.distances.take(rows[known])
        at = known[shared.owners]
        return Hits(wanted.titles[at], shared.columns, wanted.distances[at], shared.values)

    def of_year(self, year: int) -> tuple[Array, list[str]]:
        return self.by_year.part(*np.searchsorted(self.years, [year, year + 1]))


def misspellings(
    typed: list[str], known: list[str], letters_a_slip: int
) -> Iterator[tuple[int, int]]:
    """Pairs of positions: a typed title, and a nearest known one if few slips separate them."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import cdist

    for start in range(0, len(typed), BATCH):
        batch = typed[start : start + BATCH]
        slips = cdist(batch, known, scorer=OSA.distance, score_cutoff=MOST_SLIPS, dtype=np.uint8)
        allowed = np.array([len(words) // letters_a_slip for words in batch])
        nearest = np.minimum(slips.min(axis=1, initial=MOST_SLIPS), allowed)
        for one, other in np.argwhere(slips <= nearest[:, None]).tolist():
            shorter, longer = sorted((f" {batch[one]} ", f" {known[other]} "), key=len)
            # Another number, or another word at either end, makes another work.
            if NUMBER.findall(shorter) == NUMBER.findall(longer) and shorter not in longer:
                yield start + one, other


def lookalikes(typed: str, known: list[str], limit: int) -> list[int]:
    """Positions of the known titles that hold the typed one, then of those most like it."""
    from rapidfuzz import fuzz, process

    holding = [
        at for at, words in enumerate(known) if typed in words and f" {typed} " in f" {words} "
    ]
    alike = process.extract(
        typed, known, scorer=fuzz.QRatio, limit=limit, score_cutoff=LEAST_LIKENESS
    )
    return holding[: limit - 2] + [at for _, _, at in alike]
