"""The settings of config/movierec.yaml, and their defaults."""

from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from movierec.errors import MovierecError
from movierec.storage.paths import exists
from movierec.text import read_text

VERSION = 1
MOST_KILOBYTES = 20

Count = Annotated[int, Meta(ge=1, le=10**9)]
Neighbours = Annotated[int, Meta(ge=1, le=500)]
Epochs = Annotated[int, Meta(ge=0, le=10_000)]
Rate = Annotated[float, Meta(gt=0, le=1)]
PathText = Annotated[str, Meta(pattern=r"^[^\0]+$")]
Url = Annotated[str, Meta(pattern="^https?://")]


class Section(Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Paths(Section, frozen=True):
    ratings: PathText = "MyRatings"
    recommendations: PathText = "MyRecommendations"
    stoplist: PathText = "stoplist/stoplist.txt"
    movielens: PathText = "ml-latest"
    models: PathText = "models"


class RbmSettings(Section, frozen=True):
    hidden_units: Annotated[int, Meta(ge=1, le=4096)] = 128
    epochs: Epochs = 3
    fine_tune_epochs: Epochs = 30
    batch_size: Count = 64
    learning_rate: Rate = 0.05
    weight_decay: Annotated[float, Meta(ge=0, le=1)] = 0.3


class Config(Section, frozen=True):
    version: Count = VERSION
    top: Count | Literal["all"] = 25
    content_k: Neighbours = 40
    user_k: Neighbours = 40
    download_url: Url = "https://files.grouplens.org/datasets/movielens/"
    imdb_url: Url = "https://datasets.imdbws.com/"
    text_model_url: Url = "https://huggingface.co/Xenova/all-MiniLM-L6-v2/resolve/main/"
    paths: Paths = Paths()
    rbm: RbmSettings = RbmSettings()


def read_config(path: Path) -> Config:
    if not exists(path):
        return Config()
    import yaml

    text = read_text(path, MOST_KILOBYTES)
    try:
        # Aliases of aliases grow without bound, and a tag's value may raise anything.
        if any(isinstance(token, yaml.AliasToken | yaml.TagToken) for token in yaml.scan(text)):
            raise MovierecError(f"{path} has a value that starts with * or !. Put it in quotes.")
        config = msgspec.convert(_without_blanks(yaml.safe_load(text) or {}), Config, strict=False)
    except msgspec.ValidationError as error:
        problem = str(error).replace("Object contains unknown field", "Unknown key")
        raise MovierecError(f"{path}: {problem.replace('`$.', '`')}.") from error
    except (yaml.YAMLError, ValueError, OverflowError, RecursionError) as error:
        problem = " ".join(str(error).replace('"<unicode string>", ', "").split())
        raise MovierecError(f"{path} is not valid YAML: {problem}") from error
    if config.version > VERSION:
        raise MovierecError(f"{path} is for a newer movierec. Upgrade, or remove its `version`.")
    return config


def _without_blanks(settings: object) -> object:
    """A section whose lines are all commented out keeps its defaults."""
    if not isinstance(settings, dict):
        return settings
    return {key: _without_blanks(value) for key, value in settings.items() if value is not None}
