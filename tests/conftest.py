import os
from pathlib import Path

import pytest

from tests.support import Movierec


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
