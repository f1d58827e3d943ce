"""Results to standard output and notes to standard error, with everyone's text kept as text."""

import errno
import re
import shutil
import sys
import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from enum import StrEnum
from functools import cache
from typing import TYPE_CHECKING

import msgspec

from movierec.api.boundary import in_words
from movierec.datasets.tally import Report
from movierec.errors import MovierecError
from movierec.text import CONTROLS, as_csv, printable

if TYPE_CHECKING:
    from rich.console import Console

Row = Mapping[str, object]

COMMAND = re.compile("`[^`]*`")
KEYWORD, CALL = re.compile("`([a-z_]+=[^`]*)`"), re.compile(r"`([a-z]+)\(([^`]*)\)`")


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"


class Notices:
    quiet = False  # errors are shown all the same


@cache
def console() -> Console:
    """Standard output, with markup off. Pass any text from a file through `printable`."""
    from rich.console import Console

    class Output(Console):
        def on_broken_pipe(self) -> None:
            """Rich would exit at once, though there may be a ranking left to save."""
            raise BrokenPipeError

    return Output(markup=False, emoji=False, highlight=False)


def reader_gone(error: BaseException) -> bool:
    """As after `| head`, which needs no message. Windows reports it as an invalid argument."""
    if sys.platform == "win32" and isinstance(error, OSError) and error.errno == errno.EINVAL:
        return not error.filename
    return isinstance(error, BrokenPipeError)


def note(*messages: str) -> None:
    for line in note_lines(*messages):
        print(line, file=sys.stderr)


def note_lines(*messages: str) -> list[str]:
    return [] if Notices.quiet else [line for message in messages for line in _wrapped(message)]


def _wrapped(message: str) -> Iterator[str]:
    """For a terminal, between words but not within a command. A script gets each line whole."""
    width = shutil.get_terminal_size().columns
    for line in map(printable, respelt(message).split("\n")):
        if len(line) > width and sys.stderr.isatty():
            tied = COMMAND.sub(lambda command: command[0].replace(" ", "\0"), line)
            parts = textwrap.wrap(tied, width, break_long_words=False, break_on_hyphens=False)
            yield from (part.replace("\0", " ") for part in parts)
        else:
            yield line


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
    cause = str(error)
    if isinstance(error, MemoryError):
        cause = "Out of memory. Close other programs, or use less data: `train(max_ratings=N)`."
    elif isinstance(error, OSError):
        cause = in_words(error)
    print(*_wrapped(f"Error: {cause}"), sep="\n", file=sys.stderr)


@contextmanager
def errors_noted() -> Iterator[None]:
    """For one step of a conversation, which goes on after an expected failure."""
    try:
        yield
    except (MovierecError, OSError, MemoryError) as error:
        note_error(error)


@contextmanager
def progress_bars() -> Iterator[Report]:
    """Yield `report(step, share_done)`, which keeps one bar for each step."""
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskID, TextColumn, TimeElapsedColumn

    columns = TextColumn("{task.description:<28}", markup=False), BarColumn(), TimeElapsedColumn()
    tasks: dict[str, tuple[Progress, TaskID]] = {}
    console = Console(stderr=True)
    live: list[Progress] = []
    with ExitStack() as shown:

        def report(step: str, share_done: float) -> None:
            if step not in tasks:
                if not live:
                    bars = Progress(*columns, console=console, refresh_per_second=4)
                    live.append(shown.enter_context(bars))
                tasks[step] = live[0], live[0].add_task(step, total=1)
            bars, task = tasks[step]
            bars.update(task, completed=share_done)
            # Finished bars stay where they are, so that later notes come below them.
            if live and live[0].finished:
                live.clear()
                shown.close()

        yield report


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


def print_rows(columns: Sequence[str], rows: Iterable[Row], form: str) -> None:
    """Rows as CSV or JSON. None is a blank cell; a list is joined by "|" in CSV."""
    if form == Format.JSON:
        print_json([{column: row[column] for column in columns} for row in rows])
    else:
        print_data(as_csv(columns, rows).encode())
