import io
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import assess_core as ac
from assess_core.data.psi import psi
from assess_core.data.source import Source

PREDICTORS = ["income", "debt", "job", "noise"]


def scorer(data, model="logistic", decisions=None, source=None):
    result = ac.assess(data, [model], ac.KFold(5), runtime=ac.Runtime(workers=1))
    study = ac.Study(result, decisions, source=source)

    def score(new):
        content = new if isinstance(new, bytes) else new.to_csv(index=False).encode()
        return study.score(io.BytesIO(content), name="new.csv")

    score.study = study
    return score


def alarms(scored):
    return {finding.code: finding for finding in scored.findings if finding.severity != "info"}


@pytest.fixture(scope="module")
def score(loans, dataset):
    return scorer(dataset(frame=loans(600, 0)), decisions={"rule": "costs", "miss_cost": 5})


@pytest.fixture
def new(loans):
    return loans(400, 1)[PREDICTORS]


def test_a_like_file_is_called_by_the_studys_cut_off_without_alarm(score, new):
    scored = score(new)
    assert (scored.added, scored.promise, alarms(scored)) == (
        ("probability_yes", "call", "remarks"),
        None,
        {},
    )
    chances = score.study.final.pipeline.predict_proba(new)[:, 1]
    np.testing.assert_allclose(scored.frame["probability_yes"], chances)
    assert score.study.decision.threshold < 0.3
    assert list(scored.frame["call"] == "yes") == list(chances >= score.study.decision.threshold)


def test_reordered_and_extra_columns_are_matched_by_name(score, new):
    other = new.iloc[:, ::-1].assign(account=[f"{n:05}" for n in range(400)], call="earlier")
    scored = score(other.rename(columns={"income": "INCOME"}))
    assert list(scored.frame["probability_yes"]) == list(score(new).frame["probability_yes"])
    assert scored.frame.loc[7, ["account", "call"]].tolist() == ["00007", "earlier"]
    assert "new_call" in scored.added


def test_an_absent_predictor_is_refused_by_name(score, new):
    with pytest.raises(ac.InputError, match=r"lacks 'income', which logistic needs\. If 'incomes' is"):
        score(new.rename(columns={"income": "incomes"}))
    with pytest.raises(ac.InputError, match=r"income.*holds no numbers"):
        score(new.assign(income="high"))


@pytest.mark.parametrize(
    ("factor", "rows", "word"), [(1000, 400, "larger"), (0.001, 400, "smaller"), (1000, 2, "larger")]
)
def test_other_units_are_flagged(factor, rows, word, score, new):
    scored = score(new.assign(income=new["income"] * factor).head(rows))
    assert alarms(scored)["other_units"].columns == ("income",)
    assert f"times {word}" in scored.findings[0].message and len(scored.frame) == rows


def test_categories_in_another_case_are_matched(score, new):
    scored = score(new.assign(job=new["job"].str.upper()))
    assert list(scored.frame["probability_yes"]) == list(score(new).frame["probability_yes"])
    assert alarms(scored) == {} and scored.findings[0].code == "category_spelling"


def test_missing_and_odd_values_lose_no_row_and_keep_the_order(score, new):
    new = new.assign(number=range(400), income=new["income"].astype(object))
    new.loc[[0, 5, 399], PREDICTORS] = None
    new.loc[7, "job"], new.loc[8, "income"] = "pilot", "unknown"
    scored = score(new)
    assert list(scored.frame["number"]) == list(range(400))
    assert scored.frame["probability_yes"].between(0, 1).all()
    assert alarms(scored)["unseen_category"].rows == (7,)
    assert scored.frame["remarks"][[5, 6, 7, 8]].tolist() == [
        "income missing; job missing; noise missing",
        "",
        "unseen category in job",
        "income missing",
    ]


def test_rows_with_no_value_at_all_come_back(score, new):
    new.loc[[0, 5, 398]] = None
    frame = score(new).frame
    assert len(frame) == 400 and list(np.flatnonzero(frame["job"].isna())) == [0, 5, 398]
    new.loc[399] = None
    assert any("2 wholly empty rows" in finding.message for finding in score(new).findings)


def test_one_row_and_an_empty_column(score, new):
    assert len(score(new.head(1)).frame) == 1
    assert "new_missing" in alarms(score(new.assign(job=None)))


def test_psi_by_hand():
    by_hand = (0.8 - 0.5) * math.log(0.8 / 0.5) + (0.2 - 0.5) * math.log(0.2 / 0.5)
    assert psi(np.array([50, 50, 0]), np.array([160, 40, 0])) == pytest.approx(by_hand)


def test_a_shift_is_flagged_and_small_like_files_are_not(score, new, loans):
    assert "debt" in alarms(score(new.assign(debt=new["debt"] + 2.5)))["drift"].columns
    small = (score.study.score(loans(30, seed)[PREDICTORS]) for seed in range(1, 21))
    assert not any("drift" in alarms(each) for each in small)


