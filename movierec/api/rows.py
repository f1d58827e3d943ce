"""What answers are made of. A row's fields are the columns of the command's CSV and JSON."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import Any

from movierec.catalog.films import Catalog, imdb_id

FILM_COLUMNS = ("movie_id", "title", "year", "genres", "imdb_id")


class ListFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    LETTERBOXD = "letterboxd"


class Notes(list[str]):
    """What a person should be told beside an answer. A listener hears each as it arises."""

    def __init__(self, listener: Callable[[str], None] | None = None) -> None:
        self._listener = listener

    def add(self, *notes: str) -> None:
        for note in notes:
            self.append(note)
            if self._listener:
                self._listener(note)


class Rows[Row](list[Row]):
    """A list that `pandas.DataFrame` takes as it is."""

    def __init__(
        self,
        rows: Iterable[Row],
        notes: Iterable[str],
        heading: str = "",
        saved: Path | None = None,
    ) -> None:
        super().__init__(rows)
        self.notes = list(notes)
        self.heading = heading
        self.saved = saved  # where the full ranking went


@dataclass
class ListedFilm:
    rank: int | None
    movie_id: int | None
    title: str
    year: int | None
    genres: list[str]
    imdb_id: str | None
    tmdb_id: int | None
    directors: list[str]
    runtime: int | None  # in minutes
    watchlist: bool


@dataclass
class SimilarFilm(ListedFilm):
    similarity: float
    shares: str


@dataclass
class Pick(ListedFilm):
    predicted_rating: float
    content_rating: float | None
    neighbour_rating: float | None
    rbm_score: float | None
    rating_low: float
    rating_high: float
    reason: str
    because_imdb_ids: list[str]


@dataclass
class UserPick(Pick):
    user_id: int | str


@dataclass
class GroupPick(Pick):
    friend_ratings: dict[str, float]  # each friend's predicted stars


@dataclass
class Influence:
    title: str
    year: int | None
    rating: float
    stars_added: float


@dataclass
class Explanation(Pick):
    """A film that was seen is explained by the rest of the history, and has no rank."""

    ranked: int  # how many films the rank is out of
    seen: bool
    your_rating: float | None
    raised_by: list[Influence]
    lowered_by: list[Influence]
    notes: list[str]


@dataclass
class CheckedRow:
    title: str
    year: int | None
    status: str
    movie_id: int | None
    rating: float | None
    match: str
    imdb_id: str | None


def film_fields(catalog: Catalog, film: int) -> dict[str, Any]:
    """Those fields of a `ListedFilm` that are the same for everyone."""
    return {
        "movie_id": int(catalog.movie_ids[film]) or None,
        "title": catalog.titles[film],
        "year": int(catalog.years[film]) or None,
        "genres": catalog.genres_of(film),
        "imdb_id": imdb_id(catalog.imdb_ids[film]),
        "tmdb_id": int(catalog.tmdb_ids[film]) or None,
        "directors": catalog.directors.names_of(film),
        "runtime": int(catalog.runtimes[film]) or None,
    }


def label_with_id(catalog: Catalog, film: int, separator: str) -> str:
    return separator.join(filter(None, [catalog.label(film), catalog.typed_id(film)]))
