"""What the rows of a table say, column by column, before any film is looked up."""

import io
import re
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.profiles import cells
from movierec.profiles.dates import as_seconds, is_day_first, read_dates, read_timestamps
from movierec.profiles.files import File
from movierec.profiles.history import HIGHEST, LOWEST
from movierec.profiles.opinions import Remarks, read_opinions
from movierec.profiles.services import TYPED, Status, heading_key
from movierec.profiles.table import Table

NUMERIC_HEADER = re.compile(rb"(userId,movieId,rating(?:,timestamp)?)\r?\n(?=\d)")
PADDED_USER = re.compile(rb"\n0\d")  # 007 is more than its number
NUMERIC_TYPES = [("user", "i8"), ("movie", "i4"), ("stars", "f4"), ("time", "f8")]


class Entries(Struct, frozen=True):
    """One entry a row. An unknown number is 0."""

    users: Array
    titles: Array
    years: Array
    movie_ids: Array
    imdb_ids: Array
    tmdb_ids: Array
    not_films: Array
    numbered: Array  # has a season or episode number, as a film club's films may have too
    statuses: Array
    stars: Array  # NaN where there is no rating
    times: Array  # which of two rows is the later
    viewing_times: Array  # the same, where they also tell when the film was seen


def read_names(table: Table) -> Entries:
    """Only which films the rows name, as if on a watchlist."""
    imdb_link, tmdb_link, size = cells.linked_imdb_id, cells.linked_tmdb_id, len(table.rows)
    films = table.first(bool, kind=cells.is_film)
    others = table.first(bool, kind=cells.is_not_a_film, series=cells.is_filled)
    others |= table.service is TYPED and cells.is_not_a_film(PurePosixPath(table.name).stem)
    numbered = table.first(bool, episode=cells.is_episode_number)
    # One column that numbers every row counts the meetings of a club, or the like.
    numbered &= len(table.positions("episode")) > 1 or not numbered.all()
    return Entries(
        users=table.first(object, user=str.strip),
        titles=table.first(object, title=cells.title),
        years=table.first(int, year=cells.year),
        movie_ids=table.first(int, movie_id=cells.identifier),
        imdb_ids=table.first(int, imdb_id=cells.identifier, link=imdb_link, title=imdb_link),
        tmdb_ids=table.first(int, tmdb_id=cells.identifier, link=tmdb_link),
        not_films=others & ~films,
        numbered=numbered & ~films,
        statuses=np.full(size, Status.WATCHLIST),
        stars=np.full(size, np.nan, np.float32),
        times=np.zeros(size, np.int64),
        viewing_times=np.zeros(size, np.int64),
    )


def with_opinions(
    names: Entries, table: Table, scale: float | None, siblings: Sequence[Table]
) -> tuple[Entries, Remarks]:
    statuses, stars, remarks = read_opinions(table, scale, siblings)
    times = viewing_times = _times(table, remarks)
    if not table.service.dates_viewings:
        # A row that was added by hand is as new as the answer above it.
        times = np.where(times, times, np.maximum.accumulate(times))
        viewing_times = np.zeros_like(times)
    entries = replace(
        names, statuses=statuses, stars=stars, times=times, viewing_times=viewing_times
    )
    return entries, remarks


def read_numeric(file: File) -> Entries | None:
    """A quick way through a clean file in the data set's own layout, which may hold many people.

    None for anything irregular, which the general reader then reads or explains.
    """
    header = NUMERIC_HEADER.match(file.data)
    if not header or PADDED_USER.search(file.data):
        return None
    types = NUMERIC_TYPES[: header[1].count(b",") + 1]
    try:
        rows = np.loadtxt(io.BytesIO(file.data), types, None, ",", skiprows=1, ndmin=1)
    except ValueError:
        return None
    if not ((rows["stars"] >= LOWEST) & (rows["stars"] <= HIGHEST)).all():
        return None
    users, people = np.unique(rows["user"], return_inverse=True)
    unknown = np.zeros(len(rows), int)
    times = as_seconds(rows["time"]) if types == NUMERIC_TYPES else unknown
    return Entries(
        users=users.astype(str).astype(object)[people],
        titles=np.full(len(rows), "", object),
        years=unknown,
        movie_ids=rows["movie"],
        imdb_ids=unknown,
        tmdb_ids=unknown,
        not_films=unknown.astype(bool),
        numbered=unknown.astype(bool),
        statuses=unknown + Status.RATED,
        stars=rows["stars"],
        times=times,
        viewing_times=times,
    )


def _times(table: Table, remarks: Remarks) -> Array:
    times = np.zeros(len(table.rows), np.int64)
    for position in table.positions("date"):
        if times.all():
            break
        column = table.column(position)
        if heading_key(table.headings[position]) == "timestamp":
            times = read_timestamps(column)
            continue
        dates = read_dates(column)
        times = np.where(times, times, dates)
        if unread := [column[row] for row in np.flatnonzero(dates == 0) if cells.year(column[row])]:
            remarks.warnings.append(
                f'{table.name}: dates such as "{unread[0][:40]}" could not be read, and were '
                "left out. Write them like 2024-01-31."
            )
        if is_day_first(set(column)) is None:
            remarks.warnings.append(
                f"{table.name}: nothing tells whether its dates put the day or the month first, "
                "so month first was taken. Dates such as 2024-01-31 leave no doubt."
            )
    return times
