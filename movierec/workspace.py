"""What a home holds, each part opened when it is first needed."""

from functools import cached_property

from movierec.catalog.films import Catalog
from movierec.catalog.index import TitleIndex
from movierec.catalog.matching import Matcher
from movierec.datasets.dataset import DATASET, Dataset
from movierec.datasets.details import Details
from movierec.datasets.joining import join_details, metadata_key
from movierec.home import STARTER_DATA, Home
from movierec.storage import mapped


class Workspace:
    def __init__(self, home: Home) -> None:
        self.home = home

    @cached_property
    def dataset(self) -> Dataset:
        """The ingested data set, or the starter's until there is one."""
        if self.home.dataset.exists():
            return mapped.load(self.home.dataset, DATASET)
        key = mapped.fingerprint(STARTER_DATA)
        return mapped.cached(self.home.cache / "starter-data.bin", key, Dataset, _starter_dataset)

    @property
    def catalog(self) -> Catalog:
        """The films that answers are about."""
        return self.dataset.catalog

    @cached_property
    def catalog_key(self) -> str:
        """Changes whenever the catalogue does; the key for caches derived from it."""
        return mapped.fingerprint(self.home.dataset if self.home.dataset.exists() else STARTER_DATA)

    @cached_property
    def matcher(self) -> Matcher:
        def open_index() -> TitleIndex:
            path, build = self.home.cache / "titles.bin", lambda: TitleIndex.of(self.catalog)
            return mapped.cached(path, self.catalog_key, TitleIndex, build)

        return Matcher(self.catalog, open_index)

    @cached_property
    def details(self) -> Details:
        """What `ingest --imdb` added, for the catalogue's films."""
        if not (key := metadata_key(self.home)):
            return Details.none(self.catalog)
        path, build = self.home.cache / "details.bin", lambda: join_details(self.home, self.catalog)
        return mapped.cached(path, f"{self.catalog_key} {key}", Details, build)

    @property
    def provenance(self) -> str:
        """Names the model that answers come from."""
        return self.dataset.name


def _starter_dataset() -> Dataset:
    from movierec.datasets.movielens import read_movielens

    return read_movielens(STARTER_DATA).dataset
