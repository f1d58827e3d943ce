"""Reading a folder of IMDb's files into the IMDb store."""

from collections.abc import Callable
from functools import cache, partial
from pathlib import Path

import numpy as np

from movierec.arrays import Array, SparseRows, Texts, lookup
from movierec.catalog.films import IdSet, Kind, Terms
from movierec.datasets.metadata import Imdb, genre_bits
from movierec.datasets.tally import Report, Tally
from movierec.datasets.tsv import Block, read_tsv
from movierec.errors import MovierecError
from movierec.storage import mapped
from movierec.storage.paths import is_file

BASICS, RATINGS, CREW = "title.basics", "title.ratings", "title.crew"
PRINCIPALS, NAMES = "title.principals", "name.basics"
COLUMNS = {
    RATINGS: "tconst averageRating numVotes",
    BASICS: "tconst titleType primaryTitle originalTitle isAdult startYear runtimeMinutes genres",
    CREW: "tconst directors writers",
    PRINCIPALS: "tconst ordering nconst category",
    NAMES: "nconst primaryName",
}
FEATURES = ("movie", "tvMovie")
OTHER_FILMS = ("short", "tvShort", "tvSpecial", "video")  # kept only if they have votes
SERIES_VOTES = 500  # with fewer, a series or game is known only by its id
MOST_DIRECTORS, MOST_WRITERS, MOST_ACTORS = 10, 5, 5
LARGEST_YEAR = 9999

Columns = dict[str, Array]


def read_imdb(folder: Path, tally: Tally, report: Report) -> Imdb:
    files = _Files(folder, tally, report)
    titles, not_films = _titles(files)
    imdb_ids = titles.pop("imdb_ids")
    directors, writers, actors = _people(files, imdb_ids)
    return Imdb(
        source=folder_fingerprint(folder),
        imdb_ids=imdb_ids,
        titles=Texts.of(titles.pop("titles")),
        original_titles=Texts.of(titles.pop("original_titles")),
        directors=directors,
        writers=writers,
        actors=actors,
        not_films=not_films,
        **titles,
    )


def folder_fingerprint(folder: Path) -> str:
    """Changes whenever the files that would be read do."""
    return "".join(map(mapped.fingerprint, _paths(folder).values()))


def _paths(folder: Path) -> dict[str, Path]:
    paths = ((name, folder / f"{name}.tsv{packed}") for name in COLUMNS for packed in (".gz", ""))
    return {name: path for name, path in paths if is_file(path)}


class _Files:
    def __init__(self, folder: Path, tally: Tally, report: Report) -> None:
        self.paths, self.tally, self.report = _paths(folder), tally, report
        needed = (BASICS, NAMES) if self.paths.keys() & {CREW, PRINCIPALS} else (BASICS,)
        if missing := [f"{name}.tsv.gz" for name in needed if name not in self.paths]:
            raise MovierecError(
                f"{folder} has no {' or '.join(missing)}. Name a folder of the files from "
                "https://datasets.imdbws.com, or an OMDb-style CSV file."
            )

    def read(
        self, name: str, parse: Callable[[Block], Columns], wanted: Array | None = None
    ) -> Columns:
        """The columns that `parse` makes of a file's rows. A file that is absent has no rows."""
        columns = COLUMNS[name].split()
        parts = [parse(Block(b"", columns))]
        if path := self.paths.get(name):
            progress = partial(self.report, f"Reading {name}")
            parts += read_tsv(path, tuple(columns), parse, wanted, self.tally, progress)
        return {key: np.concatenate([part.pop(key) for part in parts]) for key in [*parts[0]]}


def _by_id(columns: Columns, key: str) -> Columns:
    """In order of id, with the first of any rows that are repeated."""
    firsts = np.unique(columns[key], return_index=True)[1]
    return {name: values[firsts] for name, values in columns.items()}


