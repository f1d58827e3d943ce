"""A data set's base models without its rankers, which is all that `similar` needs."""

import numpy as np

from movierec.catalog.films import Catalog
from movierec.config import Config, RbmSettings
from movierec.datasets.movielens import read_movielens
from movierec.models.descriptors import describe
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from tests.support import need


def scorer_of(path):
    need("tensorflow")
    from movierec.training.base import fit_base_models

    dataset = read_movielens(path).dataset
    catalog, no_rbm = Catalog.of(dataset.listing), RbmSettings(epochs=0, fine_tune_epochs=0)
    rng = np.random.default_rng(0)
    model = fit_base_models(dataset, catalog, Config(rbm=no_rbm), rng, lambda _: None)
    descriptors = describe(catalog)
    return Scorer(model, catalog, descriptors, item_features(model, catalog, descriptors), {})
