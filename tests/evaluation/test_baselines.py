import numpy as np
import pandas as pd

from movierec.catalog.films import Catalog
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.trial import hold_out
from movierec.training.splits import Situation, split
from tests.groups import write_groups
from tests.support import need


def test_ratings_that_never_vary_leave_out_only_surprises_knn(tmp_path):
    need("surprise")
    from movierec.evaluation.baselines import ask_surprise

    path = write_groups(tmp_path / "groups") / "ratings.csv"
    pd.read_csv(path).assign(rating=4).to_csv(path, index=False)
    rng = np.random.default_rng(0)
    dataset, people = hold_out(read_movielens(path.parent).dataset, 0.2, 5, rng)
    splits = [split(person, Situation.UNDATED, rng) for person in people]
    answers = ask_surprise(dataset, Catalog.of(dataset.listing), rng, splits)
    assert list(answers) == ["surprise-svd"]
    stars = np.concatenate([answer.stars for answer in answers["surprise-svd"]])
    np.testing.assert_allclose(stars, 4, atol=0.5)
