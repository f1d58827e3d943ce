"""What the shortcuts of full size cost, switched on for smaller data in the same proportion.

    python benchmarks/shortcuts.py ML_1M_FOLDER

For each seed a fifth of the people is held out, and asked about the same cuts by a model with no
limits, and by one with those of full size. A third also has fewer taste groups, in proportion to
the people, although their number does not grow between ML-1M and full size.
"""

import argparse
from pathlib import Path

import numpy as np
from movierec.training.experts import LIMITS, Limits
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import ask_model, hold_out
from movierec.ranking.lists import Ordering
from movierec.training.pipeline import Training
from movierec.training.splits import Situation, cut

FULL_RATINGS, FULL_PEOPLE = 33_832_162, 330_975
CORE_SHARE = 0.98  # of the ratings, that the core films hold at full size
ENDLESS = 10**9
UNBOUNDED = Limits(
    core_films=ENDLESS,
    ridge_share=1,
    follow_links=ENDLESS,
    pool_ratings=ENDLESS,
    rbm_rows=ENDLESS,
    groups=ENDLESS,
)
SITUATIONS = Situation.UNDATED, Situation.NEWCOMER
CUTS_A_PERSON = 3


def in_proportion(dataset: Dataset) -> Limits:
    counts = np.sort(dataset.listing.counts)[::-1]
    core = int(np.searchsorted(counts.cumsum(), CORE_SHARE * counts.sum()))
    return Limits(
        core_films=core,
        fewest_ridge_links=1,
        follow_links=LIMITS.follow_links * core // LIMITS.core_films,
        pool_ratings=LIMITS.pool_ratings * int(counts.sum()) // FULL_RATINGS,
        rbm_rows=LIMITS.rbm_rows * len(dataset.ratings) // FULL_PEOPLE,
    )


def trial(everyone: Dataset, seed: int) -> np.ndarray:
    """nDCG@10, as the three models × situations × people."""
    rng = np.random.default_rng(seed)
    dataset, people = hold_out(everyone, 0.2, 2000, rng)
    cuts = [[cut(one, name, rng) for one in people * CUTS_A_PERSON] for name in SITUATIONS]

    def ndcg(limits: Limits) -> np.ndarray:
        details = Catalog.of(dataset.listing)
        model = Training(dataset, details, Config(), seed, limits=limits).extended(dataset)
        marks = [Marks(some, ask_model(model, Ordering(), some)).ndcg for some in cuts]
        by_cut = np.ma.masked_invalid(marks).reshape(len(SITUATIONS), CUTS_A_PERSON, -1)
        return by_cut.mean(axis=1).filled(np.nan)

    bounds = in_proportion(dataset)
    print(f"seed {seed}: {bounds}", flush=True)
    fewer = replace(bounds, groups=max(LIMITS.groups * len(dataset.ratings) // FULL_PEOPLE, 1))
    return np.array([ndcg(UNBOUNDED), ndcg(bounds), ndcg(fewer)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    parser.add_argument("--seeds", type=int, nargs="+", default=[1, 2])
    arguments = parser.parse_args()
    everyone = read_movielens(arguments.movielens).dataset
    results = np.concatenate([trial(everyone, seed) for seed in arguments.seeds], axis=-1)
    for situation, whole, *others in zip(SITUATIONS, *results, strict=True):
        usual = np.nanmean(whole)
        print(f"{situation}: {usual:.3f} without limits")
        for name, bounded in zip(("with them", "and fewer groups"), others, strict=True):
            mean, low, high = interval((bounded - whole) / usual)
            print(f"  {name}: {mean:+.1%} ({low:+.1%} to {high:+.1%})")


if __name__ == "__main__":
    main()
