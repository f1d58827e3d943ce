"""Fitting every base model to one set of people."""

import numpy as np
from msgspec import Struct

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset, Ratings
from movierec.datasets.tally import Progress
from movierec.models.model import BaseModels
from movierec.training.content import Content
from movierec.training.ease import Ease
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
from movierec.training.splits import Split
from movierec.training.tagging import build_tagging
from movierec.training.transitions import fit_transitions


class Limits(Struct, frozen=True):
    """What keeps time and memory bounded, however large the data."""

    core_films: int = 12_000
    ease_share: float = 1 / 17  # of the core, that each film keeps its weights for
    fewest_ease_links: int = 200
    transitions: int = 60
    sampled_ratings: int = 8_000_000  # for all but EASE, the item statistics and the RBM
    rbm_rows: int = 48_000


LIMITS = Limits()


class BaseFitter:
    """Holds what the films' content gives, which is the same whoever is fitted."""

    def __init__(self, dataset: Dataset, catalog: Catalog, config: Config) -> None:
        self._years, self._config = dataset.listing.years, config
        self._genres = dataset.listing.genres
        self.tagging = build_tagging(dataset)
        stats = fit_item_stats(self._years, dataset.ratings, LIMITS.core_films)
        self._content = Content(catalog, self.tagging, stats)
        self._content_links = self._content.links(config.content_k)

    def fit(
        self,
        ratings: Ratings,
        penalty: float | list[Split],
        rng: np.random.Generator,
        progress: Progress,
    ) -> tuple[BaseModels, float]:
        """Given held-out people in place of EASE's penalty, choose the one that suits them."""
        config, stats = self._config, fit_item_stats(self._years, ratings, LIMITS.core_films)
        sample = ratings.of(ratings.sample(LIMITS.sampled_ratings, rng))
        # These two each hold a core × core matrix, so they come while little else is in memory.
        transitions = fit_transitions(sample, stats.core, LIMITS.transitions, rng)
        ease = Ease(core_preferences(ratings.stars, stats.core), stats.core, len(self._years))
        penalty = ease.best_penalty(penalty) if isinstance(penalty, list) else penalty
        kept = max(int(LIMITS.ease_share * len(stats.core)), LIMITS.fewest_ease_links)
        links = {
            "content": self._content_links,
            "ease": ease.links(penalty, kept),
            "transitions": transitions,
        }
        del ease
        progress(0.4)

        basis, patterns = factorise(core_preferences(sample.stars, stats.core), stats)
        maker = RowMaker(self._content_links, stats.core)
        knn = fit_user_knn(sample, stats, maker, basis, config.user_k)
        star_features = fit_star_features(knn, stats, self._content)
        leanings = fit_leanings(sample.stars, self._genres)
        progress(0.6)

        rows = RbmBatches(ratings, sample.user_ids, knn, maker)
        rbm = fit_rbm(
            rows,
            patterns,
            config.rbm,
            LIMITS.rbm_rows,
            rng,
            lambda done: progress(0.6 + 0.4 * done),
        )
        progress(1)
        return BaseModels(stats, links, knn, rbm, star_features, leanings), penalty
