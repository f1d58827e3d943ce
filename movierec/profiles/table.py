"""Finding the table in a sheet: its headings, given or not, and the rows under them."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from operator import itemgetter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.catalog.titles import parse_title
from movierec.errors import MovierecError
from movierec.profiles import cells
from movierec.profiles.services import (
    HEADINGS,
    KNOWN_HEADINGS,
    MOST_COLUMNS,
    TYPED,
    Service,
    Status,
    find_service,
    heading_key,
    likeness_to_header,
)
from movierec.profiles.sheets import NotAFilmListError, Sheet
from movierec.text import TOP_ROWS, Row, find_header

NEEDED = "A film list needs a column headed Title, IMDb ID or movieId, and usually Year and Rating."

FILLER = " \t\xa0-:`="
TITLE_GOES_ON = re.compile(r"[^\W\d]|^000")
MARKED_HEADING = re.compile(r"(#+) .*|.*:")
# A bullet or a year makes a film of Unseen (2023), and Someone to Watch Over Me is one anyway.
LISTED_FILM = re.compile(r"(?P<bullet>\d+[.)] |[-*+•] \S)|.*\(\d{4}\)|(?i:abandoned|dropped)$")
AMONG_THE_SEEN = re.compile(r"^\W*\d{4}\W*$|favou?rite|\b(best|loved|liked)\b", re.IGNORECASE)
ABOUT_FILMS = re.compile(r"film|movie|list|\(\d{1,3}\)", re.IGNORECASE)
BULLET = re.compile(r"(?:(?:\d{1,4}[.)]|[-*+•]) )?(?:(\[[ xX]?\]|[✓✔✅☑☒☐⬜□❌]\ufe0f?) ?)?")
# A bare number needs a dash before it, or "Apollo 13" would be rated 13.
RATING_AT_END = re.compile(
    r"(?: [-–—]|:|) (\d[\d.]*(?:/\d+|%| stars?)|[★⭐]+½?☆*|(?<=[-–—] )\d\d?(?:\.\d)?)~*$"
)
REMARK_AT_END = re.compile(r"(?: [-–—] |, | [(\[]| (?=[✓✔✅❌]))([^-–—,(\[]+)$")
# The first test that most of a column passes gives its heading.
TESTS: dict[str, Callable[[str], object]] = {
    "IMDb": cells.linked_imdb_id,
    "Year": lambda cell: len(cell.strip()) == 4 and cells.year(cell),
    "Date": cells.DATE_LIKE.match,
    "Rating": lambda cell: 0 <= cells.rating(cell)[0] <= 100,
    "Status": cells.status,
    "Type": lambda cell: cells.is_film(cell) or cells.is_not_a_film(cell),
    "Name": re.compile(r"[^\W\d]").search,
}


class Table(Struct, frozen=True):
    name: str
    service: Service
    headings: Row
    rows: list[Row]  # each as long as `headings`
    left_out: list[Row] = []  # titles, notes and totals

    def positions(self, field: str) -> list[int]:
        """The columns that hold a field, best first."""
        keys = [heading_key(heading) for heading in self.headings]
        wanted = self.service.headings.get(field, HEADINGS[field])
        return [
            at for key in wanted.split() if key in keys for at, its in enumerate(keys) if its == key
        ]

    def column(self, position: int) -> list[str]:
        return list(map(itemgetter(position), self.rows))

    def parsed(self, position: int, parse: Callable[[str], object], dtype: type) -> Array:
        """A column's values. Each distinct cell is parsed once."""
        codes: dict[str, int] = defaultdict(count().__next__)
        column = map(itemgetter(position), self.rows)
        coded = np.fromiter(map(codes.__getitem__, column), np.intp, len(self.rows))
        values: Array = np.array([parse(cell) for cell in codes], dtype)
        return values[coded]

    def first(self, dtype: type, **parsers: Callable[[str], object]) -> Array:
        """Each row's value from the first of these fields' columns that gives one."""
        values: Array = np.full(len(self.rows), "" if dtype is object else 0, dtype)
        for field, parse in parsers.items():
            for position in self.positions(field):
                if not values.all():
                    parsed = self.parsed(position, parse, dtype)
                    values = np.where(values.astype(bool), values, parsed)
        return values

    def quote(self, position: int, rows: Array) -> str:
        """Names the first of some cells, for a message."""
        row = self.rows[rows[0]]
        names = [at for field in ("title", "movie_id", "imdb_id") for at in self.positions(field)]
        others = f" and {len(rows) - 1:,} more" * (len(rows) > 1)
        return f'{self.name}: "{row[position][:40]}" (for {row[[*names, 0][0]][:80]}){others}'


