"""Rebuild what ships in movierec/starter from the starter data.

python scripts/starter.py rankers IMDB_FOLDER   the packaged rankers
python scripts/starter.py model                 the starter model, which uses them
"""

import sys
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from movierec.home import STARTER_DATA, STARTER_MODEL
from movierec.models.model import MODEL, PACKAGED, PACKAGED_PATH, Packaged
from movierec.storage import archive
from movierec.training.pipeline import Training, fingerprints

# They are in the 2018 edition too, on which the packaged rankers are tested.
SHARED_USERS = (522, 533, 624)


def rankers(dataset, imdb):
    dataset = dataset.of(np.flatnonzero(~np.isin(dataset.ratings.user_ids, SHARED_USERS)))
    bare = Catalog.of(dataset.listing)
    joined = join(dataset.listing, read_imdb(Path(imdb), Tally(), quietly), [])
    plain, today = (Training(dataset, one, Config(), 0, borrow=False) for one in (bare, joined))
    fitted = today.model.rankers | plain.model.rankers
    archive.save(PACKAGED_PATH, Packaged(fitted, fingerprints(dataset)), PACKAGED)


def model(dataset):
    training = Training(dataset, Catalog.of(dataset.listing), Config(), 0, borrow=False)
    archive.save(STARTER_MODEL, replace(training.extended(dataset), rankers={}), MODEL)


if __name__ == "__main__":
    {"rankers": rankers, "model": model}[sys.argv[1]](
        read_movielens(STARTER_DATA).dataset, *sys.argv[2:]
    )
