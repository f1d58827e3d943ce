"""From a request and some histories to the rows of a list."""

import re
from collections.abc import Iterator, Sequence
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
    imdb_id,
)
from movierec.arrays import Array
from movierec.errors import MovierecError, count
from movierec.models.batch import batches
from movierec.models.blend import Method
from movierec.parallel import in_processes
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.filters import Candidates, Filters, Mask, sift
from movierec.ranking.lists import Lists, Ordering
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
        return Ordering(self.method, self.discover, series_order, self.filters.year)


def lists_together(
    workspace: Workspace,
    people: Sequence[History],
    request: Request,
    among: Array | None = None,
    also: Array = NO_FILMS,
) -> Lists:
    """For a person, followed by any friends. The watchlist that counts is the first person's."""
    named = np.concatenate([people[0].watchlist, also])
    candidates = Candidates(workspace.catalog, request.filters, among, named)
    masks = [*candidates.masks(), *candidates.personal_masks(people[0])]
    allowed = sift(len(candidates.pool), [*masks, *map(candidates.unseen, people[1:])])
    everyone = np.tile(allowed, (len(people), 1))
    return Lists(
        workspace.scorer, people, candidates.pool, everyone, request.ordering(among is None)
    )


def picks_together(lists: Lists, films: Array, friends: Sequence[str]) -> list[Pick]:
    """`friends` name the people of the batch after the first."""
    [rows] = _pick_fields(lists, [films])
    if not friends:
        return [Pick(**fields) for fields in rows]
    theirs = _rounded([lists.stars(friend + 1, films) for friend in range(len(friends))])
    return [
        GroupPick(**fields, friend_ratings=dict(zip(friends, stars, strict=True)))
        for fields, stars in zip(rows, theirs, strict=True)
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
    shared = Mask("", sift(len(pool), candidates.masks()))

    def own(name: str) -> Mask:
        if isinstance(among, dict):
            return Mask("`among=`", np.isin(pool, among.get(name, NO_FILMS)))
        return candidates.within_reach(users[name])

    def answer(batch: slice) -> tuple[list[UserPick], dict[str, str]]:
        """And why, for those who get no list."""
        allowed, failures = np.zeros((len(names[batch]), len(pool)), bool), {}
        for row, name in zip(allowed, names[batch], strict=True):
            try:
                row[:] = sift(
                    len(pool), [shared, own(name), *candidates.personal_masks(users[name])]
                )
            except MovierecError as error:
                failures[name] = str(error)
        lists = Lists(scorer, histories[batch], pool, allowed, ordering)
        shown = [lists.ranked(person, request.top) for person in range(len(allowed))]
        people = zip(map(_as_typed, names[batch]), _pick_fields(lists, shown), strict=True)
        return [UserPick(**row, user_id=user) for user, rows in people for row in rows], failures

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
    lists = lists_together(workspace, [rest], Request(filters), also=np.array([film]))
    ranked = lists.ranked(0)
    places = np.flatnonzero(ranked == catalog.originals[film])
    [[fields]] = _pick_fields(lists, [np.array([film])])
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
    if candidates.listed and (lacking := np.count_nonzero(~measurable(scorer, method, pool))):
        notes.add(f"`method={method}` has no data for {count(int(lacking), 'film')} of `among=`.")
    allowed = sift(len(pool), [*candidates.masks(), *candidates.personal_masks(history)])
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


def _pick_fields(lists: Lists, shown: Sequence[Array]) -> Iterator[list[dict[str, Any]]]:
    """For each person, the fields of a `Pick` for each of their films."""
    catalog = lists.catalog
    for person, (films, reasons) in enumerate(zip(shown, lists.reasons(shown), strict=True)):
        numbers = lists.estimates(person, films)._asdict()
        numbers["rating_low"], numbers["rating_high"] = lists.star_range(person, films)
        wished = set(catalog.originals[lists.histories[person].watchlist].tolist())
        rows = zip(films.tolist(), _rounded([*numbers.values()]), reasons, strict=True)
        yield [
            {
                "rank": rank,
                **film_fields(catalog, film),
                **dict(zip(numbers, values, strict=True)),
                "watchlist": catalog.originals[film] in wished,
                "reason": reason.text,
                "because_imdb_ids": [
                    its for source in reason.films if (its := imdb_id(catalog.imdb_ids[source]))
                ],
            }
            for rank, (film, values, reason) in enumerate(rows, 1)
        ]


def _rounded(columns: Sequence[Array]) -> list[list[Any]]:
    """As rows, with None where there is no estimate."""
    values = np.array(columns, np.float64).round(2).T
    rows: list[list[Any]] = np.where(np.isfinite(values), values, np.array(None)).tolist()
    return rows


def _as_typed(user: str) -> int | str:
    """A number, unless that would change how the id is spelt."""
    return int(user) if re.fullmatch("0|[1-9][0-9]{0,14}", user) else user
