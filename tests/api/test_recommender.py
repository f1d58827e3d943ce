"""The Python API, on the starter and on a few invented IMDb rows."""

import os
import re
import shutil
import subprocess
import sys
from inspect import signature

import numpy as np
import pandas as pd
import pytest

from movierec import MovierecError, Recommender, UsageError, optional
from movierec.cli.output import respelt
from movierec.cli.tables import LAST_COLUMNS, PICK_COLUMNS
from tests.support import MINE, ROOT, read_csv

# Heat and Toy Story under invented facts, a well-known new film, an obscure and a future one.
IMDB = {
    "title.basics": """\
tconst|titleType|primaryTitle|originalTitle|isAdult|startYear|endYear|runtimeMinutes|genres
tt0113277|movie|Heat|Heat|0|1995|\\N|101|Crime
tt0114709|movie|Toy Story|Toy Story|0|1995|\\N|102|Comedy
tt0116282|movie|Fargo|Fargo|0|1996|\\N|103|Crime
tt0078748|movie|Alien|Alien|0|1979|\\N|104|Horror
tt90000001|movie|Glass Orchard|Glass Orchard|0|2021|\\N|105|Crime
tt90000002|movie|Salt Lantern|Salt Lantern|0|2022|\\N|106|Crime
tt90000003|movie|Far Off|Far Off|0|2099|\\N|107|Crime
""",
    "title.ratings": """tconst|averageRating|numVotes
tt0113277|8.0|9000
tt0114709|8.0|8000
tt0116282|8.0|7000
tt0078748|8.0|7000
tt90000001|7.5|5000
tt90000002|7.0|12
""",
    "title.crew": """tconst|directors|writers
tt0113277|nm01|\\N
tt0114709|nm01|\\N
tt0116282|nm01|\\N
tt0078748|nm02|\\N
tt90000001|nm02|\\N
tt90000002|nm02|\\N
""",
    "title.principals": "tconst|ordering|nconst|category|job|characters\n"
    "tt0078748|1|nm01|actress|\\N|\\N\n",
    "name.basics": "nconst|primaryName\nnm01|Ève O'Five\nnm02|Bo Two\n",
}


@pytest.fixture(scope="module")
def recommender(tmp_path_factory):
    folder = tmp_path_factory.mktemp("imdb")
    for name, text in IMDB.items():
        (folder / f"{name}.tsv").write_text(text.replace("|", "\t"), encoding="utf-8")
    recommender = Recommender(tmp_path_factory.mktemp("home"))
    recommender.ingest(imdb=folder)
    return recommender


def titles(rows):
    return {row.title for row in rows}


