"""The stored data set: what `ingest` writes and `train` reads."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from movierec.arrays import Array, SparseRows, Texts
from movierec.catalog.films import Listing
from movierec.storage.records import StoredFormat


class Ratings(Struct, frozen=True):
    """Each person's ratings: at most one a film, in catalogue order."""

    user_ids: Array  # ascending
    stars: SparseRows  # people × films
    times: Array  # in seconds since 1970, one for each entry of `stars`; 0 where there is no date

    def __len__(self) -> int:
        return len(self.user_ids)

    def sample(self, most_ratings: int, rng: np.random.Generator) -> Array:
        """Whole people, drawn at random until one more would pass the limit."""
        people = rng.permutation(np.flatnonzero(self.stars.sizes <= most_ratings))
        return people[np.cumsum(self.stars.sizes[people]) <= most_ratings]

    def of(self, people: Array) -> Ratings:
        """The ratings of the people at these positions."""
        chosen = np.zeros(len(self), bool)
        chosen[people] = True
        people, entries = np.flatnonzero(chosen), np.repeat(chosen, self.stars.sizes)
        starts = np.append(0, np.cumsum(self.stars.sizes[people]))
        films, values = self.stars.columns[entries], self.stars.values[entries]
        stars = SparseRows(starts, films, values, self.stars.width)
        return Ratings(self.user_ids[people], stars, self.times[entries])


class Tags(Struct, frozen=True):
    """One entry for each time that someone tagged a film."""

    user_ids: Array
    films: Array
    tags: Array  # positions in `names`
    names: Texts  # lower case

    def by(self, user_ids: Array) -> Tags:
        theirs = np.isin(self.user_ids, user_ids)
        return Tags(self.user_ids[theirs], self.films[theirs], self.tags[theirs], self.names)


class Genome(Struct, frozen=True):
    """How well each genome tag fits each scored film. Empty where the data has no genome."""

    films: Array  # ascending
    relevance: Array  # films × names, from 0 to 255
    names: Texts


class Dataset(Struct, frozen=True, rename={"listing": "catalog"}):
    name: str  # of the folder or zip that it came from
    listing: Listing
    ratings: Ratings
    tags: Tags
    genome: Genome

    def of(self, people: Array) -> Dataset:
        """The data set as it would be had only these people used MovieLens."""
        ratings = self.ratings.of(people)
        listing = replace(self.listing, counts=ratings.stars.counts())
        return Dataset(self.name, listing, ratings, self.tags.by(ratings.user_ids), self.genome)


DATASET = StoredFormat("data set", 1, Dataset, "run `ingest()` again")
