"""Every method beside the baselines, for some people that the model has never seen."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from movierec.arrays import Array
from movierec.evaluation.metrics import Result, results
from movierec.evaluation.trial import Answer, ask_model, ask_stars, averages
from movierec.models.batch import UserBatch
from movierec.models.blend import Method
from movierec.models.scorer import Scorer
from movierec.profiles.history import History
from movierec.training.splits import Situation, Split, returning_splits, split

REPLAYS = 30
SAME_PERSON = 0.9

Baseline = Callable[[list[Split]], dict[str, list[Answer]]]


def compare(
    scorer: Scorer,
    people: list[History],
    against: str,
    rng: np.random.Generator,
    baselines: Sequence[Baseline] = (),
    replays: int = 1,
) -> Iterator[list[Result]]:
    """The results of each situation. Random splits are drawn `replays` times for each person."""
    means = averages(scorer)
    for situation in Situation:
        splits, owners = _splits(situation, people, scorer.descriptors.years, replays, rng)
        if splits:
            answers = {str(method): ask_model(scorer, method, splits) for method in Method}
            answers["bayesian"] = ask_stars(scorer.catalog, lambda _: means, splits)
            for baseline in baselines:
                answers |= baseline(splits)
            # Not every baseline can answer in every situation.
            reference = against if against in answers else str(Method.BLEND)
            yield list(results(situation, splits, owners, answers, reference, scorer))


def learned_from(scorer: Scorer, history: History) -> bool:
    """Whether one of the model's own people has nearly the same films as this person."""
    ratings = scorer.model.base.user_knn.ratings
    shared = ratings.binary().dot(scorer.catalog.with_twins(history.films))
    return bool((shared >= SAME_PERSON * np.maximum(ratings.sizes, len(history))).any())


def _splits(
    situation: Situation,
    people: list[History],
    years: Array,
    replays: int,
    rng: np.random.Generator,
) -> tuple[list[Split], Array]:
    """And whose each one is, so that someone who returned for twenty years counts once."""
    if situation is Situation.RETURNING:
        yearly = [
            (one, person)
            for person, history in enumerate(people)
            for one in returning_splits(history, years, months=12)
        ]
        yearly.sort(key=lambda pair: pair[0].year)
        owners = [person for _, person in yearly] if len(people) > 1 else range(len(yearly))
        return [one for one, _ in yearly], np.array(owners)
    tested = people * replays
    if situation is Situation.NEXT:
        tested = [history for history in people if UserBatch.of([history]).dated.any()]
    return [split(history, situation, rng) for history in tested], np.arange(len(tested))
