"""Simulated tables and R's reference values, for the tests of the core."""

import json
from pathlib import Path

import numpy as np
import pandas as pd

import assess_core as ac
from assess_core.examples import EXAMPLES
from assess_core.models.catalogue import CATALOGUE
from assess_core.outcomes import Binary, Multiclass, Numeric

R = json.loads((Path(__file__).parent / "reference" / "values.json").read_text())
KINDS = {each.kind: each for each in (Binary, Multiclass, Numeric)}
"""Those that need no more than a column of outcomes."""
ONE_CORE = ac.Runtime(workers=1)


def run(data, models, scheme=None, seed=0):
    return ac.assess(data, models, scheme, seed=seed, runtime=ONE_CORE)


def scored(y, **scores):
    """The assessment of some existing scores on all rows."""
    return run(ac.Dataset(pd.DataFrame({"y": y, **scores}), "y", 1), [ac.Score(name) for name in scores])


def complete_example(key, **roles):
    """An example's complete rows, as R read them. "weight" 1 + (row mod 3) is added where asked for."""
    example = EXAMPLES[key]
    frame = example.load().dropna().reset_index(drop=True)
    if "weight" in roles:
        frame[roles["weight"]] = 1 + frame.index % 3
    return ac.Dataset(frame, example.outcome, example.positive, **roles)


def folds_by_position(n_rows, n_folds):
    fold = np.arange(n_rows) % n_folds
    return [(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(n_folds)]


def two_classes(n_rows=120, shifts=(1.0, 0.5, 0.0), seed=0):
    """Level classes. Column x0 is higher by shifts[0] among the events, and so on."""
    y = np.arange(n_rows) % 2
    x = np.random.default_rng(seed).normal(size=(n_rows, len(shifts))) + np.outer(y, shifts)
    return pd.DataFrame(x).add_prefix("x").assign(y=y)


def raw_table(kind="binary", n_rows=150, seed=0):
    """Unscaled numbers and categories, with gaps in both, and a column "w" of weights."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, n_rows))
    colour = rng.choice(["red", "green", "blue"], n_rows)
    latent = 1.5 * a - 0.5 * b + (colour == "red") + rng.logistic(size=n_rows)
    outcomes = {
        "binary": (latent > 0.5).astype(int),
        "multiclass": pd.qcut(latent, 3, labels=["low", "middle", "high"]).astype(str),
        "numeric": 1000 + 50 * latent,
    }
    return pd.DataFrame(
        {
            "income": 50_000 + 9000 * a,
            "rate": np.where(rng.random(n_rows) < 0.2, np.nan, b / 1000),
            "colour": colour,
            "size": rng.choice(np.array(["S", "L", None]), n_rows),
            "w": rng.uniform(0.5, 3, n_rows),
            "y": outcomes[kind],
        }
    )


def dataset(frame, *, weighted=False, **roles):
    """Of a `raw_table`."""
    return ac.Dataset(frame, "y", **({"weight": "w"} if weighted else {"exclude": ["w"]}), **roles)


def outcome_of(kind, values=(0.0,), n_classes=3):
    labels = {"binary": 2, "multiclass": n_classes, "numeric": 0}[kind]
    return KINDS[kind](np.asarray(values, float), tuple("abcdefgh"[:labels]))


def single_models(outcome):
    """The catalogue's models for an outcome, less the blend and those that need a time."""
    suited = (each for each in CATALOGUE.values() if outcome.offers(each.needs))
    return [each for each in suited if not (each.is_blend or each.is_naive)]


_SMALL = {"forest": {"n_estimators": 15}, "catboost": {"n_estimators": 30}, "boosting": {"max_iter": 25}}


def small_models(outcome):
    """The same as Models, with fewer trees in the slowest."""
    return [ac.Model(each.key, params=_SMALL.get(each.key, {})) for each in single_models(outcome)]


FILLERS = [
    f"{first}{second}"
    for first in ("ba", "do", "ki", "lu", "me", "no", "pa", "su")
    for second in ("rel", "tan", "vis", "gom", "lup")
]


def texts(rng, n_rows):
    return pd.Series([" ".join(rng.choice(FILLERS, rng.integers(5, 12))) for _ in range(n_rows)])


def flights(n_rows=600, seed=0, first="2021-01-01"):
    """Simulated. Evening flights, late bookings and remarks that mention a storm are more often late."""
    rng = np.random.default_rng(seed)
    departs = pd.Timestamp(first) + pd.to_timedelta(rng.integers(0, 800 * 24 * 60, n_rows), "min")
    ahead, is_stormy = rng.integers(1, 60, n_rows), rng.random(n_rows) < 0.3
    signal = 2.5 * (departs.hour >= 16) - ahead / 30 + 2 * is_stormy - 0.5
    return pd.DataFrame(
        {
            "id": np.arange(n_rows) + 1,
            "booked": departs.normalize() - pd.to_timedelta(ahead, "D"),
            "departs": departs,
            "fare": rng.lognormal(4, 0.5, n_rows).round(2),
            "remark": texts(rng, n_rows) + np.where(is_stormy, " storm", ""),
            "late": np.where(signal + rng.logistic(size=n_rows) > 0, "yes", "no"),
        }
    )
