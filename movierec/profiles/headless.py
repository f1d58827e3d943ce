"""Tables that were typed without headings, and lists with one film to a line."""

import re
from collections import Counter
from collections.abc import Callable

from movierec.profiles import cells
from movierec.profiles.sheets import MOST_COLUMNS, SAMPLE_ROWS, NotAFilmListError, Row, Rows

NEEDED = "A film list needs a column headed Title, IMDb ID or movieId, and usually Year and Rating."

BULLET = re.compile(r"(?:\d{1,4}[.)]|[-*•]) ")
# A bare number needs a dash before it, or "Apollo 13" would be rated 13.
RATING_AT_END = re.compile(
    r"(?: [-–—]|:|) (\d[\d.]*(?:/\d+|%| stars?)|[★⭐]+½?☆*|(?<=[-–—] )\d\d?(?:\.\d)?)$"
)
# The first test that most of a column passes gives its heading.
TESTS: dict[str, Callable[[str], object]] = {
    "IMDb": cells.linked_imdb_id,
    "Year": lambda cell: len(cell.strip()) == 4 and cells.year(cell),
    "Date": cells.DATE_LIKE.match,
    "Rating": lambda cell: 0 <= cells.rating(cell)[0] <= 100,
    "Name": re.compile(r"[^\W\d]").search,
}


def with_headings(name: str, rows: Rows) -> tuple[Row, Rows]:
    """Headings for the rows, if each column can be only one thing."""
    [(width, _)] = Counter(min(len(row), MOST_COLUMNS) for row in rows[:SAMPLE_ROWS]).most_common(1)
    if width == 1:
        return ("Name", "Rating"), [_split_line(", ".join(row).strip()) for row in rows]
    sample = [row for row in rows[:SAMPLE_ROWS] if len(row) >= width]
    headings = [_heading([row[at] for row in sample if row[at].strip()]) for at in range(width)]
    has_unknown_headings = any(
        heading in ("Year", "Date", "Rating") and _heading([cell]) == "Name"
        for cell, heading in zip(rows[0], headings, strict=False)
    )
    if has_unknown_headings or headings.count("Rating") > 1 or not {"Name", "IMDb"} & {*headings}:
        raise NotAFilmListError(f'{name} starts with "{", ".join(rows[0])[:120]}". {NEEDED}')
    return headings, rows


def _split_line(line: str) -> Row:
    if bullet := BULLET.match(line):
        line = line[bullet.end() :]
    rating = RATING_AT_END.search(line)
    return (line[: rating.start()], rating[1]) if rating else (line, "")


def _heading(column: list[str]) -> str:
    if len(column) > 5 and column == [str(row + 1) for row in range(len(column))]:
        return "Row number"
    passes = {name: sum(map(bool, map(test, column))) for name, test in TESTS.items()}
    return next((name for name, count in passes.items() if 2 * count > len(column)), "")
