"""Finding the film that an id, a row of an export or a typed title means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, lookup, top_k
from movierec.catalog.films import Catalog
from movierec.catalog.index import TitleIndex, lookalikes, misspellings
from movierec.catalog.titles import (
    LOOSE,
    PART,
    WHOLE,
    Title,
    bare_words,
    parse_title,
    split_bare_year,
)

# Doubts add up. Up to SURE a film is taken; up to POSSIBLE it is only a candidate.
SUSPECT, SURE, POSSIBLE = 2, 3, 5
DOUBT_BY_YEARS_APART = np.array([0, SUSPECT, POSSIBLE, POSSIBLE + 1])
SHORT_TITLE = 12  # characters; shorter ones often have namesakes, or are a letter from another
# Of several candidates, one is meant if it has this many times the ratings, and more besides.
FAME_RATIO, FAME_MARGIN = 10, 10
WELL_KNOWN = 5000
SUGGESTIONS = 5

TYPED_ID = re.compile(r"id: ?(?P<movie>\d{1,9})|(?:\S*/)?tt(?P<imdb>\d{5,9})(?:[/?]\S*)?", re.I)


class Query(Struct, frozen=True):
    title: str
    year: int = 0
    has_unknown_id: bool = False  # so it is a namesake, unless the catalogue's id is stale


class Match(Struct, frozen=True):
    film: int = -1
    candidates: tuple[int, ...] = ()  # best-known first; without a film, the title is ambiguous
    too_new: bool = False


class Matcher:
    def __init__(self, catalog: Catalog, open_index: Callable[[], TitleIndex] | None = None):
        self.catalog = catalog
        self._open_index = open_index

    @cached_property
    def index(self) -> TitleIndex:
        return self._open_index() if self._open_index else TitleIndex.of(self.catalog)

    @cached_property
    def _words(self) -> Array:
        return np.array(self.index.words.tolist(), object)

    def by_imdb(self, ids: Array) -> Array:
        """The film with each IMDb id, or -1."""
        return self._by_id(self.catalog.imdb_ids, ids)

    def by_tmdb(self, ids: Array) -> Array:
        """The film with each TMDB id, or -1."""
        return self._by_id(self.catalog.tmdb_ids, ids)

    def match(self, queries: Sequence[Query]) -> list[Match]:
        """The film that each query means. A wrong film is worse than none."""
        titles = [self._read(query.title, query.year) for query in queries]
        last_year = self.catalog.last_year
        matches = [Match(too_new=title.year > last_year) for title in titles]
        asked = {at: title for at, title in enumerate(titles) if title.year <= last_year}
        if not asked:
            return matches
        unknown_id = np.array([query.has_unknown_id for query in queries])
        for at, (doubt, films) in self._likeliest(asked, unknown_id).items():
            matches[at] = self._decide(films, sure=doubt <= SURE)
            del asked[at]
        long = {
            at: title
            for at, title in asked.items()
            if len(title.name) >= SHORT_TITLE and not unknown_id[at]
        }
        for at, films in self._misspelt(long).items():
            matches[at] = self._decide(films, sure=True)
        return matches

    def search(self, text: str) -> list[int]:
        """The films that fit a title or id as someone typed it, best-known first."""
        if typed := TYPED_ID.fullmatch(text.strip()):
            find = self.catalog.find if typed["movie"] else self.by_imdb
            films = find(np.array([int(typed["movie"] or typed["imdb"])]))
            return [int(film) for film in films if film >= 0]
        title = self._read(text)
        years = self.catalog.years
        for films in self._ever_looser(title):
            apart = np.where(years[films] * title.year, abs(years[films] - title.year), 1)
            if (fitting := films[apart <= apart.min(initial=1)]).size:
                return self._best_known(fitting.tolist())
        return []

    def suggest(self, text: str) -> list[int]:
        """Films whose titles are something like one that fits none."""
        by_fame = top_k(self.catalog.counts.astype(float))
        words = bare_words(self._read(text).name)
        return [int(by_fame[at]) for at in lookalikes(words, self._words[by_fame], SUGGESTIONS)]

    def _by_id(self, known: Array, ids: Array) -> Array:
        if not ids.any():
            return np.full(len(ids), -1)
        order = np.argsort(known)
        at = np.where(ids > 0, lookup(known[order], ids), -1)
        first, last = order[at], order[np.searchsorted(known[order], ids, "right") - 1]
        # An id that two different films share tells nothing.
        originals = self.catalog.originals
        sole = np.where(first == last, first, originals[first])
        return np.where((at >= 0) & (originals[first] == originals[last]), sole, -1)

    def _read(self, text: str, year: int = 0) -> Title:
        """Tells "Heat 1995" from "Blade Runner 2049"."""
        title = parse_title(text, year)
        name, bare_year = split_bare_year(title.name)
        if bare_year and title.year in (0, bare_year) and not len(self.index.hits([title]).films):
            return parse_title(name, bare_year)
        return title

    def _likeliest(
        self, titles: dict[int, Title], unknown_id: Array
    ) -> dict[int, tuple[int, list[int]]]:
        """For each title that has possible films: the least doubt, and the films that have it."""
        hits = self.index.hits(titles.values())
        asker = np.array([*titles])[hits.titles]
        years = np.array([title.year for title in titles.values()])[hits.titles]
        short = np.array([len(t.name) < SHORT_TITLE for t in titles.values()])[hits.titles]
        film_years = self.catalog.years[hits.films]
        apart = np.where(film_years > 0, abs(years - film_years), 1) * (years > 0)
        undated_part = (years == 0) & (hits.film_doubts == PART)
        spelling = hits.title_doubts + hits.film_doubts
        twice_off = (spelling > WHOLE) & (apart > 0)
        suspicions = (
            short & (undated_part | twice_off),
            (years == 0) & (hits.title_doubts == PART),
            unknown_id[asker],
        )
        dating = DOUBT_BY_YEARS_APART.take(apart, mode="clip")
        doubts = spelling + dating + SUSPECT * np.sum(suspicions, axis=0)
        # The catalogue ends partway through its last year, so it lacks many films of that year.
        maybe_newer = short & (years == self.catalog.last_year) & (doubts > WHOLE)
        doubts[maybe_newer] = doubts[maybe_newer].clip(min=SURE + 1)
        least = np.full(len(unknown_id), POSSIBLE)
        np.minimum.at(least, asker, doubts)
        best = doubts == least[asker]
        found: dict[int, tuple[int, list[int]]] = {}
        for at, doubt, film in np.c_[asker, doubts, hits.films][best].tolist():
            found.setdefault(at, (doubt, []))[1].append(film)
        return found

    def _misspelt(self, titles: dict[int, Title]) -> dict[int, list[int]]:
        """Films of each title's year, or well-known ones if it has none, that it misspells."""
        by_year = defaultdict(list)
        for at, title in titles.items():
            by_year[title.year].append(at)
        found = defaultdict(list)
        for year, askers in by_year.items():
            if year:
                films = np.flatnonzero(self.catalog.years == year)
            else:
                films = top_k(self.catalog.counts.astype(float), WELL_KNOWN)
            typed = [bare_words(titles[at].name) for at in askers]
            for asker, film in misspellings(typed, self._words[films], letters_a_slip=SHORT_TITLE):
                found[askers[asker]].append(int(films[film]))
        return found

    def _decide(self, films: list[int], sure: bool) -> Match:
        best, *others = self._best_known(films)
        counts = self.catalog.counts
        clear = not others or counts[best] >= FAME_RATIO * int(counts[others[0]]) + FAME_MARGIN
        return Match(best if sure and clear else -1, (best, *others))

    def _ever_looser(self, title: Title) -> Iterable[Array]:
        hits = self.index.hits([title])
        for typed, listed in ((WHOLE, LOOSE), (LOOSE, LOOSE), (LOOSE, PART)):
            yield hits.films[(hits.title_doubts <= typed) & (hits.film_doubts <= listed)]
        if title.year:
            yield hits.films[hits.film_doubts <= LOOSE]
        if words := bare_words(title.name):
            yield np.flatnonzero([f" {words} " in f" {other} " for other in self._words])
            yield np.array([at for _, at in misspellings([words], self._words, 5)], int)

    def _best_known(self, films: list[int]) -> list[int]:
        originals = {int(self.catalog.originals[film]) for film in films}
        return sorted(originals, key=lambda film: (-int(self.catalog.counts[film]), film))
