"""Words and phrases that keep a title out of every list."""

import re
import unicodedata
from pathlib import Path

import numpy as np

from movierec.arrays import Array, Texts
from movierec.catalog.titles import parse_title
from movierec.text import decode

COMMENT = re.compile(r"(^|\s)#.*")
ACCENTS = re.compile("[\u0300-\u036f]")


def read_stoplist(path: Path) -> list[str]:
    if not path.exists():
        return []
    lines = decode(path.read_bytes(), str(path)).splitlines()
    return [entry for line in lines if (entry := COMMENT.sub("", line).strip())]


def stopped(titles: Texts, entries: list[str]) -> Array:
    """A mask of the titles that hold an entry as whole words, whatever its case and accents."""
    mask = np.zeros(len(titles), bool)
    if entries:
        text = _plain(titles.utf8.tobytes().decode())
        pattern = "|".join(_pattern(entry) for entry in entries)
        title = position = 0
        for hit in re.finditer(rf"(?<!\w)(?:{pattern})(?!\w)", text):
            title += text.count("\0", position, hit.start())
            mask[title], position = True, hit.start()
    return mask


def _plain(text: str) -> str:
    return ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()


def _pattern(entry: str) -> str:
    """Fits whether typed as "spiderman", "spider man" or "Spider-Man (2002)"."""
    words = re.findall(r"\w+", _plain(parse_title(entry).name))
    return r"[^\w\0]+".join("[-'’.*]?".join(word) for word in words) or re.escape(entry)
