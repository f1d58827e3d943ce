"""`movierec rate`. The prompts are imported late, so that help does not wait for them."""

from movierec.cli.options import HomeOption, open_workspace
from movierec.cli.output import interactive, note
from movierec.errors import MovierecError


def rate(home: HomeOption = None) -> None:
    """Rate well-known films, one key each. Needs no export.

    Each answer is saved at once in the home's MyRatings/, and counts beside any exports there.

    \b
    Example:
      movierec rate
    """
    if not interactive():
        raise MovierecError(
            "`movierec rate` needs a terminal. In a script, use `movierec recommend --like TITLE`."
        )
    from movierec.cli.interview import Interview

    interview = Interview(open_workspace(home))
    try:
        interview.run()
    finally:
        command = "recommend" if interview.seen else "recommend --like TITLE"
        where = f' --home "{home}"' if home else ""
        note(f"For your list, run: movierec {command}{where}")
