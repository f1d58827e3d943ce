"""Which films may be listed: the masks that filters and a history lay over a pool."""

import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

import numpy as np

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog, Terms
from movierec.catalog.titles import plain
from movierec.errors import MovierecError
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.filters import Filters, Watchlist, name_key

STOPLIST = "the stoplist"
UNFIT = "leaving out series, adult titles and films that are not out yet"


class Mask(NamedTuple):
    name: str  # as the user would recognise it
    passes: Array


class Candidates:
    """A pool of films in ascending order, and the masks that filters lay over it.

    The pool is `among`, or else the films that lists draw on and any of the long tail in `named`.
    """

    def __init__(
        self,
        catalog: Catalog,
        filters: Filters,
        among: Array | None = None,
        named: Array = NO_FILMS,
    ) -> None:
        self.catalog, self.filters, self.listed = catalog, filters, among is not None
        if among is None:
            tail = sorted({*named[named >= catalog.known].tolist()})
            self.pool = np.append(np.arange(catalog.known), np.array(tail, int))
        else:
            self.pool = np.unique(among)
        self._originals = catalog.originals[self.pool]

    def masks(self) -> Iterator[Mask]:
        """Those that are the same for everyone. A film of unknown year or runtime fails."""
        catalog, filters, pool = self.catalog, self.filters, self.pool
        everything = np.ones(len(pool), bool)
        # Unless it is listed, a film with two ids is offered under the better known.
        yield Mask("`among=`", everything) if self.listed else Mask("", self._originals == pool)
        offerable = catalog.offerable(pool, max(filters.year, date.today().year))
        yield Mask("" if offerable.any() else UNFIT, offerable)
        if filters.genres:
            needed = 1 if filters.any_genre else len(filters.genres)
            name = f"`genres={','.join(filters.genres)}`"
            yield Mask(name, self._having(filters.genres) >= needed)
        if filters.exclude_genres:
            name = f"`exclude_genres={','.join(filters.exclude_genres)}`"
            yield Mask(name, self._having(filters.exclude_genres) == 0)
        if filters.years:
            yield Mask(f"`years={filters.span}`", self._dated(*filters.years))
        if filters.as_of and filters.as_of < date.today():
            name = f"`as_of={filters.as_of}` (films up to {filters.out_by})"
            yield Mask(name, self._dated(1, filters.out_by))
        if longest := filters.max_runtime:
            if not catalog.runtimes.any():
                raise MovierecError(
                    "`max_runtime=` needs runtimes. Run `update()` or `ingest(imdb=PATH)`."
                )
            minutes = catalog.runtimes[pool]
            yield Mask(f"`max_runtime={longest}`", (minutes > 0) & (minutes <= longest))
        for keyword, terms, find in (
            ("director", catalog.directors, _people_called),
            ("actor", catalog.actors, _people_called),
            ("language", catalog.languages, _named),
            ("country", catalog.countries, _named),
            ("certificate", catalog.certificates, _named),
        ):
            if typed := filters.names.get(keyword):
                entries = np.flatnonzero(np.isin(terms.rows.columns, find(keyword, typed, terms)))
                yield Mask(f"`{keyword}={typed}`", self.holding(terms.rows.owners_of(entries)))
        if wish := filters.wish:
            for aversion in wish.aversions:
                yield Mask(f'avoiding "{aversion.text}"', ~aversion.avoided(pool))
            if wish.wanted:
                yield Mask(f'asking for "{wish.wanted}"', wish.fit.fitting(pool))
        if filters.stoplist:
            yield Mask(STOPLIST, ~filters.stoplist(pool))

    def personal_masks(self, history: History) -> Iterator[Mask]:
        if (mode := self.filters.watchlist) is not Watchlist.MARK:
            wished = self.holding(history.watchlist)
            yield Mask(f"`watchlist={mode}`", wished if mode is Watchlist.ONLY else ~wished)
        yield self.unseen(history)

    def unseen(self, history: History) -> Mask:
        hidden = self.holding(np.concatenate([history.films, history.unwanted]))
        return Mask("leaving out the films already seen", ~hidden)

    def within_reach(self, history: History) -> Mask:
        """In a pool that many people share, leaves out the long tail of the others' watchlists."""
        usual = self.listed | (self.pool < self.catalog.known)
        return Mask("", usual if usual.all() else usual | self.holding(history.watchlist))

    def holding(self, films: Array) -> Array:
        """Where the pool has these films, under any id."""
        chosen = np.zeros(len(self.catalog), bool)
        chosen[self.catalog.originals[films]] = True
        return chosen[self._originals]

    def _dated(self, first: int, last: int) -> Array:
        years = self.catalog.years[self.pool]
        return np.asarray((years >= first) & (years <= last))

    def _having(self, genres: tuple[str, ...]) -> Array:
        """How many of these genres each film has."""
        columns = map(self.catalog.genre_names.index, genres)
        return np.asarray(sum(self.catalog.genres[self.pool, column] for column in columns))


def sift(size: int, masks: Iterable[Mask]) -> Array:
    """Which films pass every mask. The one that leaves none is named."""
    allowed = np.ones(size, bool)
    applied: list[str] = []
    for name, passes in masks:
        before = np.count_nonzero(allowed)
        allowed &= passes
        if not allowed.any():
            earlier = f", of the {before:,} that passed {' and '.join(applied)}"
            raise MovierecError(f"No film is left after {name}{earlier if applied else ''}.")
        applied += filter(None, [name])
    return allowed


def _named(keyword: str, typed: str, terms: Terms) -> Array:
    """The columns of one name, or of several between commas."""
    names = terms.names.tolist()
    if not names:
        raise MovierecError(
            f"`{keyword}=` needs an OMDb file that has it. Run `ingest(imdb=FILE)`."
        )
    keys = [*map(name_key, names)]
    wanted = {name_key(name): name.strip() for name in typed.split(",")}
    for key, name in wanted.items():
        if key not in keys:
            usual = ", ".join(names[column] for column in top_k(terms.rows.counts(), 12))
            raise MovierecError(f'No film has the {keyword} "{name}". The commonest are: {usual}.')
    return np.flatnonzero([key in wanted for key in keys])


def _people_called(job: str, name: str, people: Terms) -> Array:
    """Their columns, whatever the name's case, accents and punctuation."""
    names, wanted = people.names, name_key(plain(name))
    if not len(names):
        raise MovierecError(f"`{job}=` needs IMDb's files. Run `update()`.")
    # There may be a million names, so one pattern finds the few that are worth spelling plainly.
    letters = (rf"(?:{letter}|[\x80-\xff]{{2,3}})[ .'-]*" for letter in wanted)
    pattern = rf"\0(?:{''.join(letters)}|{re.escape(name)})(?=\0)"
    everyone = b"\0" + names.utf8.tobytes()
    found = re.finditer(pattern.encode(errors="replace"), everyone, re.IGNORECASE)
    near = np.searchsorted(names.starts, [hit.start() for hit in found]).tolist()
    if columns := [column for column in near if name_key(plain(names[column])) == wanted]:
        return np.array(columns)
    from rapidfuzz import process, utils

    busiest = [names[column] for column in top_k(people.rows.counts(), 20_000)]
    hits = process.extract(name, busiest, processor=utils.default_process, limit=3)
    alike = "; ".join(hit[0] for hit in hits)
    raise MovierecError(f'The catalogue has no {job} "{name}". Did you mean: {alike}?')
