"""The full ranking as a CSV file."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from xxhash import xxh3_64_hexdigest

from movierec.api.exports import Export, name_of, origin_of
from movierec.api.rows import FILM_COLUMNS, ListedFilm, Notes, UserPick, film_fields
from movierec.arrays import Array, Texts
from movierec.catalog.films import Catalog
from movierec.errors import MovierecError, UsageError
from movierec.home import CONFIG, STARTER, Home
from movierec.profiles.files import export_files
from movierec.ranking.lists import Estimates, Lists
from movierec.storage.atomic import replacing, writing
from movierec.storage.paths import exists, resolved
from movierec.text import as_csv
from movierec.workspace import Workspace

SAVED_COLUMNS = ("rank", *FILM_COLUMNS, *Estimates._fields)
LETTERBOXD_COLUMNS = {"imdbID": "imdb_id", "tmdbID": "tmdb_id", "Title": "title", "Year": "year"}
LONGEST_NAME = 60


def friend_column(name: str) -> str:
    return f"predicted_rating_{name}"


class Target:
    """Where a ranking goes: to `output`, or else to the home's folder of rankings."""

    def __init__(
        self, home: Home, output: Path | None, exports: Sequence[Export], among: Sequence[Export]
    ) -> None:
        if output:
            _protect_inputs(output, home, [*exports, *among])
        self._folder, self._output, self._among = home.recommendations, output, among

    def save(self, data: bytes, words: list[str], who: object, notes: Notes) -> Path | None:
        """Where it went. Unless `output` was asked for, failing to write is only noted."""
        path = self._output or self._folder / self._name(words, who)
        try:
            # A device or a pipe is written to, never replaced.
            special = path.exists() and not path.is_file()
            with writing(path), path.open("wb") if special else replacing(resolved(path)) as file:
                file.write(data)
        except MovierecError as error:
            if self._output:
                raise
            notes.add(f"The ranking was not saved. {error}")
            return None
        return path

    def _name(self, words: list[str], who: object) -> str:
        """Readable words, then a code that tells apart whatever the words do not."""
        words = words + [name_of(self._among)] * bool(self._among)
        code = xxh3_64_hexdigest(ascii((words, (who, origin_of(self._among)))).encode())
        name = "-".join(re.findall(r"\w+", " ".join(words).lower()))
        short = name.encode()[:LONGEST_NAME].decode(errors="ignore")
        return f"{short or 'films'}-{code[:8]}.csv"


def _protect_inputs(output: Path, home: Home, exports: Sequence[Export]) -> None:
    """Refuse a destination that movierec reads from."""
    if output.is_dir():
        raise UsageError(f"`output={output}` is a folder. Give the name of a file.")
    if str(output) == "-":
        raise UsageError("For the full ranking on standard output, use `top=all` `format=csv`.")
    inputs = [export for export in exports if isinstance(export, Path)]
    own = home.root / CONFIG, home.stoplist, home.corrections, home.ratings, home.models, STARTER
    read = [*inputs, *own]
    if exists(output):
        read += [file for folder in (home.ratings, *inputs) for file in export_files(folder)]
        read.append(home.movielens)
        # Any file in these folders may be a link to it.
        read += [file for folder in read for file in folder.rglob("*") if file.is_file()]
    places = [resolved(output), *resolved(output).parents]
    existing = [place for place in places if exists(place)]
    for path in read:
        # Names are not enough: there are hard links, and macOS ignores letter case.
        if resolved(path) in places or (exists(path) and any(map(path.samefile, existing))):
            raise UsageError(f"`output={output}` would change an input: movierec reads {path}.")


def film_cells(workspace: Workspace) -> Texts:
    """For each film that lists draw on, the cells of its row that are the same for everyone."""
    catalog = workspace.catalog
    return workspace.derived("csv-cells", Texts, lambda: _cells(catalog, range(catalog.known)))


def ranking_csv(workspace: Workspace, lists: Lists, films: Array, friends: Sequence[str]) -> bytes:
    """Built by columns, since there may be over 100,000 rows.

    The numbers are laid out in fields padded with NUL, around a placeholder for the film's cells.
    """
    catalog = workspace.catalog
    tail = np.sort(films[films >= catalog.known])
    texts = film_cells(workspace).utf8.tobytes() + _cells(catalog, tail.tolist()).utf8.tobytes()
    places = np.where(films < catalog.known, films, catalog.known + np.searchsorted(tail, films))
    cells = np.array(texts.split(b"\0"), object)[places]
    theirs = [lists.stars(friend + 1, films) for friend in range(len(friends))]
    fields = [
        _ranks(len(films)),
        np.full(len(films), b",%b"),
        *map(_decimals, [*lists.estimates(0, films), *theirs]),
        np.full(len(films), b"\n"),
    ]
    template = np.rec.fromarrays(fields).tobytes().translate(None, b"\0")
    header = as_csv([*SAVED_COLUMNS, *map(friend_column, friends)], [])
    return header.encode() + template % tuple(cells.tolist())


def letterboxd_csv(films: Iterable[ListedFilm]) -> bytes:
    rows = ({new: getattr(film, old) for new, old in LETTERBOXD_COLUMNS.items()} for film in films)
    return as_csv(list(LETTERBOXD_COLUMNS), rows).encode()


def per_user_csv(picks: Iterable[UserPick]) -> bytes:
    return as_csv(("user_id", *SAVED_COLUMNS), map(vars, picks)).encode()


def _cells(catalog: Catalog, films: Sequence[int]) -> Texts:
    rows = (film_fields(catalog, film) for film in films)
    return Texts.of(as_csv(FILM_COLUMNS, rows).split("\n")[1:-1])


def _ranks(last: int) -> Array:
    powers = 10 ** np.arange(len(str(last)), dtype=np.uint32)[::-1]
    leading = np.arange(1, last + 1, dtype=np.uint32)[:, None] // powers
    digits: Array = ((leading % 10 + ord("0")) * (leading > 0)).astype(np.uint8)
    return digits.view(f"S{len(powers)}")[:, 0]


def _decimals(values: Array) -> Array:
    """Each after its comma. There are few different ones, so each is spelt only once."""
    known = np.isfinite(values)
    hundredths = np.rint(np.where(known, values, 0).astype(np.float64) * 100).astype(int)
    least, most = hundredths.min(initial=0), hundredths.max(initial=0)
    spelt = np.array([*(f",{value / 100}" for value in range(least, most + 1)), ","], bytes)
    return spelt[np.where(known, hundredths - least, -1)]
