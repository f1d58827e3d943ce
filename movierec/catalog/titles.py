"""MovieLens's way of listing a title: "Postman, The (Postino, Il) (1994)"."""

import re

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
