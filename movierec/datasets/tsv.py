"""IMDb's kind of table: tabs, no quoting, an id first, and gigabytes of rows that are not wanted.

Rows are chosen and parsed as bytes, by NumPy. Making strings of them takes ten times as long.
"""

import gzip
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from pathlib import Path
from typing import IO, cast

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from zlib_ng import gzip_ng, zlib_ng

from movierec.arrays import Array, lookup
from movierec.datasets.tally import NO_ID, Progress, Tally
from movierec.errors import MovierecError
from movierec.parallel import in_parallel

BLOCK_BYTES = 2 << 20
LONGEST_LINE = 1 << 20
MOST_DIGITS = 9
PADDING = bytes(32)  # so that looking ahead from the last cell stays inside the block
TAB, NEWLINE, ZERO = b"\t\n0"
RAGGED = "skipped: it has more or fewer cells than the header"
DAMAGE = (UnicodeError, EOFError, gzip.BadGzipFile, cast(type[Exception], zlib_ng.error))


class DamagedError(MovierecError):
    """The file is not what was published, so that fetching it again may help."""

    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} is damaged, or is not in UTF-8. Download it again.")
        self.path = path


class Block:
    """Some whole lines of a file, as the rows that are sound."""

    def __init__(self, lines: bytes, header: list[str]) -> None:
        self.header = header
        self.data, starts, ends = _split(lines)
        tabs = np.flatnonzero(self.data == TAB)
        first_tabs = np.searchsorted(tabs, starts)
        ragged = np.diff(first_tabs, append=len(tabs)) != len(header) - 1
        ids = _ids(self.data, starts)
        filled = ends > starts
        self.faults = {NO_ID: filled & (ids < 0), RAGGED: filled & ragged}
        sound = (ids >= 0) & ~ragged
        self.ids = ids[sound]
        inner = tabs[first_tabs[sound, None] + np.arange(len(header) - 1)]
        self.edges = np.column_stack([starts[sound] - 1, inner, ends[sound]])

    def keep(self, mask: Array) -> None:
        self.ids, self.edges = self.ids[mask], self.edges[mask]

    def numbers(self, column: str) -> Array:
        """Whole numbers, or 0."""
        return _digits(self.data, self._cells(column)[0])[0]

    def decimals(self, column: str) -> Array:
        """Numbers to one decimal place, or 0."""
        wholes, ends = _digits(self.data, self._cells(column)[0])
        tenths = np.where(self.data[ends] == ord("."), self.data[ends + 1] - ZERO, 0)
        return np.asarray(wholes + tenths / 10, np.float32)

    def among(self, column: str, *words: str) -> Array:
        """A mask of the rows whose cell is one of these words."""
        starts, ends = self._cells(column)
        mask = np.zeros(len(starts), bool)
        for word in words:
            rows = np.flatnonzero(ends - starts == len(word))
            cells = sliding_window_view(self.data, len(word))[starts[rows]]
            mask[rows] |= cells.view(f"S{len(word)}")[:, 0] == word.encode()
        return mask

    def people(self, column: str) -> tuple[Array, Array]:
        """The row and the number of each id in cells such as nm0000112,nm0000233."""
        entries, rows = self._entries(column)
        marks = self.data[entries] == ord("n")
        return rows[marks], _digits(self.data, entries[marks] + 2)[0]

    def texts(self, column: str) -> Array:
        """Strings, which are empty for a null."""
        joined = self.data[self._entries(column)[0]].tobytes().decode().replace("\n", "\t")
        joined = unicodedata.normalize("NFC", joined).replace("\N{NO-BREAK SPACE}", " ")
        return np.array(joined.replace("\\N\t", "\t").split("\t")[:-1], object)

    def _cells(self, column: str) -> tuple[Array, Array]:
        at = self.header.index(column)
        return self.edges[:, at] + 1, self.edges[:, at + 1]

    def _entries(self, column: str) -> tuple[Array, Array]:
        """The place and row of each byte of a column, with the one that ends each cell."""
        starts, ends = self._cells(column)
        sizes = ends + 1 - starts
        rows = np.repeat(np.arange(len(sizes)), sizes)
        return np.arange(len(rows)) + (ends + 1 - np.cumsum(sizes))[rows], rows


def read_tsv[Part](
    path: Path,
    columns: tuple[str, ...],
    parse: Callable[[Block], Part],
    wanted: Array | None,
    tally: Tally,
    progress: Progress,
) -> Iterator[Part]:
    """What `parse` makes of each block of the rows whose ids are in `wanted`, which is sorted."""

    def work(lines: bytes) -> tuple[dict[str, Array], Part]:
        rows = Block(lines if wanted is None else _chosen(lines, wanted), header)
        return rows.faults, parse(rows)

    with (
        path.open("rb") as stored,
        gzip_ng.open(stored) if path.suffix == ".gz" else nullcontext(stored) as file,
    ):
        try:
            header = file.readline(LONGEST_LINE).decode("utf-8-sig").rstrip().split("\t")
            if header[0] != columns[0] or not set(columns) <= set(header):
                raise MovierecError(
                    f"{path} should have the columns {', '.join(columns)}, but starts with "
                    f"{' '.join(header)[:100]!r}. If IMDb has changed them, upgrade movierec."
                )
            for faults, part in in_parallel(work, _blocks(file)):
                tally.sift(path.name.removesuffix(".gz"), faults)
                progress(stored.tell() / path.stat().st_size)
                yield part
        except DAMAGE as error:
            raise DamagedError(path) from error


def _blocks(file: IO[bytes]) -> Iterator[bytes]:
    """Whole lines, and one blank one at the end, so that even an empty table has a block."""
    while block := file.read(BLOCK_BYTES):
        block += file.readline(LONGEST_LINE)
        block += b"" if block.endswith(b"\n") else b"\n"
        yield block.replace(b"\r\n", b"\n") if b"\r" in block else block
    yield b"\n"


def _split(lines: bytes) -> tuple[Array, Array, Array]:
    """The bytes, and where each line starts and ends."""
    data = np.frombuffer(lines + PADDING, np.uint8)
    ends = np.flatnonzero(data == NEWLINE)
    return data, np.append(0, ends + 1)[:-1], ends


def _chosen(lines: bytes, wanted: Array) -> bytes:
    """The lines with these ids, and any with none, so that they are counted."""
    data, starts, _ = _split(lines)
    ids = _ids(data, starts)
    changes = np.flatnonzero(np.diff(ids, prepend=-2))  # a title's lines come together
    chosen = (lookup(wanted, ids[changes]) >= 0) | (ids[changes] < 0)
    turns = np.flatnonzero(np.diff(chosen, prepend=False, append=False))
    runs = np.append(starts[changes], len(lines))[turns].reshape(-1, 2)
    return b"".join([lines[start:end] for start, end in runs.tolist()])


def _ids(data: Array, starts: Array) -> Array:
    """The numbers of the ids, such as tt0113189, that start lines; or -1."""
    numbers, ends = _digits(data, starts + 2)
    return np.where((data[ends] == TAB) & (numbers > 0), numbers, -1)


def _digits(data: Array, starts: Array) -> tuple[Array, Array]:
    """The number that starts at each place, and where it ends."""
    numbers, sizes = np.zeros(len(starts), np.int32), np.zeros(len(starts), np.uint8)
    going = np.ones(len(starts), bool)
    for place in range(MOST_DIGITS):
        digits = data[place:].take(starts) - np.uint8(ZERO)
        going &= digits < 10
        if not going.any():
            break
        numbers = np.where(going, numbers * 10 + digits, numbers)
        sizes += going
    return numbers, starts + sizes
