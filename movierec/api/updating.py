"""From the starter to the whole product: fetching each source, and redoing only what changed."""

from contextlib import suppress
from functools import partial
from typing import Protocol

from movierec.api import fitting, ingesting
from movierec.api.ingesting import DEFAULT_EDITION
from movierec.api.rows import Notes
from movierec.datasets.metadata import stored_imdb
from movierec.datasets.tally import Report
from movierec.errors import MovierecError
from movierec.home import Home
from movierec.models.sentences import SENTENCE_MODEL
from movierec.optional import require
from movierec.storage import mapped
from movierec.storage.atomic import exclusive, replacing
from movierec.workspace import Workspace

CAST_FILE = "title.principals"
IMDB_MEGABYTES = {
    "title.ratings": 8,
    "title.basics": 216,
    "title.crew": 79,
    "name.basics": 295,
    CAST_FILE: 745,
}


class Publisher(Protocol):
    """One of the sources that an update draws on. Each may fail without stopping the others."""

    name: str

    def notice(self) -> list[str]:
        """Sizes and terms."""

    def refresh(self, notes: Notes, report: Report) -> None:
        """Fetch and prepare whatever has changed."""


def update(home: Home, films_only: bool, no_cast: bool, notes: Notes, report: Report) -> None:
    # In order: training uses IMDb's films, and the index of words uses both.
    publishers: list[Publisher] = [_ImdbFiles(home, no_cast)]
    if not films_only:
        try:
            require("tensorflow", "MovieLens is left out: training on it")
            publishers.append(_MovieLens(home))
        except MovierecError as absence:
            notes.add(str(absence))
        publishers.append(_TextModel(home))
    for publisher in publishers:
        notes.add(*publisher.notice())
    failures = {}
    for publisher in publishers:
        try:
            publisher.refresh(notes, report)
        except MovierecError as error:
            failures[publisher.name] = str(error)
    ingesting.warm_caches(home, report)
    if failures:
        left = f"Still to do: {', and '.join(failures)}. `update()` carries on from here."
        raise MovierecError("\n".join([*failures.values(), left]))


class _ImdbFiles:
    name = "IMDb's films"

    def __init__(self, home: Home, no_cast: bool) -> None:
        self.home = home
        self.files = [name for name in IMDB_MEGABYTES if not (no_cast and name == CAST_FILE)]

    def notice(self) -> list[str]:
        size = f"IMDb's files are about {sum(map(IMDB_MEGABYTES.__getitem__, self.files)):,} MB."
        if CAST_FILE in self.files:
            size += f" `no_cast=True` leaves out the actors, {IMDB_MEGABYTES[CAST_FILE]} MB."
        return [size, "They are for personal and non-commercial use only."]

    def refresh(self, notes: Notes, report: Report) -> None:
        from movierec.datasets.download import DownloadError, mirror
        from movierec.datasets.imdb import folder_fingerprint
        from movierec.datasets.tsv import DamagedError

        base, folder = self.home.config.imdb_url.rstrip("/"), self.home.downloads
        with exclusive(self.home.models):
            try:
                for name in self.files:
                    file = f"{name}.tsv.gz"
                    mirror(f"{base}/{file}", folder / file, partial(report, f"Downloading {name}"))
                if folder_fingerprint(folder) == self._stored_source():
                    notes.add("IMDb's films are up to date.")
                else:
                    notes.add(*ingesting.add_imdb(self.home, folder, report))
            except DownloadError as error:
                raise MovierecError(
                    f"{error}\nTry later, or fetch IMDb's files another way and run "
                    "`ingest(imdb=FOLDER)`."
                ) from error
            except DamagedError as error:
                error.path.unlink()
                raise MovierecError(f"{base}/{error.path.name} arrived damaged.") from error

    def _stored_source(self) -> str:
        with suppress(MovierecError):
            return stored_imdb(self.home).source
        return ""


class _TextModel:
    """Only requests in words need it, so an update succeeds without it."""

    name = "the sentence model"

    def __init__(self, home: Home) -> None:
        self.home, self.held = home, False
        with suppress(MovierecError):
            self.held = bool(mapped.load(home.sentence_model, SENTENCE_MODEL))

    def notice(self) -> list[str]:
        return [] if self.held else [ingesting.TEXT_MODEL_NOTICE]

    def refresh(self, notes: Notes, report: Report) -> None:
        if self.held:
            return
        try:
            require("onnxruntime", "It")
            with exclusive(self.home.models):
                notes.add(ingesting.fetch_text_model(self.home, report))
        except MovierecError as error:
            notes.add(f"The sentence model, for `about=`, is left out. {error}")


class _MovieLens:
    name = "MovieLens's ratings and training"

    def __init__(self, home: Home) -> None:
        self.home = home
        self.receipt = home.downloads / "ingested.txt"  # which zip gave which data set

    def notice(self) -> list[str]:
        notice = ingesting.edition_notice(DEFAULT_EDITION)
        if self.home.dataset.exists() and not self.receipt.exists():
            notice.append("It replaces the data set and model, which `films_only=True` keeps.")
        return notice

    def refresh(self, notes: Notes, report: Report) -> None:
        with exclusive(self.home.models):
            path = ingesting.fetch_edition(self.home, DEFAULT_EDITION, report)
            source = mapped.fingerprint(path)
            if not (self.receipt.exists() and self.receipt.read_bytes() == self._stamp(source)):
                notes.add(*ingesting.add_ratings(self.home, path, report))
                with replacing(self.receipt) as file:
                    file.write(self._stamp(source))
        if self._trained():
            notes.add("MovieLens and the model are up to date.")
        else:
            fitting.train(self.home, max_ratings=None, seed=0, notes=notes, report=report)

    def _stamp(self, source: str) -> bytes:
        return f"{source} {Workspace(self.home).data_key}".encode()

    def _trained(self) -> bool:
        workspace = Workspace(self.home)
        with suppress(MovierecError):
            return workspace.model.origin.data_key == workspace.data_key
        return False
