import os
import shutil
from pathlib import Path

import pytest

from movierec import Recommender
from movierec.optional import NAMES, installed
from tests.groups import QUICK, write_groups
from tests.support import Movierec, need
from tests.today import write_today


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    """A file that imports an optional package is skipped where that has no wheel."""
    report = yield
    for module, name in NAMES.items():
        if not installed(module) and f"No module named '{module}'" in str(report.longrepr):
            report.outcome = "skipped"
            report.longrepr = str(collector.path), 0, f"{name} is not installed"
    return report


@pytest.fixture
def movierec(tmp_path):
    """The command line, in a home of its own."""
    return Movierec(tmp_path / "home")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real data sets, which may not be redistributed with the project."""
    if "MOVIEREC_TEST_DATA" not in os.environ:
        pytest.skip("MOVIEREC_TEST_DATA does not name a folder of real data")
    return Path(os.environ["MOVIEREC_TEST_DATA"])


@pytest.fixture(scope="session")
def starter(first_day):
    """The starter model, opened once for the tests that call the library."""
    return first_day.workspace


@pytest.fixture(scope="session")
def first_day(tmp_path_factory):
    """A recommender with only what comes with movierec."""
    return Recommender(tmp_path_factory.mktemp("first-day"))


@pytest.fixture(scope="session")
def today(starter, tmp_path_factory):
    """A recommender with the starter model and invented IMDb files."""
    recommender = Recommender(tmp_path_factory.mktemp("today"))
    recommender.ingest(imdb=write_today(tmp_path_factory.mktemp("imdb"), starter.dataset))
    return recommender


@pytest.fixture(scope="session")
def training(tmp_path_factory):
    """One run of `train` on the planted groups: its home, and what it printed."""
    need("tensorflow")
    movierec = Movierec(tmp_path_factory.mktemp("groups") / "home")
    movierec.write("config/movierec.yaml", QUICK)
    movierec.run("ingest", write_groups(movierec.home / "ml-latest"))
    return movierec.home, movierec.run("train")


@pytest.fixture
def trained(movierec, training):
    """The command line, in its own copy of that home."""
    shutil.copytree(training[0], movierec.home)
    return movierec
