"""What one person has seen, in the one form that every model takes."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace

from movierec.arrays import Array
from movierec.datasets.dataset import Ratings

LOWEST, HIGHEST = 0.5, 5.0
LIKE, DISLIKE = 4.0, 2.5
NO_FILMS = np.empty(0, np.intp)


class History(Struct, frozen=True):
    """Films are catalogue positions, ascending, so the order of a file's rows leaves no trace."""

    films: Array
    stars: Array  # float32; NaN for a film that was seen but not rated
    times: Array  # seconds since 1970; 0 where there is no date
    watchlist: Array = NO_FILMS
    unwanted: Array = NO_FILMS  # never to be offered, yet no evidence of taste
    steering: Array = NO_FILMS  # of `films`, those whose vein the person asks for now

    def __len__(self) -> int:
        return len(self.films)

    @property
    def rated(self) -> Array:
        """A mask of the films that have stars."""
        rated: Array = ~np.isnan(self.stars)
        return rated

    def only(self, kept: Array) -> History:
        """The part of this history that a mask keeps."""
        return History(self.films[kept], self.stars[kept], self.times[kept])

    def adding(self, film: int, stars: float) -> History:
        """With one more rating as the latest, in place of any that the film had."""
        rest = self.only(self.films != film)
        place, latest = np.searchsorted(rest.films, film), rest.times.max(initial=0)
        return replace(
            self,
            films=np.insert(rest.films, place, film),
            stars=np.insert(rest.stars, place, stars),
            times=np.insert(rest.times, place, latest + (latest > 0)),
        )


def history_of(ratings: Ratings, person: int) -> History:
    """The history of one person of a data set."""
    films, stars = ratings.stars.row(person)
    start = ratings.stars.starts[person]
    times = ratings.times[start : start + len(films)]
    return History(films.astype(np.intp), stars.astype(np.float32), times.astype(np.int64))


def histories_of(ratings: Ratings, people: Array) -> list[History]:
    return [history_of(ratings, person) for person in people]
