"""Finding the film that an id, a row of an export or a typed title means."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from datetime import date
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.films import Catalog, Kind
from movierec.catalog.index import (
    FAMOUS,
    TitleIndex,
    fame,
    lookalikes,
    misspellings,
    names_of,
)
from movierec.catalog.titles import (
    ALIAS,
    HEAD,
    LOOSE,
    PART,
    SHORT_TITLE,
    SUBTITLE,
    UNBRANDED,
    Title,
    bare_words,
    forms,
    is_other_work,
    parse_title,
    split_bare_year,
)

# A film's score is the logarithm of its fame less these costs, so 1 is a factor of ten.
COST_OF_TITLE = np.array([0, 0.3, 1.3, 1.3, 3.0, 3.0])  # by a shared form's distance from the title
COST_OF_FILM = np.array([0, 0.3, 0.5, 1.0, 2.0, 2.0])  # and from the film's own
COST_OF_YEARS = np.array([0, 0.6, 3.0, 3.0])  # by years apart
COST_OF_SERIES = 1.0  # since people list films
LEAD, LEAD_WITH_YEAR = 1.0, 0.35  # that the best score needs over the next
LEAST_SHOWN = 3.0  # how far behind the best a film is still offered to someone who typed its title
LETTERS_A_SLIP, LETTERS_A_SLIP_WITH_YEAR = 10, 7
LONG_TITLE = 16  # characters; a shorter one with another first or last letter is another title
OBSCURE = 2  # ratings
WELL_KNOWN = 5000  # films
FAMOUS_SHARE = 0.05  # of the fame of the best-known film
SUGGESTIONS = 5

DOUBLED = re.compile(r"(.)(?=\1)")
TYPED_ID = re.compile(r"id: ?(?P<movie>\d{1,9})|(?:\S*/)?tt(?P<imdb>\d{5,9})(?:[/?]\S*)?", re.I)


class Query(Struct, frozen=True):
    title: str
    year: int = 0
    has_unknown_id: bool = False  # so it is a namesake, unless the catalogue's id is stale


class Match(Struct, frozen=True):
    film: int = -1
    candidates: tuple[int, ...] = ()  # the likeliest first; without a film, the title is ambiguous
    too_new: bool = False
    not_a_film: bool = False
    maybe_newer: bool = False  # it has no year, and fits only a film that hardly anyone rated


class Candidate(NamedTuple):
    film: int
    score: float
    cost: float
    sure: bool  # False if it fits too loosely to be taken
    abridged: bool = False  # it fits only without some of its words, or of those given


class Matcher:
    def __init__(self, catalog: Catalog, open_index: Callable[[], TitleIndex] | None = None):
        self.catalog = catalog
        self._open_index = open_index

    @cached_property
    def index(self) -> TitleIndex:
        return self._open_index() if self._open_index else TitleIndex.of(self.catalog)

    def by_imdb(self, ids: Array) -> Array:
        """The film with each IMDb id, or -1."""
        return self.index.imdb.find(ids) if ids.any() else np.full(len(ids), -1)

    def by_tmdb(self, ids: Array) -> Array:
        """The film with each TMDB id, or -1."""
        return self.index.tmdb.find(ids)

    def match(self, queries: Sequence[Query]) -> list[Match]:
        """The film that each query means. A wrong film is worse than none."""
        titles = [self._read(query.title, query.year) for query in queries]
        matches = [Match(too_new=title.year > self.catalog.last_year) for title in titles]
        announced = len(self.catalog) > self.catalog.known  # such films are in the long tail
        asked = [at for at, match in enumerate(matches) if announced or not match.too_new]
        unknown_id = [queries[at].has_unknown_id for at in asked]
        found = self._candidates([titles[at] for at in asked], unknown_id)
        for at, candidates in zip(asked, found, strict=True):
            matches[at] = self._decide(queries[at], titles[at], candidates)
        return matches

    def search(self, text: str) -> list[int]:
        """The films that fit a title or id as someone typed it, the likeliest first.

        Without a year, a film with other words in its title is only for `suggest`.
        """
        if typed := TYPED_ID.fullmatch(text.strip()):
            find = self.catalog.find if typed["movie"] else self.by_imdb
            films = find(np.array([int(typed["movie"] or typed["imdb"])]))
            return [int(film) for film in films if film >= 0]
        title = self._read(text)
        [found] = self._candidates([title], [False])
        found = [each for each in found if each.sure and (title.year or not each.abridged)]
        found = [each for each in found if self._is_film(each.film)]
        # Whoever types a year or an article means it.
        slack = COST_OF_FILM[ALIAS if title.year else LOOSE]
        return [
            each.film
            for each in found
            if each.cost <= max(found[0].cost, slack) and each.score > found[0].score - LEAST_SHOWN
        ]

    def suggest(self, text: str) -> list[int]:
        """Films whose titles are something like one that fits none."""
        title = self._read(text)
        [found] = self._candidates([Title(title.name, 0, title.aliases)], [False])
        films, words = self.index.by_fame.part(0, FAMOUS)
        alike = films[lookalikes(bare_words(title.name), words, SUGGESTIONS)].tolist()
        likely = [each.film for each in found[:SUGGESTIONS] if each.score > 0]
        return [*filter(self._is_film, dict.fromkeys(likely + alike))][:SUGGESTIONS]

    def may_be_newer(self, film: int) -> bool:
        """Whether its title, without a year, is as likely to be of a film that came out since."""
        old = self.catalog.last_year < date.today().year - 1 or film >= self.catalog.known
        return bool(old and fame(self.catalog, np.array(film)) <= OBSCURE < self._most_fame)

    def fits(self, text: str, film: int) -> bool:
        """Whether this is one of the film's titles, or an abridgement."""
        if text in (self.catalog.titles[film], self.catalog.listed_titles[film]):
            return True
        own = forms(names_of(self.catalog, film))
        given = forms(self._read(text)).items()
        return any(form in own and min(distance, own[form]) < PART for form, distance in given)

    def contradicts(self, query: Query, match: Match, film: int, trusted: bool) -> bool:
        """Whether a title that does not fit a film names another work, and is no translation."""
        title, year = self._read(query.title, query.year), self.catalog.years[film]
        apart = abs(title.year - year) if title.year and year else None
        if self.catalog.originals[film] in match.candidates or (trusted and apart in (0, 1, 2)):
            return False
        if match.not_a_film or (apart and apart > 2 and (match.candidates or not trusted)):
            return True
        if match.candidates:
            named, meant = fame(self.catalog, np.array([match.candidates[0], film]))
            return bool(named >= meant or named > max(OBSCURE, meant / 100))
        # The catalogue's titles are English, so an English one is not a translation.
        words = bare_words(title.name).split()
        english = "the" in title.name.lower().split() or self._vocabulary.issuperset(words)
        return english and apart is None and not trusted

    @cached_property
    def _vocabulary(self) -> set[str]:
        return set(" ".join(self.index.by_fame.part(0, FAMOUS)[1]).split())

    @cached_property
    def _most_fame(self) -> float:
        return float(fame(self.catalog, self.index.by_fame.films[:1]).sum())

    def _is_film(self, film: int) -> bool:
        return bool(self.catalog.kinds[film] != Kind.NOT_A_FILM)

    def _read(self, text: str, year: int = 0) -> Title:
        """Tells "Heat 1995" from "Blade Runner 2049"."""
        title = parse_title(text, year)
        name, bare_year = split_bare_year(title.name)
        if bare_year and title.year in (0, bare_year):
            whole = self.index.hits([title])
            if not np.any(np.maximum(whole.title_distances, whole.film_distances) <= LOOSE):
                return parse_title(name, bare_year)
        return title

    def _scores(self, films: Array, costs: Array) -> Array:
        # Among millions of ratings, a handful is as good as none.
        floor = 0.5 + self._most_fame / 20_000
        scores: Array = np.log10(fame(self.catalog, films) + floor) - costs
        return scores

    def _candidates(self, titles: list[Title], unknown_id: list[bool]) -> list[list[Candidate]]:
        """For each title, the films that it may mean, the likeliest first."""
        found: list[list[Candidate]] = [[] for _ in titles]
        for at, *fields in self._sharing_a_form(titles, unknown_id) if titles else ():
            found[at].append(Candidate(*fields))
        lost = [at for at, own in enumerate(found) if not any(each.sure for each in own)]
        misspelt = defaultdict(list)
        for at, film in self._misspelt({at: titles[at] for at in lost if not unknown_id[at]}):
            score = float(self._scores(np.array(film), np.array(0)))
            misspelt[at].append(Candidate(film, score, cost=0, sure=True))
        return [_ranked(misspelt.get(at, own)) for at, own in enumerate(found)]

    def _sharing_a_form(self, titles: list[Title], unknown_id: list[bool]) -> Iterator[Any]:
        """A title's position and the fields of a Candidate, for each film that it may mean."""
        catalog, hits = self.catalog, self.index.hits(titles)
        films, given, own = catalog.originals[hits.films], hits.title_distances, hits.film_distances
        years = np.array([title.year for title in titles])[hits.titles]
        short = np.array([len(title.name) < SHORT_TITLE for title in titles])[hits.titles]
        dated, film_years = years > 0, catalog.years[hits.films]
        apart = np.where(film_years > 0, abs(years - film_years), 1) * dated
        series, obscure = catalog.kinds[films] == Kind.NOT_A_FILM, fame(catalog, films) <= OBSCURE
        costs = COST_OF_TITLE[given] + COST_OF_FILM[own] + COST_OF_YEARS.take(apart, mode="clip")
        costs += COST_OF_SERIES * (series & ~dated)
        distance = np.maximum(given, own)
        abridged, reworded = distance >= UNBRANDED, distance > ALIAS
        exact = ~reworded & ((apart == 0) | (film_years == 0))
        documentary = catalog.genres[films] @ np.isin(catalog.genre_names, "Documentary")
        doubts = (
            # Only a long title, word for word, makes up for a premiere that was two years late.
            (apart > 2) | (apart > 1) & (short | reworded | (years >= catalog.last_year)),
            (given == UNBRANDED) & ~dated,  # Dune: Part One is not the Dune of 1984
            given >= PART,  # a prologue or a making-of begins or ends with its film's title
            (own >= PART) & (documentary | obscure & short),  # and the other way round
            abridged & ((apart > 0) | ~dated) & (short | obscure),
            reworded & obscure & ((apart > 0) | short & (given > ALIAS)),
            np.array(unknown_id)[hits.titles] & (costs > COST_OF_YEARS[1] * ~short),
            # The catalogue ends partway through its last year, so it lacks many films of that year.
            short & (years == catalog.last_year) & ~exact,
        )
        possible = (
            (apart + abridged + short <= 3)
            & ((given < PART) | (dated & (apart == 0) & (own < PART)))
            # A famous film's whole title is known, so one that goes on from it is a companion's.
            & ((given != HEAD) | (fame(catalog, films) <= FAMOUS_SHARE * self._most_fame))
            & ((years <= catalog.last_year) | (exact & (apart == 0)))
        )
        sure = ~np.any(doubts, axis=0)
        columns = hits.titles, films, self._scores(films, costs), costs, sure, abridged
        return zip(*(column[possible].tolist() for column in columns), strict=True)

    def _misspelt(self, titles: dict[int, Title]) -> Iterator[tuple[int, int]]:
        """Films of a long title's year, or well-known ones if it has none, that it misspells."""
        by_year: dict[int, dict[int, str]] = defaultdict(dict)
        for at, title in titles.items():
            if len(words := bare_words(title.name)) >= LETTERS_A_SLIP:
                by_year[title.year][at] = words
        for year, typed in by_year.items():
            films, known = (
                self.index.of_year(year) if year else self.index.by_fame.part(0, WELL_KNOWN)
            )
            askers, letters = [*typed], LETTERS_A_SLIP_WITH_YEAR if year else LETTERS_A_SLIP
            for asker, at in misspellings([*typed.values()], known, letters) if known else ():
                if year or not self._has_other_words(typed[askers[asker]], known[at]):
                    yield askers[asker], int(self.catalog.originals[films[at]])

    def _has_other_words(self, typed: str, known: str) -> bool:
        """Forest Gump is a slip, but Midnight Sun and Desperados are titles of their own."""
        if len(typed) < LONG_TITLE and (typed[0], typed[-1]) != (known[0], known[-1]):
            return True
        own = {DOUBLED.sub("", word) for word in known.split()}
        others = {word for word in typed.split() if DOUBLED.sub("", word) not in own}
        return bool(others) and others <= self._vocabulary

    def _may_be_episode(self, title: Title, film: int) -> bool:
        """Undated, "Dark: Secrets" is likelier an episode than the little-known Dark Secrets."""
        if title.year or ": " not in title.name or film in self.index.by_fame.films[:WELL_KNOWN]:
            return False
        own = names_of(self.catalog, film)
        return not any(map(SUBTITLE.search, (own.name, *own.aliases)))

    def _decide(self, query: Query, title: Title, found: list[Candidate]) -> Match:
        whole = found and found[0].score > 0 and not (found[0].abridged or title.aliases)
        # Netflix leaves out the name of a series that it no longer has, as in ": Episode 7".
        if query.title.startswith(":") or (not whole and is_other_work(query.title)):
            return Match(not_a_film=True)
        if not found:
            return Match(too_new=title.year > self.catalog.last_year)
        best, *others = [each for each in found if each.score > found[0].score - LEAD]
        if not self._is_film(best.film) and best.sure:
            return Match(not_a_film=True)
        lead = LEAD_WITH_YEAR if title.year else LEAD
        maybe_newer = not title.year and self.may_be_newer(best.film)
        rivals = [each for each in others if each.score > best.score - lead]
        if best.sure and not (maybe_newer or rivals or self._may_be_episode(title, best.film)):
            return Match(best.film, (best.film, *(e.film for e in others if e.cost <= best.cost)))
        return Match(-1, tuple(each.film for each in (best, *others)), maybe_newer=maybe_newer)


def _ranked(found: list[Candidate]) -> list[Candidate]:
    """Each film once, by the form that fits best."""
    best: dict[int, Candidate] = {}
    for candidate in sorted(found, key=lambda each: (-each.score, each.film)):
        best.setdefault(candidate.film, candidate)
    return [*best.values()]
