"""What describes each film, in the form that comparing two of them needs."""

from msgspec import Struct

from movierec.arrays import Array
from movierec.catalog.series import Series
from movierec.catalog.terms import Terms
from movierec.datasets.dataset import Genome


class Features(Struct, frozen=True):
    """The rows of each `Terms` are TF-IDF weights, of length one."""

    ngrams: Terms  # the words and word pairs of a film's genres and tags
    tags: Terms  # whole tags: the genome's most relevant, or else the users' commonest
    title_words: Terms
    series: Series
    audiences: Array  # films × genres: which way a film's raters lean, at length one
    genome: Genome
    genome_mean: Array  # over the scored films
