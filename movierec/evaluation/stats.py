"""Figures that describe a data set, or one person's taste."""

from collections.abc import Sequence
from datetime import date

import numpy as np
from msgspec import Struct

from movierec.arrays import Array, SparseRows, top_k
from movierec.catalog.films import Catalog, Listing
from movierec.datasets.dataset import Dataset
from movierec.datasets.joining import VOTE_FLOOR
from movierec.models.rating import bayesian_average
from movierec.profiles.history import HIGHEST, History

SHOWN = 10
A_CROWD = 5  # people; the mean of fewer is nobody's to differ from
FEWEST_DIRECTED, UNSEEN_EACH = 2, 3
DOUBT = 3  # films; with only so many, a director is given half the credit
HALF_STARS = np.arange(1, 11) / 2


class Chart(Struct, frozen=True):
    """The first value of a row names it, and the second is the length of its bar."""

    heading: str
    rows: list[dict[str, object]]
    full: float | None = None  # the value that fills a bar, if not the largest


class Summary(Struct, frozen=True):
    figures: dict[str, float | None]
    charts: dict[str, Chart]
    notes: Sequence[str] = ()


def describe_data(dataset: Dataset, catalog: Catalog) -> Summary:
    listing, stars = dataset.listing, dataset.ratings.stars
    ratings, people, rated = len(stars.values), len(stars), np.flatnonzero(listing.counts)
    spread = _spread(stars.values)
    filled = ratings / (people * len(rated))
    averages = bayesian_average(stars)
    genre_ratings = listing.counts @ listing.genres
    genres = top_k(genre_ratings)
    # Of all that IMDb lists, the most prolific directors are nobody that the data set has heard of.
    directed = catalog.directors.rows.total(_beyond_imdb(catalog)).astype(int)
    directors = top_k(directed, min(SHOWN, int(np.count_nonzero(directed))))

    def ranking(heading: str, sign: int) -> Chart:
        films = rated[top_k(sign * averages[rated], SHOWN)]
        return _film_chart(
            heading, listing, films, bayesian_average=averages[films], ratings=listing.counts[films]
        )

    figures: dict[str, float | None] = {
        "ratings": ratings,
        "people": people,
        "films": len(listing),
        "rated_films": len(rated),
        "tags": len(dataset.tags.films),
        "genome_films": len(dataset.genome.films),
        "ratings_per_person": round(ratings / people, 2),
        "ratings_per_film": round(ratings / len(rated), 2),
        "mean_rating": _mean(stars.values),
        "commonest_rating": float(HALF_STARS[spread.argmax()]),
        "density": round(filled, 6),
        "sparsity": round(1 - filled, 6),
    }
    charts = {
        "distribution": _chart("Ratings", stars=HALF_STARS, ratings=spread),
        "genres": _chart(
            "Most-rated genres",
            genre=[listing.genre_names[genre] for genre in genres],
            ratings=genre_ratings[genres],
            mean_rating=((stars.total() @ listing.genres) / genre_ratings.clip(1))[genres],
        ),
        "best": ranking("Best films", 1),
        "worst": ranking("Worst films", -1),
        "directors": _chart(
            "Commonest directors",
            director=[catalog.directors.names[director] for director in directors],
            films=directed[directors],
        ),
    }
    return Summary(figures, charts)


def describe_taste(history: History, catalog: Catalog, crowd: SparseRows) -> Summary:
    films, stars = history.films, history.stars
    covered = films.clip(max=crowd.width)  # the films past it have no ratings
    raters = np.append(crowd.counts(), 0)[covered]
    usual = np.append(crowd.total(), 0)[covered] / raters.clip(1)
    compared = history.rated & (raters >= A_CROWD)
    gaps = np.where(compared, stars - usual, 0)
    made = catalog.years[films] // 10 * 10
    decades = {f"{decade}s": made == decade for decade in np.unique(made[made > 0])}
    having = catalog.genres[films]
    genres = {catalog.genre_names[genre]: having[:, genre] for genre in top_k(having.sum(axis=0))}

    def grouped(heading: str, label: str, groups: dict[str, Array]) -> Chart:
        rows: list[dict[str, object]] = [
            {label: name, "films": int(its.sum()), "mean_rating": _mean(stars[its & history.rated])}
            for name, its in groups.items()
            if its.any()
        ]
        return Chart(heading, rows)

    def furthest(heading: str, sign: int) -> Chart:
        apart = top_k(sign * gaps, min(SHOWN, int(np.count_nonzero(sign * gaps > 0))))
        return _film_chart(
            heading, catalog, films[apart], gap=gaps[apart], yours=stars[apart], crowd=usual[apart]
        )

    figures: dict[str, float | None] = {
        "films_seen": len(history),
        "ratings": int(history.rated.sum()),
        "mean_rating": _mean(stars[history.rated]),
        "mean_gap_from_crowd": _mean(gaps[compared]),
    }
    charts = {
        "distribution": _chart(
            "Your ratings", stars=HALF_STARS, ratings=_spread(stars[history.rated])
        ),
        "genres": grouped("Your genres", "genre", genres),
        "decades": grouped("Your decades", "decade", decades),
        "above_crowd": furthest("Liked more than by the crowd", 1),
        "below_crowd": furthest("Liked less than by the crowd", -1),
        **_favourite_directors(history, catalog),
    }
    return Summary(figures, charts)


