"""`update`, against a real server on loopback."""

import gzip
import shutil
import sys
from pathlib import Path

import pytest

from movierec import MovierecError, Recommender
from movierec.home import Home
from movierec.workspace import Workspace
from tests.datasets.planted import write_imdb
from tests.groups import QUICK, write_groups
from tests.support import full_disk, leftovers

BASICS, RATINGS, CAST = "title.basics.tsv.gz", "title.ratings.tsv.gz", "title.principals.tsv.gz"
NEWER = {
    "title.basics": "tt0000900|movie|Newer|Newer|0|2024|\\N|90|Drama\n",
    "title.ratings": "tt0000900|8.0|50000\n",
}


@pytest.fixture
def server(mirror_server, movierec, tmp_path):
    """Serving IMDb's files to the home, but not yet MovieLens."""
    publish_imdb(mirror_server, tmp_path)
    url = mirror_server.url
    mirrors = f"download_url: {url}\nimdb_url: {url}/\ntext_model_url: {url}\n"
    movierec.write("config/movierec.yaml", QUICK + mirrors)
    movierec.env["NO_PROXY"] = "127.0.0.1"
    return mirror_server


@pytest.fixture
def updated(server, movierec, tmp_path):
    """A home that has been updated once, and a server that has since gained a film."""
    update(movierec)
    publish_imdb(server, tmp_path, NEWER)
    server.log.clear()
    return movierec


def publish_imdb(server, tmp_path, more=None):
    folder = write_imdb(tmp_path / "served", packed=True, more=more)
    server.files |= {path.name: path.read_bytes() for path in folder.iterdir()}


def update(movierec, films_only=True, **options):
    return "\n".join(Recommender(movierec.home).update(films_only=films_only, **options))


def failure(movierec, **options):
    with pytest.raises(MovierecError) as raised:
        update(movierec, **options)
    return str(raised.value)


def catalog(movierec):
    return Workspace(Home(movierec.home)).catalog


def added(movierec):
    films = catalog(movierec)
    return films.titles.tolist()[films.covered : films.known]


def assert_unharmed_and_mendable(movierec, server, tmp_path):
    assert added(movierec) == ['"Star Café']
    server.cuts.clear()
    publish_imdb(server, tmp_path, NEWER)
    update(movierec)
    assert added(movierec) == ['"Star Café', "Newer"]
    assert not [*leftovers(movierec.home), *movierec.home.rglob("*.part")]


def test_the_command_gives_sizes_and_terms_first_and_films_are_ready_at_once(
    server, movierec, tmp_path
):
    publish_imdb(server, tmp_path, NEWER)
    done = movierec.run("update", "--films-only")
    order = ["1,343 MB", "--no-cast", "personal", "3 films", "courtesy of IMDb"]
    assert sorted(order, key=done.stderr.index) == order
    assert "Downloading title.basics" in done.stderr
    assert (done.stdout, len(server.sent())) == ("", 5)
    assert {"catalog.bin", "titles.bin"} <= {path.name for path in movierec.home.rglob("cache/*")}
    (row,) = movierec.rows("check", movierec.write("mine.csv", "Title,Year,Rating\nNewer,2024,4.5"))
    assert (row["status"], row["imdb_id"], row["movie_id"]) == ("rated", "tt0000900", "")


def test_only_what_changed_is_fetched_and_read_again(updated, server):
    assert "Added 3 films" in update(updated)
    assert server.sent() == [RATINGS, BASICS]
    assert update(updated).endswith("IMDb's films are up to date.")
    assert server.sent() == []


def test_a_damaged_store_is_made_again_from_the_files_in_hand(server, movierec):
    update(movierec)
    server.log.clear()
    (movierec.home / "models" / "imdb.bin").write_bytes(b"damaged")
    update(movierec)
    assert (added(movierec), server.sent()) == (['"Star Café'], [])


def test_the_cast_can_be_left_out_and_added_later(server, movierec):
    assert "0 with a cast" in update(movierec, no_cast=True)
    assert CAST not in server.sent()
    assert "1 with a cast" in update(movierec)
    assert server.sent() == [CAST]


def test_a_cut_transfer_is_resumed(updated, server, tmp_path):
    server.cuts[BASICS] = 50
    assert "the connection was cut" in failure(updated)
    assert_unharmed_and_mendable(updated, server, tmp_path)
    assert [entry for entry in server.log if entry[0] == BASICS][-1] == (BASICS, 206, 50)


def test_a_cut_gzip(updated, server, tmp_path):
    server.files[BASICS] = server.files[BASICS][:-30]
    assert f"{BASICS} arrived damaged" in failure(updated)
    assert_unharmed_and_mendable(updated, server, tmp_path)


def test_changed_columns(updated, server, tmp_path):
    renamed = gzip.decompress(server.files[BASICS]).replace(b"startYear", b"released")
    server.files[BASICS] = gzip.compress(renamed)
    assert "should have the columns" in failure(updated)
    assert_unharmed_and_mendable(updated, server, tmp_path)


@pytest.mark.parametrize(("room", "file"), [(150, BASICS), (1000, "imdb.bin")])
def test_a_full_disk(updated, server, tmp_path, room, file):
    message = updated.error("update", "--films-only", **full_disk(room))
    assert f"{file}: File too large" in message
    assert_unharmed_and_mendable(updated, server, tmp_path)


def test_a_kill(updated, server, tmp_path):
    server.cuts[BASICS], server.stall = 50, True
    with updated.start("update", "--films-only") as process:
        assert server.stalled.wait(60)
        assert "Another movierec is writing" in failure(updated)
        process.kill()
    assert_unharmed_and_mendable(updated, server, tmp_path)


def test_without_tensorflow_it_says_so_and_does_the_rest(server, movierec, monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    notes = update(movierec, films_only=False)
    assert notes.index("needs TensorFlow") < notes.index("Added 2 films")
    assert not [name for name, *_ in server.log if "ml-latest" in name]


def test_with_movielens_down_it_finishes_imdb_and_says_what_is_left(server, movierec):
    pytest.importorskip("tensorflow")
    message = failure(movierec, films_only=False)
    assert f"fetch {server.url}/ml-latest.zip another way" in message
    assert "Still to do: MovieLens" in message
    assert added(movierec) == ['"Star Café']


def test_with_imdb_down_it_still_trains_and_never_trains_again_for_imdb(server, movierec, tmp_path):
    pytest.importorskip("tensorflow")
    zipped = shutil.make_archive(tmp_path / "groups", "zip", write_groups(tmp_path / "groups"))
    server.files.clear()
    server.publish("ml-latest.zip", Path(zipped).read_bytes())
    message = failure(movierec, films_only=False)
    assert "Still to do: IMDb" in message
    model = movierec.home / "models" / "model.pkl.xz"
    trained = model.stat().st_mtime_ns

    publish_imdb(server, tmp_path)
    assert "MovieLens and the model are up to date." in update(movierec, films_only=False)
    assert (catalog(movierec).covered, added(movierec)) == (90, ['"Star Café'])
    assert (model.stat().st_mtime_ns, server.sent().count("ml-latest.zip")) == (trained, 1)
