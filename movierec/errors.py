"""Failures that are expected, and reach the user as one short message.

Errors and notes give their advice in Python, between backticks: `scale=`, `scale=10`,
`per_user=True`, `train()`, `ingest(imdb=PATH)`. The command line respells these as --scale,
--scale 10, --per-user, `movierec train` and `movierec ingest --imdb PATH`.
"""

from collections.abc import Sequence

MOST_NAMED = 9


class MovierecError(Exception):
    """The message says what is wrong and what to do next."""


class UsageError(MovierecError):
    """The request makes no sense, whatever the data."""


def count(number: int, noun: str, plural: str = "") -> str:
    """For messages: "1 film", "2,000 films"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def enumerated(names: Sequence[str], most: int = MOST_NAMED) -> str:
    """For messages: "A", "A, B and C", "A, B and 20 more"."""
    *first, last = names if len(names) <= most else [*names[:most], f"{len(names) - most:,} more"]
    return f"{', '.join(first)} and {last}" if first else last
