"""The catalogue, joined from a listing, the IMDb store and the OMDb store."""

from datetime import date

import numpy as np

from movierec.arrays import Array, SparseRows, Texts
from movierec.catalog.build import television
from movierec.catalog.films import Catalog, Kind, Listing, Terms
from movierec.datasets.linking import link_listing, link_omdb
from movierec.datasets.metadata import GENRES, Facts, Imdb, genre_bits, stored_imdb, stored_omdb
from movierec.home import Home
from movierec.storage import mapped
from movierec.storage.paths import exists

VOTE_FLOOR = 1000  # with fewer, a film that only IMDb knows is in the long tail


def metadata_key(home: Home) -> str:
    """Changes whenever the stored metadata does, and is empty while there is none."""
    return "".join(mapped.fingerprint(path) for path in (home.omdb, home.imdb) if exists(path))


def join_catalog(home: Home, listing: Listing) -> Catalog:
    """These films and the home's metadata."""
    return join(listing, stored_imdb(home), stored_omdb(home).films)


def join(listing: Listing, imdb: Imdb, omdb: list[Facts]) -> Catalog:
    """Titles are IMDb's. Of other facts the listing's come first, then OMDb's, then IMDb's."""
    films = _Films(listing, imdb, omdb)
    own, rows, size = films.in_listing, films.in_imdb, len(films.in_imdb)
    titles = _first(
        _at(imdb.titles, rows), _at(listing.titles, own), films.from_omdb("title", object)
    )
    genre_names, genres = films.genres()
    # A title that is never ranked needs no more people than tell it from its namesakes.
    ranked = np.where((np.arange(size) < films.known) | (films.votes > 0), rows, -1)
    out = films.released & (films.years <= date.today().year) & (films.kinds == Kind.FILM)
    return Catalog(
        movie_ids=_at(listing.movie_ids, own),
        titles=Texts.of(titles),
        listed_titles=Texts.of(_at(listing.listed_titles, own)),
        years=films.years,
        imdb_ids=films.imdb_ids,
        tmdb_ids=_at(listing.tmdb_ids, own),
        genre_names=genre_names,
        genres=genres,
        counts=_at(listing.counts, own),
        originals=np.append(listing.originals, np.arange(len(listing), size, dtype=np.int32)),
        covered=len(listing),
        known=films.known,
        last_year=int(films.years[out].max(initial=0)),
        kinds=films.kinds,
        released=films.released,
        votes=films.votes,
        imdb_ratings=_at(imdb.ratings, rows).astype(np.float32),
        runtimes=_first(films.from_omdb("minutes", np.int32), _at(imdb.runtimes, rows)),
        original_titles=Texts.of(_at(imdb.original_titles, rows)),
        directors=films.people("directors", _terms_at(imdb.directors, rows)),
        writers=_terms_at(imdb.writers, ranked),
        actors=films.people("actors", _terms_at(imdb.actors, ranked)),
        keywords=films.terms("keywords"),
        omdb_genres=films.terms("genres"),
        languages=films.terms("languages"),
        countries=films.terms("countries"),
        certificates=films.terms("certificates"),
        plots=Texts.of(films.from_omdb("plot", object)),
        not_films=imdb.not_films,
    )


