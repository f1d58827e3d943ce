"""A MovieLens folder in which each person belongs to one of three taste groups."""

import numpy as np

GROUPS, FILMS_EACH, PEOPLE_EACH = 3, 30, 40
QUICK = "rbm: {hidden_units: 16, fine_tune_epochs: 20, batch_size: 32}\n"


def group_of(movie_id):
    return (int(movie_id) - 1) % GROUPS


def films_of(group):
    return list(range(group + 1, GROUPS * FILMS_EACH + 1, GROUPS))


def write_groups(folder):
    """Titles, years and genres are alike in every group, so only the ratings tell them apart."""
    rng = np.random.default_rng(0)
    movies = ["movieId,title,genres"]
    for film in range(GROUPS * FILMS_EACH):
        genre = ("Drama", "Comedy")[film // GROUPS % 2]
        # Film1 and Film2 would be taken for a series.
        movies.append(f"{film + 1},Film{film + 101} ({1980 + film // GROUPS}),{genre}")
    ratings = ["userId,movieId,rating,timestamp"]
    for person in range(GROUPS * PEOPLE_EACH):
        own, other = films_of(person % GROUPS), films_of((person + 1) % GROUPS)
        rated = [(film, rng.choice([4, 4.5, 5])) for film in rng.choice(own, 18, replace=False)]
        rated += [(film, rng.choice([1, 1.5, 2])) for film in rng.choice(other, 3, replace=False)]
        ratings += [
            f"{person + 1},{f},{stars},{rng.integers(10**9, 2 * 10**9)}" for f, stars in rated
        ]
    folder.mkdir(parents=True)
    (folder / "movies.csv").write_text("\n".join(movies))
    links = "".join(f"{film},{5000 + film},\n" for film in range(1, len(movies)))
    (folder / "links.csv").write_text("movieId,imdbId,tmdbId\n" + links)
    (folder / "ratings.csv").write_text("\n".join(ratings))
    return folder


def write_person(path, ratings):
    """From MovieLens ids to stars."""
    path.write_text("movieId,rating\n" + "".join(f"{f},{stars}\n" for f, stars in ratings.items()))
    return path
