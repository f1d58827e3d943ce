"""Finding the headings in a sheet, and the columns under them."""

import re
from collections.abc import Callable
from operator import itemgetter

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.titles import parse_title
from movierec.errors import MovierecError
from movierec.profiles import cells
from movierec.profiles.services import (
    HEADINGS,
    NAMING_FIELDS,
    TYPED,
    Service,
    heading_key,
    identify,
)
from movierec.profiles.sheets import MOST_COLUMNS, SAMPLE_ROWS, NotAFilmListError, Rows, Sheet

KNOWN_HEADINGS = {key for keys in HEADINGS.values() for key in keys.split()}
NAMING_HEADINGS = {key for field in NAMING_FIELDS for key in HEADINGS[field].split()} - {"id"}
NEEDED = "A film list needs a column headed Title, IMDb ID or movieId, and usually Year and Rating."
FILLER = " \t\xa0-:`"
LETTER = re.compile(r"[^\W\d]")
TITLE_GOES_ON = re.compile(rf"{LETTER.pattern}|^000")


class Table(Struct, frozen=True):
    name: str
    service: Service
    headings: list[str]
    rows: Rows  # each as long as `headings`

    def positions(self, field: str) -> list[int]:
        """The columns that hold a field, best first."""
        keys = [heading_key(heading) for heading in self.headings]
        wanted = self.service.rating if field == "rating" else HEADINGS[field]
        return [keys.index(key) for key in wanted.split() if key in keys]

    def column(self, position: int) -> list[str]:
        return list(map(itemgetter(position), self.rows))

    def parsed(self, position: int, parse: Callable[[str], object], dtype: type) -> Array:
        """A column's values. Each distinct cell is parsed once."""
        column = self.column(position)
        codes = {cell: code for code, cell in enumerate(set(column))}
        values: Array = np.array([parse(cell) for cell in codes], dtype)
        return values[np.fromiter(map(codes.__getitem__, column), np.intp, len(column))]


def find_table(sheet: Sheet) -> Table:
    """The sheet without its title rows and blank rows."""
    rows = [row for row in sheet.rows if "".join(row).strip(FILLER)]
    if not rows:
        return Table(sheet.name, TYPED, [], [])
    top = [row[:MOST_COLUMNS] for row in rows[:SAMPLE_ROWS]]
    header = max(top, key=_likeness_to_header)
    if any(_likeness_to_header(header)) and not _is_title_row(header, top):
        headings, rows = header, [row for row in rows[top.index(header) :] if row != header]
    else:
        rows = rows[1:] if _is_title_row(top[0], top) else rows
        headings = _guess_headings(sheet.name, [row[:MOST_COLUMNS] for row in rows[:SAMPLE_ROWS]])
    table = Table(sheet.name, identify({*map(heading_key, headings)}), headings, rows)
    if {*map(len, rows)} - {len(headings)}:
        titles = table.positions("title")
        rows[:] = [_fitted(row, table, titles) for row in rows]
    read = [at for at, heading in enumerate(headings) if heading_key(heading) in KNOWN_HEADINGS]
    if len(read) < len(headings):
        cells_read = itemgetter(*read)
        rows[:] = [row for row in rows if any(cells_read(row))]
    return table


def _likeness_to_header(row: list[str]) -> tuple[bool, int]:
    keys = {*map(heading_key, row)}
    known = len(keys & KNOWN_HEADINGS)
    # "Link,1986" is a film.
    if not keys & NAMING_HEADINGS or (known == 1 and any(map(str.isdigit, keys))):
        return False, 0
    return identify(keys) is not TYPED, known


def _is_title_row(row: list[str], top: Rows) -> bool:
    """Whether a lone cell such as "Movies" stands above rows that have several."""
    filled = [sum(map(bool, each)) for each in (row, *top)]
    return filled[0] == 1 and 2 * filled.count(1) < len(top) and not parse_title(row[0]).year


def _guess_headings(name: str, rows: Rows) -> list[str]:
    """Headings for a table that has none, if each column can be only one thing."""
    width = max(map(len, rows), key=[*map(len, rows)].count)
    columns = [[row[at] for row in rows if row[at:] and row[at].strip()] for at in range(width)]
    headings = [_guess_heading(column) for column in columns]
    first_is_a_film = all(
        _guess_heading([cell]) != "Title"
        for cell, heading in zip(rows[0], headings, strict=False)
        if heading in ("Year", "Rating")
    )
    if first_is_a_film and {"Title", "IMDb"} & {*headings} and headings.count("Rating") < 2:
        return headings
    raise NotAFilmListError(f'{name} starts with "{", ".join(rows[0])[:120]}". {NEEDED}')


def _guess_heading(column: list[str]) -> str:
    if not column or (len(column) > 5 and column == [str(n + 1) for n in range(len(column))]):
        return ""
    tests: dict[str, Callable[[str], object]] = {
        "IMDb": cells.linked_imdb_id,
        "Year": lambda cell: len(cell.strip()) == 4 and cells.year(cell),
        "Date": cells.DATE_LIKE.match,
        "Rating": lambda cell: 0 <= cells.rating(cell)[0] <= 100,
        "Title": LETTER.search,
    }
    fits = (
        name for name, test in tests.items() if 2 * sum(map(bool, map(test, column))) > len(column)
    )
    return next(fits, "")


def _fitted(row: list[str], table: Table, titles: list[int]) -> list[str]:
    """A row of the table's width. Unquoted commas in a title are put back."""
    width = len(table.headings)
    row = row + [""] * (width - len(row))
    while any(cell.strip() for cell in row[width:]):
        at = titles[0] if titles else width
        continues = titles and (at == width - 1 or TITLE_GOES_ON.search(row[at + 1]))
        if not continues or len(row) > MOST_COLUMNS:
            raise MovierecError(
                f'{table.name}: the row "{",".join(row)[:120]}" has more cells than there are '
                "headings. Put quotation marks around any cell that holds a comma."
            )
        row[at : at + 2] = [f"{row[at]}, {row[at + 1]}"]
    return row[:width]
