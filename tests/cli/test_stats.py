import zipfile

import pandas as pd
import pytest

from movierec.cli.charts import BAR_CELLS
from movierec.home import STARTER_DATA
from tests.datasets.planted import write_folder
from tests.support import ids


def titles(rows):
    return [row["title"] for row in rows]


def test_the_published_figures(movierec, real_data):
    top250 = next((real_data / "imdb-top250").glob("*.csv"))
    movierec.run("ingest", real_data / "ml-latest-small", "--imdb", top250)
    stats = movierec.json("stats")
    assert (stats["ratings"], stats["people"], stats["rated_films"]) == (100_836, 610, 9_724)
    assert (stats["ratings_per_person"], stats["ratings_per_film"]) == (165.3, 10.37)
    assert (stats["commonest_rating"], stats["density"]) == (4, pytest.approx(0.017, abs=1e-4))
    assert titles(stats["best"][:3]) == ["The Shawshank Redemption", "The Godfather", "Fight Club"]
    assert titles(stats["worst"][:3]) == [
        "Speed 2: Cruise Control",
        "Battlefield Earth",
        "Godzilla",
    ]
    assert stats["directors"][0] == {"director": "Alfred Hitchcock", "films": 9}


def test_charts_and_csv_keep_titles_as_text(movierec, tmp_path):
    movies = "movieId,title,genres\n1,=[red]Sum\x1b[2J,War\n3,Bow,Crime\n"
    movierec.run("ingest", write_folder(tmp_path / "ml", {"movies.csv": movies}))
    screen = movierec.run("stats").stdout
    assert "=[red]Sum [2J" in screen
    assert "█" in screen
    assert max(map(len, screen.splitlines())) <= 80
    assert "###" in movierec.run("stats", env={"PYTHONIOENCODING": "ascii"}).stdout
    # C is 1.5 and m is 4, so one rating of 4.5 gives (1.5 × 4 + 4.5) / 2.5.
    best = ["best", "'=[red]Sum [2J", "bayesian_average", "4.2"]
    assert best in [list(row.values()) for row in movierec.rows("stats")]


def test_the_bars_of_films_are_out_of_five_stars(movierec):
    lines = movierec.run("stats").stdout.splitlines()
    stats = movierec.json("stats")
    for film in (stats["best"][0], stats["worst"][0]):
        line = next(line for line in lines if line.startswith(film["title"]))
        assert line.count("█") == round(BAR_CELLS * film["bayesian_average"] / 5)


def test_a_portrait_of_one_persons_taste(movierec, tmp_path):
    mine = tmp_path / "mine.csv"
    mine.write_text("movieId,rating\n318,0.5\n1499,5\n858,4.5\n")
    stats = movierec.json("stats", "--ratings", mine)
    assert (stats["ratings"], stats["mean_rating"]) == (3, 3.333)
    assert stats["genres"][0] == {"genre": "Crime", "films": 2, "mean_rating": 2.5}
    assert [(row["decade"], row["films"]) for row in stats["decades"]] == [
        ("1970s", 1),
        ("1990s", 2),
    ]
    assert titles(stats["above_crowd"])[0] == "Anaconda"
    assert titles(stats["below_crowd"]) == ["The Shawshank Redemption"]


def test_the_starters_figures_are_those_of_its_readme_and_of_pandas(movierec):
    stats = movierec.json("stats")
    assert (stats["ratings"], stats["people"]) == (100_004, 671)
    with zipfile.ZipFile(STARTER_DATA) as archive:
        [name] = (name for name in archive.namelist() if name.endswith("ratings.csv"))
        ratings = pd.read_csv(archive.open(name))
    films = ratings.groupby("movieId").rating.agg(["count", "mean", "sum"])
    assert (stats["rated_films"], stats["commonest_rating"]) == (
        len(films),
        ratings.rating.mode()[0],
    )
    assert stats["density"] == pytest.approx(100_004 / 671 / len(films), abs=1e-4)
    weight, prior = films["count"].mean(), films["mean"].mean()
    bayesian = ((weight * prior + films["sum"]) / (weight + films["count"])).sort_values()
    assert ids(stats["worst"][:3]) == bayesian.index[:3].tolist()
    assert ids(stats["best"][:3]) == bayesian.index[:-4:-1].tolist()
