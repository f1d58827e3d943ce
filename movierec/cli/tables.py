"""Rows of films in each format. Rich is imported only for a table that is drawn."""

import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from movierec.api.rows import (
    FILM_COLUMNS,
    CheckedRow,
    Explanation,
    GroupPick,
    Influence,
    ListedFilm,
    Pick,
    Rows,
    SimilarFilm,
    UserPick,
)
from movierec.api.saving import SAVED_COLUMNS, friend_column
from movierec.cli.output import Format, ListFormat, console, print_json, print_rows
from movierec.text import printable

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

FACTS = ("directors", "runtime")
PICK_COLUMNS = (*SAVED_COLUMNS, "rating_low", "rating_high", "watchlist", "reason")
LAST_COLUMNS = ("because_imdb_ids", *FACTS)
SIMILAR_COLUMNS = ("rank", *FILM_COLUMNS, "similarity", "shares", "watchlist", *FACTS)
INFLUENCES = {"raised_by": "Raised by", "lowered_by": "Lowered by"}
EXPLAINED_COLUMNS = (*PICK_COLUMNS, "ranked", "seen", "your_rating", *INFLUENCES, *LAST_COLUMNS)
CHECKED_COLUMNS = ("title", "year", "status", "movie_id", "rating", "match", "imdb_id")
STATUS_STYLES = {"not_found": "red", "ambiguous": "yellow", "not_a_film": "dim"}
WATCHLIST_MARK = " [watchlist]"
MOST_DIRECTORS = 2
LONGEST_TABLE = 200  # rows; Rich takes about a millisecond for each


def show_picks(picks: Rows[Pick] | Rows[UserPick], form: ListFormat) -> None:
    if form is ListFormat.TABLE:
        draw_picks(picks.heading, picks)
        return
    user = ["user_id"] * any(isinstance(pick, UserPick) for pick in picks[:1])
    friends = [friend_column(name) for pick in picks[:1] for name in _friends(pick)]
    rows = (vars(pick) | dict(zip(friends, _friends(pick).values(), strict=True)) for pick in picks)
    print_rows([*user, *PICK_COLUMNS, *friends, *LAST_COLUMNS], rows, form)


def draw_picks(heading: str, picks: Sequence[Pick]) -> None:
    if len(picks) > LONGEST_TABLE:
        print(printable(heading))
        for pick in picks:
            user = "".join(f"{name:>7} " for name in _user(pick))
            figures = f"{user}{pick.rank:>5}  {' '.join(_stars(pick))}"
            sys.stdout.write(printable(f"{figures}  {_one_line(pick)}. {pick.reason}") + "\n")
        return
    friends = [name for pick in picks[:1] for name in _friends(pick)]
    table = _list_table(heading)
    table.expand = True
    if any(map(_user, picks)):
        table.add_column("User", overflow="fold")
    table.add_column("Film", ratio=2, overflow="fold")
    table.add_column("You" if friends else "Stars", no_wrap=True, style="yellow")
    for name in friends:
        table.add_column(printable(name), max_width=10, overflow="fold", style="yellow")
    table.add_column("Why", ratio=3, overflow="fold")
    for pick in picks:
        why = printable(pick.reason)
        table.add_row(str(pick.rank), *_user(pick), _film_cell(pick), *_stars(pick), why)
    console().print(table)


def show_similar(films: Rows[SimilarFilm], form: ListFormat, digits: int = 2) -> None:
    if form is not ListFormat.TABLE:
        print_rows(SIMILAR_COLUMNS, map(vars, films), form)
    elif len(films) > LONGEST_TABLE:
        print(printable(films.heading))
        for film in films:
            figures = f"{film.rank:>5}  {film.similarity:.{digits}f}"
            print(printable(f"{figures}  {_one_line(film)}. {film.shares}"))
    else:
        table = _list_table(films.heading)
        table.add_column("Film", overflow="fold")
        table.add_column("Similarity", justify="right", no_wrap=True)
        table.add_column("Shares", overflow="fold")
        for film in films:
            similarity = f"{film.similarity:.{digits}f}"
            table.add_row(str(film.rank), _film_cell(film), similarity, printable(film.shares))
        console().print(table)


