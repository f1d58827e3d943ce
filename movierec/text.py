"""Text on its way from and to people's files."""

from movierec.errors import MovierecError

FORMULA_STARTS = ("=", "+", "-", "@")


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, in whatever encoding it was saved."""
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    if best is None:
        raise MovierecError(f"{name} is not a text file.")
    return str(best)


def inert(text: str) -> str:
    """Text that a spreadsheet will not run as a formula."""
    return f"'{text}" if text.lstrip().startswith(FORMULA_STARTS) else text
