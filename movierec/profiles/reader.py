"""Exports in, and every row out with the film that it names."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from movierec.arrays import Array
from movierec.catalog.matching import Matcher
from movierec.profiles.entries import Entries, Remarks, read_entries
from movierec.profiles.files import File, read_files
from movierec.profiles.headless import NEEDED
from movierec.profiles.identify import Identifier
from movierec.profiles.numeric import read_numeric
from movierec.profiles.services import (
    LETTERBOXD_DIARY,
    LETTERBOXD_RATINGS,
    TYPED,
    VAGUE_TITLES,
    Service,
    Status,
    heading_key,
)
from movierec.profiles.sheets import NotAFilmListError, Sheet, read_sheets
from movierec.profiles.table import Table, find_table
from movierec.profiles.totals import without_totals

# A table of mere "names" lists films only if this share of them are titles of films.
LEAST_FOUND = 0.25
MOST_NAMED = 5


class Reading(Struct, frozen=True):
    """Every row of some exports, in order."""

    entries: Entries
    films: Array  # -1 where a row names no film of the catalogue
    matches: Array  # a Match where the title was looked up, else None
    remarks: Remarks

    @property
    def statuses(self) -> Array:
        """What each row says of its film, or why it has none."""
        statuses = self.entries.statuses.copy()
        lost = self.films < 0
        ambiguous = [bool(match and match.candidates) for match in self.matches[lost]]
        statuses[lost] = np.where(ambiguous, Status.AMBIGUOUS, Status.NOT_FOUND)
        statuses[lost & self.entries.not_films] = Status.NOT_A_FILM
        return statuses


class Reader:
    """With `as_list`, only the films matter, so that any list of them will do."""

    def __init__(
        self, matcher: Matcher, corrections: Path, scale: float | None = None, as_list: bool = False
    ) -> None:
        self.identifier = Identifier(matcher, corrections)
        self.scale = scale
        self.as_list = as_list

    def read(self, exports: Sequence[Path | File]) -> Reading:
        parts = [part for export in exports for part in self._export(export)]
        parts = parts or [self._table(Table("", TYPED, [], []))]
        columns = zip(*(astuple(part.entries) for part in parts), strict=True)
        return Reading(
            Entries(*map(np.concatenate, columns)),
            np.concatenate([part.films for part in parts]),
            np.concatenate([part.matches for part in parts]),
            Remarks(
                {name: top for part in parts for name, top in part.remarks.scales.items()},
                [warning for part in parts for warning in part.remarks.warnings],
            ),
        )

    def _export(self, export: Path | File) -> list[Reading]:
        parts: list[tuple[Service | None, Reading]] = []
        refusals: dict[str, NotAFilmListError] = {}
        for file in read_files(export):
            if entries := read_numeric(file):
                parts.append((None, self._identified(entries, Remarks({}, []))))
                continue
            with _noting(refusals, file.name):
                for sheet in read_sheets(file):
                    with _noting(refusals, sheet.name):
                        if (table := find_table(sheet)).rows:
                            reading = self._table(table)
                            reading.remarks.warnings.extend(_garbled(sheet, reading))
                            parts.append((table.service, reading))
        if refusals and not parts:
            raise next(iter(refusals.values()))
        if refusals:
            names = ", ".join([*refusals][:MOST_NAMED]) + ", …" * (len(refusals) > MOST_NAMED)
            parts[-1][1].remarks.warnings.append(f"Not read, as they hold no ratings: {names}.")
        current = [part for service, part in parts if service is LETTERBOXD_RATINGS]
        return [
            _overruled(part, current) if service is LETTERBOXD_DIARY else part
            for service, part in parts
        ]

    def _table(self, table: Table) -> Reading:
        table = without_totals(table, self.identifier)
        if self.as_list:
            table = replace(table, service=replace(table.service, rating=""))
        elif table.service.unrated is None:
            raise NotAFilmListError(f"{table.name} is a list from movierec, not your own ratings.")
        reading = self._identified(*read_entries(table, self.scale))
        if table.service is TYPED and not _lists_films(table, reading):
            raise NotAFilmListError(
                f"{table.name} does not seem to list films: its first row is "
                f'"{", ".join(table.rows[0])[:80]}". {NEEDED}'
            )
        if self.as_list:
            reading.remarks.warnings.clear()  # they are about ratings and dates
        if table.left_out:
            reading.remarks.warnings.append(_left_out(table))
        return reading

    def _identified(self, entries: Entries, remarks: Remarks) -> Reading:
        return Reading(entries, *self.identifier.identify(entries), remarks)


@contextmanager
def _noting(refusals: dict[str, NotAFilmListError], name: str) -> Iterator[None]:
    try:
        yield
    except NotAFilmListError as error:
        refusals[name] = error


def _left_out(table: Table) -> str:
    rows = [f'"{",".join(row).strip(", ")[:60]}"' for row in table.left_out[:MOST_NAMED]]
    more = len(table.left_out) - len(rows)
    named = ", ".join(rows) + f" and {more:,} more" * bool(more)
    return f"{table.name}: left out as a heading, note or total: {named}. Give any film its year."


def _garbled(sheet: Sheet, reading: Reading) -> Iterator[str]:
    lost = [] if sheet.unicode else reading.entries.titles[reading.films < 0].tolist()
    if accented := [title for title in lost if not title.isascii()]:
        yield (
            f'{sheet.name} is not saved as Unicode, which may be why "{accented[0][:60]}" '
            'has no match. If its accents look wrong, save the file again as "CSV UTF-8".'
        )


def _lists_films(table: Table, reading: Reading) -> bool:
    headings = {heading_key(table.headings[at]) for at in table.positions("title")}
    if headings - {*VAGUE_TITLES.split()} or reading.entries.imdb_ids.any():
        return True
    too_new = sum(bool(match and match.too_new) for match in reading.matches)
    known = np.count_nonzero(reading.statuses != Status.NOT_FOUND) + too_new
    return bool(known >= LEAST_FOUND * len(reading.films))


def _overruled(diary: Reading, current: list[Reading]) -> Reading:
    """Letterboxd's ratings.csv holds today's ratings; its diary, what was thought at the time."""
    old = np.isin(diary.films, [film for part in current for film in part.films.tolist()])
    old &= diary.films >= 0
    entries = replace(
        diary.entries,
        statuses=np.where(old, Status.SEEN, diary.entries.statuses),
        stars=np.where(old, np.float32("nan"), diary.entries.stars),
    )
    return replace(diary, entries=entries)
