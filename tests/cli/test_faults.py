"""Bad models, homes and settings."""

import lzma
import os
import pickle
import shutil
import sys
import zipfile
from functools import partial

import pytest

from movierec.errors import MovierecError
from movierec.models.model import MODEL
from movierec.storage import archive
from tests.groups import write_person
from tests.support import EXPORTS, MINE, ROOT, full_disk, read_csv, unprivileged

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
        (lambda data: lzma.compress(pickle.dumps({"format": "model", "version": 999})), "Upgrade"),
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


def test_a_model_that_is_a_folder_is_refused(movierec):
    (movierec.home / "models" / "model.pkl.xz").mkdir(parents=True)
    assert "move it away" in movierec.error(*ASK)


@pytest.mark.parametrize("start", [pickle.BINBYTES + (10**9).to_bytes(4, "little"), b""])
def test_a_small_model_that_unpacks_to_a_gigabyte_is_refused_early(tmp_path, start, monkeypatch):
    path, unpacked, read = tmp_path / "model.pkl.xz", [], lzma.LZMAFile.read
    piece = lzma.compress(pickle.MEMOIZE * 10**7, preset=0)
    path.write_bytes(lzma.compress(pickle.NONE + start) + piece * 100)

    def counted(file, size=-1):
        unpacked.append(len(data := read(file, size)))
        assert sum(unpacked) < 10**8
        return data

    monkeypatch.setattr(lzma.LZMAFile, "read", counted)
    with pytest.raises(MovierecError, match="not a movierec model"):
        archive.load(path, MODEL)
    assert 0 < sum(unpacked) < 10**8


@pytest.mark.parametrize("damage", [flipped, lambda data: b""])
def test_a_damaged_data_set_or_metadata_is_refused(trained, tmp_path, damage):
    (tmp_path / "omdb.csv").write_text("Title,Year,Director\nElsewhere,2020,Di Rector\n")
    trained.run("ingest", "--imdb", tmp_path / "omdb.csv")
    for name, advice in (("omdb.bin", "--imdb PATH` again"), ("dataset.bin", "ingest` again")):
        path = trained.home / "models" / name
        path.write_bytes(damage(path.read_bytes()))
        assert advice in trained.error("stats")


def test_a_version_1_model_opens(movierec):
    model = movierec.write("models/model.pkl.xz", "")
    shutil.copy(ROOT / "tests" / "data" / "formats" / "model-1.pkl.xz", model)
    movierec.write("MyRatings/mine.csv", "movieId,rating\n22,5\n25,5\n")
    # Its earlier films, Film1 to Film18, pass for series.
    rows = movierec.json("recommend", "--years", "1986-", "--top", 5)
    assert [row["movie_id"] % 3 for row in rows] == [1] * 5


def test_a_damaged_cache_is_rebuilt(trained):
    expected = trained.rows(*ASK)
    cache = trained.home / "models" / "cache" / "model.bin"
    cache.unlink()
    assert trained.rows(*ASK) == expected
    sound = cache.read_bytes()
    for damaged in (flipped(sound), sound[:100], b""):
        cache.write_bytes(damaged)
        assert trained.rows(*ASK) == expected
        assert cache.read_bytes() == sound


@pytest.mark.parametrize("home", ["movierec", "trained"])
def test_a_read_only_home_answers_and_is_refused_for_writing(request, home):
    movierec, options = request.getfixturevalue(home), unprivileged()
    mine = movierec.write("mine.csv", "movieId,rating\n1,5\n3,2\n")
    for path in (movierec.home, *movierec.home.rglob("*")):
        path.chmod(0o555)
    assert "was not saved" in movierec.run("recommend", "--like", "id:1", **options).stderr
    for ask in (["similar", "id:1"], ["explain", "id:2", "--ratings", mine], ["check", mine]):
        assert movierec.run(*ask, **options).stdout
    assert movierec.run("stats", **options).stdout
    for command in ("ingest", "train"):
        assert "Cannot write to" in movierec.error(command, **options)


@pytest.mark.parametrize("name", ["MyRatings/me.csv", "models/model.pkl.xz", "models/omdb.bin"])
def test_an_unreadable_file_is_named(movierec, name):
    movierec.write("MyRatings/me.csv", "movieId,rating\n1,5\n")
    movierec.write(name, "").chmod(0)
    message = movierec.error("recommend", **unprivileged())
    assert name in message
    assert "Permission denied" in message


@pytest.mark.parametrize("name", ["models", "config", "stoplist"])
def test_a_folder_that_cannot_be_entered_is_not_taken_for_empty(movierec, name):
    movierec.write(f"{name}/notes.txt", "").parent.chmod(0)
    assert "Permission denied" in movierec.error("recommend", "--like", "id:1", **unprivileged())


