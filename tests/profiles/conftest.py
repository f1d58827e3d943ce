import math
import zipfile

import pytest

from movierec.catalog.films import Catalog
from movierec.catalog.matching import Matcher
from movierec.datasets.movielens import read_movielens
from movierec.home import STARTER_DATA
from movierec.profiles.people import one_history
from movierec.profiles.reader import Reader


class Exports:
    """Writes files, and reads them against the starter catalogue."""

    def __init__(self, folder, matcher):
        self.folder, self.matcher, self.catalog = folder, matcher, matcher.catalog

    def write(self, content, name="mine.csv"):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        if isinstance(content, dict):
            with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
                for member, text in content.items():
                    archive.writestr(member, text)
        else:
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, *paths, **options):
        return Reader(self.matcher, self.folder / "corrections.csv", **options).read(paths)

    def history(self, *paths, **options):
        return one_history(self.read(*paths, **options), self.catalog)

    def said(self, *paths, **options):
        """By MovieLens id: the stars, or "seen", "watchlist" or "unwanted"."""
        history, ids = self.history(*paths, **options), self.catalog.movie_ids
        stars = ["seen" if math.isnan(each) else round(each, 2) for each in history.stars.tolist()]
        return {
            **dict.fromkeys(ids[history.unwanted].tolist(), "unwanted"),
            **dict.fromkeys(ids[history.watchlist].tolist(), "watchlist"),
            **dict(zip(ids[history.films].tolist(), stars, strict=True)),
        }

    def typed(self, content, name="mine.csv", **options):
        return self.said(self.write(content, name), **options)


@pytest.fixture(scope="session")
def starter_matcher():
    return Matcher(Catalog.of(read_movielens(STARTER_DATA).dataset.listing))


@pytest.fixture
def exports(tmp_path, starter_matcher):
    return Exports(tmp_path, starter_matcher)
