"""The catalogue. Inside movierec a film is its position here; ids exist only at the edges."""

from collections.abc import Iterable, Sequence
from enum import IntEnum
from itertools import compress
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from movierec.arrays import Array, SparseRows, Texts, lookup


class Kind(IntEnum):
    FILM = 0
    ADULT = 1
    NOT_A_FILM = 2  # a series, episode or game


class IdSet(Struct, frozen=True):
    """Millions of ids, as one bit each."""

    bits: Array

    @classmethod
    def of(cls, ids: Array) -> Self:
        held = np.zeros(ids.max(initial=0) + 1, bool)
        held[ids] = True
        return cls(np.packbits(held, bitorder="little"))

    def holds(self, ids: Array) -> Array:
        ids = np.where((ids > 0) & (ids < 8 * len(self.bits)), ids, 0)
        mask: Array = (self.bits[ids >> 3] >> (ids & 7)) & 1 > 0
        return mask


class Terms(Struct, frozen=True):
    """Words or names that describe films, such as tags. A film past the last row has none."""

    rows: SparseRows  # films × names
    names: Texts

    @classmethod
    def of(cls, films: Iterable[Sequence[str]]) -> Self:
        """Each film's distinct names, with a weight of one."""
        places: dict[str, int] = {}
        starts, columns = [0], []
        for names in films:
            columns += [places.setdefault(name, len(places)) for name in dict.fromkeys(names)]
            starts.append(len(columns))
        weights = np.ones(len(columns), np.float32)
        rows = SparseRows(np.array(starts), np.array(columns, np.int32), weights, len(places))
        return cls(rows, Texts.of(places))

    @classmethod
    def empty(cls, films: int) -> Self:
        starts, columns = np.zeros(films + 1, np.int32), np.zeros(0, np.int32)
        return cls(SparseRows(starts, columns, np.zeros(0, np.float32), 0), Texts.of([]))

    def names_of(self, film: int) -> list[str]:
        if film >= len(self.rows):
            return []
        return [self.names[column] for column in self.rows.row(film)[0]]


class Listing(Struct, frozen=True):
    """Every film of movies.csv, in order of MovieLens id. An unknown year or id is 0."""

    movie_ids: Array
    titles: Texts  # as people write them: "The Usual Suspects"
    listed_titles: Texts  # as MovieLens lists them, with the year and any aliases
    years: Array
    imdb_ids: Array
    tmdb_ids: Array
    genre_names: tuple[str, ...]
    genres: Array  # films × genre_names, boolean
    counts: Array  # how many people rated the film
    originals: Array  # the film itself or, where it has two ids, the better-known of the two

    def __len__(self) -> int:
        return len(self.movie_ids)

    def find(self, movie_ids: Array) -> Array:
        """The film with each MovieLens id, or -1."""
        return lookup(self.movie_ids, movie_ids)

    def with_twins(self, films: Array) -> Array:
        """A mask of these films under every id that they have."""
        chosen = np.zeros(len(self), bool)
        chosen[self.originals[films]] = True
        return chosen[self.originals]

    def label(self, film: int) -> str:
        year = self.years[film]
        return f"{self.titles[film]} ({year})" if year else self.titles[film]

    def typed_id(self, film: int) -> str:
        return typed_id(self.movie_ids[film], self.imdb_ids[film])

    def genres_of(self, film: int) -> list[str]:
        return list(compress(self.genre_names, self.genres[film].tolist()))


class Catalog(Listing, frozen=True):
    """A listing's films, then those that only IMDb or OMDb knows, with all that is known of each.

    Lists draw on the first `known` films. The long tail after them is ranked only on request.
    A film that is not in the listing has an empty listed title.
    """

    covered: int  # the listing's films, which are those that a model covers
    known: int
    last_year: int  # of the newest film that is out
    kinds: Array
    released: Array  # false for a film that has only been announced
    votes: Array  # on IMDb
    imdb_ratings: Array  # out of ten
    runtimes: Array  # in minutes
    original_titles: Texts  # empty where it is the title itself
    directors: Terms
    writers: Terms
    actors: Terms
    keywords: Terms
    omdb_genres: Terms
    languages: Terms
    countries: Terms
    certificates: Terms
    plots: Texts
    not_films: IdSet  # the IMDb ids of all series, episodes and games, few of which are listed

    @classmethod
    def of(cls, listing: Listing) -> Self:
        """With nothing known beyond the listing."""
        size = len(listing)
        nobody, blank = Terms.empty(size), Texts.of([""] * size)
        return cls(
            **asdict(listing),
            covered=size,
            known=size,
            last_year=int(listing.years.max(initial=0)),
            kinds=np.zeros(size, np.uint8),
            released=np.ones(size, bool),
            votes=np.zeros(size, np.int32),
            imdb_ratings=np.zeros(size, np.float32),
            runtimes=np.zeros(size, np.int32),
            original_titles=blank,
            directors=nobody,
            writers=nobody,
            actors=nobody,
            keywords=nobody,
            omdb_genres=nobody,
            languages=nobody,
            countries=nobody,
            certificates=nobody,
            plots=blank,
            not_films=IdSet.of(np.zeros(0, np.int32)),
        )

    def find(self, movie_ids: Array) -> Array:
        return lookup(self.movie_ids[: self.covered], movie_ids)

    def offerable(self, films: Array, year: int) -> Array:
        """A mask of these films: those that are out by this year, and fit for a list."""
        released = self.released[films] & (self.years[films] <= year)
        mask: Array = released & (self.kinds[films] == Kind.FILM)
        return mask


def imdb_id(number: int) -> str | None:
    """As IMDb writes it."""
    return f"tt{number:07}" if number else None


def typed_id(movie_id: int, imdb_number: int) -> str:
    """An id that is taken wherever a title is."""
    return f"id:{movie_id}" if movie_id else imdb_id(imdb_number) or ""
