"""Requests in words, with the real sentence model, on the starter's films with planted tags."""

import os
import shutil
import sys

import numpy as np
import pytest
from msgspec.structs import replace

from movierec import MovierecError, Recommender
from movierec.arrays import Texts
from movierec.config import Config
from movierec.datasets.dataset import Genome
from movierec.datasets.download import DownloadError, mirror
from movierec.errors import UsageError
from movierec.models.sentences import Encoder
from movierec.ranking.about import Wish
from movierec.training.tagging import build_tagging
from tests.datasets.planted import write_imdb
from tests.datasets.server import Mirror
from tests.support import EXPORTS, MINE, Movierec, need

FILES = "tokenizer.json", "onnx/model_quantized.onnx"
OMDB = """\
Title,Year,Plot,Director,Language,Country,Rated
Heat,1995,A beekeeper harvests honey from her hives.,Ann One,"English, Spanish",United States,R
Casino,1995,,Ann One,English,"France, United States",R
Babe,1995,,Ann One,English,Australia,G
Jumanji,1995,,Ève Five,French,Canada,PG
"""
NEW_FILMS = {
    "title.basics": "tt9000001|movie|Zorn|Zorn|0|2024|\\N|90|Western\n"
    "tt9000002|movie|Quill|Quill|0|2024|\\N|90|Musical\n"
    "tt9000003|movie|Varn|Varn|0|2024|\\N|90|Western\n",
    "title.ratings": "tt9000001|7.0|50000\ntt9000002|7.0|50000\ntt9000003|7.0|20\n",
}


@pytest.fixture(scope="module")
def model_folder(request):
    """Fetched once, and kept in pytest's cache."""
    need("onnxruntime")
    folder = request.config.cache.mkdir("sentence-model")
    try:
        for name in FILES:
            if not (folder / name).exists():
                mirror(Config().text_model_url + name, folder / name, lambda _: None)
    except DownloadError as error:
        pytest.skip(str(error))
    return folder


@pytest.fixture(scope="module")
def planted(starter):
    """MovieLens ids by tag. The genome has the first three, and people gave the others."""
    listing = starter.model.listing
    best_known = np.argsort(-listing.counts, kind="stable")
    horror, drama = (
        best_known[listing.genres[best_known, listing.genre_names.index(genre)]]
        for genre in ("Horror", "Drama")
    )
    drama = drama[~np.isin(drama, horror)]
    return {
        "gore": horror[0:60:2],
        "ghosts": horror[1:60:2],
        "sailing": drama[0:120:2],
        "chess": drama[1:40:2],
        "gory": horror[60:70],
        "splatter": horror[60:75],
        "adapted from:book": drama[200:210],
    }


@pytest.fixture(scope="module")
def recommender(starter, planted, model_folder, tmp_path_factory):
    names, groups = list(planted), list(planted.values())
    scored = np.unique(np.concatenate(groups[:3]))
    relevance = np.transpose([240 * np.isin(scored, films) for films in groups[:3]])
    genome = Genome(scored, relevance.astype(np.uint8), Texts.of(names[:3]))
    columns = np.repeat(range(len(groups[3:])), [*map(len, groups[3:])])
    tags = replace(
        starter.dataset.tags,
        films=np.concatenate(groups[3:]),
        tags=columns,
        names=Texts.of(names[3:]),
    )
    tagging = build_tagging(replace(starter.dataset, genome=genome, tags=tags))
    recommender = Recommender(tmp_path_factory.mktemp("words"))
    recommender.workspace.save(replace(starter.model, tagging=tagging))
    (plots := recommender.home.root / "omdb.csv").write_text(OMDB)
    recommender.ingest(imdb=plots, text_model=model_folder)
    return recommender


@pytest.fixture
def tagged(recommender, planted):
    return {tag: set(recommender.workspace.catalog.movie_ids[at]) for tag, at in planted.items()}


def ids(picks):
    return [pick.movie_id for pick in picks]


@pytest.mark.parametrize(
    ("about", "avoid", "wanted", "unwanted"),
    [
        ("something cosy and funny", "", "something cosy and funny", []),
        ("a slow, sad space film, nothing gory", "", "a slow, sad space film", ["gory"]),
        ("No horror or war, just laughs", "", "just laughs", ["horror", "war"]),
        ("a comedy with no romance", "gore, spiders", "a comedy", ["romance", "gore", "spiders"]),
        ("a thriller that isn’t too violent", "", "a thriller", ["violent"]),
        ("a non-violent western", "", "a western", ["violent"]),
        ("anything but horror", "", "", ["horror"]),
        ("something without gore", "no gore", "", ["gore"]),
        ("a notorious noir", "", "a notorious noir", []),
    ],
)
def test_a_negation_is_read_as_avoidance(about, avoid, wanted, unwanted):
    wish = Wish(about, avoid, None, None)
    assert (wish.wanted, wish.unwanted) == (wanted, unwanted)


@pytest.mark.parametrize("text", ["  ", "?!", "long " * 101])
def test_a_request_needs_a_few_words(tmp_path, text):
    with pytest.raises(UsageError, match="takes some words"):
        Recommender(tmp_path).recommend(about=text)


