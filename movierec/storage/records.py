"""Records of arrays as pickles of builtins alone, each stamped with its format and version."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import SimpleNamespace
from typing import IO, Any, NamedTuple, NoReturn

import msgspec
import numpy as np

from movierec.arrays import Array
from movierec.errors import MovierecError

Fields = dict[str, Any]


class StoredFormat[Record: msgspec.Struct](NamedTuple):
    """A kind of stored file. `remedy` tells the user how to replace one that cannot be read."""

    name: str
    version: int
    record: type[Record]
    remedy: str
    # From each older version's fields to the next one's, starting at version 1.
    migrations: tuple[Callable[[Fields], Fields], ...] = ()


class _BuiltinsUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError("it holds more than plain data")


def dump[Record: msgspec.Struct](
    record: Record, form: StoredFormat[Record], encode: Callable[[Array], object]
) -> list[bytes]:
    """The record's pickle, in parts. `encode` stands a builtin in for each array."""
    plain = msgspec.to_builtins(record, enc_hook=encode, builtin_types=(bytes,))
    parts: list[bytes] = []  # large values arrive as they are, where `dumps` would copy them
    stored = {"format": form.name, "version": form.version, "record": plain}
    pickle.dump(stored, SimpleNamespace(write=parts.append), 5)
    return parts


def load[Record: msgspec.Struct](
    file: IO[bytes], form: StoredFormat[Record], decode: Callable[[Any], Array]
) -> Record:
    """The inverse of `dump`. It can neither import nor call anything that the file names."""
    stored = _BuiltinsUnpickler(file).load()
    if not isinstance(stored, dict) or stored.get("format") != form.name:
        raise ValueError("it holds something else")
    if stored["version"] > form.version:
        raise _NewerFormatError
    fields = _with_arrays(stored["record"], decode)
    for migrate in form.migrations[stored["version"] - 1 :]:
        fields = migrate(fields)
    return convert(fields, form.record)


def convert[Record: msgspec.Struct](fields: Fields, record: type[Record]) -> Record:
    """The record with these fields, which may hold arrays and other records."""
    return msgspec.convert(fields, record, dec_hook=lambda _, array: array)


def _with_arrays(plain: Any, decode: Callable[[Any], Array]) -> Any:
    if not isinstance(plain, dict):
        return plain
    if "dtype" in plain:
        return decode(plain)
    return {name: _with_arrays(value, decode) for name, value in plain.items()}


def numeric(dtype: str) -> np.dtype[Any]:
    """The type that a file names, if it is a plain number."""
    if np.dtype(dtype).kind not in "biuf":
        raise ValueError("it holds more than plain data")
    return np.dtype(dtype)


class _NewerFormatError(Exception):
    pass


@contextmanager
def reading(path: Path, form: StoredFormat[Any]) -> Iterator[None]:
    """Turn every way in which a stored file can be wrong into one message with a next step."""
    try:
        yield
    except _NewerFormatError:
        raise MovierecError(
            f"{path} was written by a newer movierec. Upgrade movierec, or {form.remedy}."
        ) from None
    except MemoryError:
        # A damaged pickle may ask for any amount, so the cause cannot be told.
        raise MovierecError(
            f"{path} does not fit in memory, or is damaged. Close other programs, or {form.remedy}."
        ) from None
    except OSError as error:
        raise MovierecError(
            f"Cannot read {path}: {error.strerror}. Put that right, or move it away."
        ) from error
    # A damaged pickle can raise nearly any exception.
    except Exception as error:
        raise MovierecError(
            f"{path} is damaged, or is not a movierec {form.name}. To replace it, {form.remedy}."
        ) from error
