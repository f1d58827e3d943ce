import re
import shutil
import subprocess
import sys

import pytest

from movierec.catalog.films import Kind
from tests.groups import write_person
from tests.support import EXPORTS, MINE, ids, read_csv

EXPECTED = read_csv(EXPORTS / "expected.csv")
RATED, SEEN, WATCHLIST = (
    set(ids(row for row in EXPECTED if row["status"] == status))
    for status in ("rated", "seen", "watchlist")
)
ESTIMATES = ("predicted_rating", "content_rating", "neighbour_rating")


def saved(movierec):
    return sorted((movierec.home / "MyRecommendations").glob("*.csv"))


def test_the_main_job(movierec):
    done = movierec.run("recommend", "--ratings", MINE, "--genres", "Action")
    lines = done.stdout.splitlines()
    assert max(map(len, lines)) <= 80
    assert [int(line[:2]) for line in lines if line[:2].strip().isdigit()] == list(range(1, 26))
    assert "80 ratings used" in done.stderr
    assert "Starter model" in done.stderr
    assert "up to 2016" in done.stderr


def test_the_saved_ranking_is_every_unseen_film_that_passes(movierec, starter):
    shown = movierec.rows("recommend", "--ratings", MINE, "--genres", "action")
    [ranking] = map(read_csv, saved(movierec))
    catalog = starter.catalog
    action = catalog.genres[:, catalog.genre_names.index("Action")]
    action = action & (catalog.kinds == Kind.FILM)
    twins = set(catalog.movie_ids[catalog.originals != range(len(catalog))])
    assert sorted(ids(ranking)) == sorted(set(catalog.movie_ids[action]) - RATED - twins)
    assert [{name: row[name] for name in ranking[0]} for row in shown] == ranking[:25]
    assert all(0.5 <= float(row[name]) <= 5 for row in ranking for name in ESTIMATES)


def test_each_pick_has_a_range_and_a_reason_from_the_persons_own_films(movierec, starter):
    title = dict(zip(starter.catalog.movie_ids, starter.catalog.titles.tolist(), strict=True))
    checked = movierec.json("check", MINE)
    liked = {row["imdb_id"]: title[row["movie_id"]] for row in checked if row["rating"] >= 3.5}
    rows = movierec.json("recommend", "--ratings", MINE)
    assert any(row["because_imdb_ids"] for row in rows)
    for row in rows:
        assert 0.5 <= row["rating_low"] < row["predicted_rating"] <= row["rating_high"] <= 5
        assert re.search("Because of|like-minded people loved it|Loved by", row["reason"])
        assert bool(row["because_imdb_ids"]) == row["reason"].startswith("Because of")
        assert all(liked[film] in row["reason"] for film in row["because_imdb_ids"])


def test_a_ranking_replaces_its_own_earlier_file_and_no_other(movierec, tmp_path):
    (tmp_path / "other").mkdir()
    movierec.run("recommend", "--ratings", write_person(tmp_path / "other" / "ratings.csv", {1: 5}))
    path = tmp_path / "ratings.csv"
    for film in (1, 2):
        movierec.run("recommend", "--ratings", write_person(path, {film: 5}))
    assert sorted(1 in ids(read_csv(file)) for file in saved(movierec)) == [False, True]
    for options in (["--genres", "War"], ["--years", "90s"], ["--method", "rbm"], ["--discover"]):
        movierec.run("recommend", "--ratings", path, *options)
    movierec.run("recommend", "--ratings", path, "--genres", "Drama", "--no-save")
    assert len(saved(movierec)) == 6


def test_the_ratings_folder_is_the_person(movierec):
    assert "No ratings yet" in movierec.error("recommend")
    shutil.copy(EXPORTS / "letterboxd.zip", movierec.write("MyRatings/README.md", "Hello").parent)
    rows = movierec.json("recommend", "--top", "all")
    assert not set(ids(rows)) & (RATED | SEEN)
    assert set(ids(row for row in rows if row["watchlist"])) == WATCHLIST


def test_the_format_of_an_export_does_not_change_the_list(movierec):
    def list_for(name):
        return movierec.rows("recommend", "--ratings", EXPORTS / name)

    assert list_for("typed-in-a-spreadsheet.csv") == list_for("movielens-ratings.csv")
    assert list_for("trakt.json") == list_for("imdb-2024-italian.csv") == list_for("tmdb.csv")


def test_a_person_of_the_data_set(movierec):
    done = movierec.run("recommend", "--user", 1, "--top", "all", "--format", "csv")
    assert "20 ratings used" in done.stderr
    assert "\n1," in done.stdout
    assert ",1029,Dumbo" not in done.stdout
    assert "no user 9999" in movierec.error("recommend", "--user", 9999)


def test_each_user_gets_the_list_that_they_would_alone(movierec, tmp_path):
    people = {7: {1: 5, 3114: 4.5, 296: 2}, 3: {296: 5, 593: 5, 1: 1}}
    lines = [f"{user},{film},{stars}\n" for user in people for film, stars in people[user].items()]
    (tmp_path / "all.csv").write_text("userId,movieId,rating\n" + "".join(lines))
    ask = ("recommend", "--ratings", tmp_path / "all.csv", "--per-user")
    rows = movierec.json(*ask, "--top", 5)
    assert ids(read_csv(saved(movierec)[0])) == ids(rows)
    for user, ratings in people.items():
        alone = movierec.json("recommend", "--ratings", write_person(tmp_path / "one.csv", ratings))
        assert ids(row for row in rows if row["user_id"] == user) == ids(alone)[:5]
    (tmp_path / "among.csv").write_text("userId,movieId\n7,47\n7,1\n3,50\n3,2\n")
    among = movierec.json(*ask, "--among", tmp_path / "among.csv", "--top", "all")
    assert sorted((row["user_id"], row["movie_id"]) for row in among) == [(3, 2), (3, 50), (7, 47)]


