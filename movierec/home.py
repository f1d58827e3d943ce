"""Where a user's files live."""

import os
from pathlib import Path

from movierec.config import read_config
from movierec.errors import MovierecError
from movierec.storage.paths import exists, expanded

CONFIG = Path("config", "movierec.yaml")
STARTER = Path(__file__).with_name("starter")
STARTER_DATA = STARTER / "ml-latest-small.zip"
STARTER_MODEL = STARTER / "model.pkl.xz"


class Home:
    """One folder, which need not exist yet, and the paths that its config gives."""

    def __init__(self, root: Path | None = None) -> None:
        self.root = expanded(root or _default_root())
        if exists(self.root) and not self.root.is_dir():
            raise MovierecError(f"The home, {self.root}, is not a folder.")
        self.config = read_config(self.root / CONFIG)
        paths = self.config.paths
        self.ratings = self._place(paths.ratings)
        self.recommendations = self._place(paths.recommendations)
        self.stoplist = self._place(paths.stoplist)
        self.movielens = self._place(paths.movielens)
        self.models = self._place(paths.models)
        self.corrections = self.root / "config" / "corrections.csv"
        self.model = self.models / "model.pkl.xz"
        self.dataset = self.models / "dataset.bin"
        self.imdb = self.models / "imdb.bin"
        self.omdb = self.models / "omdb.bin"
        self.sentence_model = self.models / "sentence-model.bin"
        self.downloads = self.models / "downloads"  # where nobody keeps files of their own
        self.cache = self.models / "cache"

    def _place(self, path: str) -> Path:
        return self.root / expanded(path)


def _default_root() -> Path:
    if named := os.environ.get("MOVIEREC_HOME"):
        return Path(named)
    if exists(CONFIG):
        return Path()
    from platformdirs import user_data_path

    return user_data_path("movierec", appauthor=False)
