"""Asking about one film after another, for `rate` and the menu."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from movierec.api.recommender import Recommender
from movierec.cli.output import console, errors_noted, note
from movierec.cli.prompts import keys_held, press, type_in
from movierec.errors import count
from movierec.profiles.answers import ANSWERS, NOT_SEEN, answers_file, save_answer, take_back
from movierec.profiles.history import HIGHEST, LOWEST
from movierec.profiles.people import listed_films, saved_history
from movierec.profiles.reader import Reader
from movierec.profiles.services import Status
from movierec.ranking.masks import Candidates, sift
from movierec.ranking.questions import next_question
from movierec.text import printable
from movierec.workspace import Workspace


class Mark(NamedTuple):
    status: Status | None  # None for a film that was not seen
    stars: float | None = None

    def path(self, workspace: Workspace) -> Path:
        return workspace.home.ratings / (ANSWERS if self.status else NOT_SEEN)

    def __str__(self) -> str:
        if self.stars is None:
            return self.status.name.lower().replace("_", " ") if self.status else "not seen"
        return f"{self.stars:g} star{'s' * (self.stars != 1)}"


MARKS = {
    **{str(stars): Mark(Status.RATED, stars) for stars in range(1, 6)},
    "s": Mark(Status.SEEN),
    "n": Mark(Status.NOT_INTERESTED),
    "w": Mark(Status.WATCHLIST),
}
MARK_KEYS = "[1-5] stars   [s] seen, no rating   [n] not interested   [w] watchlist"
REPLIES = MARKS | dict.fromkeys((" ", "enter"), Mark(None))
NUDGES = {"+": 0.5, "-": -0.5}
KEYS = (*REPLIES, *NUDGES, "u", "backspace", "/", "q")
HINT = f"""
{MARK_KEYS}
[Space] not seen   [+ -] half a star on or off the last rating
[u] undo   [/] search by title   [q] done"""


def save_mark(workspace: Workspace, film: int, mark: Mark) -> None:
    save_answer(mark.path(workspace), workspace.catalog, film, mark.status, mark.stars)
    show_mark(workspace, film, str(mark), "yellow" if mark.status else "dim")


def show_mark(workspace: Workspace, film: int, words: str, style: str) -> None:
    console().print(f"{words:>14}", end="  ", style=style)
    console().print(printable(workspace.catalog.label(film)), soft_wrap=True)


class Interview:
    def __init__(self, recommender: Recommender) -> None:
        self._recommender, workspace = recommender, recommender.workspace
        self._workspace, self._catalog = workspace, workspace.catalog
        self._path = answers_file(workspace.home.ratings / ANSWERS)
        self._history = saved_history(workspace.matcher, workspace.home, recommender.profile)
        self._replies: list[tuple[int, Mark]] = []
        passed = [*workspace.home.ratings.glob(NOT_SEEN)]
        reading = Reader(workspace.matcher, workspace.home.corrections, as_list=True).read(passed)
        self._not_seen: list[int] = listed_films(reading).tolist()
        candidates = Candidates(self._catalog, recommender.filters())
        fresh = sift(len(candidates.pool), [*candidates.masks(), candidates.unseen(self._history)])
        self._fresh = np.zeros(len(self._catalog), bool)
        self._fresh[candidates.pool] = fresh & ~candidates.holding(self._history.watchlist)

    @property
    def seen(self) -> list[int]:
        watched = Status.SEEN, Status.RATED
        replied = [film for film, mark in self._replies if mark.status in watched]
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
            return self._recommender.inputs().film(title) if title else film
        if key in NUDGES:
            self._nudge(NUDGES[key])
        elif self._replies:
            film = self._undo()
            show_mark(self._workspace, film, "undone", "dim")
        return film

    def _next(self) -> int | None:
        replied, seen = [*self._not_seen, *(film for film, _ in self._replies)], self.seen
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
        take_back(mark.path(self._workspace), self._catalog, film)
        self._replies.pop()
        return film
