"""How each row of an export was read and matched."""

from collections.abc import Iterator, Sequence

import numpy as np

from movierec.api.exports import Export, spelt
from movierec.api.ingesting import IMDB_CREDIT
from movierec.api.inputs import NEEDED, Inputs, row_name
from movierec.api.rows import CheckedRow, Rows, label_with_id
from movierec.catalog.films import Catalog, imdb_id
from movierec.catalog.titles import parse_title
from movierec.errors import MovierecError
from movierec.profiles.people import deciding_rows, histories, number_people
from movierec.profiles.reader import Reading
from movierec.profiles.services import Status

MOST_CANDIDATES = 4


def check(inputs: Inputs, exports: Sequence[Export], scale: float | None) -> Rows[CheckedRow]:
    catalog, corrections = inputs.catalog, inputs.home.corrections
    reading = inputs.read(exports, scale)
    if not len(reading.films):
        raise MovierecError(f"There are no films in {spelt(exports)}. {NEEDED}")
    users, people = number_people(reading)
    # Rows without a userId belong to the only person there is.
    people *= len(set(users) - {""}) > 1
    inputs.give_account(reading, histories(reading, catalog, people, len(users)))
    inputs.notes.add(f"To correct a match, list its title,year,movie_id in {corrections}.")
    inputs.notes.add(*[IMDB_CREDIT] * inputs.workspace.has_imdb)
    deciding = deciding_rows(reading, catalog, people).tolist()
    return Rows(_rows(reading, catalog, deciding), inputs.notes)


def _rows(reading: Reading, catalog: Catalog, deciding: list[int]) -> Iterator[CheckedRow]:
    entries, statuses = reading.entries, reading.statuses
    for row, film in enumerate(reading.films.tolist()):
        title, year, stars = entries.titles[row], entries.years[row], entries.stars[deciding[row]]
        found = film >= 0
        if found and not title:
            title, year = catalog.titles[film], catalog.years[film]
        yield CheckedRow(
            title=title or row_name(reading, row),
            year=int(year) or parse_title(title).year or None,
            status=Status(statuses[deciding[row]]).name.lower(),
            movie_id=int(catalog.movie_ids[film]) or None if found else None,
            rating=round(float(stars), 2) if found and not np.isnan(stars) else None,
            match=catalog.label(film) if found else _why_not(reading, catalog, row),
            imdb_id=imdb_id(catalog.imdb_ids[film]) if found else None,
        )


def _why_not(reading: Reading, catalog: Catalog, row: int) -> str:
    if not (match := reading.matches[row]):
        return ""
    if match.too_new:
        return f"too new (ends in {catalog.last_year})"
    candidates = match.candidates[:MOST_CANDIDATES]
    return " or ".join(label_with_id(catalog, film, " ") for film in candidates)
