"""Surprise's SVD and KNNBaseline. Neither can fold a person in, so both see the shown ratings."""

import numpy as np
import pandas as pd
import surprise

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.datasets.dataset import Dataset
from movierec.evaluation.trial import Answer, ask_stars, predicted
from movierec.profiles.history import HIGHEST, LOWEST, histories_of
from movierec.training.cuts import Cut

MOST_RATINGS, MOST_PEOPLE = 300_000, 2500


def ask_surprise(
    dataset: Dataset, cuts: list[Cut], rng: np.random.Generator
) -> dict[str, list[Answer]]:
    others = histories_of(dataset.ratings, dataset.ratings.sample(MOST_RATINGS, rng)[:MOST_PEOPLE])
    people = [cut.shown for cut in cuts] + others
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
    knn.fit(trainset)
    films = [trainset.to_raw_iid(inner) for inner in trainset.all_items()]

    def svd_stars(person: int) -> Array:
        inner = trainset.to_inner_uid(person)
        stars = np.full(len(dataset.listing), trainset.global_mean + svd.bu[inner])
        stars[films] += svd.bi + svd.qi @ svd.pu[inner]
        return stars

    # KNNBaseline scores one pair at a time, which is too slow for ranking a catalogue.
    def knn_answer(person: int, cut: Cut) -> Answer:
        return Answer(None, np.array([knn.predict(person, f).est for f in predicted(cut).films]))

    return {
        "surprise-svd": ask_stars(Catalog.of(dataset.listing), svd_stars, cuts),
        "surprise-knn": [knn_answer(person, cut) for person, cut in enumerate(cuts)],
    }
