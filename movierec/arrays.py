"""The few array shapes that movierec shares, on NumPy alone so that answering starts quickly."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64_intdigest

Array = np.ndarray[Any, np.dtype[Any]]
BUNDLE = 8
UNIT_STEP = 1 / 127  # fits numbers from -1 to 1 into a byte
WIDENED_ROWS = 2048  # turned into floats at a time, which then stay in the processor's cache


def top_k(scores: Array, k: int | None = None) -> Array:
    """Positions of the k highest scores, best first, with ties in their own order."""
    if k is None or not 0 < k < len(scores):
        return np.argsort(-scores, kind="stable")[:k]
    contenders = np.flatnonzero(scores >= np.partition(scores, -k)[-k])
    return contenders[np.argsort(-scores[contenders], kind="stable")[:k]]


def top_columns(scores: Array, k: int) -> Array:
    """The columns of each row's k highest scores, in no particular order."""
    k, bundles = min(k, scores.shape[1]), scores.shape[1] // BUNDLE
    if bundles < 3 * k:
        return _top_columns(scores, k)
    # The k highest lie in the k bundles with the highest peaks, which are far quicker to find.
    peaks = scores[:, : BUNDLE * bundles].reshape(len(scores), BUNDLE, bundles).max(axis=1)
    best, rest = _top_columns(peaks, k), np.arange(BUNDLE * bundles, scores.shape[1])
    bundled = [best + place * bundles for place in range(BUNDLE)]
    columns = np.hstack([*bundled, np.tile(rest, (len(scores), 1))])
    rows = np.arange(len(scores))[:, None]
    top: Array = columns[rows, _top_columns(scores[rows, columns], k)]
    return top


def _top_columns(scores: Array, k: int) -> Array:
    return np.argpartition(scores, -k, axis=1)[:, -k:]


def blocks(size: int, step: int) -> list[slice]:
    return [slice(start, min(start + step, size)) for start in range(0, size, step)]


def lookup(keys: Array, wanted: Array) -> Array:
    """The position of each wanted value in the sorted `keys`, or -1."""
    if not len(keys):
        return np.full(wanted.shape, -1)
    positions = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
    return np.where(keys[positions] == wanted, positions, -1)


def unit_rows(matrix: Array) -> Array:
    """Rows scaled to length one, so that their dot products are cosines."""
    unit: Array = matrix / np.linalg.norm(matrix, axis=-1, keepdims=True).clip(min=1e-12)
    return unit


def half_precision(values: Array) -> Array:
    """Weights rounded so that storing them in 16 bits loses nothing more."""
    return np.ascontiguousarray(values, np.float16).astype(np.float32)


def coarse(values: Array) -> Array:
    """Weights rounded to within 1%, which no list shows and which makes them compress."""
    mantissas, exponents = np.frexp(np.asarray(values, np.float32))
    return half_precision(np.ldexp(np.round(mantissas * 128) / 128, exponents))


def hashes(texts: Iterable[str]) -> Array:
    """A number for each text, by which it can be looked up in a sorted array."""
    return np.array([xxh3_64_intdigest(text.encode()) for text in texts], np.uint64)


class Texts(Struct, frozen=True):
    """Many strings in one buffer, so that reading one does not decode them all."""

    utf8: Array
    starts: Array

    @classmethod
    def of(cls, texts: Iterable[str]) -> Self:
        joined = "".join(text.replace("\0", " ") + "\0" for text in texts)
        utf8 = np.frombuffer(joined.encode(errors="replace"), np.uint8)
        return cls(utf8, np.append(0, np.flatnonzero(utf8 == 0) + 1))

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, position: int) -> str:
        return self.utf8[self.starts[position] : self.starts[position + 1] - 1].tobytes().decode()

    def tolist(self) -> list[str]:
        return self.utf8.tobytes().decode().split("\0")[:-1]


class SparseRows(Struct, frozen=True):
    """Compressed sparse rows: row r holds the entries from `starts[r]` up to `starts[r + 1]`."""

    starts: Array
    columns: Array
    values: Array
    width: int

    @classmethod
    def of(cls, matrix: Any) -> Self:
        """From a SciPy sparse matrix."""
        rows = matrix.tocsr()
        return cls(rows.indptr, rows.indices, rows.data, int(rows.shape[1]))

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        """The row of each entry."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.sizes)

    def row(self, row: int) -> tuple[Array, Array]:
        """The columns and values of one row."""
        entries = slice(self.starts[row], self.starts[row + 1])
        return self.columns[entries], self.values[entries]

    def owners_of(self, entries: Array) -> Array:
        """The rows of a few entries, without a pass over them all."""
        return np.searchsorted(self.starts, entries, "right") - 1

    def take(self, rows: Array) -> SparseRows:
        sizes = self.starts[rows + 1] - self.starts[rows]
        starts = np.append(0, np.cumsum(sizes))
        entries = np.arange(starts[-1])
        entries += np.repeat(self.starts[rows] - starts[:-1], sizes)
        return SparseRows(starts, self.columns.take(entries), self.values.take(entries), self.width)

    def padded(self, rows: int) -> SparseRows:
        """With empty rows added, up to this many."""
        starts = np.pad(self.starts, (0, max(rows - len(self), 0)), "edge")
        return SparseRows(starts, self.columns, self.values, self.width)

    def as_scipy(self) -> Any:
        from scipy import sparse

        # SciPy would widen every column number to match 64-bit starts.
        parts = self.values.astype(np.float32, copy=False), self.columns, self.starts.astype("i4")
        return sparse.csr_array(parts, (len(self), self.width))

    def with_values(self, values: Array) -> SparseRows:
        return SparseRows(self.starts, self.columns, values, self.width)

    def binary(self) -> SparseRows:
        """With a one for every entry."""
        return self.with_values(np.ones(len(self.columns), np.float32))

    def total(self, weights: Array | None = None) -> Array:
        """The sum of the rows, each times its weight, as one dense row."""
        values = self.values if weights is None else self.values * np.repeat(weights, self.sizes)
        total = np.zeros(self.width, np.float32)
        np.add.at(total, self.columns, values.astype(np.float32, copy=False))
        return total

    def counts(self) -> Array:
        """How many rows have each column. `bincount` would first widen every entry to 64 bits."""
        counts = np.zeros(self.width, np.int64)
        np.add.at(counts, self.columns, 1)
        return counts

    def dot(self, vector: Array) -> Array:
        """Each row's dot product with a dense vector."""
        products = np.append(self.values * vector[self.columns], np.float32(0))
        return np.where(self.sizes > 0, np.add.reduceat(products, self.starts[:-1]), 0)


class Vectors(Struct, frozen=True):
    """A row for each film, in single bytes, since there may be a million of them.

    The last row also stands for every later film.
    """

    steps: Array
    step: float

    @classmethod
    def of(cls, rows: Array, step: float = UNIT_STEP) -> Self:
        return cls(np.rint(rows / step).clip(-127, 127).astype(np.int8), step)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        first, *others = parts
        return cls(np.concatenate([part.steps for part in (first, *others)]), first.step)

    def take(self, films: Array) -> Array:
        return self.steps.take(films, axis=0, mode="clip") * np.float32(self.step)

    def dot(self, vectors: Array, films: Array) -> Array:
        """Vectors × films."""
        dots = np.zeros((len(vectors), len(films)), np.float32)
        scaled = (self.step * vectors).astype(np.float32)
        for block in blocks(len(films), WIDENED_ROWS) if vectors.any() else ():
            rows = self.steps.take(films[block], axis=0, mode="clip")
            dots[:, block] = scaled @ rows.astype(np.float32).T
        return dots
