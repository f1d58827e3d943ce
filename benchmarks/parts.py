"""What each part of the model adds, and what the series rule and --discover cost.

    python benchmarks/parts.py MOVIELENS

Each fifth of the people is held out in turn. A part is left out by fitting the final adjustment
again without its signals; the shortlist stays the same.
"""

import argparse
from collections import defaultdict
from collections.abc import Iterator
from fnmatch import fnmatch
from pathlib import Path
from unittest.mock import patch

import numpy as np
from movierec.models.neighbours import Neighbourhood
from movierec.training.experts import LIMITS, ExpertFitter
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.config import Config, RbmSettings
from movierec.datasets.dataset import Dataset
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import ask_model
from movierec.models.blend import Method
from movierec.models.model import Model
from movierec.models.signals import ADJUSTMENTS, BLEND_SIGNALS
from movierec.profiles.history import histories_of
from movierec.ranking.lists import Ordering
from movierec.training.pipeline import BLEND_UNITS, Training
from movierec.training.ranker import fit_ranker
from movierec.training.splits import Situation, cut

FOLDS = 5
PARTS = {
    "the RBM": ["rbm*"],
    "user KNN": ["neighbours*", "audience"],
    "the taste groups": ["groups"],
    "content KNN": ["content:*"],
    "the ridge model": ["ridge*"],
    "the order of ratings": ["follows:*", "*:recent", "*:latest", "latest_*", "recent_*", "dated"],
    "titles and series": ["titles:*", "*series*", "first_film_unseen"],
    "stars and verdicts": ["stars*", "*:verdict", "like_*", "generosity"],
    "the adjustments": [*ADJUSTMENTS, "*fame*", "*year*", "newer_than_seen"],
}


def variants(dataset: Dataset, rng: np.random.Generator) -> Iterator[tuple[str, Model, Ordering]]:
    details = Catalog.of(dataset.listing)
    training = Training(dataset, details, Config(), seed=0)
    model, lists = training.extended(dataset), training.rehearsal.blend
    yield "blend", model, Ordering()
    yield "blend, without the series rule", model, Ordering(series_order=False)
    yield "blend, with --discover", model, Ordering(discover=True)
    for part, patterns in PARTS.items():
        kept = [not any(fnmatch(name, one) for one in patterns) for name in BLEND_SIGNALS]
        fewer = lists._replace(signals=np.compress(kept, lists.signals, axis=2))
        ranker = fit_ranker(fewer, tuple(np.compress(kept, BLEND_SIGNALS)), BLEND_UNITS, rng)
        yield f"blend, without {part}", replace(model, blend=ranker), Ordering()

    def refitted(config: Config) -> Model:
        fitter = ExpertFitter(dataset, details, config, LIMITS)
        experts, _ = fitter.fit(dataset.ratings, training.tuning, rng, lambda _: None)
        return replace(model, experts=experts)

    rbm = Ordering(Method.RBM)
    yield "rbm", model, rbm
    yield (
        "rbm, without fine-tuning",
        refitted(Config(rbm=RbmSettings(epochs=30, fine_tune_epochs=0))),
        rbm,
    )
    with patch.object(Neighbourhood, "preference", lambda near: 0 * near.seen):
        yield "rbm, without the second visible layer", refitted(Config()), rbm


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    parser.add_argument("--folds", type=int, default=FOLDS, help="how many fifths to test")
    options = parser.parse_args()
    everyone, rng = read_movielens(options.movielens).dataset, np.random.default_rng(0)
    people = rng.permutation(len(everyone.ratings))
    marks = defaultdict(lambda: defaultdict(list))
    for fold in range(options.folds):
        tested = histories_of(everyone.ratings, people[fold::FOLDS])
        cuts = {situation: [cut(one, situation, rng) for one in tested] for situation in Situation}
        for name, model, style in variants(
            everyone.of(np.setdiff1d(people, people[fold::FOLDS])), rng
        ):
            for situation, some in cuts.items():
                marks[name][situation].append(Marks(some, ask_model(model, style, some)))

    def ndcg(name: str, situation: Situation) -> np.ndarray:
        return np.concatenate([one.ndcg for one in marks[name][situation]])

    print(f"| nDCG@10, or its change ± 95% | {' | '.join(Situation)} |\n|---|--:|--:|--:|")
    for name in marks:
        whole, cells = name.split(",")[0], []
        for situation in Situation:
            if name == whole:
                cells.append(f"{np.nanmean(ndcg(name, situation)):.3f}")
            else:
                mean, low, _ = interval(ndcg(name, situation) - ndcg(whole, situation))
                cells.append(f"{mean:+.3f} ± {mean - low:.3f}")
        print(f"| {name} | {' | '.join(cells)} |")

    print("\nThe films offered: median number of ratings, and mean hidden rating (of how many)")
    for name in ("blend", "blend, with --discover"):
        for situation, folds in marks[name].items():
            films = np.concatenate([films for one in folds for films in one.lists])
            stars = np.concatenate([one.offered for one in folds])
            known = f"{np.nanmean(stars):.2f} ({np.isfinite(stars).sum()})"
            print(f"{name}, {situation}: {np.median(everyone.catalog.counts[films]):.0f}, {known}")


if __name__ == "__main__":
    main()
