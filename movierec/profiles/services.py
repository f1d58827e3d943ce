"""What each service calls its columns, and what its rows mean."""

import re
from enum import IntEnum
from functools import lru_cache

from anyascii import anyascii
from msgspec import Struct


class Status(IntEnum):
    """What a row says of a film, or why it names none."""

    NOT_A_FILM = 0
    NOT_FOUND = 1
    AMBIGUOUS = 2
    WATCHLIST = 3
    NOT_INTERESTED = 4
    SEEN = 5
    RATED = 6


# Under these headings, anything might be listed.
VAGUE_TITLES = "name nom nombre nome naam nazwa nazvanie"
# For each field, the headings that it goes by, best first, as `heading_key` spells them.
HEADINGS = {
    "user": "userid",
    "movie_id": "movieid movielensid movielens mlid",
    "imdb_id": "const tconst imdbid movieidsimdb idsimdb imdbconst imdbcode imdbnumber",
    "tmdb_id": "tmdbid movieidstmdb idstmdb themoviedbid",
    "link": "imdb imdburl imdblink url link tmdburl tmdblink id",
    "title": f"""title movietitle filmtitle filmname moviename titleyear film movie films movies
        titles showtitle personname originaltitle titre titel titulo titolo tytul pelicula filme
        filmtitel {VAGUE_TITLES}""",
    "year": """year releaseyear movieyear filmyear yearreleased yearofrelease yr released release
        showyear annee jahr ano anno jaar ar rok god erscheinungsjahr releasedate""",
    "rating": """yourrating yourated myrating myscore yourscore mystars mygrade personalrating
        meinebewertung manote minota miovoto rating score stars starrating ratings rate grade mark
        rated userrating movierating filmrating points bewertung wertung sterne punkte nota
        puntuacion valoracion calificacion estrellas voto valutazione avaliacao cijfer waardering
        betyg ocena otsenka etoiles note""",
    "date": """timestamp daterated ratedat ratedon ratingdate watcheddate datewatched watchedat
        watchedon lastwatchedat lastwatched dateseen seenon dateviewed date watched seen when
        created listedat dateadded datum fecha data""",
    "status": "status watched seen",
    "kind": "titletype type mediatype kind",
    "series": "showtitle personname seasonnumber season episode",
}
NAMING_FIELDS = ("movie_id", "imdb_id", "tmdb_id", "link", "title")

STATED_SCALE = re.compile(
    r"(?:out of|/|\b[01](?:[.,]5)? ?(?:-|to)|^rating) ?(\d{1,3})\b(?: stars)?"
)
ASIDE = re.compile(r"\((?:optional|stars|yyyy.*|dd.*|mm.*|y/n|yes/no)\)")


class Service(Struct, frozen=True):
    name: str
    marks: str  # headings that together identify its files
    scale: float = 0  # the top rating; 0 if it must be inferred
    rating: str = HEADINGS["rating"]  # where the person's own rating is
    unrated: Status | None = Status.SEEN  # a row without one, unless the file's name says otherwise
    scales: tuple[float, ...] = (5, 10, 100)
    lacks: str = ""  # a heading that its files never have
    dates_viewings: bool = True  # False if a row's date says nothing of when the film was seen


LETTERBOXD_RATINGS = Service("Letterboxd", "letterboxduri rating", 5)
LETTERBOXD_DIARY = Service("Letterboxd diary", "letterboxduri rewatch", 5)
LETTERBOXD_UNRATED = Service("Letterboxd", "letterboxduri", 5)
TYPED = Service("typed table", "")

# The first whose marks a file has is its service.
SERVICES = (
    Service("movierec's list", "rank movieid title", rating="", unrated=None),
    Service("movierec's answers", "movieid status ratedat", 5, dates_viewings=False),
    Service("MovieLens", "movieid averagerating rating", 5),
    Service("MovieLens wishlist", "movieid averagerating", 5, unrated=Status.WATCHLIST),
    Service("MovieLens data set", "movieid", 5, lacks="title"),
    LETTERBOXD_DIARY,
    LETTERBOXD_RATINGS,
    LETTERBOXD_UNRATED,
    Service("Letterboxd list", "position name year url", unrated=Status.WATCHLIST),
    Service("IMDb", "const", 10, "yourrating yourated", Status.WATCHLIST),
    Service("TMDB", "tmdbid type yourrating", 10, "yourrating", Status.WATCHLIST),
    Service("Trakt list", "listedat", 10, "myrating", Status.WATCHLIST),
    Service("Trakt", "movieidstrakt", 10, "rating"),
    Service("Trakt", "showidstrakt", 10, "rating"),
    Service("Criticker", "filmname daterated minireview", scales=(10, 100)),
    # Beside a count of votes, a bare "Rating" is the crowd's.
    Service("chart", "votes", rating="yourrating myrating yourscore myscore"),
    TYPED,
)


def identify(keys: set[str]) -> Service:
    return next(s for s in SERVICES if keys.issuperset(s.marks.split()) and s.lacks not in keys)


@lru_cache(maxsize=1024)
def heading_key(heading: str) -> str:
    """Letters and digits alone: "My rating (1-10)" is "myrating"."""
    text = ASIDE.sub("", anyascii(heading[:80]).lower())
    unscaled = re.sub(r"[^a-z0-9]", "", STATED_SCALE.sub("", text))
    return unscaled or ("rating" if stated_scale(heading) or "★" in heading else "?")


def stated_scale(heading: str) -> int:
    """The top rating that a heading such as "Score /10" gives, or 0."""
    stated = STATED_SCALE.search(anyascii(heading[:80]).lower())
    return int(stated[1]) if stated else 0
