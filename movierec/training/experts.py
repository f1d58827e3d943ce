"""Fitting every expert to one set of people."""

from collections.abc import Callable

import numpy as np
from msgspec import Struct

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset, Ratings
from movierec.models.model import Experts, Links
from movierec.training.content import Content
from movierec.training.crowd import fit_crowd
from movierec.training.cuts import Cut
from movierec.training.features import build_features
from movierec.training.follows import fit_follows
from movierec.training.lessons import Lessons, fit_rbm
from movierec.training.neighbours import RowMaker, fit_neighbours
from movierec.training.ridge import Ridge
from movierec.training.space import Space, core_preferences
from movierec.training.stars import StarFeatures


class Limits(Struct, frozen=True):
    """What keeps time and memory bounded, however large the data."""

    core_films: int = 12_000
    ridge_share: float = 1 / 17  # of the core, that each film keeps its weights for
    fewest_ridge_links: int = 200
    follow_links: int = 60
    pool_ratings: int = 8_000_000  # for user KNN, the order of ratings and the star features
    rbm_rows: int = 40_000
    groups: int = 1024


LIMITS = Limits()


class Tuning(Struct, frozen=True):
    """The settings that depend on the data."""

    ridge_penalty: float
    verdict_scale: float


class ExpertFitter:
    """Holds what the films' content gives, which is the same whoever is fitted."""

    def __init__(self, dataset: Dataset, details: Catalog, config: Config, limits: Limits) -> None:
        self._catalog, self._config, self._limits = dataset.listing, config, limits
        self.features = build_features(dataset)
        crowd = fit_crowd(dataset.listing, dataset.ratings, limits.core_films)
        content = Content(dataset, self.features, details, crowd)
        self._subject = content.summary
        self._content, self._titles = content.links(config.content_k), content.title_links()

    def fit(
        self,
        ratings: Ratings,
        tuning: Tuning | list[Cut],
        rng: np.random.Generator,
        report: Callable[[float], None],
    ) -> tuple[Experts, Tuning]:
        """Given held-out people in place of a tuning, choose the one that suits them."""
        config, limits = self._config, self._limits
        crowd = fit_crowd(self._catalog, ratings, limits.core_films)
        pool = ratings.of(ratings.sample(limits.pool_ratings, rng))
        # These two each hold a core × core matrix, so they come while little else is in memory.
        follows = fit_follows(pool, crowd.core, limits.follow_links, rng)
        preferences = core_preferences(ratings.stars, crowd.core)
        ridge = Ridge(preferences, crowd.core, len(self._catalog))
        penalty = tuning.ridge_penalty if isinstance(tuning, Tuning) else ridge.best_penalty(tuning)
        kept = max(int(limits.ridge_share * len(crowd.core)), limits.fewest_ridge_links)
        weights = ridge.links(penalty, kept)
        del ridge
        report(0.3)

        space = Space(preferences, crowd)
        basis, groups, patterns = space.basis, space.groups(limits.groups), space.patterns()
        del space, preferences
        report(0.4)

        maker = RowMaker(self._content, crowd.core)
        neighbours = fit_neighbours(pool, crowd, maker, basis, config.user_k)
        stars = StarFeatures(neighbours, crowd, self._subject)
        scale = tuning.verdict_scale if isinstance(tuning, Tuning) else stars.best_scale(tuning)
        star_features = stars.at(scale)
        del stars
        report(0.5)

        lessons = Lessons(ratings, pool.user_ids, neighbours, maker)
        rbm = fit_rbm(
            lessons,
            patterns,
            len(ratings),
            config.rbm,
            limits.rbm_rows,
            rng,
            lambda done: report(0.5 + done / 2),
        )
        report(1)
        links = Links(self._content, self._titles, weights, follows)
        experts = Experts(
            crowd, self.features.series, links, neighbours, groups, rbm, star_features
        )
        return experts, Tuning(penalty, scale)
