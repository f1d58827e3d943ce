import csv
import re
import shutil
import signal
import time

import pytest

from tests.support import EXPORTS, full_disk, kill_while_writing, leftovers, unprivileged
from tests.terminal import CTRL_C, CTRL_D, ENTER, Terminal

READY = "[q] done"


def answers(movierec):
    text = (movierec.home / "MyRatings" / "my-ratings.csv").read_text("utf-8-sig")
    return list(csv.DictReader(text.splitlines()))


def said(movierec):
    return [row["rating"] or row["status"] for row in answers(movierec)]


def rate(movierec, keys, **options):
    with Terminal(movierec, "rate", **options) as terminal:
        terminal.wait(READY)
        terminal.send(keys + "q")
        return terminal.finish()


def test_keys_typed_in_one_burst_are_all_saved_and_make_a_list(movierec):
    screen = rate(movierec, f"5x4+ 1--{ENTER}sNw5+")
    assert said(movierec) == ["5", "4.5", "0.5", "seen", "not_interested", "watchlist", "5"]
    assert screen.count("not seen") == 2
    assert "Saved 7 answers" in screen
    assert "run: movierec recommend --home" in screen
    answered = {row["movie_id"] for row in answers(movierec) if row["status"] != "watchlist"}
    listed = {row["movie_id"] for row in movierec.rows("recommend", "--top", 200, "--no-save")}
    assert len(answered) == 6
    assert not answered & listed


def test_a_film_not_seen_is_not_asked_about_again_but_is_still_offered(movierec):
    def passed(keys):
        return re.findall(r"not seen  (.+) \(\d{4}\)$", rate(movierec, keys), re.MULTILINE)

    rate(movierec, "/goldeneye\r5")
    before = movierec.rows("recommend", "--top", 300, "--no-save")
    *first, undone = passed("    u")
    second = passed("   ")
    assert second[0] == undone
    assert len({*first, *second}) == 6
    assert said(movierec) == ["5"]
    assert movierec.rows("recommend", "--top", 300, "--no-save") == before
    assert {*first} & {row["title"] for row in before}


def test_keys_typed_before_the_first_question_are_kept(movierec):
    with Terminal(movierec, "rate") as terminal:
        terminal.send("35q")
        terminal.finish()
    assert said(movierec) == ["3", "5"]


def test_undo_leaves_no_trace_and_asks_again(movierec):
    screen = rate(movierec, "u25 uuuw")
    assert said(movierec) == ["watchlist"]
    assert f"2 stars  {answers(movierec)[0]['title']}" in screen


def test_undoing_the_only_answer_leaves_an_export_readable(movierec):
    rate(movierec, "5u")
    shutil.copy(EXPORTS / "movielens-ratings.csv", movierec.home / "MyRatings")
    assert "80 ratings used" in movierec.run("recommend").stderr


def test_undo_spares_a_row_that_another_program_added(movierec):
    with Terminal(movierec, "rate") as terminal:
        terminal.send("5")
        terminal.wait("5 stars")
        with (movierec.home / "MyRatings" / "my-ratings.csv").open("a") as file:
            file.write("6,,Heat,1995,rated,2,\n")
        terminal.send("uq")
        assert "has changed" in terminal.finish()
    assert said(movierec) == ["5", "2"]


def test_search_finds_a_film_or_says_why_not(movierec):
    screen = rate(movierec, f"/zzqqzz{ENTER}/{ENTER}/goldeneye{ENTER}4")
    assert '"zzqqzz" is not in the catalogue' in screen
    assert [(row["title"], row["rating"]) for row in answers(movierec)] == [("GoldenEye", "4")]


def test_known_and_stoplisted_films_are_not_asked_about(movierec):
    for folder in ("MyRatings", "stoplist"):
        (movierec.home / folder).mkdir(parents=True)
    export = shutil.copy(EXPORTS / "movielens-ratings.csv", movierec.home / "MyRatings")
    (movierec.home / "stoplist" / "stoplist.txt").write_text("the\n")
    rate(movierec, "wn3s" * 3)
    rate(movierec, "3" * 12)
    asked = {row["movie_id"]: row["title"] for row in answers(movierec)}
    assert len(asked) == 24
    assert not asked.keys() & {row["movie_id"] for row in movierec.rows("check", export)}
    assert not any("the" in title.lower().split() for title in asked.values())


def test_questions_follow_what_was_seen(movierec):
    rate(movierec, "".join(f"/id:{film}{ENTER}5" for film in (4993, 5952, 58559, 79132)) + "33333")
    assert sum(int(row["year"]) >= 1999 for row in answers(movierec)[4:]) >= 3


@pytest.mark.parametrize("seconds", [0, 0.02, 0.1])
def test_a_kill_loses_no_answer_that_was_shown(movierec, seconds):
    with Terminal(movierec, "rate") as terminal:
        terminal.send("123" + "5" * 50)
        terminal.wait("3 stars")
        time.sleep(seconds)
        terminal.process.kill(signal.SIGKILL)
        terminal.process.wait()
    kill_while_writing(movierec.home / "MyRatings" / "my-ratings.csv")
    rate(movierec, "4")
    assert not leftovers(movierec.home)
    ratings = said(movierec)
    assert ratings == ["1", "2", "3", *["5"] * (len(ratings) - 4), "4"]


@pytest.mark.parametrize("keys", [CTRL_C, CTRL_D, f"/he{CTRL_D}"])
def test_leaving_keeps_the_answers(movierec, keys):
    with Terminal(movierec, "rate") as terminal:
        terminal.wait(READY)
        terminal.send(f"4{keys}")
        assert "Saved 1 answer " in terminal.finish(130)
    assert said(movierec) == ["4"]


def test_an_answer_that_cannot_be_written_is_said_so_and_loses_no_other(movierec):
    rate(movierec, "5")
    screens = [rate(movierec, "4", **full_disk(100))]
    (movierec.home / "MyRatings").chmod(0o555)
    screens.append(rate(movierec, "3", **unprivileged()))
    assert all("Cannot write" in screen and "Saved" not in screen for screen in screens)
    assert (said(movierec), leftovers(movierec.home)) == (["5"], [])


def test_two_at_once_lose_no_answer(movierec):
    with Terminal(movierec, "rate") as one, Terminal(movierec, "rate") as other:
        for terminal in (one, other):
            terminal.wait(READY)
        one.send("55555q")
        other.send("11111q")
        one.finish()
        other.finish()
    assert sorted(said(movierec)) == [*"1111155555"]


def test_it_needs_a_terminal(movierec):
    assert "needs a terminal" in movierec.error("rate")
    assert not movierec.home.exists()