def _favourite_directors(history: History, catalog: Catalog) -> dict[str, Chart]:
    """Those whose films the person rates furthest above their usual, and what is left to see."""
    credits, names = catalog.directors.rows, catalog.directors.names
    stars = history.stars[history.rated]
    own = credits.take(history.films[history.rated])
    directors, which, films = np.unique(own.columns, return_inverse=True, return_counts=True)
    means = np.bincount(which, stars[own.owners]) / films
    keenness = (means - (_mean(stars) or 0)) * films / (films + DOUBT)
    liked = np.flatnonzero((films >= FEWEST_DIRECTED) & (keenness >= 0))
    best = liked[top_k(keenness[liked], SHOWN)]
    hidden = catalog.originals[np.concatenate([history.films, history.unwanted])]
    columns = credits.columns[: credits.starts[catalog.known]]
    unseen: list[dict[str, object]] = []
    for director in directors[best].tolist():
        theirs = credits.owners_of(np.flatnonzero(columns == director))
        theirs = np.setdiff1d(catalog.originals[theirs], hidden)
        theirs = theirs[catalog.offerable(theirs, date.today().year)]
        fame = catalog.votes[theirs] + catalog.counts[theirs]
        unseen += [
            {
                "title": catalog.titles[film],
                "imdb_rating": round(float(catalog.imdb_ratings[film]), 1),
                "director": names[director],
                "year": int(catalog.years[film]) or None,
                "movie_id": int(catalog.movie_ids[film]) or None,
            }
            for film in theirs[top_k(fame.astype(int), UNSEEN_EACH)].tolist()
        ]
    favourites = _chart(
        "Your favourite directors",
        director=[names[director] for director in directors[best]],
        mean_rating=means[best],
        films=films[best],
    )
    return {"directors": favourites, "unseen": Chart("Their best-known unseen films", unseen, 10)}


def _beyond_imdb(catalog: Catalog) -> Array:
    """A mask of the films that MovieLens lists, or that an OMDb file describes."""
    films = np.arange(len(catalog))
    # Only an OMDb file puts a film with so few votes among those that lists draw on.
    added = (films < catalog.known) & (catalog.votes < VOTE_FLOOR)
    return np.asarray((films < catalog.covered) | added | (catalog.omdb_genres.rows.sizes > 0))


def _spread(stars: Array) -> Array:
    """How many ratings are nearest to each half star."""
    counts: Array = np.histogram(stars, np.append(HALF_STARS, 5.5) - 0.25)[0]
    return counts


def _mean(values: Array) -> float | None:
    return round(float(values.mean(dtype=np.float64)), 3) if len(values) else None


def _chart(heading: str, **columns: Array | Sequence[object]) -> Chart:
    plain = [
        (values.astype(float).round(3) if values.dtype.kind == "f" else values).tolist()
        if isinstance(values, np.ndarray)
        else values
        for values in columns.values()
    ]
    rows = zip(*plain, strict=True)
    return Chart(heading, [dict(zip(columns, row, strict=True)) for row in rows])


def _film_chart(heading: str, listing: Listing, films: Array, **columns: Array) -> Chart:
    """Its bars are in stars, on one scale for every such chart."""
    chart = _chart(
        heading,
        title=[listing.titles[film] for film in films],
        **columns,
        year=[year or None for year in listing.years[films].tolist()],
        movie_id=[its or None for its in listing.movie_ids[films].tolist()],
    )
    return Chart(heading, chart.rows, HIGHEST)
