"""The delivered model on fresh rows, against the better of untuned skrub with LightGBM or with CatBoost."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from sklearn.metrics import r2_score, roc_auc_score

import assess_core as ac
from assess_core.analyses.comparison.tuning_advice import worth_tuning
from benchmarks import ROOT
from benchmarks.default_plan import tables

PEER = [ROOT / "build/skrub/bin/python", Path(__file__).with_name("skrub_peer.py")]
SETS = {
    "36 tables": (*tables.TUNING, *tables.CONFIRMING),
    "6 tables with dates, text or large categories, used to fix the defaults": tables.RICH_TUNING,
    "6 more such tables, tried afterwards": tables.RICH_CONFIRMING,
}
CLOSE = {"quick": 0.01, "thorough": 0.005}


def figure(data, fresh, predicted):
    """The AUC, which is Hand and Till's for three or more classes, or R-squared."""
    observed = data.outcomes_in(fresh[data.outcome])
    if not data.classes:
        return r2_score(observed, predicted)
    if len(data.classes) == 2:
        return roc_auc_score(observed, predicted if predicted.ndim == 1 else predicted[:, 1])
    return roc_auc_score(observed, predicted, multi_class="ovo")


def peers(table):
    own, (data, fresh) = tables.rows_of(table)[0], tables.divided(table)
    y = data.outcomes_in(own[table.outcome])
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        own.drop(columns=table.outcome).assign(_y=y).to_csv(folder / "own.csv", index=False)
        fresh.drop(columns=table.outcome).to_csv(folder / "fresh.csv", index=False)
        command = [*PEER, folder, "classes" if data.classes else "number"]
        subprocess.run(command, check=True, capture_output=True, env=os.environ | {"OMP_NUM_THREADS": "1"})
        return {path.stem: figure(data, fresh, np.load(path)) for path in folder.glob("*.npy")}


def ours(table, effort):
    """The model that an untouched run delivers, its figure on the fresh rows, and what was expected."""
    data, fresh = tables.divided(table)
    result = ac.assess(data, effort=effort, runtime=ac.Runtime(workers=1))
    study, metric = ac.Study(result), data.target.strength_metric
    predicted = study.final.predict(study.final.match(fresh).inputs)
    expected = study.result.after_selection(metric)
    if expected.model != study.model:  # Another metric would pick another model.
        expected = result.summary(metric).loc[study.model]
    found = figure(data, fresh, predicted)
    return {
        effort: found,
        f"{effort} model": study.model,
        f"{effort} interval": (float(expected.lower), float(expected.upper)),
        f"{effort} holds": bool(expected.lower <= found <= expected.upper),
        **({"advised": bool(worth_tuning(study.evidence, study.verdict))} if effort == "quick" else {}),
    }


def figures(table):
    found = {"table": f"{table.name} ({table.outcome})", "peer": max(peers(table).values())}
    found |= ours(table, "quick") | ours(table, "thorough")
    print(found, file=sys.stderr, flush=True)
    return found


def rows_for(name, found):
    for effort, close in CLOSE.items():
        leads = found[effort] - found["peer"]
        misses = (
            f"{table} {lead:+.3f}" for table, lead in zip(found["table"], leads, strict=True) if lead < -close
        )
        yield (
            f"{effort.capitalize()}, {name}",
            f"{leads.mean():+.4f} on average, median {leads.median():+.4f}, at worst {leads.min():+.3f}",
            f"the better peer; misses: {', '.join(misses) or 'none'}",
            f"within {close} on {(leads >= -close).sum()} of {len(found)}; "
            f"the interval holds on {found[f'{effort} holds'].sum()}",
        )


def measure():
    every = [(name, table) for name, members in SETS.items() for table in members]
    found = pd.DataFrame(Parallel(2)(delayed(figures)(table) for _, table in every))
    for name in SETS:
        yield from rows_for(name, found[[each == name for each, _ in every]])
    yield from rows_for("all tables", found)
    for is_advised, rows in found.groupby("advised"):
        gains = rows["thorough"] - rows["quick"]
        work = f"Thorough's gain over quick, where it is {'advised' if is_advised else 'not advised'}"
        yield (
            work,
            f"{gains.mean():+.4f} on average",
            "",
            f"0.005 or more on {(gains >= 0.005).sum()} of {len(rows)}",
        )
