"""What a table says of each film: the person's stars, or else whether it was seen."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.errors import MovierecError
from movierec.profiles import cells
from movierec.profiles.history import HIGHEST, LOWEST
from movierec.profiles.services import LETTERBOXD_UNRATED, TYPED, Status, stated_scale
from movierec.profiles.table import Table
from movierec.text import quoted

# When no more than this share of the ratings need a larger scale, they are more likely slips.
STRAY_SHARE = 0.1
LEAST_REACH = 0.6  # of a scale beyond ten, by the highest rating
PERCENT = 100
UNKNOWN = -1  # a status cell that is filled, but not understood


class Remarks(Struct, frozen=True):
    """What had to be assumed."""

    scales: dict[str, float]  # the top rating inferred for each table
    warnings: list[str]


class RatingColumn(Struct, frozen=True):
    """A column of ratings as they were written."""

    position: int
    values: Array  # NaN where there is none
    tops: Array  # of the cell's own scale, as in 8/10; else 0, and -1 if it is unreadable

    @property
    def bare(self) -> Array:
        return np.where(self.tops == 0, self.values, np.nan)

    @property
    def are_averages(self) -> bool:
        """People rate in whole or half steps, and a crowd's averages fall between them."""
        return bool(2 * np.sum(self.bare % 0.5 > 0) >= np.isfinite(self.values).sum())


def find_ratings(table: Table, warnings: list[str]) -> RatingColumn:
    """The person's own column. Beside a heading such as "My rating", any other is the crowd's."""
    own = table.positions("own_rating")
    columns: list[RatingColumn] = []
    for position in own or table.positions("rating"):
        values, tops = table.parsed(position, cells.rating, float).reshape(-1, 2).T
        unread = np.flatnonzero(tops < 0)
        # A "Rating" of PG-13, or a "Note" in words, is something else.
        readable = np.isfinite(values).any()
        if len(unread) and not columns:
            warnings[:] = [f"{table.quote(position, unread)} could not be read as a rating."]
        elif readable and not columns:
            warnings.clear()
        if readable:
            columns.append(RatingColumn(position, values, tops))
    votes = table.positions("votes")
    doubtful = votes or len(columns) > 1 or any(each.are_averages for each in columns)
    if columns and doubtful and table.service is TYPED and not own:
        columns = [each for each in columns if not each.are_averages] or ([] if votes else columns)
        taken = f'"{table.headings[columns[0].position]}"' if columns else "no column"
        warnings.append(
            f"{table.name}: took {taken} for your own ratings, rather than a crowd's. "
            'If that is wrong, head yours "My rating" and any other "Average".'
        )
    none = RatingColumn(0, np.full(len(table.rows), np.nan), np.zeros(len(table.rows)))
    return columns[0] if columns else none


def read_opinions(
    table: Table, scale: float | None, siblings: Sequence[Table]
) -> tuple[Array, Array, Remarks]:
    """Each row's status, and its stars or NaN. The sheets of one workbook are `siblings`."""
    remarks = Remarks({}, [])
    ratings = find_ratings(table, remarks.warnings)
    said = _said(table, ratings.values > 0, remarks)
    # Where a film that was not seen has a 0, that stands for no rating.
    if np.any((ratings.values == 0) & (said == Status.WATCHLIST)):
        ratings.values[ratings.values == 0] = np.nan
    rated = np.isfinite(ratings.values)
    usual = _usual_status(table, bool(rated.any() or said.any()), remarks)
    named = usual if table.service is TYPED else 0
    if (both := np.flatnonzero(rated & (np.where(said, said, named) == Status.WATCHLIST))).size:
        remarks.warnings.append(
            f"{table.quote(ratings.position, both)} counts as your rating, though the film is "
            "marked as still to see. If it is not yours, remove it."
        )
    statuses = np.where(rated, Status.RATED, np.where(said, said, usual))
    return statuses, _stars(table, ratings, scale, siblings, remarks), remarks


