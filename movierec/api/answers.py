"""From a request and some histories to the rows of a list."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec import Struct

from movierec.api.rows import (
    Explanation,
    GroupPick,
    Influence,
    Notes,
    Pick,
    SimilarFilm,
    UserPick,
    film_fields,
)
from movierec.arrays import Array
from movierec.catalog.films import Catalog, imdb_id
from movierec.errors import MovierecError, count, enumerated
from movierec.models.batch import batches
from movierec.models.blend import Method
from movierec.models.scorer import Scorer
from movierec.parallel import in_processes
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.about import FittedLists
from movierec.ranking.filters import Filters
from movierec.ranking.lists import Lists, Ordering
from movierec.ranking.masks import STOPLIST, UNFIT, Candidates, Mask, sift
from movierec.ranking.reasons import Reason
from movierec.ranking.similar import Measure, knows_little, measurable, similar
from movierec.workspace import Workspace


class Request(Struct, frozen=True):
    filters: Filters
    method: Method = Method.BLEND
    discover: bool = False
    top: int | None = None

    def describe(self) -> list[str]:
        method = [f"by {self.method}"] * (self.method is not Method.BLEND)
        return [*self.filters.describe(), *["lesser-known"] * self.discover, *method]

    def heading(self, start: str) -> str:
        return ": ".join(filter(None, [start, ", ".join(self.describe())]))

    def ordering(self, series_order: bool) -> Ordering:
        filters = self.filters
        return Ordering(self.method, self.discover, series_order, filters.year, filters.genres)

    @property
    def lists(self) -> Callable[[Scorer, Sequence[History], Array, Array, Ordering], Lists]:
        wish = self.filters.wish
        return partial(FittedLists, wish.fit) if wish and wish.wanted else Lists


def lists_together(
    workspace: Workspace,
    people: Sequence[History],
    request: Request,
    notes: Notes,
    among: Array | None = None,
    also: Array = NO_FILMS,
) -> Lists:
    """For a person, followed by any friends. The watchlist that counts is the first person's."""
    named = np.concatenate([people[0].watchlist, also])
    candidates = Candidates(workspace.catalog, request.filters, among, named)
    personal = [*candidates.personal_masks(people[0]), *map(candidates.unseen, people[1:])]
    allowed = _allowed(candidates, personal, notes)
    unknown = sum(np.count_nonzero(one.films >= workspace.catalog.covered) for one in people)
    if unknown and request.method not in (Method.BLEND, Method.POPULAR):
        films = count(int(unknown), "film")
        notes.add(f"`method={request.method}` goes without {films} of yours that MovieLens lacks.")
    everyone, ordering = np.tile(allowed, (len(people), 1)), request.ordering(among is None)
    return request.lists(workspace.scorer, people, candidates.pool, everyone, ordering)


def picks_together(lists: Lists, films: Array, friends: Sequence[str]) -> list[Pick]:
    """`friends` name the people of the batch after the first."""
    reasons = lists.reasons([films] * (len(friends) + 1))
    if not friends:
        return [Pick(**fields) for fields in _pick_fields(lists, 0, films, reasons[0])]
    names = ["you", *friends]
    stars = _rounded([lists.stars(person, films) for person in range(len(names))])
    shared = [
        _shared_reason(lists.catalog, names, *film)
        for film in zip(zip(*reasons, strict=True), stars, strict=True)
    ]
    return [
        GroupPick(**fields, friend_ratings=dict(zip(friends, theirs, strict=True)))
        for fields, (_, *theirs) in zip(_pick_fields(lists, 0, films, shared), stars, strict=True)
    ]


