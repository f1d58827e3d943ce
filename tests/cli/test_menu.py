import hashlib
import re
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from movierec.cli.prompts import pasted_path
from tests.datasets.planted import write_zip
from tests.support import EXPORTS, need
from tests.terminal import CTRL_C, CTRL_D, DOWN, ENTER, Terminal

MAIN, NEXT, SOURCE = "What would you like?", "What next?", "What should the list go by?"
EXPORT = EXPORTS / "movielens-ratings.csv"


@pytest.fixture
def exported(movierec):
    (movierec.home / "MyRatings").mkdir(parents=True)
    shutil.copy(EXPORT, movierec.home / "MyRatings")
    return movierec


@pytest.fixture
def served(movierec, tmp_path):
    """A folder that the home downloads from, over loopback."""
    folder = tmp_path / "served"
    handler = partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/"
        settings = f"download_url: {url}\nimdb_url: {url}\nrbm: {{fine_tune_epochs: 1}}"
        settings += f"\ntext_model_url: {url}"
        movierec.write("config/movierec.yaml", settings)
        movierec.env |= {"NO_PROXY": "127.0.0.1", "no_proxy": "127.0.0.1"}
        yield folder
        server.shutdown()


def listed(terminal, heading="Films for you"):
    """The rank and title of each film of the next list."""
    terminal.wait(heading)
    return re.findall(r"^ ?(\d+)  (.+?)(?: \(\d{4}\)|  )", terminal.asked(NEXT), re.MULTILINE)


def first_film(terminal, heading="Films for you"):
    return listed(terminal, heading)[0][1]


def leave(terminal):
    terminal.send("q")
    terminal.pick(MAIN, "Quit")
    return terminal.finish()


def best(movierec, *options):
    return movierec.rows("recommend", "--no-save", "--top", 1, *options)[0]["title"]


def test_the_list_is_recommends_and_can_be_explained_and_paged(exported):
    usual = [row["title"] for row in exported.rows("recommend", "--no-save")]
    with Terminal(exported, columns=120) as terminal:
        terminal.pick(MAIN, "My recommendations")
        page = listed(terminal)
        assert [title for _, title in page] == usual[: len(page)]
        terminal.send("e")
        terminal.pick("Which film?", usual[1])
        terminal.wait("Number 2 of")
        terminal.send(ENTER)
        assert listed(terminal) == page
        terminal.send(" ")
        assert listed(terminal)[0] == (str(len(page) + 1), usual[len(page)])
        leave(terminal)


def test_each_key_gives_what_its_option_gives(exported):
    shutil.copy(EXPORTS / "movielens-wishlist.csv", exported.home / "MyRatings")
    steps = [
        (f"g\x1b[A {ENTER}", "Western", ["--genres", "Western"]),
        (f"y60s{ENTER}", "Western, 1960-1969", ["--genres", "Western", "--years", "60s"]),
        (f"y{ENTER}", "Western  ", ["--genres", "Western"]),
        ("x", "  ", []),
        ("l", "lesser-known", ["--discover"]),
        ("l", "  ", []),
        (f"w{ENTER}", "watchlist only", ["--watchlist", "only"]),
    ]
    with Terminal(exported, columns=120) as terminal:
        terminal.pick(MAIN, "My recommendations")
        listed(terminal)
        for keys, words, options in steps:
            terminal.send(keys)
            heading = f"Films for you{': ' * bool(options)}{words}"
            assert first_film(terminal, heading) == best(exported, *options)
        leave(terminal)


def test_runtime_and_director_are_asked_for_and_a_slip_is_named(exported):
    with Terminal(exported) as terminal:
        terminal.pick(MAIN, "My recommendations")
        for keys, reply in {
            "tlong": "takes a whole number",
            "t100": "needs runtimes",
            "dAgnès Varda": "needs IMDb's files",
            "ysoon": "takes a span",
            "acosy and funny": "Error: Asking in words needs",
        }.items():
            terminal.send(keys + ENTER)
            terminal.wait(reply)
        leave(terminal)