def _titles(files: _Files) -> tuple[Columns, IdSet]:
    """The titles that an export may name, and the ids of all that are not films."""

    def ratings(rows: Block) -> Columns:
        votes, ratings = rows.numbers("numVotes"), rows.decimals("averageRating")
        return {"ids": rows.ids, "votes": votes, "ratings": ratings}

    rated = _by_id(files.read(RATINGS, ratings), "ids")
    # The last entry serves the titles that have none.
    all_votes, all_ratings = (np.pad(rated[name], (0, 1)) for name in ("votes", "ratings"))
    bits = cache(lambda cell: genre_bits(cell.split(",")))

    def basics(rows: Block) -> Columns:
        places = lookup(rated["ids"], rows.ids)
        votes, feature = all_votes[places], rows.among("titleType", *FEATURES)
        film = feature | rows.among("titleType", *OTHER_FILMS)
        # An episode's title, such as "Pilot", would only be mistaken for a film's.
        series = (votes >= SERIES_VOTES) & ~rows.among("titleType", "tvEpisode")
        kept = feature | series | (film & ((votes > 0) | (RATINGS not in files.paths)))
        not_films = rows.ids[~film]
        rows.keep(kept)
        titles, originals = rows.texts("primaryTitle"), rows.texts("originalTitle")
        genres = rows.texts("genres")
        adult = rows.among("isAdult", "1") | np.array(["Adult" in cell for cell in genres], bool)
        kinds = np.select([~film[kept], adult], [Kind.NOT_A_FILM, Kind.ADULT], Kind.FILM)
        return {
            "not_films": not_films,
            "imdb_ids": rows.ids,
            "titles": titles,
            "original_titles": np.where(originals == titles, "", originals),
            "kinds": kinds.astype(np.uint8),
            "years": rows.numbers("startYear").clip(max=LARGEST_YEAR),
            "runtimes": rows.numbers("runtimeMinutes"),
            "genres": np.array([*map(bits, genres)], np.uint32),
            "votes": votes[kept],
            "ratings": all_ratings[places[kept]],
        }

    titles = files.read(BASICS, basics)
    if not len(titles["imdb_ids"]):
        raise MovierecError(f"{files.paths[BASICS]} lists no film.")
    not_films = IdSet.of(titles.pop("not_films"))
    return _by_id(titles, "imdb_ids"), not_films


def _people(files: _Files, imdb_ids: Array) -> list[Terms]:
    """The directors, writers and leading actors of these titles."""

    def credits(rows: Block, column: str, billing: Array) -> Array:
        at, people = rows.people(column)
        return np.column_stack([lookup(imdb_ids, rows.ids)[at], billing[at], people])

    def crew(rows: Block) -> Columns:
        unbilled = np.zeros(len(rows.ids), np.int32)
        return {
            job: _leading(credits(rows, job, unbilled), most)
            for job, most in (("directors", MOST_DIRECTORS), ("writers", MOST_WRITERS))
        }

    def cast(rows: Block) -> Columns:
        rows.keep(rows.among("category", "actor", "actress"))
        return {"actors": _leading(credits(rows, "nconst", rows.numbers("ordering")), MOST_ACTORS)}

    def names(rows: Block) -> Columns:
        return {"ids": rows.ids, "names": rows.texts("primaryName")}

    listed = files.read(CREW, crew, imdb_ids) | files.read(PRINCIPALS, cast, imdb_ids)
    # A title's rows may lie in two blocks, so each block's leading people compete again.
    jobs = [
        (CREW, _leading(listed.pop("directors"), MOST_DIRECTORS)),
        (CREW, _leading(listed.pop("writers"), MOST_WRITERS)),
        (PRINCIPALS, _leading(listed.pop("actors"), MOST_ACTORS)),
    ]
    everyone = np.sort(np.concatenate([credited[:, 2] for _, credited in jobs]))
    people = _by_id(files.read(NAMES, names, everyone), "ids")

    def named(file: str, credited: Array) -> Terms:
        ids, which = np.unique(credited[:, 2], return_inverse=True)
        places = lookup(people["ids"], ids)
        unnamed = {f"skipped: the person is not in {NAMES}.tsv": places[which] < 0}
        kept = files.tally.sift(f"{file}.tsv", unnamed)
        starts = np.searchsorted(credited[kept, 0], np.arange(len(imdb_ids) + 1))
        columns = (np.cumsum(places >= 0, dtype=np.int32) - 1)[which[kept]]
        found = Texts.of(people["names"][places[places >= 0]])
        weights = np.ones(len(columns), np.uint8)
        return Terms(SparseRows(starts, columns, weights, len(found)), found)

    return [named(file, credited) for file, credited in jobs]


def _leading(credits: Array, most: int) -> Array:
    """Of rows of title, billing and person: the first few people of each title, in order."""
    titles = credits[:, 0].astype(np.int64) << 32
    order = np.argsort(titles | credits[:, 1], kind="stable")
    # Someone who plays two parts is credited twice.
    firsts = np.unique((titles | credits[:, 2])[order], return_index=True)[1]
    credits = credits[order[np.sort(firsts)]].astype(np.int32, copy=False)
    leading = np.ones(len(credits), bool)
    leading[most:] = credits[most:, 0] != credits[:-most, 0]
    return credits[leading]
