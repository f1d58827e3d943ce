from tests.groups import write_person
from tests.support import EXPORTS, need

METHODS = {"blend", "rbm", "user-knn", "content", "popular", "bayesian"}


def test_every_method_beside_the_baselines(trained):
    need("surprise")
    model = trained.home / "models" / "model.pkl.xz"
    before = model.read_bytes()
    rows = trained.json("evaluate", "--against", "popular")
    assert model.read_bytes() == before
    assert {row["situation"] for row in rows} == {"next", "undated", "newcomer"}
    assert {row["history"] for row in rows} == {"all", "1-19"}
    found = {r["method"]: r for r in rows if (r["situation"], r["history"]) == ("newcomer", "all")}
    assert set(found) == METHODS | {"surprise-svd", "surprise-knn"}
    blend = found["blend"]
    assert blend["people"] == 24
    assert blend["ndcg_low"] < blend["ndcg"] < blend["ndcg_high"]
    assert blend["difference_low"] > 0.1
    assert max(blend["rmse"], found["surprise-knn"]["rmse"]) < found["bayesian"]["rmse"]


def test_replaying_ones_own_history(movierec):
    ask = "evaluate", "--ratings", EXPORTS / "letterboxd.zip"
    rows = movierec.rows(*ask)
    assert {row["method"] for row in rows} == METHODS
    assert {(row["situation"], row["people"]) for row in rows} == {
        ("next", "1"),
        ("undated", "30"),
        ("newcomer", "30"),
    }
    table = movierec.run(*ask).stdout
    assert "█" in table
    assert "…" not in table


def test_a_replay_that_would_mislead_is_refused(trained, tmp_path):
    few = write_person(tmp_path / "few.csv", {1: 5, 2: 4})
    assert "at least 5" in trained.error("evaluate", "--ratings", few)
    lines = (trained.home / "ml-latest" / "ratings.csv").read_text().splitlines()
    (tmp_path / "known.csv").write_text("\n".join(lines[:22]))
    assert "trained on this person" in trained.error(
        "evaluate", "--ratings", tmp_path / "known.csv"
    )
