"""Turning a request for recommendations into what is shown and what is saved."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.cli.audience import Audience
from movierec.cli.films import ListFormat, print_list
from movierec.cli.output import Row, as_csv, count, note
from movierec.cli.picks import SAVED_COLUMNS, SHOWN_COLUMNS, draw_picks, friend_column, pick_rows
from movierec.cli.saving import ranking_csv, save_ranking
from movierec.errors import MovierecError
from movierec.models.methods import Method
from movierec.models.tastes import batches
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.filters import Filters, Sieve, candidate_sieve, sift
from movierec.ranking.lists import Lists, Style
from movierec.workspace import Workspace


class Request(Struct, frozen=True):
    filters: Filters
    method: Method = Method.BLEND
    discover: bool = False
    top: int | None = None
    among: Array | dict[str, Array] | None = None  # for everyone, or for each person

    def describe(self) -> list[str]:
        method = [f"by {self.method}"] * (self.method is not Method.BLEND)
        return [*self.filters.describe(), *["lesser-known"] * self.discover, *method]

    def heading(self, start: str) -> str:
        return ": ".join(filter(None, [start, ", ".join(self.describe())]))

    def identity(self, audience: Audience, per_user: bool) -> object:
        """All that decides what the saved file holds, other than the histories and the model."""
        among = [self.candidates(name) for name in audience.people]
        listed = [None if films is None else films.tobytes() for films in among]
        return self.filters, self.describe(), per_user and self.top, list(audience.people), listed

    def candidates(self, name: str) -> Array | None:
        return self.among.get(name, NO_FILMS) if isinstance(self.among, dict) else self.among

    def style(self, workspace: Workspace) -> Style:
        if self.among is not None:
            return Style(self.method, None, self.discover)
        return Style.usual(self.method, lambda: workspace.series, self.discover)


def lists_together(workspace: Workspace, people: Sequence[History], request: Request) -> Lists:
    """For a person, followed by any friends. The watchlist that counts is the first person's."""
    catalog, filters = workspace.catalog, request.filters
    sieves = [
        *filters.sieves(catalog, workspace.details.runtimes),
        *_personal_sieves(workspace, request, "", people[0]),
        *(sieve for friend in people[1:] for sieve in Filters().personal_sieves(catalog, friend)),
    ]
    allowed = np.tile(sift(len(catalog), sieves), (len(people), 1))
    return Lists(workspace.model, people, allowed, request.style(workspace))


def answer_together(
    workspace: Workspace,
    audience: Audience,
    request: Request,
    form: ListFormat,
    path: Path | None,
    asked: bool,
) -> None:
    friends = list(audience.people)[1:]
    lists = lists_together(workspace, list(audience.people.values()), request)
    films = lists.ranked_together() if friends else lists.ranked(0, None if path else request.top)
    [rows] = pick_rows(lists, [films[: request.top]], friends)
    if form is ListFormat.TABLE:
        draw_picks(
            request.heading("Films for all of you" if friends else "Films for you"), rows, friends
        )
    else:
        print_list([*SHOWN_COLUMNS, *map(friend_column, friends)], rows, form)
    if path:
        save_ranking(path, ranking_csv(workspace, lists, films, friends), asked)


def answer_each(
    workspace: Workspace,
    audience: Audience,
    request: Request,
    form: ListFormat,
    path: Path | None,
    asked: bool,
) -> None:
    columns = ("user_id", *SAVED_COLUMNS)
    saved = [as_csv(columns, [])]

    def rows() -> Iterator[Row]:
        for batch in _batches_of_rows(workspace, audience, request):
            if path:
                saved.append(as_csv(columns, batch).partition("\n")[2])
            yield from batch

    if form is ListFormat.TABLE:
        draw_picks(request.heading("Films for each person"), rows())
    else:
        print_list(("user_id", *SHOWN_COLUMNS), rows(), form)
    if path:
        save_ranking(path, "".join(saved), asked)


def _batches_of_rows(
    workspace: Workspace, audience: Audience, request: Request
) -> Iterator[list[Row]]:
    catalog, style = workspace.catalog, request.style(workspace)
    shared = sift(len(catalog), request.filters.sieves(catalog, workspace.details.runtimes))
    names, histories = list(audience.people), list(audience.people.values())
    empty: list[str] = []

    def allowed(name: str, history: History) -> Array:
        try:
            return sift(
                len(catalog),
                [Sieve("", shared), *_personal_sieves(workspace, request, name, history)],
            )
        except MovierecError as error:
            empty.append(f"user {name}: {error}")
            return np.zeros(len(catalog), bool)

    for batch in batches(histories):
        masks = np.array(list(map(allowed, names[batch], histories[batch])))
        lists = Lists(workspace.model, histories[batch], masks, style)
        shown = [lists.ranked(person, request.top) for person in range(len(masks))]
        yield [
            {
                "user_id": int(name)
                if name.isascii() and name.isdecimal() and name[0] != "0"
                else name,
                **row,
            }
            for name, rows in zip(names[batch], pick_rows(lists, shown), strict=True)
            for row in rows
        ]
    if empty:
        note(f"No list for {count(len(empty), 'person', 'people')}, such as {empty[0]}")


def _personal_sieves(
    workspace: Workspace, request: Request, name: str, history: History
) -> Iterator[Sieve]:
    catalog = workspace.catalog
    yield candidate_sieve(catalog, request.candidates(name))
    yield from request.filters.personal_sieves(catalog, history)
