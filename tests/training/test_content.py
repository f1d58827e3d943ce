import numpy as np
import pytest
from msgspec.structs import replace

from movierec.catalog.films import Catalog, Terms
from movierec.datasets.movielens import read_movielens
from movierec.training.content import content_matrix
from movierec.training.tagging import build_tagging
from tests.datasets.planted import MOVIELENS, write_folder


@pytest.fixture
def dataset(tmp_path):
    return read_movielens(write_folder(tmp_path)).dataset


def test_a_film_has_its_best_genome_tags_or_else_its_users_tags(dataset, monkeypatch):
    monkeypatch.setattr("movierec.training.tagging.TAGS_PER_FILM", 1)
    tagging = build_tagging(dataset)
    assert [tagging.tags.names_of(film) for film in range(3)] == [["paris"], ["boats"], []]
    assert set(tagging.ngrams.names_of(1)) == {"crime", "drama", "crime drama", "boats"}


def test_title_words_are_shared_without_their_accents_or_numbering(tmp_path):
    movies = "movieId,title,genres\n1,Café: Part II,\n3,The Cafe,\n8,Harbour: Part II,\n"
    changes = {"movies.csv": movies, "tags.csv": None, "genome-scores.csv": None}
    dataset = read_movielens(write_folder(tmp_path, changes)).dataset
    content = content_matrix(Catalog.of(dataset.listing), build_tagging(dataset))
    assert (content @ content.T).toarray()[0] == pytest.approx([1, 1, 0])


def test_a_shared_director_brings_films_together(dataset):
    tagging, bare = build_tagging(dataset), Catalog.of(dataset.listing)
    directed = replace(bare, directors=Terms.of([["Ann"], ["Ann"], []]))
    before, after = (content_matrix(catalog, tagging) for catalog in (bare, directed))
    assert not (before @ before.T).toarray()[0, 1]
    assert (after @ after.T).toarray() == pytest.approx(np.array([[1, 1, 0], [1, 1, 0], [0, 0, 0]]))


def test_films_with_no_genres_tags_or_words_are_no_error(tmp_path):
    changes = dict.fromkeys(MOVIELENS.keys() - {"ratings.csv"})
    changes["movies.csv"] = "movieId,title,genres\n1,A,\n3,It,\n"
    dataset = read_movielens(write_folder(tmp_path, changes)).dataset
    content = content_matrix(Catalog.of(dataset.listing), build_tagging(dataset))
    assert content.shape == (2, 0)
