import os
import re
import subprocess
import sys

import pytest

from movierec.storage.atomic import exclusive
from tests.groups import GROUPS, QUICK, films_of, group_of, write_person
from tests.support import full_disk, ids, leftovers, need

BRIEF = "rbm: {hidden_units: 4, epochs: 1, fine_tune_epochs: 1}\n"
# What TensorFlow and scikit-learn themselves set on import is not movierec's doing.
CALLER = """
import os
from unittest.mock import patch
import sklearn, tensorflow
from movierec import Recommender

before = dict(os.environ)
with patch.object(tensorflow.config, "set_visible_devices") as hide:
    Recommender().train()
assert not hide.called
assert dict(os.environ) == before
"""


def model_bytes(movierec):
    return (movierec.home / "models" / "model.pkl.xz").read_bytes()


@pytest.mark.parametrize("method", ["blend", "rbm", "user-knn"])
def test_planted_taste_groups_are_recovered(trained, tmp_path, method):
    for group in range(GROUPS):
        person = write_person(tmp_path / "me.csv", dict.fromkeys(films_of(group)[::4], 5))
        rows = trained.rows("recommend", "--ratings", person, "--method", method, "--top", 15)
        assert [group_of(film) for film in ids(rows)] == [group] * 15
        assert min(float(row["predicted_rating"]) for row in rows) > 4


def test_it_reports_on_held_out_people_and_nothing_of_tensorflow(training):
    done = training[1]
    last = re.fullmatch(
        r"For 7 held-out people, nDCG@10 was (\S+), against (\S+) for the most-liked list\.",
        done.stderr.splitlines()[-1],
    )
    assert float(last[1]) > float(last[2]) + 0.1
    assert not done.stdout
    assert not re.search("tensorflow|absl|cuda|onednn|warning", done.stderr, re.IGNORECASE)


def test_a_kill_at_the_write_leaves_the_model_and_the_same_seed_gives_it_again(trained):
    before = model_bytes(trained)
    trained.write("config/movierec.yaml", BRIEF)
    trained.kill_at_write("model.pkl.xz", "train", "--seed", 5)
    assert model_bytes(trained) == before
    trained.write("config/movierec.yaml", QUICK)
    (trained.home / "models" / "model.pkl.xz").unlink()
    trained.run("train")
    assert model_bytes(trained) == before
    assert not leftovers(trained.home)


def test_a_sample_of_the_starter_data_is_whole_people(movierec):
    need("tensorflow")
    movierec.write("config/movierec.yaml", BRIEF)
    said = movierec.run("train", "--max-ratings", 2000, "--seed", 3).stderr
    assert "uses the starter data" in said
    ratings = int(re.search(r"Using ([\d,]+) ratings", said)[1].replace(",", ""))
    assert 1000 < ratings <= 2000
    assert f"model.pkl.xz: {ratings:,} ratings" in movierec.run("recommend", "--user", 1).stderr


def test_training_leaves_the_callers_environment_and_devices_alone(trained):
    trained.write("config/movierec.yaml", BRIEF)
    env = trained.env | {"CUDA_VISIBLE_DEVICES": "3"}
    subprocess.run([sys.executable, "-c", CALLER], env=env, check=True, capture_output=True)


def test_a_full_disk_leaves_the_earlier_model(trained):
    before = model_bytes(trained)
    trained.write("config/movierec.yaml", BRIEF)
    assert "Cannot write" in trained.error("train", **full_disk(len(before) // 4))
    assert model_bytes(trained) == before
    assert not leftovers(trained.home)


def test_one_writer_at_a_time_while_answers_go_on(trained):
    with exclusive(trained.home / "models"):
        assert "Another movierec is writing" in trained.error("train")
        assert len(trained.rows("recommend", "--user", 1)) == 25


def test_too_little_data_is_refused(trained):
    assert "at least 5 people" in trained.error("train", "--max-ratings", 50)
    assert "at least 5 people" in trained.error("train", "--max-ratings", 1)


def test_a_model_older_than_the_data_says_so(trained):
    assert "is older" not in trained.run("recommend", "--user", 1).stderr
    with (trained.home / "ml-latest" / "ratings.csv").open("a") as file:
        file.write(f"{os.linesep}999,1,5,1000")
    trained.run("ingest")
    assert "older than the ingested data" in trained.run("recommend", "--user", 1).stderr