def test_a_partner_names_films_or_brings_a_file(exported):
    friend = EXPORTS / "letterboxd.zip"
    with Terminal(exported, columns=120) as terminal:
        terminal.pick(MAIN, "My recommendations")
        loved = first_film(terminal)
        terminal.send("p")
        terminal.pick("watching with you?", "Someone who names")
        terminal.send(f"zzqqzz{ENTER}{loved}{ENTER}goldeneye{ENTER}{ENTER}Sam{ENTER}")
        terminal.wait("is not in the catalogue")
        assert loved not in [title for _, title in listed(terminal, "Films for all of you")]
        assert re.search(r"you \d\.\d, Sam \d\.\d", terminal.text)
        terminal.send("xp")
        terminal.pick("watching with you?", "Someone with an export")
        terminal.send(f"{friend}{ENTER}")
        assert first_film(terminal, "Films for all of you") == best(exported, "--with", friend)
        leave(terminal)


def test_with_no_export_naming_a_film_gives_a_list(movierec):
    with Terminal(movierec, columns=120) as terminal:
        terminal.pick(MAIN, "My recommendations")
        terminal.pick(SOURCE, "A few films")
        terminal.send(f"goldeneye{ENTER}{ENTER}")
        assert first_film(terminal) == best(movierec, "--like", "goldeneye")
        leave(terminal)


def test_a_mark_counts_beside_the_export_but_not_for_a_friend(exported):
    def ids(*args):
        return [row["movie_id"] for row in exported.rows("recommend", "--no-save", *args)]

    before = ids()
    with Terminal(exported) as terminal:
        terminal.pick(MAIN, "My recommendations")
        for key in "ns":
            film = first_film(terminal)
            terminal.send("m")
            terminal.pick("Which film?", film)
            terminal.send(key)
        assert first_film(terminal) != film
        leave(terminal)
    assert before[0] not in ids()
    assert ids("--ratings", EXPORT) == before


def test_genres_that_leave_nothing_are_named_and_the_menu_goes_on(exported):
    with Terminal(exported) as terminal:
        terminal.pick(MAIN, "My recommendations")
        terminal.send("g")
        terminal.wait("Which genres?")
        terminal.send(f" {DOWN}" * 10 + ENTER)
        terminal.pick("All of these, or any?", "All of these")
        terminal.wait("Error: No film is left after --genres")
        leave(terminal)


def test_an_export_is_asked_for_until_one_is_read_and_is_left_alone(movierec, tmp_path):
    export = shutil.copy(EXPORT, tmp_path / "my films.csv")
    (tmp_path / "empty.csv").touch()
    with Terminal(movierec, env={"HOME": str(tmp_path)}) as terminal:
        terminal.pick(MAIN, "My recommendations")
        terminal.pick(SOURCE, "My export")
        terminal.wait("Paste or drag")
        terminal.send(f"~/nothing.csv{ENTER}~/empty.csv{ENTER}~/my\\ films.csv {ENTER}")
        terminal.wait("Error: There is no file")
        film = first_film(terminal)
        terminal.send("m")
        terminal.pick("Which film?", film)
        terminal.send("5")
        assert first_film(terminal) != film
        used = re.findall(r"(\d+) ratings used", leave(terminal))
    assert int(used[-1]) == int(used[-2]) + 1
    assert export.read_bytes() == EXPORT.read_bytes()


@pytest.mark.parametrize(
    "text",
    [
        "{0}/Zoë's films.csv",
        '"{0}/Zoë\'s films.csv"',
        "“{0}/Zoë's films.csv”",
        "'{0}/Zoë'\\''s films.csv'",
        "{0}/Zoë\\'s\\ films.csv",
        "~/Zoë's films.csv",
        '& "{0}/Zoë\'s films.csv"',
        "file://{0}/Zo%C3%AB's%20films.csv",
    ],
)
def test_paths_as_they_are_pasted(tmp_path, monkeypatch, text):
    monkeypatch.setenv("HOME", str(tmp_path))
    (path := tmp_path / "Zoë's films.csv").touch()
    assert pasted_path(text.format(tmp_path)) == path


