"""The published methods, and the default that weighs every signal that the data has."""

from enum import StrEnum

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, top_k
from movierec.catalog.films import Catalog
from movierec.errors import MovierecError
from movierec.models.features import Features
from movierec.ranking.filters import Mask, sift
from movierec.ranking.similar import crowd, signals
from movierec.ranking.similar.signals import Signal

ENOUGH_RATINGS = 10


class Method(StrEnum):
    BLEND = "blend"
    GENRES = "genres"
    RATINGS = "ratings"
    TAGS = "tags"
    PLOT = "plot"
    GENOME = "genome"

    @property
    def digits(self) -> int:
        """The sigmoid kernel's values differ only far past the point."""
        return 12 if self is Method.TAGS else 6


# What a method needs of a film, and how to come by it.
NEEDS = {
    Method.RATINGS: ("ratings", "The full MovieLens has the most: `ingest(download=True)`."),
    Method.PLOT: ("plot", "Add plots with `ingest(imdb=FILE)`, from an OMDb-style CSV."),
    Method.GENOME: (
        "genome scores",
        "ml-latest has them: run `ingest(download=True)`, then `movierec train`.",
    ),
}


class Alike(Struct, frozen=True):
    film: int
    similarity: float
    shares: str


class Library(Struct, frozen=True):
    """All that is known of the films. Those that only OMDb has come last, and lack the most."""

    catalog: Catalog
    features: Features
    stars: SparseRows
    spreads: crowd.Spreads

    def covered(self, method: Method) -> Array:
        """A mask of the films that have what the method compares."""
        mask = np.zeros(len(self.catalog), bool)
        match method:
            case Method.RATINGS:
                mask[np.flatnonzero(self.spreads.squares)] = True
            case Method.PLOT:
                mask[np.flatnonzero(self.catalog.keywords.rows.sizes)] = True
            case Method.GENOME:
                mask[self.features.genome.films] = True
            case Method.TAGS:
                mask[np.flatnonzero(self.features.ngrams.rows.sizes)] = True
            case _:
                mask[:] = True
        return mask

    def knows_little(self, film: int) -> bool:
        """Whether the default has not much more than the film's genres and year to go by."""
        described = self.catalog.keywords.names_of(film) or self.catalog.directors.names_of(film)
        scored = film in self.features.genome.films
        return not (described or scored or self.catalog.counts[film] >= ENOUGH_RATINGS)

    def similar(self, film: int, method: Method, films: Array, top: int | None) -> list[Alike]:
        """Of these films, those most like this one, with ties in catalogue order."""
        covered = self.covered(method)
        if not covered[film]:
            lacking, remedy = NEEDS.get(method, ("genres or tags", "Leave out `method=`."))
            subject = self.catalog.label(film) if covered.any() else "The data"
            raise MovierecError(f"{subject} has no {lacking}. {remedy}")
        originals = self.catalog.originals
        itself = Mask("leaving out the film itself", originals[films] != originals[film])
        others = films[sift(len(films), [Mask(f"`method={method}`", covered[films]), itself])]
        signal = self.compare(film, method)
        scores = signal.scores[others].astype(np.float64).round(method.digits)
        return [
            Alike(int(others[at]), float(scores[at]), signal.shared(others[at]))
            for at in top_k(scores, top)
        ]

    def compare(self, film: int, method: Method) -> Signal:
        match method:
            case Method.GENRES:
                return signals.genres_and_decade(self.catalog, film)
            case Method.RATINGS:
                return crowd.rating_columns(self.stars, self.spreads, film)
            case Method.TAGS:
                return signals.sigmoid_kernel(self.features, self.catalog, film)
            case Method.PLOT:
                return signals.plot(self.catalog, film)
            case Method.GENOME:
                return signals.genome(self.features, film, centred=False)
            case Method.BLEND:
                return self._blend(film)

    def _blend(self, film: int) -> Signal:
        catalog, features, details = self.catalog, self.features, self.catalog
        genres = signals.genres(catalog, film)
        # In the order in which their reasons are given.
        weighted = [
            (0.15, signals.series(features, film)),
            (0.20, signals.titles(features.title_words, genres, film)),
            (0.10, signals.rare_names(details.directors, film, "director: ")),
            (0.10, signals.rare_names(details.actors, film, "cast: ")),
            (0.15, signals.rare_names(details.keywords, film, "plot: ")),
            (0.25, signals.genome(features, film, centred=True)),
            (0.15, signals.overlap(features.tags, film, "tags: ")),
            (0.40, crowd.agreement(self.stars, self.spreads, film)),
            (0.18, crowd.audience(features, catalog, film)),
            (0.20, genres),
            (0.04, signals.era(catalog, film)),
            (0.05, crowd.fame(catalog)),
        ]
        scores = np.zeros(len(catalog))
        for weight, signal in weighted:
            scores[: len(signal.scores)] += weight * signal.scores

        parts = [signal for _, signal in weighted]
        return Signal(np.tanh(scores), lambda other: signals.reasons(parts, other) or "little")
