"""A row has one prediction: in the study, in a scored file, and from the downloaded model."""

import ast
import io
import json
import pickle
import subprocess
import sys
import unicodedata
from collections import Counter
from dataclasses import replace

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import OneHotEncoder
from sklearn.svm import LinearSVC

import assess_core as ac
from assess_core import Study, portable
from assess_core.data.source import Source
from assess_core.models.candidates import as_candidates
from assess_core.study.script import usage
from tests.simulated import ONE_CORE, run
from tests.study.conftest import simulated_loans

WITHOUT_THE_PRODUCT = """
import json, os, pathlib, pickle, sys

class Absent:
    def find_spec(self, name, *_):
        if name.partition(".")[0] in ("assess_core", "pyarrow"):
            raise ModuleNotFoundError(name)

sys.meta_path.insert(0, Absent())
import numpy as np
found = {}
for snippet in pathlib.Path().resolve().glob("*/usage.py"):
    os.chdir(snippet.parent)
    exec(snippet.read_text("utf-8"), names := {})
    saved_again = pickle.loads(pickle.dumps(names["model"]))
    calls = saved_again.predict(names["frame"])
    found[snippet.parent.name] = np.asarray(names["predicted"]).tolist(), calls.tolist()
print(json.dumps(found))
"""
MODELS = [
    "ridge",
    "tree",
    "additive",
    ac.Model("lightgbm", params={"n_estimators": 20}),
    ac.Model("xgboost", params={"n_estimators": 10}),
    ac.Model("lightgbm", params={"n_estimators": 20}, preprocess=False),
    ac.Model("ridge", select=6),
]
MENDS = {
    "divide": {"months": 12},
    "missing": {"months": [-1], "town": ["unknown"], "dose": ["n.d."]},
    "merge": {"town": {"Genève": "Zürich"}, "code": {"07": "other"}},
    "types": {"dose": "number", "rooms": "category", "stamp": "date"},
    "part": {"batch": -1},
}


def study_of(data, model, source=None, scheme=None, **decisions):
    result = ac.assess(data, [model], scheme or ac.Holdout(), runtime=ONE_CORE)
    return Study(result, decisions, source=source, runtime=ONE_CORE)


def messy_table(rng, is_european, n=90):
    """The cells as someone wrote them, and the values that they stand for."""

    def written(numbers, pattern):
        marks = str.maketrans(".,", ",." if is_european else ".,")
        return pd.Series([pattern.format(number).translate(marks) for number in numbers])

    def some(share):
        return pd.Series(rng.random(n) < share)

    clean = pd.DataFrame(
        {
            "rate": rng.integers(1, 400, n) / 1000,
            "price": rng.integers(100, 900_000, n) / 100,
            "months": rng.choice([-1, 6, 12, 18, 48], n),
            "size": pd.Series(rng.normal(5, 1, n).round(2)).mask(some(0.1)),
            "dose": pd.Series(rng.integers(1000, 9000, n) / 100).mask(some(0.1)),
            "rooms": rng.integers(1, 4, n),
            "town": pd.Series(rng.choice(["Zürich", "Genève", "None", "unknown"], n)).mask(some(0.1)),
            "code": rng.choice(["007", "07", "012"], n),
            "member": some(0.5),
            "shop": [f"s{shop}" for shop in rng.integers(30, size=n)],
            "opened": pd.Timestamp("2021-01-01") + pd.to_timedelta(rng.integers(700, size=n), "D"),
            "stamp": 20240101 + rng.integers(28, size=n),
            "batch": [f"{line}_{row}" for row, line in enumerate(rng.choice(["é_1", "b_2", "b_3"], n))],
        }
    )
    cells = clean.assign(
        rate=written(clean["rate"], "{:.1%}"),
        price=written(clean["price"], "{:,.2f} €" if is_european else "${:,.2f}"),
        size=written(clean["size"], "{}").replace("nan", "?"),
        dose=written(clean["dose"], "{}").replace("nan", "n.d."),
        town=(" " + clean["town"].str.normalize("NFD") + "\xa0").fillna("N/A"),
        member=clean["member"].map({True: "TRUE", False: "false"}),
        opened=clean["opened"].dt.strftime("%d/%m/%Y" if is_european else "%m/%d/%Y"),
        batch=clean["batch"].str.normalize("NFD"),
    )
    signal = 5 * clean["rate"] + clean["months"] / 20 + (clean["town"] == "Zürich") + rng.normal(size=n)
    signal += clean["shop"].str[1:].astype(int) / 8
    return cells, clean, signal


