"""What stays in view on a real screen, and what reaches a script."""

import csv
import io
import re
import shutil
import signal
import subprocess

import pytest

from tests.support import COMMAND, EXPORTS, MINE, read_csv
from tests.terminal import ENTER, Terminal

SIZES = pytest.mark.parametrize(("columns", "rows"), [(80, 24), (120, 35)])
ZIP = EXPORTS / "letterboxd.zip"


def ranks(text):
    return [int(rank) for rank in re.findall(r"^ ?(\d+)  \S", text, re.MULTILINE)]


def is_whole(pick, screen):
    words = " ".join(screen.split())
    return f"{pick['title']} ({pick['year']})" in words and pick["reason"] in words


@SIZES
def test_the_best_pick_is_in_view_with_the_notes_and_no_other_is_lost(movierec, columns, rows):
    ask = "recommend", "--ratings", ZIP, "--no-prompt"
    with Terminal(movierec, *ask, columns=columns, rows=rows) as terminal:
        screen = terminal.finish()
    assert is_whole(movierec.json(*ask)[0], screen)
    assert all(words in screen for words in ("Films for you", "Saved the ranking", "Scroll up"))
    with Terminal(movierec, *ask, columns=columns, env={"LINES": str(rows)}) as terminal:
        assert sorted(ranks(terminal.finish())) == list(range(1, 26))


@SIZES
def test_the_menu_shows_eight_films_with_the_first_whole(movierec, columns, rows):
    (movierec.home / "MyRatings").mkdir(parents=True)
    shutil.copy(ZIP, movierec.home / "MyRatings")
    with Terminal(movierec, columns=columns, rows=rows) as terminal:
        terminal.shows("Quit")
        terminal.send(ENTER)
        screen = terminal.shows("[x] start again")
    assert ranks(screen)[:8] == list(range(1, 9))
    assert is_whole(movierec.json("recommend")[0], screen)
    assert all(words in screen for words in ("Films for you", "80 ratings used"))


def test_a_group_of_eight_has_whole_titles_and_reasons_for_everyone(movierec):
    names = ["ann", "bob", "cat", "dan", "eve", "fay", "gus"]
    ask = ["recommend", "--ratings", MINE, "--no-prompt"]
    for name, film in zip(names, (1, 260, 296, 593, 1214, 2571, 4993), strict=True):
        ask += ["--with", movierec.write(f"{name}.csv", f"movieId,rating\n{film},5\n")]
    picks = movierec.json(*ask)
    with Terminal(movierec, *ask, rows=24) as terminal:
        assert is_whole(picks[0], terminal.finish())
    for pick in picks:
        spoken_for = {*re.findall(r"\w+", pick["reason"])} >= {"you", *names}
        assert spoken_for or "all of you" in pick["reason"]
        assert len(pick["because_imdb_ids"]) == pick["reason"].count("(for ")
    assert any(len(pick["because_imdb_ids"]) > 1 for pick in picks)


def test_notes_wrap_between_words_but_only_in_a_terminal(movierec):
    ask = "explain", "id:6", "--ratings", ZIP
    notes = movierec.run(*ask, env={"COLUMNS": "30"}).stderr
    with Terminal(movierec, *ask, columns=30) as terminal:
        assert {*notes.split()} <= {*terminal.finish().split()}
    assert max(map(len, notes.splitlines())) > 30


def test_a_replay_opens_with_a_sentence_and_shows_one_table(movierec):
    ask = "evaluate", "--ratings", ZIP
    rows = movierec.json(*ask)
    liked = {row["method"]: row["liked"] for row in rows if row["situation"] == "undated"}
    with Terminal(movierec, *ask, rows=24) as terminal:
        screen = " ".join(terminal.finish().split())
    assert f"went on to like {liked['blend']:.1f}, against {liked['popular']:.1f}" in screen
    assert screen.count("Method") == 1
    details = movierec.run(*ask, "--details").stdout
    assert all(f"{row['situation']}: given" in details for row in rows)


@pytest.mark.parametrize("name", ["letterboxd.zip", "trakt.json", "imdb-2019-cp1252.csv"])
def test_ratings_come_through_a_pipe(movierec, name):
    ask = "recommend", "--format", "csv", "--ratings"
    piped = subprocess.check_output(
        [*COMMAND, *ask, "-"], input=(EXPORTS / name).read_bytes(), env=movierec.env
    )
    assert piped.decode() == movierec.run(*ask, EXPORTS / name).stdout


def test_a_dash_with_no_pipe_does_not_wait(movierec):
    with Terminal(movierec, "recommend", "--ratings", "-") as terminal:
        assert "nothing is piped" in terminal.finish(2)


def test_quiet_drops_the_notes_but_not_an_error(movierec):
    ask = "explain", "Aliens", "--like", "Alien"
    quiet = movierec.run(*ask, "--quiet")
    assert (quiet.stdout, quiet.stderr) == (movierec.run(*ask).stdout, "")
    assert "Because of Alien" in quiet.stdout
    assert movierec.error("similar", "zzqqzz", "--quiet").startswith("Error: ")


def test_only_letterboxds_format_changes_what_is_saved(movierec, tmp_path):
    ask = "recommend", "--ratings", MINE, "--top", 5, "--output", tmp_path / "out.csv", "--format"
    shown = movierec.run(*ask, "letterboxd").stdout
    assert read_csv(tmp_path / "out.csv") == list(csv.DictReader(io.StringIO(shown)))
    assert shown.startswith("imdbID,tmdbID,Title,Year\n")
    movierec.run(*ask, "json")
    assert read_csv(tmp_path / "out.csv")[5000]["rank"] == "5001"


def test_ctrl_c_while_modules_load_prints_nothing(movierec):
    movierec.preload(
        "import signal, sys\n"
        "def hook(event, details):\n"
        "    if event == 'import' and details[0] == 'numpy':\n"
        f"        signal.raise_signal({signal.SIGINT:d})\n"
        "sys.addaudithook(hook)\n"
    )
    assert not movierec.error("recommend", "--like", "Heat", code=130)