def find_table(sheet: Sheet) -> Table:
    """The sheet without its title rows, blank rows and notes."""
    rows = [row for row in sheet.rows if "".join(row).strip(FILLER)]
    start = find_header(rows, likeness_to_header)
    if start is not None and _is_title_row(rows[start], rows):
        start = None
    header = () if start is None else rows[start][:MOST_COLUMNS]
    service = find_service({*map(heading_key, header)})
    if service is not TYPED:
        body = [row for row in rows[start:] if row[:MOST_COLUMNS] != header]
        return _regular(Table(sheet.name, service, header, body))

    body, sections, left_out = [], [], []
    rows, start = rows if header else _stacked(rows), start or 0
    for at, (row, section) in enumerate(_in_sections(rows, start, _set_off(sheet.rows))):
        if section is None or at < start:
            left_out.append(row)
        elif row[:MOST_COLUMNS] != header:
            body.append(row)
            sections.append(section)
    if body and not header:
        if _is_title_row(body[0], body):
            left_out.append(body.pop(0))
            del sections[0]
        header, body = _with_headings(sheet.name, body)
    if any(map(cells.phrase, set(sections))):
        header = ["Heading above", *header]
        body = [[section, *row] for section, row in zip(sections, body, strict=True)]
    table = Table(sheet.name, TYPED, header, body, left_out)
    return _regular(replace(table, headings=[_understood(table, at) for at in range(len(header))]))


def _is_title_row(row: Row, rows: list[Row]) -> bool:
    """Whether a lone cell such as "Movies" stands above rows that have several."""
    top = rows[:TOP_ROWS]
    lone = [each for each in top if sum(map(bool, each)) == 1]
    return row in lone and 2 * len(lone) < len(top) and not parse_title(row[0]).year


def _stacked(rows: list[Row]) -> list[Row]:
    """Lists that stand side by side, under "Seen" and "To watch", as one under the other."""
    headings = {at: cell for row in rows[:1] for at, cell in enumerate(row) if cell.strip()}
    if not headings or not all(map(cells.phrase, headings.values())) or len(headings) == 1:
        return rows
    return [[row[at]] for at in headings for row in rows if at < len(row) and row[at].strip()]


def _set_off(rows: list[Row]) -> set[str]:
    """The lines that follow a gap, are underlined or are bold."""
    lines = ["".join(row).strip() for row in rows]
    return {
        line
        for above, line, below in zip(["", *lines], lines, [*lines[1:], ""], strict=False)
        if not above or line.startswith("**") or (below and not below.strip(FILLER))
    }


def _in_sections(
    rows: list[Row], start: int, set_off: set[str]
) -> Iterator[tuple[Row, str | None]]:
    """Each row, with the status that a heading above gives, or else that heading's own words.

    A heading itself comes with None.
    """
    section, depth, opened = "", 0, 0  # and the level and the row of that heading
    for at, row in enumerate(rows):
        if row.count("") + 1 < len(row):
            yield row, section
            continue
        text = "".join(row).strip()
        marked, listed = MARKED_HEADING.fullmatch(text), LISTED_FILM.match(text)
        level = len(marked[1]) if marked and marked[1] else MOST_COLUMNS
        # Below some films that were seen, a line that is set off above bullets is a heading too.
        among_seen = section == Status.SEEN.name and opened + 1 < at < len(rows) - 1
        below = among_seen and not listed and LISTED_FILM.match("".join(rows[at + 1]).strip())
        heading = marked or (below and below["bullet"] and text in set_off)
        said = 0
        if heading or at < start or not listed:
            said = cells.phrase(text, bool(heading or at < start or ABOUT_FILMS.search(text)))
        still_seen = section == Status.SEEN.name and AMONG_THE_SEEN.search(text)
        if said or (heading and level <= depth and not still_seen):
            section = Status(said).name if said else text.strip("#*_: ")
            depth, opened = level, at
        yield row, None if said or heading else section


