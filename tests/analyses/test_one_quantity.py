"""One quantity on the same rows has one estimate and one interval, whichever analysis shows it."""

from collections import defaultdict
from itertools import product

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses import ANALYSES, recipe_for
from assess_core.analyses.record.risks import risks
from assess_core.metrics.catalogue import METRICS

LIMITS = ["estimate", "lower", "upper"]
SCHEMES = {"folds": ac.KFold(4, 2), "holdout": ac.Holdout(0.5), "centres": ac.LeaveGroupOut()}
CELLS = [
    *product(["binary"], SCHEMES),
    *product(["multiclass", "count"], ["folds", "holdout"]),
    *product(["numeric", "ordinal"], ["folds", "centres"]),
]
GRADES = ["low", "middle", "high"]
ROLES = {"ordinal": {"order": GRADES}, "count": {"exposure": "years"}}
WALKED = {"comparison", "scorecard", "threshold", "calibration", "likelihood_ratios", "classes", "segments"}
WALKED |= {"by_group", "gaps", "cohort", "over_time", "costs", "cut_offs", "lift"}
OTHER_NAMES = {"selection_rate": "flagged", "calibration": "bias", "ppv": "precision"}


def table(kind, n_rows, seed=0, slope=1.0, shift=0.0):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(rng.normal(size=(n_rows, 2)), columns=["a", "b"])
    signal = slope * frame["a"] + 0.5 * frame["b"] + shift + rng.logistic(size=n_rows)
    labels = {"binary": ["no", "no", "yes"], "multiclass": GRADES, "ordinal": GRADES}.get(kind)
    outcome = np.array(labels)[np.digitize(signal, [-0.7, 0.9])] if labels else signal
    if kind == "count":
        frame["years"] = rng.uniform(0.2, 1, n_rows)
        outcome = rng.poisson(0.5 * frame["years"] * np.exp(signal / 3))
    return frame.assign(y=outcome, clinic=rng.choice(list("pqrs"), n_rows))


def study_of(kind, scheme, **roles):
    data = ac.Dataset(table(kind, 600), "y", group="clinic", **ROLES.get(kind, {}) | roles)
    models = ["baseline", "ridge", ac.Model("ridge", name="small", columns=["b"])]
    return ac.Study(ac.assess(data, models, scheme)).decide(model="ridge", segment="clinic")


def in_columns(frame, rows):
    """From a table with a row for each set of rows, and three columns for each metric."""
    for key in (name for name in frame if f"{name}_lower" in frame and name in METRICS):
        for place, figures in zip(rows, frame[[key, f"{key}_lower", f"{key}_upper"]].to_numpy(), strict=True):
            yield place, key, figures


def in_rows(frame, place, columns=LIMITS):
    for key, figures in zip(frame.index, frame[columns].to_numpy(float), strict=True):
        if OTHER_NAMES.get(key, key) in METRICS:
            yield place, OTHER_NAMES.get(key, key), figures


def figures_in(name, tables):
    """Whose rows, which metric, and its estimate with its limits."""
    match name:
        case "scorecard":
            yield from in_columns(tables["scorecard"].loc[["ridge"]], ["all"])
        case "threshold":
            yield from in_rows(tables["rates"], "all")
        case "calibration":
            yield from in_rows(tables["calibration"], "all")
        case "likelihood_ratios":
            yield from in_rows(tables["ratios"], "all")
        case "lift":
            yield from in_rows(tables["figures"], "all")
        case "classes":
            yield from in_columns(tables["by_class"], tables["by_class"].index)
        case "segments":
            yield from in_columns(tables["segments"], tables["segments"]["segment"])
        case "by_group":
            yield from in_columns(tables["groups"], tables["groups"].index)
        case "gaps":
            for group, part in tables["groups"].groupby("group"):
                yield from in_rows(part.set_index("measure"), group)
        case "cohort":
            yield from in_rows(tables["figures"], "cohort")
            # The first row's internal figure is the expected one, which allows for the choice of model.
            yield from in_rows(tables["figures"][1:], "all", ["internal", "internal_lower", "internal_upper"])
        case "over_time":
            yield from in_columns(tables["periods"], ["all", *tables["periods"].index[1:]])
        case "costs":
            yield "all", "cost", tables["costs"].iloc[0, :3].to_numpy(float)
        case "cut_offs":
            yield "all", "cost", tables["cut_offs"].loc["ridge", ["cost", "lower", "upper"]].to_numpy(float)


def about(study, analysis, place, key):
    """Of several classes, some figures are about one class against the rest."""
    is_of_the_event = analysis in (
        "threshold",
        "calibration",
        "likelihood_ratios",
        "gaps",
        "costs",
        "cut_offs",
    )
    is_of_all = analysis in ("scorecard", "classes", "summary") or not study.data.classes
    return place, key, "" if is_of_all else study.measures.about("sensitivity" if is_of_the_event else key)


@pytest.fixture(scope="module")
def binary():
    return study_of("binary", ac.KFold(4))


