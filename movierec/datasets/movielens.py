"""A MovieLens folder or zip as a data set."""

import re
from collections import Counter
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from itertools import chain
from pathlib import Path
from threading import Event

import numpy as np
import pandas as pd
from msgspec import Struct

from movierec.arrays import Array, SparseRows, Texts
from movierec.catalog.build import build_listing
from movierec.catalog.films import Listing
from movierec.datasets.dataset import Dataset, Genome, Ratings, Tags
from movierec.datasets.sources import Source, find_edition
from movierec.datasets.tables import Schema, numbers, texts, whole_numbers
from movierec.datasets.tally import NO_ID, UNKNOWN_FILM, Progress, Report, Tally, quietly
from movierec.errors import MovierecError

RATINGS = Schema(("userid", "movieid", "rating"), ("timestamp",), megabytes=4000)
MOVIES = Schema(("movieid", "title", "genres"), text=("title", "genres"))
LINKS = Schema(("movieid",), ("imdbid", "tmdbid"))
TAGS = Schema(("userid", "movieid", "tag"), text=("tag",), megabytes=500)
GENOME_TAGS = Schema(("tagid", "tag"), text=("tag",), megabytes=1)
GENOME_SCORES = Schema(("movieid", "tagid", "relevance"), megabytes=2000)
MAX_GENRES, MAX_GENOME_TAGS = 200, 5000
LISTED_AGAIN = "skipped: a later row has the same id"
OFF_SCALE = "skipped: the rating is not a number from 0.5 to 5"
REPEATED = "skipped: the person rated the film again later"
UNDATED = "kept undated: the timestamp is neither seconds since 1970 nor an ISO date"


class Ingested(Struct, frozen=True):
    dataset: Dataset
    unusable: Tally


def read_movielens(path: Path, report: Report = quietly) -> Ingested:
    name, files = find_edition(path)
    tally = Tally()
    movies = _by_id(MOVIES.read(files["movies.csv"]), "movieid", "movies.csv", tally)
    ended = Event()

    def genome_progress(share_done: float) -> None:
        if ended.is_set():
            raise CancelledError
        report("Reading the genome", share_done)

    # Parsing releases the interpreter's lock, and the ratings take as long as all the rest.
    with ThreadPoolExecutor(1) as pool, ExitStack() as leaving:
        leaving.callback(ended.set)  # or Ctrl-C, or a failure, would wait for the whole genome
        # An index builds its hash table when first asked, which two threads must not do at once.
        movie_ids = pd.Index(movies.index.to_numpy(copy=True))
        tags = pool.submit(_tags, files.get("tags.csv"), movie_ids, tally)
        genome = pool.submit(_genome, files, movie_ids, tally, genome_progress)
        progress = partial(report, "Reading ratings")
        ratings = _ratings(files["ratings.csv"], movies.index, tally, progress)
        listing = _listing(movies, files.get("links.csv"), ratings.stars.counts(), tally)
        return Ingested(Dataset(name, listing, ratings, tags.result(), genome.result()), tally)


def _by_id(table: pd.DataFrame, column: str, file: str, tally: Tally) -> pd.DataFrame:
    """One row for each id, indexed and ordered by it."""
    table = table.set_axis(pd.Index(whole_numbers(table[column])))
    faults = {NO_ID: table.index < 0, LISTED_AGAIN: table.index.duplicated(keep="last")}
    return table[tally.sift(file, faults)].sort_index()


def _listing(movies: pd.DataFrame, source: Source | None, counts: Array, tally: Tally) -> Listing:
    links = _by_id(LINKS.read(source), "movieid", "links.csv", tally)
    tally.sift("links.csv", {UNKNOWN_FILM: ~links.index.isin(movies.index)})
    links = links.reindex(movies.index)
    titles = texts(movies["title"])
    tally.sift("movies.csv", {"kept without a title": (titles == "").to_numpy()})
    return build_listing(
        movies.index.to_numpy(),
        titles.tolist(),
        _genres(movies["genres"]),
        whole_numbers(links["imdbid"]).clip(min=0),
        whole_numbers(links["tmdbid"]).clip(min=0),
        counts,
    )


def _genres(column: pd.Series) -> list[list[str]]:
    """Each film's genres, with each genre spelt in its commonest way."""
    cells = texts(column, "NFKC").str.rstrip(".").str.replace("Children's", "Children")  # as of old
    genres = [re.split(r"\s*[|,;]\s*", cell) for cell in cells]
    spellings = Counter(chain.from_iterable(genres))
    if len(spellings) > MAX_GENRES:
        raise MovierecError(f"movies.csv has over {MAX_GENRES} genres. Separate a film's with |.")
    usual = {name.lower(): name for name, _ in reversed(spellings.most_common())}
    return [[usual[name.lower()] for name in names] for names in genres]


def _tags(source: Source | None, movie_ids: pd.Index[int], tally: Tally) -> Tags:
    table = TAGS.read(source)
    users = whole_numbers(table["userid"])
    films = movie_ids.get_indexer(pd.Index(whole_numbers(table["movieid"])))
    spelt, spellings = pd.factorize(table["tag"], use_na_sentinel=False)
    named, names = pd.factorize(texts(pd.Series(spellings)).str.lower(), sort=True)
    tags = named[spelt]
    faults = {
        NO_ID: users < 0,
        UNKNOWN_FILM: films < 0,
        "skipped: the tag is blank": (names == "")[tags],
    }
    kept = tally.sift("tags.csv", faults)
    films, tags = films[kept].astype(np.int32), tags[kept].astype(np.int32)
    return Tags(users[kept], films, tags, Texts.of(names))


