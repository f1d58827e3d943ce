"""Putting a data set, film metadata or the sentence model in a home.

The readers are imported late, so that help and the menu do not wait for pandas.
"""

from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from movierec.api.boundary import Place, path_of
from movierec.api.rows import Notes
from movierec.api.saving import film_cells
from movierec.catalog.films import Kind
from movierec.datasets.dataset import DATASET
from movierec.datasets.metadata import IMDB, OMDB, stored_omdb
from movierec.datasets.tally import Report, Tally
from movierec.errors import MovierecError, UsageError, count
from movierec.home import Home
from movierec.models.sentences import SENTENCE_MODEL, Encoder, SentenceModel
from movierec.optional import require
from movierec.storage import mapped
from movierec.storage.atomic import exclusive
from movierec.storage.paths import exists
from movierec.workspace import Workspace

DEFAULT_EDITION = "ml-latest"
EDITIONS = {
    "ml-latest": "about 335 MB: 34 million ratings of 87,000 films, with the tag genome",
    "ml-32m": "about 240 MB: 32 million ratings of 88,000 films",
    "ml-25m": "about 262 MB: 25 million ratings of 62,000 films, with the tag genome",
    "ml-latest-small": "about 1 MB: 100,000 ratings of 9,700 films",
}
MOVIELENS_TERMS = (
    "MovieLens belongs to GroupLens, University of Minnesota. It is for research and other "
    "non-commercial use, with credit. README.txt in the zip gives the terms in full."
)
OWN_TERMS = {"ml-25m": ["ml-25m may not be redistributed, so do not share a model trained on it."]}
IMDB_CREDIT = "Information courtesy of IMDb (https://www.imdb.com). Used with permission."
TEXT_MODEL_NOTICE = "The sentence model, all-MiniLM-L6-v2, is 23 MB, under the Apache 2.0 licence."
# A sentence model's files, as Hugging Face lays them out. The first network found is taken.
TOKENIZER = "tokenizer.json"
NETWORKS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")


def ingest(
    home: Home,
    source: Place | None,
    download: str | bool,
    imdb: Place | None,
    text_model: Place | bool,
    notes: Notes,
    report: Report,
) -> None:
    """Read a MovieLens folder or zip, or the edition to `download`; and any metadata at `imdb`.

    `text_model` is the folder of a sentence model, or True to fetch the usual one.
    """
    path, metadata = path_of("path", source), path_of("imdb", imdb)
    folder = None if isinstance(text_model, bool) else path_of("text_model", text_model)
    edition = DEFAULT_EDITION if download is True else str(download)
    if path and download:
        raise UsageError("Give a path or `download=`, not both.")
    if download and edition not in EDITIONS:
        raise UsageError(f"`download=` takes one of {', '.join(EDITIONS)}, not {download!r}.")
    if path and str(path) in EDITIONS and not exists(path):
        raise MovierecError(f"{path} does not exist. Run `ingest(download={path})`.")
    if metadata and not exists(metadata):
        raise MovierecError(f"{metadata} does not exist.")
    if text_model:
        require("onnxruntime", "The sentence model")
    with exclusive(home.models):
        if download:
            notes.add(*edition_notice(edition))
            path = fetch_edition(home, edition, report)
        if path or not (metadata or text_model):
            notes.add(*add_ratings(home, path or home.movielens, report))
            notes.add("Next, run `train()`.")
        if metadata:
            add_metadata = add_imdb if metadata.is_dir() else add_omdb
            notes.add(*add_metadata(home, metadata, report))
        if folder:
            notes.add(add_text_model(home, folder))
        elif text_model:
            notes.add(TEXT_MODEL_NOTICE)
            notes.add(fetch_text_model(home, report))
        warm_caches(home, report)


def edition_notice(edition: str) -> list[str]:
    """Its size and terms, for showing before it is fetched."""
    return [f"{edition} is {EDITIONS[edition]}.", MOVIELENS_TERMS, *OWN_TERMS.get(edition, [])]


def fetch_edition(home: Home, edition: str, report: Report) -> Path:
    from movierec.datasets.download import advising, download_edition

    url = f"{home.config.download_url.rstrip('/')}/{edition}.zip"
    with advising(url, "`ingest(THE_ZIP)` and `train()`"):
        return download_edition(url, home.movielens, partial(report, f"Downloading {edition}"))


