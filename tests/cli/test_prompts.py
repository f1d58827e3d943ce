"""What commands ask and show in a terminal, and what they offer a shell."""

import re

import pytest
from typer.testing import CliRunner

from movierec import __version__
from movierec.cli.main import COMMANDS, build_app
from tests.support import EXPORTS
from tests.terminal import CTRL_C, CTRL_D, DOWN, ENTER, Terminal

RECOMMEND = ("recommend", "--ratings", EXPORTS / "movielens-ratings.csv", "--top", 5)
COLOUR = re.compile(r"\x1b\[(\d+;)*(3[0-8]|9[0-7])(;\d+)*m")


@pytest.mark.parametrize(
    ("keys", "heading", "options"),
    [
        (ENTER, "Films for you", []),
        (f" {ENTER}", "Films for you: Action", ["--genres", "Action"]),
        (
            f" {DOWN * 2} {ENTER}{ENTER}",
            "Films for you: Action and Animation",
            ["--genres", "Action,Animation"],
        ),
        (
            f" {DOWN * 2} {ENTER}{DOWN}{ENTER}",
            "Films for you: Action or Animation",
            ["--genres", "Action,Animation", "--any-genre"],
        ),
    ],
)
def test_ticked_genres_give_what_the_options_give(movierec, tmp_path, keys, heading, options):
    ticked, typed = tmp_path / "ticked.csv", tmp_path / "typed.csv"
    with Terminal(movierec, *RECOMMEND, "--output", ticked) as terminal:
        terminal.wait("Which genres?")
        terminal.send(keys)
        assert re.search(rf"^{heading}  +Stars", terminal.finish(), re.MULTILINE)
    movierec.run(*RECOMMEND, "--output", typed, *options)
    assert ticked.read_bytes() == typed.read_bytes()


@pytest.mark.parametrize("key", [CTRL_C, CTRL_D])
def test_leaving_the_genre_prompt_saves_nothing(movierec, key):
    with Terminal(movierec, *RECOMMEND) as terminal:
        terminal.wait("Which genres?")
        terminal.send(key)
        assert "Films for you" not in terminal.finish(130)
    assert not (movierec.home / "MyRecommendations").exists()


def test_no_prompt_goes_straight_to_a_list_whose_titles_link_to_imdb(movierec):
    with Terminal(movierec, *RECOMMEND, "--no-prompt") as terminal:
        assert "Which genres?" not in terminal.finish()
    links = re.findall(r"\x1b]8;[^;]*;https://www\.imdb\.com/title/(tt\d+)/", terminal.raw)
    assert [*dict.fromkeys(links)] == [row["imdb_id"] for row in movierec.rows(*RECOMMEND)]
    assert "\x1b" not in movierec.run(*RECOMMEND).stdout


@pytest.mark.parametrize("env", [{}, {"NO_COLOR": "1"}])
def test_no_color_takes_the_colour_from_prompt_and_list(movierec, env):
    with Terminal(movierec, *RECOMMEND, env=env) as terminal:
        terminal.wait("Which genres?")
        terminal.send(f" {ENTER}")
        terminal.finish()
    prompt, table = terminal.raw.split("Films for you")
    assert bool(COLOUR.search(prompt)) == bool(COLOUR.search(table)) == (not env)


def test_similar_asks_which_film_a_title_means(movierec):
    with Terminal(movierec, "similar", "king kong") as terminal:
        terminal.pick("Which film?", "King Kong (1976)")
        assert "Films like King Kong (1976)" in terminal.finish()


def test_version(movierec):
    assert movierec.run("--version").stdout == f"movierec {__version__}\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_help_shows_an_example(command):
    shown = CliRunner().invoke(build_app(), [command, "-h"]).stdout
    assert re.search(rf"Examples?:\s+movierec {command}\b", shown)


def test_the_completion_script_is_shown(movierec):
    env = {"_TYPER_COMPLETE_TEST_DISABLE_SHELL_DETECTION": "1"}
    script = movierec.run("--show-completion", "bash", env=env).stdout
    assert "_MOVIEREC_COMPLETE=complete_bash" in script


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("r", ["recommend", "rate"]), ("recommend --gen", ["--genres"])],
)
def test_a_completion_request_is_answered(movierec, typed, offered):
    env = {
        "_MOVIEREC_COMPLETE": "complete_bash",
        "COMP_WORDS": f"movierec {typed}",
        "COMP_CWORD": str(len(typed.split())),
    }
    assert movierec.run(env=env).stdout.split() == offered
