"""Results to standard output and notes to standard error, with everyone's text kept as text."""

import errno
import re
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from movierec.errors import MovierecError
from movierec.text import CONTROLS, as_csv, printable

if TYPE_CHECKING:
    from rich.console import Console

Row = Mapping[str, object]

LETTERBOXD_COLUMNS = {"imdbID": "imdb_id", "tmdbID": "tmdb_id", "Title": "title", "Year": "year"}
KEYWORD, CALL = re.compile("`([a-z_]+=[^`]*)`"), re.compile(r"`([a-z]+)\(([^`]*)\)`")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class ListFormat(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    LETTERBOXD = "letterboxd"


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


def note(*messages: str) -> None:
    for message in messages:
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


def interactive() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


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


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: Format | ListFormat) -> None:
    """Rows as CSV or JSON. None is a blank cell; a list is joined by "|" in CSV."""
    if form is ListFormat.LETTERBOXD:
        renamed = ({new: row[old] for new, old in LETTERBOXD_COLUMNS.items()} for row in rows)
        print_data(as_csv(list(LETTERBOXD_COLUMNS), renamed).encode())
    elif form == "json":
        print_json([{column: row[column] for column in columns} for row in rows])
    else:
        print_data(as_csv(columns, rows).encode())
