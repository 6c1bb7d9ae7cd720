"""What the explanations and the first page claim, against simulated tables with a known truth."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit

import assess_core as ac
from assess_core.inference.estimates import estimate
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from tests.worlds import patients


def study_of(frame, models, **roles):
    return ac.Study(ac.assess(ac.Dataset(frame, "y", **roles), models, ac.KFold(3)))


def test_an_effect_on_a_chance_is_the_models_mean_prediction_at_that_value():
    frame = patients(600, 2, strength=3)
    study = study_of(frame, ["logistic"])
    curve, model = study.analysis("effects", columns="a").tables["effects"], study.final_model()
    truth = [model.predict_proba(frame.assign(a=float(value)))[:, 1].mean() for value in curve["value"]]
    np.testing.assert_allclose(curve["prediction"], truth, atol=0.02)
    assert curve["prediction"].between(0, 1).all()


def test_an_effect_on_the_log_scale_holds_at_its_low_end():
    frame = patients(600, 0, kind="numeric", strength=2).assign(y=lambda rows: np.exp(rows["y"]))
    study = study_of(frame, [ac.Model("linear", log_outcome=True)])
    lowest = study.analysis("effects", columns="a").tables["effects"].iloc[0]
    truth = study.final_model().predict(frame.assign(a=float(lowest["value"]))).mean()
    assert lowest["prediction"] == pytest.approx(truth, rel=0.15)


def test_one_case_is_also_given_at_the_true_prevalence_and_warns_of_a_far_value():
    frame = patients(600, 0)
    study = study_of(frame, ["logistic"]).decide(prevalence=0.05)
    corrected = study.decision.corrected(study.final_model().predict_proba(frame[:1])[:, 1])[0]
    said = study.analysis("case").text.split("At the true prevalence of 5%, it is ")[1].split("%")[0]
    assert float(said) == pytest.approx(100 * corrected, rel=0.05)
    assert "far outside" in study.analysis("case", changes={"a": 90}).text


def test_the_true_model_is_not_said_to_lose_where_events_are_rare():
    def loses(seed):
        rng = np.random.default_rng(seed)
        frame = pd.DataFrame(rng.normal(size=(600, 2)), columns=["x", "z"])
        frame["true"] = expit(frame["x"] + frame["z"] / 2 - 4)
        frame = frame.assign(old=frame["true"] / 2, y=(rng.random(600) < frame["true"]) * 1)
        result = ac.assess(ac.Dataset(frame, "y", as_is=True), [ac.Predicted("old"), ac.Predicted("true")])
        return ac.Study(result).decide(champion="old").analysis("champion").tables["segments"]["loses"].any()

    assert sum(map(loses, range(12))) <= 1


def test_a_rare_rate_is_covered_under_uneven_weights():
    def covers(seed):
        rng = np.random.default_rng(seed)
        rows = Sample.of_events(1.0 * (rng.random(250) < 0.02), np.zeros(250), rng.lognormal(size=250))
        rate = estimate(rows, METRICS["events"]).interval(0.95)
        return rate.lower <= 0.02 <= rate.upper

    assert np.mean([covers(seed) for seed in range(600)]) >= 0.93


def test_the_first_page_gives_the_champions_order_where_that_differs_from_the_choice():
    models = [ac.Model("logistic", name="old", columns=["a"]), "logistic"]
    study = study_of(patients(3000, 0), models).decide(champion="old")
    assert study.analysis("overview").text.startswith("Use logistic.")
    text = study.decide(model="old").analysis("overview").text
    assert text.startswith("Switch: logistic is better than old.") and "Use old" not in text


def test_a_cost_rule_that_does_worse_than_the_likeliest_class_is_a_risk():
    study = ac.Study(ac.assess(ac.example("penguins"), ["ridge"], ac.KFold(3)))
    assert "Weighing the costs" not in study.analysis("overview").text
    assert (
        "Weighing the costs did worse"
        in study.decide(costs={"Gentoo": {"Adelie": 50}}).analysis("overview").text
    )
