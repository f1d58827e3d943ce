"""A model made ready for a catalogue, so that films it never saw rated can be scored too."""

from collections.abc import Iterable
from typing import Self

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, blocks
from movierec.catalog.films import Catalog
from movierec.catalog.series import Series
from movierec.models.model import Model, Ranker

FIRST_YEAR = 1870
BLOCK = 2048  # rows widened to floats at a time, which then stay in the processor's cache


class Vectors(Struct, frozen=True):
    """A row for each film, in single bytes, since there may be a million of them.

    The last row also stands for every later film.
    """

    steps: Array
    step: float

    @classmethod
    def of(cls, rows: Array, step: float = 1 / 127) -> Self:
        return cls(np.rint(rows / step).clip(-127, 127).astype(np.int8), step)

    @classmethod
    def joined(cls, parts: Iterable[Self]) -> Self:
        first, *others = parts
        return cls(np.concatenate([part.steps for part in (first, *others)]), first.step)

    def take(self, films: Array) -> Array:
        return self.steps.take(films, axis=0, mode="clip") * np.float32(self.step)

    def dot(self, vectors: Array, films: Array) -> Array:
        """Vectors × films."""
        dots = np.zeros((len(vectors), len(films)), np.float32)
        scaled = (self.step * vectors).astype(np.float32)
        for block in blocks(len(films), BLOCK) if vectors.any() else ():
            rows = self.steps.take(films[block], axis=0, mode="clip")
            dots[:, block] = scaled @ rows.astype(np.float32).T
        return dots


class Descriptors(Struct, frozen=True):
    """For each film of the catalogue, from its facts alone."""

    years: Array  # an unknown one is taken to be typical
    ratings: Array  # IMDb's, as far as they can be believed
    votes: Array  # the log of IMDb's
    relative_votes: Array  # the same, less that of the biggest films of its year
    genre_weights: Array  # of each genre; the rarer, the more telling
    circles: Vectors  # close for films whose makers work with the same people
    series: Series
    terms: dict[str, SparseRows]  # TF-IDF of directors, writers, actors, keywords and series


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


def profiles(catalog: Catalog, descriptors: Descriptors, films: Array) -> Array:
    """A row for each film: what kind it is, how big, good and long it is, and who made it."""
    ratings = np.where(catalog.votes[films], descriptors.ratings[films] - 7, 0)
    runtimes = np.where(catalog.runtimes[films], catalog.runtimes[films].clip(60, 200), 100)
    numbers = (
        descriptors.relative_votes[films].clip(min=-7) / 3,
        ratings / 2,
        np.log(runtimes / 100),
    )
    parts = catalog.genres[films], np.stack(numbers, axis=-1), descriptors.circles.take(films)
    return np.concatenate(parts, axis=-1, dtype=np.float32)
