"""A record as an lzma pickle: small and portable, but slow to open."""

import io
import lzma
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.parallel import in_parallel
from movierec.storage import records
from movierec.storage.atomic import replacing
from movierec.storage.records import StoredFormat

# Weights are nearly noise to lzma: higher presets take several times as long and gain little.
PRESET = 0
PIECE = 4 << 20
NARROWER = {"f": ("<f2",), "i": ("u1", "<u2", "<i4")}
MAX_PACKING = 100  # a model shrinks to about half


class _Unpacking(lzma.LZMAFile):
    """Stops early in a small file that would unpack to fill the memory."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._limit = MAX_PACKING * path.stat().st_size + PIECE

    def readinto(self, buffer: Any) -> int:
        if self.tell() > self._limit:
            raise ValueError("it unpacks to too much")
        return super().readinto(buffer[:PIECE])


def save[Record: Struct](path: Path, record: Record, form: StoredFormat[Record]) -> None:
    # Streams laid end to end are still one xz file.
    pieces = (
        memoryview(part)[start : start + PIECE]
        for part in records.dump(record, form, _encode)
        for start in range(0, len(part), PIECE)
    )
    with replacing(path) as file:
        file.writelines(in_parallel(partial(lzma.compress, preset=PRESET), pieces))


def load[Record: Struct](path: Path, form: StoredFormat[Record]) -> Record:
    with records.reading(path, form), io.BufferedReader(_Unpacking(path)) as file:
        record = records.load(file, form, _decode)
        file.read()  # lzma verifies its checksum only at the end of the stream
        return record


def _encode(array: Array) -> dict[str, Any]:
    stored = np.ascontiguousarray(_narrowest(array))
    # Like bytes side by side compress far better than whole numbers do.
    planes = stored.reshape(-1).view(np.uint8).reshape(-1, stored.itemsize).T
    return {
        "dtype": array.dtype.str,
        "shape": array.shape,
        "stored_as": stored.dtype.str,
        "byte_planes": planes.tobytes(),
    }


def _decode(plain: dict[str, Any]) -> Array:
    stored_as = records.numeric(plain["stored_as"])
    planes = np.frombuffer(plain["byte_planes"], np.uint8).reshape(stored_as.itemsize, -1)
    stored = np.stack(list(planes), axis=1).view(stored_as).reshape(plain["shape"])
    return stored.astype(records.numeric(plain["dtype"]), copy=False)


def _narrowest(array: Array) -> Array:
    """The array in the smallest type that changes none of its values."""
    with np.errstate(over="ignore"):
        for dtype in NARROWER.get(array.dtype.kind, ()):
            if np.array_equal(narrow := array.astype(dtype), array):
                return narrow
    return array
