"""Counts and amounts, from the reading of the column to the scored file."""

import io
import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import mean_poisson_deviance, mean_tweedie_deviance

import assess_core as ac
from assess_app.command import main
from assess_core.metrics.catalogue import METRICS
from tests.simulated import ONE_CORE, single_models
from tests.worlds import policies


def study_of(frame, *models, outcome="claims", scheme=None, **roles):
    other = {"claims": "cost", "cost": "claims"}[outcome]
    data = ac.Dataset(frame.drop(columns=other), outcome, **{"exposure": "years"} | roles)
    result = ac.assess(data, models or ["baseline", "poisson"], scheme or ac.KFold(3), runtime=ONE_CORE)
    return ac.Study(result, runtime=ONE_CORE)


@pytest.fixture(scope="module")
def book():
    return policies(2500, 0)


@pytest.fixture(scope="module")
def study(book):
    return study_of(book, "baseline", "poisson", ac.Model("poisson", name="small", columns=["b"]))


def test_the_deviances_are_scikit_learns(book, study):
    rows = study.result.held_out_predictions("poisson")
    assert (rows["observed"] == book["claims"][rows["row"]].to_numpy()).all()
    found = study.result.summary()["estimate"]["poisson"]
    assert found == pytest.approx(mean_poisson_deviance(rows["observed"], rows["predicted"]))
    result = study_of(book, "tweedie", outcome="cost").result
    rows = result.held_out_predictions("tweedie")
    years = book["years"][rows["row"]].to_numpy()
    for power in (None, 1.2):
        of_rates = mean_tweedie_deviance(
            rows["observed"] / years, rows["predicted"] / years, sample_weight=years, power=power or 1.5
        )
        assert result.summary(power=power)["estimate"].item() == pytest.approx(of_rates * years.mean())


def test_the_gini_is_twice_the_area_under_the_diagonal_and_its_influences_are_its_slopes(book):
    result = study_of(book, scheme=ac.Holdout()).result
    rows = result.held_out_predictions("poisson").assign(
        years=lambda rows: book["years"][rows["row"]].to_numpy()
    )
    ordered = rows.iloc[(rows["predicted"] / rows["years"]).argsort()]
    x, y = (np.append(0, ordered[name].cumsum() / ordered[name].sum()) for name in ("years", "observed"))
    assert result.summary("gini")["estimate"].tolist() == pytest.approx([0, 1 - 2 * np.trapezoid(y, x)])
    sample, gini = result.runs["poisson"].held_out, METRICS["gini"]
    for row in (0, int(sample.observed.argmax())):
        nudged = sample.reweighted(1 + 1e-6 * (np.arange(len(sample)) == row))
        assert (gini(nudged) - gini(sample)) / 1e-6 == pytest.approx(
            gini.influence(sample, None)[row], rel=1e-4
        )


@pytest.mark.parametrize("outcome", ["claims", "cost"])
def test_no_model_predicts_below_zero_and_none_depends_on_the_units(book, outcome):
    frame, data = book[:700], study_of(book[:700], "baseline", outcome=outcome).data
    few = {"n_estimators": 10, "max_iter": 10}
    models = [
        ac.Model(each.key, params={name: few[name] for name in few.keys() & each.parameters.keys()})
        for each in single_models(data.target)
    ]
    in_years, in_seconds = (
        study_of(each, *models, LinearRegression(), outcome=outcome, scheme=ac.Holdout()).result
        for each in (frame, frame.assign(years=frame["years"] * 2.0**25))
    )
    assert in_years.failures.empty and in_years.summary()["estimate"].notna().all()
    for name, found in in_years.predictions.items():
        assert found.test.min() > 0, name
        np.testing.assert_allclose(in_seconds.predictions[name].test, found.test, rtol=1e-6, err_msg=name)
    with pytest.raises(ac.InputError, match="'linear' cannot predict"):
        ac.assess(data, ["linear"])


