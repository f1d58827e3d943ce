"""Netflix's full export, as plain tables of one profile's films."""

from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from movierec.catalog.titles import is_other_work, plain
from movierec.errors import MovierecError, count
from movierec.profiles import cells
from movierec.profiles.dates import read_dates
from movierec.profiles.services import NETFLIX_LIST, NETFLIX_RATINGS, NETFLIX_VIEWINGS, heading_key
from movierec.profiles.table import Table
from movierec.text import Row

NETFLIX = (NETFLIX_VIEWINGS, NETFLIX_RATINGS, NETFLIX_LIST)
HEADINGS = ("Title", "Rating", "Date", "Type")
LEAST_MINUTES = 15  # of all the plays of a title
THUMBS = {1.0: "1.5", 2.0: "4", 3.0: "5"}
NOT_INTERESTED = "-1"  # in place of stars, where 0 and -2 are no opinion

Event = dict[str, str]
Profile = str | Callable[[tuple[str, ...]], str] | None  # a name, or a way to ask for one


def one_profile(tables: list[Table], profile: Profile, warnings: list[str]) -> list[Table]:
    """These tables, with Netflix's rewritten."""
    records = {table.name: _records(table) for table in tables if table.service in NETFLIX}
    everything = [record for each in records.values() for record in each]
    if not everything:
        return tables
    chosen = _spellings({record["profilename"] for record in everything}, profile)
    # Ratings and My List name a series as they would a film.
    played = {record.get("title", "") for record in everything}
    series = {title.split(":")[0] for title in played if is_other_work(title)} - played

    def rewritten(table: Table) -> Table:
        own = [record for record in records[table.name] if record["profilename"] in chosen]
        read = _viewings(own) if table.service is NETFLIX_VIEWINGS else _opinions(own, table)
        rows: list[Row] = [[*row, "series" if row[0] in series else ""] for row in read]
        if skipped := len(own) - len(rows):
            warnings.append(
                f"{table.name}: left out {count(skipped, 'row')}: trailers, titles played for "
                f"under {LEAST_MINUTES} minutes, or ratings that were changed or taken back."
            )
        return replace(table, headings=HEADINGS, rows=rows)

    return [rewritten(table) if table.name in records else table for table in tables]


def _records(table: Table) -> list[Event]:
    keys = [heading_key(heading) for heading in table.headings]
    return [dict(zip(keys, map(str.strip, row), strict=True)) for row in table.rows]


def _spellings(names: set[str], profile: Profile) -> set[str]:
    """Those of the only profile, or of the wanted one."""
    if len({*map(plain, names)}) == 1:
        return names
    wanted = profile(tuple(sorted(names))) if callable(profile) else profile
    if not (fitting := {name for name in names if wanted and plain(name) == plain(wanted)}):
        listed = ", ".join(name[:40] for name in sorted(names)[:10])
        raise MovierecError(
            f"This Netflix export has {count(len(names), 'profile')}: {listed}. "
            "Name yours with `profile=NAME`."
        )
    return fitting


def _viewings(records: list[Event]) -> Iterator[Row]:
    plays = [record for record in records if not record.get("supplementalvideotype")]
    minutes: Counter[str] = Counter()
    for play in plays:
        hours, _, rest = play["duration"].partition(":")
        if not (hours + rest[:2]).isdecimal() or not (0 < len(hours) < 4 and rest):
            raise MovierecError(
                f'The duration "{play["duration"][:40]}" (for {play["title"][:80]}) cannot be '
                "read. Write it like 01:35:00."
            )
        minutes[play["title"]] += 60 * int(hours) + int(rest[:2])
    for play in plays:
        if minutes[play["title"]] >= LEAST_MINUTES:
            yield play["title"], "", play.get("starttime", "")


def _opinions(records: list[Event], table: Table) -> Iterator[Row]:
    dates = read_dates([record.get("eventutcts", "") for record in records])
    latest = {records[at]["titlename"]: records[at] for at in dates.argsort(kind="stable")}
    for record in filter(lambda record: latest[record["titlename"]] is record, records):
        stars, thumbs = record.get("starvalue", ""), record.get("thumbsvalue", "")
        title, date = record["titlename"], record.get("eventutcts", "")
        if table.service is NETFLIX_LIST:
            yield title, "watchlist", record["utctitleadddate"]
        elif stars.startswith(NOT_INTERESTED):
            yield title, "not interested", date
        elif cells.rating(stars)[0] > 0:  # the thumb beside them is Netflix's own rounding
            yield title, stars, date
        elif cells.is_filled(thumbs) and (value := cells.rating(thumbs)[0]):
            yield title, THUMBS.get(value, f"thumbs {thumbs}"), date
