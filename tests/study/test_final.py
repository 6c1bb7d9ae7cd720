import json
import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline

import assess_core as ac
from assess_core.analyses.explanation.coefficients import coefficients, has_coefficients
from assess_core.analyses.explanation.importance import importances
from assess_core.analyses.explanation.leaves import leaves
from assess_core.study.final_model import fit_final
from assess_core.study.provenance import Reopened
from tests.simulated import single_models

ONE_CORE = ac.Runtime(workers=1)
SMALL = {
    "forest": {"n_estimators": 5},
    "catboost": {"n_estimators": 10},
    "boosting": {"max_iter": 5},
    "lightgbm": {"n_estimators": 10},
    "xgboost": {"n_estimators": 10},
    "neural_net": {"hidden_units": 2},
}
WITHOUT_THE_PRODUCT = """
import json, pathlib, pickle, sys
sys.modules["assess_core"] = None
import pandas as pd
frame, found = pd.read_csv("new.csv"), {}
for path in pathlib.Path().glob("*.pkl"):
    model = pickle.loads(path.read_bytes())
    found[path.stem] = (model.predict_proba if model.class_names_ else model.predict)(frame).tolist()
print(json.dumps(found))
"""


def final_of(data, model):
    result = ac.assess(data, [model], ac.Holdout(), runtime=ONE_CORE)
    return fit_final(result, result.names[0])


def test_every_model_loads_without_the_product_and_gives_the_apparent_predictions(loans, dataset, tmp_path):
    few = np.random.default_rng(1).integers(3, size=150)
    frame = loans(150, 0).assign(
        branch=pd.array(["01", "2", None], "str")[few],
        insured=few[::-1] == 1,
        answered=pd.array(["True", "False", None], "str")[np.roll(few, 1)],
        ratio=np.array([0.5, np.inf, 2.0])[np.roll(few, 2)],
        opened=pd.Timestamp("2024-01-01") + pd.to_timedelta(np.roll(few, 3) * 40, "D"),
    )
    frame.iloc[:, ::-1].to_csv(tmp_path / "new.csv", index=False)
    apparent = {}
    for outcome in ("default", "grade", "loss"):
        # Dates are slow to read, and are read in the same way whatever the outcome.
        data = dataset(outcome, frame, **{"keep" if outcome == "default" else "exclude": ["opened"]})
        models = [ac.Model(item.key, params=SMALL.get(item.key, {})) for item in single_models(data.target)]
        models.append(ac.Model("ridge", name="tuned", tune={"alpha": [1, 100]}, select=4))
        result = ac.assess(data, models, ac.Holdout(), runtime=ONE_CORE)
        for name in result.names:
            study = ac.Study(result, {"model": name})
            assert study.final.cautions == ()
            (tmp_path / f"{outcome}-{name}.pkl").write_bytes(pickle.dumps(study.final_model()))
            apparent[f"{outcome}-{name}"] = result.predictions[name].apparent
    run = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_PRODUCT], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 0, run.stderr
    found = json.loads(run.stdout)
    assert found.keys() == apparent.keys() and len(found) > 40
    for name, values in found.items():
        values = np.array(values)[:, 1] if name.startswith("default") else values
        np.testing.assert_allclose(values, apparent[name], atol=1e-6, err_msg=name)


def test_an_estimator_of_ones_own_is_refitted_until_it_has_been_through_a_study(dataset, reopen):
    own = make_pipeline(make_column_transformer(("passthrough", ["income"])), LogisticRegression())
    final = final_of(dataset(), own)
    np.testing.assert_allclose(final.predict(dataset().frame), final.result.predictions["Pipeline"].apparent)
    found = importances(final.result, "Pipeline", final.result.evidence().metric).table(0.95)
    assert found.index[0] == "income" and np.allclose(found["loss"].iloc[1:], 0)
    with pytest.raises(ac.InputError, match="not its code"):
        fit_final(reopen(final.result).result, "Pipeline")


