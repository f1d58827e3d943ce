"""Titles: as MovieLens lists them, and the ways in which people write them."""

import csv
import re
from collections.abc import Iterator
from operator import itemgetter
from pathlib import Path

from anyascii import anyascii
from msgspec import Struct

ARTICLES = (
    "The|A|An|La|Le|Les|L'|Un|Une|El|Los|Las|Una|Il|Lo|I|Gli|Der|Die|Das|Ein|De|Het|Den|Det|En|O|Os"
)

LONGEST = 300  # characters; no real title is cut

YEAR = re.compile(r" ?\(((?:18|19|20)\d\d)(?:[-–]\d{0,4})?\)+")
BARE_YEAR = re.compile(r"(?<=\S),?(?: [-–])? \[?((?:18|19|20)\d\d)]?$")
# In "Birdman: Or (The Unexpected Virtue of Ignorance)" the brackets are part of the title.
LAST_BRACKETS = re.compile(r"(?<!\b[Oo]r) \((?:a\.?k\.?a\.? )?((?:[^()]|\([^()]*\))+)\)$")
MOVED_ARTICLE = re.compile(rf"(?P<name>.+?), (?P<article>{ARTICLES})(?P<subtitle>: .*| - .*|)")

# How far a form of a title is from it: another name of the film; the same but for articles or an
# appendix; without its branding; a mere part, which another work may share; or just its head.
WHOLE, ALIAS, LOOSE, UNBRANDED, PART, HEAD = range(6)
SHORT_TITLE = 12  # characters; shorter ones often have namesakes

ENGLISH_ARTICLES = {"the", "a", "an"}
FOREIGN_ARTICLES = {"le", "la", "les", "el", "los", "las", "il", "der", "das"}
SPELLINGS = """
    one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12
    thirteen=13 fourteen=14 fifteen=15 sixteen=16 twenty=20 thirty=30 forty=40 fifty=50
    sixty=60 seventy=70 eighty=80 ninety=90
    ii=2 iii=3 iv=4 vi=6 vii=7 viii=8 ix=9 xi=11 xii=12 xiii=13
    first=1st second=2nd third=3rd fourth=4th fifth=5th sixth=6th seventh=7th thirteenth=13th
    doctor=dr mister=mr saint=st brothers=bros versus=vs v=vs grey=gray and=
"""
SAME_WORDS = dict(pair.split("=") for pair in SPELLINGS.split())
LETTER_NUMERALS = {" i": " 1", " v": " 5", " x": " 10"}

WORD = re.compile(r"[a-z0-9]+")
LETTER_NUMERAL = re.compile(r" (?:[ivx](?=$|:| -)|(?<=part )[ivx]\b|(?<=episode )[ivx]\b)")
PART_WORD = re.compile(r"\b(?:part|pt|vol|volume|chapter|episode) (?=\d)")
BRITISH = re.compile(r"(?<=\w{3}o)u(?=r(?:s|ite|ed|ing|ful|hood)?\b)")
SUBTITLE = re.compile(r": | [-–—] ")
# What a title is complete without: a second name after "or", or an edition.
APPENDIX = re.compile(
    r"(?:[,:]? or[:,] |[,:] or | or \(|: based on ).*|(?:[:,]| [-–—])? (?:the )?"
    r"(?:(?:director['’]?s|final|extended|theatrical|special|ultimate) (?:cut|edition)|3-?d)$",
    re.I,
)
# What may also tell a film from an older one of that name.
BRANDING = re.compile(
    r"^(?!the |an? )(?:(?:[^ :]+ [^ :]+|disney|marvel)['’]s?|.+ presents?:?) "
    r"|[:,]? (?:the )?(?:movie|(?:part|chapter) (?:one|1|i))$",
    re.I,
)
SEQUEL_NUMBER = re.compile(r"(?:^| )\d\d?$")
OTHER_WORK = re.compile(
    r"(?:[:,(-] ?| (?=\w+ \d+:))(?:season|series|staffel|temporada|saison|stagione|seizoen) \d+\b"
    r"|: (?:limited |mini-?)series?\b|\bs\d\d? ?e\d\d?\b|[:(] ?episode \d+\)?$"
    r"|\((?:tv(?! movie| film)|(?:mini.?)?series|trailer|teaser|(?:video )?game|making.of"
    r"|behind the scenes|short)\b|[-–—:(] ?prologue\b",
    re.I,
)
PUNCTUATION = bytes(code for code in range(1, 128) if not chr(code).isalnum())


