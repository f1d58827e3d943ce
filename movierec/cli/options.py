"""Options that several commands share."""

import sys
from functools import cache
from pathlib import Path
from typing import Annotated, Any, cast

import typer

from movierec.api.recommender import Recommender
from movierec.api.rows import ListFormat
from movierec.cli.output import Format, Notices, interactive, note
from movierec.errors import UsageError
from movierec.profiles.files import LIMITS, File
from movierec.ranking.filters import FilterOptions, Watchlist


def export(text: str) -> Path | File:
    if text != "-":
        return Path(text)
    if sys.stdin.isatty():
        raise UsageError('"-" reads standard input, but nothing is piped to it.')
    return File("standard input", sys.stdin.buffer.read(LIMITS["bytes"] + 1))


def _hush(quiet: bool) -> None:
    Notices.quiet = quiet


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
QuietOption = Annotated[
    bool, typer.Option("--quiet", "-q", callback=_hush, help="Leave out the notes.")
]
RatingsOption = Annotated[
    list[Any] | None,
    typer.Option(
        metavar="FILE", parser=export, help="An export, or - for a pipe. Several are one person."
    ),
]
AmongOption = Annotated[
    Any, typer.Option(metavar="FILE", parser=export, help="Rank only the films in this file.")
]
LikeOption = Annotated[
    list[str] | None, typer.Option(metavar="TITLE", help="A film you love. Needs no file.")
]
DislikeOption = Annotated[
    list[str] | None, typer.Option(metavar="TITLE", help="A film you did not like.")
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
ProfileOption = Annotated[
    str | None, typer.Option("--profile", metavar="NAME", help="Yours, in a Netflix export.")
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
LanguageOption = Annotated[
    str | None, typer.Option("--language", metavar="A,B", help="Only films in one of these.")
]
CountryOption = Annotated[
    str | None, typer.Option("--country", metavar="A,B", help="Only films from one of these.")
]
CertificateOption = Annotated[
    str | None,
    typer.Option("--certificate", metavar="A,B", help="Only films rated so, as in G,PG."),
]
AsOfOption = Annotated[
    str | None, typer.Option("--as-of", metavar="DAY", help="Answer as on a day like 2025-01-01.")
]


def filters_given(context: typer.Context) -> FilterOptions:
    """Each filter's option has the name of its keyword."""
    names = context.params.keys() & FilterOptions.__optional_keys__
    return cast("FilterOptions", {name: context.params[name] for name in names})


def open_recommender(
    home: Path | None, named: bool = True, profile: str | None = None
) -> Recommender:
    """One whose notes are printed, after `named` says which model the answer will come from."""
    choose = which_film if interactive() else None
    recommender = Recommender(home, on_note=note, choose=choose, profile=profile or which_profile)
    if named:
        note(recommender.provenance)
    return recommender


@cache
def which_profile(names: tuple[str, ...]) -> str:
    """Asked once, however often the export is read. A script cannot be asked."""
    if not interactive():
        return ""
    from movierec.cli.prompts import choose

    return choose("Which Netflix profile is yours?", {name: name for name in names})


def which_film(films: dict[str, int]) -> int:
    from movierec.cli.prompts import choose

    return choose("Which film?", films)