def test_changed_versions_and_a_refit_that_differs_are_reported(dataset):
    result = final_of(dataset(), "lda").result
    old = Reopened(result.plan, result.predictions, {"scikit-learn": "0.1"})
    (caution,) = fit_final(old, "lda").cautions
    assert "scikit-learn was 0.1 and is now" in caution.message
    assert "still gives the stored" in caution.message and caution.severity == "info"
    old = Reopened(result.plan, result.predictions, old.libraries)
    old.predictions["lda"].apparent[0] += 0.05
    versions, values = fit_final(old, "lda").cautions
    assert "differ from the stored ones by up to 0.05" in values.message
    assert versions.severity == values.severity == "warning"


def design(frame):
    debt, job = frame["debt"], frame["job"]
    columns = [frame["income"], debt.fillna(debt.mean()), debt.isna(), job == "manager", job == "manual"]
    return np.column_stack([np.ones(len(frame)), *columns, frame["noise"]]).astype(float)


def test_odds_ratios_match_a_direct_maximum_likelihood_fit(dataset):
    data = dataset()
    x, y = design(data.frame), data.target.values
    beta = optimize.root(lambda b: x.T @ (y - special.expit(x @ b)), np.zeros(7), tol=1e-13).x
    p = special.expit(x @ beta)
    se = np.sqrt(np.diag(np.linalg.inv((x.T * p * (1 - p)) @ x)))
    table = coefficients(final_of(data, "logistic")).table
    assert list(table["change"][3:6]) == [
        "missing vs its mean",
        "manager vs clerk (reference)",
        "manual vs clerk (reference)",
    ]
    np.testing.assert_allclose(table["odds_ratio"], [np.nan, *np.exp(beta[1:])], rtol=1e-5)
    np.testing.assert_allclose(table["upper"], beta + stats.norm.ppf(0.975) * se, rtol=1e-5)


def test_least_squares_intervals_match_the_textbook_and_widen_for_copies(dataset):
    data = dataset("loss")
    x = design(data.frame)
    beta, (squares,), *_ = np.linalg.lstsq(x, data.target.values)
    margin = stats.t.ppf(0.95, 233) * np.sqrt(np.diag(np.linalg.inv(x.T @ x)) * squares / 233)
    np.testing.assert_allclose(coefficients(final_of(data, "linear"), 0.9).table["lower"], beta - margin)
    copied = coefficients(final_of(dataset("loss", pd.concat([data.frame] * 4)), "linear"), 0.9).table
    # Rows that lack a debt vary more, which only the sandwich sees.
    alike = ~copied["change"].str.startswith("missing")
    np.testing.assert_allclose((copied["upper"] - copied["coefficient"])[alike], margin[alike], rtol=0.25)


@pytest.mark.parametrize("model", ["lda", "ridge", "lasso", "pls", ac.Model("logistic", select=3)], ids=str)
def test_the_coefficients_of_other_linear_models_give_their_predictions(model, dataset):
    final = final_of(dataset(), model)
    assert has_coefficients(final.candidate)
    table = coefficients(final).table
    predicted = special.expit(design(dataset().frame) @ table["coefficient"])
    np.testing.assert_allclose(predicted, final.predict(dataset().frame), atol=1e-9)
    assert table["lower"].isna().all()


def test_collinear_and_separating_terms_get_no_interval(loans, dataset):
    frame = loans(240, 0).assign(twice=lambda rows: 2 * rows["income"])
    frame.loc[frame.index[frame["default"] == "yes"][:6], "job"] = "bankrupt"
    table = coefficients(final_of(dataset(frame=frame), "logistic")).table
    assert list(table["change"][table["lower"].isna()]) == [
        "per unit",
        "bankrupt vs clerk (reference)",
        "per unit",
    ]
    assert list(table["predictor"][table["lower"].isna()]) == ["income", "job", "twice"]


