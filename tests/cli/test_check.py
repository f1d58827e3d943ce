import csv

import pytest

from movierec.cli.tables import LONGEST_TABLE
from tests.support import EXPORTS, Movierec

EXPECTED = list(csv.DictReader((EXPORTS / "expected.csv").read_text().splitlines()))
HOLDS = {
    "criticker.csv": "rated",
    "imdb-2016.csv": "rated watchlist",
    "imdb-2019-cp1252.csv": "rated",
    "imdb-2024-italian.csv": "rated",
    "letterboxd-list.csv": "watchlist",
    "letterboxd-ratings.csv": "rated",
    "letterboxd.zip": "rated seen watchlist",
    "movielens-ratings.csv": "rated",
    "movielens-wishlist.csv": "watchlist",
    "tmdb.csv": "rated",
    "trakt.json": "rated",
    "typed-in-a-spreadsheet.csv": "rated",
}


@pytest.fixture(scope="module")
def movierec(tmp_path_factory):
    """One home for all, so that the starter's caches are built once."""
    return Movierec(tmp_path_factory.mktemp("home"))


def readings(rows):
    found = [row for row in rows if row["movie_id"]]
    return {(row["movie_id"], row["status"], float(row["rating"] or 0)) for row in found}


@pytest.mark.parametrize("name", HOLDS)
def test_every_service_gives_the_same_person(movierec, name):
    expected = [row for row in EXPECTED if row["status"] in HOLDS[name].split()]
    assert readings(movierec.rows("check", EXPORTS / name)) == readings(expected)


def test_each_row_shows_what_was_finally_used(movierec, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text(
        "Title,Year,Rating,Type\nHeat,1995,4\nLost,2004,9,TV series\nSabrina,,6\n"
        "Nosferatu,2024,8\nNo Such Film,1990,2\nheat,1995,9\n"
    )
    done = movierec.run("check", path, "--format", "csv")
    assert [row[:5] for row in csv.reader(done.stdout.splitlines())][1:] == [
        ["Heat", "1995", "rated", "6", "4.5"],
        ["Lost", "2004", "not_a_film", "", ""],
        ["Sabrina", "", "ambiguous", "", ""],
        ["Nosferatu", "2024", "not_found", "", ""],
        ["No Such Film", "1990", "not_found", "", ""],
        ["heat", "1995", "rated", "6", "4.5"],
    ]
    [account] = [line for line in done.stderr.splitlines() if " used" in line]
    assert account.startswith(
        "1 rating used, 0 seen, 1 not a film, 1 too new, 1 not found, 1 ambig"
    )
    assert "out of 10" in account
    assert "movierec update" in account


def test_the_table_fits_80_columns_and_keeps_text_as_text(movierec, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("Title,Rating\n[red]x\x1b[2J,4\nDr. Strangelove,5\nHeat,3\nAlien,3\n")
    table = movierec.run("check", path).stdout
    assert "[red]x" in table
    assert "\x1b" not in table
    assert max(map(len, table.splitlines())) <= 80


def test_a_long_file_gets_one_plain_line_a_row(movierec, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("Title,Rating\n" + "heat 1995,4\n" * LONGEST_TABLE + "Zqxw\x1b[2J,3\n")
    lines = [" ".join(line.split()) for line in movierec.run("check", path).stdout.splitlines()]
    assert len(lines) == LONGEST_TABLE + 1
    assert lines[0].startswith("rated 4.0 heat 1995")
    assert lines[0].endswith("-> Heat (1995) id:6")
    assert lines[-1] == "not found Zqxw [2J"


def test_a_file_without_films_says_what_is_needed(movierec, tmp_path):
    (path := tmp_path / "mine.csv").write_text("Title,Year,Rating\n")
    assert "needs films that you have rated or seen" in movierec.error("check", path)
    assert "missing.csv" in movierec.error("check", tmp_path / "missing.csv")


def test_rows_that_are_left_out_are_named(movierec):
    rows = "My films\nTitle,Rating,Remarks\nHeat,4,\nAlien,3,\n,,checked\nTotal,7,\n"
    path = movierec.write("sums.csv", rows)
    for ask in (["check"], ["similar", "id:1", "--among"]):
        said = movierec.run(*ask, path).stderr
        assert 'left out as a heading, note or total: "My films", "checked" and "Total,7".' in said


def test_a_script_names_its_netflix_profile(movierec):
    plays = "Profile Name,Duration,Title\nAnn,02:50:00,Heat\nBo,01:57:00,Alien\n"
    path = movierec.write("ViewingActivity.csv", plays)
    assert "Ann, Bo. Name yours with --profile NAME" in movierec.error("check", path)
    assert [row["title"] for row in movierec.rows("check", path, "--profile", "bo")] == ["Alien"]
