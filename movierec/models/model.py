"""The trained model, as it is stored."""

from msgspec import Struct

from movierec.arrays import Array, SparseRows
from movierec.catalog.films import Catalog, Listing
from movierec.catalog.series import Series
from movierec.models.crowd import Crowd
from movierec.models.features import Features
from movierec.models.groups import Groups
from movierec.models.neighbours import Neighbours
from movierec.models.ranker import Ranker
from movierec.models.rbm import Rbm
from movierec.models.stars import Spread
from movierec.storage.records import Format


class Links(Struct, frozen=True):
    """Row f of each table says how much seeing film f speaks for each other film."""

    content: SparseRows  # the k films most like it
    titles: SparseRows  # films that share rare words of its title
    ridge: SparseRows  # the largest weights of the item-to-item ridge regression
    follows: SparseRows  # films that people rated soon after it


class Experts(Struct, frozen=True):
    """Everything that is fitted to the ratings directly."""

    crowd: Crowd
    series: Series
    links: Links
    neighbours: Neighbours
    groups: Groups
    rbm: Rbm
    star_features: Array  # films × features


class Origin(Struct, frozen=True):
    name: str
    ratings: int
    people: int
    data_key: str  # identifies the ingested data set; empty for the starter data


class Model(Struct, frozen=True, rename={"listing": "catalog"}):
    origin: Origin
    listing: Listing
    features: Features
    experts: Experts
    blend: Ranker
    adjustment: Ranker  # the RBM's score and the four published adjustments
    spread: Spread


class Scorer(Struct, frozen=True):
    """A model, and the catalogue whose first films it covers."""

    model: Model
    catalog: Catalog


MODEL = Format("model", 1, Model, "run `movierec train`, or delete it to use the starter")
