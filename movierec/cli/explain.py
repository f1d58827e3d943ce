"""`movierec explain`."""

from typing import cast

import numpy as np

from movierec.cli.answering import Request, lists_together
from movierec.cli.films import label
from movierec.cli.filters import read_filters
from movierec.cli.options import (
    FormatOption,
    HomeOption,
    RatingsOption,
    ScaleOption,
    TitleArgument,
    open_workspace,
)
from movierec.cli.output import Format, Row, console, print_json, print_rows, printable
from movierec.cli.person import choose_film, read_person
from movierec.cli.picks import SHOWN_COLUMNS, pick_rows
from movierec.profiles.history import History
from movierec.ranking.lists import Lists
from movierec.workspace import Workspace

HEADINGS = {"raised_by": "Raised by", "lowered_by": "Lowered by"}
COLUMNS = (*SHOWN_COLUMNS, "ranked", "seen", "your_rating", *HEADINGS)


def explain(
    title: TitleArgument,
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    form: FormatOption = Format.TABLE,
    home: HomeOption = None,
) -> None:
    """Say how much you would like one film, and why.

    \b
    Example:
      movierec explain "Blade Runner" --ratings letterboxd.zip
    """
    workspace = open_workspace(home)
    history = read_person(workspace, ratings, scale)
    row = explanation(workspace, history, choose_film(workspace.matcher, " ".join(title)))
    if form is Format.TABLE:
        draw_explanation(row)
    elif form is Format.JSON:
        print_json({column: row[column] for column in COLUMNS})
    else:
        worded = {column: _in_words(row, column) for column in HEADINGS}
        print_rows(COLUMNS, [{**row, **worded}], form)


def explanation(workspace: Workspace, history: History, film: int) -> Row:
    """A film that was seen is explained by the rest of the history, and has no rank."""
    catalog = workspace.catalog
    itself = catalog.originals[history.films] == catalog.originals[film]
    rest = history.only(~itself) if itself.any() else history
    lists = lists_together(workspace, [rest], Request(read_filters(workspace.home, catalog)))
    ranked = lists.ranked(0)
    places = np.flatnonzero(ranked == catalog.originals[film])
    [[row]] = pick_rows(lists, [np.array([film])])
    given = history.stars[itself & history.rated]
    return {
        **row,
        "rank": int(places[0]) + 1 if len(places) and not itself.any() else None,
        "ranked": len(ranked),
        "seen": bool(itself.any()),
        "your_rating": round(float(given[0]), 2) if len(given) else None,
        "raised_by": _influences(lists, film, 1),
        "lowered_by": _influences(lists, film, -1),
    }


def draw_explanation(row: Row) -> None:
    console().print(label(row), style="bold")
    if row["seen"]:
        given = f" and gave it {row['your_rating']:g}" if row["your_rating"] else ""
        place = f"You have seen it{given}. What follows goes by your other films."
    elif row["rank"]:
        place = f"Number {row['rank']:,} of the {row['ranked']:,} films you have not seen."
    else:
        place = "Left out of your lists by the stoplist, your answer, or a title that may be it."
    lines = [
        place,
        f"You would give it about {row['predicted_rating']:.1f} stars "
        f"(80% range: {row['rating_low']:.1f} to {row['rating_high']:.1f}).",
        f"{row['reason']}.",
    ]
    for column, heading in HEADINGS.items():
        if films := _in_words(row, column):
            lines += ["", f"{heading} your ratings of", *(f"  {film}" for film in films)]
    console().print("\n".join(map(printable, lines)))


def _influences(lists: Lists, film: int, sign: int) -> list[Row]:
    return [
        {
            "title": lists.catalog.titles[source],
            "year": int(lists.catalog.years[source]) or None,
            "rating": round(rating, 2),
            "stars_added": round(added, 2),
        }
        for source, rating, added in lists.influences(0, film, sign)
    ]


def _in_words(row: Row, column: str) -> list[str]:
    return [
        f"{label(film)}, which you gave {film['rating']:g}: {film['stars_added']:+.2f}"
        for film in cast("list[Row]", row[column])
    ]
