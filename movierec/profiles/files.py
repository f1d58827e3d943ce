"""The files of an export, whether it is one file, a folder or a zip."""

import io
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from msgspec import Struct

from movierec.errors import MovierecError

MOST_BYTES = 64 * 2**20
MOST_FILES = 2000
ZIP_SIGNATURE = b"PK"
WORKBOOK = "xl/workbook.xml"

CLUTTER = re.compile(r"(^|/)(\.|~\$|__macosx/|readme|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
# What Letterboxd and Trakt export beside a person's ratings, viewings and watchlist.
EXTRAS = re.compile(
    r"""(^|/)(
        (deleted|orphaned|lists)/[^/]*(/[^/]*)?\.csv
        | (profile|comments|likes/reviews|likes/lists)\.csv
        | (user|network|comments|notes|likes|collection|hidden|(watched[-/])+playback)[-/.].*json
        | lists[-/](lists?|collaborations)\b.*\.json
    )$""",
    re.IGNORECASE | re.VERBOSE,
)


class File(Struct, frozen=True):
    name: str
    data: bytes
    unpacked_size: int = 0  # of a workbook, which is a zip that stays whole


def listing(folder: Path) -> list[Path]:
    """The files in a folder that may hold someone's films, in order of name."""
    found = sorted(path for path in folder.rglob("*") if _wanted(path.relative_to(folder)))
    return [path for path in found if path.is_file()]


def read_files(path: Path) -> Iterator[File]:
    """The file itself, or those that it holds. Nothing is unpacked to the disk."""
    paths = listing(path) if path.is_dir() else [path]
    _check_size(path, len(paths), sum(each.stat().st_size for each in paths))
    size = 0
    for each in paths:
        with each.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)  # a pipe has no size
        name = each.relative_to(path).as_posix() if path.is_dir() else each.name
        for file in _unpack(File(name, data)):
            size += file.unpacked_size or len(file.data)
            _check_size(path, 1, size)
            yield file


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except MovierecError:
        raise
    # Each layer of a damaged zip or workbook raises exceptions of its own.
    except Exception as error:
        raise MovierecError(
            f"{name} is damaged, cut short or locked. Download or save it again."
        ) from error


def _unpack(file: File, nested: bool = False) -> Iterator[File]:
    if not (file.data.startswith(ZIP_SIGNATURE) and b"\0" in file.data[:32]):
        yield file
        return
    with unpacking(file.name), zipfile.ZipFile(io.BytesIO(file.data)) as archive:
        members = archive.infolist()
        size = sum(member.file_size for member in members)
        _check_size(file.name, len(members), size)
        if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
            raise MovierecError(f"{file.name} is packed in an unusual way. Unpack it first.")
        if WORKBOOK in archive.namelist():
            yield File(file.name, file.data, size)
            return
        if nested:
            raise MovierecError(f"{file.name} is a zip inside a zip. Unpack the outer one first.")
        for member in sorted(members, key=lambda member: member.filename):
            name = member.filename.replace("\\", "/")
            if not name.endswith("/") and _wanted(PurePath(name)):
                with archive.open(member) as stream:
                    data = stream.read(member.file_size + 1)
                yield from _unpack(File(f"{file.name}/{name}", data), nested=True)


def _wanted(path: PurePath) -> bool:
    return not (CLUTTER.search(path.as_posix()) or EXTRAS.search(path.as_posix()))


def _check_size(name: object, files: int, size: int) -> None:
    if files > MOST_FILES or size > MOST_BYTES:
        raise MovierecError(
            f"{name} is too large for an export: "
            f"the limits are {MOST_FILES:,} files and {MOST_BYTES >> 20} MB unpacked."
        )
