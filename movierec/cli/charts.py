"""The figures of `stats` and `evaluate`, as tables with bars."""

from collections.abc import Iterator

from rich import box
from rich.table import Table

from movierec.cli.output import Format, Row, console, print_json, print_rows
from movierec.evaluation.metrics import Result
from movierec.evaluation.stats import Chart, Summary
from movierec.text import printable

BAR_CELLS = 18
PERCENTAGES = ("density", "sparsity")
HIDDEN = ("year", "movie_id")
SITUATIONS = {
    "returning": "given all before a New Year's Day",
    "next": "given the earlier 80% of their ratings",
    "undated": "given a random 80%, without dates",
    "newcomer": "given ten ratings",
}
NAMES = {
    "popular": "popular (most liked)",
    "bayesian": "Bayesian average",
    "blend": "blend (default)",
}
SCORE_CELLS = 14


def show_summary(summary: Summary, form: Format) -> None:
    if form is Format.JSON:
        print_json(summary.figures | {key: chart.rows for key, chart in summary.charts.items()})
    elif form is Format.CSV:
        print_rows(("section", "name", "measure", "value"), _long_rows(summary), form)
    else:
        _draw_summary(summary)


def show_results(results: list[Result], form: Format, unit: str) -> None:
    if form is Format.TABLE:
        _draw_results(results, unit)
    else:
        print_rows([*Result.__annotations__], map(vars, results), form)


def draw_verdict(results: list[Result]) -> None:
    """For one person, from the situation that every history has and that is replayed most."""
    rows = {one.method: one for one in results if one.situation == "undated"}
    ours, usual = rows["blend"], rows["popular"]
    if ours.liked is None:
        console().print("You gave too few films 4 stars or more for picks to be judged.")
    else:
        console().print(
            f"Of ten picks from movierec, you went on to like {ours.liked:.1f}, "
            f"against {usual.liked:.1f} of ten from the most-liked list.",
            style="bold",
        )
    console().print(
        f"That is the average of {ours.people} replays, each hiding a fifth of your films. "
        "A pick counts only if it was hidden and you gave it 4 stars or more, "
        "so you may well like the others too.\n"
    )
    table = _table("Liked, of ten", "", "Stars are off by")
    table.columns[2].justify = "left"
    best = max(one.liked or 0 for one in rows.values()) or 1
    for one in rows.values():
        bar = _bar((one.liked or 0) / best, SCORE_CELLS)
        table.add_row(_name(one), _score(one.liked, 1), bar, _score(one.mae, 2))
    console().print(table)


def _long_rows(summary: Summary) -> Iterator[Row]:
    for measure, figure in summary.figures.items():
        yield {"section": "summary", "name": None, "measure": measure, "value": figure}
    for section, chart in summary.charts.items():
        for row in chart.rows:
            (_, name), *values = row.items()
            for measure, value in values:
                yield {"section": section, "name": name, "measure": measure, "value": value}


def _draw_summary(summary: Summary) -> None:
    for key, figure in summary.figures.items():
        text = f"{figure:.1%}" if key in PERCENTAGES else _number(figure)
        console().print(f"{_heading(key):<20}{text:>11}")
    for chart in summary.charts.values():
        if chart.rows:
            _draw_chart(chart)


def _draw_chart(chart: Chart) -> None:
    label, measure, *others = (key for key in chart.rows[0] if key not in HIDDEN)
    table = Table(box=None, pad_edge=False)
    table.add_column(chart.heading, overflow="fold")
    table.add_column(no_wrap=True, style="cyan")
    for key in (measure, *others):
        table.add_column(_heading(key), justify="right", no_wrap=True)
    lengths = [abs(float(str(row[measure]))) for row in chart.rows]
    full = chart.full or max(lengths) or 1
    for row, length in zip(chart.rows, lengths, strict=True):
        name = f"{row[label]} ({row['year']})" if row.get("year") else str(row[label])
        numbers = (_number(row[key]) for key in (measure, *others))
        table.add_row(printable(name), _bar(length / full, BAR_CELLS), *numbers)
    console().print()
    console().print(table)


def _heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _number(value: object) -> str:
    if value is None or isinstance(value, str):
        return printable(value or "")
    return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"


def _draw_results(results: list[Result], unit: str) -> None:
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
                _score(result.ndcg),
                _bar(result.ndcg / (best or 1), SCORE_CELLS),
                _margin(result.ndcg, result.ndcg_high),
                f"{result.difference:+.3f}",
                _margin(result.difference, result.difference_high),
            )
    return table


def _other_measures(results: list[Result]) -> Table:
    table = _table("Recall", "Dislikes", "Coverage", "Novelty", "RMSE", "MAE")
    for one in results:
        measures = one.recall, one.dislikes_per_like, one.coverage, one.novelty, one.rmse, one.mae
        table.add_row(_name(one), *map(_score, measures))
    return table


def _by_length(results: list[Result]) -> Table:
    ranked = [one for one in results if one.history != "all" and one.ndcg is not None]
    lengths = {one.history: f"{one.history} (n={one.people})" for one in ranked}
    table = _table(*lengths.values(), first="nDCG@10 by ratings")
    for name in dict.fromkeys(map(_name, ranked)):
        table.add_row(name, *(_score(one.ndcg) for one in ranked if _name(one) == name))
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


def _score(value: float | None, digits: int = 3) -> str:
    return "-" if value is None else f"{value:.{digits}f}"


def _margin(mean: float | None, high: float | None) -> str:
    return _score(high and high - (mean or 0))


def _bar(share: float, cells: int) -> str:
    return ("#" if console().options.ascii_only else "█") * round(share * cells)
