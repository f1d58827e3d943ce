import re
import shlex

import pytest

from movierec.home import STARTER
from scripts.reference import PAGE, reference
from tests.support import ROOT

README = (ROOT / "README.md").read_text(encoding="utf-8")
# Downloading and training have tests of their own, on a local server and on small data.
COMMANDS = [
    words
    for block in re.findall(r"```sh\n(.*?)```", README, re.DOTALL)
    for command in re.split(r"&&|\n", block)
    if (words := shlex.split(command, comments=True))
    and words[0].endswith("movierec")
    and words[1:2] not in (["ingest"], ["train"], ["rate"], ["update"])
]


@pytest.mark.parametrize("words", COMMANDS, ids=" ".join)
def test_a_command_of_the_readme(movierec, words):
    assert movierec.run(*words[1:], cwd=ROOT).stdout


def test_the_readmes_first_command_lists_25_action_films(movierec, monkeypatch):
    monkeypatch.chdir(ROOT)
    assert ["Action" in row["genres"] for row in movierec.rows(*COMMANDS[0][1:])] == [True] * 25


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8").split() == reference().split()


def test_the_readme_lists_every_page():
    assert set(re.findall(r"docs/[\w.-]+\w", README)) == {
        f"docs/{page.name}" for page in (ROOT / "docs").iterdir()
    }


def test_the_starter_is_small():
    assert sum(file.stat().st_size for file in STARTER.iterdir()) < 8_000_000
