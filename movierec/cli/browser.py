"""The menu's list: a screenful of picks, and one key for each way to change it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from movierec.api.inputs import Person
from movierec.api.recommender import Recommender
from movierec.api.rows import Pick
from movierec.cli.interview import MARK_KEYS, MARKS, save_mark
from movierec.cli.options import which_film, which_profile
from movierec.cli.output import Format, console, errors_noted, note
from movierec.cli.prompts import ask_genres, choose, pasted_path, press, type_in, type_titles
from movierec.cli.screen import label
from movierec.cli.tables import page_of, show_explanation
from movierec.home import Home
from movierec.models.blend import Method
from movierec.profiles.files import export_files
from movierec.text import printable

FEWEST_FILMS = 8
HINT = """  [Space] more films  [e] explain one  [m] mark one  [q] back
[a] ask in words  [g] genres  [y] years  [t] runtime  [d] director  [o] other
[l] lesser-known  [w] watchlist  [p] partner  [x] start again"""
HINT_LINES = 4  # with the blank one above
# The keywords of `recommend` that are typed in: each one's key, or else its label under "other".
TYPED = {
    "a": ("about", "What are you in the mood for?"),
    "y": ("years", "Which years, like 90s, 2010- or 1994?"),
    "t": ("max_runtime", "At most how many minutes?"),
    "d": ("director", "Which director?"),
}
OTHERS = {
    "Something to avoid, in words": ("avoid", "What should it not have?"),
    "An actor": ("actor", "Which actor?"),
    "Genres to leave out": ("exclude_genres", "Which, like Horror, War?"),
    "A language": ("language", "Which language?"),
    "A country": ("country", "Which country?"),
    "A certificate": ("certificate", "Which, like G, PG?"),
}


def ask_titles(recommender: Recommender, question: str) -> list[str]:
    """Films as ids, each settled as soon as it is typed."""
    catalog = recommender.workspace.catalog

    def settled(text: str) -> str:
        film = recommender.inputs().film(text)
        console().print(f"  {printable(catalog.label(film))}", style="dim")
        return catalog.typed_id(film)

    return type_titles(question, settled)


class Browser:
    def __init__(self, home: Home, exports: list[Path], **options: Any) -> None:
        """The person is these exports and the ratings folder, unless `options` are enough."""
        # It has no listener, since notes go below the list, where they stay in view.
        self._recommender = Recommender(home.root, choose=which_film, profile=which_profile)
        self._exports, self._first_options, self._options = exports, options, options
        self._person = self._read()
        self._first, self._shown, self._noted = 0, list[Pick](), set[str]()

    def run(self) -> None:
        actions: dict[str, Callable[[], Any]] = {
            **{key: partial(self._type, *asked) for key, asked in TYPED.items()},
            **dict.fromkeys((" ", "enter"), self._turn_page),
            "e": self._explain,
            "m": self._mark,
            "g": self._change_genres,
            "o": self._change_other,
            "l": lambda: self._change(discover=not self._options.get("discover")),
            "w": self._change_watchlist,
            "p": self._change_partner,
            "x": lambda: self._show(self._first_options, 0),
        }
        self._show(self._options, 0)
        while (key := press("What next?", HINT, [*actions, "q"])) != "q":
            with errors_noted():
                actions[key]()

    def _read(self) -> Person | None:
        folder = self._recommender.home.ratings
        exports = self._exports + [folder] * bool(export_files(folder))
        if self._first_options and not self._exports:
            return None
        return self._recommender.read_ratings(exports)

    def _show(self, options: dict[str, Any], first: int) -> None:
        """Options that leave no film raise an error, and the list stays as it was."""
        top = first + max(console().height, FEWEST_FILMS)
        picks = self._recommender.recommend(self._person, top=top, **options)
        first = first if first < len(picks) else 0
        fresh = [one for one in picks.notes if one not in self._noted]
        notes = [*fresh, *self._recommender.footnotes]
        print()
        page = page_of(picks.heading, picks[first:])
        shown = page.draw_screenful(FEWEST_FILMS, notes, HINT_LINES)
        note(*notes)
        self._noted.update(fresh)
        self._options, self._first, self._shown = options, first, picks[first : first + shown]

    def _change(self, **changes: Any) -> None:
        """An empty value clears its option."""
        self._show({key: value for key, value in (self._options | changes).items() if value}, 0)

    def _type(self, keyword: str, question: str) -> None:
        self._change(**{keyword: type_in(question, "for any")})

    def _name_films(self, keyword: str, question: str) -> None:
        self._change(**{keyword: ask_titles(self._recommender, question)})

    def _change_genres(self) -> None:
        known = self._recommender.workspace.catalog.genre_names
        self._change(**ask_genres(known, self._options.get("genres", ())))

    def _change_watchlist(self) -> None:
        modes = {"Only those": "only", "Leave them out": "skip", "Mark them": "mark"}
        self._change(watchlist=choose("The films on your watchlist?", modes))

    def _change_other(self) -> None:
        methods = {str(method): method for method in Method}
        actions: dict[str, Callable[[], Any]] = {
            "More like some films": partial(self._name_films, "like", "A film you love:"),
            "Less like some films": partial(self._name_films, "dislike", "A film you dislike:"),
            **{name: partial(self._type, *asked) for name, asked in OTHERS.items()},
            "Another way to rank": lambda: self._change(method=choose("Which method?", methods)),
            "Back": self._redraw,
        }
        choose("What else?", actions)()

    def _change_partner(self) -> None:
        friends = self._options.get("friends", [])
        actions: dict[str, Callable[[], Any]] = {
            "Someone who names a few films they love": lambda: [*friends, *self._naming()],
            "Someone with an export": lambda: [*friends, *self._exporting()],
            "Nobody else": list,
        }
        self._change(friends=choose("Who is watching with you?", actions)())

    def _naming(self) -> list[Person]:
        if not (titles := ask_titles(self._recommender, "A film they love:")):
            return []
        name = type_in("Their name:", 'for "partner"') or "partner"
        return [replace(self._recommender.read_ratings(like=titles), name=name, notes=[])]

    def _exporting(self) -> list[Person]:
        text = type_in("Paste or drag it here:")
        return [self._recommender.read_ratings(pasted_path(text))] if text else []

    def _turn_page(self) -> None:
        self._show(self._options, self._first + len(self._shown))

    def _redraw(self) -> None:
        self._show(self._options, self._first)

    def _explain(self) -> None:
        if film := self._which_film():
            typed = {key: self._options.get(key) for key in ("like", "dislike")}
            console().print("\nFor you alone, and with no filter:", style="dim")
            show_explanation(self._recommender.explain(film, self._person, **typed), Format.TABLE)
            press("[Enter] back to the list", "", ["enter", " ", "q"])
        self._redraw()

    def _mark(self) -> None:
        if its_id := self._which_film():
            workspace, film = self._recommender.workspace, self._recommender.inputs().film(its_id)
            hint = f"\n{MARK_KEYS}\n[Enter] back"
            if mark := MARKS.get(press(workspace.catalog.label(film), hint, [*MARKS, "enter"])):
                save_mark(workspace, film, mark)
                self._person = self._read()
        self._redraw()

    def _which_film(self) -> str | None:
        """Its id."""
        labels = [f"{pick.rank:>2}  {label(pick)}" for pick in self._shown]
        ids = [f"id:{pick.movie_id}" if pick.movie_id else pick.imdb_id for pick in self._shown]
        return choose("Which film?", dict(zip(labels, ids, strict=True)) | {"Back": None})