def test_the_examples_of_the_manual(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("MOVIEREC_HOME", str(tmp_path))
    page, names = (ROOT / "docs" / "python.md").read_text(encoding="utf-8"), {}
    exec("\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL)), names)
    assert ["Action" in pick.genres for pick in names["picks"]] == [True] * 10
    assert "Did you mean: Toy Story" in capsys.readouterr().out
    assert [path.name for path in tmp_path.iterdir()] == ["models"]


def test_a_dataframe_in_and_out_and_nothing_printed(recommender, capfd):
    picks = recommender.recommend(pd.read_csv(MINE))
    assert picks == recommender.recommend(MINE)
    assert {*PICK_COLUMNS, *LAST_COLUMNS} <= set(pd.DataFrame(picks).columns)
    assert "80 ratings used" in picks.notes[0]
    assert capfd.readouterr() == ("", "")


def test_importing_leaves_the_process_alone():
    script = (
        "import os, sys; before = dict(os.environ); import movierec\n"
        "assert 'numpy' not in sys.modules; movierec.Recommender\n"
        "assert dict(os.environ) == before and not {'typer', 'rich', 'pandas'} & set(sys.modules)"
    )
    env = {name: value for name, value in os.environ.items() if "THREADS" not in name}
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT, env=env).returncode == 0


def test_no_message_of_the_library_names_a_flag():
    sources = [path for path in (ROOT / "movierec").rglob("*.py") if path.parent.name != "cli"]
    flagged = [path.name for path in sources if re.search(r"--[a-z]{2}", path.read_text("utf-8"))]
    assert flagged == ["errors.py"]  # which says how they are respelt
    advice = "Use `per_user=True`, `scale=` or `ingest(imdb=PATH)`."
    assert respelt(advice) == "Use --per-user, --scale or `movierec ingest --imdb PATH`."


@pytest.mark.parametrize(
    "options",
    [
        *({keyword: 0} for keyword in ("top", "scale", "max_runtime", "format", "output")),
        *({keyword: "x"} for keyword in ("as_of", "watchlist", "scale", "max_runtime", "user")),
        {"method": "best"},
        {"user": 1.5},
        {"scale": float("nan")},
        {"max_runtime": [90]},
    ],
)
def test_a_bad_keyword_is_named(recommender, options):
    with pytest.raises(UsageError, match=f"`{next(iter(options))}=`"):
        recommender.recommend(MINE, **options)


@pytest.mark.parametrize("keyword", ["seed", "people", "max_ratings"])
def test_a_bad_number_is_refused_before_any_fitting(recommender, keyword):
    with pytest.raises(UsageError, match=f"`{keyword}=` takes a whole number"):
        recommender.evaluate(**{keyword: -1})


def test_a_flag_is_true_or_false_and_every_method_has_a_signature(recommender):
    with pytest.raises(UsageError, match="`discover=` takes True or False"):
        recommender.recommend(MINE, discover="no")
    for method in (Recommender.stats, Recommender.evaluate, Recommender.check):
        assert "ratings" in signature(method).parameters


def test_a_keyword_may_come_in_any_type_that_spells_it(recommender):
    plain = recommender.recommend(like="300", max_runtime=102, as_of="2020-01-01")
    assert titles(plain) == {"Heat", "Toy Story"}
    assert plain == recommender.recommend(
        like=pd.Series([300]), max_runtime="102", as_of=pd.Timestamp("2020-01-01"), method=None
    )


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_what_the_system_refuses_is_an_expected_failure(recommender):
    with pytest.raises(MovierecError, match="Cannot write /dev/full: No space"):
        recommender.recommend(MINE, output="/dev/full")
    with pytest.raises(MovierecError, match="too long"):
        recommender.ingest("x" * 300)


def test_rebuilding_the_caches_leaves_the_environment_alone(recommender, tmp_path):
    (tmp_path / "models").mkdir()
    shutil.copy(recommender.home.imdb, tmp_path / "models")
    script = (
        "import os, sys, movierec; before = dict(os.environ)\n"
        "movierec.Recommender(sys.argv[1]).recommend(like='id:6')\n"
        "assert dict(os.environ) == before"
    )
    env = {name: value for name, value in os.environ.items() if "KMP_" not in name}
    subprocess.run([sys.executable, "-c", script, tmp_path], cwd=ROOT, env=env, check=True)


def test_a_misspelt_keyword_is_not_passed_over(recommender):
    with pytest.raises(TypeError, match="genre"):
        recommender.recommend(MINE, genre="Action")


def test_a_person_belongs_to_one_catalogue(recommender, tmp_path):
    with pytest.raises(UsageError, match="catalogue has changed"):
        Recommender(tmp_path).recommend(recommender.read_ratings(MINE))


@pytest.mark.parametrize("name", ["Ève O'Five", "eve ofive", "EVE O’FIVE"])
def test_director_and_actor(recommender, name):
    picks = recommender.recommend(like="id:6", director=name)
    assert {pick.title: (pick.directors, pick.runtime) for pick in picks} == {
        "Toy Story": (["Ève O'Five"], 102),
        "Fargo": (["Ève O'Five"], 103),
    }
    assert titles(recommender.similar("id:6", actor=name)) == {"Alien"}


def test_an_unknown_director_gets_suggestions(recommender):
    with pytest.raises(MovierecError, match="Did you mean: Bo Two"):
        recommender.recommend(like="id:6", director="Two")


def test_as_of_offers_no_later_film(recommender):
    picks = recommender.recommend(MINE, as_of="1980-06-01", top="all")
    assert all(pick.year for pick in picks)
    assert max(pick.year for pick in picks) == 1979
    with pytest.raises(MovierecError, match=r"after `as_of=1980-06-01` \(films up to 1979\)"):
        recommender.recommend(MINE, as_of="1980-06-01", years=1980)


def test_the_long_tail_is_listed_only_where_it_is_named(recommender):
    usual = recommender.similar("id:6", director="Bo Two")
    assert {film.title: film.movie_id for film in usual} == {"Alien": 1214, "Glass Orchard": None}
    among = pd.DataFrame({"imdb_id": ["tt90000002"]})
    assert titles(recommender.similar("id:6", among=among)) == {"Salt Lantern"}
    [row] = recommender.check(among.assign(rating=4.5))
    assert (row.status, row.movie_id, row.imdb_id) == ("rated", None, "tt90000002")


def test_a_film_of_the_long_tail_is_ranked_from_a_watchlist_or_among(recommender):
    mine = pd.DataFrame({"imdb_id": ["tt0113277"], "status": ["rated"], "rating": [4.5]})
    tail = pd.DataFrame({"imdb_id": ["tt90000002"], "status": ["watchlist"]})
    assert titles(recommender.recommend(mine, director="Bo Two")) == {"Alien", "Glass Orchard"}
    assert titles(recommender.recommend(mine, among=tail)) == {"Salt Lantern"}
    picks = recommender.recommend(pd.concat([mine, tail]), director="Bo Two", save=True)
    assert [pick.title for pick in picks if pick.watchlist] == ["Salt Lantern"]
    assert [row["title"] for row in read_csv(picks.saved)] == [pick.title for pick in picks]
    assert recommender.explain("tt90000002", mine).rank


def test_an_unreleased_film_in_among_is_not_dropped_in_silence(recommender):
    picks = recommender.recommend(
        like="id:6", among=pd.DataFrame({"imdb_id": ["tt0114709", "tt90000003"]})
    )
    assert titles(picks) == {"Toy Story"}
    assert "not out yet: Far Off (2099)" in picks.notes[-1]


def test_favourite_directors_and_their_unseen_films(recommender):
    ratings = pd.DataFrame({"movieId": [6, 1, 1214], "rating": [5, 4.5, 2]})
    summary = recommender.stats(ratings)
    favourite = {"director": "Ève O'Five", "mean_rating": 4.75, "films": 2}
    assert summary.charts["directors"].rows == [favourite]
    assert [row["title"] for row in summary.charts["unseen"].rows] == ["Fargo"]
    assert "courtesy of IMDb" in summary.notes[-1]


def test_an_old_catalogue_asks_for_an_update(recommender):
    credit, reminder = recommender.footnotes
    assert "courtesy of IMDb" in credit
    assert respelt(reminder).endswith("2022. For the films since then, run `movierec update`.")


def test_the_saved_ranking_spells_what_the_rows_hold(recommender, tmp_path):
    picks = recommender.recommend(MINE, years=1995, top="all", output=tmp_path / "all.csv")
    saved = read_csv(picks.saved)
    assert [int(row["rank"]) for row in saved] == list(range(1, len(picks) + 1))
    assert [row["imdb_id"] for row in saved] == [pick.imdb_id for pick in picks]
    for column in ("predicted_rating", "rbm_score"):
        np.testing.assert_allclose(
            [float(row[column]) for row in saved], [getattr(pick, column) for pick in picks]
        )


def test_training_without_tensorflow_says_what_to_run(recommender, monkeypatch):
    monkeypatch.setattr(optional, "find_spec", lambda module: None)
    for work in (recommender.train, recommender.evaluate):
        with pytest.raises(MovierecError, match=r"(?s)needs TensorFlow.*uv tool install"):
            work()
