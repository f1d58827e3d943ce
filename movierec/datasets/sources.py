"""Finding a data set's files in a folder or zip. Nothing is unpacked or changed."""

import io
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from msgspec import Struct

from movierec.errors import MovierecError
from movierec.storage.paths import exists, is_file

RATINGS, MOVIES = "ratings.csv", "movies.csv"
# What ml-100k, ml-1m, ml-10m and Kaggle's copy of ml-20m call today's files.
OTHER_NAMES = {
    **dict.fromkeys(["u.data", "ratings.dat", "rating.csv"], RATINGS),
    **dict.fromkeys(["u.item", "movies.dat", "movie.csv"], MOVIES),
    **dict.fromkeys(["tags.dat", "tag.csv"], "tags.csv"),
    "link.csv": "links.csv",
    "genome_scores.csv": "genome-scores.csv",
    "genome_tags.csv": "genome-tags.csv",
}
# The old editions have no headers, and quote nothing.
OLD_LAYOUTS = {
    "u.data": (b"\t", b"userId,movieId,rating,timestamp"),
    "ratings.dat": (b"::", b"userId,movieId,rating,timestamp"),
    "u.item": (b"|", b"movieId,title,released,video,link,genres"),
    "movies.dat": (b"::", b"movieId,title,genres"),
    "tags.dat": (b"::", b"userId,movieId,tag,timestamp"),
}
# u.item has a 0 or 1 for "unknown", and then for each of these.
ML_100K_GENRES = b"""Action Adventure Animation Children's Comedy Crime Documentary Drama
    Fantasy Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"""
MEGABYTE = 1_000_000
MAX_PACKING = 50  # MovieLens's files shrink to about a quarter
NEXT_STEP = "Name a MovieLens folder or zip, or run `ingest(download=True)`."


class Source(Struct, frozen=True):
    """A file on its own, or one member of a zip."""

    path: Path
    member: zipfile.ZipInfo | None = None
    rewritten: bytes = b""  # what is read in place of a file in an old layout

    def __str__(self) -> str:
        return f"{self.member.filename} in {self.path}" if self.member else str(self.path)

    @property
    def name(self) -> str:
        return PurePosixPath(self.member.filename if self.member else self.path.name).name.lower()

    @property
    def size(self) -> int:
        if self.rewritten:
            return len(self.rewritten)
        return self.member.file_size if self.member else self.path.stat().st_size

    def limit(self, megabytes: int) -> None:
        """Refuse a file that is far larger than any real one, before reading it."""
        if self.size > megabytes * MEGABYTE:
            raise MovierecError(f"{self} is over the limit of {megabytes:,} MB.")
        if self.member and self.size > MAX_PACKING * self.member.compress_size + MEGABYTE:
            raise MovierecError(f"{self} unpacks to over {MAX_PACKING} times its size, the limit.")

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        if self.rewritten:
            yield io.BytesIO(self.rewritten)
        elif self.member is None:
            with self.path.open("rb") as file:
                yield file
        else:
            with _unzipping(self.path) as archive, archive.open(self.member) as member:
                yield member

    def as_csv(self) -> Source:
        if self.name not in OLD_LAYOUTS:
            return self
        separator, header = OLD_LAYOUTS[self.name]
        with self.open() as file:
            data = file.read().replace(b"\r", b"").strip()
        if self.name == "u.item":
            data = b"\n".join(map(_with_named_genres, data.split(b"\n")))
        cells = data.replace(b'"', b'""').replace(separator, b'","').replace(b"\n", b'"\n"')
        return Source(self.path, self.member, b'%s\n"%s"\n' % (header, cells))


def _with_named_genres(line: bytes) -> bytes:
    cells = line.split(b"|")
    flags = zip(ML_100K_GENRES.split(), cells[6:], strict=False)
    return b"|".join([*cells[:5], b",".join(genre for genre, flag in flags if flag == b"1")])


def find_edition(path: Path) -> tuple[str, dict[str, Source]]:
    """The name of the one data set at or just inside `path`, and its files by today's names."""
    if not exists(path):
        raise MovierecError(f"{path} does not exist. {NEXT_STEP}")
    if path.is_file() and path.suffix.lower() != ".zip" and not zipfile.is_zipfile(path):
        raise MovierecError(
            f"{path} is one file, and a data set is several. {NEXT_STEP} "
            "Your own export goes to `recommend(ratings=FILE)`."
        )
    place = path if path.is_file() else _place_within(path)
    files = _zipped(place) if place.is_file() else _files_in(place)
    if missing := [name for name in (RATINGS, MOVIES) if name not in files]:
        raise MovierecError(f"{place} has no {' or '.join(missing)}. {NEXT_STEP}")
    return place.stem if place.is_file() else place.resolve().name, files


def _by_name(sources: Iterable[Source]) -> dict[str, Source]:
    """A file that has today's name is preferred."""
    ordered = sorted(sources, key=lambda source: (source.name not in OTHER_NAMES, source.name))
    return {OTHER_NAMES.get(source.name, source.name): source for source in ordered}


def _files_in(folder: Path) -> dict[str, Source]:
    return _by_name(Source(path) for path in folder.iterdir() if is_file(path))


def _place_within(folder: Path) -> Path:
    if RATINGS in _files_in(folder):
        return folder
    visible = [path for path in sorted(folder.iterdir()) if not path.name.startswith(".")]
    zips = {path.stem: path for path in visible if path.suffix.lower() == ".zip"}
    folders = filter(Path.is_dir, visible)
    unpacked = {path.name: path for path in folders if RATINGS in _files_in(path)}
    # A zip and the folder that it was unpacked to are one data set.
    places = list((zips | unpacked).values())
    if len(places) > 1:
        names = ", ".join(place.name for place in places)
        raise MovierecError(f"{folder} holds {names}. Name the one to ingest.")
    return places[0] if places else folder


def _zipped(path: Path) -> dict[str, Source]:
    with _unzipping(path) as archive:
        members = archive.infolist()
    refuse_odd_packing(path, members)
    folders = defaultdict(list)
    for member in members:
        folders[PurePosixPath(member.filename).parent].append(Source(path, member))
    editions = [files for files in map(_by_name, folders.values()) if RATINGS in files]
    if len(editions) > 1:
        raise MovierecError(f"{path} holds several data sets. Unpack it and name one folder.")
    return editions[0] if editions else {}


def refuse_odd_packing(name: object, members: Iterable[zipfile.ZipInfo]) -> None:
    """zipfile sets no bound on what bzip2 and LZMA unpack at once."""
    if any(member.compress_type > zipfile.ZIP_DEFLATED for member in members):
        raise MovierecError(f"{name} is packed in an unusual way. Unpack it first.")


@contextmanager
def _unzipping(path: Path) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise MovierecError(f"{path} is not a zip, or is damaged. Download it again.") from error
    # What zipfile raises for a password, or for a kind of compression that it lacks.
    except RuntimeError as error:
        raise MovierecError(f"{path} is locked or oddly packed. Unpack it first.") from error
