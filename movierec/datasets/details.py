"""Film metadata, joined to a catalogue."""

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.datasets.terms import Terms


class Details(Struct, frozen=True):
    """One row for each film of the catalogue, then one for each OMDb film that it lacks."""

    known: int  # how many films the catalogue has
    extended: Catalog | None  # the catalogue with the other films appended, if there are any
    minutes: Array  # 0 where the runtime is unknown
    directors: Terms
    actors: Terms
    keywords: Terms
    genres: Terms  # as OMDb gives them

    @classmethod
    def none(cls, catalog: Catalog) -> "Details":
        empty = Terms.of([])
        return cls(len(catalog), None, np.zeros(len(catalog), np.int32), empty, empty, empty, empty)

    @property
    def runtimes(self) -> Array:
        """Minutes for each film of the catalogue itself."""
        return self.minutes[: self.known]
