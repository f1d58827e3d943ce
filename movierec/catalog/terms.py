"""Words or names that describe films: tags, title words, directors, plot keywords."""

from collections.abc import Iterable, Sequence
from typing import Self

import numpy as np
from msgspec import Struct

from movierec.arrays import SparseRows, Texts


class Terms(Struct, frozen=True):
    """A film past the last row has no terms, so an empty `Terms` suits any catalogue."""

    rows: SparseRows  # films × names
    names: Texts

    @classmethod
    def of(cls, films: Iterable[Sequence[str]]) -> Self:
        """Each film's distinct names, with a weight of one."""
        places: dict[str, int] = {}
        starts, columns = [0], []
        for names in films:
            columns += [places.setdefault(name, len(places)) for name in dict.fromkeys(names)]
            starts.append(len(columns))
        weights = np.ones(len(columns), np.float32)
        rows = SparseRows(np.array(starts), np.array(columns, np.int32), weights, len(places))
        return cls(rows, Texts.of(places))

    @classmethod
    def empty(cls, films: int) -> Self:
        starts, columns = np.zeros(films + 1, np.int32), np.zeros(0, np.int32)
        return cls(SparseRows(starts, columns, np.zeros(0, np.float32), 0), Texts.of([]))

    def names_of(self, film: int) -> list[str]:
        if film >= len(self.rows):
            return []
        return [self.names[column] for column in self.rows.row(film)[0]]
