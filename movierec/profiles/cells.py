"""The notations that people and services use within one cell."""

import math
import re
import time

from movierec.profiles.dates import read_dates
from movierec.profiles.services import Status

NO_RATING = (math.nan, 0.0)
UNREADABLE = (math.nan, -1.0)
GRADES = ("F", "E", "D-", "D", "D+", "C-", "C", "C+", "B-", "B", "B+", "A-", "A", "A+")
GRADE_STARS = (0.5, 0.5, 1.0, 1.0, 1.5, 2.0, 2.5, 3.0, 3.0, 3.5, 4.0, 4.5, 5.0, 5.0)
BLANKS = {"", "-", "–", "—", "?", "n/a", "#n/a", "na", "nan", "none", "null", "unrated", "\\n"}
STATUS_WORDS = {
    Status.WATCHLIST: "watchlist|wishlist|(want |plan )?to (watch|see)|un(watched|seen)"
    "|not (yet|watched|seen)( yet)?|planned|no?|false|0",
    Status.NOT_INTERESTED: "not interested",
    Status.SEEN: "seen|watched|rated|not rated|completed|y(es)?|true|x|1",
}

PLAIN_SIGNS = str.maketrans(",．−", "..-", "\ufe0f")

NUMBER = r"\d{1,3}(?:\.\d*)?(?:e[-+]0\d)?|\.\d+"
RATING = re.compile(
    rf"(?P<value>{NUMBER})? ?(?P<half>½|(?<=\d )1/2)? ?"
    rf"(?:(?P<percent>%)|(?:stars? )?(?:/|out of|of) ?(?P<top>{NUMBER}))? ?"
    r"(?P<stars>stars?|[★⭐*]|sterne|étoiles?|estrellas?)?"
)
GLYPHS = re.compile(r"(?P<full>[★⭐🌟*]*)(?P<half>½|1/2|\.5)?(?P<empty>☆*)")
YEAR = re.compile(r"(?<!\d)(1[,. ]?[89]|2[,. ]?0)(\d\d)(?!\d)")
WHOLE_NUMBER = re.compile(r"(?:tt|id:)?(\d{1,3}(?:[,. ]\d{3}){1,2}|\d{1,9})(?:[.,]0+)?")
IMDB_LINK = re.compile(r"\btt(\d{5,9})\b")
TMDB_LINK = re.compile(r"themoviedb\.org/movie/(\d{1,9})")
DATE_LIKE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d|\d\d?-[A-Za-z]{3}\b")
# IMDb translates its title types.
NOT_A_FILM = re.compile(
    r"s[eé]rie|[eé]pisod|folge|season|game|spiel$|gioco|j[ou]e?go|jeu|podcast|book|person"
    r"|^(tv|tv ?show|show)$"
)


def _tidy(cell: str) -> str:
    """Spreadsheets keep a cell as text with a leading apostrophe, or as ="text"."""
    return " ".join(cell[:300].split()).lower().strip("'=\"")


def rating(cell: str) -> tuple[float, float]:
    """The rating, and the top of its scale where the cell gives one, else 0."""
    text = _tidy(cell).translate(PLAIN_SIGNS)
    if text in BLANKS:
        return NO_RATING
    if (said := RATING.fullmatch(text)) and (said["value"] or said["half"]):
        value = float(said["value"] or 0) + 0.5 * bool(said["half"])
        top = float(said["top"] or (100 if said["percent"] else 0))
        return value, top or (5 if (said["stars"] or not said["value"]) and value <= 5 else 0)
    if drawn := GLYPHS.fullmatch(text.replace(" ", "")):
        value = len(drawn["full"]) + 0.5 * bool(drawn["half"])
        return (value, 10 if value + len(drawn["empty"]) > 5.5 else 5) if value else NO_RATING
    if (grade := text.upper()) in GRADES:
        return GRADE_STARS[GRADES.index(grade)], 5
    # A spreadsheet turns 4/5 into the 4th of May or the 5th of April.
    if DATE_LIKE.match(text) and (seconds := read_dates([text])[0]):
        value, top = sorted(time.gmtime(seconds)[1:3])
        return (value, top) if top in (5, 10) else UNREADABLE
    return NO_RATING if status(cell) else UNREADABLE


def status(cell: str) -> int:
    text = _tidy(cell).replace("_", " ")
    return next((said for said, words in STATUS_WORDS.items() if re.fullmatch(words, text)), 0)


def year(cell: str) -> int:
    found = YEAR.search(cell)
    return int(found[1][0] + found[1][-1] + found[2]) if found else 0


def identifier(cell: str) -> int:
    if (digits := cell.removeprefix("tt")).isdecimal() and len(digits) < 10:
        return int(digits)
    found = WHOLE_NUMBER.fullmatch(_tidy(cell))
    return int(re.sub(r"\D", "", found[1])) if found else linked_imdb_id(cell)


def linked_imdb_id(cell: str) -> int:
    found = IMDB_LINK.search(cell.lower())
    return int(found[1]) if found else 0


def linked_tmdb_id(cell: str) -> int:
    found = TMDB_LINK.search(cell)
    return int(found[1]) if found else 0


def is_not_a_film(kind: str) -> bool:
    return bool(NOT_A_FILM.search(_tidy(kind)))


def is_filled(cell: str) -> bool:
    return _tidy(cell) not in BLANKS
