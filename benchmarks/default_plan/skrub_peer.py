"""Untuned skrub with LightGBM and with CatBoost. It runs in an environment of its own.

The folder holds own.csv, whose column `_y` is the outcome, and fresh.csv. The predictions are written there.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
from catboost import CatBoostClassifier, CatBoostRegressor
from lightgbm import LGBMClassifier, LGBMRegressor
from skrub import TableVectorizer, ToCategorical

folder, has_classes = Path(sys.argv[1]), sys.argv[2] == "classes"
own, fresh = (pd.read_csv(folder / f"{name}.csv", low_memory=False) for name in ("own", "fresh"))
y = own.pop("_y")
peers = {
    "lightgbm": (
        TableVectorizer(low_cardinality=ToCategorical()),
        (LGBMClassifier if has_classes else LGBMRegressor)(n_jobs=1, verbose=-1),
    ),
    "catboost": (
        TableVectorizer(),
        (CatBoostClassifier if has_classes else CatBoostRegressor)(
            thread_count=1, verbose=False, allow_writing_files=False
        ),
    ),
}
for name, (vectorizer, model) in peers.items():
    x, new = vectorizer.fit_transform(own), vectorizer.transform(fresh)
    x.columns = new.columns = [f"x{place}" for place in range(x.shape[1])]
    model.fit(x, y)
    np.save(folder / name, model.predict_proba(new) if has_classes else model.predict(new))
