"""What each ranker is made of. benchmarks/signals.py measures what each signal adds."""

from typing import NamedTuple


class Recipe(NamedTuple):
    shortlist: dict[str, float]
    signals: tuple[str, ...]
    hidden_units: int
    weight_decay: float
    members: int = 1  # networks that are fitted apart, and averaged
    likes_counted: int = 10  # in one example; more gives a greater say to newcomers, who hide most


# The published method: the reconstruction and its four adjustments.
RBM = Recipe(
    shortlist={"rbm": 1.0},
    signals=("rbm", "timely_average", "genres:liked", "popularity", "year_distance"),
    hidden_units=0,
    weight_decay=0.1,
)

BLEND = Recipe(
    shortlist={
        "ease:liked": 30.0,
        "ease:recent": 18.0,
        "transitions:latest": 20.0,
        "content:liked": 5.0,
        "series:liked": 0.5,
        "neighbours": 0.5,
        "rbm": 0.6,
        "baseline": 0.5,
    },
    signals=(
        *("ease:watched", "ease:centred", "ease_total", "strongest_link"),
        *("transitions:watched", "transitions:latest"),
        *("content:watched", "neighbours", "rbm", "embedding:liked", "embedding:recent", "stars"),
        *("genres:liked", "series:liked", "sequel", "years:watched", "years:recent"),
        *("newer_than_seen", "popularity", "popularity_above_usual", "like_rate"),
        *("history_length", "generosity", "dated"),
    ),
    hidden_units=64,
    weight_decay=0.15,
    members=2,
    likes_counted=40,
)

# Only people who come back can teach it, and they are few, so it is small and held tight.
RETURNING = Recipe(
    shortlist={
        "relative_votes": 0.5,
        "expected_popularity": 0.35,
        "imdb_rating": 0.55,
        "age": -0.5,
        "years:recent": 0.3,
        "embedding:liked": 3.0,
        "ease:liked": 15.0,
        "directors:liked": 0.5,
    },
    signals=(
        *("age", "newer_than_seen", "years:recent", "new_release_share"),
        *("baseline", "imdb_rating", "relative_votes"),
        *("expected_popularity", "popularity_above_usual"),
        *("stars", "profile:liked", "embedding:liked", "embedding:recent", "ease:liked", "trust"),
        *("directors:liked", "directors:centred", "writers:centred", "actors:liked"),
        *("series:liked", "sequel", "history_length", "dated"),
    ),
    hidden_units=32,
    weight_decay=2.0,
    members=4,
)

RECIPES = {"rbm": RBM, "blend": BLEND, "returning": RETURNING}
