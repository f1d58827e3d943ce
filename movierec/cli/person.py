"""Who is asking, and about which film: reading both for the commands, and saying what was read."""

from movierec.catalog.matching import Matcher
from movierec.catalog.spelling import bare_words
from movierec.catalog.titles import parse_title
from movierec.cli.output import interactive, note, printable
from movierec.errors import MovierecError

MOST_CHOICES = 9


def choose_film(matcher: Matcher, text: str) -> int:
    """The film that a typed title or id means. A script gets the best-known of several."""
    catalog = matcher.catalog
    films = matcher.search(text)[:MOST_CHOICES]
    if not films:
        alike = "; ".join(map(catalog.label, matcher.suggest(text)))
        advice = f"Did you mean: {alike}?" if alike else f"It ends in {catalog.last_year}."
        raise MovierecError(f'"{text}" is not in the catalogue. {advice}')
    labels = [printable(f"{catalog.label(film)}, id:{catalog.movie_ids[film]}") for film in films]
    if len(films) > 1 and interactive():
        import questionary

        return films[labels.index(questionary.select("Which film?", labels).unsafe_ask())]
    if len(films) > 1:
        note(f'Taking "{text}" as {labels[0]}. It also fits: {"; ".join(labels[1:])}.')
    elif bare_words(parse_title(text).name) != bare_words(catalog.titles[films[0]]):
        note(f'Taking "{text}" as {catalog.label(films[0])}.')
    return films[0]
