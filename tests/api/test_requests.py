import pandas
import pytest

from movierec import Recommender, UsageError
from tests.support import MINE


@pytest.fixture(scope="module")
def recommender(starter):
    return Recommender(starter.home.root)


@pytest.mark.parametrize(
    ("day", "last"), [("2010-01-01", 2009), ("2010-11-30", 2009), ("2010-12-31", 2010)]
)
def test_a_past_days_own_year_is_out_only_at_its_end(recommender, day, last):
    picks = recommender.recommend(MINE, as_of=day, years="2009-", top=100)
    assert max(pick.year for pick in picks) == last


def test_among_names_each_film_that_is_not_ranked_and_why(recommender):
    titles = ["Heat (1995)", "Zzqqzz (1999)", "Alien (1979)", "Fargo (1996)", "Casino (1995)"]
    picks = recommender.recommend(
        like="id:6", among=pandas.DataFrame({"title": titles}), years="90s"
    )
    assert {pick.title for pick in picks} == {"Fargo", "Casino"}
    notes = "\n".join(picks.notes)
    assert 'catalogue: "Zzqqzz (1999)"' in notes
    assert "`years=1990-1999`: Alien (1979)." in notes
    assert "already seen: Heat (1995)." in notes


def test_results_are_columns_and_a_replay_has_no_fitted_baseline(recommender):
    table = pandas.DataFrame(recommender.evaluate(MINE, against="bayesian"))
    assert (table[table.method == "bayesian"].difference == 0).all()
    assert table.liked.between(0, 10).all()
    with pytest.raises(UsageError, match="takes one of"):
        recommender.evaluate(MINE, against="ease")
