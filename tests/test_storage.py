import os

import numpy as np
import pytest

from movierec.arrays import Texts
from movierec.errors import MovierecError
from movierec.storage import mapped
from movierec.storage.atomic import replacing
from movierec.storage.records import StoredFormat

TEXTS = StoredFormat("texts", 1, Texts, "make it again")


def test_of_two_overlapping_writes_the_last_to_end_stands(tmp_path):
    path = tmp_path / "file"
    with replacing(path) as slow:
        slow.write(b"slow")
        with replacing(path) as quick:
            quick.write(b"quick")
        assert path.read_bytes() == b"quick"
    assert path.read_bytes() == b"slow"
    assert list(tmp_path.iterdir()) == [path]


def test_a_cache_does_not_outlive_the_code(tmp_path, monkeypatch):
    def cached(text):
        return mapped.cached(tmp_path / "cache", "key", Texts, lambda: Texts.of([text]))[0]

    assert [cached("first"), cached("second")] == ["first", "first"]
    monkeypatch.setattr(mapped, "_code_key", lambda: "other code")
    assert cached("third") == "third"


def test_a_large_file_is_summed_once_until_it_is_written_to(tmp_path, monkeypatch):
    path, sums, summed = tmp_path / "large", [], mapped._summed
    monkeypatch.setattr(mapped, "LARGE", 100)
    monkeypatch.setattr(mapped, "SETTLED", -np.inf)
    monkeypatch.setattr(mapped, "_summed", lambda *file: sums.append(1) or summed(*file))
    mapped.save(path, Texts.of(["a" * 1000]), TEXTS)
    os.utime(path, (0, 0))  # the next write may fall within one tick of the clock
    assert [len(mapped.load(path, TEXTS)) for _ in range(3)] == [1, 1, 1]
    assert len(sums) == 1
    with path.open("r+b") as file:
        file.write(b"b")
    with pytest.raises(MovierecError, match="damaged"):
        mapped.load(path, TEXTS)
