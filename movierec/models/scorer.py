"""A model made ready for a catalogue, so that films it never saw rated can be scored too."""

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, Vectors
from movierec.catalog.films import Catalog
from movierec.models.descriptors import Descriptors
from movierec.models.model import Model, Ranker


class ItemFeatures(Struct, frozen=True):
    """For each film of the catalogue, from its ratings or else from its facts."""

    covered: Array  # whether the base models know the film
    trust: Array  # from 0 to 1: how much of what follows comes from its own ratings
    popularity: Array
    reach: Array  # what its makers' circle takes from the log of its popularity; at most 0
    baselines: Array
    variances: Array
    embeddings: Vectors  # at length one; films with one audience are close
    star_features: Vectors
    leanings: Vectors  # toward which genres a film's raters lean
    genome: Vectors  # at length one, or zero where there are no scores
    tags: SparseRows
    # What everyone watches: how much of each year from FIRST_YEAR, and its mean and spread.
    watched_years: Array
    usual_profile: Array
    profile_precision: Array


class Scorer(Struct, frozen=True):
    model: Model
    catalog: Catalog
    descriptors: Descriptors
    features: ItemFeatures
    rankers: dict[str, Ranker]  # the model's own, and the packaged ones for what it lacks

    @property
    def has_votes(self) -> bool:
        """Whether IMDb's facts are known for most of the model's well-rated films."""
        return bool(np.mean(self.catalog.votes[self.model.base.stats.core] > 0) > 0.5)

    def terms(self, kind: str) -> SparseRows:
        return self.features.tags if kind == "tags" else self.descriptors.terms[kind]

    def genres(self, films: Array) -> Array:
        """Rows at length one, whose dot products say how alike films' genres are."""
        rows = self.catalog.genres.take(films, axis=0) * self.descriptors.genre_weights
        return np.asarray(rows / np.sqrt(np.vecdot(rows, rows))[..., None].clip(min=1e-12))
