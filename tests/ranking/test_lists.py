"""What holds for any person and any method, on the starter model."""

from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from movierec.api.answers import Request, lists_together
from movierec.api.rows import Notes
from movierec.arrays import top_k
from movierec.models.blend import Method
from movierec.profiles.history import History, history_of
from movierec.ranking.filters import Filters

GENRES = st.lists(st.sampled_from(["Drama", "Comedy", "Action", "Crime"]), max_size=2).map(tuple)
RATINGS = st.dictionaries(
    st.integers(0, 9000),
    st.tuples(st.sampled_from([0.5, 1, 2.5, 3, 4, 5, np.nan]), st.integers(0, 3)),
    min_size=1,
    max_size=40,
)


def person(ratings):
    """From films to stars."""
    films = np.array(sorted(ratings))
    return History(films, np.array([ratings[f] for f in films], np.float32), np.zeros_like(films))


def best(workspace, history, top=25, **options):
    request = Request(options.pop("filters", Filters()), **options)
    return lists_together(workspace, [history], request, Notes()).ranked(0, top)


def has(catalog, genre):
    return catalog.genres[:, catalog.genre_names.index(genre)]


def best_known(catalog, genre, count):
    return top_k(catalog.counts * has(catalog, genre), count).tolist()


@settings(derandomize=True, database=None, deadline=None, max_examples=60)
@given(RATINGS, st.sampled_from(Method), GENRES, st.integers(1930, 2005), st.booleans())
def test_any_list(starter, ratings, method, genres, year, discover):
    catalog, films = starter.catalog, np.array(sorted(ratings))
    stars, times = np.array([ratings[film] for film in films]).T
    history = History(films, stars.astype(np.float32), times.astype(int))
    stoplist = partial(starter.stopped, ["the"])
    filters = Filters(genres, exclude_genres=("War",), years=(year, 2016), stoplist=stoplist)
    lists = lists_together(starter, [history], Request(filters, method, discover), Notes())
    ranked = lists.ranked(0)

    assert sorted(ranked) == np.flatnonzero(lists.allowed[0]).tolist()
    assert lists.ranked(0, 10).tolist() == ranked[:10].tolist()
    assert not set(ranked) & set(films)
    assert all(has(catalog, genre)[ranked].all() for genre in genres)
    assert not has(catalog, "War")[ranked].any()
    assert (catalog.years[ranked] >= year).all()
    assert not any("the" in catalog.titles[film].lower().split() for film in ranked)
    low, high = lists.star_range(0, ranked)
    predicted, *others, _ = lists.estimates(0, ranked)
    assert all(((one >= 0.5) & (one <= 5)).all() for one in (low, high, predicted, *others))
    assert ((low <= predicted) & (predicted <= high)).all()


def test_opposite_tastes_get_different_lists(starter):
    catalog = starter.catalog
    horror, romance = best_known(catalog, "Horror", 12), best_known(catalog, "Romance", 12)
    scared = best(starter, person(dict.fromkeys(horror, 5) | dict.fromkeys(romance, 1)))
    smitten = best(starter, person(dict.fromkeys(horror, 1) | dict.fromkeys(romance, 5)))
    assert len(set(scared) & set(smitten)) <= 8
    assert has(catalog, "Horror")[scared].sum() >= has(catalog, "Horror")[smitten].sum() + 3
    assert has(catalog, "Romance")[smitten].sum() >= has(catalog, "Romance")[scared].sum() + 3


@pytest.mark.parametrize("genre", ["Horror", "Animation", "Sci-Fi"])
def test_low_ratings_push_similar_films_down(starter, genre):
    catalog, base = starter.catalog, dict.fromkeys(best_known(starter.catalog, "Crime", 15), 4.5)
    disliked = best_known(catalog, genre, 6)
    similar = np.setdiff1d(best_known(catalog, genre, 26), [*disliked, *base])

    def typical_rank(ratings):
        return np.median(np.flatnonzero(np.isin(best(starter, person(ratings), None), similar)))

    assert typical_rank(base | dict.fromkeys(disliked, 1)) > typical_rank(base)


@pytest.mark.parametrize(("count", "stars"), [(1, 5), (1, 1), (10, 1), (10, 3), (10, np.nan)])
def test_a_thin_history_gets_well_liked_films(starter, count, stars):
    catalog = starter.catalog
    films = best(starter, person(dict.fromkeys(best_known(catalog, "Horror", count), stars)), 10)
    assert starter.model.base.stats.averages[films].mean() > 3.7
    assert np.median(catalog.counts[films]) > 60
    assert stars != 1 or has(catalog, "Horror")[films].sum() <= 1


def test_stars_follow_the_persons_generosity(starter):
    films = best_known(starter.catalog, "Drama", 40)

    def typical_stars(given):
        lists = lists_together(
            starter, [person(dict.fromkeys(films[:20], given))], Request(Filters()), Notes()
        )
        return lists.stars(0, np.array(films[20:])).mean()

    assert typical_stars(2) == pytest.approx(2, abs=0.35)
    assert typical_stars(5) == pytest.approx(5, abs=0.35)


def test_a_series_is_in_order_and_does_not_crowd(starter):
    series = starter.scorer.descriptors.series
    for user in range(0, 600, 20):
        films = best(starter, history_of(starter.dataset.ratings, user), None)
        members = films[series.numbers[films] >= 0]
        members = members[np.argsort(series.numbers[members], kind="stable")]
        same_series = np.diff(series.numbers[members]) == 0
        assert (np.diff(series.places[members])[same_series] > 0).all()
        numbers = series.numbers[films[:10]]
        assert np.bincount(numbers[numbers >= 0], minlength=1).max() <= 2


def test_discoveries_are_far_less_known(starter):
    counts = starter.catalog.counts
    for user in range(0, 600, 60):
        history = history_of(starter.dataset.ratings, user)
        usual, found = best(starter, history), best(starter, history, discover=True)
        assert np.median(counts[found]) <= np.median(counts[usual]) / 2
