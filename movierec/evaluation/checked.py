"""Training that first sets a few people aside, to learn how well it went."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset
from movierec.datasets.tally import Report
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import ask_model, hold_out, may_borrow
from movierec.models.blend import Method
from movierec.models.model import Model
from movierec.training.pipeline import Training
from movierec.training.splits import Situation, split

TESTED_SHARE, MOST_TESTED = 0.06, 300


class Checked(NamedTuple):
    model: Model
    people: int
    ndcg: float | None
    most_liked_ndcg: float | None


def train_and_check(
    dataset: Dataset, catalog: Catalog, config: Config, seed: int, report: Report
) -> Checked:
    """The people set aside join the model only after they have been tested on."""
    rng = np.random.default_rng(seed)
    rest, people = hold_out(dataset, TESTED_SHARE, MOST_TESTED, rng)
    borrow = may_borrow(dataset.listing, people)
    training = Training(rest, catalog, config, seed, report, borrow, quick=True)
    del rest
    splits = [split(history, Situation.UNDATED, rng) for history in people]
    scorer = training.scorer(training.model)
    ours, most_liked = (
        interval(Marks(splits, ask_model(scorer, method, splits)).ndcg)[0]
        for method in (Method.BLEND, Method.POPULAR)
    )
    del scorer
    model = training.extended(dataset)
    rankers = {purpose: model.rankers[purpose] for purpose in sorted(training.taught)}
    return Checked(replace(model, rankers=rankers), len(people), ours, most_liked)
