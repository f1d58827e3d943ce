"""How a list of films is written out, by `recommend` and `similar` alike."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

import typer

from movierec.catalog.films import Catalog
from movierec.cli.output import Format, Row, print_rows, printable

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

FILM_COLUMNS = ("movie_id", "title", "year", "genres", "imdb_id")
WATCHLIST_MARK = " [watchlist]"
LETTERBOXD_COLUMNS = {"imdbID": "imdb_id", "tmdbID": "tmdb_id", "Title": "title", "Year": "year"}
LONGEST_TABLE = 200  # rows; Rich takes about a millisecond for each


class ListFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    LETTERBOXD = "letterboxd"


ListFormatOption = Annotated[
    ListFormat,
    typer.Option(
        "--format",
        case_sensitive=False,
        help="For standard output. Letterboxd imports `letterboxd` as a list.",
    ),
]


def film_cells(catalog: Catalog, film: int) -> dict[str, object]:
    imdb_id = int(catalog.imdb_ids[film])
    return {
        "movie_id": int(catalog.movie_ids[film]) or None,
        "title": catalog.titles[film],
        "year": int(catalog.years[film]) or None,
        "genres": catalog.genres_of(film),
        "imdb_id": f"tt{imdb_id:07}" if imdb_id else None,
        "tmdb_id": int(catalog.tmdb_ids[film]) or None,
    }


def print_list(columns: Sequence[str], rows: Iterable[Row], form: ListFormat) -> None:
    """In any format but a table."""
    if form is ListFormat.LETTERBOXD:
        rows = ({new: row[old] for new, old in LETTERBOXD_COLUMNS.items()} for row in rows)
        print_rows(list(LETTERBOXD_COLUMNS), rows, Format.CSV)
    else:
        print_rows(columns, rows, Format(form))


def label(row: Row) -> str:
    return printable(f"{row['title']} ({row['year']})" if row["year"] else str(row["title"]))


def marked_label(row: Row) -> str:
    return label(row) + WATCHLIST_MARK * bool(row["watchlist"])


def linked_label(row: Row) -> "Text":
    """Terminals that can will make it a link to IMDb."""
    from rich.style import Style
    from rich.text import Text

    mark = WATCHLIST_MARK * bool(row["watchlist"])
    link = f"https://www.imdb.com/title/{row['imdb_id']}/" if row["imdb_id"] else None
    return Text.assemble((label(row), Style(bold=True, link=link)), (mark, "green"))


def list_table(heading: str) -> "Table":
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
