"""Reasons that a film lover accepts, and that stay true."""

import re

import numpy as np
import pandas as pd

from movierec.api.answers import Request, lists_together
from movierec.api.rows import Notes
from movierec.profiles.history import history_of
from movierec.ranking.filters import Filters
from tests.families import families
from tests.support import MINE, liking, measured
from tests.today import ATTIC, NEW_YEARS


def test_of_many_liked_films_the_related_one_is_named(first_day):
    mine = liking(["Casino Royale (2006)", "Skyfall", "Toy Story", "Spirited Away", "The Shining"])
    assert first_day.explain("Toy Story 2", mine).reason.startswith(
        "Because of Toy Story (same series)"
    )
    told = first_day.explain("Princess Mononoke", mine)
    assert told.reason.startswith("Because of Spirited Away")
    assert told.because_imdb_ids == ["tt0245429"]


def test_no_film_is_named_rather_than_an_odd_or_a_disliked_one(first_day):
    bond = liking(["Casino Royale (2006)", "Skyfall"])
    assert not first_day.explain("Toy Story", bond).because_imdb_ids
    assert not first_day.explain("Big Fish", liking(["Big Daddy", "Fish Tank"])).because_imdb_ids
    assert not first_day.explain(
        "Toy Story 2", liking(["Toy Story", "Heat"], [1, 5])
    ).because_imdb_ids


def test_a_genre_that_was_asked_for_is_no_reason(first_day):
    def reasons(**filters):
        return "\n".join(pick.reason for pick in first_day.recommend(MINE, top=200, **filters))

    assert re.search(r"\baction\b", reasons())
    assert not re.search(r"\baction\b", reasons(genres="Action"))


def test_a_named_film_shares_more_than_one_broad_genre(first_day):
    reasons = [pick.reason for pick in first_day.recommend(MINE, top=500) if pick.because_imdb_ids]
    assert all(
        re.search(r"\((same series|also .*|liked by the same people)\)", one) for one in reasons
    )
    lone = set(re.findall(r"\(also ([\w-]+)\)", "\n".join(reasons)))
    assert "war" in lone
    assert not lone & {"action", "adventure", "comedy", "crime", "drama", "romance", "thriller"}


def test_a_new_film_unlike_any_of_yours_is_explained_by_its_cast_and_acclaim(today):
    fan, foe = (today.explain(ATTIC.id, liking(["Babe", "Big"], [one, 4])) for one in (5, 1))
    assert fan.reason.startswith("With Ève Five, whom you have liked before")
    assert not fan.because_imdb_ids
    assert "Ève" not in foe.reason
    year = NEW_YEARS[0]
    grand, poor = (
        today.explain(f"{one} Western of {year}", liking(["Babe"])) for one in ("Grand", "Poor")
    )
    assert grand.reason == f"One of the best-known films of {year}, rated 7.9 on IMDb"
    assert poor.reason.startswith("A long shot")


def test_counts_that_argue_against_a_pick_are_left_out(first_day):
    reasons = "\n".join(pick.reason for pick in first_day.recommend(MINE, top=1500))
    counts = np.array(re.findall(r"(\d+) of (\d+) like-minded", reasons), int)
    assert len(counts) > 10
    assert (counts[:, 0] / counts[:, 1]).min() >= 0.2
    assert min(map(int, re.findall(r"Loved by (\d+)", reasons))) >= 5


def test_a_film_that_the_reason_names_is_never_said_to_lower_the_pick(starter):
    named = lowering = 0
    for user in range(0, 600, 30):
        history = history_of(starter.dataset.ratings, user)
        lists = lists_together(starter, [history], Request(Filters()), Notes())
        films = lists.ranked(0, 10)
        for film, reason in zip(films, lists.reasons([films])[0], strict=True):
            lowered_by = {influence.film for influence in lists.influences(0, film, -1)}
            assert not lowered_by & set(reason.films)
            named, lowering = named + len(reason.films), lowering + len(lowered_by)
    assert min(named, lowering) > 50


def test_the_floor_for_reasons(first_day):
    """Someone likes every other film of each family, and is told of the rest."""
    catalog, kin = first_day.workspace.catalog, families(first_day.workspace)
    family_of = {
        f"tt{catalog.imdb_ids[film]:07}": at for at, some in enumerate(kin) for film in some
    }
    liked, others = list(family_of)[::2], list(family_of)[1::2]
    picks = first_day.recommend(liking(liked), among=pd.DataFrame({"imdb_id": others}), top="all")
    related = [
        family_of[source] == family_of[pick.imdb_id]
        for pick in picks
        for source in pick.because_imdb_ids
    ]
    assert measured(np.mean(related)) > 0.95
    assert measured(np.mean([bool(pick.because_imdb_ids) for pick in picks])) > 0.9