def test_fitted_scored_and_downloaded_predictions_are_equal(tmp_path):
    expected = {}
    for seed in range(len(MODELS)):
        rng, is_european, n_classes = np.random.default_rng(seed), seed % 2, (0, 2, 3)[seed % 3]
        cells, clean, signal = messy_table(rng, is_european)
        y = pd.qcut(signal, n_classes, list("abc"[:n_classes])).astype(str) if n_classes else signal.round(2)
        (folder := tmp_path / str(seed)).mkdir()
        file, marks = folder / "new.csv", {"sep": ";", "decimal": ","} if is_european else {}
        cells.assign(y=y).to_csv(file, index=False, **marks)
        table = ac.read_table(file)
        for name in ("rate", "price", "size", "town", "opened"):
            pd.testing.assert_series_equal(table.frame[name], clean[name], check_dtype=False)
        mends = {kind: given for kind, given in MENDS.items() if rng.random() < 0.7}
        model = MODELS[seed]
        dates = [] if getattr(model, "takes_raw_columns", False) else ["opened", "stamp"]
        data = ac.Dataset(table.frame, "y", keep=dates, **mends)
        study = study_of(
            data, model, Source.of("new.csv", table), **({"threshold": 0.3} if n_classes == 2 else {})
        )
        # A few rows, which are too few to show by themselves how the file writes its numbers and dates.
        rows = np.flatnonzero(clean["opened"].dt.day <= 12)[: rng.integers(1, 30)]
        cells.iloc[rows].to_csv(file, index=False, **marks)
        scored = study.score(file).frame
        values = scored.filter(regex="^probability_" if n_classes else "^predicted_").to_numpy()
        fitted = study.result.predictions[study.model].apparent[rows]
        is_fast = study.candidate.key == "ridge" and not study.candidate.select
        np.testing.assert_allclose(values.ravel(), fitted.ravel(), rtol=0, atol=1e-6 if is_fast else 1e-9)
        (folder / "usage.py").write_text(usage(study), "utf-8")
        (folder / "new_model.pkl").write_bytes(pickle.dumps(study.final_model()))
        calls = scored["call" if n_classes == 2 else "predicted_y"]
        expected[folder.name] = values, calls.map(data.classes.index) if n_classes else calls
    done = subprocess.run(
        [sys.executable, "-c", WITHOUT_THE_PRODUCT], cwd=tmp_path, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    downloaded = json.loads(done.stdout)
    for seed, both in expected.items():
        for theirs, ours in zip(downloaded[seed], both, strict=True):
            np.testing.assert_allclose(np.ravel(theirs), np.ravel(ours), rtol=0, atol=1e-9, err_msg=seed)


def test_the_carried_modules_share_no_name():
    statements = ast.parse(portable._source()).body
    names = [each.name for each in statements if isinstance(each, ast.FunctionDef | ast.ClassDef)]
    targets = [target for each in statements if isinstance(each, ast.Assign) for target in each.targets]
    names += [part.id for target in targets for part in ast.walk(target) if isinstance(part, ast.Name)]
    assert [name for name, count in Counter(names).items() if count > 1] == []


def test_a_divided_column_is_divided_once():
    credit = ac.example("credit").frame
    rows, calls = credit.drop(columns="credit_risk"), []
    for divide in ({}, {"duration_months": 12}):
        study = study_of(ac.Dataset(credit, "credit_risk", "bad", divide=divide), MODELS[3])
        calls.append(study.score(rows).frame["call"])
        assert list(calls[-1] == "bad") == list(study.final_model().predict(rows) == 1)
    assert calls[0].equals(calls[1])


@pytest.fixture(scope="module")
def loans():
    frame = simulated_loans(240, 0).replace({"manual": "métallo"})
    return frame.assign(opened=pd.Timestamp("2024-01-01") + pd.to_timedelta(frame.index, "D"))


@pytest.fixture(scope="module")
def linear(loans):
    frame = loans[["income", "job", "opened", "loss"]]
    return study_of(ac.Dataset(frame, "loss", exclude=["weekday of opened"], keep=["opened"]), "linear")


@pytest.mark.parametrize(
    ("column", "written", "meant"),
    [
        ("job", " manager", "manager"),
        ("job", "MANAGER.", "manager"),
        ("job", unicodedata.normalize("NFD", "métallo"), "métallo"),
        ("job", "?", "clerk"),
        ("income", "12%", 0.12),
        ("income", "$5", 5),
        ("income", "(5)", -5),
        ("income", "?", np.nan),
        ("opened", "13/02/2024", pd.Timestamp("2024-02-13")),
        ("opened", "3 Feb 2024", pd.Timestamp("2024-02-03")),
        ("opened", "2024-02-03T01:00:00+01:00", pd.Timestamp("2024-02-03")),
    ],
)
def test_a_cell_means_the_same_everywhere(linear, loans, column, written, meant):
    def design(frame):
        days = (frame["opened"] - loans["opened"][0]).dt.days
        income = frame["income"].fillna(loans["income"].mean())
        return np.column_stack([income, days, frame["job"] == "manager", frame["job"] == "métallo"])

    expected = (
        LinearRegression()
        .fit(design(loans), loans["loss"])
        .predict(design(loans[:1].assign(**{column: meant})))
    )
    row = loans.loc[:0, ["income", "job", "opened"]].assign(**{column: written})
    for source in (row, io.BytesIO(row.to_csv(index=False).encode())):
        np.testing.assert_allclose(linear.score(source).frame["predicted_loss"], expected)
    np.testing.assert_allclose(linear.final_model().predict(row), expected)


@pytest.mark.parametrize(
    ("column", "written", "message"),
    [
        ("income", "high", "'income' should hold numbers, but holds 'high'"),
        ("income", "1,234", "'income' should hold numbers"),
        ("opened", "soon", "'opened' should hold dates"),
        ("opened", "03/04/2024", "In 'opened', the day or the month could come first"),
    ],
)
def test_the_download_names_a_column_that_it_cannot_read(linear, loans, column, written, message):
    model = pickle.loads(pickle.dumps(linear.final_model()))
    rows = loans[:2].astype(str)
    rows.loc[0, column] = written
    with pytest.raises(ValueError, match=message):
        model.predict(rows)
    with pytest.raises(ValueError, match=f"lacks '{column}'"):
        model.predict(rows.drop(columns=column))


def test_the_download_warns_of_a_category_that_it_never_saw(linear, loans):
    rows = loans[:2].assign(job="pilot")
    with pytest.warns(UserWarning, match="'job' holds 'pilot'"):
        predicted = linear.final_model().predict(rows)
    np.testing.assert_allclose(predicted, linear.score(rows).frame["predicted_loss"])


def test_labels_that_reading_would_change_keep_their_own_level(loans):
    frame = loans[["job", "loss"]].replace({"clerk": "?", "manager": "métallo "})
    scored = study_of(ac.Dataset(frame, "loss", as_is=True), "linear").score(
        io.BytesIO(frame.to_csv(index=False).encode())
    )
    np.testing.assert_allclose(scored.frame["predicted_loss"], frame.groupby("job")["loss"].transform("mean"))


@pytest.mark.parametrize(
    ("column", "mends"),
    [
        (pd.array([1, 2, None], "Int64"), {"missing": {"x": [2]}}),
        (pd.array([True, False, None], "boolean"), {}),
        ([True, False, None], {}),
        ([True, False, False], {"merge": {"x": {True: "member"}}}),
        ([1.5, 2, 3], {"merge": {"x": {3: "many"}}}),
        ([1.5, np.inf, 3], {"divide": {"x": 4}}),
        (["1.234,5", "2.000", "7"], {"types": {"x": "number"}, "divide": {"x": 4}}),
        (["13/01/2024", "02/03/2024", "never"], {"types": {"x": "date"}}),
        (pd.date_range("2024", periods=3), {"types": {"x": "category"}}),
        (
            pd.date_range("2024", periods=3, tz="Asia/Tokyo"),
            {"missing": {"x": ["2024-01-02 00:00:00+09:00"]}},
        ),
        (pd.to_timedelta([1, 2, 3], "h"), {}),
        (pd.Categorical(["low", "mid", None]), {"merge": {"x": {"low": "least"}}}),
    ],
)
def test_a_row_alone_gets_its_fitted_prediction_whatever_its_type(column, mends):
    frame = pd.DataFrame({"x": column, "y": [1.5, 7.5, 3.5]}).iloc[[0, 1, 2] * 20]
    frame["y"] += np.linspace(0, 1, 60)
    study = study_of(ac.Dataset(frame, "y", keep=["x"], **mends), "tree")
    model = study.final_model()
    for place, fitted in enumerate(study.result.predictions["tree"].apparent[:3]):
        row = frame[["x"]].iloc[[place]].assign(ticket=7)  # A wholly blank row would be dropped.
        as_text = pd.read_csv(io.StringIO(row.to_csv()), dtype=str)
        assert study.score(row).frame["predicted_y"].item() == fitted
        assert study.score(io.BytesIO(row.to_csv().encode())).frame["predicted_y"].item() == fitted
        assert model.predict(row).item() == model.predict(as_text).item() == fitted


def test_an_estimator_of_raw_columns_gets_the_types_that_it_was_fitted_on(loans):
    frame = pd.DataFrame({"band": pd.Categorical(loans["income"] // 20), "loss": loans["loss"]})
    own = make_pipeline(make_column_transformer((OneHotEncoder(handle_unknown="ignore"), ["band"])), Ridge())
    study, expected = study_of(ac.Dataset(frame, "loss"), own), own.fit(frame, frame["loss"]).predict(frame)
    np.testing.assert_allclose(study.score(frame).frame["predicted_loss"], expected)
    np.testing.assert_allclose(study.final_model().predict(frame.astype(str)), expected)


@pytest.mark.parametrize("ending", ["xlsx", "parquet"])
def test_the_snippet_reads_the_kind_of_file_that_the_study_came_from(loans, ending, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = loans[["income", "debt", "job", "opened", "loss"]]
    frame.to_parquet("new.parquet")
    frame.astype({"debt": object}).fillna("?").to_excel("new.xlsx", index=False)
    table = ac.read_table(f"new.{ending}")
    study = study_of(
        ac.Dataset(table.frame, "loss", keep=["opened"]), "tree", Source.of(f"new.{ending}", table)
    )
    (tmp_path / "new_model.pkl").write_bytes(pickle.dumps(study.final_model()))
    exec(usage(study), names := {})
    np.testing.assert_array_equal(names["predicted"], study.result.predictions["tree"].apparent)


@pytest.mark.parametrize("n_makes", [3, 70])
def test_a_blank_in_a_column_that_had_none_is_a_typical_value(n_makes):
    auto = ac.example("auto").frame[["weight", "year", "mpg"]]
    # The commonest make is neither the first nor the last.
    auto["make"] = [f"m{row % n_makes if row % 4 == 0 else 1}" for row in range(len(auto))]
    rest, new = auto[20:], auto[:20]
    blank = pd.concat([new[:10].assign(weight=np.nan), new[10:].assign(make=None)]).astype({"make": "str"})
    typical = blank.fillna({"weight": rest["weight"].mean(), "make": "m1"})
    candidates = as_candidates(["linear", "knn", *MODELS])
    models = [replace(model, name=f"{model.name} {place}") for place, model in enumerate(candidates)]
    with_blanks, filled_in, whole = (
        run(ac.Dataset(rest, "mpg", test=test), models, ac.Holdout() if test is None else ac.TestFile())
        for test in (blank, typical, None)
    )
    for name in whole.names:
        found, expected = (result.predictions[name].test for result in (with_blanks, filled_in))
        np.testing.assert_allclose(found, expected, atol=1e-6, err_msg=name)
        study = Study(whole, {"model": name}, runtime=ONE_CORE)
        scored, model = study.score(blank.drop(columns="mpg")).frame, study.final_model()
        for predicted in (scored["predicted_mpg"], model.predict(blank)):
            np.testing.assert_allclose(predicted, model.predict(typical), atol=1e-9, err_msg=name)


@pytest.mark.parametrize(
    ("outcome", "model", "decisions", "column"),
    [
        ("default", "logistic", {"rule": "costs", "miss_cost": 5}, "call"),
        ("default", "tree", {"rule": "youden"}, "call"),
        ("default", LinearSVC(), {"threshold": -0.4}, "call"),
        ("grade", "lda", {"costs": [("C", "A", 9), ("C", "B", 9)]}, "decision"),
    ],
)
def test_predict_makes_the_scored_files_calls(loans, outcome, model, decisions, column, tmp_path):
    frame = loans[["income", "debt", "job", outcome]]
    study = study_of(ac.Dataset(frame, outcome), model, **decisions)
    joblib.dump(study.final_model(), tmp_path / "model")
    calls = list(study.score(frame.drop(columns=outcome)).frame[column])
    for each in (study.final_model(), joblib.load(tmp_path / "model")):
        assert isinstance(each, Pipeline)
        assert [each.class_names_[at] for at in each.predict(frame)] == calls
        assert (each.predict(frame) != each[-1].predict(each[:-1].transform(frame))).any()


def test_predict_flags_one_of_several_classes_at_its_cut_off(loans):
    frame = loans[["income", "job", "grade"]]
    study = study_of(ac.Dataset(frame, "grade"), "lda", event="C", threshold=0.1)
    scored, model = study.score(frame).frame, study.final_model()
    others = np.where(scored["probability_A"] >= scored["probability_B"], 0, 1)
    assert list(model.predict(frame)) == list(np.where(scored["call"] == "C", 2, others))
    assert list(model[:-1].get_feature_names_out()) == ["income", "job = manager", "job = métallo"]


def test_a_two_digit_year_keeps_the_studys_century():
    years = np.arange(1925, 1985)
    frame = pd.DataFrame({"since": [f"14/03/{year % 100}" for year in years], "y": years + 0.5})
    table = ac.read_table(io.BytesIO(frame.to_csv(index=False).encode()))
    study = study_of(ac.Dataset(table.frame, "y", keep=["since"]), "linear", Source.of("old.csv", table))
    alone = frame[:2]  # By themselves they would be 2025 and 2026.
    scored = study.score(io.BytesIO(alone.to_csv(index=False).encode())).frame["predicted_y"]
    for predicted in (scored, study.final_model().predict(alone)):
        np.testing.assert_allclose(predicted, alone["y"], atol=0.01)
