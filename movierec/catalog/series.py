"""Which films continue others, by title and cast. A false sequel is worse than a missed one."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import combinations

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog, Kind
from movierec.catalog.titles import bare_words, parse_title

# "Rocky II" says more than a subtitle does, so it may come later and share fewer genres.
NUMBERED_YEARS, SUBTITLED_YEARS = 40, 20
NUMBERED_OVERLAP, SUBTITLED_OVERLAP = 0.2, 0.4
# A sequel has at most this many times the ratings of the film before it, and a few more.
FAME_RATIO, FAME_MARGIN = 8, 10
FAMOUS = 500
LATEST_TRIED = 10
WELL_CREDITED, CHEAP_RATIO = 4, 40
# People and uncommon title words that two films must share. People alone would make Casino a
# sequel to Goodfellas.
IN_COMMON, UNCOMMON_SHARE = 4, 1 / 300
# Until then studios kept a director with one company, as with Late Spring and Late Autumn.
STUDIO_ERA_END = 1975
SHORT_MINUTES = 45

WORD = re.compile(r"\b[^\W\d]{3,}\b")
SUBTITLE = re.compile(r": | [-–] ")
NUMBERED = re.compile(r"(\D.+?[^\d ]|\d+(?= )) ?([1-9]|1\d)")
CONTINUED = re.compile(
    r"(?:return|revenge|son|bride) of (.+)|(.+) (?:returns|rises|forever|again|re\w+(?:ed|ions?))"
)
ADVENTURE = re.compile(r"(\S+ \S+) and the ")


class Series(Struct, frozen=True):
    """One entry a film; -1 for a film in no series."""

    numbers: Array  # the same for all the films of a series
    places: Array  # 0 for the first of its series, and counting up in order of release


class _Claim(Struct, frozen=True):
    """A film's claim to the series that a stem such as "toy story" names."""

    film: int
    number: int = 0
    is_bare: bool = False  # the stem is the whole title
    reunites: bool = False  # it rests on the cast


def find_series(catalog: Catalog) -> Series:
    """Among the films that lists draw on."""
    finder, films = _Finder(catalog), np.arange(catalog.known)
    films = films[(catalog.years[films] > 0) & (catalog.originals[films] == films)]
    is_short = (catalog.runtimes[films] > 0) & (catalog.runtimes[films] <= SHORT_MINUTES)
    films = films[(catalog.kinds[films] == Kind.FILM) & ~is_short]
    # IMDb numbers the films of one year roughly in the order in which they were begun.
    films = films[np.lexsort((catalog.imdb_ids[films], catalog.years[films]))]
    for film in films.tolist():
        listed = parse_title(catalog.listed_titles[film])
        names = filter(None, [catalog.titles[film], listed.name, *listed.aliases])
        finder.add(film, dict.fromkeys(names))
    finder.add_reunions(films.tolist())
    numbers, places = np.full((2, len(catalog)), -1, np.int32)
    members = defaultdict(list)
    for film in films.tolist():
        if finder.firsts[film] >= 0:
            members[finder.first(film)].append(film)
    for number, its_films in enumerate(map(np.array, members.values())):
        # Nobody is sent to a fan's remake or a cheap spin-off before the next real film.
        votes = catalog.votes[its_films].astype(np.int64)
        to_come = np.maximum.accumulate(votes[::-1])[::-1]
        its_films = its_films[(CHEAP_RATIO * votes >= to_come) | (votes == 0)]
        numbers[its_films], places[its_films] = number, range(len(its_films))
    return Series(numbers[catalog.originals], places[catalog.originals])


def _reunions(catalog: Catalog, films: list[int]) -> list[tuple[tuple[int, int], int]]:
    """Each film and an earlier one with an actor of its own, and the uncommon words they share.

    They come in order of the earlier film's year. A film of the very same title is a remake.
    """
    having = defaultdict(list)
    for film in films:
        if cast := set(catalog.actors.rows.row(film)[0].tolist()):
            for word in dict.fromkeys(WORD.findall(bare_words(catalog.titles[film]))):
                having[word].append((film, cast))
    words = Counter(
        (film, old)
        for word, some in having.items()
        if len(some) <= UNCOMMON_SHARE * len(films)
        for (old, old_cast), (film, cast) in combinations(some, 2)
        if not cast.isdisjoint(old_cast) and catalog.titles[film] != catalog.titles[old]
        if catalog.years[old] >= STUDIO_ERA_END
    )
    return sorted(words.items(), key=lambda pair: catalog.years[pair[0][1]])


