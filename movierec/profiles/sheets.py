"""CSV, JSON and Excel files, all as rows of text."""

import csv
import io
import re
import warnings
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct

from movierec.errors import MovierecError
from movierec.profiles.files import File, unpacking
from movierec.text import decode

MOST_ROWS = 2_000_000
MOST_CELLS = 10_000_000
MOST_COLUMNS = 200
DEEPEST_FIELD = 3  # as in movie.ids.imdb
SEPARATORS = "\t;,|"
SAMPLE_ROWS = 50
LONGEST_LINE = 100_000

JSON_START = re.compile(r"\s*(\{|\[\s*[][{])")

Row = Sequence[str]
Rows = list[Row]


class NotAFilmListError(MovierecError):
    """Ends the command for a file that was named, but not for one of many in a folder."""


class Sheet(Struct, frozen=True):
    name: str
    rows: Rows


def read_sheets(file: File) -> list[Sheet]:
    if file.unpacked_size:
        with unpacking(file.name), warnings.catch_warnings(action="ignore"):
            return list(_workbook(file))
    lines = max(map(file.data.count, b"\n\r"))
    _check_size(file.name, lines, sum(map(file.data.count, f"{SEPARATORS}[{{".encode())))
    try:
        text = decode(file.data, file.name)
    except MovierecError as error:
        raise NotAFilmListError(f"{error} Save it as CSV or xlsx.") from None
    is_json = file.name.lower().endswith(".json") or JSON_START.match(text)
    return [Sheet(file.name, (_json if is_json else _csv)(text, file.name))]


def _csv(text: str, name: str) -> Rows:
    def reader(lines: Iterable[str], separator: str, strict: bool = False) -> Iterator[Row]:
        rows = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        return map(tuple, rows)  # the garbage collector would keep revisiting lists

    def lines() -> io.StringIO:
        return io.StringIO(text, newline=None)

    def regular_splits(separator: str) -> int:
        sample = islice(reader(text[:LONGEST_LINE].splitlines(), separator), SAMPLE_ROWS)
        widths = Counter(map(len, sample))
        return max(((width - 1) * rows for width, rows in widths.items()), default=0)

    # csv.Sniffer is misled by title rows and decimal commas.
    separator = max(SEPARATORS, key=regular_splits)
    try:
        return list(reader(lines(), separator, strict=True))
    except csv.Error:
        # A stray quotation mark then spoils no more than its own line.
        return [next(reader([line[:LONGEST_LINE].rstrip("\n")], separator)) for line in lines()]


def _json(text: str, name: str) -> Rows:
    try:
        items = msgspec.json.decode(text)
    except RecursionError:
        raise NotAFilmListError(f"{name} is nested too deeply for an export.") from None
    except msgspec.DecodeError as error:
        raise MovierecError(f"{name} is not valid JSON: {error}. Download it again.") from None
    if isinstance(items, dict):
        items = [item for value in items.values() if isinstance(value, list) for item in value]
    _check_size(name, len(items), 0)
    records = [dict(_fields(item)) for item in items if isinstance(item, dict)]
    headings = list(dict.fromkeys(key for record in records for key in record))
    _check_size(name, len(records), len(records) * len(headings))
    return [headings, *([record.get(key, "") for key in headings] for record in records)]


def _fields(item: dict[str, Any], path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    for key, value in item.items():
        if isinstance(value, dict) and len(path) + 1 < DEEPEST_FIELD:
            yield from _fields(value, (*path, key))
        elif not isinstance(value, dict | list | None):
            yield ".".join((*path, key)), str(value)


def _workbook(file: File) -> Iterator[Sheet]:
    from openpyxl import load_workbook

    lines = cells = 0
    for sheet in load_workbook(io.BytesIO(file.data), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()
        rows: Rows = []
        for row in sheet.iter_rows():
            lines, cells = lines + 1, cells + len(row)
            _check_size(file.name, lines, cells)
            rows.append([_shown(cell) for cell in row[:MOST_COLUMNS]])
        yield Sheet(f"{file.name}/{sheet.title}", rows)


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value:.2%}"
    return "" if cell.value is None else str(cell.value)


def _check_size(name: str, rows: int, cells: int) -> None:
    if rows > MOST_ROWS or cells > MOST_CELLS:
        raise MovierecError(
            f"{name} is too large for an export: "
            f"the limits are {MOST_ROWS:,} rows and {MOST_CELLS:,} cells."
        )
