"""`movierec similar`."""

from typing import Annotated

import numpy as np
import typer

from movierec.arrays import Array
from movierec.catalog.films import Catalog
from movierec.cli.films import (
    FILM_COLUMNS,
    LONGEST_TABLE,
    ListFormat,
    ListFormatOption,
    film_cells,
    linked_label,
    list_table,
    marked_label,
    print_list,
)
from movierec.cli.filters import (
    AnyGenreOption,
    ExcludedGenresOption,
    GenresOption,
    MaxRuntimeOption,
    WatchlistOption,
    YearsOption,
    read_filters,
    read_top,
)
from movierec.cli.options import (
    AmongOption,
    HomeOption,
    RatingsOption,
    ScaleOption,
    TitleArgument,
    open_workspace,
)
from movierec.cli.output import Row, console, count, note, printable
from movierec.cli.person import (
    FULL_CATALOGUE,
    GET_FULL_CATALOGUE,
    choose_film,
    read_among,
    read_person,
)
from movierec.ranking.filters import Watchlist, candidate_sieve
from movierec.ranking.similar.methods import Alike, Library, Method

COLUMNS = ("rank", *FILM_COLUMNS, "similarity", "shares", "watchlist")


def similar(
    title: TitleArgument,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="blend weighs all that the data has.")
    ] = Method.BLEND,
    top: Annotated[str, typer.Option(metavar="N|all", help="How many films to list.")] = "10",
    among: AmongOption = None,
    genres: GenresOption = None,
    any_genre: AnyGenreOption = False,
    excluded_genres: ExcludedGenresOption = None,
    years: YearsOption = None,
    max_runtime: MaxRuntimeOption = None,
    watchlist: WatchlistOption = Watchlist.MARK,
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    form: ListFormatOption = ListFormat.TABLE,
    home: HomeOption = None,
) -> None:
    """List the films that are most like one film. --ratings hides those you have seen.

    \b
    Examples:
      movierec similar "GoldenEye (1995)"
      movierec similar the matrix --genres Animation
    """
    most = read_top(top)
    workspace = open_workspace(home)
    library, catalog = workspace.library, workspace.catalog
    filters = read_filters(
        workspace.home, catalog, genres, any_genre, excluded_genres, years, max_runtime, watchlist
    )
    film = choose_film(workspace.matcher, " ".join(title))
    listed = candidate_sieve(catalog, read_among(workspace, among) if among else None)
    if among and (lacking := int((listed.passes & ~library.covered(method)).sum())):
        note(f"{among}: --method {method} has no data for {count(lacking, 'film')}.")
    sieves = [listed, *filters.sieves(catalog, catalog.runtimes)]
    wished = np.zeros(len(catalog), bool)
    if ratings or watchlist is not Watchlist.MARK:
        history = read_person(workspace, ratings, scale)
        sieves += filters.personal_sieves(catalog, history)
        wished = catalog.with_twins(history.watchlist)
    found = library.similar(film, method, sieves, most)
    if method is Method.BLEND and library.knows_little(film):
        _note_little_known(catalog, film)
    rows = [_row(library, rank, alike, wished) for rank, alike in enumerate(found, 1)]
    if form is ListFormat.TABLE:
        _draw(f"Films like {catalog.label(film)}", rows, 8 if method is Method.TAGS else 2)
    else:
        print_list(COLUMNS, rows, form)


def _note_little_known(catalog: Catalog, film: int) -> None:
    note(
        f"Little is known of {catalog.label(film)}, which has "
        f"{count(int(catalog.counts[film]), 'rating')}, so these films may share only its genres "
        "and era.\nFor directors, cast and plots: movierec ingest --imdb PATH"
    )
    if len(catalog) < FULL_CATALOGUE:
        note(f"For more ratings: {GET_FULL_CATALOGUE}")


def _row(library: Library, rank: int, alike: Alike, wished: Array) -> Row:
    cells = film_cells(library.catalog, alike.film)
    return cells | {
        "rank": rank,
        "similarity": alike.similarity,
        "shares": alike.shares,
        "watchlist": bool(wished[alike.film]),
    }


def _draw(heading: str, rows: list[Row], digits: int) -> None:
    if len(rows) > LONGEST_TABLE:
        print(printable(heading))
        for row in rows:
            figures = f"{row['rank']:>5}  {row['similarity']:.{digits}f}"
            film = marked_label(row)
            print(printable(f"{figures}  {film}. {row['shares']}"))
        return
    table = list_table(heading)
    table.add_column("Film", overflow="fold")
    table.add_column("Similarity", justify="right", no_wrap=True)
    table.add_column("Shares", overflow="fold")
    for row in rows:
        linked = linked_label(row)
        similarity = f"{row['similarity']:.{digits}f}"
        table.add_row(str(row["rank"]), linked, similarity, printable(str(row["shares"])))
    console().print(table)
