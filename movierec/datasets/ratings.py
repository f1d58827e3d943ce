"""ratings.csv, kept narrow from the first chunk on: it may have tens of millions of rows."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from movierec.arrays import Array, SparseRows
from movierec.datasets.dataset import Ratings
from movierec.datasets.sources import Source
from movierec.datasets.tables import Table, numbers, texts, whole_numbers
from movierec.datasets.tally import NO_ID, UNKNOWN_FILM, Tally
from movierec.errors import MovierecError

NAME = "ratings.csv"
RATINGS = Table(("userid", "movieid", "rating"), ("timestamp",), megabytes=4000)
OFF_SCALE = "skipped: the rating is not a number from 0.5 to 5"
REPEATED = "skipped: the person rated the film again later"
UNDATED = "kept undated: the timestamp is neither seconds since 1970 nor an ISO date"


def read_ratings(
    source: Source, movie_ids: "pd.Index[int]", tally: Tally, report: Callable[[float], None]
) -> Ratings:
    parts = [_usable(chunk, movie_ids, tally) for chunk in RATINGS.chunks(source, report)]
    users, films, stars, times = (np.concatenate(column) for column in zip(*parts, strict=True))
    del parts
    if not len(users):
        faults = "".join(f" Rows were {fault}." for file, fault in [*tally] if file == NAME)
        raise MovierecError(f"{source} has no usable rating.{faults}")
    # The low end of a scale of ten or a hundred would pass for stars, and all be wrong.
    if tally[NAME, OFF_SCALE] > len(users):
        raise MovierecError(f"Most ratings in {source} are not from 0.5 to 5. Rescale them.")
    if not _in_order(users, films):
        latest = _latest(users, films, times, len(movie_ids))
        if repeats := len(users) - len(latest):
            tally[NAME, REPEATED] = repeats
        users, films, stars, times = users[latest], films[latest], stars[latest], times[latest]
    starts = np.flatnonzero(np.concatenate([[True], users[1:] != users[:-1], [True]]))
    user_ids = users[starts[:-1]].astype(np.int64)
    return Ratings(user_ids, SparseRows(starts, films, stars, len(movie_ids)), times)


def _usable(chunk: pd.DataFrame, movie_ids: "pd.Index[int]", tally: Tally) -> list[Array]:
    users, ids = whole_numbers(chunk["userid"]), whole_numbers(chunk["movieid"])
    films, stars = movie_ids.get_indexer(pd.Index(ids)), numbers(chunk["rating"])
    faults = {
        NO_ID: (users < 0) | (ids < 0),
        UNKNOWN_FILM: films < 0,
        OFF_SCALE: ~((stars >= 0.5) & (stars <= 5)),
    }
    kept = tally.sift(NAME, faults)
    times = _seconds(chunk["timestamp"])
    tally.sift(NAME, {UNDATED: kept & (times < 0) & chunk["timestamp"].notna().to_numpy()})
    return [
        users[kept].astype(np.uint32 if users.max(initial=0) < 2**32 else np.int64),
        films[kept].astype(np.int32),
        stars[kept].astype(np.float16),
        times[kept].clip(min=0).astype(np.uint32),
    ]


def _seconds(column: pd.Series) -> Array:
    """Seconds since 1970, or -1."""
    seconds = whole_numbers(column)
    if column.dtype.kind not in "iuf":
        dates = pd.to_datetime(texts(column), format="ISO8601", errors="coerce", utc=True)
        stamps = dates.dt.tz_localize(None).to_numpy("datetime64[s]").astype(np.int64)
        seconds = np.where(seconds < 0, stamps, seconds)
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
