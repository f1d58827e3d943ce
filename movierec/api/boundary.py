"""What holds for every call from a program, whatever it asks."""

import math
import os
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from pathlib import Path
from typing import Any, cast

from movierec.errors import MovierecError, UsageError
from movierec.storage.paths import expanded

# The keywords that take a number: its type, and the least that it may be.
NUMBERS = {
    "scale": (float, 1),
    **dict.fromkeys(("user", "seed"), (int, 0)),
    **dict.fromkeys(("max_runtime", "max_ratings", "people"), (int, 1)),
}
FLAGS = ("any_genre", "discover", "films_only", "no_cast", "save")
# How the variables begin that scikit-learn, threadpoolctl and TensorFlow set when imported.
LEFT_BEHIND = ("KMP_", "TF_", "TF2_", "TPU_", "ENABLE_RUNTIME_UPTIME_")

Place = str | os.PathLike[str]


def public[Method: Callable[..., Any]](method: Method) -> Method:
    """None stands for a keyword's default, failures are movierec's, and the environment is kept."""

    @wraps(method)
    def call(*arguments: Any, **keywords: Any) -> Any:
        given = {key: _checked(key, value) for key, value in keywords.items() if value is not None}
        before = set(os.environ)
        try:
            return method(*arguments, **given)
        except OSError as error:
            raise MovierecError(in_words(error)) from error
        finally:
            for name in set(os.environ) - before:
                if name.startswith(LEFT_BEHIND):
                    os.environ.pop(name, None)

    return cast("Method", call)


def in_words(error: OSError) -> str:
    return f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}."


def path_of(keyword: str, place: object) -> Path | None:
    if place is not None and not isinstance(place, str | os.PathLike):
        raise UsageError(f'`{keyword}=` takes a path, not "{place}".')
    return expanded(Path(place)) if place else None


def _checked(keyword: str, value: Any) -> Any:
    if keyword in FLAGS and value not in (True, False):
        raise UsageError(f'`{keyword}=` takes True or False, not "{value}".')
    if keyword not in NUMBERS:
        return value
    kind, least = NUMBERS[keyword]
    with suppress(TypeError, ValueError, OverflowError):
        if least <= float(kind(value)) == float(value) < math.inf:
            return kind(value)
    number = "a whole number" if kind is int else "a number"
    raise UsageError(f'`{keyword}=` takes {number} from {least} up, not "{value}".')
