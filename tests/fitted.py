"""A data set's base models without its rankers, which is all that `similar` needs."""

import numpy as np

from movierec.catalog.films import Catalog
from movierec.config import Config, RbmSettings
from movierec.datasets.movielens import read_movielens
from movierec.models.descriptors import describe
from movierec.models.model import Model, Origin
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from tests.support import need

PENALTY = 100


def scorer_of(path):
    need("tensorflow")
    from movierec.training.base import BaseFitter

    dataset = read_movielens(path).dataset
    catalog, no_rbm = Catalog.of(dataset.listing), RbmSettings(epochs=0, fine_tune_epochs=0)
    fitter = BaseFitter(dataset, catalog, Config(rbm=no_rbm))
    base, _ = fitter.fit(dataset.ratings, PENALTY, np.random.default_rng(0), lambda _: None)
    model = Model(Origin(dataset.name, 0, 0, ""), dataset.listing, fitter.tagging, base, {}, (0, 0))
    descriptors = describe(catalog)
    return Scorer(model, catalog, descriptors, item_features(model, catalog, descriptors), {})
