"""Which rankers a model gets, and who may test them."""

import numpy as np
import pandas as pd
import pytest

from movierec import MovierecError, Recommender
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.trial import may_borrow
from movierec.profiles.history import histories_of, history_of
from movierec.training import pipeline
from tests.groups import QUICK, films_of, group_of, write_groups, write_person
from tests.support import need
from tests.today import KITE, LANTERN, write_today


class Started(Exception):
    pass


def test_too_few_people_leave_the_ranking_to_the_packaged_rankers(training):
    assert not Recommender(training[0]).workspace.model.rankers


def test_enough_people_teach_every_ranker(movierec, tmp_path, monkeypatch):
    """As at full size, where the blend and the ranker for returning people share the say."""
    monkeypatch.setattr(pipeline, "ENOUGH_PEOPLE", 20)
    monkeypatch.setattr(pipeline, "ENOUGH_RETURNING", 10)
    monkeypatch.setattr("movierec.training.ranker.STEPS", 150)
    movierec.write("config/movierec.yaml", QUICK)
    recommender, folder = Recommender(movierec.home), write_groups(tmp_path / "groups")
    recommender.ingest(folder, imdb=write_today(tmp_path / "imdb", read_movielens(folder).dataset))
    recommender.train()
    assert recommender.workspace.model.rankers.keys() == {"blend", "rbm", "returning"}
    person = write_person(tmp_path / "me.csv", dict.fromkeys(films_of(1)[::4], 5))
    for method in ("blend", "rbm"):
        picks = recommender.recommend(person, method=method, years="-2009", top=15)
        assert [group_of(pick.movie_id) for pick in picks] == [1] * 15
    assert recommender.recommend(like=LANTERN.id)[0].title == KITE.title


def test_the_packaged_rankers_know_their_own_people(starter, tmp_path):
    for history in histories_of(starter.dataset.ratings, np.arange(0, 500, 50)):
        assert not may_borrow(starter.catalog, [history])
    groups = read_movielens(write_groups(tmp_path / "groups")).dataset
    assert may_borrow(groups.listing, histories_of(groups.ratings, np.arange(len(groups.ratings))))


def test_nor_is_one_of_them_replayed_with_a_model_that_never_saw_them(first_day, monkeypatch):
    monkeypatch.setattr("movierec.api.fitting.learned_from", lambda *_: False)
    dataset = first_day.workspace.dataset
    theirs = history_of(dataset.ratings, 3)
    films = dataset.listing.movie_ids[theirs.films]
    export = pd.DataFrame({"movieId": films, "rating": theirs.stars, "timestamp": theirs.times})
    with pytest.raises(MovierecError, match="trained on this person"):
        first_day.evaluate(export)


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_on_the_starter_data_nothing_is_borrowed_to_test_with(tmp_path, monkeypatch, command):
    """test_floor.py has the rest: such a training then uses no packaged ranker."""
    need("surprise")

    def start(self, dataset, catalog, config, seed, report=None, borrow=True, quick=False):
        raise Started(borrow)

    monkeypatch.setattr(pipeline.Training, "__init__", start)
    with pytest.raises(Started, match="False"):
        getattr(Recommender(tmp_path), command)()
