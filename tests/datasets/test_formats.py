"""Files written by the first release, which every later one must open."""

from movierec.datasets.dataset import DATASET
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
    assert mapped.load(FORMATS / "imdb-1.bin", IMDB).facts(1) == Facts(directors=("Ann One",))
