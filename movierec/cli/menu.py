"""`movierec` alone, in a terminal."""

import subprocess
import sys
from pathlib import Path

from movierec.cli.browsing import Browser
from movierec.cli.ingest import EDITIONS
from movierec.cli.interview import Interview
from movierec.cli.options import open_workspace
from movierec.cli.output import count, errors_noted, note
from movierec.cli.pasted import pasted_path
from movierec.cli.prompts import choose, confirm, type_in
from movierec.cli.similar import similar
from movierec.home import Home
from movierec.profiles.answers import ANSWERS
from movierec.profiles.files import listing
from movierec.profiles.people import saved_history
from movierec.workspace import Workspace


def menu(home: Path | None) -> None:
    Menu(Home(home)).run()


class Menu:
    """Each choice opens the workspace anew, and so finds any model that was trained meanwhile."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._exports: list[Path] = []  # from outside the ratings folder

    def run(self) -> None:
        actions = {
            "My recommendations": self._recommend,
            "Films like this one": self._similar,
            "Rate films": self._rate,
            "Get the full catalogue, or retrain": self._update,
            "Quit": None,
        }
        while action := choose("What would you like?", actions):
            with errors_noted():
                action()
            print()

    def _recommend(self) -> None:
        workspace = open_workspace(self._home.root)
        in_folder = set(listing(self._home.ratings)) - {self._home.ratings / ANSWERS}
        start = self._browse if self._exports or in_folder else self._ask_for_ratings
        start(workspace)

    def _browse(self, workspace: Workspace) -> None:
        Browser(workspace, self._exports).run()

    def _ask_for_ratings(self, workspace: Workspace) -> None:
        note(f"There is no export in {self._home.ratings}")
        options = {
            "My export from Letterboxd, IMDb or MovieLens": self._open_export,
            "Some films that I rate now": self._rate_first,
            "Back": None,
        }
        if marked := len(saved_history(workspace.matcher, self._home)):
            options = {f"The {count(marked, 'film')} I have marked": self._browse, **options}
        if action := choose("What should the list go by?", options):
            action(workspace)

    def _open_export(self, workspace: Workspace) -> None:
        while text := type_in("Paste or drag it here:"):
            with errors_noted():
                exports = [pasted_path(text)]
                browser = Browser(workspace, exports)
                self._exports = exports
                note(f"To skip this step next time, copy it to {self._home.ratings}")
                browser.run()
                return

    def _rate_first(self, workspace: Workspace) -> None:
        interview = Interview(workspace)
        interview.run()
        if interview.seen:
            self._browse(workspace)

    def _similar(self) -> None:
        if title := type_in("Title:"):
            similar([title], home=self._home.root)

    def _rate(self) -> None:
        Interview(open_workspace(self._home.root)).run()

    def _update(self) -> None:
        options = {
            "Download the full catalogue, and train on it": self._download,
            "Retrain on the data I have": self._retrain,
            "Back": None,
        }
        if action := choose("Which?", options):
            action()

    def _download(self) -> None:
        note(f"It is {EDITIONS['ml-latest']}.")
        agreed = confirm("Download it, then train? That takes a while.")
        if agreed and self._command("ingest", "--download"):
            self._command("train")

    def _retrain(self) -> None:
        if confirm("Train a new model in place of this one?"):
            self._command("train")

    def _command(self, *words: str) -> bool:
        """Whether it succeeded. In a process of its own, TensorFlow takes its memory with it."""
        command = [sys.executable, "-m", "movierec", *words, "--home", str(self._home.root)]
        child = subprocess.Popen(command)
        try:
            return child.wait() == 0
        finally:
            child.wait()  # Ctrl-C reaches it too, and it has the terminal to put back