def test_a_row_is_predicted_at_its_own_exposure_everywhere(book, study, tmp_path):
    study = study.decide(model="poisson", coverage=0.9, reasons=1)
    expected, new = study.result.predictions["poisson"].apparent[:6], book[:6].drop(columns="claims")
    doubled = new.assign(years=2 * new["years"])
    study.save(tmp_path / "motor.assess")
    for each in (study, ac.load_study(tmp_path / "motor.assess")):
        np.testing.assert_allclose(each.score(doubled).frame["predicted_claims"], 2 * expected)
    model = pickle.loads(pickle.dumps(study.final_model()))
    np.testing.assert_allclose(model.predict(doubled.astype(str)), 2 * expected)
    np.testing.assert_allclose(study.contributions(doubled).sum(axis=1), 2 * expected)

    lapsed = new.assign(years=[1, 0, -1, None, 1, 1])
    scored = study.score(lapsed)
    assert scored.frame["predicted_claims"].isna().tolist() == [False, True, True, True, False, False]
    assert any("zero or less in 3 rows" in finding.message for finding in scored.findings)
    for refused, words in (
        (lapsed, "'years' is blank, zero or less in 3 rows"),
        (new[["a", "b"]], "'years'"),
    ):
        with pytest.raises(Exception, match=words):
            model.predict(refused)


def test_lift_bands_hold_equal_exposures_and_add_up_to_the_book(book, study):
    bands = study.analysis("lift").tables["bands"]
    assert bands["exposure"].tolist() == pytest.approx([0.2] * 5, abs=0.002)
    assert bands["exposure"] @ bands["observed"] == pytest.approx(book["claims"].sum() / book["years"].sum())
    assert bands["lower"].iloc[-1] > bands["upper"].iloc[0]
    ends = study.analysis("double_lift", other="small").tables["double_lift"].iloc[[0, -1]]
    assert ((ends["predicted"] - ends["observed"]).abs() < (ends["other"] - ends["observed"]).abs()).all()


def test_a_cohort_is_recalibrated_on_its_rates_whatever_its_exposures(study):
    later = policies(12_000, 1, level=1.6, slope=0.5).assign(a=lambda rows: 2 * rows["a"])
    validated = study.decide(model="poisson", recalibrate="slope").validate(later)
    assert 0.15 < validated.analysis("cohort").tables["figures"]["estimate"]["calibration_slope"] < 0.4
    corrected = validated.score(later).frame["recalibrated_claims"]
    assert corrected.sum() == pytest.approx(later["claims"].sum())


def test_other_tools_expected_counts_are_judged_and_an_impossible_one_is_named(book):
    frame = book.assign(old=0.3 * book["years"], line=book["years"] * (0.3 + 0.3 * book["a"]))
    study = study_of(frame, "poisson", ac.Predicted("old"), ac.Predicted("line")).decide(champion="old")
    assert study.result.summary("gini")["estimate"]["old"] == 0
    assert "line has no deviance, since it predicts less than zero" in study.verdict.text
    assert "double_lift" in study.analysis("champion").figures


@pytest.mark.parametrize(
    ("changes", "roles", "words"),
    [
        ({"years": 0}, {}, "'years' is zero or less in 3 rows"),
        ({"claims": -1}, {}, "'claims' is negative in 3 rows"),
        ({"claims": 0.5}, {"kind": "count"}, "not a whole number in 3 rows"),
        ({}, {"kind": "numeric"}, "only such an outcome has an exposure"),
    ],
)
def test_impossible_rows_are_refused_with_their_number(book, changes, roles, words):
    frame = book.assign(**{name: book[name].mask(book.index < 3, value) for name, value in changes.items()})
    with pytest.raises(ac.InputError, match=words):
        study_of(frame, **roles)


@pytest.mark.parametrize(
    ("outcome", "today", "proposed"), [("claims", "multiclass", "count"), ("cost", "numeric", "amount")]
)
def test_the_kind_is_proposed_only_where_that_is_asked_for(book, outcome, today, proposed):
    frame = book[["a", "b", "years", outcome]].assign(claims=book["claims"].clip(upper=4))[
        ["a", "b", "years", outcome]
    ]
    plain, data = ac.Dataset(frame, outcome), ac.Dataset(frame, outcome, kind="auto")
    assert plain.kind == today and "years" in plain.predictors
    assert [each.fix.arguments for each in ac.check(plain) if each.code == "outcome_kind"] == [
        {"kind": proposed}
    ]
    assert (data.kind, data.roles.exposure) == (proposed, "years") and "is the exposure" in data.notes[1]
    assert ac.Dataset(frame, outcome, kind="auto", as_is=["outcome_kind"]).kind == today
    ac.save_study(ac.assess(data, ["baseline"], ac.Holdout()), file := io.BytesIO())
    again = ac.load_study(io.BytesIO(file.getvalue())).data
    assert (again.asked, again.roles, again.notes) == (data.asked, data.roles, data.notes)