def picks_per_user(
    workspace: Workspace,
    users: dict[str, History],
    request: Request,
    among: Array | dict[str, Array] | None,
    notes: Notes,
) -> list[UserPick]:
    from concurrent.futures import BrokenExecutor

    names, histories, scorer = list(users), list(users.values()), workspace.scorer
    listed = np.concatenate([*among.values()]) if isinstance(among, dict) else among
    wished = np.concatenate([history.watchlist for history in histories])
    candidates = Candidates(workspace.catalog, request.filters, listed, wished)
    pool, ordering = candidates.pool, request.ordering(among is None)
    shared = Mask("", _allowed(candidates, [], notes))

    def own(name: str) -> Mask:
        if isinstance(among, dict):
            return Mask("`among=`", np.isin(pool, among.get(name, NO_FILMS)))
        return candidates.within_reach(users[name])

    def answer(batch: slice) -> tuple[list[UserPick], dict[str, str]]:
        """And why, for those who get no list."""
        allowed, failures = np.zeros((len(names[batch]), len(pool)), bool), {}
        for row, name in zip(allowed, names[batch], strict=True):
            masks = [shared, own(name), *candidates.personal_masks(users[name])]
            try:
                row[:] = sift(len(pool), masks)
            except MovierecError as error:
                failures[name] = str(error)
        lists = request.lists(scorer, histories[batch], pool, allowed, ordering)
        shown = [lists.ranked(person, request.top) for person in range(len(allowed))]
        return [
            UserPick(**fields, user_id=_as_typed(names[batch][person]))
            for person, reasons in enumerate(lists.reasons(shown))
            for fields in _pick_fields(lists, person, shown[person], reasons)
        ], failures

    picks: list[UserPick] = []
    failures: dict[str, str] = {}
    try:
        for rows, failed in in_processes(answer, list(batches(histories, workspace.catalog.known))):
            picks += rows
            failures |= failed
    except BrokenExecutor:
        raise MovierecError(
            "A worker process was killed, perhaps for lack of memory. "
            "Close other programs, or split the file, and try again."
        ) from None
    if failures:
        name = min(failures)
        lost = f"No list for {count(len(failures), 'person', 'people')}. {name}: {failures[name]}"
        if len(failures) == len(names):
            raise MovierecError(lost)
        notes.add(lost)
    return picks


def explanation(
    workspace: Workspace, history: History, film: int, filters: Filters, notes: Notes
) -> Explanation:
    catalog = workspace.catalog
    itself = catalog.originals[history.films] == catalog.originals[film]
    rest = history.only(~itself) if itself.any() else history
    alone = np.array([film])
    lists = lists_together(workspace, [rest], Request(filters), notes, also=alone)
    ranked = lists.ranked(0)
    places = np.flatnonzero(ranked == catalog.originals[film])
    [fields] = _pick_fields(lists, 0, alone, lists.reasons([alone])[0])
    fields["rank"] = int(places[0]) + 1 if len(places) and not itself.any() else None
    given = history.stars[itself & history.rated]

    def influences(sign: int) -> list[Influence]:
        return [
            Influence(
                catalog.titles[source],
                int(catalog.years[source]) or None,
                round(stars, 2),
                round(added, 2),
            )
            for source, stars, added in lists.influences(0, film, sign)
        ]

    return Explanation(
        **fields,
        ranked=len(ranked),
        seen=bool(itself.any()),
        your_rating=round(float(given[0]), 2) if len(given) else None,
        raised_by=influences(1),
        lowered_by=influences(-1),
        notes=list(notes),
    )


def similar_films(
    workspace: Workspace,
    film: int,
    method: Measure,
    candidates: Candidates,
    history: History,
    top: int | None,
    notes: Notes,
) -> list[SimilarFilm]:
    catalog, scorer, pool = workspace.catalog, workspace.scorer, candidates.pool
    allowed = _allowed(candidates, [*candidates.personal_masks(history)], notes)
    if candidates.listed and len(lacking := pool[allowed & ~measurable(scorer, method, pool)]):
        notes.add(f"`method={method}` has no data for {_listed(catalog, lacking)}.")
    found = similar(scorer, film, method, pool[allowed], top)
    if method is Measure.BLEND and knows_little(scorer, film):
        notes.add(
            f"Little is known of {catalog.label(film)}, which has "
            f"{count(int(catalog.counts[film]), 'rating')}, so these films may share only its "
            "genres and era.\nFor directors, cast and more ratings, run `update()`. "
            "For plots, run `ingest(imdb=FILE)`."
        )
    wished = set(catalog.originals[history.watchlist].tolist())
    return [
        SimilarFilm(
            rank=rank,
            **film_fields(catalog, alike.film),
            watchlist=catalog.originals[alike.film] in wished,
            similarity=alike.similarity,
            shares=alike.shares,
        )
        for rank, alike in enumerate(found, 1)
    ]


