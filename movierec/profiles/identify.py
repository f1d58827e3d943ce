"""The film that each row names."""

from collections import Counter
from pathlib import Path

import numpy as np

from movierec.arrays import Array
from movierec.catalog.films import Kind
from movierec.catalog.matching import Match, Matcher, Query
from movierec.catalog.titles import parse_title, plain
from movierec.errors import MovierecError, count
from movierec.profiles import cells
from movierec.profiles.entries import Entries, read_names
from movierec.profiles.files import read_files
from movierec.profiles.sheets import read_sheets
from movierec.profiles.table import Table, find_table
from movierec.storage.paths import exists

UNCORRECTED = -2
LEAST_EPISODES = 3
# With this share of its ids naming other films, a column is another site's.
FOREIGN_SHARE = 0.25

Corrections = dict[tuple[str, int], int]  # for a title and year, the film or -1 for none


class Identifier:
    """Trusts a correction, then IMDb's id, MovieLens's, TMDB's, and last the title."""

    def __init__(self, matcher: Matcher, corrections: Path) -> None:
        self.matcher = matcher
        self.corrections: Corrections = {}
        for file in read_files(corrections) if exists(corrections) else ():
            for table in map(find_table, read_sheets(file)):
                if table.rows:
                    self.corrections |= self._corrections(table, corrections)
        # The files of one export repeat most of their titles.
        self._matches: dict[Query, Match] = {}

    def identify(self, entries: Entries, warnings: list[str]) -> tuple[Array, Array]:
        """Each row's film or -1, and its Match, or None if an id or a correction was enough."""
        matcher, corrections = self.matcher, self._corrected(entries)
        open_rows = corrections == UNCORRECTED
        films, matches = corrections.clip(min=-1), np.full(len(corrections), None)
        # A series may have a film's TMDB id, but never its IMDb id.
        for site, ids, find in (
            ("IMDb", entries.imdb_ids, matcher.by_imdb),
            ("MovieLens", entries.movie_ids, matcher.catalog.find),
            ("TMDB", entries.tmdb_ids * ~entries.not_films, matcher.by_tmdb),
        ):
            if (rows := np.flatnonzero(open_rows & (films < 0) & (ids > 0))).size:
                films[rows] = find(ids[rows])
                films[self._overruled(entries, rows[films[rows] >= 0], films, site, warnings)] = -1

        others = entries.not_films | (entries.numbered & (entries.years == 0) & (films < 0))
        others |= np.where(
            films >= 0,
            matcher.catalog.kinds[films] == Kind.NOT_A_FILM,
            matcher.catalog.not_films.holds(entries.imdb_ids),
        )
        for row in np.flatnonzero(open_rows & others):
            # Without IMDb's files, the catalogue would offer the series that MovieLens lists.
            listed = (int(films[row]),) if films[row] >= 0 else ()
            matches[row] = Match(candidates=listed, not_a_film=True)
            films[row] = -1
        rows = np.flatnonzero(open_rows & ~others & (films < 0))
        rows = rows[entries.titles[rows].astype(bool)]
        linked = rows.size and len(matcher.index.imdb.ids)
        unknown_id = (entries.imdb_ids[rows] > 0) & (matcher.by_imdb(entries.imdb_ids[rows]) < 0)
        found = self._match(_queries(entries, rows, unknown_id & bool(linked)))
        matches[rows] = np.fromiter(found, object)
        films[rows] = [match.film for match in found]
        matches[_episodes(entries, rows[films[rows] < 0])] = Match(not_a_film=True)
        return films, matches

    def _match(self, queries: list[Query]) -> list[Match]:
        new = [query for query in dict.fromkeys(queries) if query not in self._matches]
        self._matches.update(zip(new, self.matcher.match(new), strict=True))
        return [self._matches[query] for query in queries]

    def _overruled(
        self, entries: Entries, rows: Array, films: Array, site: str, warnings: list[str]
    ) -> Array:
        """Those of these rows whose title clearly names something else than the id does."""
        titled, trusted = rows[entries.titles[rows].astype(bool)], site == "IMDb"
        if trusted:
            years_apart = abs(entries.years[titled] - self.matcher.catalog.years[films[titled]])
            titled = titled[years_apart > 2]
        pairs = list(zip(entries.titles[titled].tolist(), films[titled].tolist(), strict=True))
        fits = {pair: self.matcher.fits(*pair) for pair in set(pairs)}
        unlike = titled[[not fits[pair] for pair in pairs]]
        queries = _queries(entries, unlike, np.zeros(len(unlike), bool))
        rulings = zip(queries, self._match(queries), films[unlike].tolist(), strict=True)
        wrong: Array = unlike[[self.matcher.contradicts(*each, trusted) for each in rulings]]
        if site == "MovieLens" and len(wrong) >= FOREIGN_SHARE * len(titled):
            wrong = unlike
        if wrong.size:
            named = self.matcher.catalog.label(films[wrong[0]])
            others = f", as in {count(len(wrong) - 1, 'more row')}" if len(wrong) > 1 else ""
            warnings.append(
                f'The {site} id beside "{entries.titles[wrong[0]][:80]}" is that of {named}, so '
                f"the title was used{others}."
            )
        return wrong

    def _corrections(self, table: Table, path: Path) -> Corrections:
        ids = [*table.positions("movie_id"), *table.positions("imdb_id")]
        if not ids or not table.positions("title"):
            raise MovierecError(f"{path} needs the headings title, year and movie_id.")
        entries, catalog = read_names(table), self.matcher.catalog
        linked = table.parsed(ids[0], cells.linked_imdb_id, int)
        movie_ids = np.where((linked > 0) | (entries.movie_ids == 0), -1, entries.movie_ids)
        films = catalog.find(movie_ids)
        by_imdb = self.matcher.by_imdb(np.where(linked > 0, linked, entries.imdb_ids))
        films = np.where(films >= 0, films, by_imdb)
        given = table.first(bool, movie_id=cells.is_filled, imdb_id=cells.is_filled)
        mistyped = given & (films < 0) & (entries.years <= catalog.last_year)
        if (faulty := np.flatnonzero(mistyped | (entries.titles == ""))).size:
            raise MovierecError(
                f'{path}: the row "{",".join(table.rows[faulty[0]])[:120]}" needs a title, and '
                "the id of a film of the catalogue, such as 915 or tt0047437, or else a blank."
            )
        return dict(zip(_keys(entries), films.tolist(), strict=True))

    def _corrected(self, entries: Entries) -> Array:
        """Each entry's film, or UNCORRECTED. A correction without a year holds for any year."""
        if not (known := self.corrections):
            return np.full(len(entries.titles), UNCORRECTED)
        keys = _keys(entries)
        return np.array([known.get(key, known.get((key[0], 0), UNCORRECTED)) for key in keys], int)


def _queries(entries: Entries, rows: Array, unknown_id: Array) -> list[Query]:
    columns = entries.titles[rows], entries.years[rows], unknown_id
    return list(map(Query, *(column.tolist() for column in columns), strict=True))


def _keys(entries: Entries) -> list[tuple[str, int]]:
    rows = list(zip(entries.titles.tolist(), entries.years.tolist(), strict=True))
    titles = {row: parse_title(*row) for row in set(rows)}
    keys = {row: (plain(title.name) or title.name, title.year) for row, title in titles.items()}
    return [keys[row] for row in rows]


def _episodes(entries: Entries, lost: Array) -> Array:
    """Of rows without a film, those with an episode's number, or that begin as several do."""
    titles = entries.titles[lost].tolist()
    heads = Counter(title.partition(": ")[0] for title in set(titles))
    shared = np.array([heads[title.partition(": ")[0]] >= LEAST_EPISODES for title in titles], bool)
    episodes: Array = lost[entries.numbered[lost] | (shared & (entries.years[lost] == 0))]
    return episodes
