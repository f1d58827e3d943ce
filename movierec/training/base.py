"""Fitting every base model to one set of people."""

import numpy as np

from movierec.arrays import top_k
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset, Ratings
from movierec.datasets.tally import Progress
from movierec.models.model import BaseModels, Model, Origin
from movierec.training.content import Content
from movierec.training.ease import fit_ease
from movierec.training.embeddings import (
    RowMaker,
    core_preferences,
    factorise,
    fit_leanings,
    fit_star_features,
    fit_user_knn,
)
from movierec.training.item_stats import fit_item_stats
from movierec.training.rbm_batches import RbmBatches, fit_rbm
from movierec.training.tagging import build_tagging
from movierec.training.transitions import fit_transitions

# What keeps time and memory bounded, however large the data.
CORE_FILMS, TRANSITIONS, RBM_ROWS = 12_000, 60, 40_000
EASE_SHARE, FEWEST_EASE_LINKS = 1 / 17, 200  # of the core, that each film keeps its weights for
SAMPLED_RATINGS, SAMPLED_PEOPLE = 8_000_000, 16_000


def fit_base_models(
    dataset: Dataset, catalog: Catalog, config: Config, rng: np.random.Generator, progress: Progress
) -> Model:
    """A model that has no rankers yet, and no range for its stars."""
    progress(0)
    ratings, listing = dataset.ratings, dataset.listing
    stats = fit_item_stats(listing.years, ratings, CORE_FILMS)
    kept = max(int(EASE_SHARE * len(stats.core)), FEWEST_EASE_LINKS)
    # This holds a core × core matrix, so it comes while little else is in memory.
    links = {"ease": fit_ease(ratings.stars, stats.core, kept)}
    progress(0.35)

    tagging, sample = build_tagging(dataset), _sample(ratings, rng)
    content = Content(catalog, tagging, stats)
    links["content"] = content.links(config.content_k)
    links["transitions"] = fit_transitions(sample, stats.core, TRANSITIONS, rng)
    progress(0.5)

    basis, patterns = factorise(core_preferences(sample.stars, stats.core), stats)
    maker = RowMaker(links["content"], stats.core)
    knn = fit_user_knn(sample, stats, maker, basis, config.user_k)
    star_features = fit_star_features(knn, stats, content)
    leanings = fit_leanings(sample.stars, listing.genres)
    progress(0.6)

    rows = RbmBatches(ratings, sample.user_ids, knn, maker)
    rbm = fit_rbm(
        rows, patterns, config.rbm, RBM_ROWS, rng, lambda done: progress(0.6 + 0.4 * done)
    )
    progress(1)
    base = BaseModels(stats, links, knn, rbm, star_features, leanings)
    return Model(origin_of(dataset), listing, tagging, base, {}, (0, 0))


def origin_of(dataset: Dataset) -> Origin:
    return Origin(dataset.name, len(dataset.ratings.times), len(dataset.ratings), "")


def _sample(ratings: Ratings, rng: np.random.Generator) -> Ratings:
    """For all but EASE, the item statistics and the RBM. The shortest histories say least."""
    drawn = ratings.sample(SAMPLED_RATINGS, rng)
    return ratings.of(drawn[top_k(ratings.stars.sizes[drawn], SAMPLED_PEOPLE)])
