"""A record as raw arrays that are mapped into memory: large, but opened at once.

The file holds the arrays, then the record's pickle, then that pickle's offset, then a checksum.
"""

import io
import math
import mmap
import os
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from xxhash import xxh3_64

from movierec.arrays import Array
from movierec.errors import MovierecError
from movierec.storage import records
from movierec.storage.atomic import replacing
from movierec.storage.records import StoredFormat

ALIGNMENT = 64
WORD = 8
CHUNK = 1 << 18
LARGE = 16 << 20  # bytes; a smaller file is summed in a few milliseconds
SETTLED = 2  # seconds; some file systems keep times no finer


def save[Record: Struct](path: Path, record: Record, form: StoredFormat[Record]) -> None:
    checksum = xxh3_64()
    with replacing(path) as file:

        def write(data: bytes | memoryview) -> int:
            offset = file.tell()
            checksum.update(data)
            file.write(data)
            return offset

        def encode(array: Array) -> dict[str, Any]:
            write(bytes(-file.tell() % ALIGNMENT))
            offset = write(np.ascontiguousarray(array).reshape(-1).view(np.uint8).data)
            return {"dtype": array.dtype.str, "shape": array.shape, "offset": offset}

        write(write(b"".join(records.dump(record, form, encode))).to_bytes(WORD))
        file.write(checksum.digest())


def load[Record: Struct](path: Path, form: StoredFormat[Record]) -> Record:
    """The record, with read-only arrays."""
    with records.reading(path, form), path.open("rb") as file:
        memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        if _checksum(path, file, len(memory) - WORD) != memory[-WORD:]:
            raise ValueError("its checksum is wrong")

        def decode(plain: dict[str, Any]) -> Array:
            dtype, shape = records.numeric(plain["dtype"]), plain["shape"]
            return np.frombuffer(memory, dtype, math.prod(shape), plain["offset"]).reshape(shape)

        start = int.from_bytes(memory[-2 * WORD : -WORD])
        return records.load(io.BytesIO(memory[start:]), form, decode)


def fingerprint(path: Path) -> str:
    """Changes whenever the file's contents do."""
    with path.open("rb") as file:
        return _checksum(path, file, path.stat().st_size).hex()


def stamp(path: Path) -> str:
    """A saved file's own checksum, which identifies it without reading it all."""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - WORD, 0))
        return file.read().hex() or "empty"


def cached[Record: Struct](
    path: Path, key: str, record: type[Record], build: Callable[[], Record]
) -> Record:
    """What `build` returns, kept at `path` until `key` or movierec's code changes."""
    form = StoredFormat(f"cache of {key} by {_code_key()}", 1, record, "delete it")
    with suppress(MovierecError):
        return load(path, form)
    built = build()
    # A cache only saves time, so a full disk or a read-only home is no reason to stop.
    with suppress(MovierecError):
        save(path, built, form)
        return load(path, form)  # which holds in memory only what is then read
    return built


@cache
def _code_key() -> str:
    """Of the source, since installs from git differ under one version number."""
    package = Path(__file__).parent.parent
    files = sorted(file for kind in ("*.py", "*.csv") for file in package.rglob(kind))
    return xxh3_64(b"".join(file.read_bytes() for file in files)).hexdigest()


def _checksum(path: Path, file: io.BufferedReader, size: int) -> bytes:
    """Of the first `size` bytes. A large file's is kept beside it until it is next written to."""
    if size < LARGE:
        return _summed(file, size)
    stat, memo = os.fstat(file.fileno()), path.with_name(f".{path.name}.sum")
    state = f"{size} {stat.st_ino} {stat.st_mtime_ns} {stat.st_ctime_ns} ".encode()
    with suppress(OSError):
        if (kept := memo.read_bytes())[:-WORD] == state:
            return kept[-WORD:]
    settled = time.time() - stat.st_ctime > SETTLED
    checksum = _summed(file, size)
    if settled:
        with suppress(MovierecError), replacing(memo) as out:
            out.write(state + checksum)
    return checksum


def _summed(file: io.BufferedReader, size: int) -> bytes:
    # Reading, unlike touching the mapping, does not count the whole file as resident memory.
    checksum, chunk = xxh3_64(), memoryview(bytearray(CHUNK))
    while count := file.readinto(chunk[: max(size, 0)]):
        checksum.update(chunk[:count])
        size -= count
    return checksum.digest()
