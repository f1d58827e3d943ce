"""The ways in which one title gets written, each reduced to plain words."""

import re
from collections.abc import Iterator

from anyascii import anyascii

from movierec.catalog.titles import Title

# How much doubt a form of a title carries.
WHOLE, LOOSE, PART = 0, 1, 3

ARTICLES = {"the", "a", "an"}
FOREIGN_ARTICLES = {"le", "la", "les", "el", "los", "las", "il", "der", "das"}
SPELLINGS = """
    one=1 two=2 three=3 four=4 five=5 six=6 seven=7 eight=8 nine=9 ten=10 eleven=11 twelve=12
    thirteen=13 fourteen=14 fifteen=15 sixteen=16 twenty=20 thirty=30 forty=40 fifty=50
    sixty=60 seventy=70 eighty=80 ninety=90
    ii=2 iii=3 iv=4 vi=6 vii=7 viii=8 ix=9 xi=11 xii=12 xiii=13
    first=1st second=2nd third=3rd fourth=4th fifth=5th sixth=6th seventh=7th thirteenth=13th
    doctor=dr mister=mr saint=st brothers=bros versus=vs v=vs and=
"""
SAME_WORDS = dict(pair.split("=") for pair in SPELLINGS.split())
LETTER_NUMERALS = {" i": " 1", " v": " 5", " x": " 10"}

WORD = re.compile(r"[a-z0-9]+")
LETTER_NUMERAL = re.compile(r" (?:[ivx](?=$|:| -)|(?<=part )[ivx]\b|(?<=episode )[ivx]\b)")
PART_WORD = re.compile(r"\b(?:part|pt|vol|volume|chapter|episode) (?=\d)")
SUBTITLE = re.compile(r",? or[:,] |, or | or \(|: | [-–—] ")
PRESENTER = re.compile(r"(?!the |an? )(?:(?:\S+ \S+|disney|marvel)['’]s|.+ presents?) (.+)", re.I)
SEQUEL_NUMBER = re.compile(r"(?:^| )\d\d?$")


def plain(name: str) -> str:
    """Lower-case words, without accents or punctuation, and with numerals as digits."""
    text = anyascii(name).lower().replace("'", "")
    text = LETTER_NUMERAL.sub(lambda letter: LETTER_NUMERALS[letter[0]], text)
    words = [same for word in WORD.findall(text) if (same := SAME_WORDS.get(word, word))]
    return PART_WORD.sub("", " ".join(words)) or text.strip()


def without_articles(words: str) -> str:
    kept = [word for word in words.split() if word not in ARTICLES]
    if len(kept) > 1 and kept[0] in FOREIGN_ARTICLES:
        del kept[0]
    return " ".join(kept) or words


def bare_words(name: str) -> str:
    return without_articles(plain(name))


def forms(title: Title) -> dict[str, int]:
    """Each form that the title may take, without spaces, and its doubt; the surest first."""
    whole = plain(title.name)
    found = {whole.replace(" ", ""): WHOLE}
    aliases = [plain(alias) for alias in title.aliases]
    for words in (without_articles(whole), *aliases, *map(without_articles, aliases)):
        found.setdefault(words.replace(" ", ""), LOOSE)
    for words in _parts(title.name):
        found.setdefault(words.replace(" ", ""), PART)
        found.setdefault(without_articles(words).replace(" ", ""), PART)
    found.pop("", None)
    return found


def _parts(name: str) -> Iterator[str]:
    if presented := PRESENTER.fullmatch(name):
        yield plain(presented[1])
    pieces = SUBTITLE.split(name)
    if len(pieces) == 1:
        return
    pieces = [plain(piece) for piece in pieces]
    for cut in range(1, min(len(pieces), 4)):
        head, tail = " ".join(pieces[:cut]), " ".join(pieces[cut:])
        # "Dune: Part One" is also "Dune", but "Dune: Part Two" is not.
        if not pieces[cut].isdigit() or pieces[cut] == "1":
            yield head
        if not tail.isdigit():
            yield tail
            yield f"{SEQUEL_NUMBER.sub('', head)} {tail}"
