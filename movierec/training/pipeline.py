"""From a data set to a model.

The final adjustment must learn how far to trust each expert about a stranger. So the experts are
first fitted without some people, who are then the adjustment's examples.
"""

from collections.abc import Callable
from math import ceil

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.config import Config
from movierec.datasets.dataset import Dataset
from movierec.datasets.details import Details
from movierec.errors import MovierecError
from movierec.models.model import Experts, Model, Origin
from movierec.models.signals import BLEND_SIGNALS, RBM_SIGNALS
from movierec.profiles.history import histories_of
from movierec.training.cuts import Situation, cut, practice_cut
from movierec.training.experts import ExpertFitter, Limits
from movierec.training.ranker import fit_ranker
from movierec.training.rehearsal import Rehearsal, join, rehearse

FOLDS, FOLD_PEOPLE, ENOUGH_PEOPLE = 4, 2000, 1000
REHEARSALS, CUTS_A_PERSON, TUNING_CUTS = 6000, 12, 500
BLEND_UNITS = 32
# Below this share of the ratings, fitting again with the held-out people would change nothing.
NEGLIGIBLE = 0.02

Report = Callable[[str, float], None]


class Training:
    """`model` is fitted to the data set; `extended` fits it to that and more people."""

    def __init__(
        self,
        dataset: Dataset,
        details: Details,
        config: Config,
        seed: int,
        report: Report = lambda step, share: None,
        limits: Limits = Limits(),  # noqa: B008
    ) -> None:
        self._details, self._config, self._limits = details, config, limits
        self._rng, self._report = np.random.default_rng(seed), report
        ratings = dataset.ratings
        folds = self._folds(dataset)
        fitter = self._fitter(dataset, "Film similarity")
        rehearsals = []
        tuning = None
        for number, fold in enumerate(folds):
            people = histories_of(ratings, fold)
            others = ratings.of(np.setdiff1d(np.arange(len(ratings)), fold))
            trials = [
                cut(people[i % len(people)], Situation.UNDATED, self._rng)
                for i in range(TUNING_CUTS)
            ]
            self._fitted_ratings = len(others.times)

            def progress(share: float, number: int = number) -> None:
                report("KNNs, ridge and RBM, with people held out", (number + share) / len(folds))

            experts, tuning = fitter.fit(others, tuning or trials, self._rng, progress)
            del others
            repeats = min(ceil(REHEARSALS / sum(map(len, folds))), CUTS_A_PERSON)
            cuts = [practice_cut(one, self._rng) for one in people * repeats]
            rehearsals.append(rehearse(experts, cuts, self._rng))
        assert tuning
        self.tuning, self.rehearsal = tuning, join(rehearsals)
        self.model = self._assemble(dataset, fitter, experts, self.rehearsal)

    def extended(self, dataset: Dataset) -> Model:
        """The model with its experts fitted to all of `dataset`, and the same final adjustment."""
        model = replace(self.model, origin=_origin(dataset), catalog=dataset.catalog)
        if self._fitted_ratings >= (1 - NEGLIGIBLE) * len(dataset.ratings.times):
            return model
        step = "KNNs, ridge and RBM, with everyone"
        self._report(step, 0)
        fitter = ExpertFitter(dataset, self._details, self._config, self._limits)
        experts, _ = fitter.fit(
            dataset.ratings, self.tuning, self._rng, lambda share: self._report(step, share)
        )
        return replace(model, features=fitter.features, experts=experts)

    def _folds(self, dataset: Dataset) -> list[Array]:
        people = self._rng.permutation(np.flatnonzero(dataset.ratings.stars.sizes > 1))
        if len(people) < FOLDS:
            raise MovierecError(f"Training needs at least {FOLDS} people with two or more ratings.")
        size = min(len(people) // FOLDS, FOLD_PEOPLE)
        folds = min(FOLDS, ceil(ENOUGH_PEOPLE / size))
        return list(people[: folds * size].reshape(folds, size))

    def _fitter(self, dataset: Dataset, step: str) -> ExpertFitter:
        self._report(step, 0)
        fitter = ExpertFitter(dataset, self._details, self._config, self._limits)
        self._report(step, 1)
        return fitter

    def _assemble(
        self, dataset: Dataset, fitter: ExpertFitter, experts: Experts, rehearsal: Rehearsal
    ) -> Model:
        self._report("Final adjustment", 0)
        blend = fit_ranker(rehearsal.blend, BLEND_SIGNALS, BLEND_UNITS, self._rng)
        self._report("Final adjustment", 0.7)
        adjustment = fit_ranker(rehearsal.rbm, RBM_SIGNALS, 0, self._rng)
        self._report("Final adjustment", 1)
        return Model(
            _origin(dataset),
            dataset.catalog,
            fitter.features,
            experts,
            blend,
            adjustment,
            rehearsal.spread(),
        )


def _origin(dataset: Dataset) -> Origin:
    return Origin(dataset.name, len(dataset.ratings.times), len(dataset.ratings), "")