class Title(Struct, frozen=True):
    name: str
    year: int  # 0 if none is given
    aliases: tuple[str, ...]


def parse_title(listed: str, year: int = 0) -> Title:
    """The title as people write it, its year, and the other names that are in brackets."""
    name, listed_year = _split_year(listed[:LONGEST])
    aliases: list[str] = []
    while name.endswith(")") and (brackets := LAST_BRACKETS.search(name)):
        aliases.insert(0, article_first(brackets[1].strip()))
        name = name[: brackets.start()]
    return Title(article_first(name), year or listed_year, tuple(aliases))


def split_bare_year(text: str) -> tuple[str, int]:
    """The text without the year that it ends in, and that year or 0."""
    year = text[-2:-1].isdigit() and BARE_YEAR.search(text)
    return (text[: year.start()], int(year[1])) if year else (text, 0)


def _split_year(text: str) -> tuple[str, int]:
    """The text without its bracketed year, and that year or 0."""
    text = " ".join(text.split())
    for year in reversed([*YEAR.finditer(text)]):
        before, after = text[: year.start()], text[year.end() :]
        if before and after[:2] in ("", " ("):
            return before + after, int(year[1])
    return text, 0


def article_first(name: str) -> str:
    moved = ", " in name and MOVED_ARTICLE.fullmatch(name)
    # "Die, Mommie, Die" has no article.
    if not moved or name.startswith(f"{moved['article']},"):
        return name
    space = "" if moved["article"].endswith("'") else " "
    return f"{moved['article']}{space}{moved['name']}{moved['subtitle']}"


def is_other_work(text: str) -> bool:
    """Whether a title says that it is an episode, series or trailer, as Netflix's do."""
    return bool(OTHER_WORK.search(text[:LONGEST]))


def plain(name: str) -> str:
    """Lower-case words in American spelling, without accents or punctuation, numerals as digits."""
    text = anyascii(name).lower().replace("'", "")
    text = LETTER_NUMERAL.sub(lambda letter: LETTER_NUMERALS[letter[0]], text)
    text = BRITISH.sub("", text) if "our" in text else text
    words = [same for word in WORD.findall(text) if (same := SAME_WORDS.get(word, word))]
    return PART_WORD.sub("", " ".join(words)) or text.strip()


def letters(names: list[str]) -> list[bytes]:
    """The cheapest form of each name, for a million at a time."""
    text = "\0".join([name if name.isascii() else anyascii(name) for name in names])
    return text.encode().lower().replace(b" and ", b"").translate(None, PUNCTUATION).split(b"\0")


def without_articles(words: str) -> str:
    kept = [word for word in words.split() if word not in ENGLISH_ARTICLES]
    if len(kept) > 1 and kept[0] in FOREIGN_ARTICLES:
        del kept[0]
    return " ".join(kept) or words


def bare_words(name: str) -> str:
    return without_articles(plain(name))


def forms(title: Title) -> dict[str, int]:
    """Each form that the title may take, without spaces, and how far it is from the title."""
    found: dict[str, int] = {}
    for words, distance in sorted(_spellings(title), key=itemgetter(1)):
        found.setdefault(words.replace(" ", ""), distance)
        found.setdefault(without_articles(words).replace(" ", ""), max(distance, LOOSE))
    found.pop("", None)
    return found


def _spellings(title: Title) -> Iterator[tuple[str, int]]:
    for name in (title.name, *title.aliases):
        yield plain(name), WHOLE if name is title.name else ALIAS
        for removable, distance in ((APPENDIX, LOOSE), (BRANDING, UNBRANDED)):
            if (shorter := removable.sub("", name)) != name:
                yield plain(shorter), distance
        if len(pieces := SUBTITLE.split(name)) > 1:
            yield from _parts([plain(piece) for piece in pieces])


def _parts(pieces: list[str]) -> Iterator[tuple[str, int]]:
    for cut in range(1, min(len(pieces), 4)):
        head, tail = " ".join(pieces[:cut]), " ".join(pieces[cut:])
        # "Dune: Part Two" is not "Dune".
        if not pieces[cut].isdigit():
            yield head, HEAD
        if not tail.isdigit():
            yield tail * (len(tail) >= SHORT_TITLE), PART
            yield f"{SEQUEL_NUMBER.sub('', head)} {tail}", LOOSE


def packaged_rows(name: str) -> list[list[str]]:
    """Of a table beside this module."""
    return list(csv.reader(Path(__file__).with_name(name).read_text("utf-8").splitlines()))[1:]
