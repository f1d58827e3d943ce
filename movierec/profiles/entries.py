"""What the rows of a table say, column by column, before any film is looked up."""

import re
from collections.abc import Callable

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.profiles import cells
from movierec.profiles.dates import is_day_first, read_dates, read_timestamps
from movierec.profiles.services import LETTERBOXD_UNRATED, TYPED, Status, heading_key
from movierec.profiles.stars import read_stars
from movierec.profiles.table import Table

FILE_NAMES = {
    Status.WATCHLIST: re.compile(r"(watch|wish).?list|(?<![a-z])to.?(watch|see)|un(watched|seen)"),
    Status.SEEN: re.compile(r"watched|(?<![a-z])seen|check.?ins|(^|/)films\b|lists-favorites"),
}


class Entries(Struct, frozen=True):
    """One entry a row. An unknown number is 0."""

    users: Array
    titles: Array
    years: Array
    movie_ids: Array
    imdb_ids: Array
    tmdb_ids: Array
    not_films: Array
    statuses: Array
    stars: Array  # NaN where there is no rating
    times: Array


class Remarks(Struct, frozen=True):
    """What had to be assumed."""

    scales: dict[str, float]  # the top rating inferred for each table
    warnings: list[str]


def read_entries(table: Table, scale: float | None = None) -> tuple[Entries, Remarks]:
    def field(name: str, parse: Callable[[str], object], dtype: type = int) -> Array:
        """Each row's value from the best column that has one."""
        values: Array = np.full(len(table.rows), parse(""), dtype)
        for position in table.positions(name):
            if not values.all():
                values = np.where(values.astype(bool), values, table.parsed(position, parse, dtype))
        return values

    stars = read_stars(table, scale)
    scales = {table.name: stars.inferred_scale} if stars.inferred_scale else {}
    remarks = Remarks(scales, [*stars.warnings])
    rated = ~np.isnan(stars.values)
    said = field("status", cells.status)
    if not table.service.scale and not rated.all():
        said = _either(said, field("rating", cells.status))
    unrated = _either(said, np.array(_unrated_status(table, rated, remarks)))
    imdb_ids = _either(field("imdb_id", cells.identifier), field("link", cells.linked_imdb_id))
    if not table.service.scale:
        imdb_ids = _either(imdb_ids, field("title", cells.linked_imdb_id))
    entries = Entries(
        users=field("user", str.strip, object),
        titles=field("title", str.strip, object),
        years=field("year", cells.year),
        movie_ids=field("movie_id", cells.identifier),
        imdb_ids=imdb_ids,
        tmdb_ids=_either(field("tmdb_id", cells.identifier), field("link", cells.linked_tmdb_id)),
        not_films=field("kind", cells.is_not_a_film, bool) | field("series", cells.is_filled, bool),
        statuses=np.where(rated, Status.RATED, unrated),
        stars=stars.values,
        times=_times(table, remarks),
    )
    return entries, remarks


def _either(first: Array, second: Array) -> Array:
    return np.where(first != 0, first, second)


def _unrated_status(table: Table, rated: Array, remarks: Remarks) -> Status:
    """Only its name tells Letterboxd's watched.csv from its watchlist.csv."""
    name = table.name.lower().rsplit("/", 1)[-1]
    for status, words in FILE_NAMES.items():
        if words.search(name):
            return status
    if table.service in (TYPED, LETTERBOXD_UNRATED) and len(rated) and not rated.any():
        remarks.warnings.append(
            f"{table.name} has no column of your ratings, so its films count as seen. "
            'If they are still to be seen, put "watchlist" in its name.'
        )
    return table.service.unrated or Status.WATCHLIST


def _times(table: Table, remarks: Remarks) -> Array:
    times = np.zeros(len(table.rows), np.int64)
    for position in table.positions("date"):
        if times.all():
            break
        column = table.column(position)
        if heading_key(table.headings[position]) == "timestamp":
            times = read_timestamps(column)
            continue
        times = _either(times, read_dates(column))
        if is_day_first(set(column)) is None:
            remarks.warnings.append(
                f"{table.name}: nothing tells whether its dates put the day or the month first, "
                "so month first was taken. Dates such as 2024-01-31 leave no doubt."
            )
    return times
