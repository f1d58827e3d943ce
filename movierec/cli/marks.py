"""What a person can say of a film with one key."""

from typing import NamedTuple

from movierec.cli.output import console, printable
from movierec.profiles.answers import ANSWERS, save_answer
from movierec.profiles.services import Status
from movierec.workspace import Workspace

WORDS = {
    Status.SEEN: "seen",
    Status.NOT_INTERESTED: "not interested",
    Status.WATCHLIST: "watchlist",
    None: "not seen",
}


class Mark(NamedTuple):
    status: Status | None  # None for a film that was not seen, of which nothing is saved
    stars: float | None = None

    def __str__(self) -> str:
        if self.stars is None:
            return WORDS[self.status]
        return f"{self.stars:g} star{'s' * (self.stars != 1)}"


MARKS = {
    **{str(stars): Mark(Status.RATED, stars) for stars in range(1, 6)},
    "s": Mark(Status.SEEN),
    "n": Mark(Status.NOT_INTERESTED),
    "w": Mark(Status.WATCHLIST),
}
MARK_KEYS = "[1-5] stars   [s] seen, no rating   [n] not interested   [w] watchlist"


def save_mark(workspace: Workspace, film: int, mark: Mark) -> None:
    if mark.status:
        path = workspace.home.ratings / ANSWERS
        save_answer(path, workspace.catalog, film, mark.status, mark.stars)
    show_mark(workspace, film, str(mark), "yellow" if mark.status else "dim")


def show_mark(workspace: Workspace, film: int, words: str, style: str) -> None:
    console().print(f"{words:>14}", end="  ", style=style)
    console().print(printable(workspace.catalog.label(film)), soft_wrap=True)
