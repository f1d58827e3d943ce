"""Questions in a terminal. Ctrl-C and Ctrl-D both raise KeyboardInterrupt, at every one."""

from collections.abc import Collection, Iterable, Mapping
from contextlib import AbstractContextManager
from typing import Any, TypeVar

import questionary
from prompt_toolkit import Application
from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent, merge_key_bindings
from prompt_toolkit.layout import FormattedTextControl, Layout, Window

from movierec.cli.output import printable

Value = TypeVar("Value")


def choose(question: str, options: Mapping[str, Value]) -> Value:
    """The value of the option that the person picks by its label."""
    choices = [questionary.Choice(printable(label), label) for label in options]
    return options[_run(questionary.select(question, choices).application)]


def tick(question: str, hint: str, options: Iterable[str], ticked: Collection[str]) -> list[str]:
    choices = [questionary.Choice(printable(one), one, checked=one in ticked) for one in options]
    return list(_run(questionary.checkbox(question, choices, instruction=hint).application))


def confirm(question: str) -> bool:
    return choose(question, {"No": False, "Yes": True})


def type_in(question: str) -> str:
    hint = "(Enter alone goes back)"
    return str(_run(questionary.text(question, instruction=hint).application)).strip()


def press(question: str, hint: str, keys: Iterable[str]) -> str:
    """The first of these keys that is pressed. The question leaves nothing on the screen."""
    bindings = KeyBindings()
    for key in keys:
        for typed in {key, key.upper()} if len(key) == 1 else {key}:
            bindings.add(typed)(lambda event, key=key: event.app.exit(key))
    text = FormattedTextControl([("bold", f"\n{printable(question)}\n"), ("", hint)])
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
