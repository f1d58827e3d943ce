"""Training that first sets a few people aside, to learn how well it went."""

from typing import NamedTuple

import numpy as np

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset
from movierec.datasets.tally import Report
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import ask_model, hold_out
from movierec.models.methods import Method
from movierec.models.model import Model
from movierec.ranking.lists import Ordering
from movierec.training.cuts import Situation, cut
from movierec.training.pipeline import Training

TESTED_SHARE, MOST_TESTED = 0.06, 300


class Checked(NamedTuple):
    model: Model
    people: int
    ndcg: float | None
    most_liked_ndcg: float | None


def train_and_check(
    dataset: Dataset, details: Catalog, config: Config, seed: int, report: Report
) -> Checked:
    """The people set aside join the model only after they have been tested on."""
    rng = np.random.default_rng(seed)
    rest, people = hold_out(dataset, TESTED_SHARE, MOST_TESTED, rng)
    training = Training(rest, details, config, seed, report)
    del rest
    cuts = [cut(history, Situation.UNDATED, rng) for history in people]
    ours, most_liked = (
        interval(Marks(cuts, ask_model(training.model, Ordering(method), cuts)).ndcg)[0]
        for method in (Method.BLEND, Method.POPULAR)
    )
    return Checked(training.extended(dataset), len(people), ours, most_liked)