def _genome(
    files: dict[str, Source],
    movie_ids: pd.Index[int],
    tally: Tally,
    progress: Progress,
) -> Genome:
    source = files.get("genome-scores.csv")
    if source is None:
        return Genome(np.empty(0, np.intp), np.empty((0, 0), np.uint8), Texts.of([]))
    table = GENOME_TAGS.read(files.get("genome-tags.csv"))
    names = _by_id(table, "tagid", "genome-tags.csv", tally)
    if len(names) > MAX_GENOME_TAGS:
        raise MovierecError(f"genome-tags.csv is over the limit of {MAX_GENOME_TAGS:,} tags.")
    relevance = np.zeros((len(movie_ids), len(names)), np.uint8)
    for chunk in GENOME_SCORES.chunks(source, progress):
        films = movie_ids.get_indexer(pd.Index(whole_numbers(chunk["movieid"])))
        tags = names.index.get_indexer(pd.Index(whole_numbers(chunk["tagid"])))
        scores = numbers(chunk["relevance"])
        faults = {
            UNKNOWN_FILM: films < 0,
            "skipped: the tag is not in genome-tags.csv": tags < 0,
            "skipped: the relevance is not a number from 0 to 1": ~((scores >= 0) & (scores <= 1)),
        }
        kept = tally.sift("genome-scores.csv", faults)
        relevance[films[kept], tags[kept]] = np.rint(255 * scores[kept])
    scored = np.flatnonzero(relevance.any(axis=1))
    return Genome(scored, relevance[scored], Texts.of(texts(names["tag"]).str.lower()))


def _ratings(source: Source, movie_ids: pd.Index[int], tally: Tally, progress: Progress) -> Ratings:
    parts = [_usable(chunk, movie_ids, tally) for chunk in RATINGS.chunks(source, progress)]
    users, films, stars, times = (np.concatenate(column) for column in zip(*parts, strict=True))
    del parts
    if not len(users):
        faults = [f"Rows were {fault}." for file, fault in [*tally] if file == "ratings.csv"]
        raise MovierecError(" ".join([f"{source} has no usable rating.", *faults]))
    # The low end of a scale of ten or a hundred would pass for stars, and all be wrong.
    if tally["ratings.csv", OFF_SCALE] > len(users):
        raise MovierecError(f"Most ratings in {source} are not from 0.5 to 5. Rescale them.")
    if not _in_order(users, films):
        latest = _latest(users, films, times, len(movie_ids))
        if repeats := len(users) - len(latest):
            tally["ratings.csv", REPEATED] = repeats
        users, films, stars, times = users[latest], films[latest], stars[latest], times[latest]
    starts = np.flatnonzero(np.concatenate([[True], users[1:] != users[:-1], [True]]))
    user_ids = users[starts[:-1]].astype(np.int64)
    return Ratings(user_ids, SparseRows(starts, films, stars, len(movie_ids)), times)


def _usable(chunk: pd.DataFrame, movie_ids: pd.Index[int], tally: Tally) -> list[Array]:
    users, ids = whole_numbers(chunk["userid"]), whole_numbers(chunk["movieid"])
    films, stars = movie_ids.get_indexer(pd.Index(ids)), numbers(chunk["rating"])
    faults = {
        NO_ID: (users < 0) | (ids < 0),
        UNKNOWN_FILM: films < 0,
        OFF_SCALE: ~((stars >= 0.5) & (stars <= 5)),
    }
    kept = tally.sift("ratings.csv", faults)
    times = _seconds(chunk["timestamp"])
    tally.sift("ratings.csv", {UNDATED: kept & (times < 0) & chunk["timestamp"].notna().to_numpy()})
    return [
        users[kept].astype(np.uint32 if users.max(initial=0) < 2**32 else np.int64),
        films[kept].astype(np.int32),
        stars[kept].astype(np.float16),
        times[kept].clip(min=0).astype(np.uint32),
    ]


def _seconds(column: pd.Series) -> Array:
    """Seconds since 1970, or -1."""
    if column.dtype.kind in "iuf":
        seconds = whole_numbers(column)
    else:
        dates = pd.to_datetime(column, format="ISO8601", errors="coerce", utc=True)
        seconds = dates.dt.tz_localize(None).to_numpy("datetime64[s]").astype(np.int64)
        # A number may pass for a year.
        undated = (seconds < 0) | (column.str.len() < len("1970-01-01")).to_numpy()
        seconds[undated] = whole_numbers(column[undated])
    return np.where((seconds >= 0) & (seconds < 2**32), seconds, -1)


def _in_order(users: Array, films: Array) -> bool:
    """Whether the rows are as GroupLens writes them, which spares sorting them."""
    same_person = users[1:] == users[:-1]
    return bool(np.where(same_person, films[1:] > films[:-1], users[1:] > users[:-1]).all())


def _latest(users: Array, films: Array, times: Array, width: int) -> Array:
    """The newest row, or else the last, for each person and film, in order of both."""
    pairs = pd.factorize(users, sort=True)[0] * width + films
    order = np.lexsort((times, pairs))
    pairs = pairs[order]
    latest: Array = order[np.append(pairs[1:] != pairs[:-1], True)]
    return latest
