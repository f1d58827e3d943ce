"""Bad models, homes, consoles and text."""

import lzma
import os
import pickle
import shutil
import subprocess

import pytest
from msgspec.structs import replace

from movierec.arrays import Texts
from movierec.models.model import MODEL
from movierec.storage import archive
from tests.groups import write_person
from tests.support import MINE, ROOT, full_disk, read_csv

ASK = ("recommend", "--user", 1)


class RunsCode:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return os.mkdir, (str(self.path),)


def flipped(data):
    middle = len(data) // 2
    return data[:middle] + bytes([data[middle] ^ 1]) + data[middle + 1 :]


@pytest.mark.parametrize(
    ("damage", "advice"),
    [
        (lambda data: b"", "movierec train"),
        (lambda data: data[:-5], "movierec train"),
        (flipped, "movierec train"),
        (lambda data: lzma.compress(pickle.dumps([1, 2])), "movierec train"),
        (lambda data: lzma.compress(pickle.dumps({"format": "model", "version": 2})), "Upgrade"),
    ],
)
def test_a_bad_model_is_refused_though_its_cache_is_sound(trained, damage, advice):
    model = trained.home / "models" / "model.pkl.xz"
    model.write_bytes(damage(model.read_bytes()))
    assert advice in trained.error(*ASK)


def test_a_model_never_runs_code(trained, tmp_path):
    payload = lzma.compress(pickle.dumps(RunsCode(tmp_path / "ran")))
    (trained.home / "models" / "model.pkl.xz").write_bytes(payload)
    assert "not a movierec model" in trained.error(*ASK)
    assert not (tmp_path / "ran").exists()


def test_a_version_1_model_opens(movierec):
    model = movierec.write("models/model.pkl.xz", "")
    shutil.copy(ROOT / "tests" / "data" / "formats" / "model-1.pkl.xz", model)
    rows = movierec.json("recommend", "--like", "id:1", "--like", "id:4", "--top", 5)
    assert [row["movie_id"] % 3 for row in rows] == [1] * 5


def test_a_damaged_cache_is_rebuilt(trained):
    expected = trained.rows(*ASK)
    cache = trained.home / "models" / "cache" / "model.bin"
    sound = cache.read_bytes()
    for damaged in (flipped(sound), sound[:100], b""):
        cache.write_bytes(damaged)
        assert trained.rows(*ASK) == expected
        assert cache.read_bytes() == sound


def test_a_home_that_cannot_be_written_still_answers(movierec, tmp_path):
    done = movierec.run("recommend", "--ratings", MINE, **full_disk(100))
    assert "25 " in done.stdout
    assert "was not saved" in done.stderr
    assert not [path for path in movierec.home.rglob("*") if path.is_file()]
    asked = movierec.run(
        "recommend", "--ratings", MINE, "--output", tmp_path / "out.csv", code=1, **full_disk(100)
    )
    assert "Cannot write" in asked.stderr


def test_spaces_and_accents_in_paths_and_an_ascii_console(movierec, tmp_path):
    home = tmp_path / "Mes données [x]"
    person = write_person(tmp_path / "José’s films.csv", {4973: 5, 293: 5})
    options = "--ratings", person, "--home", home, "--top", 150
    assert movierec.run("recommend", *options, env={"PYTHONIOENCODING": "ascii"}).stdout.isascii()
    [ranking] = (home / "MyRecommendations").iterdir()
    assert ranking.name.startswith("josé-s-films-")


@pytest.mark.parametrize("form", ["table", "csv"])
def test_a_closed_pipe_is_quiet_and_the_ranking_is_still_saved(movierec, form):
    ask = "recommend", "--ratings", MINE, "--top", "all", "--format", form
    with movierec.start(*ask, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.read(10)
        process.stdout.close()
        assert b"Error" not in process.stderr.read()
    assert len(list((movierec.home / "MyRecommendations").iterdir())) == 1


def test_cut_off_output_is_a_failure(movierec, tmp_path):
    movierec.env["PYTHONUNBUFFERED"] = "1"
    ask = "recommend", "--ratings", MINE, "--top", 500, "--format", "csv", "--no-save"
    with (tmp_path / "out.csv").open("w") as file:
        assert movierec.start(*ask, stdout=file, **full_disk(1000)).wait() == 1


def test_output_cannot_overwrite_an_input(trained, tmp_path):
    person = write_person(tmp_path / "me.csv", {1: 5})
    os.link(person, tmp_path / "alias.csv")
    inputs = "models/model.pkl.xz", "config/movierec.yaml", "ml-latest/ratings.csv"
    for path in (person, tmp_path / "alias.csv", *(trained.home / name for name in inputs)):
        before = path.read_bytes()
        assert "input" in trained.error("recommend", "--ratings", person, "--output", path, code=2)
        assert path.read_bytes() == before
    for _ in range(2):
        trained.run("recommend", "--ratings", person, "--output", tmp_path / "out.csv")
    assert len(read_csv(tmp_path / "out.csv")) == 89


def test_titles_stay_text(trained, tmp_path):
    """The catalogue is changed in the stored model, to spare another training."""
    path = trained.home / "models" / "model.pkl.xz"
    model = archive.load(path, MODEL)
    titles = Texts.of(["=SUM(A1) [red]x[/] \x1b[2J"] * len(model.catalog))
    archive.save(path, replace(model, catalog=replace(model.catalog, titles=titles)), MODEL)
    table = trained.run(*ASK, "--output", tmp_path / "out.csv", env={"COLUMNS": "200"}).stdout
    assert "[red]x[/]" in table
    assert "\x1b" not in table + trained.run(*ASK, "--format", "json").stdout
    for row in (*read_csv(tmp_path / "out.csv"), *trained.rows(*ASK)):
        assert row["title"] == "'=SUM(A1) [red]x[/]  [2J"


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ("tpo: 5", "tpo"),
        ("top: 0", "top"),
        ("top: 2024-13-45", "not valid YAML"),
        ("version: 2", "Upgrade"),
        ("paths: {stoplist: nope.txt}", "nope.txt"),
        ("rbm: {learning_rate: fast}", "rbm.learning_rate"),
        ("paths: [a", "not valid YAML"),
    ],
)
def test_a_bad_setting_is_named(movierec, config, named):
    movierec.write("config/movierec.yaml", config)
    assert named in movierec.error(*ASK)
