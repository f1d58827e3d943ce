"""Every method beside the baselines, for some people that the model has never seen."""

from collections.abc import Callable, Iterator

import numpy as np

from movierec.catalog.films import Catalog
from movierec.evaluation.metrics import Result, results
from movierec.evaluation.trial import Answer, ask_model, ask_stars
from movierec.models.methods import Method
from movierec.models.model import Model
from movierec.models.tastes import Tastes
from movierec.profiles.history import History
from movierec.ranking.lists import Ordering
from movierec.training.cuts import Cut, Situation, cut

REPLAYS = 30
SAME_PERSON = 0.9


def compare(
    model: Model,
    people: list[History],
    against: str,
    rng: np.random.Generator,
    others: Callable[[list[Cut]], dict[str, list[Answer]]] = lambda cuts: {},
    replays: int = 1,
) -> Iterator[list[Result]]:
    """The results of each situation. Random cuts are drawn `replays` times for each person."""
    crowd = model.experts.crowd
    for situation in Situation:
        tested = people * replays
        if situation is Situation.NEXT:
            tested = [history for history in people if Tastes([history]).dated.item()]
        if cuts := [cut(history, situation, rng) for history in tested]:
            answers = {str(method): ask_model(model, Ordering(method), cuts) for method in Method}
            answers["bayesian"] = ask_stars(
                Catalog.of(model.listing), lambda _: crowd.averages, cuts
            )
            yield list(results(situation, cuts, answers | others(cuts), against, crowd))


def learned_from(model: Model, history: History) -> bool:
    """Whether someone in the model's pool has nearly the same films as this person."""
    pool = model.experts.neighbours.ratings
    shared = pool.with_values(np.ones_like(pool.values)).dot(
        model.listing.with_twins(history.films)
    )
    return bool((shared >= SAME_PERSON * np.maximum(pool.sizes, len(history))).any())
