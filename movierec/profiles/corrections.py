"""Matches that a person has corrected, in a CSV of title, year and movie_id."""

from pathlib import Path

import numpy as np

from movierec.arrays import Array
from movierec.catalog.matching import Matcher
from movierec.catalog.titles import parse_title, plain
from movierec.errors import MovierecError
from movierec.profiles import cells
from movierec.profiles.entries import Entries, read_entries
from movierec.profiles.files import read_files
from movierec.profiles.sheets import read_sheets
from movierec.profiles.table import find_table

UNCORRECTED = -2
Corrections = dict[tuple[str, int], int]


def read_corrections(path: Path, matcher: Matcher) -> Corrections:
    """The film for each title and year, or -1 where the person says that there is none."""
    corrections: Corrections = {}
    files = read_files(path) if path.exists() else ()
    for table in (find_table(sheet) for file in files for sheet in read_sheets(file)):
        if not table.rows:
            continue
        ids = [*table.positions("movie_id"), *table.positions("imdb_id")]
        if not ids or not table.positions("title"):
            raise MovierecError(f"{path} needs the headings title, year and movie_id.")
        entries, _ = read_entries(table)
        numbered = (entries.movie_ids > 0) | (entries.imdb_ids > 0)
        mistyped = table.parsed(ids[0], cells.is_filled, bool) & ~numbered
        if (faulty := np.flatnonzero(mistyped | (entries.titles == ""))).size:
            raise MovierecError(
                f'{path}: the row "{",".join(table.rows[faulty[0]])[:120]}" needs a title, '
                "and an id such as 915 or tt0047437, or else a blank."
            )
        linked = table.parsed(ids[0], cells.linked_imdb_id, int)
        by_imdb = matcher.by_imdb(np.where(linked > 0, linked, entries.imdb_ids))
        by_movie_id = matcher.catalog.find(np.where(linked > 0, 0, entries.movie_ids))
        films = np.where(by_movie_id >= 0, by_movie_id, by_imdb)
        corrections.update(zip(_keys(entries), films.tolist(), strict=True))
    return corrections


def corrected(entries: Entries, corrections: Corrections) -> Array:
    """Each entry's film, or UNCORRECTED. A correction without a year holds for any year."""
    if not corrections:
        return np.full(len(entries.titles), UNCORRECTED)
    return np.array(
        [
            corrections.get((title, year), corrections.get((title, 0), UNCORRECTED))
            for title, year in _keys(entries)
        ],
        int,
    )


def _keys(entries: Entries) -> list[tuple[str, int]]:
    rows = list(zip(entries.titles.tolist(), entries.years.tolist(), strict=True))
    titles = {row: parse_title(*row) for row in set(rows)}
    keys = {row: (plain(title.name) or title.name, title.year) for row, title in titles.items()}
    return [keys[row] for row in rows]
