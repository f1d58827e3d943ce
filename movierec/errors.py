"""Failures that are expected, and reach the user as one short message.

Errors and notes give their advice in Python, between backticks: `scale=`, `scale=10`,
`per_user=True`, `train()`, `ingest(imdb=PATH)`. The command line respells these as --scale,
--scale 10, --per-user, `movierec train` and `movierec ingest --imdb PATH`.
"""


class MovierecError(Exception):
    """The message says what is wrong and what to do next."""


class UsageError(MovierecError):
    """The request makes no sense, whatever the data."""


def count(number: int, noun: str, plural: str = "") -> str:
    """For messages: "1 film", "2,000 films"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
