"""The filters of `recommend` and `similar`, checked as people type them."""

import re
from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import TypedDict

from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.errors import UsageError
from movierec.ranking.about import Wish

# What other services call MovieLens's genres.
GENRE_SYNONYMS = {"sciencefiction": "scifi", "family": "children", "noir": "filmnoir"}
YEARS = re.compile(
    r"(?P<decade>\d{3}0|\d0)'?s|(?P<first>\d{4})?(?P<dash>-|–|—|\.\.|to)?(?P<last>\d{4})?"
)
LAST_POSSIBLE_YEAR, DECEMBER = 9999, 12
# The filters that take a name, and the words before it in a heading.
NAMED = {
    "director": "directed by",
    "actor": "with",
    "language": "in",
    "country": "from",
    "certificate": "rated",
}

Stoplist = Callable[[Array], Array]  # from films to a mask of those that it hides


class Watchlist(StrEnum):
    MARK = "mark"
    SKIP = "skip"
    ONLY = "only"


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
    names: dict[str, str] = {}  # for those of NAMED that are given
    as_of: date | None = None
    watchlist: Watchlist = Watchlist.MARK
    stoplist: Stoplist | None = None
    wish: Wish | None = None

    @classmethod
    def of(
        cls,
        options: FilterOptions,
        catalog: Catalog,
        stoplist: Stoplist | None,
        wish: Wish | None = None,
    ) -> Filters:
        for unknown in options.keys() - FilterOptions.__optional_keys__:
            raise TypeError(f"unexpected keyword argument {unknown!r}")
        years, as_of = options.get("years"), options.get("as_of")
        return cls(
            genres=parse_genres(options.get("genres"), catalog.genre_names),
            any_genre=options.get("any_genre", False),
            exclude_genres=parse_genres(options.get("exclude_genres"), catalog.genre_names),
            years=None if years is None else parse_years(str(years)),
            max_runtime=options.get("max_runtime"),
            names={key: name for key in NAMED if (name := typed(options.get(key)).strip())},
            as_of=None if as_of is None else _parse_day(as_of),
            watchlist=parse_choice("watchlist", options.get("watchlist", "mark"), Watchlist),
            stoplist=stoplist,
            wish=wish,
        )

    @property
    def year(self) -> int:
        """The year in which the question is asked."""
        return (self.as_of or date.today()).year

    @property
    def out_by(self) -> int:
        """The last year whose films were out. Only years are known, so it must be ending."""
        return self.year - bool(self.as_of and self.as_of.month < DECEMBER)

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
            *(f"{NAMED[keyword]} {name}" for keyword, name in self.names.items()),
            f"as of {self.as_of:%Y-%m-%d}" if self.as_of else "",
            f"watchlist {self.watchlist}" if self.watchlist is not Watchlist.MARK else "",
        ]
        return [phrase for phrase in phrases if phrase]


def parse_genres(given: object, names: Sequence[str]) -> tuple[str, ...]:
    """The catalogue's names for genres as people type them, several to a string."""
    known = {name_key(name): name for name in names}
    genres = set()
    for word in map(str.strip, re.split("[,;|]", typed(given))):
        key = name_key(word)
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


def parse_choice[Choice: str](keyword: str, text: str, choices: Iterable[Choice]) -> Choice:
    for choice in choices:
        if choice == str(text).lower():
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


def several(given: object) -> list[str]:
    """One text or many. A film may be called 1917."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [] if given is None else [str(given)]
    return [*map(str, given)]


def typed(given: object) -> str:
    return ", ".join(several(given))


def _parse_day(day: date | str) -> date:
    try:
        return datetime.fromisoformat(str(day).strip()).date()
    except ValueError:
        raise UsageError(f'`as_of=` takes a day such as 2025-01-01, not "{day}".') from None


def name_key(name: str) -> str:
    """The same for "Sci-Fi" and "scifi"."""
    return "".join(filter(str.isalnum, name.casefold()))