@pytest.mark.parametrize(
    ("about", "tag"), [("yachts at sea", "sailing"), ("a board game of kings and pawns", "chess")]
)
def test_films_are_found_by_what_their_tags_mean(recommender, tagged, about, tag):
    picks = recommender.recommend(about=about, top=10)
    found = [pick for pick in picks if pick.movie_id in tagged[tag]]
    assert len(found) >= 8
    assert all(pick.reason.startswith(f"Fits: {tag}") for pick in found)


def test_a_film_is_found_by_its_plot_or_its_director(recommender):
    [pick] = recommender.recommend(about="keeping bees for honey", top=1)
    assert (pick.title, pick.reason) == ("Heat", "Fits: its plot")
    picks = recommender.recommend(about="by ann one", top=3)
    assert {pick.title for pick in picks} == {"Heat", "Casino", "Babe"}
    assert all(pick.reason.startswith("Fits: Ann One") for pick in picks)


@pytest.mark.parametrize(
    ("about", "message"),
    [
        ("qwzx vbnm", 'Nothing known of any film is close to "qwzx vbnm"'),
        ("films by Zbigniew Nowhere", 'no director or leading actor called "Zbigniew Nowhere"'),
        ("a comedy starring Ann Two, at sea", 'called "Ann Two"'),
    ],
)
def test_gibberish_and_strangers_get_a_message_and_no_list(recommender, about, message):
    with pytest.raises(MovierecError, match=message):
        recommender.recommend(about=about)


def test_a_credited_name_is_found_without_its_accents_and_from_one_film(recommender):
    [pick] = recommender.recommend(about="directed by Eve Five", top=1)
    assert pick.title == "Jumanji"


@pytest.mark.parametrize(
    ("about", "note"),
    [
        ("knitting", 'No genre, tag or full name matches "knitting", so the list may fit loosely.'),
        ("sailing yachts boats sea chess", 'The best fits have no genre or tag for "chess".'),
    ],
)
def test_a_note_names_what_the_list_cannot_follow(recommender, about, note):
    assert note in recommender.recommend(about=about, top=1).notes
    assert not any("fit" in one for one in recommender.recommend(about="sailing", top=1).notes)


def test_a_tag_written_as_a_field_is_shown_as_words(recommender):
    [pick] = recommender.recommend(about="adapted from a book", top=1)
    assert pick.reason.startswith("Fits: adapted from book")


def test_every_pick_fits_and_the_order_is_the_persons(recommender, tagged):
    people = [{}, {"ratings": MINE}, {"like": "Babe"}, {"like": "Babe", "friends": [MINE]}]
    lists = [ids(recommender.recommend(about="sailing", top=10, **who)) for who in people]
    assert all(set(films) <= tagged["sailing"] for films in lists)
    assert len({*map(tuple, lists)}) == len(people)
    everything = recommender.recommend(MINE, about="sailing", top="all")
    assert ids(everything)[:10] == lists[1]


def test_each_person_of_a_file_gets_films_that_fit(recommender, tagged, tmp_path):
    (path := tmp_path / "users.csv").write_text("userId,movieId,rating\n1,1,5\n2,6,5\n")
    picks = recommender.recommend_per_user(path, about="sailing", top=5)
    assert [pick.movie_id in tagged["sailing"] for pick in picks] == [True] * 10


@pytest.mark.parametrize("words", [{"avoid": "gore"}, {"about": "horror, no gore"}])
def test_avoiding_gore_changes_a_list_of_horror_films(recommender, tagged, words):
    asked = {"ratings": EXPORTS / "tmdb.csv", "genres": "Horror", "top": 20}
    assert len(tagged["gore"] & set(ids(recommender.recommend(**asked)))) >= 5
    picks = recommender.recommend(**asked, **words)
    assert not tagged["gore"] & set(ids(picks))
    assert len(tagged["ghosts"] & set(ids(picks))) >= 5
    assert 'Avoiding "gore" by the labels gore.' in picks.notes


def test_tags_that_go_together_are_avoided_together(recommender, tagged):
    films = set(ids(recommender.recommend(about="horror, nothing gory", top="all")))
    assert films & tagged["ghosts"]
    assert not films & tagged["splatter"]


def test_a_sequel_without_tags_is_avoided_with_its_series(recommender, tagged):
    catalog = recommender.workspace.catalog
    series = recommender.workspace.scorer.descriptors.series.numbers
    gory = series[np.isin(catalog.movie_ids, [*tagged["gore"]])]
    sequels = {*catalog.movie_ids[np.isin(series, gory[gory >= 0])]} - set().union(*tagged.values())
    assert sequels
    assert not sequels & set(ids(recommender.recommend(like="Babe", avoid="gore", top="all")))


def test_it_says_when_it_cannot_tell_what_to_avoid(recommender):
    notes = recommender.recommend(MINE, avoid="subtitles", top=1).notes
    assert any(note.startswith('Few tags speak of "subtitles"') for note in notes)


