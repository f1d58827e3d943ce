"""Who is asking, and about which film: reading both for the commands, and saying what was read."""

from collections.abc import Iterable
from pathlib import Path

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.catalog.matching import Matcher
from movierec.catalog.titles import bare_words, parse_title
from movierec.cli.output import count, interactive, note, printable
from movierec.errors import MovierecError
from movierec.profiles.files import listing
from movierec.profiles.history import History
from movierec.profiles.people import (
    Account,
    history_per_user,
    listed_films,
    listed_per_user,
    one_history,
)
from movierec.profiles.reader import Reader, Reading
from movierec.workspace import Workspace

MOST_CHOICES = 9
MANY_MISSING = 0.1  # of a person's films
FULL_CATALOGUE = 80_000  # films; ml-latest has more, so there is no larger one to fetch
GET_FULL_CATALOGUE = "movierec ingest --download && movierec train"
NEEDED = "movierec needs films that you have rated or seen, such as a ratings export."


def read_person(
    workspace: Workspace, paths: list[Path] | None, scale: float | None, may_be_empty: bool = False
) -> History:
    """The person in these exports, or in the home's ratings folder."""
    reading = _read(workspace, paths, scale)
    history = one_history(reading, workspace.catalog)
    give_account(workspace.catalog, reading, [history])
    if not may_be_empty:
        _require_films(reading, [history])
    return history


def read_people(
    workspace: Workspace, paths: list[Path] | None, scale: float | None
) -> dict[str, History]:
    """Each userId that has a film of the catalogue."""
    reading = _read(workspace, paths, scale)
    people = history_per_user(reading, workspace.catalog)
    give_account(workspace.catalog, reading, people.values())
    _require_films(reading, list(people.values()))
    if lost := [user for user, history in people.items() if not len(history)]:
        named = ", ".join(lost[:MOST_CHOICES]) + ", …" * (len(lost) > MOST_CHOICES)
        note(f"No list for {count(len(lost), 'person', 'people')} with no known film: {named}.")
    return {user: history for user, history in people.items() if len(history)}


def read_among(workspace: Workspace, path: Path) -> Array:
    """The films that any export or list names."""
    return listed_films(_read_list(workspace, path))


def read_among_per_user(workspace: Workspace, path: Path) -> Array | dict[str, Array]:
    """Each person's own films if the file has a userId column, else the films for everyone."""
    reading = _read_list(workspace, path)
    return listed_per_user(reading) if reading.entries.users.any() else listed_films(reading)


def give_account(catalog: Catalog, reading: Reading, histories: Iterable[History]) -> None:
    """Say in one line what became of the rows."""
    account = Account.of(reading, histories)
    parts = [
        f"{count(account.rated, 'rating')} used",
        f"{account.seen:,} seen",
        *[f"{account.watchlist:,} on the watchlist"] * bool(account.watchlist),
        count(account.not_films, "not a film", "not films"),
        f"{account.too_new:,} too new",
        f"{account.not_found:,} not found",
        *[f"{account.ambiguous:,} ambiguous"] * bool(account.ambiguous),
    ]
    sentences = [f"{', '.join(parts)}."]
    for name, top in reading.remarks.scales.items():
        sentences.append(f"Took the scale of {name} to be out of {top:g} (--scale changes that).")
    if account.missing > MANY_MISSING * account.films and len(catalog) < FULL_CATALOGUE:
        sentences.append(f"For the full catalogue: {GET_FULL_CATALOGUE}")
    note(" ".join(sentences))
    for warning in reading.remarks.warnings:
        note(warning)


def choose_film(matcher: Matcher, text: str) -> int:
    """The film that a typed title or id means. A script gets the best-known of several."""
    catalog = matcher.catalog
    films = matcher.search(text)[:MOST_CHOICES]
    if not films:
        alike = "; ".join(map(catalog.label, matcher.suggest(text)))
        advice = f"Did you mean: {alike}?" if alike else f"It ends in {catalog.last_year}."
        raise MovierecError(f'"{text}" is not in the catalogue. {advice}')
    labels = [printable(f"{catalog.label(film)}, id:{catalog.movie_ids[film]}") for film in films]
    if len(films) > 1 and interactive():
        from movierec.cli.prompts import choose

        return choose("Which film?", dict(zip(labels, films, strict=True)))
    if len(films) > 1:
        note(f'Taking "{text}" as {labels[0]}. It also fits: {"; ".join(labels[1:])}.')
    elif bare_words(parse_title(text).name) != bare_words(catalog.titles[films[0]]):
        note(f'Taking "{text}" as {catalog.label(films[0])}.')
    return films[0]


def _read(workspace: Workspace, paths: list[Path] | None, scale: float | None) -> Reading:
    home = workspace.home
    if not paths and not listing(home.ratings):
        raise MovierecError(
            f"No ratings yet. Put an export from Letterboxd, IMDb or MovieLens in {home.ratings}, "
            "or name one with --ratings, or run `movierec rate`."
        )
    return Reader(workspace.matcher, home.corrections, scale).read(paths or [home.ratings])


def _require_films(reading: Reading, histories: list[History]) -> None:
    if any(map(len, histories)):
        return
    if not len(reading.films):
        raise MovierecError(f"Found no rows of films. {NEEDED}")
    if wished := sum(len(history.watchlist) for history in histories):
        raise MovierecError(f"Found only a watchlist or list, of {count(wished, 'film')}. {NEEDED}")
    raise MovierecError(
        f"Found no rated or seen film of the catalogue in {count(len(reading.films), 'row')}. "
        f"{NEEDED} `movierec check FILE` shows how each row was read."
    )


def _read_list(workspace: Workspace, path: Path) -> Reading:
    reading = Reader(workspace.matcher, workspace.home.corrections, as_list=True).read([path])
    lost = int((reading.films < 0).sum())
    if lost == len(reading.films):
        raise MovierecError(f"{path} lists no film of the catalogue.")
    if lost:
        note(f"{path}: {count(lost, 'row')} matched no film of the catalogue.")
    for warning in reading.remarks.warnings:
        note(warning)
    return reading
