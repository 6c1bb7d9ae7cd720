"""Simulated cross-validated predictions, laid out as other tools write them."""

from functools import cache
from itertools import permutations

import numpy as np
import pandas as pd
from scipy.special import expit, softmax

MODELS = {"production": 0.7, "boost": 1.4, "net": 1.1}
"""How much of the signal each sees."""
FOUR = ("high", "low", "mid", "very high")


def auc(codes, chances):
    """Hand and Till's, by counting pairs. `chances` has a column for each class."""

    def share_of_pairs(high, low):
        gaps = chances[codes == high, high, None] - chances[codes == low, high]
        return (1 + np.sign(gaps).mean()) / 2

    return np.mean([share_of_pairs(*pair) for pair in permutations(range(chances.shape[1]), 2)])


def long_table(kind="binary", n_repeats=2):
    """Columns case, repeat, fold, model, truth and region; then value, or one for each class."""
    return _long_table(kind, n_repeats).copy()


@cache
def _long_table(kind, n_repeats, n_rows=400):
    rng, parts = np.random.default_rng(0), []
    y = {"binary": rng.random(n_rows) < 0.35, "four": rng.integers(4, size=n_rows)}.get(
        kind, rng.normal(50, 9, n_rows)
    )
    region, shared = rng.choice(["north", "south", "east"], n_rows), rng.normal(size=(n_rows, 4))
    for repeat in range(1, n_repeats + 1):
        fold = rng.permutation(n_rows) % 5 + 1
        for model, strength in MODELS.items():
            noise = 0.95 * shared + 0.3 * rng.normal(size=(n_rows, 4))
            if kind == "four":
                own = dict(
                    zip(FOUR, softmax(strength * (strength * np.eye(4)[y] + noise), axis=1).T, strict=True)
                )
            elif kind == "binary":
                own = {"value": expit(strength * (strength * (y - 0.5) + noise[:, 0]) - 0.62)}
            else:
                own = {"value": y + 5 / strength * noise[:, 0]}
            truth = (
                np.array(FOUR)[y] if kind == "four" else np.where(y, "bad", "good") if kind == "binary" else y
            )
            about = {"case": np.arange(n_rows) + 1, "repeat": repeat, "fold": fold, "model": model}
            parts.append(pd.DataFrame({**about, "truth": truth, "region": region, **own}))
    return pd.concat(parts, ignore_index=True)


def _chances(table, prefix):
    if "value" not in table:
        return {prefix + label: table[label] for label in FOUR}
    return {f"{prefix}bad": table["value"], f"{prefix}good": 1 - table["value"]}


def _is_numeric(table):
    return table["truth"].dtype.kind == "f"


def _called(table):
    return table["value"] if _is_numeric(table) else pd.DataFrame(_chances(table, "")).idxmax(axis=1)


def caret(table):
    chances = (
        {}
        if _is_numeric(table)
        else {name.replace(" ", "."): each for name, each in _chances(table, "").items()}
    )
    folds = "Fold" + table["fold"].astype(str) + ".Rep" + table["repeat"].astype(str)
    columns = {
        "pred": _called(table),
        "obs": table["truth"],
        **chances,
        "rowIndex": table["case"],
        "Resample": folds,
    }
    return pd.DataFrame({**columns, "model": table["model"]}).sort_values(["model", "Resample"])


def tidymodels(table):
    own = (
        {".pred": table["value"]}
        if _is_numeric(table)
        else {".pred_class": _called(table), **_chances(table, ".pred_")}
    )
    folds = {"id": "Repeat" + table["repeat"].astype(str), "id2": "Fold" + table["fold"].astype(str)}
    about = {"wflow_id": table["model"], ".config": "Preprocessor1_Model1", ".row": table["case"]}
    return pd.DataFrame({**about, **folds, **own, "status": table["truth"]})


def mlr3(table):
    about = {"row_ids": table["case"], "truth": table["truth"], "response": _called(table)}
    chances = {} if _is_numeric(table) else _chances(table, "prob.")
    iteration = 5 * (table["repeat"] - 1) + table["fold"]
    return pd.DataFrame({**about, **chances, "iteration": iteration, "learner_id": table["model"]})


def scikit_learn(table):
    if "value" in table:
        own = {"y_pred" if _is_numeric(table) else "y_proba": table["value"]}
    else:
        own = _chances(table, "proba_")
    kept = table[["case", "repeat", "fold", "model", "region"]].rename(columns={"case": "id"})
    return kept.assign(y_true=table["truth"], **own)
