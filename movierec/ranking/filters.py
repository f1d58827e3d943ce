"""Which films may be listed: one definition for `recommend` and `similar`."""

import re
from collections.abc import Iterable, Iterator, Sequence
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.errors import MovierecError, UsageError
from movierec.profiles.history import History
from movierec.ranking.stoplist import stopped

# What other services call MovieLens's genres.
GENRE_SYNONYMS = {"sciencefiction": "scifi", "family": "children", "noir": "filmnoir"}
YEARS = re.compile(
    r"(?P<decade>\d{3}0|\d0)'?s|(?P<first>\d{4})?(?P<dash>-|–|—|\.\.|to)?(?P<last>\d{4})?"
)
LAST_POSSIBLE_YEAR = 9999


class Watchlist(StrEnum):
    MARK = "mark"
    SKIP = "skip"
    ONLY = "only"


class Sieve(NamedTuple):
    name: str  # as the user would recognise it
    passes: Array


class Filters(Struct, frozen=True):
    genres: tuple[str, ...] = ()
    any_genre: bool = False
    excluded_genres: tuple[str, ...] = ()
    years: tuple[int, int] | None = None
    max_runtime: int | None = None
    watchlist: Watchlist = Watchlist.MARK
    stoplist: tuple[str, ...] = ()

    def sieves(self, catalog: Catalog, minutes: Array) -> Iterator[Sieve]:
        """The filters that are the same for everyone. A film of unknown year or runtime fails."""

        def having(genres: tuple[str, ...]) -> Array:
            """How many of these genres each film has."""
            columns = [catalog.genre_names.index(genre) for genre in genres]
            return np.asarray(catalog.genres[:, columns].sum(axis=1))

        if self.genres:
            needed = 1 if self.any_genre else len(self.genres)
            yield Sieve(f"--genres {','.join(self.genres)}", having(self.genres) >= needed)
        if self.excluded_genres:
            name = f"--exclude-genres {','.join(self.excluded_genres)}"
            yield Sieve(name, having(self.excluded_genres) == 0)
        if self.years:
            within = (catalog.years >= self.years[0]) & (catalog.years <= self.years[1])
            yield Sieve(f"--years {self._span}", within)
        if self.max_runtime:
            if not minutes.any():
                raise MovierecError(
                    "--max-runtime needs runtimes. Add them with `movierec ingest --imdb PATH`."
                )
            name = f"--max-runtime {self.max_runtime}"
            yield Sieve(name, (minutes > 0) & (minutes <= self.max_runtime))
        if self.stoplist:
            yield Sieve("the stoplist", ~stopped(catalog.titles, list(self.stoplist)))

    def personal_sieves(self, catalog: Catalog, history: History) -> Iterator[Sieve]:
        if self.watchlist is not Watchlist.MARK:
            listed = catalog.with_twins(history.watchlist)
            only = self.watchlist is Watchlist.ONLY
            yield Sieve(f"--watchlist {self.watchlist}", listed if only else ~listed)
        hidden = catalog.with_twins(np.concatenate([history.films, history.unwanted]))
        yield Sieve("leaving out the films already seen", ~hidden)

    def describe(self) -> list[str]:
        """Short phrases, for a heading or a file's name."""
        phrases = [
            (" or " if self.any_genre else " and ").join(self.genres),
            *(f"no {genre}" for genre in self.excluded_genres),
            self._span,
            f"up to {self.max_runtime} min" if self.max_runtime else "",
            f"watchlist {self.watchlist}" if self.watchlist is not Watchlist.MARK else "",
        ]
        return [phrase for phrase in phrases if phrase]

    @property
    def _span(self) -> str:
        ends = [str(year) if 1 < year < LAST_POSSIBLE_YEAR else "" for year in self.years or ()]
        return "-".join(dict.fromkeys(ends))


def candidate_sieve(catalog: Catalog, among: Array | None) -> Sieve:
    """The films that --among lists or, without it, every film under its better-known id."""
    if among is None:
        return Sieve("", catalog.originals == np.arange(len(catalog)))
    listed = np.zeros(len(catalog), bool)
    listed[among] = True
    return Sieve("--among", listed)


def sift(size: int, sieves: Iterable[Sieve]) -> Array:
    """A mask of the films that pass every sieve. The one that leaves none is named."""
    allowed = np.ones(size, bool)
    applied: list[str] = []
    for name, passes in sieves:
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
    raise UsageError(f'--years takes a span such as 1990-1999, 2010-, 1994 or 90s, not "{text}".')


def _key(genre: str) -> str:
    return "".join(filter(str.isalnum, genre.casefold()))
