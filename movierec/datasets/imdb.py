"""IMDb's TSV files, streamed: they unpack to several gigabytes."""

import csv
import gzip
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from movierec.arrays import Array, SparseRows, Texts, lookup
from movierec.catalog.terms import Terms
from movierec.datasets.metadata import LEADING_ACTORS, Imdb
from movierec.datasets.tables import texts, whole_numbers
from movierec.datasets.tally import NO_ID, Report, Tally
from movierec.errors import MovierecError

BASICS, CREW, PRINCIPALS, NAMES = "title.basics", "title.crew", "title.principals", "name.basics"
CHUNK_ROWS = 200_000
MAX_DIRECTORS = 10
# Episodes are three quarters of IMDb, and MovieLens lists hardly any but the feature-length.
FEATURE_MINUTES = 60
CREDIT = np.dtype([("title", np.int32), ("billing", np.int16), ("person", np.int32)])


def read_imdb(folder: Path, tally: Tally, report: Report) -> Imdb:
    files = _Files(folder, tally, report)
    imdb_ids, minutes = _runtimes(files)
    directors = _leading(_directors(files, imdb_ids), MAX_DIRECTORS)
    actors = _leading(_actors(files, imdb_ids), LEADING_ACTORS)
    people = np.union1d(directors["person"], actors["person"])
    name_places, names = _names(files, people)

    def named(credits: Array, file: str) -> Terms:
        places = name_places[np.searchsorted(people, credits["person"])]
        kept = tally.sift(f"{file}.tsv", {f"skipped: the person is not in {NAMES}.tsv": places < 0})
        starts = np.searchsorted(credits["title"][kept], np.arange(len(imdb_ids) + 1))
        weights = np.ones(kept.sum(), np.uint8)
        return Terms(SparseRows(starts, places[kept], weights, len(names)), names)

    return Imdb(imdb_ids, minutes, named(directors, CREW), named(actors, PRINCIPALS))


class _Files:
    def __init__(self, folder: Path, tally: Tally, report: Report) -> None:
        self.tally, self.report = tally, report
        self.paths = {
            name: path
            for name in (BASICS, CREW, PRINCIPALS, NAMES)
            for path in (folder / f"{name}.tsv.gz", folder / f"{name}.tsv")
            if path.is_file()
        }
        needed = (BASICS, NAMES) if self.paths.keys() & {CREW, PRINCIPALS} else (BASICS,)
        if missing := [f"{name}.tsv.gz" for name in needed if name not in self.paths]:
            raise MovierecError(
                f"{folder} has no {' or '.join(missing)}. Name a folder of the files from "
                "https://datasets.imdbws.com, or an OMDb-style CSV file."
            )

    def chunks(self, name: str, key: str, *columns: str) -> Iterator[pd.DataFrame]:
        """Rows indexed by the number in their `key`. A file that is absent has none."""
        if not (path := self.paths.get(name)):
            return
        with path.open("rb") as file:
            try:
                for chunk in pd.read_csv(
                    file,
                    compression="gzip" if path.suffix == ".gz" else None,
                    sep="\t",
                    quoting=csv.QUOTE_NONE,
                    usecols=[key, *columns],
                    index_col=False,
                    dtype=object,
                    keep_default_na=False,
                    na_values=["\\N", ""],
                    chunksize=CHUNK_ROWS,
                ):
                    ids = _ids(chunk[key])
                    kept = self.tally.sift(f"{name}.tsv", {NO_ID: ids < 0})
                    yield chunk.set_axis(pd.Index(ids))[kept]
                    self.report(f"Reading {name}", file.tell() / path.stat().st_size)
            except (ValueError, EOFError, zlib.error, gzip.BadGzipFile) as error:
                raise MovierecError(
                    f"{path} is damaged, or is not IMDb's {name} in UTF-8 with the columns "
                    f"{', '.join((key, *columns))}. Download it again."
                ) from error


