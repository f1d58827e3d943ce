"""The menu's list of recommendations, and what can be done with it."""

from pathlib import Path

from movierec.cli.answering import Request, lists_together
from movierec.cli.explain import draw_explanation, explanation
from movierec.cli.filters import ask_genres, read_filters
from movierec.cli.marks import MARK_KEYS, MARKS, save_mark
from movierec.cli.output import console, errors_noted
from movierec.cli.person import read_person
from movierec.cli.picks import draw_picks, pick_rows
from movierec.cli.prompts import choose, press
from movierec.profiles.files import listing
from movierec.profiles.history import History
from movierec.ranking.filters import Filters
from movierec.workspace import Workspace

FEWEST_FILMS, LINES_A_FILM, OTHER_LINES = 5, 3, 10


class Browser:
    def __init__(self, workspace: Workspace, exports: list[Path]) -> None:
        """The person is these exports together with the home's ratings folder."""
        self._workspace, self._exports = workspace, exports
        self._history = self._read()
        self._filters = read_filters(workspace.home, workspace.catalog)
        self._page = max((console().height - OTHER_LINES) // LINES_A_FILM, FEWEST_FILMS)
        self._first = 0
        self._shown: list[int] = []

    def run(self) -> None:
        actions = {
            "Change genres": self._change_genres,
            "See why a film is here": self._explain,
            "Mark a film: seen, rated or not interested": self._mark,
            "More films": self._turn_page,
            "Back": None,
        }
        self._show(self._filters, 0)
        while action := choose("What next?", actions):
            with errors_noted():
                action()

    def _read(self) -> History:
        folder = self._workspace.home.ratings
        return read_person(self._workspace, self._exports + [folder] * bool(listing(folder)), None)

    def _show(self, filters: Filters, first: int) -> None:
        """Filters that leave no film raise an error, and the list stays as it was."""
        request = Request(filters)
        lists = lists_together(self._workspace, [self._history], request)
        films = lists.ranked(0, first + self._page)
        first = first if first < len(films) else 0
        [rows] = pick_rows(lists, [films])
        print()
        draw_picks(request.heading("Films for you"), rows[first:])
        print()
        self._filters, self._first, self._shown = filters, first, films[first:].tolist()

    def _change_genres(self) -> None:
        self._show(ask_genres(self._workspace.catalog, self._filters), 0)

    def _turn_page(self) -> None:
        self._show(self._filters, self._first + self._page)

    def _explain(self) -> None:
        if (film := self._which_film()) is not None:
            print()
            draw_explanation(explanation(self._workspace, self._history, film))
            print()

    def _mark(self) -> None:
        if (film := self._which_film()) is None:
            return
        hint = f"{MARK_KEYS}\n[Enter] back"
        if mark := MARKS.get(press(self._workspace.catalog.label(film), hint, [*MARKS, "enter"])):
            save_mark(self._workspace, film, mark)
            self._history = self._read()
            self._show(self._filters, self._first)

    def _which_film(self) -> int | None:
        films: dict[str, int | None] = {
            f"{rank:>2}  {self._workspace.catalog.label(film)}": film
            for rank, film in enumerate(self._shown, self._first + 1)
        }
        return choose("Which film?", films | {"Back": None})
