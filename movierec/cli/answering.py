"""Turning a request for recommendations into what is shown and what is saved."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.cli.audience import Audience
from movierec.cli.films import ListFormat, print_list
from movierec.cli.output import Row, as_csv, count, note, print_data
from movierec.cli.picks import SAVED_COLUMNS, SHOWN_COLUMNS, draw_picks, friend_column, pick_rows
from movierec.cli.saving import ranking_csv
from movierec.errors import MovierecError
from movierec.models.methods import Method
from movierec.models.tastes import batches
from movierec.parallel import in_processes
from movierec.profiles.history import NO_FILMS, History
from movierec.ranking.filters import Filters, Sieve, candidate_sieve, sift
from movierec.ranking.lists import Lists, Ordering
from movierec.workspace import Workspace

Save = Callable[[str], None]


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

    @property
    def style(self) -> Ordering:
        return Ordering(self.method, self.discover, series_order=self.among is None)


def lists_together(workspace: Workspace, people: Sequence[History], request: Request) -> Lists:
    """For a person, followed by any friends. The watchlist that counts is the first person's."""
    catalog, filters = workspace.catalog, request.filters
    sieves = [
        *filters.sieves(catalog, catalog.runtimes),
        *_personal_sieves(workspace, request, "", people[0]),
        *(sieve for friend in people[1:] for sieve in Filters().personal_sieves(catalog, friend)),
    ]
    allowed = np.tile(sift(len(catalog), sieves), (len(people), 1))
    return Lists(workspace.scorer, people, np.arange(len(catalog)), allowed, request.style)


def answer_together(
    workspace: Workspace, audience: Audience, request: Request, form: ListFormat, save: Save | None
) -> None:
    friends = list(audience.people)[1:]
    lists = lists_together(workspace, list(audience.people.values()), request)
    films = lists.ranked_together() if friends else lists.ranked(0, None if save else request.top)
    [rows] = pick_rows(lists, [films[: request.top]], friends)
    try:
        if form is ListFormat.TABLE:
            heading = request.heading("Films for all of you" if friends else "Films for you")
            draw_picks(heading, rows, friends)
        else:
            print_list([*SHOWN_COLUMNS, *map(friend_column, friends)], rows, form)
    # Saved even if the reader has gone, as after `| head`.
    finally:
        if save:
            save(ranking_csv(workspace, lists, films, friends))


def answer_each(
    workspace: Workspace, audience: Audience, request: Request, form: ListFormat, save: Save | None
) -> None:
    columns = ("user_id", *SAVED_COLUMNS)
    lines, whole = _csv_lines(columns, []), False

    def rows() -> Iterator[Row]:
        nonlocal whole
        for batch in _batches_of_rows(workspace, audience, request):
            if save or form is ListFormat.CSV:
                lines.extend(_csv_lines(columns, batch)[1:])
            yield from batch
        whole = True

    coming = rows()
    first = list(islice(coming, 1))  # so that a failure for everyone comes before any output
    try:
        if form is ListFormat.TABLE:
            draw_picks(request.heading("Films for each person"), chain(first, coming))
        elif form is ListFormat.CSV:
            # A shown line is the saved one with a few more cells.
            ends = _csv_lines(SHOWN_COLUMNS[len(SAVED_COLUMNS) :], chain(first, coming))
            print_data("".join(map("{},{}\n".format, lines, ends)).encode())
        else:
            print_list(("user_id", *SHOWN_COLUMNS), chain(first, coming), form)
    except OSError:
        deque(coming if save else (), maxlen=0)  # the output has failed, but the file is wanted
        raise
    finally:
        if save and whole:
            save("\n".join(lines) + "\n")


def _csv_lines(columns: Sequence[str], rows: Iterable[Row]) -> list[str]:
    return as_csv(columns, rows).split("\n")[:-1]


def _batches_of_rows(
    workspace: Workspace, audience: Audience, request: Request
) -> Iterator[list[Row]]:
    from concurrent.futures import BrokenExecutor

    catalog = workspace.catalog
    shared = sift(len(catalog), request.filters.sieves(catalog, catalog.runtimes))
    names, histories = list(audience.people), list(audience.people.values())

    def rows_of(batch: slice) -> tuple[list[Row], dict[str, str]]:
        """And why, for those who get no list."""
        masks, failures = np.zeros((len(names[batch]), len(catalog)), bool), {}
        for mask, name, history in zip(masks, names[batch], histories[batch], strict=True):
            sieves = Sieve("", shared), *_personal_sieves(workspace, request, name, history)
            try:
                mask[:] = sift(len(catalog), sieves)
            except MovierecError as error:
                failures[name] = str(error)
        lists = Lists(
            workspace.scorer, histories[batch], np.arange(len(catalog)), masks, request.style
        )
        shown = [lists.ranked(person, request.top) for person in range(len(masks))]
        people = zip(map(_as_typed, names[batch]), pick_rows(lists, shown), strict=True)
        return [{"user_id": user, **row} for user, rows in people for row in rows], failures

    failures: dict[str, str] = {}
    try:
        for rows, failed in in_processes(rows_of, list(batches(histories, len(catalog)))):
            failures |= failed
            yield rows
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
        note(lost)


def _as_typed(user: str) -> int | str:
    """A number in JSON, unless that would change how the id is spelt."""
    return int(user) if re.fullmatch("0|[1-9][0-9]{0,14}", user) else user


def _personal_sieves(
    workspace: Workspace, request: Request, name: str, history: History
) -> Iterator[Sieve]:
    yield candidate_sieve(workspace.catalog, request.candidates(name))
    yield from request.filters.personal_sieves(workspace.catalog, history)
