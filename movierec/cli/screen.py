"""A list of films, laid out to fit the terminal. Rich is imported only when one is drawn."""

import sys
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

from movierec.api.rows import CheckedRow, Influence, ListedFilm
from movierec.cli.output import console, note_lines
from movierec.text import printable

if TYPE_CHECKING:
    from rich.text import Text

WATCHLIST_MARK = " [watchlist]"
MOST_DIRECTORS = 2
WIDEST = 120  # columns; beyond them, the eye loses its way from a title to its figures
LONGEST_TABLE = 200  # rows; Rich takes about a millisecond for each


class Entry(NamedTuple):
    number: str
    film: ListedFilm
    figures: str
    reason: str


class Page(NamedTuple):
    heading: str
    legend: str  # what the figures are
    entries: Sequence[Entry]

    def draw(self) -> None:
        if len(self.entries) > LONGEST_TABLE:
            print(printable(self.heading))
            sys.stdout.writelines(f"{printable(_one_line(entry))}\n" for entry in self.entries)
        else:
            _print([self._head(), *self._blocks(self.entries)])

    def draw_best_last(self, notes: Sequence[str]) -> None:
        """The first screenful comes last, so that it stays in view with these notes below it."""
        if not sys.stdout.isatty():
            return self.draw()
        room = self._room(notes, 1)  # for the shell's prompt
        blocks = self._blocks(self.entries[: max(room, 1)])
        if _fitting(blocks, room) >= len(self.entries):
            return self.draw()
        shown = max(_fitting(blocks, room - 1), 1)
        if rest := self.entries[shown:]:
            self._replace(heading="Further down the list", entries=rest).draw()
            print()
        _print([self._head(), *blocks[:shown]])
        if rest:
            console().print(f"Scroll up for {len(rest):,} more.", style="dim")
        return None

    def draw_screenful(self, fewest: int, notes: Sequence[str], reserved: int) -> int:
        """Draw as many as fit, and say how many. To fit `fewest`, all but the first are cut."""
        room, blocks = self._room(notes, reserved), self._blocks(self.entries)
        blocks = blocks[: max(_fitting(blocks, room), fewest)]
        # Lines are handed out in turns: the first film's, then every title, then the reasons.
        turns = sorted(
            (at and line, at) for at, block in enumerate(blocks) for line in range(len(block))
        )
        sizes = Counter(at for _, at in turns[: max(room, len(blocks[0]) + len(blocks) - 1)])
        for at, block in enumerate(blocks):
            if 1 < sizes[at] < len(block):
                block[sizes[at] - 1] = _cut(block[sizes[at] - 1])
        _print([self._head(), *(block[: sizes[at]] for at, block in enumerate(blocks))])
        return len(blocks)

    def _room(self, notes: Sequence[str], reserved: int) -> int:
        # A path is never broken, so the terminal may give a note's line several rows.
        rows = sum(-(-len(line) // console().width) for line in note_lines(*notes))
        return console().height - len(self._head()) - rows - reserved

    def _head(self) -> list[Text]:
        from rich.text import Text

        heading = Text(printable(self.heading), "bold")
        return _beside(heading, Text(self.legend, "dim"), _width())

    def _blocks(self, entries: Sequence[Entry]) -> list[list[Text]]:
        margin = max([2, *(len(entry.number) for entry in self.entries)])
        return [_block(entry, margin) for entry in entries]


def label(film: ListedFilm | Influence | CheckedRow) -> str:
    return printable(f"{film.title} ({film.year})" if film.year else film.title)


def facts(film: ListedFilm) -> str:
    minutes = [f"{film.runtime} min"] * bool(film.runtime)
    return printable(", ".join([*film.directors[:MOST_DIRECTORS], *minutes]))


def _block(entry: Entry, margin: int) -> list[Text]:
    """One film's lines. What does not fit beside the title goes below it."""
    from rich.style import Style
    from rich.text import Text

    film, width = entry.film, max(_width() - margin - 2, 1)
    link = f"https://www.imdb.com/title/{film.imdb_id}/" if film.imdb_id else None
    title = Text.assemble(
        (label(film), Style(bold=True, link=link)), (WATCHLIST_MARK * film.watchlist, "green")
    )
    figures, about = Text(printable(entry.figures), "yellow"), Text(facts(film), "dim")
    reason, below = Text(printable(entry.reason)), []
    if figures.cell_len > width // 2:
        figures, below = Text(), [figures]
    if about and title.cell_len + about.cell_len + figures.cell_len + 4 <= width:
        title.append("  ").append(about)
    elif about:
        reason.append(". " * bool(reason)).append(about)
    lines = _beside(title, figures, width)
    lines += [line for text in [reason, *below] if text for line in _wrapped(text, width)]
    numbers = [printable(entry.number), *[""] * (len(lines) - 1)]
    return [
        Text.assemble((f"{number:>{margin}}  ", "dim"), line)
        for number, line in zip(numbers, lines, strict=True)
    ]


def _beside(left: Text, right: Text, width: int) -> list[Text]:
    from rich.text import Text

    first, *rest = _wrapped(left, max(width - right.cell_len - 2 * bool(right), 1))
    gap = " " * (width - first.cell_len - right.cell_len) * bool(right)
    return [Text.assemble(first, gap, right), *rest]


def _wrapped(text: Text, width: int) -> list[Text]:
    lines = list(text.wrap(console(), width))
    for line in lines:
        line.rstrip()
    return lines


def _cut(line: Text) -> Text:
    """Ended after a word, with a sign that there was more."""
    start = _wrapped(line, _width() - 3)[0]
    return start[: len(start.plain.rstrip(".,;"))] + "..."


def _one_line(entry: Entry) -> str:
    film = entry.film
    named = ", ".join(filter(None, [label(film) + WATCHLIST_MARK * film.watchlist, facts(film)]))
    return f"{entry.number:>5}  {entry.figures}  {named}. {entry.reason}"


def _fitting(blocks: Sequence[Sequence[Text]], room: int) -> int:
    return sum(height <= room for height in accumulate(map(len, blocks)))


def _width() -> int:
    return min(console().width, WIDEST)


def _print(blocks: Iterable[Sequence[Text]]) -> None:
    console().print(*(line for block in blocks for line in block), sep="\n", soft_wrap=True)
