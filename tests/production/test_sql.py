"""The SQL gives what a scored file gives, in real databases."""

import re
from functools import cache
from itertools import cycle, product

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import assess_core as ac
from assess_app.command import main
from assess_core.study.sql import DIALECTS
from tests.simulated import ONE_CORE, flights

AGE, KIND, SHOP = 'age "at entry"', "kind'); DROP TABLE cases; --", "shop\nnumber %s :x"
LABELS = ["O'Brien", 'say "hi"', "back\\slash", "Zoë; --", "plain"]


def table(kind, seed, n_rows=500):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {
            "id": np.arange(n_rows) + 1,
            AGE: rng.integers(18, 80, n_rows).astype(float),
            "income": rng.lognormal(3, 0.6, n_rows).round(2),
            "tiny": 1e9 + rng.integers(0, 50, n_rows) / 8,
            "member": rng.random(n_rows) < 0.4,
            "code": rng.choice([1, 2, 3], n_rows),
            KIND: rng.choice(LABELS, n_rows),
            SHOP: [f"shop {each}" for each in rng.zipf(1.3, n_rows) % 70],
        }
    )
    signal = (frame[AGE] - 50) / 20 + np.sin(frame["income"] / 10) + 1.5 * (frame[KIND] == LABELS[0])
    signal += (frame["tiny"] - 1e9) / 4 + frame["member"] + 0.5 * (frame["code"] == 2) - 1.5
    noisy = signal + rng.logistic(size=n_rows)
    if kind in ("times", "competing"):
        ends = np.column_stack([rng.exponential(300 / np.exp(signal / 2)), rng.uniform(50, 900, n_rows)])
        ends = np.column_stack([ends, rng.exponential(900, n_rows)]) if kind == "competing" else ends
        frame["days"], frame["y"] = ends.min(axis=1).round(1), np.array([1, 0, 2])[ends.argmin(axis=1)]
    elif kind == "count":
        frame["years"] = rng.uniform(0.2, 2, n_rows).round(2)
        frame["y"] = rng.poisson(frame["years"] * expit(signal))
    else:
        grades = np.array(["it's low", "mid", "high"])[np.digitize(noisy, [-0.7, 1])]
        outcomes = {"binary": np.where(noisy > 0, "didn't pay", "paid"), "number": np.exp(noisy / 4)}
        frame["y"] = outcomes.get(kind, grades)
    frame.loc[rng.random(n_rows) < 0.1, "income"] = np.nan
    frame.loc[rng.random(n_rows) < 0.05, AGE] = -999
    frame.loc[rng.random(n_rows) < 0.05, KIND] = rng.choice([None, "plian"])
    return frame


ROLES = {
    "binary": {"positive": "didn't pay"},
    "grades": {"order": ["it's low", "mid", "high"]},
    "count": {"exposure": "years"},
    "times": {"horizon": {"days": 300}},
    "competing": {"horizon": {"days": 300}, "positive": 1, "censored": 0},
}
MENDS = {"missing": {AGE: [-999]}, "divide": {"income": 7}, "merge": {KIND: {"plian": "plain"}}}
LIGHTGBM = ac.Model("lightgbm", params={"n_estimators": 12})
IN_EVERY_DATABASE = [
    ("binary", "points", {}),
    ("binary", LIGHTGBM, {"threshold": 0.3, "prevalence": 0.1, "recalibrate": "slope"}),
    ("classes", "ridge", {"costs": {"high": {"mid": 4}}, "event": "mid"}),
    ("number", ac.Model("additive", log_outcome=True), {"recalibrate": "slope"}),
    ("count", "baseline", {}),
    ("competing", "ridge", {}),
]
"""Between them they use every function and type in which the databases differ."""
IN_ONE_DATABASE = [
    *(("binary", key, {}) for key in ("baseline", "logistic", "lda", "lasso", "pls", "additive", "tree")),
    ("binary", ac.Model("logistic", params={"degree": 3, "principal_components": 8}, select=9), {}),
    ("binary", ac.Model("logistic", params={"forward_steps": 4}), {"rule": "youden", "prevalence": 0.05}),
    ("binary", ac.Model("forest", params={"n_estimators": 3}), {}),
    *(("classes", key, {}) for key in ("lasso", "tree", "additive", LIGHTGBM)),
    ("grades", "proportional_odds", {"threshold": 0.4, "event": "mid", "recalibrate": "intercept"}),
    *(("number", key, {}) for key in ("linear", "lasso", "pls", "tree", LIGHTGBM)),
    *(("count", key, {}) for key in ("tweedie", "additive", "tree", LIGHTGBM)),
    ("count", "poisson", {"recalibrate": "slope"}),
    *(("times", key, {}) for key in ("cox", "additive", LIGHTGBM, "points")),
    ("competing", LIGHTGBM, {}),
]
CASES = [*IN_EVERY_DATABASE, *IN_ONE_DATABASE]
RUNS = [
    *product(range(len(IN_EVERY_DATABASE)), DIALECTS),
    *zip(range(len(IN_EVERY_DATABASE), len(CASES)), cycle(DIALECTS)),
]


