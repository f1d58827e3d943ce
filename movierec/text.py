"""Bytes that people saved, as text."""

from movierec.errors import MovierecError


def decode(data: bytes, name: str) -> str:
    """The text of the file called `name`, in whatever encoding it was saved."""
    from charset_normalizer import from_bytes

    best = from_bytes(data).best()
    if best is None:
        raise MovierecError(f"{name} is not a text file.")
    return str(best)
