"""What a home holds, each part opened when it is first needed."""

from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from pathlib import Path
from typing import cast

import numpy as np
from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.catalog.index import TitleIndex
from movierec.catalog.matching import Matcher
from movierec.datasets.dataset import DATASET, Dataset
from movierec.datasets.joining import join_catalog, metadata_key
from movierec.datasets.tally import Report, quietly
from movierec.errors import MovierecError
from movierec.home import STARTER_DATA, STARTER_MODEL, Home
from movierec.models.descriptors import Descriptors, describe
from movierec.models.meanings import Meanings, build_meanings
from movierec.models.model import MODEL, Model, packaged
from movierec.models.placement import item_features
from movierec.models.scorer import ItemFeatures, Scorer
from movierec.models.sentences import SENTENCE_MODEL, Embedded, Encoder
from movierec.optional import require
from movierec.ranking.stoplist import stopped_films
from movierec.storage import archive, mapped
from movierec.storage.paths import exists
from movierec.storage.records import StoredFormat, reading


class _Stopped(Struct):
    films: Array


class Workspace:
    def __init__(self, home: Home) -> None:
        self.home = home
        self._derived: dict[str, tuple[str, object]] = {}

    @cached_property
    def dataset(self) -> Dataset:
        """The ingested data set, or the starter's until there is one."""
        if exists(self.home.dataset):
            return mapped.load(self.home.dataset, DATASET)
        key = mapped.fingerprint(STARTER_DATA)
        return mapped.cached(self.home.cache / "starter-data.bin", key, Dataset, _starter_dataset)

    @property
    def data_key(self) -> str:
        """Identifies the ingested data set; empty while there is none."""
        return mapped.stamp(self.home.dataset) if exists(self.home.dataset) else ""

    @cached_property
    def model_path(self) -> Path:
        """The trained model, or the starter until there is one."""
        trained = self.home.model
        return trained if exists(trained) or trained.is_symlink() else STARTER_MODEL

    @cached_property
    def model(self) -> Model:
        return self._cached_model(partial(archive.load, self.model_path, MODEL))

    def save(self, model: Model) -> None:
        """Make this the home's model, and cache it, which spares unpacking it again."""
        archive.save(self.home.model, model, MODEL)
        Workspace(self.home)._cached_model(lambda: model)

    @cached_property
    def catalog(self) -> Catalog:
        """The films that answers are about."""
        return self.derived("catalog", Catalog, lambda: join_catalog(self.home, self.model.listing))

    @property
    def catalog_of_data(self) -> Catalog:
        """The catalogue as it is, or as it will be once the ingested data is trained on."""
        if self.model.origin.data_key == self.data_key:
            return self.catalog
        return join_catalog(self.home, self.dataset.listing)

    @cached_property
    def scorer(self) -> Scorer:
        """The model, made ready for every film of the catalogue."""
        model, catalog = self.model, self.catalog
        descriptors = self.derived("descriptors", Descriptors, partial(describe, catalog))
        place = partial(item_features, model, catalog, descriptors)
        features = self.derived("features", ItemFeatures, place)
        return Scorer(model, catalog, descriptors, features, packaged().rankers | model.rankers)

    @cached_property
    def matcher(self) -> Matcher:
        build = partial(TitleIndex.of, self.catalog)
        return Matcher(self.catalog, partial(self.derived, "titles", TitleIndex, build))

    @cached_property
    def encoder(self) -> Encoder:
        require("onnxruntime", "Asking in words")
        if not exists(self.home.sentence_model):
            raise MovierecError(
                "Asking in words needs the sentence model, 23 MB. Run `ingest(text_model=True)`."
            )
        encoder = Encoder(mapped.load(self.home.sentence_model, SENTENCE_MODEL))
        with suppress(MovierecError):
            encoder.kept = mapped.load(*self._embedded)
        return encoder

    def meanings(self, report: Report = quietly) -> tuple[Encoder, Meanings]:
        """The index for requests in words, and the encoder that it was built with."""
        encoder, (path, form) = self.encoder, self._embedded

        def build() -> Meanings:
            before = encoder.kept.hashes
            index = build_meanings(self.scorer, encoder, partial(report, "Indexing films' words"))
            if not np.array_equal(before, encoder.kept.hashes):
                with suppress(MovierecError):
                    mapped.save(path, encoder.kept, form)
            return index

        return encoder, self.derived("meanings", Meanings, build, form.name)

    @property
    def _embedded(self) -> tuple[Path, StoredFormat[Embedded]]:
        """Unlike other caches, this outlives a change of catalogue or code: it is slow to fill."""
        name = f"cache of texts embedded by {mapped.stamp(self.home.sentence_model)}"
        return self.home.cache / "embedded.bin", StoredFormat(name, 1, Embedded, "delete it")

    @property
    def provenance(self) -> str:
        """Names the model that answers come from."""
        origin, starter = self.model.origin, self.model_path == STARTER_MODEL
        text = (
            f"{'Starter model' if starter else f'Model {self.model_path}'}: {origin.ratings:,} "
            f"ratings of {origin.name}. Catalogue: films up to {self.catalog.last_year}."
        )
        if self.data_key not in ("", origin.data_key):
            text += "\nThis model is older than the ingested data. Run `train()` to use that."
        return text

    def stopped(self, entries: list[str], films: Array) -> Array:
        """A mask of the films that a stoplist hides. Finding them is slow, so it is kept."""
        known = self.catalog.known

        def find(among: Array) -> Array:
            return among[stopped_films(self.matcher, entries, among)] if len(among) else among

        usual = self.derived("stopped", _Stopped, lambda: _Stopped(find(np.arange(known))), entries)
        return np.isin(films, np.append(usual.films, find(films[films >= known])))

    def derived[Record: Struct](
        self, name: str, record: type[Record], build: Callable[[], Record], inputs: object = None
    ) -> Record:
        """What `build` works out, kept until the model, the catalogue or `inputs` change."""
        key = f"{self.key} {inputs!a}"
        if self._derived.get(name, ("",))[0] != key:
            path = self.home.cache / f"{name}.bin"
            self._derived[name] = key, mapped.cached(path, key, record, build)
        return cast("Record", self._derived[name][1])

    @cached_property
    def key(self) -> str:
        """Identifies the model and the catalogue."""
        return self._model_key + metadata_key(self.home)

    @cached_property
    def has_imdb(self) -> bool:
        return exists(self.home.imdb)

    def _cached_model(self, load: Callable[[], Model]) -> Model:
        return mapped.cached(self.home.cache / "model.bin", self._model_key, Model, load)

    @cached_property
    def _model_key(self) -> str:
        # Of the whole file, so that a damaged model never hides behind its cache.
        with reading(self.model_path, MODEL):
            return mapped.fingerprint(self.model_path)


def _starter_dataset() -> Dataset:
    from movierec.datasets.movielens import read_movielens

    return read_movielens(STARTER_DATA).dataset
