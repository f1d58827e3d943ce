"""Do 20 questions from `movierec rate` give better lists than 20 about the most-rated films?

    python benchmarks/questions.py ml-latest-small

A held-out person answers from a random 80% of their ratings, and says "not seen" to any other
film. Every list is drawn from the films outside that 80%, and scored against the other 20%.
A person's score is the mean of five such splits.
"""

import argparse
from pathlib import Path

import numpy as np

from movierec.arrays import top_k
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.movielens import read_movielens
from movierec.evaluation.metrics import Marks, interval
from movierec.evaluation.trial import TOP, Answer, hold_out, may_borrow, unseen
from movierec.models.scorer import Scorer
from movierec.profiles.history import History
from movierec.ranking.lists import Lists, Ordering
from movierec.ranking.questions import next_question
from movierec.training.pipeline import Training
from movierec.training.splits import Situation, Split, split

QUESTIONS, SPLITS = 20, 5


def most_rated(scorer: Scorer, person: History) -> list[int]:
    return top_k(scorer.model.base.stats.popularity, QUESTIONS).tolist()


def adaptive(scorer: Scorer, person: History) -> list[int]:
    askable = np.ones(scorer.catalog.known, bool)
    seen, not_seen = [], []
    for _ in range(QUESTIONS):
        film = next_question(scorer, seen, not_seen, askable)
        askable[film] = False
        (seen if film in person.films else not_seen).append(film)
    return seen


def answers(person: History, asked: list[int]) -> History:
    """Undated, as the answers to `rate` are."""
    known = person.only(np.isin(person.films, asked))
    return History(known.films, known.stars, np.zeros_like(known.times))


def ndcg(scorer: Scorer, splits: list[Split], histories: list[History]) -> np.ndarray:
    lists, pool = [], np.arange(scorer.catalog.known)
    for one, history in zip(splits, histories, strict=True):
        ranking = Lists(scorer, [history], pool, unseen(scorer.catalog, one)[None], Ordering())
        lists.append(Answer(ranking.ranked(0, TOP), None))
    return Marks(splits, lists).ndcg


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("movielens", type=Path, help="a MovieLens folder or zip")
    parser.add_argument("--share", type=float, default=0.5, help="of the people, to hold out")
    parser.add_argument("--people", type=int, default=1000, help="the most to hold out")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    rng = np.random.default_rng(options.seed)
    everyone = read_movielens(options.movielens).dataset
    dataset, people = hold_out(everyone, options.share, options.people, rng)
    catalog = Catalog.of(dataset.listing)
    borrow = may_borrow(dataset.listing, people)
    training = Training(dataset, catalog, Config(), options.seed, borrow=borrow)
    scorer = training.scorer(training.extended(dataset))
    splits = [split(person, Situation.UNDATED, rng) for person in people * SPLITS]

    print(f"{len(people):,} held-out people of {dataset.name}; 95% intervals")
    scores = {}
    for ask in (most_rated, adaptive):
        histories = [answers(shown, ask(scorer, shown)) for shown, _, _ in splits]
        scores[ask] = mean_of_splits(ndcg(scorer, splits, histories))
        rated = np.mean([len(history) for history in histories])
        print(f"{ask.__name__:<11} nDCG@10 {spelt(scores[ask])}, {rated:.1f} films rated")
    print(f"{'difference':<19} {spelt(scores[adaptive] - scores[most_rated])}")


def mean_of_splits(scores: np.ndarray) -> np.ndarray:
    """One score for each person, from the splits that hid a film they liked."""
    return np.ma.masked_invalid(scores.reshape(SPLITS, -1)).mean(axis=0).filled(np.nan)


def spelt(values: np.ndarray) -> str:
    return "{:.3f} ({:.3f} to {:.3f})".format(*interval(values))


if __name__ == "__main__":
    main()