def test_many_users_keep_their_own_lists(movierec):
    lines = "".join(f"{user},{1 + user % 2},5\n" for user in range(400))
    people = movierec.write("people.csv", "userId,movieId,rating\n" + lines)
    rows = movierec.json("recommend", "--ratings", people, "--per-user", "--top", 1)
    assert sorted(row["user_id"] for row in rows) == list(range(400))
    assert len({(row["user_id"] % 2, row["movie_id"], row["reason"]) for row in rows}) == 2


def test_liking_and_disliking_needs_no_file(movierec):
    rows = movierec.rows(
        "recommend", "--like", "Toy Story", "--like", "Shrek", "--dislike", "Alien"
    )
    assert sum("Animation" in row["genres"] for row in rows) >= 5
    assert not {"Toy Story", "Shrek", "Alien"} & {row["title"] for row in rows}
    assert "both" in movierec.error("recommend", "--like", "Shrek", "--dislike", "shrek", code=2)


def test_a_list_for_two_has_nothing_that_either_has_seen_or_would_dislike(movierec, tmp_path):
    usual = ids(movierec.rows("recommend", "--ratings", MINE))
    friend = write_person(tmp_path / "sam.csv", {usual[0]: 5, usual[1]: 1, 1200: 0.5, 1: 5})
    rows = movierec.json("recommend", "--ratings", MINE, "--with", friend)
    assert len(rows) == 25
    assert not set(ids(rows)) & (RATED | {usual[0], usual[1], 1200, 1})
    assert min(min(row["predicted_rating"], row["predicted_rating_sam"]) for row in rows) >= 3


def test_letterboxd_gets_no_column_that_it_would_take_for_a_rating(movierec):
    done = movierec.run("recommend", "--ratings", MINE, "--format", "letterboxd", "--top", 1)
    header, film = done.stdout.splitlines()
    assert header == "imdbID,tmdbID,Title,Year"
    assert film.startswith("tt")


def test_explain_agrees_with_the_list(movierec):
    third = movierec.json("recommend", "--ratings", MINE)[2]
    told = movierec.json("explain", f"id:{third['movie_id']}", "--ratings", MINE)
    assert {name: told[name] for name in third} == third
    assert told["raised_by"]
    assert told["lowered_by"]
    assert "gave it 4.5" in movierec.run("explain", "usual suspects", "--ratings", MINE).stdout


@pytest.mark.parametrize(
    "text", [None, "", "name,price\napples,3\n", "movieId,rating\n99999999,5\n", "\0\1\2\xff" * 50]
)
def test_a_useless_file_gets_one_message(movierec, tmp_path, text):
    if text is not None:
        (tmp_path / "mine.csv").write_text(text, encoding="latin-1")
    assert movierec.error("recommend", "--ratings", tmp_path / "mine.csv").count("Error:") == 1
    assert not saved(movierec)


def test_answering_imports_nothing_heavy_and_opens_no_socket(movierec):
    heavy = "pandas", "scipy", "sklearn", "tensorflow", "surprise", "nltk", "requests"
    program = f"""
import runpy, sys
sys.modules.update(dict.fromkeys({heavy}))
sys.addaudithook(lambda event, _: event.startswith("socket.") and sys.exit("a socket"))
runpy.run_module("movierec", run_name="__main__")
"""
    export = EXPORTS / "letterboxd.zip"
    for args in (["recommend"], ["similar", "heat"], ["explain", "heat"]):
        command = [sys.executable, "-c", program, *args, "--ratings", export]
        subprocess.run(command, env=movierec.env, check=True, capture_output=True)


def test_other_peoples_files_in_the_ratings_folder_are_not_you(movierec):
    friend = movierec.write("MyRatings/sam.csv", "movieId,rating\n1,5\n2,1\n")
    shutil.copy(MINE, friend.parent)
    assert "80 ratings used" in movierec.run("recommend", "--with", friend).stderr
    assert not set(ids(movierec.rows("recommend", "--like", "id:6", "--top", "all"))) & RATED


def test_likes_count_on_top_of_a_dated_export(movierec):
    ask = "recommend", "--ratings", EXPORTS / "letterboxd-ratings.csv", "--top", "all"
    howls_moving_castle = 31658
    before = ids(movierec.rows(*ask)).index(howls_moving_castle)
    after = ids(movierec.rows(*ask, "--like", "id:5971", "--like", "id:3000"))
    assert after.index(howls_moving_castle) < before / 4


def test_no_list_for_anyone_is_a_failure(movierec):
    people = movierec.write("people.csv", "userId,movieId,rating\n1,1,5\n2,2,4\n")
    ask = "recommend", "--ratings", people, "--per-user", "--watchlist", "only"
    assert "--watchlist only" in movierec.error(*ask)
