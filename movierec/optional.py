"""Packages that are installed only where they have wheels. pyproject.toml says where."""

from importlib.util import find_spec

from movierec.errors import MovierecError

NAMES = {"tensorflow": "TensorFlow", "surprise": "Surprise", "onnxruntime": "ONNX Runtime"}
TRAINING = (
    "Python 3.14 on Linux, Apple silicon and x64 Windows",
    "\nElsewhere, train on such a machine, and copy its models folder to your home.",
)
PLATFORMS = {"onnxruntime": ("Python 3.14, except on Intel Macs", "")}


def installed(module: str) -> bool:
    return find_spec(module) is not None


def require(module: str, purpose: str) -> None:
    """Refuse `purpose`, such as "Training", before any work is spent on it."""
    if not installed(module):
        platforms, otherwise = PLATFORMS.get(module, TRAINING)
        raise MovierecError(
            f"{purpose} needs {NAMES[module]}, which is not installed. "
            f"It is made for {platforms}. "
            "There, run this, with SOURCE as the folder of your clone, or as git+URL:\n"
            "  pip install uv && uv tool install -p 3.14 SOURCE\n"
            f"Then leave any venv, whose movierec would be found first.{otherwise}"
        )
