"""The trained model, as it is stored."""

from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows
from movierec.catalog.films import Listing, Terms
from movierec.datasets.dataset import Genome
from movierec.home import STARTER
from movierec.models.knn import UserKnn
from movierec.models.rbm import Rbm
from movierec.storage import archive
from movierec.storage.records import Fields, StoredFormat


class ItemStats(Struct, frozen=True):
    """What everyone's ratings say of each film, before any one person's taste."""

    core: Array  # the films rated often enough for the collaborative models, ascending
    likes: Array
    like_rates: Array  # the share of its raters who liked it, drawn toward a half
    popularity: Array  # the log of the share of people who rated the film
    popularity_since_release: Array  # the same, among people who still rated when it came out
    averages: Array  # Bayesian
    timely_averages: Array  # Bayesian, with recent ratings weighing more
    baselines: Array  # the stars that a person of average generosity gives
    variances: Array  # of the baselines


class BaseModels(Struct, frozen=True):
    """Everything that is fitted to the ratings directly."""

    stats: ItemStats
    # Row f of each table says how much seeing film f speaks for each other film: "content" for the
    # films most like it, "ease", and "transitions" for those that people rated soon after it.
    links: dict[str, SparseRows]
    user_knn: UserKnn
    rbm: Rbm
    star_features: Array  # films × features
    leanings: Array  # films × genres: which way a film's raters lean, at length one


class Tagging(Struct, frozen=True):
    """How the data set describes its films. The rows of each `Terms` are TF-IDF weights."""

    ngrams: Terms  # the words and word pairs of a film's genres and tags
    tags: Terms  # whole tags: the genome's most relevant, or else the users' commonest
    genome: Genome


class Ranker(Struct, frozen=True):
    """A small network from a film's signals to its score; with no hidden units, a weighted sum."""

    shortlist: dict[str, float]  # the weighted sum of signals that picks its candidates
    signals: tuple[str, ...]
    lowest: Array  # of each signal in training; the network is not trusted beyond them
    highest: Array
    centre: Array
    scale: Array
    direct_weights: Array  # signals × 1
    hidden_weights: Array  # signals × units
    hidden_bias: Array
    output_weights: Array  # units × 1

    def forward(self, signals: Any, xp: Any = np) -> Any:
        """Rows of signals to a column of scores. Training passes TensorFlow as `xp`."""
        trusted = xp.minimum(xp.maximum(signals, self.lowest), self.highest)
        standard = (trusted - self.centre) / self.scale
        # TensorFlow aborts on some processors when it multiplies by an empty matrix.
        if self.hidden_weights.shape[1] == 0:
            return standard @ self.direct_weights
        hidden = xp.maximum(standard @ self.hidden_weights + self.hidden_bias, 0.0)
        return standard @ self.direct_weights + hidden @ self.output_weights


class Origin(Struct, frozen=True):
    name: str
    ratings: int
    people: int
    data_key: str  # identifies the ingested data set; empty for the starter data


class Model(Struct, frozen=True):
    origin: Origin
    listing: Listing
    tagging: Tagging
    base: BaseModels
    # By purpose: "rbm" for its four adjustments, "blend", and "returning" for the blend where
    # IMDb's facts are known. The packaged ranker stands in for any that the data could not teach.
    rankers: dict[str, Ranker]
    star_range: tuple[float, float]  # the ends of the 80% range, in standard deviations


class Packaged(Struct, frozen=True):
    """The rankers that come with movierec."""

    rankers: dict[str, Ranker]
    people: Array  # fingerprints of those they were fitted to, who can never test them


@cache
def packaged() -> Packaged:
    return archive.load(PACKAGED_PATH, PACKAGED)


def _from_version_1(old: Fields) -> Fields:
    """Its rankers read signals that no longer exist. All that was fitted to the ratings stays."""
    experts = old["experts"]
    crowd, links = experts["crowd"], experts["links"]
    stats = crowd | {
        "popularity": crowd["fame"],
        "popularity_since_release": crowd["fame_since_release"],
        "variances": crowd["doubts"],
    }
    base = experts | {
        "stats": stats,
        "links": {
            "content": links["content"],
            "ease": links["ridge"],
            "transitions": links["follows"],
        },
        "user_knn": experts["neighbours"],
        "leanings": old["features"]["audiences"],
    }
    return {
        "origin": old["origin"],
        "listing": old["catalog"],
        "tagging": old["features"],
        "base": base,
        "rankers": {},
        "star_range": (old["spread"]["low"], old["spread"]["high"]),
    }


MODEL = StoredFormat(
    "model", 2, Model, "run `train()`, or delete it to use the starter", (_from_version_1,)
)
PACKAGED = StoredFormat("set of rankers", 1, Packaged, "install movierec again")
PACKAGED_PATH = STARTER / "rankers.pkl.xz"
