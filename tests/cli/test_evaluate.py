import re

from movierec.arrays import top_k
from tests.groups import films_of, write_person
from tests.support import EXPORTS, need

METHODS = {"blend", "rbm", "user-knn", "content", "popular", "bayesian"}


def test_every_method_beside_the_baselines(trained):
    need("surprise")
    model = trained.home / "models" / "model.pkl.xz"
    before = model.read_bytes()
    rows = trained.json("evaluate", "--against", "popular")
    assert model.read_bytes() == before
    assert {row["situation"] for row in rows} == {"returning", "next", "undated", "newcomer"}
    assert {row["history"] for row in rows} == {"all", "1-19", "20-49"}
    found = {r["method"]: r for r in rows if (r["situation"], r["history"]) == ("newcomer", "all")}
    assert set(found) == METHODS | {"ease", "surprise-svd", "surprise-knn"}
    blend = found["blend"]
    assert blend["people"] == 24
    assert blend["ndcg_low"] < blend["ndcg"] < blend["ndcg_high"]
    assert blend["difference_low"] > 0.1
    assert max(blend["rmse"], found["surprise-knn"]["rmse"]) < found["bayesian"]["rmse"]
    assert found["ease"]["difference_low"] > 0.1
    returning = {
        r["method"]: r for r in rows if r["situation"] == "returning" and r["history"] == "all"
    }
    assert set(returning) == METHODS | {"ease"}
    assert returning["blend"]["people"] <= 24
    assert min(returning[method]["difference_low"] for method in ("blend", "ease")) > 0.1


def test_replaying_ones_own_history(movierec):
    ask = "evaluate", "--ratings", EXPORTS / "letterboxd.zip"
    rows = movierec.rows(*ask)
    assert {row["method"] for row in rows} == METHODS
    assert {(row["situation"], row["people"]) for row in rows} == {
        ("returning", "1"),
        ("next", "1"),
        ("undated", "30"),
        ("newcomer", "30"),
    }
    table = movierec.run(*ask).stdout
    assert "█" in table
    assert "…" not in table


def test_a_replay_finds_the_hidden_films_of_a_planted_taste(trained, tmp_path):
    """Every film that the person has not shown, of their group, is a hidden like."""
    person = write_person(tmp_path / "me.csv", dict.fromkeys(films_of(0), 5))
    rows = trained.json("evaluate", "--ratings", person)
    found = {row["method"]: row for row in rows if row["situation"] == "newcomer"}
    assert (found["blend"]["ndcg"], found["blend"]["recall"]) == (1, 0.5)
    assert found["popular"]["ndcg"] < 0.6
    assert found["blend"]["rmse"] < 0.4 < found["bayesian"]["rmse"]


def test_a_returning_person_is_replayed_year_by_year(movierec, starter):
    catalog = starter.catalog
    films = catalog.movie_ids[top_k(catalog.counts * (catalog.years < 2005), 40)]
    rows = [f"{film},5,{2010 + place % 4}-06-01" for place, film in enumerate(films)]
    mine = movierec.write("mine.csv", "\n".join(["movieId,rating,date", *rows]))
    table = movierec.run("evaluate", "--ratings", mine, "--details").stdout
    assert re.search(r"^returning: given .*: 3\)$", table, re.MULTILINE)


def test_a_replay_that_would_mislead_is_refused(trained, tmp_path):
    few = write_person(tmp_path / "few.csv", {1: 5, 2: 4})
    assert "at least 5" in trained.error("evaluate", "--ratings", few)
    lines = (trained.home / "ml-latest" / "ratings.csv").read_text().splitlines()
    (tmp_path / "known.csv").write_text("\n".join(lines[:22]))
    assert "trained on this person" in trained.error(
        "evaluate", "--ratings", tmp_path / "known.csv"
    )
