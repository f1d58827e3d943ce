"""Odd consoles, and text that must stay text."""

import os
import shutil
import subprocess
import sys

import pytest
from msgspec.structs import replace

from movierec.arrays import Texts
from movierec.catalog.films import Terms
from movierec.models.model import MODEL
from movierec.storage import archive
from tests.groups import write_person
from tests.support import MINE, full_disk, read_csv

ASK = ("recommend", "--user", 1)
ODD, SHOWN = "=SUM(A1) [red]x[/] \x1b[2J", "=SUM(A1) [red]x[/]  [2J"
WIDE = {"COLUMNS": "400"}

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs its devices and file names")


def test_spaces_and_accents_in_paths_and_an_ascii_console(movierec, tmp_path):
    home = tmp_path / "Mes données [x]"
    person = write_person(tmp_path / "José’s films.csv", {4973: 5, 293: 5})
    options = "--ratings", person, "--home", home, "--top", 150
    assert movierec.run("recommend", *options, env={"PYTHONIOENCODING": "ascii"}).stdout.isascii()
    [ranking] = (home / "MyRecommendations").iterdir()
    assert ranking.name.startswith("josé-s-films-")


@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_closed_pipe_is_quiet_and_the_ranking_is_still_saved(movierec, form):
    ask = "recommend", "--ratings", MINE, "--top", "all", "--format", form
    with movierec.start(*ask, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert len(list((movierec.home / "MyRecommendations").iterdir())) == 1


def test_cut_off_output_is_a_failure(movierec, tmp_path):
    movierec.env["PYTHONUNBUFFERED"] = "1"
    ask = "recommend", "--ratings", MINE, "--top", 500, "--format", "csv", "--no-save"
    with (tmp_path / "out.csv").open("w") as file:
        assert movierec.start(*ask, stdout=file, **full_disk(1000)).wait() == 1


def test_a_table_of_many_users_that_nobody_reads_is_still_saved(movierec):
    people = movierec.write("people.csv", "userId,movieId,rating\n1,1,5\n2,2,5\n")
    reader, writer = os.pipe()
    os.close(reader)
    with os.fdopen(writer) as pipe:
        movierec.start("recommend", "--per-user", "--ratings", people, stdout=pipe).wait()
    [ranking] = (movierec.home / "MyRecommendations").iterdir()
    assert len(read_csv(ranking)) == 50


@linux
def test_closed_streams_are_not_mixed_up(movierec):
    ask = "recommend", "--ratings", MINE, "--format", "csv"
    assert movierec.run(*ask, preexec_fn=lambda: os.close(2)).stdout.startswith("rank,")
    assert "Saved the ranking" in movierec.run(*ask, preexec_fn=lambda: os.close(1)).stderr


@linux
def test_a_full_device_is_one_message(movierec):
    with open("/dev/full", "w") as full:  # noqa: PTH123
        for ask in (["--version"], ["similar", "Toy Story (1995)"]):
            message = movierec.error(*ask, stdout=full)
            assert message.endswith("Error: No space left on device.\n")
        movierec.error("similar", "id:1", stderr=full)


@linux
def test_the_names_of_friends_files_stay_text(movierec, tmp_path):
    friend = shutil.copy(MINE, tmp_path / os.fsdecode(b"[red]caf\xe9\x1b[2J.csv"))
    movierec.env |= {"LC_ALL": "C", "PYTHONIOENCODING": ""}
    ask = "recommend", "--like", "id:1", "--with", friend, "--output", tmp_path / "out.csv"
    done = movierec.run(*ask)
    assert "[red]caf" in done.stdout
    assert "\x1b" not in done.stdout + done.stderr
    for rows in (movierec.rows(*ask), movierec.json(*ask), read_csv(tmp_path / "out.csv")):
        assert "predicted_rating_[red]caf  [2J" in rows[0]


def test_user_ids_and_mistakes_stay_text(movierec):
    people = movierec.write("people.csv", f"userId,movieId,rating\n{ODD},1,5\n")
    ask = "recommend", "--per-user", "--ratings", people
    assert SHOWN in movierec.run(*ask, env=WIDE).stdout
    assert movierec.rows(*ask)[0]["user_id"] == f"'{SHOWN}"
    for option, code in (("--ratings", 1), ("--genres", 2), ("--method", 2), ("--no-save", 2)):
        message = movierec.error("recommend", option, ODD, code=code)
        assert "[red]x[/]" in message
        assert "\x1b" not in message


def test_titles_genres_and_tags_stay_text(trained, tmp_path):
    """They are changed in the stored model, to spare another training."""
    path = trained.home / "models" / "model.pkl.xz"
    model = archive.load(path, MODEL)
    catalog = replace(
        model.listing,
        titles=Texts.of([ODD] * len(model.listing)),
        genre_names=[ODD] * len(model.listing.genre_names),
    )
    tags = Terms.of([[ODD]] * len(catalog))
    tagging = replace(model.tagging, tags=tags)
    archive.save(path, replace(model, listing=catalog, tagging=tagging), MODEL)
    me = write_person(tmp_path / "me.csv", dict.fromkeys(range(1, 30), 5))
    for ask in (["recommend"], ["similar", "id:1"], ["explain", "id:31"], ["stats"]):
        table = trained.run(*ask, "--ratings", me, env=WIDE).stdout
        assert SHOWN in table
        assert "\x1b" not in table + trained.run(*ask, "--ratings", me, "--format", "json").stdout
    rows = trained.rows(*ASK, "--output", tmp_path / "out.csv")
    for row in (*rows, *read_csv(tmp_path / "out.csv")):
        assert row["title"] == row["genres"] == f"'{SHOWN}"
    assert SHOWN in trained.rows("similar", "id:1")[0]["shares"]


@linux
@pytest.mark.parametrize("form", ["table", "csv"])
def test_the_lists_of_many_users_are_saved_whole_though_the_output_fails(movierec, form):
    lines = "".join(f"{user},1,5\n" for user in range(400))
    people = movierec.write("people.csv", "userId,movieId,rating\n" + lines)
    ask = "recommend", "--per-user", "--ratings", people, "--top", 5, "--format", form
    with open("/dev/full", "w") as full:  # noqa: PTH123
        assert movierec.error(*ask, stdout=full).endswith("Error: No space left on device.\n")
    [ranking] = (movierec.home / "MyRecommendations").iterdir()
    assert len(read_csv(ranking)) == 2000


def test_the_shown_and_saved_rows_of_many_users_agree(movierec, tmp_path):
    people = movierec.write("people.csv", 'userId,movieId,rating\n"a,b",1,5\nc,2,5\n')
    ask = "recommend", "--per-user", "--ratings", people, "--output", tmp_path / "out.csv"
    shown, saved = movierec.rows(*ask), read_csv(tmp_path / "out.csv")
    assert [{name: row[name] for name in saved[0]} for row in shown] == saved
    assert [(row["user_id"], row["title"], row["reason"]) for row in shown] == [
        (row["user_id"], row["title"], row["reason"]) for row in movierec.json(*ask)
    ]