@pytest.mark.parametrize(
    "model", ["tree", ac.Model("forest", params={"n_estimators": 30})], ids=["tree", "forest"]
)
def test_a_flexible_models_own_habits_are_not_taken_for_drift(model, loans, dataset, new):
    assert "drift" not in alarms(scorer(dataset(frame=loans(600, 0)), model)(new))


def test_outcomes_are_set_against_the_promise(score, loans):
    new = loans(500, 2)
    new.loc[:9, "default"] = None
    new.loc[10, "default"] = "pending"
    scored = score(new.assign(default=new["default"].str.title()))
    rest = scored.frame.iloc[11:]
    assert scored.promise.estimate == pytest.approx(roc_auc_score(rest["default"], rest["probability_yes"]))
    assert (scored.promise.n_rows, scored.promise.standing) == (489, "consistent")
    assert "unseen_outcome" in alarms(scored)
    others = rest[rest["default"] == "No"]
    assert (
        f"specificity is {(others['call'] == 'no').mean():.0%} of {len(others)} rows" in scored.promise.text
    )
    assert score(new.assign(default=new["default"].to_numpy()[::-1])).promise.standing == "worse"
    assert "a class is absent" in score(new.assign(default="no")).promise.text


def test_the_studys_own_rows_are_no_test(score, loans):
    scored = score(loans(600, 0).head(200))
    assert scored.promise.standing == "unknown"
    assert alarms(scored)["rows_of_the_study"].message.startswith("200 rows")


def test_other_kinds_of_outcome(loans, dataset):
    new = loans(300, 3)
    numeric = scorer(dataset("loss"), "linear")(new)
    error = math.sqrt(((numeric.frame["predicted_loss"] - new["loss"]) ** 2).mean())
    assert numeric.promise.estimate == pytest.approx(error)
    classes = scorer(dataset("grade"), "lda")(new)
    chances = classes.frame[["probability_A", "probability_B", "probability_C"]]
    assert classes.promise.estimate == pytest.approx(roc_auc_score(new["grade"], chances, multi_class="ovo"))
    against = scorer(dataset("grade", positive="C"))(new)
    assert against.promise.estimate == pytest.approx(
        roc_auc_score(new["grade"] == "C", against.frame["probability_C"])
    )


def test_a_reversed_score_and_a_true_prevalence(loans, dataset, new):
    new.loc[0, "income"] = None
    reversed_score = ac.Score("income", higher_is_positive=False)
    calls = scorer(dataset(), reversed_score, {"threshold": 30})(new).frame["call"]
    assert pd.isna(calls[0]) and list(calls[1:] == "yes") == list(new["income"][1:] <= 30)
    scored = scorer(dataset(), "baseline", {"prevalence": 0.01})(new)
    np.testing.assert_allclose(scored.frame["population_probability_yes"], 0.01)


def test_a_new_file_is_read_as_the_studys_was_unless_it_plainly_differs(dataset):
    rng = np.random.default_rng(0)
    lines = [
        f"{amount // 1000}.{amount % 1000:03};{amount % 3 + 7:02};{amount},5"
        for amount in rng.integers(1000, 9000, 60)
    ]
    table = ac.read_table(io.BytesIO("\n".join(["amount;code;loss", *lines]).encode()), thousands=".")
    score = scorer(dataset("loss", table.frame), "linear", source=Source("old.csv", table.options))
    for content in (b"amount;code\n2.500;07\n3.000;08\n", b"amount,code\n2500.0,7\n3000.0,8\n"):
        scored = score(content)
        np.testing.assert_allclose(scored.frame["predicted_loss"], [2500.5, 3000.5])
        assert alarms(scored) == {}


@pytest.mark.parametrize(("column", "value"), [("income", np.nan), ("job", "pilot"), ("job", None)])
def test_a_certainty_that_rests_on_a_few_rows_of_one_class_is_flagged(loans, dataset, new, column, value):
    frame = loans(240, 0)
    frame.loc[frame.index[frame["default"] == "no"][:3], column] = value
    new.loc[[4, 9], column] = value
    scored = scorer(dataset(frame=frame))(new)
    assert alarms(scored)["false_certainty"].rows == (4, 9)
    assert "study's 3 such rows" in alarms(scored)["false_certainty"].message
    assert list(np.flatnonzero(scored.frame["remarks"].str.contains("too certain"))) == [4, 9]
    assert "false_certainty" not in alarms(scorer(dataset(frame=frame), "ridge")(new))


def test_a_totals_row_is_not_scored_as_a_case(score, new):
    totals = {"job": "Total", **new.drop(columns="job").sum().round(3)}
    scored = score(pd.concat([new, pd.DataFrame([totals])])[["job", "income", "debt", "noise"]])
    assert len(scored.frame) == len(new)
    assert any("total" in finding.message.lower() for finding in scored.findings)


def test_a_spelling_that_could_be_merged_finds_its_category_whatever_the_other_rows(score, new):
    respelt = score(new.replace({"manual": "Manual."}))
    assert alarms(respelt) == {}
    assert respelt.frame["probability_yes"].equals(score(new).frame["probability_yes"])
