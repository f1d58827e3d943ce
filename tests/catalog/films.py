"""Small catalogues with known answers."""

import numpy as np

from movierec.catalog.build import build_listing
from movierec.catalog.films import Catalog


def catalog_of(*titles, genres=None, imdb=None, tmdb=None, counts=None):
    """Film n has the MovieLens id n + 1. `genres` maps a position to "A|B"; the rest are Drama."""
    ids = np.arange(1, len(titles) + 1)
    listing = build_listing(
        ids,
        list(titles),
        [(genres or {}).get(film, "Drama").split("|") for film in range(len(titles))],
        np.array(imdb or ids + 100_000),
        np.array(tmdb or ids + 500),
        np.array(counts or ids * 0),
    )
    return Catalog.of(listing)
