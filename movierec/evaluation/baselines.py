"""What other libraries would answer: tuned EASE, and Surprise's SVD and KNNBaseline."""

from contextlib import suppress
from functools import partial
from itertools import product

import numpy as np
import pandas as pd
import surprise

from movierec.arrays import Array, SparseRows, top_k
from movierec.catalog.films import Catalog
from movierec.datasets.dataset import Dataset
from movierec.evaluation.metrics import Marks
from movierec.evaluation.trial import TOP, Answer, ask_stars, predicted, unseen
from movierec.profiles.history import HIGHEST, LOWEST, histories_of
from movierec.training.ease import ease_weights, gram_matrix, regularised_inverse
from movierec.training.splits import Split, dense_stars

MOST_RATINGS, MOST_PEOPLE = 300_000, 2500
EASE_FILMS, THRESHOLDS = 6000, (3.5, 4.0)
SMALL_PENALTIES, LARGE_DATA = np.array([50, 150, 500, 1500]), 5_000_000


class TunedEase:
    """EASE on likes (Steck, 2019). Its setting is chosen on the test people, which flatters it."""

    def __init__(self, dataset: Dataset, catalog: Catalog) -> None:
        stars, counts = dataset.ratings.stars, dataset.listing.counts
        self._catalog = catalog
        self._films = np.sort(top_k(counts, min(EASE_FILMS, int(np.sum(counts > 1)))))
        grams = {
            least: gram_matrix(stars, self._films, partial(_at_least, least))
            for least in THRESHOLDS
        }
        penalties = SMALL_PENALTIES * (10 if len(stars.values) > LARGE_DATA else 1)
        self._settings = [
            (least, ease_weights(regularised_inverse(grams[least].copy(), penalty), slice(None)))
            for least, penalty in product(THRESHOLDS, penalties)
        ]
        self._tie_break = 1e-9 * grams[THRESHOLDS[-1]].diagonal()

    def __call__(self, splits: list[Split]) -> dict[str, list[Answer]]:
        shown = dense_stars([split.shown for split in splits], self._films)
        allowed = [np.flatnonzero(unseen(self._catalog, split)[self._films]) for split in splits]

        def ask(least: float, weights: Array) -> list[Answer]:
            scores = (shown >= least).astype(np.float32) @ weights + self._tie_break
            best = (own[top_k(row[own], TOP)] for row, own in zip(scores, allowed, strict=True))
            return [Answer(self._films[films], None) for films in best]

        tried = (ask(*setting) for setting in self._settings)
        return {"ease": max(tried, key=lambda answers: np.nansum(Marks(splits, answers).ndcg))}


def _at_least(least: float, rows: SparseRows) -> Array:
    return rows.values >= least


def ask_surprise(
    dataset: Dataset, catalog: Catalog, rng: np.random.Generator, splits: list[Split]
) -> dict[str, list[Answer]]:
    """Neither model can fold a person in, so both are fitted to the shown ratings too."""
    # One year's past is an earlier year's answer, so they cannot be asked about several.
    if splits[0].year:
        return {}
    others = histories_of(dataset.ratings, dataset.ratings.sample(MOST_RATINGS, rng)[:MOST_PEOPLE])
    people = [split.shown for split in splits] + others
    table = pd.DataFrame(
        {
            "person": np.repeat(np.arange(len(people)), [len(history) for history in people]),
            "film": np.concatenate([history.films for history in people]),
            "stars": np.concatenate([history.stars for history in people]),
        }
    )
    reader = surprise.Reader(rating_scale=(LOWEST, HIGHEST))
    trainset = surprise.Dataset.load_from_df(table, reader).build_full_trainset()
    svd = surprise.SVD(n_epochs=40, lr_all=0.01, reg_all=0.08, random_state=0).fit(trainset)
    knn = surprise.KNNBaseline(sim_options={"name": "pearson_baseline"}, min_k=5, verbose=False)
    films = [trainset.to_raw_iid(inner) for inner in trainset.all_items()]

    def svd_stars(person: int) -> Array:
        inner = trainset.to_inner_uid(person)
        stars = np.full(catalog.known, trainset.global_mean + svd.bu[inner])
        stars[films] += svd.bi + svd.qi @ svd.pu[inner]
        return stars

    # KNNBaseline scores one pair at a time, which is too slow for ranking a catalogue.
    def knn_answer(person: int, split: Split) -> Answer:
        return Answer(None, np.array([knn.predict(person, f).est for f in predicted(split).films]))

    answers = {"surprise-svd": ask_stars(catalog, svd_stars, splits)}
    with suppress(ZeroDivisionError):  # ratings that never vary have no correlation
        knn.fit(trainset)
        answers["surprise-knn"] = [knn_answer(person, split) for person, split in enumerate(splits)]
    return answers
