"""Questions in a terminal. Ctrl-C and Ctrl-D both raise KeyboardInterrupt, at every one."""

import os
import shlex
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

import questionary
from prompt_toolkit import Application
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from movierec.cli.output import errors_noted
from movierec.errors import MovierecError
from movierec.ranking.filters import FilterOptions
from movierec.text import printable

QUOTES = "'\"‘’“”"


def choose[Value](question: str, options: Mapping[str, Value]) -> Value:
    """The value of the option that the person picks by its label."""
    choices = [questionary.Choice(printable(label), label) for label in options]
    return options[_run(questionary.select(question, choices).application)]


def ask_genres(genres: Sequence[str], ticked: Collection[str] = ()) -> FilterOptions:
    if not genres:
        return {}
    choices = [questionary.Choice(printable(one), one, checked=one in ticked) for one in genres]
    hint = "(Space ticks one; Enter with none ticked means all films)"
    chosen = _run(questionary.checkbox("Which genres?", choices, instruction=hint).application)
    modes = {"All of these": False, "Any of these": True}
    return {
        "genres": chosen,
        "any_genre": len(chosen) > 1 and choose("All of these, or any?", modes),
    }


def confirm(question: str) -> bool:
    return choose(question, {"No": False, "Yes": True})


def type_in(question: str, alone: str = "goes back") -> str:
    hint = f"(Enter alone {alone})"
    return str(_run(questionary.text(question, instruction=hint).application)).strip()


def type_titles(question: str, check: Callable[[str], str]) -> list[str]:
    """What `check` makes of each title. One that it refuses is asked for again."""
    titles: list[str] = []
    while text := type_in(question, "ends the list" if titles else "goes back"):
        with errors_noted():
            titles.append(check(text))
    return titles


def pasted_path(text: str) -> Path:
    """A path as people paste it, or as a terminal writes it when a file is dragged in."""
    bare = text.removeprefix("& ").strip(QUOTES)  # PowerShell puts "& " before a dragged path
    readings = [text, bare]
    with suppress(ValueError):
        if bare.startswith("file:"):
            readings.append(url2pathname(urlsplit(bare).path))
        readings.append(" ".join(shlex.split(text)))
    for reading in filter(os.path.exists, map(os.path.expanduser, readings)):
        return Path(reading)
    raise MovierecError(f"There is no file or folder at {text}")


def press(question: str, hint: str, keys: Iterable[str]) -> str:
    """The first of these keys that is pressed. The question leaves nothing on the screen."""
    bindings = KeyBindings()
    for key in keys:
        # An Enter that was typed before the question arrives as a line feed.
        for typed in {key, key.upper() if len(key) == 1 else key.replace("enter", "c-j")}:
            bindings.add(typed)(lambda event, key=key: event.app.exit(key))
    text = FormattedTextControl([("bold", f"\n{printable(question)}"), ("", hint)])
    window = Window(text, wrap_lines=True, dont_extend_height=True, always_hide_cursor=True)
    return str(_run(Application(Layout(window), key_bindings=bindings, erase_when_done=True)))


def keys_held() -> AbstractContextManager[None]:
    """Keys typed between two questions wait for the next one, and are not echoed."""
    return create_input().raw_mode()


def _run(application: Application[Any]) -> Any:
    leaving = KeyBindings()

    @leaving.add("c-c", eager=True)
    @leaving.add("c-d", eager=True)
    @leaving.add("<sigint>")
    def leave(event: KeyPressEvent) -> None:
        event.app.exit(exception=KeyboardInterrupt, style="class:aborting")

    assert application.key_bindings
    application.key_bindings = merge_key_bindings([application.key_bindings, leaving])
    return application.run()
