"""The filter options of `recommend` and `similar`, and the genre prompt."""

import re
from typing import Annotated

import typer
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.config import Paths
from movierec.errors import MovierecError, UsageError
from movierec.home import Home
from movierec.ranking.filters import Filters, Watchlist, parse_genres, parse_years
from movierec.ranking.stoplist import read_stoplist

GenresOption = Annotated[
    list[str] | None,
    typer.Option("--genres", metavar="A,B", help="Only films that have all of these genres."),
]
AnyGenreOption = Annotated[bool, typer.Option("--any-genre", help="Any one of --genres is enough.")]
ExcludedGenresOption = Annotated[
    list[str] | None,
    typer.Option("--exclude-genres", metavar="A,B", help="No film that has any of these."),
]
YearsOption = Annotated[
    str | None, typer.Option("--years", metavar="SPAN", help="1990-1999, 2010-, 1994 or 90s.")
]
MaxRuntimeOption = Annotated[
    int | None,
    typer.Option("--max-runtime", min=1, metavar="MINUTES", help="Needs `ingest --imdb`."),
]
WatchlistOption = Annotated[
    Watchlist,
    typer.Option(
        "--watchlist", case_sensitive=False, help="Mark its films, skip them, or rank only them."
    ),
]


def read_filters(
    home: Home,
    catalog: Catalog,
    genres: list[str] | None = None,
    any_genre: bool = False,
    excluded_genres: list[str] | None = None,
    years: str | None = None,
    max_runtime: int | None = None,
    watchlist: Watchlist = Watchlist.MARK,
) -> Filters:
    if home.config.paths.stoplist != Paths().stoplist and not home.stoplist.exists():
        raise MovierecError(f"The stoplist that the config names, {home.stoplist}, does not exist.")
    return Filters(
        parse_genres(genres or [], catalog.genre_names),
        any_genre,
        parse_genres(excluded_genres or [], catalog.genre_names),
        None if years is None else parse_years(years),
        max_runtime,
        watchlist,
        tuple(read_stoplist(home.stoplist)),
    )


def read_top(text: str) -> int | None:
    """None stands for all."""
    if text.strip().lower() == "all":
        return None
    if not re.fullmatch(r"0*[1-9]\d{0,11}", text.strip()):
        raise UsageError(f'--top takes a number from 1 up, or "all", not "{text}".')
    return int(text)


def ask_genres(catalog: Catalog, filters: Filters) -> Filters:
    """The filters, with the genres that the person ticks."""
    from movierec.cli.prompts import choose, tick

    choices = [genre for genre in catalog.genre_names if genre not in filters.excluded_genres]
    if not choices:
        return filters
    hint = "(Space ticks one; Enter with none ticked means all films)"
    genres = tick("Which genres?", hint, choices, filters.genres)
    modes = {"All of these": False, "Any of these": True}
    any_genre = len(genres) > 1 and choose("All of these, or any?", modes)
    return replace(filters, genres=tuple(genres), any_genre=any_genre)
