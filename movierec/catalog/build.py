"""A listing, from the columns of movies.csv and links.csv."""

from collections import defaultdict

import numpy as np

from movierec.arrays import Array, Texts, top_k
from movierec.catalog.films import Listing
from movierec.catalog.titles import Title, packaged_rows, parse_title

NO_GENRES = {"(no genres listed)", ""}


def television() -> list[int]:
    """The IMDb ids of MovieLens's best-known series, which only IMDb's files could tell."""
    return [int(row[0]) for row in packaged_rows("television.csv")]


def build_listing(
    movie_ids: Array,
    listed_titles: list[str],
    genres: list[list[str]],
    imdb_ids: Array,
    tmdb_ids: Array,
    counts: Array,
) -> Listing:
    """Each argument has one entry a film, in order of MovieLens id. An unknown id is 0."""
    titles = [parse_title(listed) for listed in listed_titles]
    # The real names of films that MovieLens lists under a working title.
    aliases = packaged_rows("aliases.csv")
    released_as = {int(imdb_id): title for imdb_id, kind, title in aliases if kind == "release"}
    names = map(released_as.get, imdb_ids.tolist(), (title.name for title in titles), strict=True)
    genre_names = tuple(sorted(set().union(*genres) - NO_GENRES))
    has_genre = np.zeros((len(genres), len(genre_names)), bool)
    for column, name in enumerate(genre_names):
        has_genre[:, column] = [name in listed for listed in genres]
    return Listing(
        movie_ids=movie_ids,
        titles=Texts.of(names),
        listed_titles=Texts.of(listed_titles),
        years=np.array([title.year for title in titles], np.int32),
        imdb_ids=imdb_ids,
        tmdb_ids=tmdb_ids,
        genre_names=genre_names,
        genres=has_genre,
        counts=counts,
        originals=_originals(titles, imdb_ids.tolist(), tmdb_ids.tolist(), has_genre, counts),
    )


def _originals(
    titles: list[Title], imdb_ids: list[int], tmdb_ids: list[int], genres: Array, counts: Array
) -> Array:
    """A film gets a second id when IMDb merges two entries. TMDB then knows it once."""

    def same_film(one: int, other: int) -> bool:
        if imdb_ids[one] and imdb_ids[one] == imdb_ids[other]:
            return True
        if tmdb_ids[one] and tmdb_ids[other]:
            years_apart = abs(titles[one].year - titles[other].year)
            return tmdb_ids[one] == tmdb_ids[other] and years_apart <= 1
        return tmdb_ids[one] != tmdb_ids[other] and bool((genres[one] & genres[other]).any())

    suspects = defaultdict(list)
    for film in top_k(counts.astype(np.int64)).tolist():
        clues = {
            "imdb": imdb_ids[film],
            "tmdb": tmdb_ids[film],
            "title": titles[film].year and (titles[film].name, titles[film].year),
        }
        for kind, clue in clues.items():
            if clue:
                suspects[kind, clue].append(film)
    originals = np.arange(len(titles), dtype=np.int32)
    for best_known, *others in suspects.values():
        for other in others:
            if same_film(best_known, other):
                originals[originals == originals[other]] = originals[best_known]
    return originals
