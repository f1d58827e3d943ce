"""Films you will love, from the ratings you already have. Start with `Recommender`."""

from importlib import import_module

from movierec.errors import MovierecError, UsageError

TYPE_CHECKING = False  # `typing` is slow to load, and Ctrl-C is not yet handled
if TYPE_CHECKING:
    from movierec.api.recommender import Recommender

__all__ = ["MovierecError", "Recommender", "UsageError"]
__version__ = "0.2.0"


def __getattr__(name: str) -> object:
    """NumPy is loaded only with `Recommender`, so a program can still choose its threads."""
    if name != "Recommender":
        raise AttributeError(f"module 'movierec' has no attribute {name!r}")
    return import_module("movierec.api.recommender").Recommender