def show_explanation(film: Explanation, form: Format) -> None:
    worded = {column: [*map(_in_words, getattr(film, column))] for column in INFLUENCES}
    if form is Format.JSON:
        print_json({column: getattr(film, column) for column in EXPLAINED_COLUMNS})
        return
    if form is Format.CSV:
        print_rows(EXPLAINED_COLUMNS, [vars(film) | worded], form)
        return
    if film.seen:
        given = f" and gave it {film.your_rating:g}" if film.your_rating else ""
        place = f"You have seen it{given}. What follows goes by your other films."
    elif film.rank:
        place = f"Number {film.rank:,} of the {film.ranked:,} films you have not seen."
    else:
        place = (
            "Left out of your lists by the stoplist, your answer, or a title that may be it, "
            "or as a series, an adult title or a film that is not out."
        )
    lines = [
        *filter(None, [_facts(film)]),
        place,
        f"You would give it about {film.predicted_rating:.1f} stars "
        f"(80% range: {film.rating_low:.1f} to {film.rating_high:.1f}).",
        f"{film.reason}.",
    ]
    for column, heading in INFLUENCES.items():
        if worded[column]:
            lines += ["", f"{heading} your ratings of", *(f"  {one}" for one in worded[column])]
    console().print(_label(film), style="bold")
    console().print("\n".join(map(printable, lines)))


def show_checked(rows: Sequence[CheckedRow], form: Format) -> None:
    if form is not Format.TABLE:
        print_rows(CHECKED_COLUMNS, map(vars, rows), form)
        return
    if len(rows) > LONGEST_TABLE:
        for row in rows:
            given, status, stars, match, its_id = _checked_cells(row)
            found = f" -> {match}" * bool(match) + f" {'id:' * bool(row.movie_id)}{its_id}" * bool(
                its_id
            )
            print(f"{status:<14} {stars:>4}  {given}{found}")
        return
    from rich.table import Column, Table

    table = Table(
        Column("In your file", overflow="fold"),
        Column("Status", no_wrap=True),
        Column("Stars", justify="right", no_wrap=True),
        Column("In the catalogue", overflow="fold"),
        Column("Id", justify="right", no_wrap=True),
        box=None,
        pad_edge=False,
    )
    for row in rows:
        table.add_row(*_checked_cells(row), style=STATUS_STYLES.get(row.status))
    console().print(table)


def _checked_cells(row: CheckedRow) -> list[str]:
    given = row.title if f"({row.year})" in row.title else _label(row)
    cells = given, row.status.replace("_", " "), row.rating, row.match, row.movie_id or row.imdb_id
    return [printable(str(cell or "")) for cell in cells]


def _label(film: ListedFilm | Influence | CheckedRow) -> str:
    return printable(f"{film.title} ({film.year})" if film.year else film.title)


def _facts(film: ListedFilm) -> str:
    minutes = [f"{film.runtime} min"] * bool(film.runtime)
    return printable(", ".join([*film.directors[:MOST_DIRECTORS], *minutes]))


def _one_line(film: ListedFilm) -> str:
    return ", ".join(filter(None, [_label(film) + WATCHLIST_MARK * film.watchlist, _facts(film)]))


def _film_cell(film: ListedFilm) -> "Text":
    """Terminals that can will make the title a link to IMDb."""
    from rich.style import Style
    from rich.text import Text

    link = f"https://www.imdb.com/title/{film.imdb_id}/" if film.imdb_id else None
    return Text.assemble(
        (_label(film), Style(bold=True, link=link)),
        (WATCHLIST_MARK * film.watchlist, "green"),
        (f"\n{_facts(film)}".rstrip(), "dim"),
    )


def _user(pick: Pick) -> list[str]:
    return [printable(str(pick.user_id))] if isinstance(pick, UserPick) else []


def _friends(pick: Pick) -> dict[str, float]:
    return pick.friend_ratings if isinstance(pick, GroupPick) else {}


def _stars(pick: Pick) -> list[str]:
    if friends := _friends(pick):
        return [f"{stars:.1f}" for stars in (pick.predicted_rating, *friends.values())]
    return [f"{pick.predicted_rating:.1f} ({pick.rating_low:.1f}-{pick.rating_high:.1f})"]


def _in_words(film: Influence) -> str:
    return f"{_label(film)}, which you gave {film.rating:g}: {film.stars_added:+.2f}"


def _list_table(heading: str) -> "Table":
    """A table with its first column, the rank."""
    from rich import box
    from rich.table import Table

    table = Table(
        title=printable(heading),
        title_justify="left",
        title_style="bold",
        box=box.SIMPLE_HEAD,
        show_edge=False,
        pad_edge=False,
        collapse_padding=True,
    )
    table.add_column("#", justify="right", no_wrap=True, style="dim")
    return table
