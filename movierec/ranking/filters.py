"""Which films may be listed: one definition for `recommend` and `similar`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import date
from enum import StrEnum
from typing import NamedTuple, TypedDict, TypeVar

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog, Terms
from movierec.catalog.titles import plain
from movierec.errors import MovierecError, UsageError
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.about import Wish

# What other services call MovieLens's genres.
GENRE_SYNONYMS = {"sciencefiction": "scifi", "family": "children", "noir": "filmnoir"}
YEARS = re.compile(
    r"(?P<decade>\d{3}0|\d0)'?s|(?P<first>\d{4})?(?P<dash>-|–|—|\.\.|to)?(?P<last>\d{4})?"
)
LAST_POSSIBLE_YEAR, DECEMBER = 9999, 12
STOPLIST = "the stoplist"
UNFIT = "leaving out series, adult titles and films that are not out yet"

Stoplist = Callable[[Array], Array]  # from films to a mask of those that it hides
Choice = TypeVar("Choice", bound=str)


class Watchlist(StrEnum):
    MARK = "mark"
    SKIP = "skip"
    ONLY = "only"


class Mask(NamedTuple):
    name: str  # as the user would recognise it
    passes: Array


class FilterOptions(TypedDict, total=False):
    """Filters as people give them."""

    genres: str | Sequence[str] | None
    any_genre: bool
    exclude_genres: str | Sequence[str] | None
    years: str | int | None
    max_runtime: int | None
    director: str | None
    actor: str | None
    language: str | None
    country: str | None
    certificate: str | None
    about: str | None
    avoid: str | None
    as_of: date | str | None
    watchlist: str


class Filters(Struct, frozen=True):
    genres: tuple[str, ...] = ()
    any_genre: bool = False
    exclude_genres: tuple[str, ...] = ()
    years: tuple[int, int] | None = None
    max_runtime: int | None = None
    director: str = ""
    actor: str = ""
    as_of: date | None = None
    watchlist: Watchlist = Watchlist.MARK
    stoplist: Stoplist | None = None
    language: str = ""
    country: str = ""
    certificate: str = ""
    wish: Wish | None = None

    @classmethod
    def of(
        cls,
        options: FilterOptions,
        catalog: Catalog,
        stoplist: Stoplist | None,
        wish: Wish | None = None,
    ) -> "Filters":
        for unknown in options.keys() - FilterOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown!r}")
        years, as_of = options.get("years"), options.get("as_of")
        return cls(
            parse_genres(several(options.get("genres")), catalog.genre_names),
            options.get("any_genre", False),
            parse_genres(several(options.get("exclude_genres")), catalog.genre_names),
            None if years is None else parse_years(str(years)),
            options.get("max_runtime"),
            (options.get("director") or "").strip(),
            (options.get("actor") or "").strip(),
            None if as_of is None else _parse_day(as_of),
            parse_choice("watchlist", options.get("watchlist", "mark"), Watchlist),
            stoplist,
            (options.get("language") or "").strip(),
            (options.get("country") or "").strip(),
            (options.get("certificate") or "").strip(),
            wish,
        )

    @property
    def year(self) -> int:
        """The year in which the question is asked."""
        return (self.as_of or date.today()).year

    @property
    def out_by(self) -> int:
        """The last year whose films are out. Only years are known, so a past one must be ending."""
        day = self.as_of
        return self.year - bool(day and day < date.today() and day.month < DECEMBER)

    @property
    def span(self) -> str:
        ends = [str(year) if 1 < year < LAST_POSSIBLE_YEAR else "" for year in self.years or ()]
        return "-".join(dict.fromkeys(ends))

    def describe(self) -> list[str]:
        """Short phrases, for a heading or a file's name."""
        phrases = [
            *(self.wish.describe() if self.wish else ()),
            (" or " if self.any_genre else " and ").join(self.genres),
            *(f"no {genre}" for genre in self.exclude_genres),
            self.span,
            f"up to {self.max_runtime} min" if self.max_runtime else "",
            f"directed by {self.director}" if self.director else "",
            f"with {self.actor}" if self.actor else "",
            f"in {self.language}" if self.language else "",
            f"from {self.country}" if self.country else "",
            f"rated {self.certificate}" if self.certificate else "",
            f"as of {self.as_of:%Y-%m-%d}" if self.as_of else "",
            f"watchlist {self.watchlist}" if self.watchlist is not Watchlist.MARK else "",
        ]
        return [phrase for phrase in phrases if phrase]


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
        offerable = catalog.offerable(pool, filters.out_by)
        yield Mask("" if offerable.any() else UNFIT, offerable)
        if filters.genres:
            needed = 1 if filters.any_genre else len(filters.genres)
            yield Mask(
                f"`genres={','.join(filters.genres)}`", self._having(filters.genres) >= needed
            )
        if filters.exclude_genres:
            name = f"`exclude_genres={','.join(filters.exclude_genres)}`"
            yield Mask(name, self._having(filters.exclude_genres) == 0)
        if filters.years:
            years, (first, last) = catalog.years[pool], filters.years
            yield Mask(f"`years={filters.span}`", (years >= first) & (years <= last))
        if longest := filters.max_runtime:
            if not catalog.runtimes.any():
                raise MovierecError(
                    "`max_runtime=` needs runtimes. Run `update()` or `ingest(imdb=PATH)`."
                )
            minutes = catalog.runtimes[pool]
            yield Mask(f"`max_runtime={longest}`", (minutes > 0) & (minutes <= longest))
        if filters.director:
            yield self._crediting("director", filters.director, catalog.directors)
        if filters.actor:
            yield self._crediting("actor", filters.actor, catalog.actors)
        for keyword, typed, terms in (
            ("language", filters.language, catalog.languages),
            ("country", filters.country, catalog.countries),
            ("certificate", filters.certificate, catalog.certificates),
        ):
            if typed:
                yield self._with_any(f"`{keyword}={typed}`", terms, _named(keyword, typed, terms))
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

    def _having(self, genres: tuple[str, ...]) -> Array:
        """How many of these genres each film has."""
        columns = map(self.catalog.genre_names.index, genres)
        return np.asarray(sum(self.catalog.genres[self.pool, column] for column in columns))

    def _crediting(self, job: str, name: str, people: Terms) -> Mask:
        return self._with_any(f"`{job}={name}`", people, _people_called(name, people, job))

    def _with_any(self, name: str, terms: Terms, columns: Array) -> Mask:
        entries = np.flatnonzero(np.isin(terms.rows.columns, columns))
        return Mask(name, self.holding(np.searchsorted(terms.rows.starts, entries, "right") - 1))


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