def _with_headings(name: str, rows: list[Row]) -> tuple[Row, list[Row]]:
    """Headings for rows that were typed without, if each column can be only one thing."""
    [(width, _)] = Counter(min(len(row), MOST_COLUMNS) for row in rows[:TOP_ROWS]).most_common(1)
    if width == 1 or rows[0][0].lstrip().startswith(("- ", "* ")):
        lines = [_split_line(", ".join(row).strip()) for row in rows]
        return ("Name", "Rating", "Status"), lines
    sample = [row for row in rows[:TOP_ROWS] if len(row) >= width]
    headings = [_heading([row[at] for row in sample if row[at].strip()]) for at in range(width)]
    has_unknown_headings = any(
        heading in ("Year", "Date", "Rating") and _heading([cell]) == "Name"
        for cell, heading in zip(rows[0], headings, strict=False)
    )
    if has_unknown_headings or headings.count("Rating") > 1 or not {"Name", "IMDb"} & {*headings}:
        raise NotAFilmListError(f'{name} starts with "{", ".join(rows[0])[:120]}". {NEEDED}')
    return headings, rows


def _split_line(line: str) -> Row:
    """The title, rating and status of a line such as "- [x] Heat (1995) 4/5"."""
    status = rating = ""
    if bullet := BULLET.match(line):
        line, box = line[bullet.end() :], bullet[1]
        status = ("yes" if cells.tick(box) == Status.SEEN else "no") if box else ""
    if (remark := REMARK_AT_END.search(line)) and (
        cells.phrase(remark[1]) or (cells.tick(remark[1]) and not remark[1].isalnum())
    ):
        line, status = line[: remark.start()], remark[1]
    if rated := RATING_AT_END.search(line):
        line, rating = line[: rated.start()], rated[1]
    return line, rating, status


def _heading(column: list[str]) -> str:
    if len(column) > 5 and column == [str(row + 1) for row in range(len(column))]:
        return "Row number"
    return next((heading for heading in TESTS if _is_mostly(heading, column)), "")


def _is_mostly(heading: str, column: list[str]) -> bool:
    return 2 * sum(bool(TESTS[heading](cell)) for cell in column) > len(column)


def _understood(table: Table, at: int) -> str:
    """A known heading for a column whose own is not, if its words or its cells tell."""
    heading = table.headings[at]
    if heading_key(heading) in KNOWN_HEADINGS:
        return heading
    if said := cells.phrase(heading) or (heading.strip() in "✓✔✅" and cells.tick(heading)):
        return {Status.SEEN: "Seen", Status.WATCHLIST: "Watchlist"}.get(Status(said), heading)
    rows = table.rows[: 10 * TOP_ROWS]
    column = [row[at] for row in rows if at < len(row) and row[at].strip()]
    phrases = [*filter(None, map(cells.phrase, column))]
    if Status.SEEN in phrases and 2 * len(phrases) >= len(rows):
        return "Status"
    if Status.WATCHLIST in phrases:
        return "Watchlist"
    return "Kind" if _is_mostly("Type", column) else heading


def _regular(table: Table) -> Table:
    """With rows of one width, and without those that have nothing in a column that is read."""
    rows, headings = table.rows, table.headings
    if {*map(len, rows)} - {len(headings)}:
        titles = table.positions("title")
        rows = [_fitted(row, table, titles) for row in rows]
    known = KNOWN_HEADINGS - {HEADINGS["section"]}
    read = [at for at, heading in enumerate(headings) if heading_key(heading) in known]
    if len(read) == len(headings):
        return replace(table, rows=rows)
    cells_read = itemgetter(*read)
    notes = [row for row in rows if not any(cells_read(row))]
    rows = [row for row in rows if any(cells_read(row))]
    return replace(table, rows=rows, left_out=table.left_out + notes)


def _fitted(given: Row, table: Table, titles: list[int]) -> Row:
    """A row of the table's width. Unquoted commas in a title are put back."""
    width = len(table.headings)
    row = [*given, *[""] * (width - len(given))]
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
