"""Asking about one film after another, for `rate` and the menu."""

from movierec.cli.filters import read_filters
from movierec.cli.marks import MARK_KEYS, MARKS, Mark, save_mark, show_mark
from movierec.cli.output import count, errors_noted, note
from movierec.cli.person import choose_film
from movierec.cli.prompts import keys_held, press, type_in
from movierec.profiles.answers import ANSWERS, take_back
from movierec.profiles.history import HIGHEST, LOWEST
from movierec.profiles.people import saved_history
from movierec.profiles.services import Status
from movierec.ranking.filters import candidate_sieve, sift
from movierec.ranking.questions import next_question
from movierec.workspace import Workspace

REPLIES = MARKS | dict.fromkeys((" ", "enter"), Mark(None))
NUDGES = {"+": 0.5, "-": -0.5}
KEYS = (*REPLIES, *NUDGES, "u", "backspace", "/", "q")
HINT = f"""{MARK_KEYS}
[Space] not seen   [+ -] half a star on or off the last rating
[u] undo   [/] search by title   [q] done"""


class Interview:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._catalog = workspace, workspace.catalog
        self._path = workspace.home.ratings / ANSWERS
        self._history = saved_history(workspace.matcher, workspace.home)
        self._replies: list[tuple[int, Mark]] = []
        filters = read_filters(workspace.home, self._catalog)
        sieves = [
            candidate_sieve(self._catalog, None),
            *filters.sieves(self._catalog, self._catalog.runtimes),
            *filters.personal_sieves(self._catalog, self._history),
        ]
        self._fresh = sift(len(self._catalog), sieves)
        self._fresh &= ~self._catalog.with_twins(self._history.watchlist)

    @property
    def seen(self) -> list[int]:
        replied = [
            film for film, mark in self._replies if mark.status in (Status.SEEN, Status.RATED)
        ]
        return [*self._history.films.tolist(), *replied]

    def run(self) -> None:
        try:
            with keys_held():
                film = self._next()
                while film is not None and (key := press(self._question(film), HINT, KEYS)) != "q":
                    with errors_noted():
                        film = self._obey(key, film)
        finally:
            if saved := sum(bool(mark.status) for _, mark in self._replies):
                note(f"\nSaved {count(saved, 'answer')} to {self._path}")

    def _question(self, film: int) -> str:
        genres = ", ".join(self._catalog.genres_of(film))
        return f"{len(self._replies) + 1}. {self._catalog.label(film)}   {genres}"

    def _obey(self, key: str, film: int) -> int | None:
        """Act on a key that was pressed for this film, and give the film to ask about now."""
        if key in REPLIES:
            self._reply(film, REPLIES[key])
            return self._next()
        if key == "/":
            title = type_in("Title:")
            return choose_film(self._workspace.matcher, title) if title else film
        if key in NUDGES:
            self._nudge(NUDGES[key])
        elif self._replies:
            film = self._undo()
            show_mark(self._workspace, film, "undone", "dim")
        return film

    def _next(self) -> int | None:
        replied, seen = [film for film, _ in self._replies], self.seen
        askable = self._fresh.copy()
        askable[self._catalog.originals[replied]] = False
        if not askable.any():
            note("There is no film left to ask about.")
            return None
        return next_question(self._workspace.scorer, seen, [*{*replied} - {*seen}], askable)

    def _reply(self, film: int, mark: Mark) -> None:
        save_mark(self._workspace, film, mark)
        self._replies.append((film, mark))

    def _nudge(self, change: float) -> None:
        stars = self._replies[-1][1].stars if self._replies else None
        if stars and LOWEST <= stars + change <= HIGHEST:
            self._reply(self._undo(), Mark(Status.RATED, stars + change))

    def _undo(self) -> int:
        film, mark = self._replies[-1]
        if mark.status:
            take_back(self._path, self._catalog, film)
        self._replies.pop()
        return film
