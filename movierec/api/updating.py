"""From the starter to the whole product: fetching each source, and redoing only what changed."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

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
from movierec.storage.paths import exists
from movierec.workspace import Workspace

RECEIPT = "ingested.txt"  # which zip gave which data set
CAST_FILE = "title.principals"
IMDB_MEGABYTES = {
    "title.ratings": 8,
    "title.basics": 216,
    "title.crew": 79,
    "name.basics": 295,
    CAST_FILE: 745,
}

Step = Callable[[Home, Notes, Report], None]


def update(home: Home, films_only: bool, no_cast: bool, notes: Notes, report: Report) -> None:
    """Sizes and terms come first. Each source may then fail without stopping the others."""
    files = [name for name in IMDB_MEGABYTES if not (no_cast and name == CAST_FILE)]
    notes.add(*_imdb_notice(files))
    # In order: training uses IMDb's films, and the index of words uses both.
    steps: dict[str, Step] = {"IMDb's films": partial(_refresh_imdb, files)}
    if not films_only:
        try:
            require("tensorflow", "MovieLens is left out: training on it")
            notes.add(*_movielens_notice(home))
            steps["MovieLens's ratings and training"] = _refresh_movielens
        except MovierecError as absence:
            notes.add(str(absence))
        if not _has_text_model(home):
            notes.add(ingesting.TEXT_MODEL_NOTICE)
            steps["the sentence model"] = _fetch_text_model
    failures = {}
    for name, step in steps.items():
        try:
            step(home, notes, report)
        except MovierecError as error:
            failures[name] = str(error)
    ingesting.warm_caches(home, report)
    if failures:
        left = f"Still to do: {', and '.join(failures)}. `update()` carries on from here."
        raise MovierecError("\n".join([*failures.values(), left]))


def _imdb_notice(files: list[str]) -> list[str]:
    size = f"IMDb's files are about {sum(IMDB_MEGABYTES[name] for name in files):,} MB."
    if CAST_FILE in files:
        size += f" `no_cast=True` leaves out the actors, {IMDB_MEGABYTES[CAST_FILE]} MB."
    return [size, "They are for personal and non-commercial use only."]


def _refresh_imdb(files: list[str], home: Home, notes: Notes, report: Report) -> None:
    from movierec.datasets.download import advising, mirror
    from movierec.datasets.imdb import folder_fingerprint
    from movierec.datasets.tsv import DamagedError

    base, folder = home.config.imdb_url.rstrip("/"), home.downloads
    with exclusive(home.models), advising("IMDb's files", "`ingest(imdb=FOLDER)`"):
        for name in files:
            file = f"{name}.tsv.gz"
            mirror(f"{base}/{file}", folder / file, partial(report, f"Downloading {name}"))
        with suppress(MovierecError):
            if folder_fingerprint(folder) == stored_imdb(home).source:
                notes.add("IMDb's films are up to date.")
                return
        try:
            notes.add(*ingesting.add_imdb(home, folder, report))
        except DamagedError as error:
            error.path.unlink()
            raise MovierecError(f"{base}/{error.path.name} arrived damaged.") from error


def _movielens_notice(home: Home) -> list[str]:
    notice = ingesting.edition_notice(DEFAULT_EDITION)
    if exists(home.dataset) and not exists(home.downloads / RECEIPT):
        notice.append("It replaces the data set and model, which `films_only=True` keeps.")
    return notice


def _refresh_movielens(home: Home, notes: Notes, report: Report) -> None:
    workspace, receipt = Workspace(home), home.downloads / RECEIPT
    with exclusive(home.models):
        path = ingesting.fetch_edition(home, DEFAULT_EDITION, report)
        source = mapped.fingerprint(path)
        last = receipt.read_text("latin-1") if exists(receipt) else ""
        if last != f"{source} {workspace.data_key}":
            notes.add(*ingesting.add_ratings(home, path, report))
            with replacing(receipt) as file:
                file.write(f"{source} {workspace.data_key}".encode())
    with suppress(MovierecError):
        if workspace.model.origin.data_key == workspace.data_key:
            notes.add("MovieLens and the model are up to date.")
            return
    del workspace  # its model would stay in memory throughout
    fitting.train(home, max_ratings=None, seed=0, notes=notes, report=report)


def _has_text_model(home: Home) -> bool:
    with suppress(MovierecError):
        return bool(mapped.load(home.sentence_model, SENTENCE_MODEL))
    return False


def _fetch_text_model(home: Home, notes: Notes, report: Report) -> None:
    """Only requests in words need it, so an update succeeds without it."""
    try:
        require("onnxruntime", "It")
        with exclusive(home.models):
            notes.add(ingesting.fetch_text_model(home, report))
    except MovierecError as error:
        notes.add(f"The sentence model, for `about=`, is left out. {error}")
