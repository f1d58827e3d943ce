"""Stored film metadata. It names no catalogue, so it outlives any change of ratings."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import astuple

from movierec.arrays import Array
from movierec.catalog.terms import Terms
from movierec.home import Home
from movierec.storage import mapped
from movierec.storage.records import Format

LEADING_ACTORS = 3


class Facts(Struct, frozen=True):
    """What is known of one film. An unknown number is 0."""

    imdb_id: int = 0
    title: str = ""
    year: int = 0
    minutes: int = 0
    genres: tuple[str, ...] = ()
    directors: tuple[str, ...] = ()
    actors: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()

    def over(self, older: "Facts") -> "Facts":
        """These facts, with any gaps filled from the older ones."""
        return Facts(*(new or old for new, old in zip(astuple(self), astuple(older), strict=True)))


class Omdb(Struct, frozen=True):
    films: list[Facts]

    def adding(self, films: list[Facts]) -> "Omdb":
        """With these films too. What is said later of a film replaces what was said before."""
        merged: dict[object, Facts] = {}
        for film in (*self.films, *films):
            key = film.imdb_id or (film.title.casefold(), film.year)
            merged[key] = film.over(merged.pop(key, film))
        return Omdb(list(merged.values()))


class Imdb(Struct, frozen=True):
    """IMDb lists millions of titles, so each of these has one entry a title."""

    imdb_ids: Array  # ascending
    minutes: Array
    directors: Terms
    actors: Terms

    def facts(self, title: int) -> Facts:
        return Facts(
            minutes=int(self.minutes[title]),
            directors=tuple(self.directors.names_of(title)),
            actors=tuple(self.actors.names_of(title)),
        )


REMEDY = "delete it and run `movierec ingest --imdb` again"
OMDB = Format("OMDb store", 1, Omdb, REMEDY)
IMDB = Format("IMDb store", 1, Imdb, REMEDY)


def omdb_path(home: Home) -> Path:
    return home.models / "omdb.bin"


def imdb_path(home: Home) -> Path:
    return home.models / "imdb.bin"


def stored_omdb(home: Home) -> Omdb:
    return mapped.load(omdb_path(home), OMDB) if omdb_path(home).exists() else Omdb([])
