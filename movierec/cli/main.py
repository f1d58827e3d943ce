"""The program: its commands, and the one place where failures become exit codes."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Iterable
from contextlib import closing, suppress
from importlib import import_module
from typing import Annotated

import typer

from movierec import __version__
from movierec.cli.options import HomeOption
from movierec.cli.output import interactive, note_error, reader_gone
from movierec.errors import MovierecError, UsageError
from movierec.home import Home

# Each is the function of that name, in this module of the package.
COMMANDS = {
    **dict.fromkeys(("recommend", "similar", "explain"), "lists"),
    **dict.fromkeys(("rate", "check", "stats"), "commands"),
    **dict.fromkeys(("update", "ingest", "train", "evaluate"), "commands"),
}
YOUNG_OBJECTS = 200_000


def start(
    context: typer.Context,
    home: HomeOption = None,
    version: Annotated[bool, typer.Option("--version", help="Show the version.")] = False,
) -> None:
    """Films you will love, from the ratings you exported from MovieLens, Letterboxd or IMDb.

    In a terminal, movierec alone opens a menu.
    """
    if version:
        print(f"movierec {__version__}")
        raise typer.Exit
    if home:
        os.environ["MOVIEREC_HOME"] = str(home)
    if context.invoked_subcommand:
        return
    if interactive():
        from movierec.cli.menu import Menu

        Menu(Home(home)).run()
    else:
        print(context.get_help())


def build_app(commands: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        name="movierec",
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback(invoke_without_command=True)(start)
    for name in commands:
        app.command()(getattr(import_module(f"movierec.cli.{COMMANDS[name]}"), name))
    return app


def main() -> None:
    _open_streams()
    try:
        with closing(sys.stdout):  # here, where a failure to write the last of it is caught
            _run()
    except KeyboardInterrupt:
        sys.exit(130)
    except (MovierecError, OSError, MemoryError) as error:
        with suppress(OSError), closing(sys.stderr):
            if not reader_gone(error.__cause__ or error):
                note_error(error)
        sys.exit(2 if isinstance(error, UsageError) else 1)


def _run() -> None:
    # Typer has no option whose value may be left out, so such a value is an argument.
    for at, word in enumerate(sys.argv):
        if word.startswith(("--download=", "--text-model=")):
            sys.argv[at : at + 1] = word.split("=", 1)
    # Loading only the command that was asked for shortens every start.
    asked = tuple(name for name in COMMANDS if sys.argv[1:2] == [name])
    app = build_app(asked or COMMANDS)
    # What is imported stays to the end, and looking through TensorFlow for garbage takes seconds.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    app(prog_name="movierec")


def _open_streams() -> None:
    for name in ("stdin", "stdout", "stderr"):
        # Closed, as by `2>&-`. `print` would then put the notes among the results.
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, "r+"))  # noqa: PTH123, SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors="replace")
