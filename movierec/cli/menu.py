"""`movierec` alone, in a terminal."""

import subprocess
import sys
from pathlib import Path

from movierec.api import answers
from movierec.api.recommender import Recommender
from movierec.api.rows import Notes
from movierec.cli.interview import MARK_KEYS, MARKS, Interview, save_mark
from movierec.cli.lists import similar
from movierec.cli.options import open_recommender
from movierec.cli.output import Format, console, errors_noted, note
from movierec.cli.prompts import ask_genres, choose, confirm, pasted_path, press, type_in
from movierec.cli.tables import draw_picks, show_explanation
from movierec.errors import count
from movierec.home import Home
from movierec.profiles.answers import ANSWERS
from movierec.profiles.files import listing
from movierec.profiles.history import History
from movierec.profiles.people import saved_history
from movierec.ranking.filters import Filters

FEWEST_FILMS, LINES_A_FILM, OTHER_LINES = 5, 3, 10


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
            "Get the full catalogue, up to today, or retrain": self._update,
            "Quit": None,
        }
        while action := choose("What would you like?", actions):
            with errors_noted():
                action()
            print()

    def _recommend(self) -> None:
        recommender = open_recommender(self._home.root)
        in_folder = set(listing(self._home.ratings)) - {self._home.ratings / ANSWERS}
        start = self._browse if self._exports or in_folder else self._ask_for_ratings
        start(recommender)

    def _browse(self, recommender: Recommender) -> None:
        Browser(recommender, self._exports).run()

    def _ask_for_ratings(self, recommender: Recommender) -> None:
        note(f"There is no export in {self._home.ratings}")
        options = {
            "My export from Letterboxd, IMDb or MovieLens": self._open_export,
            "Some films that I rate now": self._rate_first,
            "Back": None,
        }
        if marked := len(saved_history(recommender.workspace.matcher, self._home)):
            options = {f"The {count(marked, 'film')} I have marked": self._browse, **options}
        if action := choose("What should the list go by?", options):
            action(recommender)

    def _open_export(self, recommender: Recommender) -> None:
        while text := type_in("Paste or drag it here:"):
            with errors_noted():
                exports = [pasted_path(text)]
                browser = Browser(recommender, exports)
                self._exports = exports
                note(f"To skip this step next time, copy it to {self._home.ratings}")
                browser.run()
                return

    def _rate_first(self, recommender: Recommender) -> None:
        interview = Interview(recommender)
        interview.run()
        if interview.seen:
            self._browse(recommender)

    def _similar(self) -> None:
        if title := type_in("Title:"):
            similar([title], home=self._home.root)

    def _rate(self) -> None:
        Interview(open_recommender(self._home.root)).run()

    def _update(self) -> None:
        options = {
            "Download the full catalogue, and train on it": self._download,
            "Download only IMDb's films, with no training": self._download_films,
            "Retrain on the data I have": self._retrain,
            "Back": None,
        }
        if action := choose("Which?", options):
            action()

    def _download(self) -> None:
        if confirm("Download about 1.7 GB, then train? That takes a while."):
            self._command("update")

    def _download_films(self) -> None:
        if confirm("Download about 1.4 GB?"):
            self._command("update", "--films-only")

    def _retrain(self) -> None:
        if confirm("Train a new model in place of this one?"):
            self._command("train")

    def _command(self, *words: str) -> None:
        """In a process of its own, TensorFlow takes its memory with it."""
        command = [sys.executable, "-m", "movierec", *words, "--home", str(self._home.root)]
        child = subprocess.Popen(command)
        try:
            child.wait()
        finally:
            child.wait()  # Ctrl-C reaches it too, and it has the terminal to put back


class Browser:
    def __init__(self, recommender: Recommender, exports: list[Path]) -> None:
        """The person is these exports together with the home's ratings folder."""
        self._recommender, self._workspace = recommender, recommender.workspace
        self._exports = exports
        self._history = self._read()
        self._filters = recommender.filters()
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
        exports = self._exports + [folder] * bool(listing(folder))
        return self._recommender.read_ratings(exports).history

    def _show(self, filters: Filters, first: int) -> None:
        """Filters that leave no film raise an error, and the list stays as it was."""
        request = answers.Request(filters)
        lists = answers.lists_together(self._workspace, [self._history], request)
        films = lists.ranked(0, first + self._page)
        first = first if first < len(films) else 0
        picks = answers.picks_together(lists, films, [])
        print()
        draw_picks(request.heading("Films for you"), picks[first:])
        note(*self._recommender.footnotes)
        print()
        self._filters, self._first, self._shown = filters, first, films[first:].tolist()

    def _change_genres(self) -> None:
        chosen = ask_genres(self._workspace.catalog.genre_names, self._filters.genres)
        self._show(self._recommender.filters(**chosen), 0)

    def _turn_page(self) -> None:
        self._show(self._filters, self._first + self._page)

    def _explain(self) -> None:
        if (film := self._which_film()) is not None:
            filters = self._recommender.filters()
            why = answers.explanation(self._workspace, self._history, film, filters, Notes())
            print()
            show_explanation(why, Format.TABLE)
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
