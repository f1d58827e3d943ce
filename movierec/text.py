"""Text on its way from and to people's files: its encoding, separator and header."""

import csv
import io
import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import islice
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING, Any

from movierec.errors import MovierecError, enumerated

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
SEPARATORS = "\t;,|"
TOP_ROWS, TOP_CHARACTERS = 50, 100_000  # what a table is judged by
# Control characters drive a terminal, and the bidirectional overrides reorder what it shows.
# Surrogates stand for the bytes of a file's name that are not text.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
PLAIN_CELLS = {int, float, bool}
FORMULA_STARTS = ("=", "+", "-", "@")

Row = Sequence[str]
HeaderLikeness = Callable[[Row], int]  # how much a row looks like the header; 0 if not at all


def detect(data: bytes, name: str) -> CharsetMatch:
    """The encoding and the text of the file called `name`."""
    # chardet would add a third to every answer's wait.
    from charset_normalizer import from_bytes

    # No sample and no threshold to speak of: otherwise valid text can lose for looking unusual.
    best = from_bytes(data, steps=1, chunk_size=1, threshold=inf, cp_isolation=ENCODINGS).best()
    if best is None:
        raise MovierecError(f"{name} is not a text file, or is oddly encoded. Save it as UTF-8.")
    return best


def read_text(path: Path, kilobytes: int) -> str:
    """A file that is typed by hand, and so is never large."""
    if path.stat().st_size > kilobytes * 1000:
        raise MovierecError(f"{path} is over the limit of {kilobytes} KB.")
    return str(detect(path.read_bytes(), str(path)))


def csv_reader(lines: Iterable[str], separator: str, strict: bool = False) -> Any:
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def top_rows(text: str, separator: str) -> list[Row]:
    lines = re.split("\r\n?|\n", text[:TOP_CHARACTERS], maxsplit=10 * TOP_ROWS)[: 10 * TOP_ROWS]
    return list(islice(csv_reader(lines, separator), TOP_ROWS))


def find_separator(text: str, likeness: HeaderLikeness) -> str:
    """The one that shows the best header, and else the one that splits rows most regularly."""

    # csv.Sniffer is misled by title rows and decimal commas.
    def merit(separator: str) -> tuple[int, int]:
        rows = top_rows(text, separator)
        widths = Counter(map(len, rows))
        splits = max(((width - 1) * count for width, count in widths.items()), default=0)
        return max((likeness(row) for row in rows if len(row) > 1), default=0), splits

    present = [separator for separator in SEPARATORS if separator in text[:TOP_CHARACTERS]]
    return max(present, key=merit, default=",")


def find_header(rows: Sequence[Row], likeness: HeaderLikeness) -> int | None:
    """Which row is the header. Titles and notes may stand above it."""
    scores = [likeness(row) for row in rows[:TOP_ROWS]]
    return scores.index(max(scores)) if any(scores) else None


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text


def printable(text: str) -> str:
    return text if text.isprintable() else CONTROLS.sub(" ", text)


def quoted(texts: Iterable[str]) -> str:
    """For messages: the first few of someone's cells, each once."""
    return enumerated([f'"{text[:60]}"' for text in dict.fromkeys(texts)])


def as_csv(columns: Sequence[str], rows: Iterable[Mapping[str, object]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        cells = map(row.__getitem__, columns)
        writer.writerow([cell if type(cell) in PLAIN_CELLS else _cell(cell) for cell in cells])
    return text.getvalue()


def _cell(cell: object) -> object:
    if isinstance(cell, list):
        cell = "|".join(cell)
    return inert(printable(cell)) if isinstance(cell, str) else cell
