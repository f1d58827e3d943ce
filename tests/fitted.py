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
    from movierec.training.base import fit_base_models

    dataset = read_movielens(path).dataset
    catalog, no_rbm = Catalog.of(dataset.listing), RbmSettings(epochs=0, fine_tune_epochs=0)
    config, rng = Config(rbm=no_rbm), np.random.default_rng(0)
    tagging, base, _ = fit_base_models(dataset, catalog, config, PENALTY, rng, lambda _: None)
    model = Model(Origin(dataset.name, 0, 0, ""), dataset.listing, tagging, base, {}, (0, 0))
    descriptors = describe(catalog)
    return Scorer(model, catalog, descriptors, item_features(model, catalog, descriptors), {})
