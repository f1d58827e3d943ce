"""Which rankers a model gets, and who may test them."""

import numpy as np
import pytest
from msgspec.structs import replace

from movierec import Recommender
from movierec.datasets.movielens import read_movielens
from movierec.training import pipeline
from movierec.training.pipeline import may_borrow
from tests.groups import write_groups
from tests.support import need


class Started(Exception):
    pass


def test_the_packaged_rankers_know_their_people_under_any_user_id(starter, tmp_path):
    few = starter.dataset.of(np.array([3, 200]))
    renumbered = replace(few, ratings=replace(few.ratings, user_ids=np.array([9001, 9002])))
    assert not may_borrow(starter.dataset)
    assert not may_borrow(renumbered)
    assert may_borrow(read_movielens(write_groups(tmp_path / "groups")).dataset)


@pytest.mark.parametrize("command", ["train", "evaluate"])
def test_on_the_starter_data_nothing_is_borrowed_to_test_with(tmp_path, monkeypatch, command):
    """test_floor.py has the rest: such a training then uses no packaged ranker."""
    need("surprise")

    def start(self, dataset, catalog, config, seed, report=None, borrow=True):
        raise Started(borrow)

    monkeypatch.setattr(pipeline.Training, "__init__", start)
    with pytest.raises(Started, match="False"):
        getattr(Recommender(tmp_path), command)()