def parse_genres(typed: Iterable[str], names: Sequence[str]) -> tuple[str, ...]:
    """The catalogue's names for genres as people type them, several to a string."""
    known = {_key(name): name for name in names}
    genres = set()
    for word in (word.strip() for text in typed for word in re.split("[,;|]", text)):
        key = _key(word)
        if genre := known.get(key) or known.get(GENRE_SYNONYMS.get(key, "")):
            genres.add(genre)
        elif word:
            from difflib import get_close_matches

            nearest = get_close_matches(key, known, n=1, cutoff=0)
            hint = "".join(f'Did you mean "{known[near]}"? ' for near in nearest)
            raise UsageError(f'"{word}" is not a genre. {hint}There are: {", ".join(names)}.')
    return tuple(sorted(genres))


def parse_years(text: str) -> tuple[int, int]:
    """The first and last year of 1990-1999, 1990-, -1999, 1994, 1990s or 90s."""
    parts = YEARS.fullmatch("".join(text.lower().split()))
    if parts and parts["decade"]:
        start = int(parts["decade"])
        start += 0 if start > 100 else 1900 if start >= 30 else 2000
        return start, start + 9
    if parts and (parts["first"] or parts["last"]):
        first = int(parts["first"] or 1)
        last = int(parts["last"] or (LAST_POSSIBLE_YEAR if parts["dash"] else first))
        if 0 < first <= last:
            return first, last
    raise UsageError(f'`years=` takes a span such as 1990-1999, 2010-, 1994 or 90s, not "{text}".')


def parse_choice(keyword: str, text: str, choices: Iterable[Choice]) -> Choice:
    for choice in choices:
        if choice == text.lower():
            return choice
    raise UsageError(f'`{keyword}=` takes one of {", ".join(choices)}, not "{text}".')


def parse_top(top: int | str) -> int | None:
    """None stands for all."""
    text = str(top).strip()
    if text.lower() == "all":
        return None
    if not re.fullmatch(r"0*[1-9]\d{0,11}", text):
        raise UsageError(f'`top=` takes a number from 1 up, or "all", not "{top}".')
    return int(text)


def several(texts: str | Sequence[str] | None) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts or ())


def _parse_day(day: date | str) -> date:
    try:
        return day if isinstance(day, date) else date.fromisoformat(str(day).strip())
    except ValueError:
        raise UsageError(f'`as_of=` takes a day such as 2025-01-01, not "{day}".') from None


def _named(keyword: str, typed: str, terms: Terms) -> Array:
    """The columns of one name, or of several between commas."""
    names = terms.names.tolist()
    if not names:
        raise MovierecError(
            f"`{keyword}=` needs an OMDb file that has it. Run `ingest(imdb=FILE)`."
        )
    keys, wanted = [*map(_key, names)], {_key(name): name.strip() for name in typed.split(",")}
    for key, name in wanted.items():
        if key not in keys:
            usual = ", ".join(names[column] for column in top_k(terms.rows.counts(), 12))
            raise MovierecError(f'No film has the {keyword} "{name}". The commonest are: {usual}.')
    return np.flatnonzero([key in wanted for key in keys])


def _people_called(name: str, people: Terms, job: str) -> Array:
    """Their columns, whatever the name's case, accents and punctuation."""
    names, wanted = people.names, _key(plain(name))
    if not len(names):
        raise MovierecError(f"`{job}=` needs IMDb's files. Run `update()`.")
    # There may be a million names, so one pattern finds the few that are worth spelling plainly.
    letters = (rf"(?:{letter}|[\x80-\xff]{{2,3}})[ .'-]*" for letter in wanted)
    pattern = rf"\0(?:{''.join(letters)}|{re.escape(name)})(?=\0)"
    found = re.finditer(
        pattern.encode(errors="replace"), b"\0" + names.utf8.tobytes(), re.IGNORECASE
    )
    near = np.searchsorted(names.starts, [hit.start() for hit in found]).tolist()
    if columns := [column for column in near if _key(plain(names[column])) == wanted]:
        return np.array(columns)
    from rapidfuzz import process, utils

    busiest = [names[column] for column in top_k(people.rows.counts(), 20_000)]
    alike = [
        hit[0] for hit in process.extract(name, busiest, processor=utils.default_process, limit=3)
    ]
    raise MovierecError(f'The catalogue has no {job} "{name}". Did you mean: {"; ".join(alike)}?')


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
