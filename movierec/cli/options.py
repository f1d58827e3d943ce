"""Options that several commands share."""

import sys
from functools import cache
from inspect import Signature, signature
from pathlib import Path
from typing import Annotated, Any

import typer

from movierec.api.recommender import Recommender
from movierec.api.rows import ListFormat
from movierec.cli.output import Format, Notices, interactive, note
from movierec.errors import UsageError
from movierec.profiles.files import LIMITS, File
from movierec.ranking.filters import Watchlist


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
    typer.Option(min=1, metavar="N", help="Sample whole people, up to N ratings."),
]
SeedOption = Annotated[
    int, typer.Option(min=0, metavar="N", help="The same seed gives the same result.")
]
ScaleOption = Annotated[
    float | None,
    typer.Option(min=1, metavar="TOP", help="The top rating of a typed table or Criticker file."),
]
ProfileOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Yours, in a Netflix export.")
]
ListFormatOption = Annotated[
    ListFormat,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="For standard output. Letterboxd imports `letterboxd` as a list.",
    ),
]
# Each is named after its keyword, and has a type, a default, a sign for its value, and its help.
FILTERS: dict[str, tuple[Any, object, str | None, str]] = {
    "genres": (list[str], None, "A,B", "Only films that have all of these genres."),
    "any_genre": (bool, False, None, "Any one of --genres is enough."),
    "exclude_genres": (list[str], None, "A,B", "No film that has any of these."),
    "years": (str, None, "SPAN", "1990-1999, 2010-, 1994 or 90s."),
    "max_runtime": (int, None, "MINUTES", "Only films no longer than this."),
    "director": (str, None, "NAME", "Only films by this director."),
    "actor": (str, None, "NAME", "Only films with this actor."),
    "language": (str, None, "A,B", "Only films in one of these."),
    "country": (str, None, "A,B", "Only films from one of these."),
    "certificate": (str, None, "A,B", "Only films rated so, as in G,PG."),
    "as_of": (str, None, "DAY", "Answer as on a day like 2025-01-01."),
    "watchlist": (Watchlist, Watchlist.MARK, None, "Mark its films, skip them, or rank only them."),
}


def with_filters(command: Any) -> Any:
    """Gives a command the options of FILTERS, before --among. They arrive in its `**filters`."""
    *own, _ = signature(command).parameters.values()
    at = [parameter.name for parameter in own].index("among")
    for name, (kind, default, metavar, words) in reversed(FILTERS.items()):
        flag = f"--{name.replace('_', '-')}"
        option = typer.Option(flag, metavar=metavar, help=words, case_sensitive=False)
        annotation: Any = Annotated[kind, option]
        own.insert(at, own[at].replace(name=name, default=default, annotation=annotation))
    command.__signature__ = Signature(own)
    return command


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
