"""CSV, JSON and Excel files, all as rows of text."""

import csv
import io
import re
import warnings
from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec import Struct

from movierec.errors import MovierecError
from movierec.profiles.files import File, check_size, unpacking
from movierec.profiles.services import MOST_COLUMNS, likeness_to_header
from movierec.text import Row, csv_reader, detect, find_separator

DEEPEST_FIELD = 3  # as in movie.ids.imdb
LONGEST_LINE = 100_000
TALLEST_ROW = 500  # lines, as in a long review

JSON_START = re.compile(r"\s*(\{|\[\s*[][{\"])")
# How files begin that would otherwise be taken for lines of text.
OTHER_FORMATS = {
    "XML or HTML": rb"(\xef\xbb\xbf|\xff\xfe)?\s*<\0?[?!a-zA-Z]",
    "a PDF": rb"%PDF-",
    "RTF": rb"\{\\rtf",
    "in an old format of Excel or Word": rb"\xd0\xcf\x11\xe0",
    "packed with gzip": rb"\x1f\x8b",
}


class NotAFilmListError(MovierecError):
    """Ends the command for a file that was named, but not for one of many in a folder."""


class Sheet(Struct, frozen=True):
    name: str
    rows: list[Row]
    unicode: bool = True  # in any other encoding, its accents are a guess


def read_sheets(file: File) -> list[Sheet]:
    if file.xml:
        with unpacking(file.name), warnings.catch_warnings(action="ignore"):
            return list(_workbook(file))
    for form, start in OTHER_FORMATS.items():
        if re.match(start, file.data[:100]):
            raise NotAFilmListError(
                f"{file.name} is {form}, which is not read. Save it as CSV, JSON or xlsx."
            )
    try:
        detected = detect(file.data, file.name)
    except MovierecError as error:
        raise NotAFilmListError(str(error)) from None
    text = str(detected).replace("\0", "")
    is_json = file.name.lower().endswith(".json") or JSON_START.match(text)
    sheets = _json(text, file.name) if is_json else {file.name: _csv(text)}
    unicode = detected.encoding.startswith("utf") or text.isascii()
    return [Sheet(name, rows, unicode) for name, rows in sheets.items()]


def _csv(text: str) -> list[Row]:
    separator = find_separator(text, likeness_to_header)
    lines = io.StringIO(text, newline=None)
    try:
        # The garbage collector would keep revisiting lists.
        return list(map(tuple, csv_reader(lines, separator, strict=True)))
    except csv.Error:
        lines.seek(0)
        return list(_loose_rows(lines.readlines(), separator))


def _loose_rows(lines: list[str], separator: str) -> Iterator[Row]:
    """A stray quotation mark spoils no more than its own line."""
    at = 0
    while at < len(lines):
        reader = csv_reader(lines[at : at + TALLEST_ROW], separator, strict=True)
        try:
            row = next(reader)
        except csv.Error:
            reader = csv_reader([lines[at][:LONGEST_LINE].rstrip("\n")], separator)
            row = next(reader)
        yield tuple(row)
        at += reader.line_num


def _json(text: str, name: str) -> dict[str, list[Row]]:
    """Lists under keys such as "watchlist" and "shows" are like the sheets of a workbook."""
    try:
        items = msgspec.json.decode(text)
    except RecursionError:
        raise NotAFilmListError(f"{name} is nested too deeply for an export.") from None
    except msgspec.DecodeError as error:
        raise MovierecError(f"{name} is not valid JSON: {error}. Download it again.") from None
    if not isinstance(items, dict):
        return {name: _records(items, name)}
    lists = {
        f"{name}/{key}": [item for item in value if isinstance(item, dict)]
        for key, value in items.items()
        if isinstance(value, list)
    }
    check_size(name, files=len(lists))
    return {its: _records(each, name) for its, each in (lists or {name: [items]}).items()}


def _records(items: object, name: str) -> list[Row]:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise NotAFilmListError(f'{name} is not a list like [{{"title": "Heat", "rating": 4}}].')
    check_size(name, rows=len(items))
    records = [dict(_fields(item)) for item in items]
    headings = list(dict.fromkeys(key for record in records for key in record))
    check_size(name, cells=len(records) * len(headings))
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
        rows: list[Row] = []
        for row in sheet.iter_rows():
            lines, cells = lines + 1, cells + len(row)
            check_size(file.name, rows=lines, cells=cells)  # a gap is filled with blanks
            rows.append([_shown(cell) for cell in row[:MOST_COLUMNS]])
        yield Sheet(f"{file.name}/{sheet.title}", rows)


def _shown(cell: Any) -> str:
    if isinstance(cell.value, int | float) and "%" in cell.number_format:
        return f"{cell.value:.2%}"
    if isinstance(cell.value, str | int) and cell.font.strike:
        return f"~~{cell.value}~~"  # as Markdown has it
    return "" if cell.value is None else str(cell.value)
