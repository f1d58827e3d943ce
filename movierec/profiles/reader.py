"""Exports in, and every row out with the film that it names."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import compress
from pathlib import Path

import numpy as np
from msgspec import Struct
from msgspec.structs import astuple, replace

from movierec.arrays import Array
from movierec.catalog.matching import Match, Matcher
from movierec.errors import count
from movierec.profiles import cells
from movierec.profiles.entries import Entries, read_names, read_numeric, with_opinions
from movierec.profiles.files import File, read_files
from movierec.profiles.identify import Identifier
from movierec.profiles.netflix import Profile, one_profile
from movierec.profiles.opinions import Remarks, find_ratings
from movierec.profiles.services import (
    LETTERBOXD_DIARY,
    LETTERBOXD_RATINGS,
    TYPED,
    VAGUE_TITLES,
    Service,
    Status,
    heading_key,
)
from movierec.profiles.sheets import NotAFilmListError, read_sheets
from movierec.profiles.table import NEEDED, Table, find_table
from movierec.text import Row, quoted

# A table of mere "names" lists films only if this share of them are titles of films.
LEAST_FOUND = 0.25
MOST_REFUSALS = 5
TOTAL = re.compile(r"((grand )?totals?|sum|average|avg|mean|median|count):?", re.IGNORECASE)
LAST_ROWS = 12  # where totals may stand
RESAVE = 'If its letters look wrong, save the file again as "CSV UTF-8".'


class Reading(Struct, frozen=True):
    """Every row of some exports, in order."""

    entries: Entries
    films: Array  # -1 where a row names no film of the catalogue
    matches: Array  # a Match where no id or correction gave a film, else None
    remarks: Remarks

    @property
    def statuses(self) -> Array:
        """What each row says of its film, or why it has none."""
        statuses, lost = self.entries.statuses.copy(), self.films < 0
        statuses[lost] = [*map(_why_lost, self.matches[lost])]
        return statuses


class Reader:
    """With `as_list`, only the films matter, so that any list of them will do.

    `profile` is the person's name in a Netflix export.
    """

    def __init__(
        self,
        matcher: Matcher,
        corrections: Path,
        scale: float | None = None,
        as_list: bool = False,
        profile: Profile = None,
    ) -> None:
        self.identifier = Identifier(matcher, corrections)
        self.scale = scale
        self.as_list = as_list
        self.profile = profile

    def read(self, exports: Sequence[Path | File]) -> Reading:
        warnings: list[str] = []
        parts = [part for export in exports for part in self._export(export, warnings)]
        parts = parts or [self._table(Table("", TYPED, [], []), [])]
        warnings[:0] = [warning for part in parts for warning in part.remarks.warnings]
        scales = {name: top for part in parts for name, top in part.remarks.scales.items()}
        columns = zip(*(astuple(part.entries) for part in parts), strict=True)
        reading = Reading(
            Entries(*map(np.concatenate, columns)),
            np.concatenate([part.films for part in parts]),
            np.concatenate([part.matches for part in parts]),
            Remarks(scales, warnings),
        )
        warnings.extend(_maybe_newer(reading))
        return reading

    def _export(self, export: Path | File, warnings: list[str]) -> list[Reading]:
        found: list[Table | Entries] = []
        workbooks: dict[str, list[Table]] = {}
        guessed: set[str] = set()  # the sheets whose accents are a guess
        refusals: list[str] = []
        for file in read_files(export):
            if entries := read_numeric(file):
                found.append(entries)
                continue
            siblings: list[Table] = []
            with _noting(refusals):
                for sheet in read_sheets(file):
                    if not sheet.unicode:
                        guessed.add(sheet.name)
                    with _noting(refusals, sheet.name in guessed):
                        siblings.append(self._without_totals(find_table(sheet)))
                        workbooks[sheet.name] = siblings
            found += siblings
        tables = [each for each in found if isinstance(each, Table)]
        plain = iter(one_profile(tables, self.profile, warnings))
        parts: list[tuple[Service | None, Reading]] = []
        for each in found:
            if isinstance(each, Entries):
                parts.append((None, self._identified(each, Remarks({}, []))))
            elif (table := next(plain)).rows:
                with _noting(refusals, table.name in guessed):
                    parts.append((table.service, self._table(table, workbooks[table.name])))
                    warnings += _garbled(table, parts[-1][1]) if table.name in guessed else ()
        if refusals and not parts:
            raise NotAFilmListError(refusals[0])
        warnings += [f"Not read: {refusal}" for refusal in refusals[:MOST_REFUSALS]]
        if more := refusals[MOST_REFUSALS:]:
            warnings.append(f"Not read either: {count(len(more), 'more file')}.")
        current = [part for service, part in parts if service is LETTERBOXD_RATINGS]
        return [
            _overruled(part, current) if service is LETTERBOXD_DIARY else part
            for service, part in parts
        ]

    def _table(self, table: Table, siblings: list[Table]) -> Reading:
        if table.service.unrated is None and not (self.as_list or _is_named_seen(table)):
            raise NotAFilmListError(f"{table.name} is a list from movierec, not your own ratings.")
        names = self._identified(read_names(table), Remarks({}, []))
        if table.service is TYPED and not _lists_films(table, names):
            raise NotAFilmListError(
                f"{table.name} does not seem to list films: its first row is "
                f'"{", ".join(table.rows[0])[:80]}". {NEEDED}'
            )
        if table.left_out:
            names.remarks.warnings.append(_left_out(table))
        if self.as_list:
            return names
        entries, remarks = with_opinions(names.entries, table, self.scale, siblings)
        remarks.warnings.extend(names.remarks.warnings)
        return replace(names, entries=entries, remarks=remarks)

    def _identified(self, entries: Entries, remarks: Remarks) -> Reading:
        return Reading(entries, *self.identifier.identify(entries, remarks.warnings), remarks)

    def _without_totals(self, table: Table) -> Table:
        """Tells the totals under a spreadsheet from films such as Total (1983)."""
        labelled = np.zeros(len(table.rows), bool)
        labelled[-LAST_ROWS:] = [_is_labelled(table, row) for row in table.rows[-LAST_ROWS:]]
        if labelled.all() or not labelled.any():
            return table
        entries = read_names(replace(table, rows=list(compress(table.rows, labelled))))
        films, _ = self.identifier.identify(entries, [])
        titles = self.identifier.matcher.catalog.titles
        # A count can pass for an id, or under "#" or "Date" for a title such as 300.
        real = np.array([film >= 0 and bool(TOTAL.fullmatch(titles[film])) for film in films])
        ratings = np.nan_to_num(find_ratings(table, []).values)
        highest = ratings[~labelled].max()
        top = min((top for top in table.service.scales if top >= highest), default=highest)
        dated, fits = entries.years > 0, ratings[labelled] <= top
        kept = ~labelled
        kept[labelled] = np.where(real, dated | fits, dated & fits & (films < 0))
        # The label may be someone's verdict, in a column before the title.
        kept[labelled] |= [*map(_may_be_title, entries.titles)]
        totals = [*table.left_out, *compress(table.rows, ~kept)]
        return replace(table, rows=list(compress(table.rows, kept)), left_out=totals)


@contextmanager
def _noting(refusals: list[str], guessed: bool = False) -> Iterator[None]:
    try:
        yield
    except NotAFilmListError as error:
        refusals.append(f"{error}" + f" It is not saved as Unicode. {RESAVE}" * guessed)


def _why_lost(match: Match | None) -> Status:
    if match and match.not_a_film:
        return Status.NOT_A_FILM
    return Status.AMBIGUOUS if match and match.candidates else Status.NOT_FOUND


def _is_named_seen(table: Table) -> bool:
    name = table.name.rpartition("/")[2]
    return table.service.exact and bool(cells.phrase(name, within=True))


def _is_labelled(table: Table, row: Row) -> bool:
    filled = (at for at, cell in enumerate(row) if cell.strip())
    at = next((at for at in filled if at not in table.positions("section")), 0)
    return bool(TOTAL.fullmatch(row[at].strip())) and at not in table.positions("user")


def _may_be_title(text: str) -> bool:
    return any(map(str.isalpha, text)) and not TOTAL.fullmatch(text)


def _left_out(table: Table) -> str:
    named = quoted(",".join(row).strip(", ") for row in table.left_out)
    return f"{table.name}: left out as a heading, note or total: {named}. Give any film its year."


def _garbled(table: Table, reading: Reading) -> Iterator[str]:
    lost = reading.entries.titles[reading.films < 0].tolist()
    if accented := [title for title in lost if not title.isascii()]:
        yield (
            f'{table.name} is not saved as Unicode, which may be why "{accented[0][:60]}" '
            f"has no match. {RESAVE}"
        )


def _maybe_newer(reading: Reading) -> Iterator[str]:
    lost = reading.films < 0
    doubted = [bool(match and match.maybe_newer) for match in reading.matches[lost]]
    if titles := [*compress(reading.entries.titles[lost], doubted)]:
        yield (
            f"Not used: {quoted(titles)}. Only a little-known film has such a title, so it may "
            "be a newer film than the catalogue knows. Give its year."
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
