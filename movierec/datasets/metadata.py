"""Stored film metadata. It names no data set, so it outlives any change of ratings."""

from collections.abc import Iterable

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict, astuple

from movierec.arrays import Array, Texts
from movierec.catalog.films import IdSet, Kind, Terms
from movierec.home import Home
from movierec.storage import mapped
from movierec.storage.paths import exists
from movierec.storage.records import Fields, StoredFormat

# IMDb's genres, in MovieLens's words. The store has a bit for each, so add only at the end.
GENRES = (
    *("Action", "Adventure", "Animation", "Biography", "Children", "Comedy", "Crime"),
    *("Documentary", "Drama", "Fantasy", "Film-Noir", "History", "Horror", "Music", "Musical"),
    *("Mystery", "Romance", "Sci-Fi", "Short", "Sport", "Thriller", "War", "Western"),
)
LEADING_ACTORS = 3  # as in the published method of comparing plots
GENRE_SPELLINGS = {"family": "children", "children's": "children", "science fiction": "sci-fi"}


def genre_bits(names: Iterable[str]) -> int:
    """A bit for each of GENRES that is named, however it is spelt."""
    named = {GENRE_SPELLINGS.get(name, name) for name in map(str.lower, names)}
    return sum(1 << bit for bit, genre in enumerate(GENRES) if genre.lower() in named)


class Facts(Struct, frozen=True):
    """What an OMDb-style file says of one film. An unknown number is 0."""

    imdb_id: int = 0
    title: str = ""
    year: int = 0
    minutes: int = 0
    genres: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    actors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    plot: str = ""
    languages: tuple[str, ...] = ()
    countries: tuple[str, ...] = ()
    certificates: tuple[str, ...] = ()
    kind: Kind = Kind.FILM

    def over(self, older: Facts) -> Facts:
        """These facts, with any gaps filled from the older ones."""
        return Facts(*(new or old for new, old in zip(astuple(self), astuple(older), strict=True)))


class Omdb(Struct, frozen=True):
    films: list[Facts]

    def adding(self, films: list[Facts]) -> Omdb:
        """With these films too. What is said later of a film replaces what was said before."""
        merged: dict[object, Facts] = {}
        for film in (*self.films, *films):
            key = film.imdb_id or (film.title.casefold(), film.year)
            merged[key] = film.over(merged.pop(key, film))
        return Omdb(list(merged.values()))


class Imdb(Struct, frozen=True):
    """The titles that an export may name, with one entry each. An unknown number is 0."""

    source: str  # the fingerprint of the files that were read
    imdb_ids: Array  # ascending
    titles: Texts
    original_titles: Texts  # empty where it is the title itself
    kinds: Array
    years: Array
    runtimes: Array
    genres: Array  # as `genre_bits`
    votes: Array
    ratings: Array
    directors: Terms  # a column for each person, so two may have one name
    writers: Terms
    actors: Terms
    not_films: IdSet  # every series, episode and game, whether or not it has an entry

    @classmethod
    def blank(cls, imdb_ids: Array) -> Imdb:
        """With nothing known of these titles."""
        size = len(imdb_ids)
        untitled, nobody, zeros = Texts.of([""] * size), Terms.empty(size), np.zeros(size, np.uint8)
        return cls(
            source="",
            imdb_ids=imdb_ids,
            titles=untitled,
            original_titles=untitled,
            kinds=zeros,
            years=zeros,
            runtimes=zeros,
            genres=zeros,
            votes=zeros,
            ratings=zeros,
            directors=nobody,
            writers=nobody,
            actors=nobody,
            not_films=IdSet.of(imdb_ids[:0]),
        )


def _imdb_from_1(old: Fields) -> Fields:
    """Version 1 had no titles, so it describes a data set's films and adds none."""
    kept = {"runtimes": old["minutes"], "directors": old["directors"], "actors": old["actors"]}
    return asdict(Imdb.blank(old["imdb_ids"])) | kept


REMEDY = "delete it and run `ingest(imdb=PATH)` again"
# Version 1 ended at the keywords, and needs no change: the later facts default to unknown.
OMDB = StoredFormat("OMDb store", 2, Omdb, REMEDY, (dict,))
IMDB = StoredFormat("IMDb store", 2, Imdb, REMEDY, (_imdb_from_1,))


def stored_omdb(home: Home) -> Omdb:
    return mapped.load(home.omdb, OMDB) if exists(home.omdb) else Omdb([])


def stored_imdb(home: Home) -> Imdb:
    return mapped.load(home.imdb, IMDB) if exists(home.imdb) else Imdb.blank(np.zeros(0, np.int32))
