"""What each signal adds to each ranker, and what the series rule and --discover do.

    python benchmarks/signals.py MOVIELENS [--imdb FOLDER] [--recipes blend returning]

A fifth of the people is held out of everything. Each ranker is fitted to the training's own
examples again and again, without one signal each time, and orders the held-out people's
shortlists, which stay the same. The row "nothing" is another seed: a smaller change is chance.
The ranker for returning people needs IMDb's files.
"""

import argparse
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy.special import log_softmax

from movierec.arrays import Array, top_k
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import TOP, Answer, hold_out, unseen
from movierec.models.model import Ranker
from movierec.models.scorer import Scorer
from movierec.profiles.history import LIKE, History
from movierec.ranking.lists import Lists, Ordering
from movierec.training.candidates import Shortlists, returning_shortlists, shortlists
from movierec.training.pipeline import Training
from movierec.training.ranker import fit_ranker
from movierec.training.recipes import RECIPES, Recipe
from movierec.training.splits import RANDOM_SHARES, Split, split, training_split

TESTED_SHARE, SPLITS_A_PERSON = 0.2, 8
ORDERINGS = {
    "As usual": Ordering(),
    "Without the series rule": Ordering(series_order=False),
    "With --discover": Ordering(discover=True),
}


def held_out_shortlists(
    scorer: Scorer, purpose: str, people: list[History], rng: np.random.Generator
) -> Shortlists:
    """Those in which there is a like to find."""
    if purpose == "returning":
        parts = returning_shortlists(scorer, RECIPES[purpose], people, rng)
    else:
        splits = [training_split(history, rng) for history in people * SPLITS_A_PERSON]
        parts = shortlists(scorer, RECIPES[purpose], splits, rng)
    lists = Shortlists(*map(np.concatenate, zip(*parts, strict=True)))
    useful = (lists.allowed & (lists.stars >= LIKE)).any(axis=1)
    return Shortlists(*(column[useful] for column in lists))


def judged(ranker: Ranker, lists: Shortlists) -> Array:
    """The mean log-loss of a liked film, and nDCG@10 within the shortlist."""
    scores = np.array([ranker.forward(table.astype(np.float32))[:, 0] for table in lists.signals])
    scores, stars = np.where(lists.allowed, scores, -np.inf), lists.stars * lists.allowed
    losses = -np.mean(log_softmax(scores, axis=1), axis=1, where=stars >= LIKE)
    places = np.arange(stars.shape[1])
    hidden = (History(places, row, 0 * places).only(row > 0) for row in stars)
    marks = Marks(
        [Split(one, one) for one in hidden], [Answer(top_k(row, TOP), None) for row in scores]
    )
    return np.array([losses.mean(), marks.ndcg.mean()])


def signal_rows(recipe: Recipe, examples: Shortlists, tested: Shortlists) -> Iterator[str]:
    def without(dropped: str | None, seed: int = 0) -> Array:
        kept = [name != dropped for name in recipe.signals]
        fewer = recipe._replace(signals=tuple(name for name in recipe.signals if name != dropped))
        taught, asked = (
            lists._replace(signals=np.compress(kept, lists.signals, axis=2))
            for lists in (examples, tested)
        )
        return judged(fit_ranker(fewer, taught, np.random.default_rng(seed)), asked)

    whole = without(None)
    yield "| Without | Log-loss, from {:.4f} | nDCG@10, from {:.4f} |".format(*whole)
    yield "|---|--:|--:|"
    yield "| nothing | {:+.4f} | {:+.4f} |".format(*without(None, seed=1) - whole)
    for name in recipe.signals:
        yield "| {} | {:+.4f} | {:+.4f} |".format(name, *without(name) - whole)


def ask(scorer: Scorer, ordering: Ordering, split: Split) -> Answer:
    """In the year after the ratings end."""
    catalog, year = scorer.catalog, int(scorer.model.listing.years.max()) + 1
    allowed, pool = unseen(catalog, split._replace(year=year))[None], np.arange(catalog.known)
    lists = Lists(scorer, [split.shown], pool, allowed, replace(ordering, year=year))
    return Answer(lists.ranked(0, TOP), None)


def ordering_rows(scorer: Scorer, splits: list[Split]) -> Iterator[str]:
    marks = {
        name: Marks(splits, [ask(scorer, one, its) for its in splits])
        for name, one in ORDERINGS.items()
    }
    yield "| Lists | nDCG@10 | Change (95%) | Median ratings of a pick | Stars given (how many) |"
    yield "|---|--:|--:|--:|--:|"
    for name, mine in marks.items():
        change = "{} ({} to {})".format(*interval(mine.ndcg - marks["As usual"].ndcg))
        audience = np.median(scorer.catalog.counts[np.concatenate(mine.lists)])
        stars = f"{interval(mine.offered)[0]} ({np.isfinite(mine.offered).sum()})"
        yield f"| {name} | {interval(mine.ndcg)[0]} | {change} | {audience:.0f} | {stars} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    parser.add_argument("--imdb", type=Path, help="a folder of IMDb's files")
    parser.add_argument("--recipes", nargs="*", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--people", type=int, default=1000, help="the most to hold out")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    everyone, rng = read_movielens(options.movielens).dataset, np.random.default_rng(options.seed)
    dataset, people = hold_out(everyone, TESTED_SHARE, options.people, rng)
    catalog = Catalog.of(dataset.listing)
    if options.imdb:
        catalog = join(dataset.listing, read_imdb(options.imdb, Tally(), quietly), [])
    training = Training(dataset, catalog, Config(), options.seed, borrow=False)
    scorer = training.scorer(training.extended(dataset))

    for purpose in options.recipes:
        if purpose not in training.examples:
            print(f"\n{purpose}: this data cannot teach it")
            continue
        tested = held_out_shortlists(scorer, purpose, people, rng)
        print(f"\n{purpose}: {len(tested.stars):,} shortlists of {len(people):,} people\n")
        for row in signal_rows(RECIPES[purpose], training.examples[purpose], tested):
            print(row, flush=True)
    for situation in RANDOM_SHARES:
        splits = [split(history, situation, rng) for history in people]
        print(f"\n{situation}\n", *ordering_rows(scorer, splits), sep="\n")


if __name__ == "__main__":
    main()