def test_pooled_categories_are_named_rightly(loans, dataset):
    towns = [f"t{place % 7 if place < 280 else 7 + place % 80}" for place in range(600)]
    frame = loans(600, 0)[["loss"]].assign(town=towns)
    frame["loss"] += 50 * frame["town"].isin(["t3", "t20", "t30", "t40"])
    table = coefficients(final_of(dataset("loss", frame), "linear")).table.set_index("change")
    assert table["coefficient"][1:].idxmax() == "t3 vs t6 (reference)"
    assert table.index[-1].startswith("(rarer categories)")
    assert table.loc["per standard deviation (effect on the predicted loss)", "lower"] > 0


def test_importance_is_held_out_and_matches_theory(dataset):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"signal": rng.normal(size=1000), "noise": rng.normal(size=1000)})
    frame["loss"] = 2 * frame["signal"] + rng.normal(size=1000)
    result = ac.assess(
        dataset("loss", frame), ["linear", ac.Model("knn", params={"n_neighbors": 1})], ac.KFold(2)
    )
    linear, memoriser = (
        importances(result, model.name, result.evidence().metric).table(0.95)["loss"]
        for model in result.plan.models
    )
    # Shuffling takes the mean squared error from 1 to 1 + 2 * 2^2.
    assert linear["signal"] == pytest.approx(3 - 1, abs=0.15)
    assert abs(linear["noise"]) < 0.01 and abs(memoriser["noise"]) < 0.1


def test_importance_keeps_a_rare_class_when_it_samples_the_rows(dataset):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"default": np.arange(60_000) < 20, "signal": rng.normal(size=60_000)})
    frame["signal"] += 5 * frame["default"]
    result = ac.assess(dataset(frame=frame), ["lda"], ac.KFold(2))
    found = importances(result, result.names[0], result.evidence().metric)
    assert found.n_splits == 5 and found.losses[0] == pytest.approx(0.5, abs=0.1)


def test_a_trees_rules_pick_out_the_rows_of_its_leaves(loans, dataset):
    frame = loans(400, 0).dropna()
    final = final_of(dataset(frame=frame), "tree")
    rules = leaves(final)
    for rule, n_rows, share in rules.itertuples(index=False):
        rows = frame.query(rule.replace("≤", "<=").replace(" is not ", " != ").replace(" is ", " == "))
        assert (str(len(rows)), f"{(rows['default'] == 'yes').mean():.0%}") == (n_rows, share)
    assert len(rules) == 12 and leaves(final_of(dataset(), "lda")) is None


@pytest.mark.parametrize(
    ("values", "rule"),
    [
        ([202403, 202404], "x ≤ 202403.5"),
        (pd.to_datetime(["2021-03-01", "2021-03-02"]), "x ≤ 2021-03-01"),
        ([False, True], "x is False"),
    ],
)
def test_a_rule_is_in_the_columns_own_terms_and_parts_its_neighbours(values, rule):
    frame = pd.DataFrame({"x": values, "y": [0, 1]}).loc[[0, 1] * 30]
    assert leaves(final_of(ac.Dataset(frame, "y", keep=["x"]), "tree"))["Rule"][0] == rule


@pytest.mark.parametrize("key", ["lda", "logistic"])
def test_no_ratio_is_given_for_an_intercept_or_in_absurd_figures(key):
    found = coefficients(final_of(ac.example("penguins"), key))
    ratios, is_intercept = (
        found.table.filter(regex="odds_ratio|effect"),
        found.table["predictor"] == "Intercept",
    )
    assert ratios[is_intercept].isna().all(axis=None) and found.table["coefficient"].notna().all()
    assert ratios.min(axis=None) >= 1e-4 and ratios.max(axis=None) <= 1e4
    text = found.as_text().to_csv()
    assert "over 10,000" in text or "under 0.0001" in text
    assert not any(word in text for word in ("Intercept", "e+", "e-", "inf", "nan"))
