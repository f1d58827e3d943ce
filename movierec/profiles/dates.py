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
GROUPED = re.compile(r"\d{1,3}(?:[,.'\s]\d{3})+")
NUMBER = re.compile(r"\d+(?:[.,]\d+)?(?:[eE]\+\d\d)?")


def read_timestamps(column: list[str]) -> Array:
    """Unlike among dates, any number here counts seconds."""
    try:
        return as_seconds(np.array(column, float))
    except ValueError:
        return read_dates(column, timestamps=True)


def as_seconds(numbers: Array) -> Array:
    seconds = np.where(numbers > LAST_SECOND, numbers / 1000, numbers)
    return np.where((seconds > 0) & (seconds < LAST_SECOND), seconds, 0).astype(np.int64)


def read_dates(column: list[str], timestamps: bool = False) -> Array:
    """0 where a cell holds no date."""
    texts = {cell: cell.strip().strip("~")[:60] for cell in set(column)}  # a row may be struck out
    day_first = bool(is_day_first({*texts.values()}))
    seconds = {cell: _seconds(text, day_first, timestamps) for cell, text in texts.items()}
    return as_seconds(np.array([seconds[cell] for cell in column], float))


def is_day_first(column: set[str]) -> bool | None:
    """Whether 01/02/2024 is in February, going by the whole column; None if nothing tells."""
    dates = [date for cell in column if (date := NUMERIC_DATE.match(cell))]
    if any(int(date[1]) > 12 or date[2] == "." for date in dates):
        return True
    return None if dates and all(int(date[3]) <= 12 for date in dates) else False


def _seconds(text: str, day_first: bool, timestamps: bool) -> float:
    if GROUPED.fullmatch(text):
        text = re.sub(r"\D", "", text)
    if NUMBER.fullmatch(text):
        count = float(text.replace(",", "."))
        if timestamps or count >= 10**8:  # and so not a date such as 20240131
            return count
        if 10**4 <= count < 10**5:
            return round((count - SPREADSHEET_1970) * DAY)
    with suppress(ValueError, OverflowError):
        moment = _moment(text, day_first)
        return min(moment.replace(tzinfo=moment.tzinfo or UTC).timestamp(), LAST_SECOND)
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
