import pytest

PLOTS = """Title,Year,Genre,Director,Runtime,Plot,imdbID
GoldenEye,1995,"Action, Thriller",Ann One,130 min,A spy hunts a stolen satellite.,tt0113189
Toy Story,1995,Animation,Bo Two,81 min,Toys quarrel.,
Orbit Thief,2021,"Action, Thriller",Ann One,99 min,A spy loses a satellite.,tt9990001
"""


def ids(rows):
    return [row["movie_id"] for row in rows]


def test_a_film_is_named_by_title_or_id(movierec):
    rows = movierec.json("similar", "GoldenEye (1995)")
    assert [row["rank"] for row in rows] == list(range(1, 11))
    assert all(row["shares"] for row in rows)
    assert 10 not in ids(rows)
    for typed in ("golden eye", "id:10", "tt0113189"):
        assert movierec.json("similar", typed) == rows


def test_a_script_gets_the_best_known_namesake_or_suggestions(movierec):
    done = movierec.run("similar", "the", "italian", "job")
    assert "Films like The Italian Job (2003)" in done.stdout
    assert "The Italian Job (1969)" in done.stderr
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert "not in the catalogue" in movierec.error("similar", "Zqxw Vrrk")


def test_it_says_when_little_is_known_of_a_film(movierec, tmp_path):
    assert "Little is known of Tampopo (1985)" in movierec.run("similar", "Tampopo").stderr
    assert "Little" not in movierec.run("similar", "Toy Story").stderr
    (tmp_path / "plots.csv").write_text("Title,Year,Director\nTampopo,1985,Juzo Itami\n")
    movierec.run("ingest", "--imdb", tmp_path / "plots.csv")
    assert "Little" not in movierec.run("similar", "Tampopo").stderr


def test_filters_the_stoplist_and_seen_films_apply(movierec, tmp_path):
    (movierec.home / "stoplist").mkdir(parents=True)
    (movierec.home / "stoplist" / "stoplist.txt").write_text("shrek\n")
    (tmp_path / "mine.csv").write_text("movieId,rating\n3114,4\n")
    options = "--genres", "animation,comedy", "--years", "1995-2005", "--top", "all"
    rows = movierec.json("similar", "Toy Story", *options, "--ratings", tmp_path / "mine.csv")
    assert "Monsters, Inc." in [row["title"] for row in rows]
    for row in rows:
        assert {"Animation", "Comedy"} <= set(row["genres"])
        assert 1995 <= row["year"] <= 2005
        assert row["movie_id"] != 3114
        assert "Shrek" not in row["title"]


@pytest.mark.parametrize("method", ["blend", "genres", "ratings", "tags"])
def test_among_ranks_only_its_films(movierec, tmp_path, method):
    (tmp_path / "among.csv").write_text("movieId\n593\n3114\n1\n")
    rows = movierec.json("similar", "id:1", "--among", tmp_path / "among.csv", "--method", method)
    assert ids(rows) == [3114, 593]
    assert rows[0]["similarity"] > rows[1]["similarity"]


def test_metadata_works_at_once_even_for_a_film_that_movielens_lacks(movierec, tmp_path):
    assert "ingest --imdb" in movierec.error("similar", "GoldenEye", "--method", "plot")
    (tmp_path / "plots.csv").write_text(PLOTS)
    movierec.run("ingest", "--imdb", tmp_path / "plots.csv")
    rows = movierec.rows("similar", "GoldenEye", "--method", "plot")
    assert [(row["title"], row["movie_id"]) for row in rows] == [
        ("Orbit Thief", ""),
        ("Toy Story", "1"),
    ]
    assert rows[0]["shares"] == "director: Ann One; plot: spy, satellite; Action, Thriller"
    assert ids(movierec.json("similar", "orbit thief"))[0] == 10
    assert ids(movierec.json("similar", "GoldenEye", "--max-runtime", "90")) == [1]
    (tmp_path / "mine.csv").write_text("Title,Year,Rating\nOrbit Thief,2021,4\n")
    unseen = movierec.json(
        "similar", "id:10", "--method", "plot", "--ratings", tmp_path / "mine.csv"
    )
    assert ids(unseen) == [1]
