"""The results of `evaluate`, as tables with bars."""

from rich import box
from rich.table import Table

from movierec.cli.output import bar, console
from movierec.evaluation.metrics import Result

SITUATIONS = {
    "next": "given the earlier 80% of their ratings",
    "undated": "given a random 80%, without dates",
    "newcomer": "given ten ratings",
}
NAMES = {"popular": "popular (most liked)", "bayesian": "Bayesian average"}
BAR_CELLS = 14


def draw_results(results: list[Result], unit: str) -> None:
    for situation, meaning in SITUATIONS.items():
        mine = [result for result in results if result.situation == situation]
        if overall := [result for result in mine if result.history == "all"]:
            console().print(f"\n{situation}: {meaning} ({unit}: {overall[0].people})", style="bold")
            console().print(_ranking(overall))
            console().print()
            console().print(_other_measures(overall))
        if len({result.history for result in mine}) > 2:
            console().print()
            console().print(_by_length(mine))


def _ranking(results: list[Result]) -> Table:
    table = _table("nDCG@10", "", "95% ±", f"less {results[0].against}", "95% ±")
    table.columns[2].justify = "left"
    best = max(result.ndcg or 0 for result in results)
    for result in results:
        if result.ndcg is not None:
            table.add_row(
                _name(result),
                _number(result.ndcg),
                bar(result.ndcg / (best or 1), BAR_CELLS),
                _number(result.ndcg_high and result.ndcg_high - result.ndcg),
                f"{result.difference:+.3f}",
                _number(
                    result.difference_high and result.difference_high - (result.difference or 0)
                ),
            )
    return table


def _other_measures(results: list[Result]) -> Table:
    table = _table("Recall", "Dislikes", "Coverage", "Novelty", "RMSE", "MAE")
    for one in results:
        measures = one.recall, one.dislikes_per_like, one.coverage, one.novelty, one.rmse, one.mae
        table.add_row(_name(one), *map(_number, measures))
    return table


def _by_length(results: list[Result]) -> Table:
    ranked = [one for one in results if one.history != "all" and one.ndcg is not None]
    lengths = {one.history: f"{one.history} (n={one.people})" for one in ranked}
    table = _table(*lengths.values(), first="nDCG@10 by ratings")
    for name in dict.fromkeys(map(_name, ranked)):
        table.add_row(name, *(_number(one.ndcg) for one in ranked if _name(one) == name))
    return table


def _table(*headings: str, first: str = "Method") -> Table:
    table = Table(
        first, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True
    )
    for heading in headings:
        table.add_column(heading, justify="right")
    return table


def _name(result: Result) -> str:
    return NAMES.get(result.method, result.method)


def _number(value: float | None) -> str:
    return "-" if value is None else f"{value:.3f}"
