"""Films that only IMDb knows, beside the starter model."""

import shutil

import numpy as np
import pandas as pd
import pytest

from movierec import Recommender
from movierec.arrays import top_k
from movierec.models.blend import Method
from movierec.ranking.questions import next_question
from tests.support import MINE, ROOT, liking, measured
from tests.today import ATTIC, BY_ANN, CELLAR, KITE, LANTERN, NEW_YEARS, OBSCURE, write_today

ANN_FAN = liking(sorted(BY_ANN))


def titles(rows):
    return [row.title for row in rows]


def new_share(picks):
    return np.mean([pick.year in NEW_YEARS for pick in picks])


def best_known(recommender, years, count):
    catalog = recommender.workspace.catalog
    films = top_k(catalog.votes * np.isin(catalog.years, years), count)
    return [f"tt{number:07}" for number in catalog.imdb_ids[films]]


def assert_sound(picks):
    assert picks
    for pick in picks:
        assert 0.5 <= pick.rating_low <= pick.predicted_rating <= pick.rating_high <= 5
        assert pick.rating_high - pick.rating_low > 0.3
        assert pick.reason


def test_a_directors_new_film_is_offered_to_her_fans(today):
    picks = {pick.title: pick for pick in today.recommend(ANN_FAN, top=10)}
    pick = picks[LANTERN.title]
    assert_sound(picks.values())
    assert (pick.movie_id, pick.imdb_id, pick.runtime) == (None, LANTERN.id, 100)
    assert pick.predicted_rating > 4
    assert f"(also by {pick.directors[0]})" in pick.reason
    assert LANTERN.title not in titles(today.recommend(liking(["Heat", "Casino"]), top=10))


def test_new_films_are_evidence_of_taste(today):
    fan, foe = (liking([LANTERN.id, CELLAR.id], stars) for stars in ([5, 1], [1, 5]))
    for liked, other in ((KITE.id, ATTIC.id), ("My Neighbor Totoro", "Halloween (1978)")):
        for film, keen, cold in ((liked, fan, foe), (other, foe, fan)):
            for_keen, for_cold = today.explain(film, keen), today.explain(film, cold)
            assert for_keen.rank < for_cold.rank
            assert for_keen.predicted_rating > for_cold.predicted_rating


@pytest.mark.parametrize("method", Method)
def test_every_method_answers_a_history_of_new_films_alone(today, method):
    picks = today.recommend(liking([LANTERN.id, OBSCURE.id]), method=method, top="all")
    assert_sound(picks)
    assert not {LANTERN.title, OBSCURE.title} & set(titles(picks))


def test_stars_follow_imdbs_rating(today):
    year = NEW_YEARS[-1]
    grand, fair, poor = (
        today.explain(f"{standing} Drama of {year}", MINE) for standing in ("Grand", "Fair", "Poor")
    )
    assert grand.predicted_rating > fair.predicted_rating > poor.predicted_rating + 0.5
    assert grand.rank < fair.rank < poor.rank


def test_similar_goes_from_new_to_old_and_back(today):
    found = {row.title: row for row in today.similar(LANTERN.title, top=5)}
    assert found.keys() == BY_ANN | {KITE.title}
    assert all(row.shares.startswith("director: Ann") for row in found.values())
    assert LANTERN.title in titles(today.similar("My Neighbor Totoro"))


def test_explain_agrees_with_the_list(today):
    pick = next(pick for pick in today.recommend(ANN_FAN) if pick.imdb_id == LANTERN.id)
    told = today.explain(LANTERN.title, ANN_FAN)
    assert vars(pick).items() <= vars(told).items()
    assert told.raised_by
    assert set(titles(told.raised_by)) <= BY_ANN


def test_a_watchlist_of_new_films_is_ranked(today, tmp_path):
    wished = pd.DataFrame({"imdb_id": [OBSCURE.id, CELLAR.id, KITE.id]})
    wished.to_csv(tmp_path / "watchlist.csv", index=False)
    ANN_FAN.to_csv(tmp_path / "ratings.csv", index=False)
    picks = today.recommend(tmp_path, watchlist="only")
    assert_sound(picks)
    assert titles(picks) == [KITE.title, CELLAR.title, OBSCURE.title]
    assert all(pick.watchlist for pick in picks)


