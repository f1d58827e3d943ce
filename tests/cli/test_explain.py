HATED = {1562: "Batman & Robin", 1556: "Speed 2: Cruise Control", 3593: "Battlefield Earth"}
LOVED = {541: "Blade Runner", 858: "The Godfather", 1214: "Alien", 296: "Pulp Fiction"}


def test_only_loved_films_raise_a_film_and_only_hated_ones_lower_it(movierec):
    rows = [f"{film},0.5" for film in HATED] + [f"{film},5" for film in LOVED]
    movierec.write("MyRatings/mine.csv", "\n".join(["movieId,rating", *rows]))
    told = [movierec.json("explain", title) for title in ("Taxi Driver", "Batman Forever")]
    for column, films, rating, sign in (("raised_by", LOVED, 5, 1), ("lowered_by", HATED, 0.5, -1)):
        influences = [film for each in told for film in each[column]]
        assert influences
        for film in influences:
            assert film["title"] in films.values()
            assert film["rating"] == rating
            assert sign * film["stars_added"] > 0
    first = told[0]["raised_by"][0]
    words = f"{first['title']} ({first['year']}), which you gave 5: {first['stars_added']:+.2f}"
    assert words in movierec.run("explain", "Taxi Driver").stdout
    assert movierec.rows("explain", "Taxi Driver")[0]["raised_by"].startswith(words)


def test_films_that_were_only_seen_move_no_stars(movierec):
    movierec.write("MyRatings/watched.csv", "Title\nAlien\nBlade Runner\n")
    told = movierec.json("explain", "Aliens")
    assert told["raised_by"] == told["lowered_by"] == []
