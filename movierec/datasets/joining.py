"""Tying stored metadata to the films of a catalogue."""

import numpy as np
from msgspec.structs import replace

from movierec.arrays import Array, lookup
from movierec.catalog.build import build_listing
from movierec.catalog.films import Catalog, Listing
from movierec.catalog.matching import Matcher, Query
from movierec.catalog.terms import Terms
from movierec.catalog.titles import parse_title
from movierec.datasets.metadata import IMDB, Facts, imdb_path, omdb_path, stored_omdb
from movierec.home import Home
from movierec.storage import mapped

GENRE_NAMES = {"family": "children", "science fiction": "sci-fi"}


def metadata_key(home: Home) -> str:
    """Changes whenever the stored metadata does, and is empty while there is none."""
    return "".join(
        mapped.stamp(path) for path in (omdb_path(home), imdb_path(home)) if path.exists()
    )


def join_catalog(home: Home, listing: Listing) -> Catalog:
    """These films and the home's metadata. Where both sources have a fact, OMDb's is taken."""
    catalog = Catalog.of(listing)
    if not metadata_key(home):
        return catalog
    omdb = stored_omdb(home).films
    facts = [Facts()] * len(catalog)
    extras: list[Facts] = []
    for known, film in zip(omdb, find_films(omdb, catalog), strict=True):
        if film < 0:
            extras.append(known)
        else:
            facts[film] = known.over(facts[film])
    facts += extras
    catalog = Catalog.of(_extended(catalog, extras)) if extras else catalog
    if imdb_path(home).exists():
        imdb = mapped.load(imdb_path(home), IMDB)
        titles = lookup(imdb.imdb_ids, catalog.imdb_ids)
        for film in np.flatnonzero(titles >= 0):
            facts[film] = facts[film].over(imdb.facts(titles[film]))
    return replace(
        catalog,
        covered=len(listing),
        runtimes=np.array([film.minutes for film in facts], np.int32),
        directors=Terms.of(film.directors for film in facts),
        actors=Terms.of(film.actors for film in facts),
        keywords=Terms.of(film.keywords for film in facts),
        omdb_genres=Terms.of(film.genres for film in facts),
    )


def find_films(films: list[Facts], catalog: Catalog) -> Array:
    """Where each is in the catalogue, by its IMDb id or else by its title; or -1."""
    matcher = Matcher(catalog)
    found = matcher.by_imdb(np.array([film.imdb_id for film in films], np.int64))
    linked = bool(catalog.imdb_ids.any())
    rest = np.flatnonzero(found < 0)
    queries = [
        Query(films[at].title, films[at].year, linked and films[at].imdb_id > 0) for at in rest
    ]
    found[rest] = [match.film for match in matcher.match(queries)]
    return found


def _extended(catalog: Catalog, extras: list[Facts]) -> Listing:
    spellings = {name.lower().removesuffix("'s"): name for name in catalog.genre_names}
    genres = [catalog.genres_of(film) for film in range(len(catalog))]
    for film in extras:
        names = (GENRE_NAMES.get(name, name) for name in map(str.lower, film.genres))
        genres.append([spellings[name] for name in names if name in spellings])
    titles = [
        f"{film.title} ({film.year})"
        if film.year and not parse_title(film.title).year
        else film.title
        for film in extras
    ]
    zeros = np.zeros(len(extras), np.int64)
    return build_listing(
        np.append(catalog.movie_ids, zeros),
        catalog.listed_titles.tolist() + titles,
        genres,
        np.append(catalog.imdb_ids, [film.imdb_id for film in extras]),
        np.append(catalog.tmdb_ids, zeros),
        np.append(catalog.counts, zeros),
    )
