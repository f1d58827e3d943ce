"""`movierec` alone, in a terminal."""

import subprocess
import sys
from pathlib import Path

from movierec.api.recommender import Recommender
from movierec.api.rows import ListFormat
from movierec.cli.browser import Browser, ask_titles
from movierec.cli.interview import Interview
from movierec.cli.options import open_recommender
from movierec.cli.output import errors_noted, note
from movierec.cli.prompts import choose, confirm, pasted_path, press, type_in
from movierec.cli.tables import show_similar
from movierec.errors import count
from movierec.home import Home
from movierec.profiles.answers import ANSWERS
from movierec.profiles.files import export_files
from movierec.profiles.people import saved_history

# Each job's question, and its command.
UPDATES = {
    "Download the full catalogue, and train on it": (
        "Download about 1.7 GB, then train? That takes a while.",
        "update",
    ),
    "Download only IMDb's films, with no training": (
        "Download about 1.4 GB?",
        "update --films-only",
    ),
    "Download only what asking in words needs": ("Download 23 MB?", "ingest --text-model"),
    "Retrain on the data I have": ("Train a new model in place of this one?", "train"),
}


class Menu:
    """Each choice opens the workspace anew, and so finds any model that was trained meanwhile."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._exports: list[Path] = []  # from outside the ratings folder

    def run(self) -> None:
        actions = {
            "My recommendations": self._recommend,
            "Ask for a film in words": self._ask_in_words,
            "Films like this one": self._similar,
            "Rate films": self._rate,
            "Get the full catalogue, up to today, or retrain": self._update,
            "Quit": None,
        }
        while action := choose("What would you like?", actions):
            with errors_noted():
                action()
            print()

    def _recommend(self) -> None:
        recommender = open_recommender(self._home.root)
        in_folder = set(export_files(self._home.ratings)) - {self._home.ratings / ANSWERS}
        start = self._browse if self._exports or in_folder else self._ask_for_ratings
        start(recommender)

    def _browse(self, recommender: Recommender) -> None:
        Browser(self._home, self._exports).run()

    def _ask_for_ratings(self, recommender: Recommender) -> None:
        note(f"There is no export in {self._home.ratings}")
        options = {
            "My export from Letterboxd, IMDb or MovieLens": self._open_export,
            "A few films that I love": self._name_films,
            "Some films that I rate now": self._rate_first,
            "Back": None,
        }
        history = saved_history(recommender.workspace.matcher, self._home, recommender.profile)
        if marked := len(history):
            options = {f"The {count(marked, 'film')} I have marked": self._browse, **options}
        if action := choose("What should the list go by?", options):
            action(recommender)

    def _open_export(self, recommender: Recommender) -> None:
        while text := type_in("Paste or drag it here:"):
            with errors_noted():
                exports = [pasted_path(text)]
                browser = Browser(self._home, exports)
                self._exports = exports
                note(f"To skip this step next time, copy it to {self._home.ratings}")
                browser.run()
                return

    def _name_films(self, recommender: Recommender) -> None:
        if titles := ask_titles(recommender, "A film you love:"):
            Browser(self._home, [], like=titles).run()

    def _rate_first(self, recommender: Recommender) -> None:
        interview = Interview(recommender)
        interview.run()
        if interview.seen:
            self._browse(recommender)

    def _ask_in_words(self) -> None:
        if text := type_in("What are you in the mood for?"):
            open_recommender(self._home.root)
            Browser(self._home, self._exports, about=text).run()

    def _similar(self) -> None:
        if title := type_in("Title:"):
            recommender = open_recommender(self._home.root)
            show_similar(recommender.similar(title), ListFormat.TABLE, recommender.footnotes)
            press("[Enter] back to the menu", "", ["enter", " ", "q"])

    def _rate(self) -> None:
        Interview(open_recommender(self._home.root)).run()

    def _update(self) -> None:
        job = choose("Which?", {**UPDATES, "Back": None})
        if not (job and confirm(job[0])):
            return
        # In a process of its own, TensorFlow takes its memory with it.
        words = [*job[1].split(), "--home", str(self._home.root)]
        child = subprocess.Popen([sys.executable, "-m", "movierec", *words])
        try:
            child.wait()
        finally:
            child.wait()  # Ctrl-C reaches it too, and it has the terminal to put back