def test_filters_apply(recommender):
    picks = recommender.recommend(about="sailing, no romance", years="1990s", top="all")
    assert {(pick.year // 10, "Romance" in pick.genres) for pick in picks} == {(199, False)}


@pytest.mark.parametrize(
    ("options", "titles"),
    [
        (["--language", "spanish"], {"Heat"}),
        (["--country", "united states"], {"Heat", "Casino"}),
        (["--certificate", "g,PG", "--language", "English"], {"Babe"}),
    ],
)
def test_language_country_and_certificate(recommender, options, titles):
    rows = Movierec(recommender.home.root).rows("recommend", "--like", "Alien", *options)
    assert {row["title"] for row in rows} == titles


def test_a_language_that_is_not_known(recommender, tmp_path):
    with pytest.raises(MovierecError, match=r'language "Klingon"\. The commonest are: English'):
        recommender.recommend(MINE, language="Klingon")
    with pytest.raises(MovierecError, match="needs an OMDb file"):
        Recommender(tmp_path).recommend(MINE, country="France")


def test_new_films_join_the_index_and_only_their_words_are_embedded(
    recommender, tmp_path, monkeypatch
):
    mine = Recommender(shutil.copytree(recommender.home.root, tmp_path / "home"))
    embedded, through = [], Encoder._through_network
    monkeypatch.setattr(
        Encoder, "_through_network", lambda *call: embedded.extend(call[1]) or through(*call)
    )
    mine.ingest(imdb=write_imdb(tmp_path / "imdb", more=NEW_FILMS))
    assert "Zorn" in embedded
    assert len(embedded) < 10
    [pick] = mine.recommend(about="cowboys and gunslingers", years="2024")
    assert (pick.title, pick.reason) == ("Zorn", "Fits: western")
    (listed := tmp_path / "list.csv").write_text("IMDb ID\ntt9000002\ntt9000003\n")
    assert [pick.title for pick in mine.recommend(about="a western", among=listed)] == ["Varn"]


def test_the_command_needs_no_person_and_only_it_loads_the_runtime(recommender, tagged):
    movierec = Movierec(recommender.home.root)
    movierec.env["PYTHONPROFILEIMPORTTIME"] = "1"
    done = movierec.run("recommend", "--about", "sailing", "--avoid", "war")
    assert "sailing, avoiding war" in done.stdout
    assert "onnxruntime" in done.stderr
    assert not any(name in done.stderr for name in ("scipy", "huggingface_hub", "requests"))
    imported = movierec.run("recommend", "--ratings", MINE).stderr
    assert not any(name in imported for name in ("onnxruntime", "tokenizers"))


def test_the_runtime_starts_without_telemetry_and_the_environment_is_restored(
    recommender, monkeypatch
):
    import onnxruntime

    seen, start, name = [], onnxruntime.InferenceSession, "ORT_DISABLE_TELEMETRY"
    monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(
        onnxruntime, "InferenceSession", lambda *call: seen.append(os.getenv(name)) or start(*call)
    )
    Recommender(recommender.home.root).recommend(about="chess")
    assert (seen, os.getenv(name)) == (["1"], None)


def test_without_the_model_or_the_runtime_it_gives_the_command(movierec, monkeypatch):
    need("onnxruntime")
    assert "`movierec ingest --text-model`" in movierec.error("recommend", "--about", "chess")
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(MovierecError, match="needs ONNX Runtime"):
        Recommender(movierec.home).recommend(about="chess")


@pytest.mark.parametrize("name", FILES)
def test_a_broken_model_never_replaces_one_that_works(recommender, model_folder, tmp_path, name):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    (folder / name).write_text("version https://git-lfs.github.com/spec/v1")
    with pytest.raises(MovierecError, match="holds no sentence model that works"):
        recommender.ingest(text_model=folder)
    (folder / name).unlink()
    assert "should hold" in Movierec(recommender.home.root).error("ingest", "--text-model", folder)
    assert len(recommender.recommend(about="chess", top=3)) == 3


def test_update_succeeds_without_the_model_and_fetches_it_once_it_can(
    recommender, model_folder, movierec, tmp_path, monkeypatch
):
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setattr("movierec.datasets.download.PAUSES", ())
    monkeypatch.setitem(sys.modules, "tensorflow", None)  # which leaves out MovieLens
    shutil.copytree(recommender.home.root, movierec.home)
    (movierec.home / "models" / "sentence-model.bin").unlink()
    with Mirror() as server:
        imdb = write_imdb(tmp_path / "imdb", packed=True)
        server.files = {path.name: path.read_bytes() for path in imdb.iterdir()}
        settings = (f"{name}_url: {server.url}\n" for name in ("download", "imdb", "text_model"))
        movierec.write("config/movierec.yaml", "".join(settings))
        mine = Recommender(movierec.home)
        assert "sentence model, for `about=`, is left out" in mine.update()[-1]
        server.files |= {name: (model_folder / name).read_bytes() for name in FILES}
        mine.update(films_only=True)
        assert FILES[1] not in server.sent()
        steps = set()
        mine.update(progress=lambda step, _: steps.add(step))
        assert "Indexing films' words" in steps
        mine.update()
        assert server.sent() == [*FILES]
    assert len(mine.recommend(about="chess", top=3)) == 3
