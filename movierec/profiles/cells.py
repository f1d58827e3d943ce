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
TICKS = {
    Status.SEEN: r"[✓✔✅☑☒√]|\[x\]|x|1|y(es)?|true|checked|ja|oui|s[ií]m?|wahr|vrai",
    Status.WATCHLIST: r"[✗✘❌❎☐⬜□🔲]|\[ ?\]|0(\.0)?|no?|false|unchecked|nope|nein|non|não"
    "|falsch|faux",
}
# In this order, since "not seen" holds "seen".
PHRASES = {
    Status.NOT_INTERESTED: "not ?interest(ed|ing)|dropped|abandoned",
    Status.WATCHLIST: r"(watch|wish) ?(list|later|next)|(want|plan)?(to|2) ?(watch|see|do)|backlog"
    r"|\b(not|never|havent|didnt|un|to be) ?(yet )?(watch(ed)?|seen|viewed|started)"
    r"|\bnot yet|\bqueued?|\bmust (see|watch)|\bplanned|\bup next",
    Status.SEEN: r"watched|seen|\b(viewed|(not )?rated|completed?|finished|done|check ?ins|saw"
    r"|viewing ?(history|activity))",
}
# What a phrase may stand among, as in "Films I still want to see".
PADDING = "my our i ive we have it film films movie movies list still already yet want need plan"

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
STRIKE = re.compile("~~|\u0336")  # in Markdown, and in plain text
DATE_LIKE = re.compile(r"\d{1,4}[-./]\d\d?[-./]\d|\d\d?-[A-Za-z]{3}\b")
# IMDb translates its types, and puts words of its own round these.
OTHER_KINDS = r"s[eé]rie[sn]?|[eé]pisod(?:e|es|io)|folge|podcasts?|shows?"
GAMES = r"(?:video ?)?(?:game|spiel|gioco|j[ou]e?go)s?|jeu vidéo"
# In "Comic book", "In person" and "Holiday season" the last word is no kind of work.
NOT_A_FILM = re.compile(
    rf"(?!film|movie|.* an? ).*(?:{OTHER_KINDS})(?: (?:de |di |da )?(?:tv|t[eé]l[eé]\w+|podcast))?"
    rf"|{GAMES}|tv|television|(?:tv )?season|(?:audio)?books?|person"
)
FILM = re.compile(r"(?:feature )?(?:film[es]?|movies?|pel[ií]cula)")
EPISODE_NUMBER = re.compile(r"\D*\d{1,3}(?:\D+\d{1,3})?\D*")


def _tidy(cell: str) -> str:
    """Spreadsheets keep a cell as text with a leading apostrophe, or as ="text"."""
    return " ".join(cell[:300].split()).lower().strip("'=\"~")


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
    """What a tick, or a phrase such as "to watch", says; else 0."""
    return tick(cell) or phrase(cell)


def tick(cell: str) -> int:
    text = _tidy(cell).strip("\ufe0f")
    return next((said for said, signs in TICKS.items() if re.fullmatch(signs, text)), 0)


def phrase(cell: str, within: bool = False) -> int:
    """With `within`, any other words may stand round it, as in the name of a file."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[a-z]{4})(?=\d)", " ", cell[:300])
    text = " ".join(re.findall(r"[^\W_]+", re.sub("['’]", "", spaced.lower())))
    for said, words in PHRASES.items():
        rest, found = re.subn(rf"(?:{words})\b", " ", text)
        if found:
            return said if within or {*rest.split()} <= {*PADDING.split()} else 0
    return 0


def title(cell: str) -> str:
    return STRIKE.sub("", cell).strip()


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
    return bool(NOT_A_FILM.fullmatch(_tidy(kind).replace("_", " ")))


def is_film(kind: str) -> bool:
    return bool(FILM.fullmatch(_tidy(kind)))


def is_episode_number(cell: str) -> bool:
    """True of 2 and S01E02, but not of Summer or 2023."""
    return bool(EPISODE_NUMBER.fullmatch(cell[:100]))


def is_filled(cell: str) -> bool:
    return _tidy(cell) not in BLANKS
