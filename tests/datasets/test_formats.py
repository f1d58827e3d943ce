"""Files written by the first release, which every later one must open."""

import numpy as np

from movierec.datasets.dataset import DATASET
from movierec.datasets.joining import join
from movierec.datasets.metadata import IMDB, OMDB, Facts
from movierec.storage import mapped
from tests.support import ROOT

FORMATS = ROOT / "tests" / "data" / "formats"


def test_a_version_1_data_set():
    dataset = mapped.load(FORMATS / "dataset-1.bin", DATASET)
    assert dataset.listing.label(1) == "The Harbour (1999)"
    assert dataset.ratings.stars.values.tolist() == [4.5, 2, 5]


def test_version_1_metadata():
    harbour = Facts(title="The Harbour", year=1999, keywords=("storm",))
    assert mapped.load(FORMATS / "omdb-1.bin", OMDB).films == [harbour]


def test_version_1_metadata_describes_a_data_sets_films_and_adds_none():
    listing = mapped.load(FORMATS / "dataset-1.bin", DATASET).listing
    omdb = mapped.load(FORMATS / "omdb-1.bin", OMDB).films
    catalog = join(listing, mapped.load(FORMATS / "imdb-1.bin", IMDB), omdb)
    assert catalog.titles.tolist() == listing.titles.tolist()
    assert (catalog.runtimes[0], catalog.directors.names_of(1)) == (95, ["Ann One"])
    assert (len(catalog.actors.names_of(0)), catalog.keywords.names_of(1)) == (3, ["storm"])
    assert catalog.offerable(np.arange(len(catalog)), 2020).all()
