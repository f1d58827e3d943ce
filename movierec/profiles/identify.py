"""The film that each row names."""

from pathlib import Path

import numpy as np

from movierec.arrays import Array
from movierec.catalog.matching import Match, Matcher, Query
from movierec.profiles.corrections import UNCORRECTED, corrected, read_corrections
from movierec.profiles.entries import Entries


class Identifier:
    """Trusts a correction, then MovieLens's id, IMDb's, TMDB's, and last the title."""

    def __init__(self, matcher: Matcher, corrections: Path) -> None:
        self.matcher = matcher
        self.corrections = read_corrections(corrections, matcher)
        # The files of one export repeat most of their titles.
        self._matches: dict[Query, Match] = {}

    def identify(self, entries: Entries) -> tuple[Array, Array]:
        """Each row's film or -1, and its Match, or None if its title was not needed."""
        corrections = corrected(entries, self.corrections)
        uncorrected = corrections == UNCORRECTED
        films = np.where(uncorrected, self._by_id(entries), corrections)
        rows = np.flatnonzero((films < 0) & uncorrected & ~entries.not_films)
        rows = rows[entries.titles[rows].astype(bool)]
        found = self._by_title(entries, rows)
        matches = np.full(len(films), None)
        matches[rows] = np.fromiter(found, object)
        films[rows] = [match.film for match in found]
        return films, matches

    def _by_id(self, entries: Entries) -> Array:
        films = np.where(entries.movie_ids > 0, self.matcher.catalog.find(entries.movie_ids), -1)
        # A series may have a film's TMDB id but never its IMDb id, and MovieLens lists a few.
        for find, ids in (
            (self.matcher.by_imdb, entries.imdb_ids),
            (self.matcher.by_tmdb, entries.tmdb_ids * ~entries.not_films),
        ):
            films[films < 0] = find(ids[films < 0])
        return films

    def _by_title(self, entries: Entries, rows: Array) -> list[Match]:
        has_unknown_id = (entries.imdb_ids[rows] > 0) & self.matcher.catalog.imdb_ids.any()
        columns = entries.titles[rows], entries.years[rows], has_unknown_id
        queries = list(map(Query, *(column.tolist() for column in columns)))
        new = [query for query in dict.fromkeys(queries) if query not in self._matches]
        self._matches.update(zip(new, self.matcher.match(new), strict=True))
        return [self._matches[query] for query in queries]