def study_of(data, *models):
    return ac.Study(ac.assess(data, models, ac.Holdout(), runtime=ONE_CORE))


@cache
def data_of(kind):
    mends = MENDS | {"types": {"code": "category"}}
    return ac.Dataset(table(kind, 0), "y", identifier="id", as_is=True, **mends, **ROLES.get(kind, {}))


@cache
def query_for(study, dialect):
    return study.sql(dialect)


@cache
def study_and_rows(number):
    """With new rows that hold blanks, unseen and misspelt labels, and values on and beside each split."""
    kind, model, decisions = CASES[number]
    study = study_of(data_of(kind), model).decide(**decisions)
    study = study.validate(table(kind, 100 + number)) if "recalibrate" in decisions else study
    rows, rng = table(kind, 200 + number, 300).drop(columns="y"), np.random.default_rng(number)
    odd = {
        KIND: ["never seen", " plain\t", "PLAIN", "NA", "", None, "o'brien"],
        SHOP: ["shop 999", None],
        "code": [7],
        "tiny": [np.nan, 1e9 + 40],
        "years": [0.0, np.nan],
    }
    for name, values in odd.items():
        if name in rows:
            rows.loc[rng.choice(300, 40), name] = (
                pd.Series(values).sample(40, replace=True, random_state=rng).array
            )
    query = query_for(study, next(dialect for case, dialect in RUNS if case == number))
    for name, stem, factor in ((AGE, "age_at_entry", 1), ("tiny", "tiny", 1), ("income", "income", 7)):
        cuts = np.array(re.findall(rf'"{stem}(?:_2)?" [<>]=? ([\d.]+)', query), float)
        if len(cuts):
            near = np.concatenate([cuts, np.nextafter(cuts, 0), np.nextafter(cuts, np.inf), cuts.round(1)])
            rows.loc[rng.choice(300, 150), name] = factor * rng.choice(near, 150)
    return study, rows, study.score(rows)


def assert_alike(found, scored):
    found = found.sort_values("id", ignore_index=True)
    expected = scored.frame[["id", *(name for name in scored.added if name != "remarks")]]
    assert sorted(found.columns) == sorted(expected.columns)
    for name, column in expected.items():
        if column.dtype.kind in "fi":
            np.testing.assert_allclose(
                found[name].astype(float), column.astype(float), 1e-9, 1e-9, err_msg=name
            )
        else:
            assert found[name].tolist() == column.tolist(), name


@pytest.mark.parametrize(("number", "database"), RUNS, indirect=["database"])
def test_the_query_gives_the_scored_files_columns(number, database):
    (dialect, run), (study, rows, scored) = database, study_and_rows(number)
    assert_alike(run(rows, query_for(study, dialect)), scored)


@cache
def wide_study():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, 200))).add_prefix("x").mask(rng.random((300, 200)) < 0.02)
    frame = frame.assign(id=np.arange(300), y=frame.sum(axis=1))
    # The most leaves that the default gives to any table. The other settings grow them quickly on few rows.
    model = ac.Model("lightgbm", params={"num_leaves": 63, "min_child_samples": 1, "max_bin": 4})
    study = study_of(ac.Dataset(frame, "y", identifier="id", as_is=True), model)
    return study, frame.head(50), study.score(frame.head(50))


def test_a_lightgbm_of_200_columns_stays_within_each_databases_limits(database):
    (dialect, run), (study, rows, scored) = database, wide_study()
    query = study.sql(dialect)
    assert query.count("WHEN") > 62 * study.candidate.settings["n_estimators"] and '"x199"' in query
    assert_alike(run(rows, query), scored)


