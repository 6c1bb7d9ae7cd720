"""The points card beside logistic regression and optbinning's scorecard, on fresh rows of public tables."""

import subprocess

import numpy as np
from sklearn.metrics import roc_auc_score

import assess_core as ac
from benchmarks import ROOT, public

TABLES = {
    "modeldata/credit_data": "Status",
    "modeldata/attrition": "Attrition",
    "modeldata/mlc_churn": "churn",
    "AER/HMDA": "deny",
    "AER/SwissLabor": "participation",
    "AER/HealthInsurance": "insurance",
    "carData/Arrests": "released",
    "carData/Mroz": "lfp",
    "carData/Wells": "switch",
    "MASS/Pima.te": "type",
}
N_SPLITS = 5
PEER = ROOT / "build/optbinning/bin/python"
_SCORECARD = """
import sys, numpy as np, pandas as pd
from optbinning import BinningProcess, Scorecard
from sklearn.linear_model import LogisticRegression
frame = pd.read_csv(sys.stdin)
y, folds = frame.pop("_event"), frame.pop("_fold")
labels = list(frame.select_dtypes(exclude=["number", "bool"]))
frame, risks = frame.astype(dict.fromkeys(labels, object)), np.empty(len(frame))
for fold in folds.unique():
    card = Scorecard(
        BinningProcess(list(frame), categorical_variables=labels), LogisticRegression(max_iter=1000),
        scaling_method="pdo_odds", scaling_method_params={"pdo": 20, "odds": 1, "scorecard_points": 500},
    )
    card.fit(frame[folds != fold], y[folds != fold], metric_missing="empirical")
    risks[folds == fold] = card.predict_proba(frame[folds == fold])[:, 1]
print("RISKS", *risks)
"""


def figures_on(name, outcome):
    """The mean AUC over five folds, each of which is fresh to the fit."""
    data = ac.Dataset(public.load(name), outcome, as_is=True)
    result = ac.assess(data, ["points", "logistic"], ac.KFold(N_SPLITS))
    folds = result.held_out_predictions("points").sort_values("row")["split"].cat.codes.to_numpy()
    events = data.target.codes
    rows = data.frame.iloc[data.rows][list(data.predictors)].assign(_event=events, _fold=folds)
    printed = subprocess.run(
        [PEER, "-c", _SCORECARD], input=rows.to_csv(index=False), capture_output=True, text=True, check=True
    )
    risks = np.array(printed.stdout.partition("RISKS")[2].split(), float)
    theirs = np.mean([roc_auc_score(events[folds == k], risks[folds == k]) for k in range(N_SPLITS)])
    return (*result.summary()["estimate"], theirs)


def measure():
    figures = {name: figures_on(name, outcome) for name, outcome in TABLES.items()}
    figures["Mean"] = np.mean(list(figures.values()), axis=0)
    return [
        (
            f"The card's AUC: {name}",
            f"{card:.3f}",
            f"logistic {line:.3f}; optbinning {peer:.3f}",
            f"{card - peer:+.3f}",
        )
        for name, (card, line, peer) in figures.items()
    ]
