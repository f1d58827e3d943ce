import numpy as np
import pytest

from movierec.evaluation.comparison import compare
from movierec.evaluation.metrics import results
from movierec.evaluation.trial import Answer, hold_out
from movierec.profiles.history import History
from movierec.training.splits import Situation, Split, returning_splits, split


def history(ratings, times=None):
    films = np.array(list(ratings))
    stars = np.array(list(ratings.values()), np.float32)
    return History(films, stars, np.zeros_like(films) if times is None else np.array(times))


def test_figures_worked_out_by_hand(starter):
    splits = [
        Split(history({0: 5}), history({1: 5, 2: 4, 3: 1})),
        Split(history({0: 5}), history({4: 2})),
    ]
    stars = np.array([4, 4, 4]), np.array([2])
    answers = {
        "good": [Answer(np.array([1, 2]), stars[0]), Answer(np.array([9]), stars[1])],
        "poor": [Answer(np.array([3, 1]), stars[0]), Answer(np.array([4]), stars[1])],
    }
    good, poor, *_ = results("next", splits, np.arange(2), answers, "good", starter.scorer)
    second_place = 1 / np.log2(3)
    assert (good.ndcg, good.recall, good.dislikes_per_like) == (1, 1, 0)
    assert poor.ndcg == pytest.approx(second_place / (1 + second_place), abs=1e-4)
    assert poor.difference == pytest.approx(poor.ndcg - 1, abs=1e-4)
    assert (poor.recall, poor.dislikes_per_like, poor.mae) == (0.5, 2, 1)
    assert poor.rmse == pytest.approx(np.sqrt(10 / 4), abs=1e-4)


def test_next_hides_the_latest_ratings_and_the_others_hide_the_dates():
    whole, rng = history(dict.fromkeys(range(20), 4), range(20, 0, -1)), np.random.default_rng(0)
    assert split(whole, Situation.NEXT, rng).hidden.films.tolist() == [0, 1, 2, 3]
    for situation, size in ((Situation.UNDATED, 16), (Situation.NEWCOMER, 10)):
        shown, hidden, _ = split(whole, situation, rng)
        assert (len(shown), len(hidden), shown.times.any()) == (size, 20 - size, False)


def test_returning_shows_the_years_before_and_hides_that_years_older_films():
    days = ["2000-06-01"] * 10 + ["2003-02-01", "2003-12-31", "2003-03-01", "2004-01-01"]
    times = np.array(days, "datetime64[s]").astype(int)
    whole = history(dict.fromkeys(range(13), 4) | {13: 1}, times)
    years = np.array([1990] * 12 + [2003, 1990])
    [(shown, hidden, year)] = returning_splits(whole, years, months=12)
    assert (shown.films.tolist(), hidden.films.tolist(), year) == ([*range(10)], [10, 11], 2003)


def test_someone_who_returned_for_many_years_counts_once(starter):
    splits = [Split(history({0: 5}), history({1: 5}))] * 4
    answers = {"one": [Answer(np.array([film]), None) for film in (1, 1, 1, 2)]}
    first, *_ = results("returning", splits, np.array([0, 0, 0, 1]), answers, "one", starter.scorer)
    assert (first.people, first.ndcg) == (2, 0.5)


def test_nothing_of_a_held_out_person_is_left(starter):
    whole = starter.dataset
    rest, people = hold_out(whole, 0.5, 1000, np.random.default_rng(0))
    assert len(rest.ratings) + len(people) == len(whole.ratings)
    assert rest.listing.counts.sum() == len(whole.ratings.times) - sum(map(len, people))
    assert 0 < len(rest.tags.films) < len(whole.tags.films)
    assert np.isin(rest.tags.user_ids, rest.ratings.user_ids).all()


def test_differences_are_from_the_blend_where_the_chosen_baseline_has_no_answer(starter):
    def undated_only(splits):
        return {} if splits[0].year else {"svd": [Answer(np.array([0]), None) for _ in splits]}

    year = 365 * 86_400
    person = history(dict.fromkeys(range(20), 5), [30 * year] * 15 + [33 * year] * 5)
    found = compare(starter.scorer, [person], "svd", np.random.default_rng(0), [undated_only])
    assert {rows[0].situation: rows[0].against for rows in found} == {
        "returning": "blend",
        "next": "svd",
        "undated": "svd",
        "newcomer": "svd",
    }