@pytest.mark.parametrize(("kind", "scheme"), CELLS)
def test_every_analysis_agrees_with_every_other(kind, scheme):
    cohort = table(kind, 500, seed=1).assign(month=np.repeat([1, 2], 250), clinic="t")
    study = study_of(kind, SCHEMES[scheme]).validate(cohort).decide(period="month", extra_analyses=["gaps"])
    found = defaultdict(dict)
    for name in (each for each in study.analyses if each in WALKED):
        for place, key, figures in figures_in(name, study.analysis(name).tables):
            found[about(study, name, place, key)][name] = figures

    result = study.result
    for place, key, scope in list(found):
        is_public = result.data.target.offers(METRICS[key].needs) and not (
            METRICS[key].is_descriptive or scope
        )
        if place == "all" and is_public:
            found[place, key, scope]["summary"] = result.summary(key).loc["ridge", LIMITS].to_numpy(float)
        elif place in result.data.classes:
            found[place, key, scope]["summary"] = result.summary(key, average=place).loc["ridge", LIMITS]
    promise, judged = study.score(cohort).promise, result.default_metric
    found["cohort", study.measures.for_other_rows, ""]["score"] = (
        promise.estimate,
        promise.lower,
        promise.upper,
    )
    found["all", judged, ""]["comparison"] = (
        study.analysis("comparison").tables["summary"].loc["ridge", LIMITS]
    )
    first_month = study.validate(cohort[:250]).analysis("cohort").tables["figures"]
    for place, key, figures in in_rows(first_month, "1"):
        found[about(study, "cohort", place, key)]["cohort"] = figures

    shared = {quantity: ways for quantity, ways in found.items() if len(ways) > 1}
    for quantity, ways in shared.items():
        first, *others = (np.asarray(each, float) for each in ways.values())
        for other in others:
            np.testing.assert_allclose(other, first, rtol=1e-9, atol=1e-12, err_msg=f"{quantity}: {ways}")
    assert {"all", "cohort", "1"} < {place for place, *_ in shared} and len(shared) > 12


def test_the_walk_knows_every_analysis_that_gives_a_metrics_interval():
    """The others give differences, curves, coefficients, or figures of refits and of chosen rows."""
    others = (
        "overview champion curves differences selection errors paired_tests tolerance prediction_intervals"
    )
    others += " gains precision_recall recalibration drift sample_size final_model coefficients weak_segments"
    others += " data checks methods tripod follow_up proportional_hazards double_lift"
    usual = {name for name in ANALYSES if not recipe_for(name).on_request}
    assert usual | {"gaps"} == {*WALKED, *others.split()}


def test_a_number_has_one_mean_absolute_error():
    study = study_of("numeric", ac.KFold(7))
    mae = study.result.summary("mae")["estimate"]
    assert f"off by {mae['ridge']:.3g} on average" in study.analysis("tolerance").text
    total_errors = study.analysis("overview").tables["worth"]["total_error"]
    assert total_errors.tolist() == pytest.approx([1000 * mae["ridge"], 1000 * mae["baseline"]])


def test_several_classes_are_judged_together_in_a_cohort():
    study = study_of("multiclass", ac.KFold(4))
    cohort = table("multiclass", 500, seed=1).assign(clinic="t")
    cohort["y"] = cohort["y"].replace({"low": "high", "high": "low"})
    assert study.choices.event == "middle" and study.score(cohort).promise.standing == "worse"
    assert study.validate(cohort).analysis("cohort").text.startswith("ridge does worse")


@pytest.mark.parametrize("seed", range(12))
def test_a_cohort_is_told_to_recalibrate_only_where_the_recalibration_agrees(binary, seed):
    study = binary.validate(table("binary", 150, seed, slope=0.6).assign(clinic="t"))
    is_advised = study.analysis("recalibration").text.startswith("Give")
    assert ("Recalibrate before using them" in study.analysis("cohort").text) == is_advised
    assert ("(recalibrate)" in " ".join(risks(study))) == is_advised
    if is_advised:
        done = study.decide(recalibrate="slope")
        assert "Before the recalibration that you chose" in done.analysis("cohort").text
        assert "Use the scored file's recalibrated ones" in " ".join(risks(done))


@pytest.mark.parametrize("n_rows", [1, 15])
def test_a_cohort_that_is_too_small_to_recalibrate_on_is_neither_advised_nor_applied(binary, n_rows):
    cohort = table("binary", n_rows).assign(a=3.0, y=["yes", *["no"] * (n_rows - 1)])
    study = binary.validate(cohort).decide(recalibrate="intercept")
    scored = study.score(table("binary", 5))
    assert "recalibrate" not in study.analysis("overview").text
    assert "recalibrated_probability_yes" not in scored.frame
    assert any("too few to recalibrate on" in finding.message for finding in scored.findings)


def test_a_scored_file_reports_the_shift_in_its_events_that_a_cohort_does(binary):
    study, later = binary, table("binary", 2000, seed=1, shift=0.55).assign(clinic="t")
    promise, said = study.score(later).promise, "probabilities are too low"
    assert promise.standing == "consistent" and promise.is_broken and said in promise.text
    assert said in study.validate(later).analysis("cohort").text


def test_the_first_page_has_the_fault_that_calibration_finds():
    study = ac.Study(ac.assess(ac.example("direct_mail"), ["logistic"], ac.KFold(5)))
    for name in ("calibration", "scorecard", "overview"):
        assert "probabilities are too extreme" in study.analysis(name).text
