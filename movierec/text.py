"""Text on its way from and to people's files."""

from typing import TYPE_CHECKING

from movierec.errors import MovierecError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

FORMULA_STARTS = ("=", "+", "-", "@")


def detect(data: bytes, name: str) -> "CharsetMatch":
    """The encoding and the text of the file called `name`."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise MovierecError(f"{name} is not a text file.")
    return best


def decode(data: bytes, name: str) -> str:
    return str(detect(data, name))


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
