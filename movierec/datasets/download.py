"""Fetching files: the only code that uses the network.

A transfer goes to a hidden file, from which a later one resumes, and is renamed once it is whole.
"""

import hashlib
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http import HTTPStatus
from pathlib import Path

import msgspec
import requests
import urllib3

from movierec.datasets.tally import Progress
from movierec.errors import MovierecError
from movierec.storage.paths import exists

PAUSES = (1, 2)  # seconds before each further try of a transfer that has got no further
TIMEOUT_SECONDS = 30
CHUNK_BYTES = 1 << 16


class DownloadError(MovierecError):
    def __init__(self, url: str, cause: str) -> None:
        super().__init__(f"Cannot download {url}: {cause}.")


class Version(msgspec.Struct, frozen=True):
    """What tells one issue of a served file from the next. Servers may give any part, or none."""

    etag: str = ""
    modified: str = ""
    size: int = 0

    @classmethod
    def served(cls, response: requests.Response) -> Version:
        headers = response.headers
        size = headers.get("Content-Range", headers.get("Content-Length", "")).rpartition("/")[2]
        etag, modified = headers.get("ETag", ""), headers.get("Last-Modified", "")
        return cls(etag, modified, int(size) if size.isdecimal() else 0)

    @classmethod
    def stored(cls, path: Path) -> Version:
        if exists(path):
            with suppress(OSError, msgspec.DecodeError):
                return msgspec.json.decode(_version_file(path).read_bytes(), type=cls)
        return cls()


@contextmanager
def advising(files: str, command: str) -> Iterator[None]:
    """Adds to a failure how to do without the download."""
    try:
        yield
    except DownloadError as error:
        advice = f"Try later, or fetch {files} another way, and run {command}."
        raise MovierecError(f"{error}\n{advice}") from error


def mirror(url: str, path: Path, progress: Progress) -> None:
    """Make `path` a copy of the served file, unless the server says that it still is one."""
    if partial := _fetch(url, path, progress, Version.stored(path)):
        _version_file(path).unlink(missing_ok=True)
        partial.replace(path)
        _version_file(partial).replace(_version_file(path))


def download_edition(url: str, folder: Path, progress: Progress) -> Path:
    """A MovieLens zip in `folder`, known to be whole. No file that is there is replaced."""
    usual = folder / url.rpartition("/")[2]
    checksum = _published_checksum(f"{url}.md5", usual.with_suffix(".md5"))
    for path in (usual, usual.with_stem(f"{usual.stem}-{checksum[:8]}")):
        if exists(path):
            if _md5(path) == checksum:
                return path
        elif partial := _fetch(url, path, progress):
            whole = _md5(partial) == checksum
            if whole:
                partial.rename(path)
            _discard(partial)
            if not whole:
                raise DownloadError(url, "what arrived does not match the published checksum")
            return path
    raise MovierecError(f"{path} is in the way, and is not the published {usual.name}. Move it.")


def _published_checksum(url: str, path: Path) -> str:
    _discard(_partial_file(path))
    try:
        fetched = _fetch(url, path, lambda _: None)
        digits = fetched and re.search(rb"\b[0-9a-f]{32}\b", fetched.read_bytes().lower())
    finally:
        _discard(_partial_file(path))
    if not digits:
        raise DownloadError(url, "it holds no checksum")
    return digits[0].decode()


def _fetch(url: str, path: Path, progress: Progress, held: Version | None = None) -> Path | None:
    """The hidden file beside `path`, now whole; or None if the version `held` is still served."""
    partial, furthest, pauses = _partial_file(path), 0, iter(PAUSES)
    while True:
        try:
            return partial if _transfer(url, partial, progress, held or Version()) else None
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            if _size(partial) > furthest:
                furthest, pauses = _size(partial), iter(PAUSES)
            if (pause := next(pauses, None)) is None:
                raise DownloadError(url, _cause(error)) from error
            time.sleep(pause)
        except OSError as error:
            _discard(partial)  # or a full disk would stay full
            raise MovierecError(f"Cannot write {path}: {error.strerror}.") from error


def _transfer(url: str, partial: Path, progress: Progress, held: Version) -> bool:
    done = _size(partial)
    headers = {
        "Accept-Encoding": "identity",
        "If-None-Match": held.etag,
        "If-Modified-Since": "" if held.etag else held.modified,
        "Range": f"bytes={done}-" if done else "",
    }
    headers = {name: value for name, value in headers.items() if value}
    with requests.get(url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS) as response:
        status, version = response.status_code, Version.served(response)
        if status == HTTPStatus.NOT_MODIFIED:
            _discard(partial)
            return False
        resumed = status == HTTPStatus.PARTIAL_CONTENT
        too_long = status == HTTPStatus.REQUESTED_RANGE_NOT_SATISFIABLE
        if done and (too_long or (resumed and version != Version.stored(partial))):
            partial.unlink()  # it is the start of an earlier version
            return _transfer(url, partial, progress, held)
        response.raise_for_status()
        partial.parent.mkdir(parents=True, exist_ok=True)
        with partial.open("ab" if resumed else "wb") as file:
            _version_file(partial).write_bytes(msgspec.json.encode(version))
            for chunk in response.raw.stream(CHUNK_BYTES, decode_content=False):
                file.write(chunk)
                progress(file.tell() / version.size if version.size else 0)
    progress(1)
    return True


def _cause(error: Exception) -> str:
    match error:
        case requests.exceptions.SSLError():
            reason = re.search(r"certificate verify failed: ([\w -]+)", str(error))
            if not reason:
                return "a secure connection could not be made"
            return f"the server's certificate is not valid ({reason[1].strip()})"
        case requests.HTTPError(response=response) if response is not None:
            return f"the server answered {response.status_code} {response.reason}"
        case requests.RequestException():
            return "the server cannot be reached"
        case _:
            return "the connection was cut"


def _partial_file(path: Path) -> Path:
    return path.with_name(f".{path.name}.part")


def _version_file(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def _discard(partial: Path) -> None:
    for path in (partial, _version_file(partial)):
        with suppress(OSError):
            path.unlink()


def _size(path: Path) -> int:
    return path.stat().st_size if exists(path) else 0


def _md5(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "md5").hexdigest()
