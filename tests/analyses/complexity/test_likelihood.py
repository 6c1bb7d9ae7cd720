import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss

import assess_core as ac
from assess_core.examples import EXAMPLES
from tests.simulated import run

FROM_R = json.loads((Path(__file__).parents[2] / "reference" / "values.json").read_text())["models"]


@pytest.mark.parametrize("key", ["credit", "heart"])
def test_nested_logistic_models_match_r(key):
    example, expected = EXAMPLES[key], FROM_R[key]["nested_logistic"]
    data = ac.Dataset(example.load().dropna(), example.outcome, example.positive)
    table = ac.information_criteria(data, "logistic", columns=expected["added"][1:])
    assert table["k"].tolist() == expected["k"]
    for ours, theirs in {"log_likelihood": "log_lik", "aic": "aic", "bic": "bic", "p_value": "lr_p"}.items():
        np.testing.assert_allclose(table[ours], np.array(expected[theirs], float), rtol=1e-6)
    odds = np.exp(-(np.array(expected["bic"]) - min(expected["bic"])) / 2)
    np.testing.assert_allclose(table["bic_posterior"], odds / odds.sum(), atol=1e-8)
    np.testing.assert_allclose(table["aic3"], np.add(expected["aic"], expected["k"]))


def test_polynomials_match_r(example_data):
    expected, data = pd.DataFrame(FROM_R["auto"]["polynomial"]), example_data("auto")
    curve = ac.complexity_curve(data, "degree", ac.KFold(2), columns=["horsepower"], values=range(1, 7))
    table = curve.information_criteria()[["k", "log_likelihood", "aic", "bic"]]
    np.testing.assert_allclose(table, expected[["k", "log_lik", "aic", "bic"]], rtol=1e-10)
    np.testing.assert_allclose(curve.srm().table["empirical_risk"], expected["apparent_mse"], rtol=1e-10)


def test_a_polynomials_leave_one_out_error_matches_r(example_data):
    model = ac.Model("linear", columns=["horsepower"], params={"degree": 6})
    rmse = run(example_data("auto"), [model], ac.LeaveOneOut()).summary()["estimate"].item()
    assert rmse**2 == pytest.approx(FROM_R["auto"]["polynomial"][5]["loo_mse"], rel=1e-9)


def test_three_classes_count_two_sets_of_coefficients():
    frame = EXAMPLES["penguins"].load().dropna()
    table = ac.information_criteria(ac.Dataset(frame, "species"), columns=["body_mass_g", "island"])
    x = frame[["body_mass_g"]] / 1000
    fitted = LogisticRegression(C=1e10, solver="newton-cholesky", tol=1e-10).fit(x, frame["species"])
    assert table["k"].tolist() == [2, 4, 8]
    assert -table["log_likelihood"][1] == pytest.approx(
        log_loss(frame["species"], fitted.predict_proba(x), normalize=False)
    )
    assert "separation" in table["note"][2]


@pytest.fixture
def frame():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(200, 2)), columns=["a", "b"])
    return frame.assign(y=(frame["a"] + rng.normal(size=200) > 0).astype(int))


def test_a_collinear_column_adds_no_parameter_and_no_test(frame):
    table = ac.information_criteria(ac.Dataset(frame.assign(c=frame["a"] + frame["b"]), "y"), "logistic")
    assert table["k"].tolist() == [1, 2, 3, 3]
    assert table["aic"][3] == pytest.approx(table["aic"][2])
    assert np.isnan(table["p_value"][3])


@pytest.mark.parametrize("n_marked", [1, 5, 1000])
def test_separation_withholds_the_figures_from_there_on(frame, n_marked):
    marked = frame.assign(mark=(frame["y"] == 1) & (frame["y"].cumsum() <= n_marked))
    table = ac.information_criteria(ac.Dataset(marked, "y"), "logistic", columns=["a", "mark", "b"])
    assert table["bic"].isna().tolist() == [False, False, True, True]
    assert "separation" in table["note"][2]
    assert table["bic_posterior"].sum() == pytest.approx(1)


def test_an_extreme_row_is_not_separation(frame):
    frame.loc[frame["y"].idxmax(), "a"] = 60
    assert ac.information_criteria(ac.Dataset(frame, "y"), "logistic")["aic"].notna().all()


def test_an_exact_fit_has_no_likelihood(frame):
    table = ac.information_criteria(ac.Dataset(frame.assign(y=frame["a"] + 2 * frame["b"]), "y"), "linear")
    assert table["note"].str.contains("exactly").tolist() == [False, False, True]


@pytest.mark.parametrize(
    ("model", "roles", "reason"),
    [
        ("ridge", {}, "shrinks"),
        ("tree", {}, "likelihood"),
        (ac.Model("logistic", params={"C": 0.1}), {}, "likelihood"),
        ("logistic", {"weight": "extra"}, "weights"),
        ("logistic", {"group": "extra"}, "independent"),
    ],
)
def test_without_a_likelihood_the_reason_is_given(frame, model, roles, reason):
    data = ac.Dataset(frame.assign(extra=1 + frame.index % 20), "y", **roles)
    with pytest.raises(ac.InputError, match=reason):
        ac.information_criteria(data, model)
