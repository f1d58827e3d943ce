"""A model's features for every film of a catalogue: from a film's ratings, or else its facts."""

from typing import Any

import numpy as np

from movierec.arrays import UNIT_STEP, Array, Vectors, blocks, unit_rows
from movierec.catalog.films import Catalog
from movierec.models.descriptors import (
    FILMS_AT_ONCE,
    FIRST_YEAR,
    LAST_YEAR,
    Descriptors,
    closeness,
    film_profiles,
    genome_vectors,
)
from movierec.models.model import Model
from movierec.models.scorer import ItemFeatures

HALF_TRUST = 5  # ratings, at which a film's own say as much as its facts
PLACED_VARIANCE = 0.1  # of the baseline of a film that nobody has rated
STAR_STEP = 1 / 64
TERM_WEIGHTS = {"directors": 1.0, "writers": 0.6, "actors": 0.8, "series": 1.0, "keywords": 0.5}
# That a film with this many votes is not in the data set says that its people pass it over.
NOTABLE_VOTES = 20_000
PROFILE_NOISE = 0.03


def item_features(
    model: Model,
    catalog: Catalog,
    descriptors: Descriptors,
    horizon: int = LAST_YEAR,
    tail: bool = True,
) -> ItemFeatures:
    """Films of years after `horizon` are treated as if the model had never seen them."""
    base, stats, size = model.base, model.base.stats, len(catalog) if tail else catalog.known
    covered = (np.arange(size) < catalog.covered) & (descriptors.years[:size] <= horizon)
    counts = covered * np.pad(model.listing.counts, (0, size - catalog.covered))
    trust = (counts / (counts + HALF_TRUST)).astype(np.float32)
    typical = np.median(stats.baselines)

    embeddings = np.zeros((catalog.covered, base.user_knn.basis.shape[1]), np.float32)
    embeddings[stats.core] = unit_rows(base.user_knn.basis)
    # The baseline, had it not been drawn toward the typical one.
    means = (stats.baselines - typical) / trust[: catalog.covered].clip(min=0.1)
    own = np.column_stack([embeddings, base.star_features, means])
    taught = stats.core[covered[stats.core]]
    popularity = np.full(size, stats.popularity_since_release.min(), np.float32)
    popularity[covered] = stats.popularity_since_release[covered[: catalog.covered]]
    regression, reach = None, np.zeros(size, np.float32)
    if catalog.votes[taught].any() or size > catalog.covered:
        facts = _Regressors(catalog, descriptors, int(descriptors.years[taught].max()))
        regression = _Regression(facts, taught, trust[taught], own[taught])
        expected, reach = _expected(facts, taught, popularity)
        popularity = np.where(covered, popularity, expected)

    embedded = Vectors(np.empty((size, embeddings.shape[1]), np.int8), UNIT_STEP)
    starred = Vectors(np.empty((size, base.star_features.shape[1]), np.int8), STAR_STEP)
    baselines = np.empty(size, np.float32)
    for block in blocks(size, FILMS_AT_ONCE):
        films = np.arange(block.start, block.stop)
        rows = own.take(films, axis=0, mode="clip")
        if regression:
            rows += (1 - trust[block, None]) * (regression.predict(films) - rows)
        else:
            rows[:, -1] *= trust[block]
        embedded.steps[block] = Vectors.of(unit_rows(rows[:, : embeddings.shape[1]])).steps
        starred.steps[block] = Vectors.of(rows[:, embeddings.shape[1] : -1], STAR_STEP).steps
        baselines[block] = typical + rows[:, -1]

    known = np.arange(catalog.known)
    watched = np.exp(popularity[known] - popularity.max())
    described = film_profiles(catalog, descriptors, known)
    spread = np.cov(described, rowvar=False, aweights=watched, ddof=0)
    variances = stats.variances.take(np.arange(size), mode="clip")
    by_facts = ~covered | (catalog.votes[:size] > 0)
    shrinkage = np.sqrt((counts - 1).clip(min=0) / (counts + 3))
    leanings = base.leanings * shrinkage[: catalog.covered, None]
    return ItemFeatures(
        covered=covered,
        trust=trust,
        popularity=popularity,
        reach=reach,
        baselines=baselines,
        variances=np.where(by_facts, PLACED_VARIANCE * (1 - trust), variances),
        embeddings=embedded,
        star_features=starred,
        leanings=Vectors.of(np.pad(leanings, ((0, 1), (0, 0)))),
        genome=Vectors.of(genome_vectors(model.tagging.genome, catalog.covered + 1)),
        tags=model.tagging.tags.rows.padded(size),
        watched_years=np.bincount(descriptors.years[known] - FIRST_YEAR, watched),
        usual_profile=np.average(described, axis=0, weights=watched).astype(np.float32),
        profile_precision=np.linalg.inv(spread + PROFILE_NOISE * np.eye(len(spread))).astype("f4"),
    )


