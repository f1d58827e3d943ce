"""Small files that are easily misread. expected.csv has every film that each may match."""

import numpy as np
import pytest

from movierec.catalog.build import build_listing
from movierec.catalog.films import Catalog
from movierec.catalog.matching import Matcher
from movierec.errors import MovierecError
from movierec.profiles.people import deciding_rows
from movierec.profiles.services import Status
from tests.catalog.films import full_listing
from tests.profiles.conftest import Exports
from tests.support import ROOT, read_csv

CASES = ROOT / "tests" / "data" / "cases"
# What the starter lacks: films of the cases, and the namesakes that they can be mistaken for.
ADDED = {
    117887: ("Paddington (2014)", "Comedy", 1109624, 6),
    166534: ("Split (2017)", "Thriller", 4972582, 6),
    900001: ("Split (2016)", "Drama", 0, 0),
    900002: ("Split (2016)", "Comedy", 0, 0),
    900003: ("Blue (1993)", "Drama", 0, 0),
    900004: ("Obi-Wan Kenobi: A Jedi's Return (2022)", "Documentary", 0, 0),
    900005: ("Tremors (2019)", "Drama", 0, 0),
}


def small(starter):
    films = {
        int(movie_id): (
            starter.listed_titles[film],
            "|".join(starter.genres_of(film)),
            starter.imdb_ids[film],
            starter.counts[film],
            starter.tmdb_ids[film],
        )
        for film, movie_id in enumerate(starter.movie_ids)
    } | {movie_id: (*film, 0) for movie_id, film in ADDED.items()}
    ids = sorted(films)
    titles, genres, imdb, counts, tmdb = zip(*map(films.get, ids), strict=True)
    genres = [each.split("|") for each in genres]
    return build_listing(np.array(ids), titles, genres, *map(np.array, (imdb, tmdb, counts)))


@pytest.fixture(scope="module", params=["small", "full"])
def matcher(request, starter_matcher, tmp_path_factory):
    if request.param == "small":
        return Matcher(Catalog.of(small(starter_matcher.catalog)))
    real_data = request.getfixturevalue("real_data")
    return Matcher(Catalog.of(full_listing(real_data, tmp_path_factory.mktemp("full"))))


def fits(status, stars, wanted):
    if status != Status.RATED:
        return Status(status).name.lower() == wanted
    return {"liked": stars >= 4, "disliked": stars <= 2}.get(wanted, f"{stars:g}" == wanted)


@pytest.mark.parametrize("case", read_csv(CASES / "expected.csv"), ids=lambda case: case["case"])
def test_a_case_is_read_rightly(matcher, tmp_path, case):
    exports, path = Exports(tmp_path, matcher), CASES / case["case"]
    if path.suffix == ".xml":
        with pytest.raises(MovierecError, match=case["or_a_message_naming"]):
            exports.read(path)
        return
    reading, wanted = exports.read(path), dict(film.split(":") for film in case["films"].split())
    rows = deciding_rows(reading, exports.catalog, np.zeros(len(reading.films), int))
    found = {
        str(exports.catalog.movie_ids[reading.films[row]]): row
        for row in rows
        if reading.films[row] >= 0
    }
    assert found.keys() == wanted.keys()
    for film, row in found.items():
        assert fits(reading.statuses[row], reading.entries.stars[row], wanted[film])
    assert exports.said(path).keys().isdisjoint(map(int, case["still_offered"].split()))
