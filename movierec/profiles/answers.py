"""The file in which answers given to movierec itself are kept."""

import csv
import io
from contextlib import suppress
from datetime import UTC, datetime
from itertools import count
from pathlib import Path

from movierec.catalog.films import Catalog, imdb_id
from movierec.errors import MovierecError
from movierec.profiles.files import File
from movierec.profiles.services import ANSWERED, Status, heading_key
from movierec.profiles.sheets import NotAFilmListError, read_sheets
from movierec.storage.atomic import exclusive, replacing
from movierec.storage.paths import exists, resolved
from movierec.text import inert

ANSWERS = "my-ratings.csv"
# Beside the answers. No reader of the folder takes a dotfile, so it is evidence of nothing.
NOT_SEEN = ".not-seen.csv"
HEADINGS = ("movie_id", "imdb_id", "title", "year", "status", "rating", "rated_at")
PATIENCE = 10  # seconds


def answers_file(path: Path) -> Path:
    """`path`, unless a person made that file or saved it in a way that a rewrite would spoil."""
    names = (path.with_stem(f"{path.stem}-{copy}") if copy > 1 else path for copy in count(1))
    return next(name for name in names if _rows(name))


def save_answer(
    path: Path, catalog: Catalog, film: int, status: Status | None, stars: float | None = None
) -> None:
    """Add one row to `answers_file(path)`, and keep every row and column that it had."""
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    said = status.name.lower() if status else "not_seen"
    answer = *_names(catalog, film), said, f"{stars:g}" if stars else "", now
    cells = dict(zip(map(heading_key, HEADINGS), answer, strict=True))
    with exclusive(path.parent, PATIENCE):
        rows = _rows(path := answers_file(path))
        headings = next(filter(_is_header, rows))
        headings += [new for new in HEADINGS if heading_key(new) not in map(heading_key, headings)]
        rows.append([cells.get(heading_key(heading), "") for heading in headings])
        text = io.StringIO()
        csv.writer(text).writerows(map(inert, row) for row in rows)
        with replacing(resolved(path)) as file:
            file.write(text.getvalue().encode("utf-8-sig"))  # Excel needs the BOM


def take_back(path: Path, catalog: Catalog, film: int) -> None:
    """Remove the last row, which `save_answer` must have written for this film.

    A later row could not take an answer back, since a rating outranks whatever follows it.
    """
    with exclusive(path.parent, PATIENCE):
        lines = (path := answers_file(path)).read_bytes().splitlines(keepends=True)
        cells = next(csv.reader(line.decode(errors="replace") for line in lines[-1:]), [])
        if not {*map(inert, _names(catalog, film))} <= {*cells}:
            raise MovierecError(f"{path} has changed since that answer. Correct it in the file.")
        with replacing(resolved(path)) as file:
            file.writelines(lines[:-1])


def _names(catalog: Catalog, film: int) -> tuple[str, ...]:
    return (
        str(catalog.movie_ids[film] or ""),
        imdb_id(catalog.imdb_ids[film]) or "",
        catalog.titles[film],
        str(catalog.years[film] or ""),
    )


def _is_header(row: list[str]) -> bool:
    return ANSWERED.wrote({*map(heading_key, row)})


def _rows(path: Path) -> list[list[str]]:
    """With their header, even if the file is new; none if it is not movierec's to rewrite."""
    with suppress(NotAFilmListError):
        sheet, *_ = read_sheets(File(path.name, path.read_bytes() if exists(path) else b""))
        rows = [list(row) for row in sheet.rows if any(row)] or [[*HEADINGS]]
        if sheet.unicode and any(map(_is_header, rows)):
            return rows
    return []