class _Regressors:
    """The inputs of a regression. The model has nothing to say of the years after its last."""

    def __init__(self, catalog: Catalog, descriptors: Descriptors, last_year: int) -> None:
        self.catalog, self.descriptors, self.last_year = catalog, descriptors, last_year

    def numbers(self, films: Array) -> Array:
        eras = closeness(self.descriptors.years[films], 6, (1900, max(self.last_year, 1901)))
        votes = self.descriptors.votes[films] / 2 - 5
        described = film_profiles(self.catalog, self.descriptors, films)
        return np.column_stack([np.ones(len(films)), votes, eras, described]).astype(np.float32)

    def terms(self, films: Array) -> Any:
        from scipy import sparse

        terms = self.descriptors.terms
        parts = [
            weight * terms[kind].take(films).as_scipy() for kind, weight in TERM_WEIGHTS.items()
        ]
        return sparse.hstack(parts, format="csr")


class _Regression:
    """A ridge regression on the numeric facts, and another on people and series for the rest."""

    def __init__(self, facts: _Regressors, films: Array, weights: Array, targets: Array) -> None:
        from scipy.sparse.linalg import LinearOperator, cg

        self._facts, numbers, terms = facts, facts.numbers(films), facts.terms(films)
        weighted = numbers.T * weights
        square = weighted @ numbers + np.eye(len(weighted), dtype=np.float32)
        self.slopes = np.linalg.solve(square, weighted @ targets)
        self._used = np.unique(terms.indices)
        terms, rest = terms[:, self._used], targets - numbers @ self.slopes
        noise = 1 / weights.clip(min=0.01)[:, None]

        def kernel(flat: Array) -> Array:
            duals = flat.reshape(rest.shape)
            return np.ravel(terms @ (terms.T @ duals) + noise * duals)

        system = LinearOperator((rest.size, rest.size), kernel, dtype=np.float32)
        self._effects = terms.T @ cg(system, rest.ravel(), rtol=0.02)[0].reshape(rest.shape)

    def predict(self, films: Array) -> Array:
        effects: Array = self._facts.terms(films)[:, self._used] @ self._effects
        return np.asarray(self._facts.numbers(films) @ self.slopes + effects)


def _expected(facts: _Regressors, taught: Array, popularity: Array) -> tuple[Array, Array]:
    """How popular each film would be with the data set's people, whose world is not IMDb's.

    And how much of a loss in that is owed to the circle of its makers.
    """
    known = slice(facts.catalog.known)
    years, notable = facts.descriptors.years[known], facts.catalog.votes[known] >= NOTABLE_VOTES
    films = np.flatnonzero(notable & (years < facts.last_year))
    films = films if len(films) else taught
    regression = _Regression(facts, films, np.ones(len(films), "f4"), popularity[films, None])
    everything = np.arange(len(popularity))
    parts = [regression.predict(everything[run]) for run in blocks(len(everything), FILMS_AT_ONCE)]
    circles = facts.descriptors.circles
    slopes = regression.slopes[len(regression.slopes) - circles.steps.shape[1] :]
    return np.concatenate(parts)[:, 0], circles.dot(slopes.T, everything)[0].clip(max=0)
