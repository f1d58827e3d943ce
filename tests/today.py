"""Invented IMDb files for a data set: votes for its own films, and new films up to last year."""

from datetime import date
from itertools import product
from typing import NamedTuple

import numpy as np

from tests.datasets.planted import write_imdb

THIS_YEAR = date.today().year
NEW_YEARS = range(THIS_YEAR - 8, THIS_YEAR)
KINDS = (
    *("Action,Adventure,Sci-Fi", "Animation,Comedy,Family", "Comedy,Romance", "Crime,Thriller"),
    *("Documentary", "Drama", "Horror", "Western"),
)
STANDINGS = {"Grand": (600_000, 7.9), "Fair": (150_000, 7.1), "Poor": (30_000, 5.2)}


class Film(NamedTuple):
    number: int
    title: str
    year: int
    genres: str
    votes: int
    rating: float
    director: str = ""

    @property
    def id(self):
        return f"tt{self.number:07}"


ANN, BO = "nm01", "nm02"  # of the planted files
FANTASY = "Animation,Family,Fantasy"
LANTERN = Film(9_900_001, "Paper Lantern Valley", THIS_YEAR - 2, FANTASY, 200_000, 8.0, ANN)
KITE = Film(9_900_002, "The Kite Mender", THIS_YEAR - 4, FANTASY, 60_000, 7.6, ANN)
CELLAR = Film(9_900_003, "Cellar Door Nights", THIS_YEAR - 3, "Horror", 90_000, 7.2, BO)
ATTIC = Film(9_900_004, "The Ninth Attic", THIS_YEAR - 1, "Horror", 70_000, 7.1, BO)
OBSCURE = Film(9_900_005, "Turnip Harvest", THIS_YEAR - 1, "Drama", 12, 6.5)
BY_ANN = {"My Neighbor Totoro", "Spirited Away", "Princess Mononoke", "Kiki's Delivery Service"}
WITH_EVE = ATTIC.id, "tt0112431"  # and Babe


def write_today(folder, dataset, without=()):
    films = [*_listed(dataset), LANTERN, KITE, CELLAR, ATTIC, OBSCURE, *_new()]
    basics = "{0.id}|movie|{0.title}|{0.title}|0|{0.year}|\\N|100|{0.genres}\n"
    more = {
        "title.basics": "".join(map(basics.format, films)),
        "title.ratings": "".join(f"{film.id}|{film.rating:.1f}|{film.votes}\n" for film in films),
        "title.crew": "".join(
            f"{film.id}|{film.director}|\\N\n" for film in films if film.director
        ),
        "title.principals": "".join(f"{film}|1|nm05|actress|\\N|\\N\n" for film in WITH_EVE),
    }
    write_imdb(folder, more=more)
    for name in without:
        (folder / f"{name}.tsv").unlink()
    return folder


def _listed(dataset):
    """IMDb's people agree with the data set's, but are many more, and saw more later films."""
    listing, stars = dataset.listing, dataset.ratings.stars
    counts = stars.counts()
    votes = 5000 * (counts + 1) * (1 + (listing.years - 2000).clip(min=0) / 3)
    ratings = 2 * (stars.total() + 10) / (counts + 3) - 0.2
    for film in np.flatnonzero(listing.imdb_ids * listing.years).tolist():
        number, title, year = listing.imdb_ids[film], listing.titles[film], listing.years[film]
        director = ANN if title in BY_ANN else ""
        yield Film(number, title, year, "\\N", int(votes[film]), ratings[film], director)


def _new():
    for number, (year, genres, standing) in enumerate(product(NEW_YEARS, KINDS, STANDINGS)):
        title = f"{standing} {genres.split(',')[0]} of {year}"
        yield Film(9_910_000 + number, title, year, genres, *STANDINGS[standing])
