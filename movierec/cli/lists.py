"""The commands that answer with films: `recommend`, `similar` and `explain`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from movierec.api.rows import ListFormat, Pick, Rows, UserPick
from movierec.cli.options import (
    AmongOption,
    DislikeOption,
    FormatOption,
    HomeOption,
    LikeOption,
    ListFormatOption,
    ProfileOption,
    QuietOption,
    RatingsOption,
    ScaleOption,
    TitleArgument,
    open_recommender,
    with_filters,
)
from movierec.cli.output import Format, interactive, note
from movierec.cli.tables import show_explanation, show_picks, show_similar
from movierec.errors import UsageError
from movierec.models.blend import Method
from movierec.ranking.similar import Measure


@with_filters
def recommend(
    ratings: RatingsOption = None,
    user: Annotated[
        int | None, typer.Option(metavar="ID", min=0, max=2**62, help="A person of the data set.")
    ] = None,
    like: LikeOption = None,
    dislike: DislikeOption = None,
    friends: Annotated[
        list[Path] | None,
        typer.Option(
            "--with",
            metavar="FILE",
            readable=False,
            help="The export of a friend who will watch too.",
        ),
    ] = None,
    about: Annotated[
        str | None,
        typer.Option(metavar="TEXT", help="What you are in the mood for, in words. Needs no file."),
    ] = None,
    avoid: Annotated[
        str | None, typer.Option(metavar="TEXT", help="What you do not want, in words.")
    ] = None,
    per_user: Annotated[
        bool, typer.Option("--per-user", help="Make a list for each userId in the file.")
    ] = False,
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    among: AmongOption = None,
    discover: Annotated[
        bool, typer.Option("--discover", help="Put lesser-known films first.")
    ] = False,
    method: Annotated[
        Method, typer.Option(case_sensitive=False, help="How to rank.")
    ] = Method.BLEND,
    top: Annotated[
        str | None, typer.Option(metavar="N|all", help="How many films to show. 25 by default.")
    ] = None,
    form: ListFormatOption = ListFormat.TABLE,
    output: Annotated[
        Path | None,
        typer.Option(metavar="FILE", readable=False, help="Where to save the full ranking."),
    ] = None,
    no_save: Annotated[bool, typer.Option("--no-save", help="Save no ranking.")] = False,
    no_prompt: Annotated[bool, typer.Option("--no-prompt", help="Do not ask for genres.")] = False,
    quiet: QuietOption = False,
    home: HomeOption = None,
    **filters: Any,
) -> None:
    """List unseen films that you will love, and why.

    With no person given, the files in the home's MyRatings/ are you.

    \b
    Examples:
      movierec recommend --ratings letterboxd.zip --genres Action
      movierec recommend --like Heat --like Alien --dislike Twilight
      movierec recommend --about "a slow, sad space film, nothing gory"
      movierec recommend --with friend.csv --years 90s
    """
    one_person = user is not None or like or dislike or friends
    conflicts = {
        "--output and --no-save": output and no_save,
        "--per-user and --format letterboxd": per_user and form is ListFormat.LETTERBOXD,
        "--per-user and --user, --like, --dislike or --with": per_user and one_person,
    }
    if clash := next(filter(conflicts.get, conflicts), None):
        raise UsageError(f"{clash} cannot be used together.")
    filters |= {"about": about, "avoid": avoid}
    recommender = open_recommender(home, profile=profile)
    excluded = recommender.filters(**filters).exclude_genres
    answer: Callable[..., Rows[Pick] | Rows[UserPick]]
    if per_user:
        answer = partial(recommender.recommend_per_user, ratings, scale=scale)
    else:
        others = [*(friends or []), *filter(None, [among])]
        person = recommender.read_ratings(
            ratings,
            scale=scale,
            user=user,
            like=like,
            dislike=dislike,
            without=others,
            optional=bool(about),
        )
        answer = partial(recommender.recommend, person, friends=friends or (), format=form)
        if not (filters["genres"] or about or no_prompt) and interactive():
            from movierec.cli.prompts import ask_genres

            known = recommender.workspace.catalog.genre_names
            filters |= ask_genres([genre for genre in known if genre not in excluded])
    picks = answer(
        among=among,
        method=method,
        discover=discover,
        top=top,
        save=not no_save,
        output=output,
        **filters,
    )
    saved = [f"Saved the ranking to {picks.saved}"] * bool(picks.saved)
    show_picks(picks, form, [*saved, *recommender.footnotes])


@with_filters
def similar(
    title: TitleArgument,
    method: Annotated[
        Measure, typer.Option(case_sensitive=False, help="blend weighs all that the data has.")
    ] = Measure.BLEND,
    top: Annotated[str, typer.Option(metavar="N|all", help="How many films to list.")] = "10",
    among: AmongOption = None,
    ratings: RatingsOption = None,
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    form: ListFormatOption = ListFormat.TABLE,
    quiet: QuietOption = False,
    home: HomeOption = None,
    **filters: Any,
) -> None:
    """List the films that are most like one film. --ratings hides those you have seen.

    \b
    Examples:
      movierec similar "GoldenEye (1995)"
      movierec similar the matrix --genres Animation
    """
    recommender = open_recommender(home, profile=profile)
    films = recommender.similar(
        " ".join(title), ratings, scale=scale, among=among, method=method, top=top, **filters
    )
    show_similar(films, form, recommender.footnotes, digits=8 if method is Measure.TAGS else 2)


def explain(
    title: TitleArgument,
    ratings: RatingsOption = None,
    like: LikeOption = None,
    dislike: DislikeOption = None,
    scale: ScaleOption = None,
    profile: ProfileOption = None,
    form: FormatOption = Format.TABLE,
    quiet: QuietOption = False,
    home: HomeOption = None,
) -> None:
    """Say how much you would like one film, and why.

    \b
    Examples:
      movierec explain "Blade Runner" --ratings letterboxd.zip
      movierec explain Aliens --like Heat --like Alien
    """
    recommender = open_recommender(home, profile=profile)
    why = recommender.explain(" ".join(title), ratings, scale=scale, like=like, dislike=dislike)
    show_explanation(why, form)
    note(*recommender.footnotes)
