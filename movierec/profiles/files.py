"""The files of an export, whether it is one file, a folder or a zip."""

import io
import os
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePath

from msgspec import Struct

from movierec.datasets.sources import refuse_odd_packing
from movierec.errors import MovierecError
from movierec.storage.paths import exists, is_dir

LIMITS = {"files": 2000, "bytes": 64 * 2**20, "rows": 2_000_000, "cells": 10_000_000}
# What starts a row or a cell in CSV, JSON or a workbook, so that they are counted unparsed.
ROW_MARKS = (b"\n", b"\r", b"<row")
CELL_MARKS = (b"\t", b";", b",", b"|", b"[", b"{", b"<c")
ZIP_SIGNATURE = b"PK"
WORKBOOK = "xl/workbook.xml"

CLUTTER = re.compile(r"(^|/)(\.|~\$|__macosx/|readme|thumbs\.db$|desktop\.ini$)", re.IGNORECASE)
# What services export beside a person's ratings, viewings and watchlist.
EXTRAS = re.compile(
    r"""(^|/)(
        (deleted|orphaned|lists)/[^/]*(/[^/]*)?\.csv
        | (profile|comments|likes/reviews|likes/lists)\.csv
        | (user|network|comments|notes|likes|collection|(watched[-/])+playback)[-/.].*json
        | hidden[-/.](?!(hidden-)?recommendations).*json
        | lists[-/](lists?|collaborations)\b.*\.json
        | (?-i:ACCOUNT|CLICKSTREAM|CUSTOMER_SERVICE|DEVICES|GAMES|IP_ADDRESSES|MESSAGES|PROFILES
            |PAYMENT_AND_BILLING|SOCIAL_MEDIA_CONNECTIONS|SURVEYS)/.*
        | content_interaction/(?!viewingactivity|ratings|mylist).*
        | (indicatedpreferences|interactivetitles|playbackrelatedevents|searchhistory)\.csv
    )$""",
    re.IGNORECASE | re.VERBOSE,
)


class File(Struct, frozen=True):
    """A file in memory. Its name appears in messages, and may say that it is a watchlist."""

    name: str
    data: bytes
    xml: bytes = b""  # all that a workbook holds: it is a zip that stays whole


def export_files(folder: Path) -> list[Path]:
    """The files in a folder that may hold someone's films, in order of name, and so of download."""

    def refuse(error: OSError) -> None:
        raise MovierecError(
            f"Cannot read {error.filename}: {error.strerror}. Put that right, or move it away."
        ) from error

    found: list[Path] = []
    # `rglob` would pass over an unreadable folder, and the ratings in it.
    tree = os.walk(folder, onerror=refuse, followlinks=True) if is_dir(folder) else ()
    entered: set[Path] = set()  # a link may lead back to a folder that was already read
    for parent, folders, names in tree:
        fresh = (real := Path(parent).resolve()) not in entered
        entered.add(real)
        folders[:] = sorted(name for name in folders if fresh and not CLUTTER.search(f"{name}/"))
        found += [Path(parent, name) for name in names if fresh]
    wanted = sorted((path for path in found if _wanted(path.relative_to(folder))), key=_order)
    if broken := [path for path in wanted if not exists(path)]:
        raise MovierecError(f"{broken[0]} is a link to nothing. Put that right, or move it away.")
    return [path for path in wanted if path.is_file()]


def read_files(export: Path | File) -> list[File]:
    """The file itself, or those that it holds. Nothing is unpacked to the disk."""
    name = export.name if isinstance(export, File) else export
    files: list[File] = []
    size = rows = cells = 0
    for packed in [export] if isinstance(export, File) else _load(export):
        for file in _unpack(packed):
            content = file.xml or file.data
            size += len(content)
            rows += max(map(content.count, ROW_MARKS))
            cells += sum(map(content.count, CELL_MARKS))
            check_size(name, bytes=size, rows=rows, cells=cells)
            files.append(file)
    return files


def _load(path: Path) -> Iterator[File]:
    paths = export_files(path) if path.is_dir() else [path]
    try:
        check_size(path, files=len(paths), bytes=sum(each.stat().st_size for each in paths))
        for each in paths:
            with each.open("rb") as stream:
                data = stream.read(LIMITS["bytes"] + 1)  # a pipe has no size
            yield File(each.relative_to(path).as_posix() if path.is_dir() else each.name, data)
    except OSError as error:
        raise MovierecError(f"{error.strerror}: {error.filename or path}.") from error


def check_size(name: object, **counts: int) -> None:
    for unit, count in counts.items():
        if count > LIMITS[unit]:
            raise MovierecError(
                f"{name} is too large for an export: the limit is {LIMITS[unit]:,} {unit}."
            )


@contextmanager
def unpacking(name: str) -> Iterator[None]:
    try:
        yield
    except MovierecError, MemoryError:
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
        check_size(file.name, files=len(members))
        refuse_odd_packing(file.name, members)
        paths = {member: PurePath(member.filename.replace("\\", "/")) for member in members}
        if not (is_workbook := WORKBOOK in archive.namelist()):
            members = [each for each in members if not each.is_dir() and _wanted(paths[each])]
        check_size(file.name, bytes=sum(each.file_size for each in members))
        if is_workbook:
            yield File(file.name, file.data, b"".join(_read(archive, each) for each in members))
            return
        if nested:
            raise MovierecError(f"{file.name} is a zip inside a zip. Unpack the outer one first.")
        for member in sorted(members, key=lambda member: _order(paths[member])):
            inner = File(f"{file.name}/{paths[member].as_posix()}", _read(archive, member))
            yield from _unpack(inner, nested=True)


def _order(path: PurePath) -> list[str]:
    """ratings.csv, ratings (2).csv, ratings (10).csv."""
    names = [*path.parent.parts, path.stem, path.suffix]
    return [re.sub(r"\d+", lambda number: number[0].zfill(20), name.lower()) for name in names]


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    with archive.open(member) as stream:
        return stream.read(member.file_size + 1)  # a member may be larger than it claims


def _wanted(path: PurePath) -> bool:
    return not (CLUTTER.search(path.as_posix()) or EXTRAS.search(path.as_posix()))
