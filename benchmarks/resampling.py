"""Resampling beside scikit-learn doing the same work, on simulated tables."""

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import StratifiedKFold, StratifiedShuffleSplit, cross_validate
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import assess_core as ac
from assess_core.examples import EXAMPLES
from assess_core.metrics.auc_variance import bootstrap_aucs
from assess_core.metrics.sample import Sample
from benchmarks.timing import scaling_row, seconds, shown, side_by_side

LINEAR = ["lda", "logistic"]


def direct_mail():
    frame = EXAMPLES["direct_mail"].load()
    return frame.drop(columns="responded").assign(y=(frame["responded"] == "yes").astype(int))


def mixed_table(n_rows=4500):
    """Seven numbers and nine categories of 2 to 12 uneven levels; 12% events; 5% of the cells missing."""
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {f"x{i}": rng.lognormal(size=n_rows) if i % 2 else rng.normal(size=n_rows) for i in range(7)}
    )
    score = 0.8 * frame["x0"] + 0.2 * frame["x1"] - 0.5 * frame["x2"]
    for i, n_levels in enumerate((12, 12, 4, 4, 3, 3, 2, 2, 2)):
        shares = 1 / np.arange(1, n_levels + 1)
        codes = rng.choice(n_levels, n_rows, p=shares / shares.sum())
        frame[f"c{i}"] = np.array([f"level {level}" for level in range(n_levels)])[codes]
        score += rng.normal(0, 0.4, n_levels)[codes]
    score += rng.logistic(size=n_rows)
    return frame.mask(rng.random(frame.shape) < 0.05).assign(y=(score > score.quantile(0.88)).astype(int))


def pipeline(frame, model):
    numbers = make_pipeline(SimpleImputer(), StandardScaler())
    numeric = list(frame.drop(columns="y").select_dtypes("number"))
    if len(numeric) == frame.shape[1] - 1:
        return make_pipeline(numbers, model)
    encoder = OneHotEncoder(handle_unknown="ignore", sparse_output=False)
    return make_pipeline(ColumnTransformer([("numbers", numbers, numeric)], remainder=encoder), model)


def versus_cross_validate(work, frame, keys, scheme, estimators, splitter, repeats, **roles):
    found = {}

    def ours():
        found["ours"] = (
            ac.assess(ac.Dataset(frame, "y", 1, **roles), keys, scheme).summary("auc")["estimate"].to_numpy()
        )

    def peer():
        x, y = frame.drop(columns="y"), frame["y"]
        runs = [
            cross_validate(pipeline(frame, model), x, y, cv=splitter, scoring="roc_auc", n_jobs=2)
            for model in estimators
        ]
        found["peer"] = [run["test_score"].mean() for run in runs]

    mine, theirs = side_by_side(ours, peer, repeats=repeats)
    np.testing.assert_allclose(found["ours"], found["peer"], atol=0.015)
    ratio = f"{theirs / mine:.1f}× faster" if theirs > 2 * mine else f"{mine / theirs:.2f}× its time"
    return work, shown(mine), f"cross_validate {shown(theirs)}", ratio


def linear(work, frame, **roles):
    estimators = [LinearDiscriminantAnalysis(), LogisticRegression(C=np.inf, max_iter=1000)]
    splitter = StratifiedShuffleSplit(100, test_size=0.3, random_state=0)
    return versus_cross_validate(
        work, frame, LINEAR, ac.RepeatedHoldout(100, 0.3), estimators, splitter, 5, **roles
    )


def ensembles():
    estimators = [
        RandomForestClassifier(100, min_samples_leaf=3, random_state=0),
        HistGradientBoostingClassifier(learning_rate=0.06, max_leaf_nodes=8, early_stopping=False),
    ]
    splitter = StratifiedKFold(10, shuffle=True, random_state=0)
    work = "Forest + boosting, 2,158 × 69, 10 folds"
    return versus_cross_validate(
        work, direct_mail(), ["forest", "boosting"], ac.KFold(10), estimators, splitter, 3
    )


def leave_one_out(n_timed=100):
    frame = direct_mail()
    x, y, rows = frame.drop(columns="y").to_numpy(float), frame["y"].to_numpy(), np.arange(len(frame))
    some = [(np.delete(rows, row), [row]) for row in rows[:n_timed]]
    model = pipeline(frame, LinearDiscriminantAnalysis())

    def ours():
        return ac.assess(ac.Dataset(frame, "y", 1), ["lda"], ac.LeaveOneOut()).held_out_predictions("lda")

    def peer():
        # cross_val_predict's own loop, which it refuses to run on only some of the rows.
        return cross_validate(
            model, x, y, cv=some, n_jobs=2, scoring=lambda fit, x, y: fit.predict_proba(x)[0, 1]
        )

    np.testing.assert_allclose(ours()["predicted"][:n_timed], peer()["test_score"], atol=1e-9)
    mine, theirs = side_by_side(ours, peer)
    theirs *= len(frame) / n_timed
    peer_text = f"refitting {shown(theirs)} (from {n_timed} fits)"
    return "Leave-one-out LDA, 2,158 × 69", shown(mine), peer_text, f"{theirs / mine:,.0f}× faster"


def bootstrap():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=10_000)
    scores = y + rng.normal(size=len(y))

    def peer():
        return [
            roc_auc_score(y[rows], scores[rows])
            for rows in (rng.integers(len(y), size=len(y)) for _ in range(2000))
        ]

    mine, theirs = side_by_side(
        lambda: bootstrap_aucs(Sample.of_events(y * 1.0, scores), 2000, rng), peer, repeats=2
    )
    return (
        "2,000 bootstrap AUCs of 10,000 scores",
        shown(mine),
        f"roc_auc_score {shown(theirs)}",
        f"{theirs / mine:.0f}× faster",
    )


def time_at_size(n_rows):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({f"x{i}": rng.normal(size=n_rows) for i in range(30)}, copy=False)
    frame["y"] = (sum(frame[f"x{i}"] for i in range(10)) / 2 + rng.logistic(size=n_rows) > 1).astype(int)
    times = [
        seconds(lambda: ac.assess(ac.Dataset(frame, "y", 1), LINEAR, ac.KFold(10)).summary("auc"))
        for _ in range(4)
    ]
    return min(times)


def measure():
    return [
        scaling_row("1,000,000 × 30, LDA + logistic, 10 folds", time_at_size, "rows"),
        linear("LDA + logistic, 2,158 × 69, 100 splits", direct_mail()),
        linear("The same, 4,500 rows with categories and 5% missing", mixed_table()),
        leave_one_out(),
        bootstrap(),
        ensembles(),
    ]