@pytest.mark.parametrize(
    "ask",
    [
        ["recommend", "--ratings"],
        ["recommend", "--like", "id:1", "--with"],
        ["similar", "id:1", "--among"],
        ["check"],
        ["ingest", "--imdb"],
    ],
    ids=" ".join,
)
def test_an_unreadable_argument_is_no_usage_error(movierec, ask):
    (path := movierec.write("me.csv", "movieId,rating\n1,5\n")).chmod(0)
    assert f"Permission denied: {path}" in movierec.error(*ask, path, **unprivileged())


def test_an_unreadable_folder_of_ratings_is_named_unless_it_is_hidden(movierec):
    movierec.write("MyRatings/me.csv", "movieId,rating\n1,5\n")
    (old := movierec.write("MyRatings/old/me.csv", "movieId,rating\n2,5\n").parent).chmod(0o300)
    assert f"Cannot read {old}: Permission denied" in movierec.error("recommend", **unprivileged())
    old.rename(old.with_name(".Trash"))
    assert "1 rating used" in movierec.run("recommend", **unprivileged()).stderr


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_a_linked_folder_of_ratings_is_read_once_and_a_broken_link_is_named(movierec):
    folder = movierec.write("MyRatings/me.csv", "movieId,rating\n1,5\n").parent
    (folder / "old").symlink_to(movierec.write("old/me.csv", "movieId,rating\n2,5\n").parent)
    (folder / "loop").symlink_to(folder)
    assert "2 ratings used" in movierec.run("recommend").stderr
    (folder / "imdb.csv").symlink_to(folder / "gone")
    assert "imdb.csv is a link to nothing" in movierec.error("recommend")


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_a_broken_link_to_a_model_does_not_give_way_to_the_starter(movierec, tmp_path):
    (movierec.home / "models").mkdir(parents=True)
    (movierec.home / "models" / "model.pkl.xz").symlink_to(tmp_path / "gone")
    assert "move it away" in movierec.error(*ASK)


@pytest.mark.parametrize(
    ("function", "advice"),
    [
        ("numpy.tile", "Out of memory. Close other programs"),
        ("zipfile.ZipFile.infolist", "Out of memory. Close other programs"),
        ("lzma.LZMAFile.read", "does not fit in memory"),
    ],
)
def test_running_out_of_memory_is_one_message(movierec, function, advice):
    movierec.preload(f"import lzma, numpy, zipfile\n{function} = lambda *_: bytes(2**60)")
    message = movierec.error("recommend", "--ratings", EXPORTS / "letterboxd.zip")
    assert advice in message.splitlines()[-1]


@pytest.mark.skipif(sys.platform != "linux", reason="others do not enforce the cap")
def test_a_zip_larger_than_the_memory_is_refused_by_its_size(movierec, tmp_path):
    resource, megabytes = pytest.importorskip("resource"), 400
    with (
        zipfile.ZipFile(tmp_path / "me.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as packed,
        packed.open("ratings.csv", "w") as member,
    ):
        member.writelines([b" " * 2**20] * megabytes)
    cap = partial(resource.setrlimit, resource.RLIMIT_DATA, (megabytes * 2**20,) * 2)
    movierec.env["OPENBLAS_NUM_THREADS"] = "1"  # each thread reserves memory
    assert "the limit is" in movierec.error("check", tmp_path / "me.zip", preexec_fn=cap)


def test_a_full_disk_still_answers(movierec, tmp_path):
    done = movierec.run("recommend", "--ratings", MINE, **full_disk(100))
    assert "25 " in done.stdout
    assert "was not saved" in done.stderr
    assert not [path for path in movierec.home.rglob("*") if path.is_file()]
    asked = movierec.run(
        "recommend", "--ratings", MINE, "--output", tmp_path / "out.csv", code=1, **full_disk(100)
    )
    assert "Cannot write" in asked.stderr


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


def test_output_cannot_reach_an_input_by_another_name(movierec, tmp_path):
    person = write_person(tmp_path / "me.csv", {1: 5})
    (movierec.home / "MyRatings").mkdir(parents=True)
    os.link(person, movierec.home / "MyRatings" / "linked.csv")
    assert "input" in movierec.error("recommend", "--output", person, code=2)


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_output_cannot_reach_an_input_in_a_linked_folder(movierec):
    person = movierec.write("elsewhere/me.csv", "movieId,rating\n1,5\n")
    (movierec.home / "MyRatings").mkdir()
    (movierec.home / "MyRatings" / "linked").symlink_to(person.parent)
    assert "input" in movierec.error("recommend", "--output", person, code=2)


@pytest.mark.skipif(os.name != "posix", reason="links need privileges")
def test_a_loop_of_links_is_named(movierec, tmp_path):
    (loop := tmp_path / "loop.csv").symlink_to(loop)
    ask = "recommend", "--ratings", loop, "--output", tmp_path / "out.csv"
    assert "loop.csv" in movierec.error(*ask)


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
