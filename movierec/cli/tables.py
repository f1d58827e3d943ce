"""Rows of films in each format. Rich is imported only for a table that is drawn."""

from collections.abc import Sequence

from movierec.api.rows import (
    FILM_COLUMNS,
    CheckedRow,
    Explanation,
    GroupPick,
    Influence,
    ListFormat,
    Pick,
    Rows,
    SimilarFilm,
    UserPick,
)
from movierec.api.saving import SAVED_COLUMNS, friend_column, letterboxd_csv
from movierec.cli.output import Format, console, note, print_data, print_json, print_rows
from movierec.cli.screen import LONGEST_TABLE, Entry, Page, facts, label
from movierec.text import printable

FACTS = ("directors", "runtime")
PICK_COLUMNS = (*SAVED_COLUMNS, "rating_low", "rating_high", "watchlist", "reason")
LAST_COLUMNS = ("because_imdb_ids", *FACTS)
SIMILAR_COLUMNS = ("rank", *FILM_COLUMNS, "similarity", "shares", "watchlist", *FACTS)
INFLUENCES = {"raised_by": "Raised by", "lowered_by": "Lowered by"}
EXPLAINED_COLUMNS = (*PICK_COLUMNS, "ranked", "seen", "your_rating", *INFLUENCES, *LAST_COLUMNS)
CHECKED_COLUMNS = ("title", "year", "status", "movie_id", "rating", "match", "imdb_id")
STATUS_STYLES = {"not_found": "red", "ambiguous": "yellow", "not_a_film": "dim"}


def show_picks(picks: Rows[Pick] | Rows[UserPick], form: ListFormat, notes: Sequence[str]) -> None:
    user = ["user_id"] * any(isinstance(pick, UserPick) for pick in picks[:1])
    if form is ListFormat.LETTERBOXD:
        print_data(letterboxd_csv(picks))
    elif form is not ListFormat.TABLE:
        friends = [friend_column(name) for pick in picks[:1] for name in _friends(pick)]
        rows = (
            vars(one) | dict(zip(friends, _friends(one).values(), strict=True)) for one in picks
        )
        print_rows([*user, *PICK_COLUMNS, *friends, *LAST_COLUMNS], rows, form)
    elif user:
        page_of(picks.heading, picks).draw()
    else:
        page_of(picks.heading, picks).draw_best_last(notes)
    note(*notes)


def page_of(heading: str, picks: Sequence[Pick]) -> Page:
    entries = [Entry(_number(pick), pick, _stars(pick), pick.reason) for pick in picks]
    return Page(heading, "Stars" if any(map(_friends, picks)) else "Stars (range)", entries)


def show_similar(
    films: Rows[SimilarFilm], form: ListFormat, notes: Sequence[str], digits: int = 2
) -> None:
    if form is ListFormat.LETTERBOXD:
        print_data(letterboxd_csv(films))
    elif form is not ListFormat.TABLE:
        print_rows(SIMILAR_COLUMNS, map(vars, films), form)
    else:
        entries = [
            Entry(str(film.rank), film, f"{film.similarity:.{digits}f}", film.shares)
            for film in films
        ]
        Page(films.heading, "Similarity", entries).draw_best_last(notes)
    note(*notes)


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
        *filter(None, [facts(film)]),
        place,
        f"You would give it about {film.predicted_rating:.1f} stars "
        f"(80% range: {film.rating_low:.1f} to {film.rating_high:.1f}).",
        f"{film.reason}.",
    ]
    for column, heading in INFLUENCES.items():
        if worded[column]:
            lines += ["", f"{heading} your ratings of", *(f"  {one}" for one in worded[column])]
    console().print(label(film), style="bold")
    console().print("\n".join(map(printable, lines)))


def show_checked(rows: Sequence[CheckedRow], form: Format) -> None:
    if form is not Format.TABLE:
        print_rows(CHECKED_COLUMNS, map(vars, rows), form)
        return
    if len(rows) > LONGEST_TABLE:
        for row in rows:
            given, status, stars, match, its_id = _checked_cells(row)
            found = f" -> {match} {'id:' * bool(row.movie_id)}{its_id}".rstrip() * bool(match)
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
    given = row.title if f"({row.year})" in row.title else label(row)
    cells = given, row.status.replace("_", " "), row.rating, row.match, row.movie_id or row.imdb_id
    return [printable(str(cell or "")) for cell in cells]


def _number(pick: Pick) -> str:
    return f"User {pick.user_id} {pick.rank:>2}" if isinstance(pick, UserPick) else str(pick.rank)


def _friends(pick: Pick) -> dict[str, float]:
    return pick.friend_ratings if isinstance(pick, GroupPick) else {}


def _stars(pick: Pick) -> str:
    if friends := _friends(pick):
        everyone = {"you": pick.predicted_rating, **friends}
        return ", ".join(f"{name} {stars:.1f}" for name, stars in everyone.items())
    return f"{pick.predicted_rating:.1f} ({pick.rating_low:.1f}-{pick.rating_high:.1f})"


def _in_words(film: Influence) -> str:
    return f"{label(film)}, which you gave {film.rating:g}: {film.stars_added:+.2f}"