class _Films:
    """The catalogue's films, as the row of each in each source, or -1."""

    def __init__(self, listing: Listing, imdb: Imdb, omdb: list[Facts]) -> None:
        self.listing, self.imdb = listing, imdb
        linked, self.listed_ids = link_listing(listing, imdb)
        # At first the listing's films, then all of IMDb's, then all of OMDb's.
        described = link_omdb(omdb, listing, imdb, linked)
        self.omdb = list(described.values())
        self.in_imdb = np.concatenate([linked, np.arange(len(imdb.imdb_ids)), [-1] * len(omdb)])
        self.in_imdb = self.in_imdb.astype(np.int32)
        everything = np.arange(len(self.in_imdb))
        self.in_listing = np.where(everything < len(listing), everything, -1)
        self.in_omdb = np.full(len(everything), -1)
        self.in_omdb[list(described)] = np.arange(len(described))

        listed, in_omdb = self.in_listing >= 0, self.in_omdb >= 0
        titled = _at(np.diff(imdb.titles.starts) > 1, self.in_imdb)
        added = ~listed & (in_omdb | (titled & ~np.isin(self.in_imdb, linked)))
        wanted = in_omdb | (self.votes >= VOTE_FLOOR)
        pool = added & wanted & self.released & (self.kinds == Kind.FILM)
        self.known = len(listing) + int(np.count_nonzero(pool))
        order = np.concatenate([np.flatnonzero(part) for part in (listed, pool, added & ~pool)])
        self.in_listing, self.in_imdb = self.in_listing[order], self.in_imdb[order]
        self.in_omdb = self.in_omdb[order]

    @property
    def votes(self) -> Array:
        return _at(self.imdb.votes, self.in_imdb).astype(np.int32)

    @property
    def years(self) -> Array:
        listed = _at(self.listing.years, self.in_listing)
        return _first(listed, self.from_omdb("year", np.int32), _at(self.imdb.years, self.in_imdb))

    @property
    def imdb_ids(self) -> Array:
        listed, own = _at(self.listed_ids, self.in_listing), _at(self.imdb.imdb_ids, self.in_imdb)
        return _first(listed, own, self.from_omdb("imdb_id", np.int64))

    @property
    def kinds(self) -> Array:
        kinds = _first(_at(self.imdb.kinds, self.in_imdb), self.from_omdb("kind", np.uint8))
        ids = self.imdb_ids
        kinds[self.imdb.not_films.holds(ids) | np.isin(ids, television())] = Kind.NOT_A_FILM
        return kinds

    @property
    def released(self) -> Array:
        """A film that IMDb lists is only announced until it has a year, and votes or ratings."""
        unjudged = (self.in_imdb < 0) | (not self.imdb.votes.any())
        vouched = (self.in_listing >= 0) | (self.in_omdb >= 0)
        rated = _at(self.listing.counts, self.in_listing) > 0
        mask: Array = rated | (unjudged & vouched) | ((self.votes > 0) & (self.years > 0))
        return mask

    def from_omdb(self, fact: str, dtype: type) -> Array:
        return _at(np.array([getattr(film, fact) for film in self.omdb], dtype), self.in_omdb)

    def terms(self, fact: str) -> Terms:
        return _terms_at(Terms.of(getattr(film, fact) for film in self.omdb), self.in_omdb)

    def genres(self) -> tuple[tuple[str, ...], Array]:
        """The listing's genres, which stand wherever it gives some, then those that it lacks."""
        listing = self.listing
        omdb = np.array([genre_bits(film.genres) for film in self.omdb], np.uint32)
        bits = _first(_at(omdb, self.in_omdb), _at(self.imdb.genres, self.in_imdb))
        present = int(np.bitwise_or.reduce(bits)) & ~genre_bits(listing.genre_names)
        names = (*listing.genre_names, *(name for name in GENRES if genre_bits([name]) & present))
        genres = np.empty((len(bits), len(names)), bool)
        for column, name in enumerate(names):
            genres[:, column] = bits & genre_bits([name])
        given = np.flatnonzero(listing.genres.any(axis=1))
        genres[given, : len(listing.genre_names)] = listing.genres[given]
        return names, genres

    def people(self, job: str, credited: Terms) -> Terms:
        """IMDb's people, but OMDb's where it names some: each is taken for IMDb's of that name."""
        films = np.flatnonzero(self.terms(job).rows.sizes)
        if not len(films):
            return credited
        names = credited.names.tolist()
        # Of namesakes, the first in the catalogue is likely to be the best known.
        by_name = {names[column]: column for column in credited.rows.columns[::-1].tolist()}
        rows = []
        for film in films.tolist():
            own = {names[column]: column for column in credited.rows.row(film)[0].tolist()}
            named = dict.fromkeys(getattr(self.omdb[self.in_omdb[film]], job))
            for name in named:
                if by_name.setdefault(name, len(names)) == len(names):
                    names.append(name)
            rows.append([own.get(name, by_name[name]) for name in named])
        old = credited.rows
        starts = np.append(old.starts, old.starts[-1] + np.cumsum([*map(len, rows)]))
        columns = np.concatenate([old.columns, *rows])
        both = Terms(SparseRows(starts, columns, columns, len(names)), Texts.of(names))
        chosen = np.arange(len(old))
        chosen[films] = len(old) + np.arange(len(films))
        return _terms_at(both, chosen)


def _at(values: Array | Texts, rows: Array) -> Array:
    """The values in these rows, with 0 or an empty text for row -1."""
    if isinstance(values, Texts):
        values = np.array(values.tolist(), object)
    blank = np.array(["" if values.dtype == object else 0], values.dtype)
    return np.append(values, blank)[rows]


def _first(*choices: Array) -> Array:
    """For each film, the first choice that is not 0 or empty."""
    best, *others = choices
    for other in others:
        best = np.where(best.astype(bool), best, other)
    return best


def _terms_at(terms: Terms, rows: Array) -> Terms:
    """These rows, of which -1 is empty, with only the names that they use."""
    old = terms.rows
    taken = old.padded(len(old) + 1).take(rows % (len(old) + 1))
    used = np.flatnonzero(taken.counts())
    places = np.zeros(old.width, np.int32)
    places[used] = np.arange(len(used))
    weights = np.ones(len(taken.columns), np.float32)
    kept = SparseRows(taken.starts.astype(np.int32), places[taken.columns], weights, len(used))
    return Terms(kept, Texts.of(_at(terms.names, used)))
