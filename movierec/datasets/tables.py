"""Tables too large to hold as text, read a chunk at a time however they were saved."""

import re
from collections.abc import Iterator
from typing import Literal

import numpy as np
import pandas as pd
from msgspec import Struct

from movierec.arrays import Array
from movierec.datasets.sources import Source
from movierec.datasets.tally import Progress
from movierec.errors import MovierecError
from movierec.text import Row, detect, find_header, find_separator, top_rows

SAMPLE_BYTES = 8 << 20  # the whole of any movies.csv
CHUNK_ROWS = 50_000  # larger ones cost more in fresh memory than they save in calls
NOT_ASCII = bytes(range(128, 256))
SURPLUS = "surplus cell"
DOTTED_THOUSANDS, DECIMAL_COMMA = re.compile(r"\b[1-9]\d{0,2}\.\d{3}\b"), re.compile(r'"\d+,\d+"')
# No thousands mark follows four digits, so this is a whole number written with three decimals.
THREE_DECIMALS = re.compile(r"\d{4}\.000\b")
LONG_ROW = re.compile(r"Expected \d+ fields in (line \d+).*")
MAX_ID = 2**53  # the last whole number that a float tells from the next


class Schema(Struct, frozen=True):
    """What to read from a file. Headings are in lower case, without spaces or punctuation."""

    required: tuple[str, ...]
    optional: tuple[str, ...] = ()
    text: tuple[str, ...] = ()  # the columns that are never numbers, even if they look so
    megabytes: int = 100

    def chunks(self, source: Source, progress: Progress = lambda _: None) -> Iterator[pd.DataFrame]:
        """The rows that are not blank, with empty cells and absent columns as NaN."""
        source.limit(self.megabytes)
        source = source.as_csv()
        with source.open() as file:
            head = file.read(SAMPLE_BYTES)
            # A character that the sample cuts in two would make UTF-8 look like something else.
            head = head.rstrip(NOT_ASCII) if file.read(1) else head
            sample = detect(head, str(source))
            skipped, separator, headings = self._header(str(sample), source)
            dotted = _has_dotted_thousands(str(sample), separator)
            file.seek(0)
            try:
                for chunk in pd.read_csv(
                    file,
                    encoding=sample.encoding.replace("_", "-"),
                    sep=separator,
                    skiprows=skipped,
                    names=[*headings, SURPLUS],
                    dtype=dict.fromkeys(headings if dotted else self.text, object),
                    keep_default_na=False,
                    na_values=[""],
                    skipinitialspace=True,
                    low_memory=False,
                    chunksize=CHUNK_ROWS,
                ):
                    _refuse_surplus(chunk, source)
                    yield chunk.dropna(how="all").reindex(columns=self.required + self.optional)
                    progress(file.tell() / source.size)
            except (pd.errors.ParserError, UnicodeError) as error:
                cause = str(error).rpartition("C error: ")[2].strip()
                cause = LONG_ROW.sub(r"\1 has more cells than its header", cause)
                raise MovierecError(f"{source} is not a well-formed table: {cause}.") from error

    def read(self, source: Source | None) -> pd.DataFrame:
        """The whole table, which has no rows if there is no such file."""
        if source is None:
            return pd.DataFrame(columns=self.required + self.optional)
        return pd.concat(self.chunks(source), ignore_index=True)

    def _header(self, sample: str, source: Source) -> tuple[int, str, list[str]]:
        """How many rows end with the header, its separator, and a name for each column."""
        separator = find_separator(sample, self._fits)
        rows = top_rows(sample, separator)
        if (header := find_header(rows, self._fits)) is None:
            first = sample.strip()[:60].splitlines()
            raise MovierecError(
                f"{source} needs a header with the columns {', '.join(self.required)}, but "
                + (f"starts with {first[0]!r}." if first else "is empty.")
            )
        headings, wanted = _keys(rows[header]), self.required + self.optional
        if twice := [name for name in wanted if headings.count(name) > 1]:
            raise MovierecError(f"{source} has two columns called {twice[0]}. Remove one.")
        names = [name if name in wanted else str(place) for place, name in enumerate(headings)]
        return header + 1, separator, names

    def _fits(self, row: Row) -> bool:
        return set(self.required) <= set(_keys(row))


def _keys(row: Row) -> list[str]:
    return [re.sub(r"[\W_]", "", cell.lower()) for cell in row]


def numbers(column: pd.Series) -> Array:
    """Floats, written with a decimal point or comma; NaN where a cell is not a number."""
    if column.dtype.kind not in "iuf":
        column = pd.to_numeric(texts(column, "NFKC").str.replace(",", "."), errors="coerce")
    return column.to_numpy(np.float64)


def whole_numbers(column: pd.Series) -> Array:
    """Ids and counts, with or without thousands marks; -1 where a cell is neither."""
    if column.dtype.kind == "i":
        return np.maximum(column.to_numpy(np.int64), -1)
    if column.dtype.kind not in "uf":
        column = texts(column).str.replace(r"^tt|[,.'\s](?=\d{3}\b)", "", regex=True)
    values = numbers(column)
    whole = (values >= 0) & (values < MAX_ID) & (values == np.floor(values))
    return np.where(whole, values, -1).astype(np.int64)


def texts(column: pd.Series, form: Literal["NFC", "NFKC"] = "NFC") -> pd.Series[str]:
    cells = column.astype(object).fillna("").astype(str)
    return cells.str.normalize(form).str.replace("\N{NO-BREAK SPACE}", " ").str.strip()


def _has_dotted_thousands(sample: str, separator: str) -> bool:
    """Whether 1.000 may be a thousand, which pandas would read as one."""
    continental = separator != "," or DECIMAL_COMMA.search(sample)
    dotted = continental and DOTTED_THOUSANDS.search(sample)
    return bool(dotted and not THREE_DECIMALS.search(sample))


def _refuse_surplus(chunk: pd.DataFrame, source: Source) -> None:
    # Given a first row longer still, pandas makes an index of its leading cells.
    overlong = chunk[SURPLUS].notna().to_numpy() | (not isinstance(chunk.index, pd.RangeIndex))
    if overlong.any():
        cells = ", ".join(texts(chunk[overlong].iloc[0].dropna()))
        raise MovierecError(
            f"{source} has a row with more cells than its header: {cells[:80]!r}. "
            "Put quotes around any cell that holds the separator."
        )
