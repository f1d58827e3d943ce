"""A column of dates, however they are spelt, as seconds since 1970."""

import re
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from movierec.arrays import Array

DAY = 86_400
SPREADSHEET_1970 = 25_569  # spreadsheets count days from 1900
LAST_SECOND = 10**10  # a larger number is in milliseconds
# Criticker's and old IMDb's, which dateutil would read too, but ten times as slowly.
SERVICE_FORMATS = ("%b %d %Y, %H:%M", "%a %b %d %H:%M:%S %Y")

NUMERIC_DATE = re.compile(r"\s*(\d\d?)([-./])(\d\d?)\2\d\d")
COUNT = re.compile(r"\d{5}(?:[.,]\d+)?|\d{9,13}(?:[.,]\d+)?")


def read_timestamps(column: list[str]) -> Array:
    """Unlike among dates, any plain number here counts seconds."""
    try:
        return as_seconds(np.array(column, float))
    except ValueError:
        return read_dates(column)


def as_seconds(numbers: Array) -> Array:
    seconds = np.where(numbers > LAST_SECOND, numbers / 1000, numbers)
    return np.where((seconds > 0) & (seconds < LAST_SECOND), seconds, 0).astype(np.int64)


def read_dates(column: list[str]) -> Array:
    """0 where a cell holds no date."""
    distinct = set(column)
    day_first = bool(is_day_first(distinct))
    seconds = {cell: _seconds(cell.strip()[:60], day_first) for cell in distinct}
    return np.array([seconds[cell] for cell in column], np.int64)


def is_day_first(column: set[str]) -> bool | None:
    """Whether 01/02/2024 is in February, going by the whole column; None if nothing tells."""
    dates = [date for cell in column if (date := NUMERIC_DATE.match(cell))]
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        return True
    return None if dates and all(int(date[3]) <= 12 for date in dates) else False


def _seconds(text: str, day_first: bool) -> int:
    if COUNT.fullmatch(text):
        count = float(text.replace(",", "."))
        if count < 10**5:
            return max(round((count - SPREADSHEET_1970) * DAY), 0)
        return int(count / 1000 if count > LAST_SECOND else count)
    with suppress(ValueError, OverflowError):
        moment = _moment(text, day_first)
        return max(int(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()), 0)
    return 0


def _moment(text: str, day_first: bool) -> datetime:
    if len(text) < 4:
        raise ValueError("too short for a date")
    with suppress(ValueError):
        return datetime.fromisoformat(text)
    for form in SERVICE_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(text, form)
    from dateutil.parser import parse

    day_first &= not text[:4].isdigit()
    return parse(text, default=datetime(1970, 1, 1), dayfirst=day_first, ignoretz=True)
