"""Failures that are expected, and reach the user as one short message."""


class MovierecError(Exception):
    """The message says what is wrong and what to do next."""

    exit_code = 1


class UsageError(MovierecError):
    """The command line asks for something that makes no sense."""

    exit_code = 2
