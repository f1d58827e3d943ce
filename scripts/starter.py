"""Rebuild what ships in movierec/starter from the starter data.

python scripts/starter.py rankers IMDB_FOLDER   the packaged rankers
python scripts/starter.py model                 the starter model, which uses them
"""

import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np

from movierec import Recommender
from movierec.catalog.films import Catalog
from movierec.config import Config
from movierec.datasets.imdb import read_imdb
from movierec.datasets.joining import join
from movierec.datasets.movielens import read_movielens
from movierec.datasets.tally import Tally, quietly
from movierec.evaluation.trial import fingerprints
from movierec.home import STARTER_DATA, STARTER_MODEL
from movierec.models.model import PACKAGED, PACKAGED_PATH, Packaged
from movierec.profiles.history import histories_of
from movierec.storage import archive
from movierec.training.pipeline import Training
from movierec.training.recipes import RECIPES

# They are in the 2018 edition too, on which the packaged rankers are tested.
SHARED_USERS = (522, 533, 624)


def rankers(imdb):
    # On small data, unlike large, a greater say for newcomers costs the others too much.
    RECIPES["blend"] = RECIPES["blend"]._replace(likes_counted=10)
    dataset = read_movielens(STARTER_DATA).dataset
    dataset = dataset.of(np.flatnonzero(~np.isin(dataset.ratings.user_ids, SHARED_USERS)))
    joined = join(dataset.listing, read_imdb(Path(imdb), Tally(), quietly), [])
    plain = Training(dataset, Catalog.of(dataset.listing), Config(), 0, borrow=False).model.rankers
    returning = Training(dataset, joined, Config(), 0).model.rankers
    people = histories_of(dataset.ratings, np.arange(len(dataset.ratings)))
    fitted = Packaged(plain | returning, fingerprints(dataset.listing, people))
    archive.save(PACKAGED_PATH, fitted, PACKAGED)


def model():
    with tempfile.TemporaryDirectory() as home:
        recommender = Recommender(home)
        recommender.train()
        shutil.copyfile(recommender.home.model, STARTER_MODEL)


if __name__ == "__main__":
    {"rankers": rankers, "model": model}[sys.argv[1]](*sys.argv[2:])
