"""What long work tells its caller: how far it has got, and which rows it could not use."""

from collections import Counter
from collections.abc import Callable

import numpy as np

from movierec.arrays import Array

Report = Callable[[str, float], None]  # given a step's name, and the share of it that is done
Progress = Callable[[float], None]  # the same, within one step
NO_ID = "skipped: an id is missing or not a whole number"
UNKNOWN_FILM = "skipped: the film is not in movies.csv"


def quietly(step: str, share_done: float) -> None:
    """The report for a caller that shows no progress."""


class Tally(Counter[tuple[str, str]]):
    """Rows by file name and fault, so that none is dropped in silence."""

    def sift(self, file: str, faults: dict[str, Array]) -> Array:
        """A mask of the rows with no fault. Each of the others is counted under its first."""
        sound = np.ones(len(next(iter(faults.values()))), bool)
        for fault, rows in faults.items():
            if count := int(np.count_nonzero(rows & sound)):
                self[file, fault] += count
                sound &= ~rows
        return sound
