"""What each service calls its columns, and what its rows mean."""

import re
from enum import IntEnum
from functools import lru_cache

from anyascii import anyascii
from msgspec import Struct

from movierec.text import Row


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
        filmtitel titlename {VAGUE_TITLES}""",
    "year": """year releaseyear movieyear filmyear yearreleased yearofrelease yr released release
        showyear annee jahr ano anno jaar ar rok god erscheinungsjahr releasedate""",
    "own_rating": " ".join(
        whose + what
        for whose in ("your", "you", "my", "own", "our", "personal", "meine", "ma", "mi", "mio")
        for what in ("rating", "rated", "score", "stars", "grade", "rate", "vote", "bewertung")
    )
    + " me mine ratingmine manote minota miovoto userrating userrate userstars",
    "rating": """rating score stars starrating ratings rate grade mark rated movierating filmrating
        points bewertung wertung sterne punkte nota puntuacion valoracion calificacion estrellas
        voto valutazione avaliacao cijfer waardering betyg ocena otsenka etoiles note userscore""",
    "votes": "votes numvotes votecount numberofvotes imdbvotes ratingcount numberofratings",
    "date": """timestamp daterated ratedat userratedat ratedon ratingdate watcheddate datewatched
        watchedat watchedon lastwatchedat lastviewedat lastwatched dateseen seenon dateviewed date
        watched seen when created listedat hiddenat dateadded datum fecha data""",
    "status": "status watchstatus mystatus",
    # Ticked for films that were seen, and for films that are still to see.
    "seen": """watched seen viewed done viewcount playcount plays timeswatched gesehen vu visto
        vista played userdataplayed""",
    "viewed": "watcheddate datewatched watchedon dateseen seenon dateviewed",
    "wish": "watchlist",
    "section": "headingabove",  # not in any file: what the heading above a row says
    "kind": "titletype animetype type mediatype kind",
    "series": "showtitle personname",
    "episode": "seasonnumber season episode",
}
NAMING_FIELDS = ("movie_id", "imdb_id", "tmdb_id", "link", "title")
KNOWN_HEADINGS = {key for keys in HEADINGS.values() for key in keys.split()}
NAMING_HEADINGS = {key for field in NAMING_FIELDS for key in HEADINGS[field].split()} - {"id"}
MOST_COLUMNS = 200

STATED_SCALE = re.compile(
    r"(?:out of|/|\b[01](?:[.,]5)? ?(?:-|to)|^rating) ?(\d{1,3})\b(?: stars)?"
)
ASIDE = re.compile(r"\((?:optional|stars|yyyy.*|dd.*|mm.*|y/n|yes/no)\)")


class Service(Struct, frozen=True):
    name: str
    marks: str  # headings that together identify its files
    scale: float = 0  # the top rating; 0 if it must be inferred
    headings: dict[str, str] = {}  # for the fields that it does not name as HEADINGS does
    unrated: Status | None = Status.SEEN  # a row without one, unless the file's name says otherwise
    scales: tuple[float, ...] = (5, 10, 20, 100)
    lacks: str = ""  # headings that its files never have
    exact: bool = False  # True if its files have no headings but the marks
    dates_viewings: bool = True  # False if a row's date says nothing of when the film was seen

    def wrote(self, keys: set[str]) -> bool:
        marks = set(self.marks.split())
        if self.exact:
            return keys == marks
        return keys >= marks and keys.isdisjoint(self.lacks.split())


def rated_in(headings: str) -> dict[str, str]:
    return {"own_rating": headings, "rating": ""}


SIMKL_CSV = {"status": "watchlist", "wish": "", "tmdb_id": "tmdb", "episode": "lastepwatched"}
SIMKL_JSON = {"imdb_id": "movieidsimdb showidsimdb"}

ANSWERED = Service("movierec's answers", "movieid status ratedat", 5, dates_viewings=False)
LETTERBOXD_RATINGS = Service("Letterboxd", "letterboxduri rating", 5)
LETTERBOXD_DIARY = Service("Letterboxd diary", "letterboxduri rewatch", 5)
LETTERBOXD_UNRATED = Service("Letterboxd", "letterboxduri", 5)
NETFLIX_VIEWINGS = Service("Netflix viewings", "profilename duration title", 5)
NETFLIX_RATINGS = Service("Netflix ratings", "profilename titlename ratingtype", 5)
NETFLIX_LIST = Service("Netflix list", "profilename titlename utctitleadddate", 5)
TYPED = Service("typed table", "")

# The first whose marks a file has is its service.
SERVICES = (
    Service("movierec's list", "rank movieid title", headings=rated_in(""), unrated=None),
    Service("movierec's list", "imdbid tmdbid title year", unrated=None, exact=True),
    ANSWERED,
    Service("MovieLens", "movieid averagerating rating", 5),
    Service("MovieLens wishlist", "movieid averagerating", 5, unrated=Status.WATCHLIST),
    Service("MovieLens data set", "movieid", 5, lacks=HEADINGS["title"]),
    LETTERBOXD_DIARY,
    LETTERBOXD_RATINGS,
    LETTERBOXD_UNRATED,
    Service("Letterboxd list", "position name year url", unrated=Status.WATCHLIST),
    Service("IMDb", "const", 10, rated_in("yourrating yourated"), Status.WATCHLIST),
    Service("TMDB", "tmdbid type yourrating", 10, rated_in("yourrating"), Status.WATCHLIST),
    Service("Simkl", "simklid watchlist", 10, SIMKL_CSV),
    Service("Simkl", "movieidssimkl", 10, SIMKL_JSON),
    Service("Simkl", "showidssimkl", 10, SIMKL_JSON),
    Service("Trakt hidden", "hiddenat", 10, rated_in(""), Status.NOT_INTERESTED),
    Service("Trakt list", "listedat", 10, rated_in("myrating"), Status.WATCHLIST),
    Service("Trakt", "movieidstrakt", 10, rated_in("rating")),
    Service("Trakt", "movieidsimdb", 10, rated_in("rating")),
    Service("Trakt", "showidstrakt", 10, rated_in("rating")),
    Service("Criticker", "filmname daterated minireview", scales=(10, 100)),
    NETFLIX_VIEWINGS,
    NETFLIX_RATINGS,
    NETFLIX_LIST,
    TYPED,
)


def find_service(keys: set[str]) -> Service:
    return next(service for service in SERVICES if service.wrote(keys))


def likeness_to_header(row: Row) -> int:
    """How many headings it knows. A service's header beats any other."""
    keys = {*map(heading_key, row[:MOST_COLUMNS])}
    known = len(keys & KNOWN_HEADINGS)
    # "Link,1986" is a film.
    if not keys & NAMING_HEADINGS or (known == 1 and any(map(str.isdigit, keys))):
        return 0
    return known + MOST_COLUMNS * (find_service(keys) is not TYPED)


@lru_cache(maxsize=4096)
def heading_key(heading: str) -> str:
    """Letters and digits alone: "My rating (1-10)" is "myrating"."""
    text = ASIDE.sub("", anyascii(heading[:80]).lower())
    unscaled = re.sub(r"[^a-z0-9]", "", STATED_SCALE.sub("", text))
    return unscaled or ("rating" if stated_scale(heading) or "★" in heading else "?")


def stated_scale(heading: str) -> int:
    """The top rating that a heading such as "Score /10" gives, or 0."""
    stated = STATED_SCALE.search(anyascii(heading[:80]).lower())
    return int(stated[1]) if stated else 0
