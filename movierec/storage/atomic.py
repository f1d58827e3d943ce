"""Writing a file so that it is either the old one or the whole new one."""

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from math import inf
from pathlib import Path
from typing import BinaryIO, cast

from movierec.errors import MovierecError
from movierec.storage.paths import exists

PREFIX = ".movierec-"
ABANDONED = 3600  # seconds since a partial file was last written to


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Names the file, which the system does not when a disk is full."""
    try:
        yield
    except OSError as error:
        raise MovierecError(f"Cannot write {path}: {error.strerror}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only if the block ends well. The last to end wins."""
    from boltons.fileutils import atomic_save

    partial = path.with_name(f"{PREFIX}{os.urandom(8).hex()}.partial")
    with writing(path), ExitStack() as closing:
        path.parent.mkdir(parents=True, exist_ok=True)
        # A private file stays private. Its owner is never shut out, or a cache could not mend.
        mode = path.stat().st_mode & 0o777 | 0o600 if exists(path) else None
        # If the disk fills at the last flush, boltons neither closes nor removes its file.
        closing.callback(partial.unlink, missing_ok=True)
        with atomic_save(str(path), part_file=partial.name, file_perms=mode) as file:
            yield closing.enter_context(cast("BinaryIO", file))
    _sweep(path.parent, ABANDONED)


@contextmanager
def exclusive(folder: Path, patience: float = 0) -> Iterator[None]:
    """Keep other writers out of a folder, and clear away what killed ones left in it."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", timeout=patience)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise MovierecError(f"Another movierec is writing to {folder}. Let it finish.") from None
    except OSError as error:
        raise MovierecError(f"Cannot write to {folder}: {error.strerror}.") from error
    try:
        _sweep(folder, -inf)
        yield
    finally:
        lock.release()


def _sweep(folder: Path, seconds: float) -> None:
    """Remove the partial files that have been idle for so long."""
    for leftover in folder.glob(f"{PREFIX}*.partial"):
        with suppress(OSError):
            if time.time() - leftover.stat().st_mtime > seconds:
                leftover.unlink()
