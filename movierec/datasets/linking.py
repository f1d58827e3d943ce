"""Which entries of MovieLens, IMDb and OMDb are the same film: by id, or else by title and year."""

from collections import defaultdict

import numpy as np

from movierec.arrays import Array, lookup, top_k
from movierec.catalog.films import Catalog, Kind, Listing
from movierec.catalog.matching import Matcher, Query
from movierec.catalog.titles import Title, bare_words, parse_title
from movierec.datasets.metadata import Facts, Imdb, genre_bits

MOST_CANDIDATES = 200_000  # the best-known titles, which go down to about a hundred votes


def link_listing(listing: Listing, imdb: Imdb) -> tuple[Array, Array]:
    """For each film: its row in the IMDb store or -1, and its IMDb id, mended if it was stale."""
    rows = lookup(imdb.imdb_ids, listing.imdb_ids)
    of_twin = np.full(len(listing), -1)
    np.maximum.at(of_twin, listing.originals, rows)
    unknown = (of_twin[listing.originals] < 0) & ~imdb.not_films.holds(listing.imdb_ids)
    lost = np.flatnonzero(
        unknown & (listing.originals == np.arange(len(listing))) & imdb.votes.any()
    )
    titles = [parse_title(listing.listed_titles[film]) for film in lost.tolist()]
    genres = [genre_bits(listing.genres_of(film)) for film in lost.tolist()]
    of_twin[lost] = _by_title(titles, genres, imdb, rows)
    imdb_ids, found = listing.imdb_ids.copy(), lost[of_twin[lost] >= 0]
    imdb_ids[found] = imdb.imdb_ids[of_twin[found]]
    return np.where(rows < 0, of_twin[listing.originals], rows), imdb_ids


def link_omdb(omdb: list[Facts], listing: Listing, imdb: Imdb, linked: Array) -> dict[int, Facts]:
    """The facts by film, where films count through the listing, then IMDb's, then OMDb's own."""
    if not omdb:
        return {}
    ids = np.array([film.imdb_id for film in omdb], np.int64)
    rows = lookup(imdb.imdb_ids, ids)
    matcher = Matcher(Catalog.of(listing))
    films = matcher.by_imdb(ids)
    # An id that IMDb knows and a linked listing does not is another film, whatever its title.
    settled = (rows >= 0) & imdb.votes.any()
    rest = np.flatnonzero((films < 0) & ~settled)
    has_ids = bool(listing.imdb_ids.any())
    queries = [Query(omdb[at].title, omdb[at].year, has_ids and ids[at] > 0) for at in rest]
    films[rest] = [match.film for match in matcher.match(queries)]

    rest = np.flatnonzero((films < 0) & (rows < 0))
    titles = [parse_title(omdb[at].title, omdb[at].year) for at in rest]
    rows[rest] = _by_title(titles, [genre_bits(omdb[at].genres) for at in rest], imdb, rows)
    owners = len(listing) + np.arange(len(imdb.imdb_ids))
    owners[linked[linked >= 0]] = listing.originals[linked >= 0]
    films[(films < 0) & (rows >= 0)] = owners[rows[(films < 0) & (rows >= 0)]]
    films = np.where(films < 0, len(listing) + len(owners) + np.arange(len(omdb)), films)

    described: dict[int, Facts] = {}
    for film, facts in zip(films.tolist(), omdb, strict=True):
        described[film] = facts.over(described.get(film, facts))
    return described


def _by_title(titles: list[Title], genres: list[int], imdb: Imdb, taken: Array) -> list[int]:
    """For each title, the best-known row of its name, year and genres that is not taken; or -1."""
    askers = defaultdict(list)
    for at, title in enumerate(titles):
        for name in (title.name, *title.aliases):
            askers[bare_words(name)].append(at)
    years = [title.year + off for title in titles if title.year for off in (-1, 0, 1)]
    votes = np.where(np.isin(imdb.years, years) & (imdb.kinds == Kind.FILM), imdb.votes, 0)
    votes[taken[taken >= 0]] = 0
    pairs = [
        (apart, -int(votes[row]), row, at)
        for row in top_k(votes, MOST_CANDIDATES)[: np.count_nonzero(votes)].tolist()
        for name in filter(None, (imdb.titles[row], imdb.original_titles[row]))
        for at in askers.get(bare_words(name), ())
        if (apart := abs(titles[at].year - int(imdb.years[row]))) <= 1
        if genres[at] & int(imdb.genres[row]) or not (genres[at] and imdb.genres[row])
    ]
    rows, used = [-1] * len(titles), set()
    for *_, row, at in sorted(pairs):
        if rows[at] < 0 and row not in used:
            rows[at] = row
            used.add(row)
    return rows
