"""`like=` means more in this vein."""

import numpy as np
import pytest

from tests.families import FAMILIES, families
from tests.support import EXPORTS, liking, measured
from tests.today import BY_ANN, KITE, LANTERN

TOTORO, HALLOWEEN = "My Neighbor Totoro", "Halloween (1978)"
DIARY = EXPORTS / "letterboxd-ratings.csv"


def having(genre, picks):
    return sum(genre in pick.genres for pick in picks)


@pytest.fixture(params=["first_day", "today"])
def recommender(request):
    return request.getfixturevalue(request.param)


@pytest.mark.parametrize("export", [None, DIARY])
def test_one_film_sets_the_direction(recommender, export):
    picks = recommender.recommend(export, like=TOTORO, top=10)
    assert having("Animation", picks) >= 8
    assert sum(pick.title in FAMILIES["Ghibli"].split("; ") for pick in picks) >= 5
    assert having("Horror", recommender.recommend(export, like=HALLOWEEN, top=10)) >= 8


@pytest.mark.parametrize("export", [None, DIARY])
def test_two_unlike_films_each_get_a_share(recommender, export):
    picks = recommender.recommend(export, like=[TOTORO, HALLOWEEN], top=10)
    assert min(having("Animation", picks), having("Horror", picks)) >= 4


def test_a_new_film_sets_the_direction_too(today):
    picks = today.recommend(like=LANTERN.title, top=10)
    assert BY_ANN | {KITE.title} <= {pick.title for pick in picks}


def test_on_top_of_an_export_the_list_is_still_that_persons(first_day):
    def ranks(stars):
        mine = liking(["Scream", "Scream 2", "The Exorcist", "The Shining", "Psycho (1960)"], stars)
        picks = first_day.recommend(mine, like=HALLOWEEN, top="all")
        assert "Scream" not in {pick.title for pick in picks}
        return next(pick.rank for pick in picks if pick.title == "Scream 3")

    assert ranks([5, 5, 1, 1, 1]) < ranks([1, 1, 5, 5, 5])


def test_the_floor_for_one_film(first_day):
    """The share of ten picks that are of its family, which has nine other films at most."""
    catalog, shares = first_day.workspace.catalog, []
    for family in families(first_day.workspace):
        kin = catalog.movie_ids[family].tolist()
        for film in kin:
            picks = first_day.recommend(like=f"id:{film}", top=10)
            shares.append(np.mean([pick.movie_id in kin for pick in picks]))
    assert measured(np.mean(shares)) > 0.38
