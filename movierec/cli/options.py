"""Options that several commands share."""

from pathlib import Path
from typing import Annotated

import typer

from movierec.api.recommender import Recommender
from movierec.cli.output import Format, ListFormat, interactive, note
from movierec.ranking.filters import Watchlist

# With `readable`, Typer would call an unreadable file a usage error, and exit with 2.
HomeOption = Annotated[
    Path | None,
    typer.Option(
        "--home",
        envvar="MOVIEREC_HOME",
        metavar="DIR",
        readable=False,
        help="The folder that holds your files.",
    ),
]
FormatOption = Annotated[
    Format, typer.Option("--format", case_sensitive=False, help="For standard output.")
]
RatingsOption = Annotated[
    list[Path] | None,
    typer.Option(
        "--ratings", metavar="FILE", readable=False, help="An export. Several files are one person."
    ),
]
AmongOption = Annotated[
    Path | None,
    typer.Option(
        "--among", metavar="FILE", readable=False, help="Rank only the films in this file."
    ),
]
TitleArgument = Annotated[
    list[str],
    typer.Argument(metavar="TITLE", help="A title, id:10 for a MovieLens id, or tt0113189."),
]
MaxRatingsOption = Annotated[
    int | None,
    typer.Option("--max-ratings", min=1, metavar="N", help="Sample whole people, up to N ratings."),
]
SeedOption = Annotated[
    int, typer.Option("--seed", min=0, metavar="N", help="The same seed gives the same result.")
]
ScaleOption = Annotated[
    float | None,
    typer.Option(
        "--scale", min=1, metavar="TOP", help="The top rating of a typed table or Criticker file."
    ),
]
ListFormatOption = Annotated[
    ListFormat,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="For standard output. Letterboxd imports `letterboxd` as a list.",
    ),
]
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
    typer.Option("--max-runtime", min=1, metavar="MINUTES", help="Only films no longer than this."),
]
WatchlistOption = Annotated[
    Watchlist,
    typer.Option(
        "--watchlist", case_sensitive=False, help="Mark its films, skip them, or rank only them."
    ),
]
DirectorOption = Annotated[
    str | None, typer.Option("--director", metavar="NAME", help="Only films by this director.")
]
ActorOption = Annotated[
    str | None, typer.Option("--actor", metavar="NAME", help="Only films with this actor.")
]
AsOfOption = Annotated[
    str | None, typer.Option("--as-of", metavar="DAY", help="Answer as on a day like 2025-01-01.")
]


def open_recommender(home: Path | None, named: bool = True) -> Recommender:
    """One whose notes are printed, after `named` says which model the answer will come from."""
    recommender = Recommender(home, on_note=note, choose=_which_film if interactive() else None)
    if named:
        note(recommender.provenance)
    return recommender


def _which_film(films: dict[str, int]) -> int:
    from movierec.cli.prompts import choose

    return choose("Which film?", films)
