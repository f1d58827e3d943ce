"""What everyone's ratings say of each film, before any one person's taste."""

from msgspec import Struct

from movierec.arrays import Array


class Crowd(Struct, frozen=True):
    core: Array  # the films rated often enough for the collaborative models, ascending
    likes: Array
    like_rates: Array  # the share of its raters who liked it, drawn toward a half
    fame: Array  # the log of the share of people who rated the film
    fame_since_release: Array  # the same, among people who still rated when it came out
    averages: Array  # Bayesian
    timely_averages: Array  # Bayesian, with recent ratings weighing more
    baselines: Array  # the stars that a person of average generosity gives
    doubts: Array  # the variance of each baseline
    years: Array  # an unknown one is taken to be typical
    genres: Array  # films × genres, the rarer genres weighing more, at length one