def test_with_no_export_rating_a_few_films_gives_a_list(movierec):
    with Terminal(movierec) as terminal:
        terminal.pick(MAIN, "My recommendations")
        terminal.pick(SOURCE, "Some films that I rate now")
        terminal.send("54q")
        terminal.wait("2 ratings used")
        terminal.send("q")
        terminal.pick(MAIN, "Rate films")
        terminal.send("3q")
        terminal.pick(MAIN, "My recommendations")
        terminal.pick(SOURCE, "The 3 films I have marked")
        terminal.wait("3 ratings used")
        leave(terminal)


def test_films_like_this_one(movierec):
    with Terminal(movierec) as terminal:
        for title, reply in {
            "zzqqzz": "not in the catalogue",
            "goldeneye": "like GoldenEye",
        }.items():
            terminal.pick(MAIN, "Films like this one")
            terminal.send(title + ENTER)
            terminal.wait(reply)
        terminal.asked("back to the menu")
        terminal.send(ENTER)
        terminal.pick(MAIN, "Quit")
        terminal.finish()


def test_the_download_is_confirmed_first_and_its_model_is_used_at_once(movierec, served):
    need("tensorflow")
    films = "".join(f"{film},Voyage {film}x ({1950 + film}),Drama\n" for film in range(1, 41))
    ratings = "".join(
        f"{user},{film},{1 + user * film % 5},{film}\n"
        for user in range(1, 31)
        for film in range(1, 41)
        if (user + film) % 3
    )
    files = {
        "movies.csv": f"movieId,title,genres\n{films}",
        "ratings.csv": f"userId,movieId,rating,timestamp\n{ratings}",
    }

    def download(answer):
        terminal.pick(MAIN, "Get the full catalogue")
        terminal.pick("Which?", "Download")
        terminal.pick("takes a while.", answer)

    with Terminal(movierec) as terminal:
        download("No")
        assert "Downloading" not in terminal.wait(MAIN)
        download("Yes")
        terminal.wait("Error: Cannot download")
        assert "Using" not in terminal.wait(MAIN)
        body = write_zip(served / "ml-latest.zip", changes=files).read_bytes()
        (served / "ml-latest.zip.md5").write_text(hashlib.md5(body).hexdigest())
        download("Yes")
        terminal.pick(MAIN, "Rate films")
        terminal.wait("1. Voyage")
        terminal.send("q")
        terminal.pick(MAIN, "Quit")
        terminal.finish()


@pytest.mark.parametrize(
    ("picks", "prompt", "key"),
    [
        ([], "Quit", CTRL_C),
        ([(MAIN, "Films like")], "Title:", CTRL_C),
        ([(MAIN, "My rec"), (SOURCE, "My export")], "Paste or drag", CTRL_D),
        ([(MAIN, "Rate films")], "[q] done", CTRL_C),
        ([(MAIN, "Get the full"), ("Which?", "Retrain")], "Yes", CTRL_D),
        ([(MAIN, "Get the full"), ("Which?", "Retrain"), ("this one?", "Yes")], "Using", CTRL_C),
    ],
)
def test_ctrl_c_and_ctrl_d_leave_cleanly(movierec, picks, prompt, key):
    with Terminal(movierec) as terminal:
        for question, label in picks:
            terminal.pick(question, label)
        terminal.wait(prompt)
        terminal.send(key)
        terminal.finish(130)
    assert not (movierec.home / "models" / "model.pkl.xz").exists()


def test_outside_a_terminal_it_prints_help(movierec):
    assert movierec.run().stdout.startswith("Usage: movierec")