def _allowed(candidates: Candidates, personal: Sequence[Mask], notes: Notes) -> Array:
    """Which films of the pool pass. Of a list that someone gave, those that fail are named."""
    masks, left = [*candidates.masks(), *personal], np.ones(len(candidates.pool), bool)
    if wish := candidates.filters.wish:
        notes.add(*wish.notes)
    allowed = sift(len(left), masks)
    for name, passes in masks if candidates.listed else ():
        if len(lost := candidates.pool[left & ~passes]):
            notes.add(f"Not ranked after {name or UNFIT}: {_listed(candidates.catalog, lost)}.")
        left &= passes
    if candidates.filters.stoplist and not candidates.listed:
        others = np.all([passes for name, passes in masks if name != STOPLIST], axis=0)
        if hidden := int(np.count_nonzero(others & ~allowed)):
            notes.add(f"The stoplist hid {count(hidden, 'film')}.")
    return allowed


def _listed(catalog: Catalog, films: Array) -> str:
    return enumerated([*map(catalog.label, films.tolist())])


def _shared_reason(
    catalog: Catalog, names: Sequence[str], reasons: Sequence[Reason], stars: Sequence[float]
) -> Reason:
    """Each person's most telling film. For those who have none, their stars speak."""
    people: dict[int | None, list[int]] = {}
    for person, reason in enumerate(reasons):
        people.setdefault(next(iter(reason.films), None), []).append(person)

    def who(film: int | None) -> str:
        some = [names[person] for person in people[film]]
        return "all of you" if len(some) == len(names) else enumerated(some, len(some))

    films = [film for film in people if film is not None]
    named = [f"{catalog.titles[film]} (for {who(film)})" for film in films]
    parts = [f"Because of {enumerated(named, len(named))}"] if named else []
    if not named and len({reason.text for reason in reasons}) == 1:
        parts = [reasons[0].text]
    if None in people:
        least = min(stars[person] for person in people[None])
        more = " or more" * (len(people[None]) > 1)
        parts.append(f"{least:.1f} stars{more} expected from {who(None)}")
    return Reason("; ".join(parts), films)


def _pick_fields(
    lists: Lists, person: int, films: Array, reasons: Sequence[Reason]
) -> Iterator[dict[str, Any]]:
    """The fields of a `Pick` for each film."""
    catalog, numbers = lists.catalog, lists.estimates(person, films)._asdict()
    numbers["rating_low"], numbers["rating_high"] = lists.star_range(person, films)
    wished = set(catalog.originals[lists.histories[person].watchlist].tolist())
    if isinstance(lists, FittedLists):
        reasons = [*map(lists.with_fit, films.tolist(), reasons, strict=True)]
    rows = zip(films.tolist(), _rounded([*numbers.values()]), reasons, strict=True)
    for rank, (film, values, reason) in enumerate(rows, 1):
        yield {
            "rank": rank,
            **film_fields(catalog, film),
            **dict(zip(numbers, values, strict=True)),
            "watchlist": catalog.originals[film] in wished,
            "reason": reason.text,
            "because_imdb_ids": [*filter(None, map(imdb_id, catalog.imdb_ids[reason.films]))],
        }


def _rounded(columns: Sequence[Array]) -> list[list[Any]]:
    """As rows, with None where there is no estimate."""
    values = np.array(columns, np.float64).round(2).T
    rows: list[list[Any]] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return rows


def _as_typed(user: str) -> int | str:
    """A number, unless that would change how the id is spelt."""
    return int(user) if re.fullmatch("0|[1-9][0-9]{0,14}", user) else user
