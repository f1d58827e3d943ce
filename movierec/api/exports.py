"""What a program may give as an export, and what it is then called."""

from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from xxhash import xxh3_64_hexdigest

from movierec.errors import UsageError
from movierec.profiles.files import File
from movierec.storage.paths import expanded, resolved
from movierec.text import printable

if TYPE_CHECKING:
    from pandas import DataFrame

type Source = str | PathLike[str] | File | DataFrame
type Sources = Source | Sequence[Source] | None
Export = Path | File


def exports_of(sources: Sources) -> list[Export]:
    if sources is None:
        return []
    if isinstance(sources, str | PathLike):
        return [expanded(Path(sources))]
    if isinstance(sources, File):
        return [sources]
    if isinstance(sources, Sequence):
        return [export for source in sources for export in exports_of(source)]
    if not hasattr(sources, "to_csv"):
        raise UsageError(f"Give paths or a DataFrame, not a {type(sources).__name__}.")
    return [File("DataFrame.csv", sources.to_csv(index=any(sources.index.names)).encode())]


def name_of(exports: Sequence[Export]) -> str:
    paths = (resolved(one) if isinstance(one, Path) else Path(one.name) for one in exports)
    return printable(" ".join(path.stem for path in paths)) or "my ratings"


def origin_of(exports: Sequence[Export]) -> tuple[str, ...]:
    return tuple(
        str(resolved(one)) if isinstance(one, Path) else xxh3_64_hexdigest(one.data)
        for one in exports
    )


def spelt(exports: Sequence[Export]) -> str:
    """For messages."""
    return ", ".join(str(one) if isinstance(one, Path) else one.name for one in exports)
