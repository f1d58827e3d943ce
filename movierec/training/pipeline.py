"""From a data set to a model.

A ranker must learn how far to trust each base model about a stranger. So the base models are
first fitted without some people, whose out-of-fold candidates are then the rankers' examples.
"""

from collections import defaultdict
from collections.abc import Collection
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
from movierec.models.descriptors import describe
from movierec.models.model import Model, packaged
from movierec.models.placement import item_features
from movierec.models.scorer import Scorer
from movierec.profiles.history import History, histories_of
from movierec.training.base import fit_base_models, origin_of
from movierec.training.candidates import Shortlists, returning_shortlists, shortlists, star_errors
from movierec.training.ranker import fit_ranker
from movierec.training.recipes import RECIPES
from movierec.training.splits import Split, returning_splits, training_split

FOLDS, FOLD_PEOPLE = 5, 2000
# With fewer held out than this, the packaged rankers do better than any that the data can teach.
ENOUGH_PEOPLE, ENOUGH_RETURNING = 1000, 100
SPLITS_A_FOLD, SPLITS_A_PERSON, FEW_SPLITS = 6000, 32, 1000
RANGE = 0.8
# Below this share of the ratings, fitting again with the held-out people is not worth the wait.
NEGLIGIBLE = 0.03


class Training:
    """`model` has never seen anyone outside the data set; `extended` fits it to more people."""

    def __init__(
        self,
        dataset: Dataset,
        catalog: Catalog,
        config: Config,
        seed: int,
        report: Report = quietly,
        borrow: bool = True,
        quick: bool = False,
    ) -> None:
        """Without `borrow`, the model learns every ranker that it can, however few its people.

        If those only stand in for the packaged ones in a `quick` test, one fold teaches them.
        """
        self._rng, self._report, self._borrow = np.random.default_rng(seed), report, borrow
        self._fit = partial(fit_base_models, catalog=catalog, config=config, rng=self._rng)
        counts = np.pad(dataset.listing.counts, (0, len(catalog) - catalog.covered))
        self._catalog = replace(catalog, counts=counts)
        self.descriptors = describe(self._catalog)
        folds = _folds(dataset.ratings, self._rng)
        # The rankers that this data teaches better than the packaged ones.
        self.taught = {"rbm", "blend"} if folds.shape[1] >= ENOUGH_PEOPLE else set()
        if catalog.votes.any() and _returning_people(dataset, folds) >= ENOUGH_RETURNING:
            self.taught.add("returning")
        learned = self.taught if borrow else self.taught | {"rbm", "blend"}
        thorough = self.taught if quick else learned
        folds = folds[: ceil(ENOUGH_PEOPLE / folds.shape[1]) if thorough else 1]

        self.examples: dict[str, Shortlists] = {}
        scorer, errors = self._hold_out(dataset, folds, learned)
        rankers = {}
        for done, (purpose, examples) in enumerate(self.examples.items()):
            report("Rankers", done / len(learned))
            rankers[purpose] = fit_ranker(RECIPES[purpose], examples, self._rng)
            report("Rankers", (done + 1) / len(learned))
        low, high = np.quantile(errors, [(1 - RANGE) / 2, (1 + RANGE) / 2]).tolist()
        self.model = replace(scorer.model, rankers=rankers, star_range=(min(low, 0), max(high, 0)))
        self._last_scorer = scorer

    def extended(self, dataset: Dataset) -> Model:
        """The model with its base models fitted to all of `dataset`, and the same rankers."""
        if self.model.origin.ratings >= (1 - NEGLIGIBLE) * len(dataset.ratings.times):
            return replace(self.model, origin=origin_of(dataset), listing=dataset.listing)
        progress = partial(self._report, "KNNs, EASE and RBM, with everyone")
        model = self._fit(dataset, progress=progress)
        return replace(model, rankers=self.model.rankers, star_range=self.model.star_range)

    def scorer(self, model: Model) -> Scorer:
        """For testing a model of this training."""
        rankers = packaged().rankers if self._borrow else {"returning": model.rankers["blend"]}
        scorer = self._last_scorer if model is self.model else self._scorer(model)
        return replace(scorer, model=model, rankers=rankers | model.rankers)

    def _scorer(self, model: Model) -> Scorer:
        features = item_features(model, self._catalog, self.descriptors, tail=False)
        return Scorer(model, self._catalog, self.descriptors, features, {})

    def _hold_out(
        self, dataset: Dataset, folds: Array, learned: Collection[str]
    ) -> tuple[Scorer, Array]:
        """Gather the examples. Gives the last fold's scorer, and everyone's errors in stars."""

        def report(folds_done: int, share: float) -> None:
            step = "KNNs, EASE and RBM, with people held out"
            self._report(step, (folds_done + share) / len(folds))

        rng, ratings = self._rng, dataset.ratings
        repeats = min(ceil(SPLITS_A_FOLD / folds.shape[1]), SPLITS_A_PERSON)
        parts: dict[str, list[Shortlists]] = defaultdict(list)
        errors = []
        for number, fold in enumerate(folds):
            others = dataset.of(np.setdiff1d(np.arange(len(ratings)), fold))
            model = self._fit(others, progress=partial(report, number))
            del others
            scorer, people = self._scorer(model), histories_of(ratings, fold)
            splits = [training_split(history, rng) for history in people * repeats]
            errors.append(star_errors(scorer, splits[:FEW_SPLITS], rng))
            for purpose in sorted(learned):
                parts[purpose] += _examples(purpose, scorer, people, splits, rng)
        for purpose in list(parts):
            columns = zip(*parts.pop(purpose), strict=True)
            self.examples[purpose] = Shortlists(*map(np.concatenate, columns))
        return scorer, np.concatenate(errors)


def _examples(
    purpose: str,
    scorer: Scorer,
    people: list[History],
    splits: list[Split],
    rng: np.random.Generator,
) -> list[Shortlists]:
    if purpose == "returning":
        return returning_shortlists(scorer, RECIPES[purpose], people, rng)
    # Five weights need few examples.
    some = splits if RECIPES[purpose].hidden_units else splits[:FEW_SPLITS]
    return shortlists(scorer, RECIPES[purpose], some, rng)


def _folds(ratings: Ratings, rng: np.random.Generator) -> Array:
    """Folds × people."""
    people = rng.permutation(np.flatnonzero(ratings.stars.sizes > 1))
    if len(people) < FOLDS:
        raise MovierecError(f"Training needs at least {FOLDS} people with two or more ratings.")
    size = min(len(people) // FOLDS, FOLD_PEOPLE)
    return people[: FOLDS * size].reshape(FOLDS, size)


def _returning_people(dataset: Dataset, folds: Array) -> int:
    people = histories_of(dataset.ratings, folds[: ceil(ENOUGH_PEOPLE / folds.shape[1])].ravel())
    return sum(any(returning_splits(history, dataset.listing.years, 3)) for history in people)
