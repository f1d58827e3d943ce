"""From a data set to a model.

The final adjustment must learn how far to trust each expert about a stranger. So the experts are
first fitted without some people, who are then the adjustment's examples.
"""

from collections.abc import Iterator
from functools import partial
from math import ceil

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.dataset import Dataset, Ratings
from movierec.datasets.tally import Report, quietly
from movierec.errors import MovierecError
from movierec.models.model import Model, Origin
from movierec.models.signals import BLEND_SIGNALS, RBM_SIGNALS
from movierec.profiles.history import histories_of
from movierec.training.cuts import Cut, Situation, cut, practice_cut
from movierec.training.experts import LIMITS, ExpertFitter, Limits, Tuning
from movierec.training.ranker import fit_ranker
from movierec.training.rehearsal import Rehearsal, join, rehearse

FOLDS, FOLD_PEOPLE, ENOUGH_PEOPLE = 5, 2000, 1000
CUTS_A_FOLD, CUTS_A_PERSON, TUNING_CUTS = 4000, 32, 500
BLEND_UNITS = 96
# Below this share of the ratings, fitting again with the held-out people is not worth the wait.
NEGLIGIBLE = 0.1


class Training:
    """`model` has never seen anyone outside the data set; `extended` fits it to more people."""

    def __init__(
        self,
        dataset: Dataset,
        details: Catalog,
        config: Config,
        seed: int,
        report: Report = quietly,
        limits: Limits = LIMITS,
    ) -> None:
        self._rng, self._report = np.random.default_rng(seed), report
        self._new_fitter = partial(ExpertFitter, details=details, config=config, limits=limits)
        folds = _folds(dataset.ratings, self._rng)
        report("Film similarity", 0)
        fitter = self._new_fitter(dataset)
        report("Film similarity", 1)
        repeats = min(ceil(CUTS_A_FOLD / folds.shape[1]), CUTS_A_PERSON)
        rehearsals = self._rehearse(fitter, dataset.ratings, folds, repeats)
        self.rehearsal = join(rehearsals, folds.size * repeats)

        report("Final adjustment", 0)
        blend = fit_ranker(self.rehearsal.blend, BLEND_SIGNALS, BLEND_UNITS, self._rng)
        report("Final adjustment", 0.7)
        adjustment = fit_ranker(self.rehearsal.rbm, RBM_SIGNALS, 0, self._rng)
        report("Final adjustment", 1)
        experts, spread = self._experts, self.rehearsal.spread()
        self.model = Model(
            _origin(dataset), dataset.listing, fitter.features, experts, blend, adjustment, spread
        )

    def extended(self, dataset: Dataset) -> Model:
        """The model with its experts fitted to all of `dataset`, and the same final adjustment."""
        model = replace(self.model, origin=_origin(dataset), listing=dataset.listing)
        if self._fitted_ratings >= (1 - NEGLIGIBLE) * len(dataset.ratings.times):
            return model
        report = partial(self._report, "KNNs, ridge and RBM, with everyone")
        report(0)
        fitter = self._new_fitter(dataset)
        experts, _ = fitter.fit(dataset.ratings, self.tuning, self._rng, report)
        return replace(model, features=fitter.features, experts=experts)

    def _rehearse(
        self, fitter: ExpertFitter, ratings: Ratings, folds: Array, repeats: int
    ) -> Iterator[Rehearsal]:
        """What each fold's experts make of the people they lack."""

        def report(folds_done: int, share: float) -> None:
            step = "KNNs, ridge and RBM, with people held out"
            self._report(step, (folds_done + share) / len(folds))

        rng = self._rng
        tried = histories_of(ratings, np.resize(folds[0], TUNING_CUTS))
        tuning: Tuning | list[Cut] = [cut(history, Situation.UNDATED, rng) for history in tried]
        for number, fold in enumerate(folds):
            others = ratings.of(np.setdiff1d(np.arange(len(ratings)), fold))
            self._experts, self.tuning = fitter.fit(others, tuning, rng, partial(report, number))
            tuning, self._fitted_ratings = self.tuning, len(others.times)
            del others
            cuts = [practice_cut(history, rng) for history in histories_of(ratings, fold) * repeats]
            yield from rehearse(self._experts, cuts, rng)


def _folds(ratings: Ratings, rng: np.random.Generator) -> Array:
    """Folds × people. Small data needs everyone as an example; large data needs only one fold."""
    people = rng.permutation(np.flatnonzero(ratings.stars.sizes > 1))
    if len(people) < FOLDS:
        raise MovierecError(f"Training needs at least {FOLDS} people with two or more ratings.")
    size = min(len(people) // FOLDS, FOLD_PEOPLE)
    folds = min(FOLDS, ceil(ENOUGH_PEOPLE / size))
    return people[: folds * size].reshape(folds, size)


def _origin(dataset: Dataset) -> Origin:
    return Origin(dataset.name, len(dataset.ratings.times), len(dataset.ratings), "")
