"""Small catalogues with known answers."""

import numpy as np

from movierec.catalog.build import build_listing
from movierec.catalog.films import Catalog
from movierec.datasets.movielens import read_movielens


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


def full_listing(real_data, folder):
    """All of ml-latest's films, with ml-latest-small's ratings."""
    for name in ("catalogue/movies", "catalogue/links", "small/ratings"):
        source = real_data / f"ml-latest-{name}.csv"
        (folder / source.name).write_bytes(source.read_bytes())
    return read_movielens(folder).dataset.listing