@cache
def with_dates_and_words_among_numbers():
    frame = table("binary", 0)[["id", AGE, "y"]]
    frame["joined"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(frame[AGE].abs() * 9 + frame["id"], "D")
    frame["dose"] = (frame["id"] % 37).astype("str").mask(frame["id"] % 11 == 0, "unknown")
    mends = {"missing": {"dose": ["unknown"]}, "types": {"dose": "number"}}
    study = study_of(ac.Dataset(frame, "y", identifier="id", keep=["joined"], as_is=True, **mends), "ridge")
    return study, frame, study.score(frame)


def test_dates_and_numbers_among_words_are_read_as_in_the_study(database):
    (dialect, run), (study, rows, scored) = database, with_dates_and_words_among_numbers()
    assert_alike(run(rows, study.sql(dialect)), scored)


@cache
def with_parts_of_dates(key):
    frame = flights(400, first="1969-03-01")
    frame.loc[:3, "departs"] = pd.to_datetime(
        ["1969-12-31 23:59:59", "1970-01-01 07:00:00", None, "1972-02-29 00:00:00"]
    )
    data = ac.Dataset(frame, "late", exclude=["remark"], identifier="id")
    study = study_of(data, LIGHTGBM if key == "lightgbm" else key)
    return study, frame, study.score(frame)


@pytest.mark.parametrize("key", ["ridge", "lightgbm"])
def test_the_parts_of_dates_and_their_gaps_are_worked_out(database, key):
    (dialect, run), (study, rows, scored) = database, with_parts_of_dates(key)
    assert len(study.data.parts) > 4
    assert_alike(run(rows, study.sql(dialect)), scored)


@pytest.mark.parametrize("database", ["sqlite"], indirect=True)
def test_a_model_that_weighs_words_is_refused_but_a_card_leaves_them_out(database):
    frame = flights(300)
    study = study_of(ac.Dataset(frame, "late", identifier="id"), "ridge", "points")
    with pytest.raises(ac.InputError, match=r"weighs the words of 'remark'.* can be is points"):
        study.decide(model="ridge").sql()
    card = study.decide(model="points")
    assert_alike(database[1](frame, card.sql(database[0])), card.score(frame))


def test_text_among_numbers_and_an_absent_column_are_errors_and_never_zero(database):
    (dialect, run), (study, rows, _) = database, study_and_rows(2)
    with pytest.raises(Exception, match=r"12 pounds"):
        run(rows.assign(income="12 pounds"), query_for(study, dialect))
    with pytest.raises(Exception, match="income"):
        run(rows.drop(columns="income"), query_for(study, dialect))


def test_a_model_that_cannot_be_written_is_refused_with_the_best_that_can():
    study = ac.Study(ac.assess(ac.example("heart"), ["knn", "tree", "ridge"], ac.KFold(3))).decide(
        model="knn"
    )
    with pytest.raises(
        ac.InputError, match=r"knn cannot be written in SQL: .* can be is ridge, whose AUC is 0\.9"
    ):
        study.sql()
    with pytest.raises(ac.InputError, match="postgresql"):
        study.decide(model="ridge").sql("postgres")


def test_the_command_writes_the_query_of_a_run_or_a_saved_study(tmp_path, capsys):
    table("binary", 0, 100)[[AGE, "income", "y"]].to_csv(source := tmp_path / "t.csv", index=False)
    saved, first, second = (str(tmp_path / name) for name in ("s.assess", "a.sql", "b.sql"))
    run, how = ["run", str(source), "--outcome", "y", "--models"], ["--dialect", "duckdb", "--table", "a.b"]
    assert main([*run, "knn", "--sql", first]) == 2 and "cannot be written" in capsys.readouterr().err
    assert main([*run, "ridge", "--sql", first, "--save", saved, *how]) == 0
    assert main(["report", saved, "--sql", second, *how]) == 0
    query = (tmp_path / "a.sql").read_text()
    assert query == (tmp_path / "b.sql").read_text() == ac.load_study(saved).sql("duckdb", "a.b")
    assert 'FROM "a"."b"' in query


@cache
def with_labels_like_truths_and_numbers():
    typed = table("binary", 0)[["id", "member", "code", "y"]]
    frame = typed.assign(
        member=np.where(typed["member"], "Yes", "No"), code="0" + typed["code"].astype("str")
    )
    study = study_of(ac.Dataset(frame, "y", identifier="id", as_is=True), "ridge")
    return study, typed, study.score(frame)


def test_labels_that_a_database_has_typed_as_truths_or_numbers_are_still_known(database):
    (dialect, run), (study, typed, scored) = database, with_labels_like_truths_and_numbers()
    assert_alike(run(typed, study.sql(dialect)), scored)


def test_the_query_overwrites_no_column_of_the_users_whatever_its_case():
    study, *_ = with_labels_like_truths_and_numbers()
    assert 'AS "new_call"' in study.sql(keep=["id", "Call"])
