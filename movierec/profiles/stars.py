"""A table's ratings, on the scale of 0.5 to 5."""

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.errors import MovierecError
from movierec.profiles import cells
from movierec.profiles.history import HIGHEST, LOWEST
from movierec.profiles.services import stated_scale
from movierec.profiles.table import Table

# When no more than this share of the ratings need a larger scale, they are more likely slips.
STRAY_SHARE = 0.1
PERCENT = 100


class Stars(Struct, frozen=True):
    values: Array  # NaN where there is no rating
    inferred_scale: float = 0
    warnings: tuple[str, ...] = ()


def read_stars(table: Table, scale: float | None) -> Stars:
    """`scale` overrides an inferred scale, but not a service's own."""
    unread = []
    for position in table.positions("rating"):
        values, tops = table.parsed(position, cells.rating, float).reshape(-1, 2).T
        # A "Rating" of PG-13, or a "Note" in words, is something else.
        if np.count_nonzero(~np.isnan(values)) > np.count_nonzero(tops < 0):
            return _converted(table, position, values, tops, scale)
        unread += [_unreadable(table, position, tops)] if (tops < 0).any() else []
    return Stars(np.full(len(table.rows), np.nan, np.float32), warnings=tuple(unread))


def _converted(
    table: Table, position: int, values: Array, tops: Array, scale: float | None
) -> Stars:
    warnings = (_unreadable(table, position, tops),) if (tops < 0).any() else ()
    bare = (tops == 0) & ~np.isnan(values)
    top = table.service.scale or scale or stated_scale(table.headings[position])
    inferred = 0.0
    if not top and bare.any():
        top = inferred = _infer_scale(table, position, np.where(bare, values, np.nan), tops)
    tops = np.where(tops > 0, tops, top or HIGHEST)
    if (beyond := np.flatnonzero(values > tops)).size:
        raise MovierecError(
            f"{_cell(table, position, beyond[0])} is beyond the top rating of {tops[beyond[0]]:g}. "
            f"Correct it{'' if table.service.scale else ', or give the right top with --scale'}."
        )
    stars = (values * HIGHEST / tops).clip(LOWEST, HIGHEST)
    return Stars(stars.astype(np.float32), inferred, warnings)


def _infer_scale(table: Table, position: int, bare: Array, tops: Array) -> float:
    """The smallest usual scale that holds the bare numbers, unless cells like 8/10 name one."""
    named = list(set(tops[(tops > 0) & (tops < PERCENT)].tolist()))
    scales = [*named[: len(named) == 1], *table.service.scales]
    scale = next((scale for scale in scales if np.nanmax(bare) <= scale), scales[-1])
    smaller = max((other for other in table.service.scales if other < scale), default=0)
    strays = np.flatnonzero(bare > smaller)
    if scale not in named and smaller and len(strays) <= STRAY_SHARE * np.isfinite(bare).sum():
        raise MovierecError(
            f"{_cell(table, position, strays[0])} is above {smaller:g}, unlike nearly all the "
            f"others. Correct it, or confirm the top rating with --scale {scale:g}."
        )
    return float(scale)


def _unreadable(table: Table, position: int, tops: Array) -> str:
    rows = np.flatnonzero(tops < 0)
    others = f" and {len(rows) - 1:,} more" if len(rows) > 1 else ""
    return f"{_cell(table, position, rows[0])}{others} could not be read as a rating."


def _cell(table: Table, position: int, row: int) -> str:
    names = [at for field in ("title", "movie_id", "imdb_id") for at in table.positions(field)]
    film = table.rows[row][names[0] if names else 0]
    return f'{table.name}: "{table.rows[row][position][:40]}" (for {film[:80]})'
