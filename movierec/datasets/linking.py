"""Which entries of MovieLens, IMDb and OMDb are the same film: by id, or else by title and year."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from movierec.arrays import Array, lookup, top_k
from movierec.catalog.films import Catalog, Kind, Listing
from movierec.catalog.matching import Matcher, Query
from movierec.catalog.titles import PART, Title, forms, parse_title
from movierec.datasets.metadata import Facts, Imdb, genre_bits

MOST_CANDIDATES = 200_000  # the best-known titles, which go down to about a hundred votes
SURE = 3  # doubts add up, and up to this many are borne


class _Sought:
    """A film to find by its title."""

    def __init__(self, title: Title, genres: Sequence[str], unknown_id: int) -> None:
        self.title, self.genres, self.has_id = title, genre_bits(genres), bool(unknown_id)

    def doubt(self, imdb: Imdb, row: int) -> int:
        """Of an entry that has its title."""
        dating = (self.title.year - int(imdb.years[row])) ** 2 if self.title.year else 2
        genres = int(imdb.genres[row])
        unlike = bool(self.genres and genres and not self.genres & genres)
        spin_off = bool(imdb.kinds[row] == Kind.NOT_A_FILM)
        # An id that IMDb's files lack may be stale, or may be that of an obscure namesake.
        return dating + unlike + 2 * spin_off + 2 * self.has_id


def link_listing(listing: Listing, imdb: Imdb) -> tuple[Array, Array]:
    """For each film: its row in the IMDb store or -1, and its IMDb id, mended if it was stale."""
    rows = lookup(imdb.imdb_ids, listing.imdb_ids)
    of_twin = np.full(len(listing), -1)
    np.maximum.at(of_twin, listing.originals, rows)
    unknown = (of_twin[listing.originals] < 0) & ~imdb.not_films.holds(listing.imdb_ids)
    is_original = listing.originals == np.arange(len(listing))
    lost = np.flatnonzero(unknown & is_original & imdb.votes.any())
    sought = [
        _Sought(parse_title(listing.listed_titles[at]), listing.genres_of(at), listing.imdb_ids[at])
        for at in lost.tolist()
    ]
    of_twin[lost] = _by_title(sought, imdb, taken=rows)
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
    sought = [
        _Sought(parse_title(omdb[at].title, omdb[at].year), omdb[at].genres, ids[at]) for at in rest
    ]
    rows[rest] = _by_title(sought, imdb, taken=rows)
    owners = len(listing) + np.arange(len(imdb.imdb_ids))
    owners[linked[linked >= 0]] = listing.originals[linked >= 0]
    films[(films < 0) & (rows >= 0)] = owners[rows[(films < 0) & (rows >= 0)]]
    films = np.where(films < 0, len(listing) + len(owners) + np.arange(len(omdb)), films)

    described: dict[int, Facts] = {}
    for film, facts in zip(films.tolist(), omdb, strict=True):
        described[film] = facts.over(described.get(film, facts))
    return described


def _by_title(sought: list[_Sought], imdb: Imdb, taken: Array) -> list[int]:
    """For each film, the least doubtful row of those that are not taken; or -1."""
    askers = defaultdict(list)
    for at, film in enumerate(sought):
        for form, doubt in forms(film.title).items():
            askers[form].append((at, doubt))
    votes = imdb.votes * bool(sought)
    votes[taken[taken >= 0]] = 0
    pairs = []
    for row in top_k(votes, MOST_CANDIDATES)[: np.count_nonzero(votes)].tolist():
        title = Title(imdb.titles[row], int(imdb.years[row]), (imdb.original_titles[row],))
        for form, own_doubt in forms(title).items():
            for at, doubt in askers.get(form, ()):
                parts = (doubt >= PART) + (own_doubt >= PART)
                total = 2 * parts + sought[at].doubt(imdb, row)
                if total <= SURE:
                    pairs.append((total, -votes[row], row, at))
    rows, used = [-1] * len(sought), set()
    for *_, row, at in sorted(pairs):
        if rows[at] < 0 and row not in used:
            rows[at] = row
            used.add(row)
    return rows
