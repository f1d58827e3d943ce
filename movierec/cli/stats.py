"""`movierec stats`."""

from collections.abc import Iterator

from movierec.cli.options import (
    FormatOption,
    HomeOption,
    RatingsOption,
    ScaleOption,
    open_workspace,
)
from movierec.cli.output import Format, Row, bar, console, note, print_json, print_rows, printable
from movierec.datasets.joining import join_catalog
from movierec.evaluation.stats import Chart, Summary, describe_data, describe_taste
from movierec.home import Home
from movierec.workspace import Workspace

BAR_CELLS = 18
PERCENTAGES = ("density", "sparsity")
HIDDEN = ("year", "movie_id")


def stats(
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    form: FormatOption = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Describe the data set or, with --ratings, your own taste.

    \b
    Examples:
      movierec stats
      movierec stats --ratings ratings.csv
    """
    if ratings:
        from movierec.cli.person import read_person

        workspace = open_workspace(home)
        history = read_person(workspace, ratings, scale)
        summary = describe_taste(
            history, workspace.catalog, workspace.model.experts.neighbours.ratings
        )
    else:
        summary = _describe_home(Home(home))
    if form is Format.JSON:
        print_json(summary.figures | {key: chart.rows for key, chart in summary.charts.items()})
    elif form is Format.CSV:
        print_rows(("section", "name", "measure", "value"), _long_rows(summary), form)
    else:
        _draw(summary)


def _describe_home(home: Home) -> Summary:
    dataset = Workspace(home).dataset
    note(f"Data: {dataset.name}" + ("." if home.dataset.exists() else ", the starter."))
    summary = describe_data(dataset, join_catalog(home, dataset.listing))
    if not summary.charts["directors"].rows:
        note("For the commonest directors, add metadata with `movierec ingest --imdb`.")
    return summary


def _long_rows(summary: Summary) -> Iterator[Row]:
    for measure, figure in summary.figures.items():
        yield {"section": "summary", "name": None, "measure": measure, "value": figure}
    for section, chart in summary.charts.items():
        for row in chart.rows:
            (_, name), *values = row.items()
            for measure, value in values:
                yield {"section": section, "name": name, "measure": measure, "value": value}


def _draw(summary: Summary) -> None:
    for key, figure in summary.figures.items():
        text = f"{figure:.1%}" if key in PERCENTAGES else _number(figure)
        console().print(f"{_heading(key):<20}{text:>11}")
    for chart in summary.charts.values():
        if chart.rows:
            _draw_chart(chart)


def _draw_chart(chart: Chart) -> None:
    from rich.table import Table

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
        table.add_row(printable(name), bar(length / full, BAR_CELLS), *numbers)
    console().print()
    console().print(table)


def _heading(key: str) -> str:
    return key.replace("_", " ").capitalize()


def _number(value: object) -> str:
    if value is None:
        return ""
    return f"{value:,.2f}" if isinstance(value, float) else f"{value:,}"
