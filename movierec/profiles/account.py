"""What became of the rows that were read."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct

from movierec.profiles.history import History
from movierec.profiles.reader import Reading
from movierec.profiles.services import Status


class Account(Struct, frozen=True):
    """Counts of films. One that several rows name is counted once for each person."""

    rated: int
    seen: int
    watchlist: int
    not_films: int
    too_new: int
    not_found: int
    ambiguous: int

    @classmethod
    def of(cls, reading: Reading, histories: Iterable[History]) -> Self:
        entries, lost = reading.entries, reading.films < 0
        names = (entries.users, entries.titles, entries.years, entries.movie_ids, entries.imdb_ids)
        too_new = [bool(match and match.too_new) for match in reading.matches[lost]]
        columns = [column[lost].tolist() for column in (reading.statuses, *names, entries.tmdb_ids)]
        reasons = Counter(row[:2] for row in set(zip(too_new, *columns, strict=True)))
        rated = seen = watchlist = 0
        for history in histories:
            rated += int(np.count_nonzero(history.rated))
            seen += len(history)
            watchlist += len(history.watchlist)
        return cls(
            rated=rated,
            seen=seen - rated,
            watchlist=watchlist,
            not_films=reasons[False, Status.NOT_A_FILM],
            too_new=reasons[True, Status.NOT_FOUND],
            not_found=reasons[False, Status.NOT_FOUND],
            ambiguous=reasons[False, Status.AMBIGUOUS],
        )

    @property
    def missing(self) -> int:
        return self.too_new + self.not_found

    @property
    def films(self) -> int:
        return self.rated + self.seen + self.watchlist + self.missing + self.ambiguous