def test_codes_of_classes_measurements_and_a_predictor_in_years_are_left_alone(book):
    rng = np.random.default_rng(0)
    plain = {"multiclass": rng.integers(0, 5, 2500), "numeric": rng.normal(120, 15, 2500).round()}
    for kind, values in plain.items():
        assert ac.Dataset(book[["a", "b"]].assign(y=values), "y", kind="auto").kind == kind
    frame = book[["a", "claims"]].assign(years_licensed=rng.integers(1, 40, 2500))
    assert ac.Dataset(frame, "claims", kind="auto").roles.exposure is None


def test_the_command_proposes_a_count_unless_a_flag_needs_a_number(book, tmp_path, capsys):
    book.drop(columns="claims").to_csv(path := tmp_path / "book.csv", index=False)
    command = ["run", str(path), "--outcome", "cost", "--scheme", "holdout", "--models"]
    assert main([*command, "tweedie"]) == 0 and "predicted as an amount" in capsys.readouterr().out
    assert main([*command, "linear"]) == 0 and "RMSE" in capsys.readouterr().out


def test_a_heavy_tail_is_owned_up_to(book):
    assert "may be too narrow" not in study_of(book).verdict.text
    one_huge = book.assign(cost=book["cost"].mask(book.index == 0, 1e7))
    assert "may be too narrow" in study_of(one_huge, "tweedie", outcome="cost").verdict.text


def test_a_level_without_a_claim_is_not_priced_at_nothing_in_silence(book):
    is_rare = pd.Series((book["claims"] == 0) & (book.index < 8))
    study = study_of(book.assign(make=is_rare.map({True: "kit", False: "usual"})), "poisson")
    assert any("rules out a value above zero wherever 'make' is 'kit'" in alarm for alarm in study.alarms)


def test_a_rival_with_one_wild_prediction_is_ruled_out_and_spoils_no_other_figure(book):
    is_rare = (book["cost"] == 0) & (book.index < 12) | (book.index == book["cost"].idxmax())
    frame = book.assign(make=is_rare.map({True: "kit", False: "usual"}))
    study = study_of(frame, "baseline", "tweedie", "ridge", outcome="cost")
    figures = study.result.summary()["estimate"]
    assert figures["tweedie"] > 100 * figures["ridge"] and study.verdict.standings["tweedie"] == "worse"
    assert study.after_selection.estimate == pytest.approx(figures["ridge"], rel=0.02)


def test_stability_and_a_cohorts_standing_do_not_depend_on_the_exposures(book, study):
    in_days = study_of(book.assign(years=book["years"] * 365), "poisson")
    ranges = [
        each.analysis("stability", n_resamples=5).tables["rows"]["upper"]
        for each in (study.decide(model="poisson"), in_days)
    ]
    np.testing.assert_allclose(ranges[0], 365 * ranges[1], rtol=1e-6)
    brief = policies(20_000, 2, level=0.1).assign(years=lambda rows: rows["years"] / 10)
    assert study.decide(model="poisson").score(brief).promise.standing == "consistent"


def test_a_rate_or_a_rating_from_elsewhere_is_not_divided_by_the_exposure(book):
    rate = 0.3 * np.exp(0.6 * book["a"])
    frame = book.assign(rate=rate, expected=rate * book["years"], rating=600 + 50 * book["a"])
    study = study_of(
        frame, ac.Predicted("rate"), ac.Predicted("expected"), ac.Score("rating"), scheme=ac.Holdout()
    )
    assert np.ptp(study.result.summary("gini")["estimate"]) < 1e-9
    assert "rating is not on the scale of 'claims'" in study.verdict.text
    np.testing.assert_allclose(
        study.decide(model="rate").score(frame).frame["predicted_claims"], frame["expected"]
    )


def test_costs_in_whole_money_are_proposed_as_an_amount_beside_a_named_exposure(book):
    frame = book.drop(columns="claims").round({"cost": 0})
    assert [ac.Dataset(frame, "cost", exposure="years", kind=kind).kind for kind in (None, "auto")] == [
        "count",
        "amount",
    ]


@pytest.mark.parametrize("value", [1e6, 1e300])
def test_a_row_whose_prediction_overflows_gets_none_and_spoils_no_other(value):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=200)})
    frame["y"] = rng.poisson(np.exp(frame["x"]))
    study = ac.Study(ac.assess(ac.Dataset(frame, "y", kind="count"), ["poisson"], ac.KFold(2)))
    scored = study.score(frame.assign(x=frame["x"].mask(frame.index == 0, value))).frame
    assert np.isnan(scored["predicted_y"][0]) and "out of range" in scored["remarks"][0]
    np.testing.assert_allclose(scored["predicted_y"][1:], study.score(frame).frame["predicted_y"][1:])
