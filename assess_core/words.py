"""A text as the pieces that a model can weigh. It travels inside a downloaded model."""

import itertools
import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from assess_core.arrays import Floats

BLANK = "(blank)"
UNSPACED = "\u3040-\u30ff\u3400-\u9fff"
"""Japanese and Chinese have no spaces, so each character counts as a word."""
_MARKS = "\u0900-\u0dff\u0e00-\u0eff"
"""The scripts of South and South-East Asia, whose vowel signs are no letters to a regular expression."""
_WORD = re.compile(rf"[{UNSPACED}]|(?:[^\W_{UNSPACED}]|[{_MARKS}'’](?=\w)|[{_MARKS}])+")
_PRIVATE = re.compile(r"(?<!\S)\S*(?:@|://|\d{5})\S*")
"""E-mail and web addresses, and long numbers such as those of accounts and telephones."""
_LONGEST_TEXT = 10_000
_STEM, _RUN = 5, 4
_MOST_WORDS_IN_A_LABEL = 8


def words_in(text: str) -> list[str]:
    plain = unicodedata.normalize("NFKC", text[:_LONGEST_TEXT]).casefold()
    return _WORD.findall(_PRIVATE.sub(" ", plain))


def pieces_of(text: str | None) -> list[str]:
    """Its words, pairs of words and rough length, and stems or runs of letters, which survive a typo."""
    if text is None:
        return [BLANK]
    words = words_in(text)
    pairs = map(" ".join, itertools.pairwise(words))
    if len(words) > _MOST_WORDS_IN_A_LABEL:
        fragments = [f"#{word[:_STEM]}" for word in words if len(word) >= _STEM]
    else:
        padded = [f"<{word}>" for word in words]
        fragments = [f"#{word[at : at + _RUN]}" for word in padded for at in range(len(word) - _RUN + 1)]
    return [*words, *pairs, *fragments, f"#length {len(words).bit_length()}"]


def is_a_phrase(piece: str) -> bool:
    """Whether it is a word or a pair of words, which a reader would know."""
    return not piece.startswith(("#", "("))


def counter(vocabulary: Iterable[str] | None = None) -> Any:
    """Makes a sparse matrix that says which pieces each text has."""
    from sklearn.feature_extraction.text import CountVectorizer

    return CountVectorizer(analyzer=pieces_of, binary=True, vocabulary=vocabulary, dtype=np.float64)


def weighted(presence: Any, rarities: Floats | Sequence[float]) -> Any:
    """TF-IDF: a rare piece counts for more, and every text has a length of one."""
    from sklearn.preprocessing import normalize

    return normalize(presence.multiply(rarities).tocsr(), copy=False)