def add_ratings(home: Home, path: Path, report: Report) -> list[str]:
    from movierec.datasets.movielens import read_movielens

    ingested = read_movielens(path, report)
    dataset = ingested.dataset
    mapped.save(home.dataset, dataset, DATASET)
    return [
        *_faults(ingested.unusable),
        f"Ingested {dataset.name}: {count(len(dataset.ratings.times), 'rating')} "
        f"by {count(len(dataset.ratings), 'person', 'people')}, "
        f"{count(len(dataset.listing), 'film')}, {count(len(dataset.tags.films), 'tag')}, "
        f"genome scores for {count(len(dataset.genome.films), 'film')}.",
        *OWN_TERMS.get(dataset.name, []),
    ]


def add_omdb(home: Home, path: Path, report: Report) -> list[str]:
    from movierec.datasets.omdb import read_omdb

    tally = Tally()
    films = read_omdb(path, tally, partial(report, "Finding plot keywords"))
    mapped.save(home.omdb, stored_omdb(home).adding(films), OMDB)
    plots = count(sum(bool(film.plot) for film in films), "plot")
    return [*_faults(tally), f"Added metadata for {count(len(films), 'film')}, with {plots}."]


def add_imdb(home: Home, folder: Path, report: Report) -> list[str]:
    from movierec.datasets.imdb import read_imdb

    tally = Tally()
    imdb = read_imdb(folder, tally, report)
    mapped.save(home.imdb, imdb, IMDB)
    films = imdb.kinds != Kind.NOT_A_FILM
    voted, directed, cast = (
        np.count_nonzero(values[films])
        for values in (imdb.votes, imdb.directors.rows.sizes, imdb.actors.rows.sizes)
    )
    unranked = ["Without the votes of title.ratings.tsv.gz, none of them is added to lists."]
    return [
        *_faults(tally),
        f"Added {count(int(films.sum()), 'film')} from IMDb: "
        f"{voted:,} with votes, {directed:,} with directors, {cast:,} with a cast.",
        *([] if voted else unranked),
        IMDB_CREDIT,
    ]


def fetch_text_model(home: Home, report: Report) -> str:
    from shutil import rmtree

    from movierec.datasets.download import advising, mirror

    base, folder = home.config.text_model_url.rstrip("/"), home.downloads / "text-model"
    with advising(f"{TOKENIZER} and {NETWORKS[0]}", "`ingest(text_model=DIR)`"):
        for name in (TOKENIZER, NETWORKS[0]):
            step = f"Downloading {Path(name).name}"
            mirror(f"{base}/{name}", folder / name, partial(report, step))
    try:
        return add_text_model(home, folder)
    finally:
        rmtree(folder)


def add_text_model(home: Home, folder: Path) -> str:
    """It is tried first, so that a model that works is never replaced by one that does not."""
    network = next(filter(Path.is_file, map(folder.joinpath, NETWORKS)), None)
    if not (network and (folder / TOKENIZER).is_file()):
        raise MovierecError(f"{folder} should hold {TOKENIZER} and one of {', '.join(NETWORKS)}.")
    try:
        model = SentenceModel(*(np.fromfile(file, "u1") for file in (folder / TOKENIZER, network)))
        Encoder(model)
    except Exception as error:  # both libraries raise nothing narrower
        cause = " ".join(str(error).split())
        raise MovierecError(f"{folder} holds no sentence model that works: {cause}") from error
    mapped.save(home.sentence_model, model, SENTENCE_MODEL)
    return "Added the sentence model. Ask for films in words with `recommend(about=TEXT)`."


def warm_caches(home: Home, report: Report) -> None:
    """So that the first answer is as quick as the rest."""
    report("Preparing the catalogue", 0)
    workspace = Workspace(home)
    # A model that cannot be read is about to be replaced, or else the first answer says so.
    with suppress(MovierecError):
        _ = workspace.scorer, workspace.matcher.index, film_cells(workspace)
    report("Preparing the catalogue", 1)
    with suppress(MovierecError):
        workspace.meanings(report)


def _faults(tally: Tally) -> list[str]:
    return [
        f"{file}: {count(rows, 'row')} {fault}." for (file, fault), rows in sorted(tally.items())
    ]
