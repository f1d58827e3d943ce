import random

import pytest

from movierec.errors import MovierecError
from movierec.text import detect

WESTERN = ["Amélie", "Léon,4\n", "Title,Rating\r\n8½,5\r\n", "Título;Año\nRoma;2018", "WALL·E – 4"]
# Few letters of a common language, or a sign first, do not make them another encoding.
WESTERN += ["Title;Rating\nBÚÉK;4", "¡Three Amigos!"]
UNUSUAL = ["Title;Rating\nОно (1990);4", "Title;Rating\nBlack★Rock Shooter (2010);4"]


def decode(data, name):
    return str(detect(data, name))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("text", WESTERN)
def test_a_tiny_file_with_accents(text, encoding):
    assert decode(text.encode(encoding), "mine.csv") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("text", ["Up ★", "Title,Rating\nHeat,★★★½\n", "七人の侍,5", "", *UNUSUAL])
def test_a_tiny_file_in_unicode(text, encoding):
    assert decode(text.encode(encoding), "mine.csv") == text


def test_binary_junk_is_named():
    with pytest.raises(MovierecError, match=r"poster\.jpg is not a text file"):
        decode(random.Random(0).randbytes(2000), "poster.jpg")