def test_a_group_is_offered_new_films_that_none_of_them_has_seen(today):
    picks = {pick.title: pick for pick in today.recommend(ANN_FAN, friends=[liking([KITE.id])])}
    assert_sound(picks.values())
    assert KITE.title not in picks
    assert min(picks[LANTERN.title].friend_ratings.values()) > 4


def test_rate_asks_about_old_and_new_films(today):
    scorer, asked = today.workspace.scorer, []
    askable = np.ones(scorer.catalog.known, bool)
    for _ in range(12):
        asked.append(next_question(scorer, asked[::2], asked[1::2], askable))
        askable[asked[-1]] = False
    new = [scorer.catalog.titles[film] for film in asked if film >= scorer.catalog.covered]
    assert 3 <= len(new) <= 6
    assert not any(title.startswith("Poor") for title in new)


@pytest.mark.parametrize("dated", [False, True])
def test_someone_who_watches_only_old_films_is_not_handed_new_ones(today, dated):
    mine = liking(best_known(today, range(1930, 1970), 60))
    if dated:
        mine["date"] = pd.date_range(end=f"{NEW_YEARS[-1]}-12-01", periods=60, freq="20D")
    assert measured(new_share(today.recommend(mine))) < 0.1


def test_someone_who_watches_new_films_is_handed_more(today):
    mine = best_known(today, range(2005, 2016), 45) + best_known(today, NEW_YEARS[:-2], 15)
    assert measured(new_share(today.recommend(liking(mine)))) >= 0.2


@pytest.mark.parametrize("film", [LANTERN.id, OBSCURE.id, "tt0113497"])
@pytest.mark.parametrize("discover", [False, True])
def test_a_pool_of_one_film(today, film, discover):
    among = pd.DataFrame({"imdb_id": [film]})
    [pick] = today.recommend(MINE, like=KITE.id, among=among, discover=discover, friends=[ANN_FAN])
    assert_sound([pick])
    assert pick.imdb_id == today.similar("Heat", among=among)[0].imdb_id == film


def test_without_votes_new_films_count_but_are_offered_only_on_request(starter, tmp_path):
    recommender = Recommender(tmp_path / "home")
    recommender.ingest(imdb=write_today(tmp_path / "imdb", starter.dataset, ["title.ratings"]))
    picks = recommender.recommend(liking([LANTERN.id]), top=25)
    assert_sound(picks)
    assert not new_share(picks)
    assert BY_ANN & set(titles(recommender.recommend(like=LANTERN.id, top=10)))
    fan, foe = (recommender.explain("Spirited Away", liking([LANTERN.id], one)) for one in (5, 1))
    assert fan.predicted_rating > foe.predicted_rating
    assert fan.rank < foe.rank
    assert_sound([recommender.explain(KITE.id, ANN_FAN)])


def test_a_version_1_model_answers_with_imdbs_films_too(starter, tmp_path):
    recommender = Recommender(tmp_path / "home")
    recommender.home.models.mkdir(parents=True)
    shutil.copy(ROOT / "tests" / "data" / "formats" / "model-1.pkl.xz", recommender.home.model)
    mine = pd.DataFrame({"movieId": range(22, 50, 3), "rating": 5})
    for method in ("blend", "rbm", "user-knn"):
        picks = recommender.recommend(mine, method=method, top=5, years="1987-")
        assert_sound(picks)
        assert [pick.movie_id % 3 for pick in picks] == [1] * 5
    recommender.ingest(imdb=write_today(tmp_path / "imdb", starter.dataset))
    assert_sound(recommender.recommend(mine, years=f"{NEW_YEARS[0]}-"))
    assert titles(recommender.similar(LANTERN.title, top=5)).count(KITE.title) == 1
