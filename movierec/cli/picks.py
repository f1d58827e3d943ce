"""The films shown to a person, as rows and as a table."""

import sys
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np

from movierec.arrays import Array
from movierec.cli.films import (
    FILM_COLUMNS,
    LONGEST_TABLE,
    film_cells,
    linked_label,
    list_table,
    marked_label,
)
from movierec.cli.output import Row, console, printable
from movierec.ranking.lists import Estimates, Lists

SAVED_COLUMNS = ("rank", *FILM_COLUMNS, *Estimates._fields)
SHOWN_COLUMNS = (*SAVED_COLUMNS, "rating_low", "rating_high", "watchlist", "reason")


def friend_column(name: str) -> str:
    return f"predicted_rating_{name}"


def pick_rows(
    lists: Lists, shown: Sequence[Array], friends: Sequence[str] = ()
) -> Iterator[list[Row]]:
    """The rows of each person's films. `friends` name the people of the batch after the first."""
    catalog = lists.catalog
    for person, (films, reasons) in enumerate(zip(shown, lists.reasons(shown), strict=True)):
        low, high = lists.star_range(person, films)
        numbers = lists.estimates(person, films)._asdict() | {
            "rating_low": low,
            "rating_high": high,
        }
        for friend, name in enumerate(friends, 1):
            numbers[friend_column(name)] = lists.stars(friend, films)
        rounded = np.array(list(numbers.values()), np.float64).round(2).T.tolist()
        wished = set(catalog.originals[lists.histories[person].watchlist].tolist())
        yield [
            {
                "rank": rank,
                **film_cells(catalog, film),
                **dict(zip(numbers, values, strict=True)),
                "watchlist": catalog.originals[film] in wished,
                "reason": reason.text,
            }
            for rank, (film, values, reason) in enumerate(
                zip(films.tolist(), rounded, reasons, strict=True), 1
            )
        ]


def draw_picks(heading: str, rows: Iterable[Row], friends: Sequence[str] = ()) -> None:
    rows = iter(rows)
    first = list(islice(rows, LONGEST_TABLE + 1))
    if len(first) > LONGEST_TABLE:
        print(printable(heading))
        sys.stdout.writelines(_line(row, friends) for row in chain(first, rows))
        return
    table = list_table(heading)
    table.expand = True
    several = any("user_id" in row for row in first)
    if several:
        table.add_column("User", overflow="fold")
    table.add_column("Film", ratio=2, overflow="fold")
    table.add_column("You" if friends else "Stars", no_wrap=True, style="yellow")
    for name in friends:
        table.add_column(printable(name), max_width=10, overflow="fold", style="yellow")
    table.add_column("Why", ratio=3, overflow="fold")
    for row in first:
        film = linked_label(row)
        user = [printable(str(row["user_id"]))] if several else []
        table.add_row(
            str(row["rank"]), *user, film, *_stars(row, friends), printable(str(row["reason"]))
        )
    console().print(table)


def _stars(row: Row, friends: Sequence[str]) -> list[str]:
    if friends:
        return [
            f"{row[column]:.1f}" for column in ("predicted_rating", *map(friend_column, friends))
        ]
    return [f"{row['predicted_rating']:.1f} ({row['rating_low']:.1f}-{row['rating_high']:.1f})"]


def _line(row: Row, friends: Sequence[str]) -> str:
    user = f"{row['user_id']:>7} " if "user_id" in row else ""
    film = marked_label(row)
    line = f"{user}{row['rank']:>5}  {' '.join(_stars(row, friends))}  {film}. {row['reason']}"
    return printable(line) + "\n"