def _ids(column: pd.Series) -> Array:
    """The numbers of ids such as tt0113189 and nm0000112, or -1."""
    which, distinct = pd.factorize(column, use_na_sentinel=False)
    numbers = whole_numbers(pd.to_numeric(pd.Series(distinct, dtype=object).str[2:], "coerce"))
    return np.where(numbers < 2**31, numbers, -1).astype(np.int32)[which]


def _runtimes(files: _Files) -> tuple[Array, Array]:
    parts = []
    for chunk in files.chunks(BASICS, "tconst", "titleType", "runtimeMinutes"):
        minutes = whole_numbers(pd.to_numeric(chunk["runtimeMinutes"], "coerce")).clip(0, 2**31 - 1)
        wanted = (chunk["titleType"] != "tvEpisode").to_numpy() | (minutes >= FEATURE_MINUTES)
        parts.append(np.array([chunk.index[wanted], minutes[wanted]], np.int32))
    listed_ids, minutes = np.hstack(parts)
    if not len(listed_ids):
        raise MovierecError(f"{files.paths[BASICS]} lists no film.")
    imdb_ids, firsts = np.unique(listed_ids, return_index=True)
    return imdb_ids, minutes[firsts]


def _directors(files: _Files, imdb_ids: Array) -> Iterator[Array]:
    for chunk in files.chunks(CREW, "tconst", "directors"):
        listed = chunk["directors"][lookup(imdb_ids, chunk.index.to_numpy()) >= 0].dropna()
        people = listed.str.split(",").explode()
        yield _credits(imdb_ids, people, np.zeros(len(people)))


def _actors(files: _Files, imdb_ids: Array) -> Iterator[Array]:
    for chunk in files.chunks(PRINCIPALS, "tconst", "ordering", "nconst", "category"):
        known = lookup(imdb_ids, chunk.index.to_numpy()) >= 0
        cast = chunk[known & chunk["category"].isin(["actor", "actress"]).to_numpy()]
        billing = whole_numbers(pd.to_numeric(cast["ordering"], "coerce"))
        yield _leading([_credits(imdb_ids, cast["nconst"], billing)], LEADING_ACTORS)


def _credits(imdb_ids: Array, people: pd.Series, billing: Array) -> Array:
    credits = np.empty(len(people), CREDIT)
    credits["title"] = lookup(imdb_ids, people.index.to_numpy())
    credits["billing"] = billing
    credits["person"] = _ids(people)
    return credits


def _leading(parts: Iterable[Array], most: int) -> Array:
    """The first few people of each title. Someone who plays two parts is credited twice."""
    credits = np.concatenate([np.empty(0, CREDIT), *parts])
    credits = credits[np.lexsort((credits["billing"], credits["title"]))]
    by_person = np.lexsort((credits["person"], credits["title"]))
    pairs = credits[["title", "person"]][by_person]
    credits = np.delete(credits, by_person[1:][pairs[1:] == pairs[:-1]])
    leading = np.ones(len(credits), bool)
    leading[most:] = credits["title"][most:] != credits["title"][:-most]
    return credits[leading]


def _names(files: _Files, wanted: Array) -> tuple[Array, Texts]:
    """Where each wanted person's name is, or -1; and the names, never all strings at once."""
    places, count, buffers = np.full(len(wanted), -1, np.int32), 0, [np.empty(0, np.uint8)]
    for chunk in files.chunks(NAMES, "nconst", "primaryName"):
        named = chunk["primaryName"].dropna()
        people = lookup(wanted, named.index.to_numpy())
        names = Texts.of(texts(named[people >= 0]))
        places[people[people >= 0]] = count + np.arange(len(names))
        count += len(names)
        buffers.append(names.utf8)
    utf8 = np.concatenate(buffers)
    return places, Texts(utf8, np.append(0, np.flatnonzero(utf8 == 0) + 1))
