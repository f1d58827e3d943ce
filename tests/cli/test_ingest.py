import pytest

from movierec.datasets.dataset import DATASET
from movierec.home import STARTER_DATA
from movierec.storage import mapped
from movierec.storage.atomic import exclusive
from tests.datasets.planted import MOVIELENS, write_folder, write_imdb
from tests.support import full_disk, leftovers

PLANTED, STARTER = 3, 100_004


def stored_ratings(movierec):
    return len(mapped.load(movierec.home / "models" / "dataset.bin", DATASET).ratings.times)


@pytest.fixture
def ingested(movierec):
    write_folder(movierec.home / "ml-latest")
    movierec.run("ingest")
    return movierec


def test_unusable_rows_are_reported_and_the_source_is_untouched(movierec, tmp_path):
    changes = {"ratings.csv": MOVIELENS["ratings.csv"] + "5,77,4,1\n5,78,4,1\n"}
    folder = write_folder(tmp_path / "données de films", changes)
    before = {path: path.read_bytes() for path in folder.iterdir()}
    done = movierec.run("ingest", folder)
    assert "ratings.csv: 2 rows skipped: the film is not in movies.csv." in done.stderr
    assert "3 ratings by 2 people, 3 films" in done.stderr
    assert not done.stdout
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


def test_with_nothing_to_read_it_says_how_to_get_data(movierec):
    assert "ingest --download" in movierec.error("ingest")
    assert "ingest --download ml-32m" in movierec.error("ingest", "ml-32m")
    assert "does not exist" in movierec.error("ingest", "~no-such-user/films")


def test_metadata_may_come_first_and_survives_later_ingests(movierec, tmp_path):
    (tmp_path / "omdb.csv").write_text("Title,Year,Director\nElsewhere,2020,Di Rector\n")
    movierec.run("ingest", "--imdb", write_imdb(tmp_path / "imdb"))
    movierec.run("ingest", write_folder(tmp_path / "ml"), "--imdb", tmp_path / "omdb.csv")
    directors = {row["director"]: row["films"] for row in movierec.json("stats")["directors"]}
    assert directors == {"Ann One": 2, "Bo Two": 1, "Di Rector": 1}


def test_a_kill_at_the_write_leaves_the_earlier_data_set(ingested):
    ingested.kill_at_write("dataset.bin", "ingest", STARTER_DATA)
    assert stored_ratings(ingested) == PLANTED
    ingested.run("ingest")
    assert (stored_ratings(ingested), leftovers(ingested.home)) == (PLANTED, [])


def test_a_full_disk_leaves_the_earlier_data_set(ingested):
    assert "Cannot write" in ingested.error("ingest", STARTER_DATA, **full_disk(200_000))
    assert (stored_ratings(ingested), leftovers(ingested.home)) == (PLANTED, [])


def test_two_at_once_take_turns(ingested):
    with exclusive(ingested.home / "models"):
        assert "Another movierec is writing" in ingested.error("ingest", STARTER_DATA)
    assert stored_ratings(ingested) == PLANTED
    with (
        ingested.start("ingest", STARTER_DATA) as one,
        ingested.start("ingest", STARTER_DATA) as other,
    ):
        assert {one.wait(), other.wait()} in ({0}, {0, 1})
    assert stored_ratings(ingested) == STARTER
