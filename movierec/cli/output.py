"""Results to standard output and notes to standard error, with everyone's text kept as text."""

import csv
import errno
import io
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from movierec.errors import MovierecError
from movierec.errors import count as count
from movierec.text import inert

if TYPE_CHECKING:
    from rich.console import Console

Row = Mapping[str, object]

# Control characters drive a terminal, and the bidirectional overrides reorder what it shows.
# Surrogates stand for the bytes of a file's name that are not text.
CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
KEYWORD, CALL = re.compile("`([a-z_]+=[^`]*)`"), re.compile(r"`([a-z]+)\(([^`]*)\)`")
PLAIN_CELLS = {int, float, bool}


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


def printable(text: str) -> str:
    return text if text.isprintable() else CONTROLS.sub(" ", text)


@cache
def console() -> "Console":
    """Standard output, with markup off. Pass any text from a file through `printable`."""
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            """Rich would exit at once, though there may be a ranking left to save."""
            raise BrokenPipeError

    return Output(markup=False, emoji=False, highlight=False)


def reader_gone(error: Exception) -> bool:
    """As after `| head`, which needs no message. Windows reports it as an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not error.filename
    return isinstance(error, BrokenPipeError)


def note(message: str) -> None:
    print(*map(printable, respelt(message).split("\n")), sep="\n", file=sys.stderr)


def respelt(message: str) -> str:
    """The library's advice, which is in Python, as it is typed on the command line."""

    def flag(argument: str) -> str:
        keyword, named, value = argument.partition("=")
        if not named:
            return argument
        return f"--{keyword.replace('_', '-')} {'' if value == 'True' else value}".strip()

    def command(call: re.Match[str]) -> str:
        return f"`{' '.join(['movierec', call[1], *map(flag, call[2].split(', '))]).strip()}`"

    return KEYWORD.sub(lambda keyword: flag(keyword[1]), CALL.sub(command, message))


def note_error(error: MovierecError | OSError | MemoryError) -> None:
    if isinstance(error, MemoryError):
        note(
            "Error: Out of memory. Close other programs, or use less data, "
            "as with `movierec train --max-ratings N`."
        )
    elif isinstance(error, OSError) and error.strerror:
        note(f"Error: {error.strerror}{f': {error.filename}' if error.filename else ''}.")
    else:
        note(f"Error: {error}")


@contextmanager
def errors_noted() -> Iterator[None]:
    """For one step of a conversation, which goes on after an expected failure."""
    try:
        yield
    except (MovierecError, OSError, MemoryError) as error:
        note_error(error)


def bar(share: float, cells: int) -> str:
    return ("#" if console().options.ascii_only else "█") * round(share * cells)


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def as_csv(columns: Sequence[str], rows: Iterable[Row]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(columns)
    for row in rows:
        cells = map(row.__getitem__, columns)
        writer.writerow([cell if type(cell) in PLAIN_CELLS else _text(cell) for cell in cells])
    return text.getvalue()


def print_data(data: bytes) -> None:
    """What scripts read is UTF-8, whatever the console's encoding."""
    sys.stdout.flush()
    rest = memoryview(data)
    while rest:  # an unbuffered stream may take only a part, and says so only by its count
        rest = rest[sys.stdout.buffer.write(rest) :]
    sys.stdout.flush()


def print_json(value: object) -> None:
    text = msgspec.json.format(msgspec.json.encode(value)).decode()
    lines = (CONTROLS.sub(lambda hit: f"\\u{ord(hit[0]):04x}", line) for line in text.split("\n"))
    print_data("".join(f"{line}\n" for line in lines).encode())


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: Format) -> None:
    """Rows as CSV or JSON. None is a blank cell; a list is joined by "|" in CSV."""
    if form is Format.JSON:
        print_json([{column: row[column] for column in columns} for row in rows])
    else:
        print_data(as_csv(columns, rows).encode())


def _text(cell: object) -> object:
    if isinstance(cell, list):
        cell = "|".join(cell)
    return inert(printable(cell)) if isinstance(cell, str) else cell