class _Finder:
    """Takes films in order of release, and ties each to the latest one that it may continue."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.firsts = [-1] * catalog.known
        self.claims: dict[str, list[_Claim]] = defaultdict(list)
        self.proven: set[str] = set()  # stems that have had a sequel
        self.audiences = (catalog.votes if catalog.votes.any() else catalog.counts)[: catalog.known]
        self.famous = set(top_k(self.audiences.astype(float), FAMOUS).tolist())

    def add(self, film: int, names: Iterable[str]) -> None:
        for stem, claim in [pair for name in names for pair in self._claims(film, name)]:
            if not claim.is_bare and self.firsts[film] < 0:
                self._tie(stem, claim)
            self.claims[stem].append(claim)

    def add_reunions(self, films: list[int]) -> None:
        """Ties films whose titles have no stem in common, as Before Sunset to Before Sunrise."""
        tied = set()
        for (film, old), words in reversed(_reunions(self.catalog, films)):
            people = len(self._makers(film) & self._makers(old))
            close = film not in tied and people > 1 and people + words >= IN_COMMON
            if close and self._continues(_Claim(film, reunites=True), _Claim(old)):
                self._join(film, old)
                tied.add(film)

    def first(self, film: int) -> int:
        """The film that stands for this one's series."""
        while self.firsts[film] not in (-1, film):
            film = self.firsts[film]
        return film

    def _join(self, film: int, before: int) -> None:
        own, first = self.first(film), self.first(before)
        self.firsts[own] = self.firsts[first] = first

    def _tie(self, stem: str, claim: _Claim) -> None:
        firsts = self.firsts
        fitting = [old for old in self.claims[stem][-LATEST_TRIED:] if self._continues(claim, old)]
        # A lone subtitled film may be only a spin-off or a making-of.
        solid = [old for old in fitting if old.is_bare or old.number or firsts[old.film] >= 0]
        if fitting:
            self._join(claim.film, (solid or fitting)[-1].film)
            self.proven.add(stem)

    def _claims(self, film: int, name: str) -> Iterator[tuple[str, _Claim]]:
        head, *subtitles = map(bare_words, SUBTITLE.split(name))
        words = " ".join([head, *subtitles])
        yield words, _Claim(film, is_bare=True)
        for at, subtitle in enumerate(subtitles):
            if subtitle.isdecimal() and len(subtitle) < 3:
                yield " ".join([head, *subtitles[:at]]), _Claim(film, int(subtitle))
        for text in dict.fromkeys((words, head)):
            if text[-1:].isdigit() and (numbered := NUMBERED.fullmatch(text)):
                yield numbered[1], _Claim(film, int(numbered[2]))
        if subtitles:
            yield head, _Claim(film)
        if adventure := ADVENTURE.match(name):
            yield bare_words(adventure[1]), _Claim(film)
        if continued := CONTINUED.fullmatch(head):
            yield continued[1] or continued[2], _Claim(film)
        # Weak signs count only for a famous film ("Aliens") or a known series ("Star Trek Beyond").
        if film in self.famous and head.endswith("s"):
            yield head[:-1], _Claim(film)
        if (opening := " ".join(head.split()[:2])) != head and opening in self.proven:
            yield opening, _Claim(film)

    def _continues(self, claim: _Claim, before: _Claim) -> bool:
        catalog, film, old = self.catalog, claim.film, before.film
        years = catalog.years[film] - catalog.years[old]
        genres, old_genres = ({*catalog.genres_of(each)} - {"IMAX"} for each in (film, old))
        overlap = len(genres & old_genres) / max(len(genres | old_genres), 1)
        audience, old_audience = int(self.audiences[film]), int(self.audiences[old])
        if film == old or audience > FAME_RATIO * old_audience + FAME_MARGIN:
            return False
        # Between strangers, only a number will do, and not on a cheap film that borrows a name.
        makers, old_makers = self._makers(film), self._makers(old)
        unrelated = makers.isdisjoint(old_makers)
        strangers = unrelated and min(len(makers), len(old_makers)) >= WELL_CREDITED
        cheap = unrelated and CHEAP_RATIO * audience < old_audience
        if (strangers and claim.number < 2) or (cheap and self.catalog.votes[film]):
            return False
        if claim.number > 1:
            in_turn = 0 < claim.number - (before.number or 1) <= 2
            in_turn |= not before.number and self.firsts[old] >= 0
            return bool(in_turn and years <= NUMBERED_YEARS and overlap >= NUMBERED_OVERLAP)
        # Documentaries and comedians' shows put their subject before the colon.
        may_be_show = genres == {"Comedy"} and old not in self.famous and not claim.reunites
        is_story = "Documentary" not in genres and not may_be_show
        same_form = not (genres ^ old_genres) & {"Animation", "Documentary"}
        most_years = NUMBERED_YEARS if claim.reunites else SUBTITLED_YEARS
        in_time = 0 < years <= most_years or (years == 0 and self.firsts[old] >= 0)
        return bool(is_story and same_form and in_time and overlap >= SUBTITLED_OVERLAP)

    def _makers(self, film: int) -> set[str]:
        roles = self.catalog.directors, self.catalog.writers, self.catalog.actors
        return {name for role in roles for name in role.names_of(film)}
