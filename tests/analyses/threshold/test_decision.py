import gc
import weakref

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.subject import cut_off_obstacle
from assess_core.analyses.threshold.decision import decide
from assess_core.analyses.threshold.sentences import percent
from tests.analyses.threshold.words import told


def test_the_usual_threshold_costs_more_than_refusing_everyone(credit):
    decision = decide(credit, {"rule": "costs", "miss_cost": 5})
    rows = credit.held_out_predictions("logistic")
    bad, refused = rows["observed"] == "bad", rows["predicted"] >= 0.5
    usual = (5 * (bad & ~refused) + (~bad & refused)).mean()
    assert decision.model == "logistic"
    assert decision.other_costs == pytest.approx({"all": 0.7, "none": 1.5, "usual": usual})
    assert decision.cost.upper < 0.7 < usual
    assert f"0.5 would cost {usual:.3f}, more than flagging everyone" in told(decision)
    assert "this threshold costs more than flagging everyone" in told(decide(credit, {"miss_cost": 5}))


def test_predictions_are_not_averaged_over_repeats(example_data):
    result = ac.assess(example_data("heart"), ["tree"], ac.KFold(3, 4))
    rows = result.held_out_predictions("tree").assign(event=lambda rows: rows["observed"] == "yes")
    each = ((rows["predicted"] >= 0.5) == rows["event"]).mean()
    averaged = rows.groupby("row")[["predicted", "event"]].mean()
    assert ((averaged["predicted"] >= 0.5) == averaged["event"]).mean() > each + 0.005
    assert decide(result).rates.loc["accuracy", "estimate"] == pytest.approx(each)


@pytest.mark.parametrize(
    "scheme",
    [ac.LeaveOneOut(), ac.KFold(10, 2, stratify=False), ac.Bootstrap(20), ac.LeavePairOut(50)],
    ids=str,
)
def test_the_baseline_is_exactly_chance(example_data, scheme):
    result = ac.assess(example_data("heart"), ["baseline"], scheme)
    for choice in [{"threshold": 139 / 303 - 1e-4}, {"rule": "youden"}, {"rule": "sensitivity"}]:
        assert decide(result, choice).rates["estimate"].iloc[:2].sum() == 1


@pytest.mark.parametrize("probability", [False, True])
def test_a_reversed_score_keeps_its_own_scale(scores, probability):
    result = scores(
        [1, 1, 1, 0, 0, 0], [0.05, 0.1, 0.3, 0.5, 0.6, 0.9], higher=False, probability=probability
    )
    decision = decide(result, {"prevalence": 0.1})
    assert (decision.threshold, decision.decisions.rule) == (0.4, "youden")
    assert "is 0.4 or less" in told(decision)
    assert decision.call([0.4, 0.41, np.nan]).tolist() == [True, False, False]
    assert decision.corrected([0.3]).tolist() == [0.3]
    assert decide(result, {"threshold": 0.1}).confusion.to_numpy().tolist() == [[2, 0], [1, 3]]


def test_a_score_that_runs_the_wrong_way_is_not_flipped(scores, calibrated):
    y, p = calibrated(200)
    decision = decide(scores(y, -p))
    assert decision.higher_is_positive
    assert "runs the wrong way" in told(decision)


def test_corrected_probabilities_are_right_in_the_population():
    rng, y = np.random.default_rng(0), np.repeat([0, 1], 3000)
    data = ac.Dataset(pd.DataFrame({"x": rng.normal(y), "y": y}), "y", 1)
    result = ac.assess(data, ["lda"], ac.KFold(2))
    corrected = decide(result, {"prevalence": 0.01}).corrected(result.predictions["lda"].apparent)
    truth = 1 / (1 + 99 * np.exp(0.5 - data.frame["x"]))
    assert np.median(np.abs(corrected / truth - 1)) < 0.1


def test_flagging_everyone_holds_for_new_rows_too(scores):
    decision = decide(scores([1, 0, 1, 0], [1, 2, 3, 4]), {"rule": "costs", "miss_cost": 100})
    assert decision.call([-1e9]).all()
    assert "flags all cases" in told(decision)


def test_one_class_against_the_rest(example_data):
    result = ac.assess(example_data("penguins"), ["lda"], ac.KFold(3))
    assert decide(result).event == "Chinstrap"
    decision = decide(result, {"event": "Gentoo"})
    assert decision.confusion.sum().to_dict() == {"Really Gentoo": 124, "Really not Gentoo": 220}
    assert decision.call([[0.1, 0.1, 0.8], [0.1, 0.8, 0.1]]).tolist() == [True, False]
    with pytest.raises(ac.InputError, match="Did you mean 'Gentoo'"):
        decide(result, {"event": "gento"})


def test_what_cannot_be_decided_says_why(example_data, credit):
    numeric = ac.assess(example_data("auto"), ["linear"], ac.KFold(2))
    assert "is a number" in cut_off_obstacle(numeric)
    with pytest.raises(ac.InputError, match="is a number"):
        decide(numeric)
    with pytest.raises(ac.InputError, match="Did you mean 'logistic'"):
        decide(credit, {"model": "logistc"})


def test_a_test_file_from_another_population_is_pointed_out(calibrated):
    train, test = (pd.DataFrame(dict(zip("yp", calibrated(400, centre=c), strict=True))) for c in (0, -3))
    result = ac.assess(ac.Dataset(train, "y", 1, test=test), ["logistic"])
    assert "will act differently on a model refitted" in told(decide(result))


def test_a_result_is_not_kept_alive(scores, calibrated):
    result = scores(*calibrated(50))
    decide(result)
    watched = weakref.ref(result)
    del result
    gc.collect()
    assert watched() is None


@pytest.mark.parametrize(
    ("share", "text"),
    [
        (0, "0%"),
        (1, "100%"),
        (0.3, "30%"),
        (0.9996, "99.96%"),
        (0.0004, "0.04%"),
        (0.025, "2.5%"),
        (0.05, "5%"),
    ],
)
def test_nearly_all_never_reads_as_all(share, text):
    assert percent(share) == text