def _said(table: Table, rated: Array, remarks: Remarks) -> Array:
    """The status that each row's own cells give, or else the heading above it; or 0."""
    said = table.first(int, own_rating=_in_words, rating=_in_words)
    for position in table.positions("wish"):
        ticked = table.parsed(position, cells.tick, int) == Status.SEEN
        spelt = table.parsed(position, cells.phrase, int)
        said = np.where(said, said, np.where(ticked, Status.WATCHLIST, spelt))
    above = table.first(int, section=cells.phrase)
    for field in ("seen", "status"):
        for position in table.positions(field):
            told = _status_column(table, position, field == "seen", rated, above, remarks)
            said = np.where(said, said, told)
    # In a table of one's own, striking a title through is a tick too, and so is a day of viewing.
    if table.service is TYPED:
        ticked = table.first(bool, title=lambda cell: bool(cells.STRIKE.search(cell)))
        ticked |= not said.any() and table.first(bool, viewed=cells.is_filled)
        told = np.where(ticked | rated, Status.SEEN, np.where(above, above, Status.WATCHLIST))
        said = np.where(said, said, told * ticked.any())
    said = np.where(said, said, above)
    if Status.SEEN in above:  # and so any other heading means the opposite
        headings = table.first(object, section=str)
        unknown = (said == 0) & ~_mostly_rated(headings, said == 0, rated) & ~rated
        if unknown.any():
            said[unknown] = Status.WATCHLIST
            named = quoted(headings[unknown]).replace('""', "no heading")
            remarks.warnings.append(
                f"{table.name}: took the films under {named} as still to see, since others are "
                'headed as seen. If that is wrong, put "Seen" above them.'
            )
    return said


def _mostly_rated(words: Array, asked: Array, rated: Array) -> Array:
    """A mask of the `asked` rows whose word mostly stands beside a rating."""
    mask = np.zeros(len(words), bool)
    for word in set(words[asked & rated]):
        mask[words == word] = rated[words == word].mean() >= 0.5
    return mask


def _in_words(cell: str) -> int:
    return 0 if cell.strip()[:1].isdigit() or not cell else cells.status(cell)


def _status_column(
    table: Table, position: int, ticks: bool, rated: Array, above: Array, remarks: Remarks
) -> Array:
    """A column parts the films in two, so blanks and unknown words mean what no other cell does."""

    def parse(cell: str) -> int:
        counted = ticks and re.search("[1-9]", cell) and Status.SEEN  # a date, or how many times
        return cells.status(cell) or counted or UNKNOWN * cells.is_filled(cell)

    said, words = table.parsed(position, parse, int), table.parsed(position, str.strip, object)
    said[_mostly_rated(words, said == UNKNOWN, rated)] = Status.SEEN
    blank, unknown = said == 0, np.flatnonzero((said == UNKNOWN) & ~rated)
    has_seen = Status.SEEN in said or bool(np.any(rated & blank))
    if len(unknown):
        place = f'{table.name}: under "{table.headings[position]}",'
        examples = quoted(words[unknown])
        advice = 'Write "seen", "watchlist" or "not interested".'
        if not has_seen and not (ticks and (said >= 0).any()):
            raise MovierecError(f"{place} {examples} could mean seen or not. {advice}")
        said[unknown] = Status.WATCHLIST if has_seen else Status.SEEN
        meaning = "still to see" if has_seen else "seen"
        remarks.warnings.append(f"{place} took {examples} to mean {meaning}. {advice}")
    said = said.clip(min=0)
    if Status.SEEN in said or (ticks and blank.all() and table.service is TYPED):
        said[blank & ~rated & (above == 0)] = Status.WATCHLIST
    return said


