"""Questions about a path, where the methods of Path would raise needlessly or hide a failure."""

from os.path import expanduser, realpath
from pathlib import Path


def expanded(path: Path | str) -> Path:
    return Path(expanduser(path))  # noqa: PTH111  # the method raises on "~nobody"


def resolved(path: Path) -> Path:
    return Path(realpath(path))  # the method raises on a loop of links


def exists(path: Path) -> bool:
    """Raises where it may not look. The method says no, and a user's file would be passed over."""
    try:
        path.stat()
    except FileNotFoundError, NotADirectoryError:
        return False
    return True


def is_file(path: Path) -> bool:
    return exists(path) and path.is_file()


def is_dir(path: Path) -> bool:
    return exists(path) and path.is_dir()
