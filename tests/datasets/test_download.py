"""Against a real server on loopback."""

from datetime import datetime

import pytest
import trustme

from movierec.datasets.download import download_edition, mirror
from movierec.errors import MovierecError
from tests.datasets.planted import write_zip
from tests.datasets.server import Mirror

ZIP, MD5 = "ml-latest.zip", "ml-latest.zip.md5"
BODY = bytes(range(250)) * 4


@pytest.fixture
def server(mirror_server):
    mirror_server.publish(ZIP, BODY)
    return mirror_server


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "ml-latest"


def fetch(server, folder):
    return download_edition(f"{server.url}/{ZIP}", folder, lambda _: None)


def refusal(server, folder):
    with pytest.raises(MovierecError) as raised:
        fetch(server, folder)
    assert not list(folder.glob("[!.]*"))
    return str(raised.value)


def test_the_command_states_size_and_terms_then_ingests(server, movierec, tmp_path):
    server.publish(ZIP, write_zip(tmp_path / "served.zip").read_bytes())
    server.publish("ml-25m.zip", server.files[ZIP])
    movierec.write("config/movierec.yaml", f"download_url: {server.url}\n")
    loopback = {"NO_PROXY": "127.0.0.1"}
    notes = movierec.run("ingest", "--download", env=loopback).stderr
    assert notes.index("335 MB") < notes.index("non-commercial") < notes.index("3 ratings")
    assert [path.name for path in (movierec.home / "ml-latest").iterdir()] == [ZIP]
    assert "ml-32m" in movierec.error("ingest", "--download", "ml-99", code=2)
    notes = movierec.run("ingest", "--download=ml-25m", env=loopback).stderr
    assert notes.index("do not share a model") < notes.index("3 ratings")


def test_a_transfer_carries_on_for_as_long_as_it_gets_further(server, folder):
    server.portion = 200
    assert fetch(server, folder).read_bytes() == BODY
    assert [start for name, _, start in server.log if name == ZIP] == [0, 200, 400, 600, 800]
    assert list(folder.iterdir()) == [folder / ZIP]


@pytest.mark.parametrize("ranges", [True, False])
def test_a_later_run_finishes_a_cut_transfer(server, folder, ranges):
    server.cuts[ZIP], server.ranges = 300, ranges
    assert "the connection was cut" in refusal(server, folder)
    server.cuts.clear()
    assert fetch(server, folder).read_bytes() == BODY
    assert server.log[-1] == ((ZIP, 206, 300) if ranges else (ZIP, 200, 0))


@pytest.mark.parametrize(
    ("newer", "etags"), [(BODY[::-1], True), (BODY[::-1] + b"more", False), (b"short", False)]
)
def test_the_start_of_an_earlier_version_is_not_built_on(server, folder, newer, etags):
    server.cuts[ZIP], server.etags = 300, etags
    refusal(server, folder)
    server.cuts.clear()
    server.publish(ZIP, newer)
    assert fetch(server, folder).read_bytes() == newer


def test_a_mirrored_file_is_fetched_again_only_when_it_has_changed_or_gone(server, folder):
    def transfers():
        mirror(f"{server.url}/{ZIP}", folder / ZIP, lambda _: None)
        assert (folder / ZIP).read_bytes() == server.files[ZIP]
        return len(server.sent())

    assert (transfers(), transfers()) == (1, 0)
    server.files[ZIP] = b"newer"
    assert (transfers(), transfers()) == (1, 0)
    (folder / ZIP).unlink()
    assert transfers() == 1


def test_a_wrong_checksum(server, folder):
    server.files[MD5] = b"0" * 32
    assert "does not match the published checksum" in refusal(server, folder)
    server.files[MD5] = b"<html>Please sign in</html>"
    assert "holds no checksum" in refusal(server, folder)
    assert not list(folder.iterdir())


@pytest.mark.parametrize("missing", [ZIP, MD5])
def test_a_missing_file(server, folder, missing):
    del server.files[missing]
    assert "404" in refusal(server, folder)


@pytest.mark.usefixtures("server")
def test_a_lapsed_certificate_is_named(folder, tmp_path, monkeypatch):
    authority = trustme.CA()
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    with Mirror(authority.issue_cert("127.0.0.1", not_after=datetime(2020, 1, 1))) as lapsed:
        assert "certificate has expired" in refusal(lapsed, folder)
    with Mirror(authority.issue_cert("127.0.0.1")) as sound:
        sound.publish(ZIP, BODY)
        assert fetch(sound, folder).exists()


def test_a_whole_zip_is_not_fetched_again_and_another_is_left_alone(server, folder):
    folder.mkdir()
    theirs = folder / ZIP
    theirs.write_bytes(b"an older edition")
    ours = fetch(server, folder)
    assert fetch(server, folder) == ours
    assert server.sent() == [ZIP]
    assert theirs.read_bytes() == b"an older edition"
    assert set(folder.iterdir()) == {theirs, ours}
