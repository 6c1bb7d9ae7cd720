"""Telling text whose words can predict from names and addresses, and learning what its words say."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.words import UNSPACED, counter, weighted, words_in

Prose = Literal["free text", "untidy labels"]

FEWEST_ROWS_WITH_A_WORD = 3
"""A rarer word predicts nothing, and may be somebody's name."""
FOLDS = 5
FEWEST_TEXTS = 50
FEWEST_NAMES = 20
_PENALTIES = (3.0, 0.7, 0.15)
_CLEARLY_LESS = 0.98
_ROWS_FOR_EACH_WITH_A_WORD = 5000
_NAMES_A_PERSON = re.compile(
    r"(.* )?((first|last|full|given|family|middle|maiden|sur|fore|nick|contact|customer|client|patient|user"
    r"|member|employee|student|borrower|owner|holder) ?name|(address|street|e ?mail|(tele)?phone)"
    r"( ?(line|number|no))? ?\d?)"
)
_NAMES_A_TEXT = re.compile(r"title|desc|subject|headline|product|item|summary|comment|note|text|reason")
_MOST_WORDS_IN_AN_ADDRESS = 8
_DIGIT = re.compile(r"\d")
_UNSPACED = re.compile(f"[{UNSPACED}]")


def prose_in(sample: "pd.Series", counts: Indices) -> Prose | None:
    """`sample` holds some of a column's labels, and `counts` the rows that have each of its labels."""
    n_words = np.mean([sum(not word.isdigit() for word in _spaced_words(text)) for text in sample])
    share_seen_once = (counts == 1).sum() / counts.sum()
    if n_words >= (3 if share_seen_once > 0.8 else 6) and share_seen_once > 0.3:
        return "free text"
    # That share is also the chance that a new row has a new label (Good 1953), which only words can place.
    return "untidy labels" if share_seen_once >= 0.05 and are_phrases(sample) else None


def are_phrases(labels: Iterable[str]) -> bool:
    """Whether many labels have two words or more. A piece with a digit, such as run3, is a code."""
    words = ([word for word in _spaced_words(text) if not _DIGIT.search(word)] for text in labels)
    return bool(np.mean([len(each) > 1 for each in words]) >= 0.3)


def holds_names(heading: str, sample: "pd.Series", counts: Indices) -> bool:
    """Or addresses: by the heading's words, or as short texts that seldom recur and are capitalised."""
    initials = [word[0] for text in sample for word in text.split() if word[0].isalpha()]
    n_words = len(initials) / len(sample)
    if _NAMES_A_PERSON.fullmatch(heading):  # A column called email may hold the messages themselves.
        return n_words <= 2 * _MOST_WORDS_IN_AN_ADDRESS
    if len(counts) <= 0.9 * counts.sum() or _NAMES_A_TEXT.search(heading):
        return False
    is_short = 1.5 <= n_words <= _MOST_WORDS_IN_AN_ADDRESS
    return is_short and (heading == "name" or np.mean([each.isupper() for each in initials]) >= 0.75)


def _spaced_words(text: str) -> list[str]:
    """A code such as AB-12-XY is one word, unless its script has no spaces."""
    return words_in(text) if _UNSPACED.search(text) else text.split()


@dataclass(frozen=True, eq=False)
class Bag:
    """Which pieces each of a column's distinct texts has. It owes nothing to the outcome."""

    pieces: np.ndarray
    presence: Any

    @cached_property
    def places(self) -> pd.Index:
        places: pd.Index = pd.Index(self.pieces, dtype=object)
        return places

    @classmethod
    def of(cls, texts: tuple[str | None, ...], counts: Indices) -> "Bag":
        counting = counter()
        presence = counting.fit_transform(texts)
        # No training part could keep the others.
        kept = np.flatnonzero(presence.T @ counts >= FEWEST_ROWS_WITH_A_WORD)
        return cls(counting.get_feature_names_out()[kept], presence[:, kept])


@dataclass(frozen=True, eq=False)
class WordWeights:
    """A ridge regression of each response on the pieces of some rows' texts."""

    kept: Indices
    """The vocabulary, as positions in the bag."""
    rarities: Floats
    weights: Floats
    """Pieces down, and responses across. They give scores in standard deviations."""
    origins: Floats
    held_out: Floats
    """Each row's scores from the other folds alone, or a model would be shown the row's own outcome."""

    @classmethod
    def learnt(
        cls, presence: Any, responses: Floats, row_weights: Floats, folds: Indices, is_first: Mask
    ) -> "WordWeights":
        """`is_first` is False where a bootstrap has drawn a row again."""
        n_rows, frequencies = int(is_first.sum()), presence.T @ is_first.astype(float)
        fewest = max(FEWEST_ROWS_WITH_A_WORD, n_rows / _ROWS_FOR_EACH_WITH_A_WORD)
        # What every text has says nothing.
        kept = np.flatnonzero((frequencies >= fewest) & (frequencies < n_rows))
        rarities, held_out = 1 + np.log(n_rows / frequencies[kept]), np.zeros(responses.shape)
        if not len(kept) or len(np.unique(folds)) < 2:
            return cls(kept, rarities, np.zeros((len(kept), responses.shape[1])), held_out[0], held_out)
        x = weighted(presence[:, kept], rarities)
        fits, penalty = [], _best_penalty(x, responses, row_weights, folds != folds[0])
        for fold in np.unique(folds):
            rest = folds != fold
            slopes, origins = _ridge(x[rest], responses[rest], row_weights[rest], penalty)
            held_out[~rest] = x[~rest] @ slopes - origins
            fits.append((slopes, origins))
        # The mean of the folds' fits gives new rows scores on the scale of the held-out ones.
        slopes, origins = (np.mean(each, axis=0) for each in zip(*fits, strict=True))
        spreads = held_out.std(axis=0)
        spreads = np.where(spreads > 1e-9 * responses.std(axis=0), spreads, np.inf)
        return cls(kept, rarities, slopes / spreads, origins / spreads, held_out / spreads)


def _best_penalty(x: Any, responses: Floats, weights: Floats, rest: Mask) -> float:
    """It is lowered for as long as that clearly helps one fold, as where the words leave little to chance."""
    best, least = _PENALTIES[0], np.inf
    for penalty in _PENALTIES:
        scores = x[~rest] @ _ridge(x[rest], responses[rest], weights[rest], penalty)[0]
        # A model rescales the scores, so only their correlation with the responses counts.
        pairs = zip(scores.T, responses[~rest].T, strict=True)
        unexplained = sum(1 - np.corrcoef(pair)[0, 1] ** 2 for pair in pairs if np.ptp(pair, axis=1).all())
        if unexplained >= _CLEARLY_LESS * least:
            break
        best, least = penalty, unexplained
    return best


def _ridge(x: Any, responses: Floats, weights: Floats, penalty: float) -> tuple[Floats, Floats]:
    """The slopes, and the mean score that they give."""
    from sklearn.linear_model import Ridge

    if not weights.any():
        return np.zeros((x.shape[1], responses.shape[1])), np.zeros(responses.shape[1])
    weights = weights / weights.mean()
    fitted = Ridge(penalty, solver="lsqr", tol=1e-3).fit(x, responses, weights)
    slopes = fitted.coef_.reshape(responses.shape[1], -1).T
    return slopes, (weights @ x) @ slopes / len(weights)
