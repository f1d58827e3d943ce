import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movierec.catalog.series import Series
from movierec.profiles.history import history_of
from movierec.ranking.lists import Lists, Ordering
from movierec.ranking.sequels import YIELD, SeriesOrder
from tests.support import MINE, liking

RINGS = ["The Fellowship of the Ring", "The Two Towers", "The Return of the King"]


@pytest.mark.parametrize("home", ["first_day", "today"])
@pytest.mark.parametrize(
    "asked",
    [
        {"ratings": liking(["Gladiator (2000)", "Batman Begins"])},
        {"like": "Gladiator (2000)"},
        {"like": "Gladiator (2000)", "friends": [liking(["The Dark Knight"])]},
    ],
)
def test_the_return_of_the_king_is_never_above_the_two_towers(request, home, asked):
    picks = request.getfixturevalue(home).recommend(**asked, top="all", years="2001-2003")
    parts = [pick.title.partition("The Lord of the Rings: ")[2] for pick in picks]
    assert list(filter(None, parts)) == RINGS


def test_a_sequel_is_not_buried_for_an_unseen_first_film(starter):
    """It gives way only to films of a series, and still comes within a few pages."""
    pool, sequels = np.arange(starter.catalog.known), 0
    for user in range(0, 600, 20):
        history = history_of(starter.dataset.ratings, user)
        allowed = ~starter.catalog.with_twins(history.films)[None]
        free, ordered = (
            Lists(starter.scorer, [history], pool, allowed, Ordering(series_order=rule)).ranked(0)
            for rule in (False, True)
        )
        assert np.isin(free[:10], ordered[:100]).all()
        sequels += np.count_nonzero(starter.scorer.descriptors.series.places[free[:10]] > 0)
    assert sequels > 10


def test_in_a_vein_only_the_liked_films_series_lifts_its_earlier_films():
    pool, scores = np.arange(6), np.array([-9, -8, 0, -9, 0, 0], np.float32)
    order = SeriesOrder(Series(pool // 3, pool % 3), pool, steering=np.array([5]))
    raised = order.raised(scores, pool < 5)
    assert raised[3] > raised[4] > -1
    assert -8.9 > raised[0] > raised[1] > raised[2]


def test_a_list_that_a_person_gives_is_not_put_in_order(first_day):
    among = liking(["The Road Warrior", "Mad Max Beyond Thunderdome", "Mad Max: Fury Road"])
    picks = first_day.recommend(MINE, among=among[["title"]])
    assert picks[-1].title == "Mad Max Beyond Thunderdome"


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(st.integers(-1, 3), st.integers(-50, 50), st.booleans()), min_size=1))
def test_each_film_rises_above_those_that_follow_it_which_yield_only_a_little(films):
    numbers, scores, allowed = map(np.array, zip(*films, strict=True))
    pool = np.arange(len(films))
    raised = SeriesOrder(Series(numbers, pool), pool).raised(scores.astype(np.float32), allowed)
    for film in pool:
        later = (
            allowed & allowed[film] & (numbers == numbers[film]) & (numbers >= 0) & (pool > film)
        )
        best = scores[later].max(initial=scores[film])
        assert best - YIELD - 1e-3 < raised[film] < best + 1e-3
        if numbers[film] < 0 or not allowed[film]:
            assert raised[film] == scores[film]
        assert (raised[film] > raised[later]).all()
