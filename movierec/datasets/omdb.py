"""An OMDb-style table: a title, with any of a plot, people, genre, runtime and the like."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from rake_nltk import Rake
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

from movierec.catalog.films import Kind
from movierec.datasets.metadata import LEADING_ACTORS, Facts
from movierec.datasets.sources import Source
from movierec.datasets.tables import Schema, texts, whole_numbers
from movierec.datasets.tally import Progress, Tally
from movierec.errors import MovierecError

DESCRIPTIONS = ("plot", "director", "actors", "genre", "runtime", "language", "country", "rated")
WORDS = ("year", "type", *DESCRIPTIONS)
FILMS = Schema(("title",), ("imdbid", *WORDS), ("title", *WORDS), megabytes=500)
NOT_FILMS = ("series", "episode", "game")
RUNTIME = r"^(?:(\d{1,2}) ?(?:h[a-z]*|:) ?)?(?:(\d{1,4})(?:[.,]\d\d?)? ?(?:m[a-z.]*|:\d\d)?)?$"


def read_omdb(path: Path, tally: Tally, progress: Progress) -> list[Facts]:
    table = FILMS.read(Source(path))
    cells = pd.DataFrame({name: texts(table[name]).replace("N/A", "") for name in FILMS.text})
    blank = cells == ""
    faults = {
        "skipped: the title is blank": blank["title"].to_numpy(),
        "skipped: it says nothing of the film": blank[list(DESCRIPTIONS)].all(axis=1).to_numpy(),
    }
    kept = tally.sift(path.name, faults)
    if not kept.any():
        raise MovierecError(f"{path} has no title with any of: {', '.join(DESCRIPTIONS)}.")
    times = cells["runtime"].str.lower().str.extract(RUNTIME).fillna("0").astype(int)
    cells["minutes"] = 60 * times[0] + times[1]
    cells["imdb_id"] = np.maximum(whole_numbers(table["imdbid"]), 0)
    unread = ((cells["runtime"] != "") & (cells["minutes"] == 0)).to_numpy()
    tally.sift(path.name, {"kept without a runtime: it is not a length of time": unread & kept})
    films: list[Facts] = []
    for row in cells[kept].to_dict("records"):
        year = re.search(r"\b(18|19|20)\d\d\b", row["year"])
        films.append(
            Facts(
                imdb_id=row["imdb_id"],
                title=row["title"],
                year=int(year[0]) if year else 0,
                minutes=row["minutes"],
                genres=_names(row["genre"]),
                directors=_names(row["director"]),
                actors=_names(row["actors"])[:LEADING_ACTORS],
                keywords=plot_keywords(row["plot"]),
                plot=row["plot"],
                languages=_names(row["language"]),
                countries=_names(row["country"]),
                certificates=_names(row["rated"]),
                kind=Kind.NOT_A_FILM if row["type"].lower() in NOT_FILMS else Kind.FILM,
            )
        )
        progress(len(films) / len(cells))
    return films


def plot_keywords(plot: str) -> tuple[str, ...]:
    """The words of RAKE's key phrases."""
    # Given stop words and a way to split sentences, rake-nltk needs none of NLTK's downloads.
    rake = Rake(stopwords=ENGLISH_STOP_WORDS, sentence_tokenizer=re.compile(r"[.!?]\s").split)
    rake.extract_keywords_from_text(plot)
    return tuple(word for word in rake.get_word_degrees() if re.fullmatch(r"\w\w+", word))


def _names(cell: str) -> tuple[str, ...]:
    """The items of "Joel Coen, Ethan Coen (co-director)", or of a list that was printed whole."""
    names = re.split(r"[,;|](?! ?[JS]r\b)", re.sub(r"\([^()]*\)", "", cell))
    return tuple(name for listed in names if (name := listed.strip(" []'\"")))
