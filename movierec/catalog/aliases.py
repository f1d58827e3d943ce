"""Names of well-known films that no rule could derive from MovieLens's."""

import csv
from collections import defaultdict
from pathlib import Path

ALIASES = Path(__file__).with_name("aliases.csv")


def known_aliases() -> dict[int, list[str]]:
    """Other names, by IMDb id."""
    aliases = defaultdict(list)
    for imdb_id, _, title in _rows():
        aliases[int(imdb_id)].append(title)
    return dict(aliases)


def release_titles() -> dict[int, str]:
    """The real names of films that MovieLens lists under a working title, by IMDb id."""
    return {int(imdb_id): title for imdb_id, kind, title in _rows() if kind == "release"}


def _rows() -> list[list[str]]:
    return list(csv.reader(ALIASES.read_text("utf-8").splitlines()))[1:]
