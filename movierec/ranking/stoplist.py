"""Words, phrases and films that are kept out of every list."""

import re
import unicodedata
from collections import defaultdict
from itertools import accumulate
from pathlib import Path

import numpy as np
from anyascii import anyascii

from movierec.arrays import Array, Texts
from movierec.catalog.index import names_of
from movierec.catalog.matching import Matcher
from movierec.catalog.titles import parse_title, split_bare_year
from movierec.storage.paths import exists
from movierec.text import read_text

MOST_KILOBYTES = 100
GAP, JOINER = r"[^\w\0]", "[-'’.*·]?"
PUNCTUATION = re.compile(r"[^\w\0 ]")
COMMENT = re.compile(r"(^|\s)#.*")
ACCENTS = re.compile("[\u0300-\u036f]")
# Such as æ, ø and ł, which are typed as plain letters though they carry no accent.
LATIN_LETTER, FRACTION = re.compile("[À-ÖØ-öø-ɏ]"), re.compile("[¼-¾⅐-⅞]")


def read_stoplist(path: Path) -> list[str]:
    if not exists(path):
        return []
    lines = read_text(path, MOST_KILOBYTES).splitlines()
    return [entry for line in lines if (entry := COMMENT.sub("", line).strip())]


def stopped_films(matcher: Matcher, entries: list[str], films: Array) -> Array:
    """A mask of the films that an entry names with its year, or with its words in any title."""
    named = [film for entry in entries if _has_year(entry) for film in matcher.search(entry)[:1]]
    hidden: Array = np.isin(matcher.catalog.originals[films], named)
    # "Class of 1984" may be a phrase all the same.
    if phrases := [entry for entry in entries if not parse_title(entry).year]:
        titles = [names_of(matcher.catalog, film) for film in films.tolist()]
        owners = np.repeat(np.arange(len(films)), [1 + len(title.aliases) for title in titles])
        names = Texts.of(name for title in titles for name in (title.name, *title.aliases))
        hidden[owners[stopped(names, phrases)]] = True
    return hidden


def _has_year(entry: str) -> bool:
    return bool(parse_title(entry).year or split_bare_year(entry)[1])


def stopped(titles: Texts, entries: list[str]) -> Array:
    """A mask of the titles that hold an entry as whole words, whatever its case and accents."""
    if not entries:
        return np.zeros(len(titles), bool)
    phrases = _Phrases(entries)
    text = _plain(titles.utf8.tobytes().decode())
    words = map(str.split, PUNCTUATION.sub(" ", text).split("\0"))
    return np.fromiter(map(phrases.stops, text.split("\0"), words, strict=True), bool, len(titles))


class _Phrases:
    """Entries are looked up by their letters, since a pattern for each takes seconds to compile."""

    def __init__(self, entries: list[str]) -> None:
        self._by_letters: dict[str, dict[str, list[str]]] = defaultdict(dict)
        for entry in entries:
            words = re.findall(r"\w+", _plain(parse_title(entry).name))
            self._by_letters["".join(words)][entry] = words
        self._beginnings = {start for letters in self._by_letters for start in accumulate(letters)}
        signs = self._by_letters.get("")  # such as "$"
        self._signs = _whole("|".join(map(re.escape, signs))) if signs else None

    def stops(self, title: str, words: list[str]) -> bool:
        if self._signs and self._signs.search(title):
            return True
        if self._beginnings.isdisjoint(words):
            return False
        for start in range(len(words)):
            for end, letters in enumerate(accumulate(words[start:]), start + 1):
                if letters not in self._beginnings:
                    break
                for entry, its_words in self._by_letters.get(letters, {}).items():
                    if its_words == words[start:end] or _whole(_pattern(entry)).search(title):
                        return True
        return False


def _whole(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{pattern})(?!\w)")


def _plain(text: str) -> str:
    apart = unicodedata.normalize("NFKD", FRACTION.sub(r" \g<0>", text))
    return LATIN_LETTER.sub(lambda letter: anyascii(letter[0]), ACCENTS.sub("", apart)).casefold()


def _pattern(entry: str) -> str:
    """Fits whether typed as "spiderman", "spider man" or "Spider-Man (2002)"."""
    words = (re.findall(r"\w+", word) for word in _plain(parse_title(entry).name).split())
    spelt = [f"{GAP}*".join(map(JOINER.join, parts)) for parts in words if parts]
    return f"{GAP}+".join(spelt)
