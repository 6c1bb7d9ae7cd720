"""Make the two files that the guide uploads: scikit-learn's predictions, and a simulated second gym."""

import numpy as np
import pandas as pd
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from assess_core.examples import EXAMPLES
from benchmarks.driver import ROOT

SCORECARD_COLUMNS = ["checking_account", "duration_months", "age"]


def credit_predictions():
    """Each loan's held-out probability of being bad, from a small logistic regression and from a forest."""
    loans = EXAMPLES["credit"].load()
    outcome = loans.pop("credit_risk")
    splits = list(StratifiedKFold(10, shuffle=True, random_state=0).split(loans, outcome))
    table = pd.DataFrame({"loan_id": loans.index + 1, "fold": 0, "credit_risk": outcome})
    for number, (_, tested) in enumerate(splits, 1):
        table.loc[tested, "fold"] = number

    def chance_of_bad(model, columns):
        categories = (OneHotEncoder(handle_unknown="ignore"), make_column_selector(dtype_exclude="number"))
        pipeline = make_pipeline(make_column_transformer(categories, remainder=StandardScaler()), model)
        chances = cross_val_predict(
            pipeline, loans[columns], outcome == "bad", cv=splits, method="predict_proba"
        )
        return chances[:, 1].round(4)

    return table.assign(
        current=chance_of_bad(LogisticRegression(), SCORECARD_COLUMNS),
        forest=chance_of_bad(RandomForestClassifier(500, random_state=0), loans.columns),
    )


def second_gym(n_rows=800):
    """People like those of the `members` example, with about its hazard ratios, who cancel sooner."""
    random = np.random.RandomState(0)
    members = EXAMPLES["members"].load().drop(columns=["months", "status"])
    table = members.sample(n_rows, replace=True, random_state=random, ignore_index=True)
    for name in ("age", "trial_visits", "distance_km"):
        table[name] = random.choice(members[name], n_rows)
    log_hazard = (
        -3.4
        - 0.027 * (table["age"] - 41)
        + table["plan"].map({"basic": 0, "standard": -0.2, "premium": -0.4})
        + 0.65 * (table["direct_debit"] == "no")
        + 0.6 * (table["joined_on_offer"] == "yes")
        - 0.16 * (table["trial_visits"] - 5)
        + 0.055 * (table["distance_km"] - 4)
    )
    months_until = pd.DataFrame(
        {
            "cancelled": random.exponential(np.exp(-log_hazard)),
            "moved away": random.exponential(150, n_rows),
            "active": random.uniform(1, 48, n_rows),
        }
    )
    return table.assign(
        months=np.ceil(months_until.min(axis=1)).astype(int), status=months_until.idxmin(axis=1)
    )


if __name__ == "__main__":
    folder = ROOT / "assess_core" / "examples"
    credit_predictions().to_csv(folder / "credit_predictions.csv", index=False)
    second_gym().to_csv(folder / "members_second_gym.csv", index=False)
