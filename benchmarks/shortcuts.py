"""What the shortcuts of full size cost, switched on for smaller data in the same proportion.

    python benchmarks/shortcuts.py ML_1M_FOLDER

A fifth of the people is held out, and both models are asked about the same cuts.
"""

import argparse
from pathlib import Path

import numpy as np

from movierec.config import Config
from movierec.datasets.details import Details
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import ask_model, hold_out
from movierec.ranking.lists import Style
from movierec.training.cuts import Situation, cut
from movierec.training.experts import LIMITS, Limits
from movierec.training.pipeline import Training

FULL_RATINGS, FULL_PEOPLE = 33_832_162, 330_975
CORE_SHARE = 0.98  # of the ratings, that the core films hold at full size


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    rng = np.random.default_rng(0)
    everyone = read_movielens(parser.parse_args().movielens).dataset
    dataset, people = hold_out(everyone, 0.2, 2000, rng)
    counts = np.sort(dataset.catalog.counts)[::-1]
    core = int(np.searchsorted(counts.cumsum(), CORE_SHARE * counts.sum()))
    scaled = Limits(
        core_films=core,
        ridge_links=LIMITS.ridge_links * core // LIMITS.core_films,
        follow_links=LIMITS.follow_links * core // LIMITS.core_films,
        pool_ratings=LIMITS.pool_ratings * int(counts.sum()) // FULL_RATINGS,
        rbm_rows=LIMITS.rbm_rows * len(dataset.ratings) // FULL_PEOPLE,
    )
    print(scaled)
    situations = Situation.UNDATED, Situation.NEWCOMER
    cuts = {situation: [cut(one, situation, rng) for one in people] for situation in situations}

    def ndcg(limits: Limits) -> dict[Situation, np.ndarray]:
        details = Details.none(dataset.catalog)
        model = Training(dataset, details, Config(), 0, limits=limits).extended(dataset)
        return {
            name: Marks(some, ask_model(model, Style(), some)).ndcg for name, some in cuts.items()
        }

    whole, cut_short = ndcg(LIMITS), ndcg(scaled)
    for situation in situations:
        usual = np.nanmean(whole[situation])
        mean, low, high = interval((cut_short[situation] - whole[situation]) / usual)
        print(f"{situation}: {usual:.3f} without; {mean:+.1%} ({low:+.1%} to {high:+.1%}) with")


if __name__ == "__main__":
    main()