def _usual_status(table: Table, told: bool, remarks: Remarks) -> int:
    """Only its name tells Letterboxd's watched.csv from its watchlist.csv."""
    names = table.name.split("/")[::-1]  # of the sheet or file, then of what holds it
    doubtful = table.service in (TYPED, LETTERBOXD_UNRATED)
    for name in names if doubtful else names[:1]:
        if said := cells.phrase(name, within=True):
            return said
    if doubtful and table.rows and not told and names[0] != "films.csv":
        remarks.warnings.append(
            f"{table.name} has no ratings under a heading such as Rating, so its films count as "
            'seen. If they are still to be seen, give them in a file named "watchlist".'
        )
    return table.service.unrated or Status.WATCHLIST


def _stars(
    table: Table,
    ratings: RatingColumn,
    scale: float | None,
    siblings: Sequence[Table],
    remarks: Remarks,
) -> Array:
    """`scale` overrides an inferred scale, but not a service's own."""
    top = _given_scale(table, ratings) if table.service.scale or not scale else scale
    if not top and np.isfinite(ratings.bare).any():
        top = remarks.scales[table.name] = _infer_scale(table, ratings, siblings)
    tops = np.where(ratings.tops > 0, ratings.tops, top or HIGHEST)
    if (beyond := np.flatnonzero(ratings.values > tops)[:1]).size:
        raise MovierecError(
            f"{table.quote(ratings.position, beyond)} is beyond the top rating of "
            f"{tops[beyond[0]]:g}. Correct it"
            + ("." if table.service.scale else ", or give the right top with `scale=`.")
        )
    stars: Array = (ratings.values * HIGHEST / tops).clip(LOWEST, HIGHEST).astype(np.float32)
    return stars


def _given_scale(table: Table, ratings: RatingColumn) -> float:
    headings = table.headings[ratings.position : ratings.position + 1]
    return table.service.scale or sum(map(stated_scale, headings))


def _is_programs_out_of_ten(table: Table, ratings: RatingColumn) -> bool:
    """A program that writes "userRating" beside the crowd's "rating" has one scale for both."""
    crowd = [table.parsed(at, cells.rating, float)[:, 0] for at in table.positions("rating")]
    written = table.headings[ratings.position].lower().startswith("user")
    return written and not np.any(ratings.bare % 1 > 0) and any(np.any(c > HIGHEST) for c in crowd)


def _infer_scale(table: Table, ratings: RatingColumn, siblings: Sequence[Table]) -> float:
    """The smallest usual scale that holds the bare numbers, unless cells like 8/10 name one."""
    named = set(ratings.tops[(ratings.tops > 0) & (ratings.tops < PERCENT)].tolist())
    if len(named) == 1 and np.nanmax(ratings.bare) <= max(named):
        return float(max(named))
    others = [(each, find_ratings(each, [])) for each in siblings if each.name != table.name]
    pooled = [ratings.bare, *(its.bare for each, its in others if not _given_scale(each, its))]
    bare, scales = np.concatenate(pooled), table.service.scales
    if _is_programs_out_of_ten(table, ratings):
        scales = scales[1:]

    def holding(rating: float) -> float:
        return next((top for top in scales if rating <= top), scales[-1])

    highest = np.nanmax(bare)
    scale = holding(highest)
    usual = holding(np.nanquantile(bare, 1 - STRAY_SHARE, method="inverted_cdf"))
    if (strays := np.flatnonzero(ratings.bare > usual)[:1]).size and usual < scale and usual <= 10:
        raise MovierecError(
            f"{table.quote(ratings.position, strays)} is above {usual:g}, unlike nearly all the "
            f"others. Correct it, or confirm the top rating with `scale={scale:g}`."
        )
    unusual = scale > 10 and highest <= LEAST_REACH * scale, highest <= 1 and ratings.are_averages
    if table.service is TYPED and any(unusual):
        best = np.array([np.nanargmax(ratings.bare)])
        raise MovierecError(
            f"{table.quote(ratings.position, best)} is the highest rating, which fits no usual "
            "scale. Give the top rating with `scale=`."
        )
    return float(scale)
