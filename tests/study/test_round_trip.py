"""All that a study holds comes back from its file, field by field."""

import io
from collections.abc import Mapping
from dataclasses import fields, is_dataclass

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from tests.production.test_sql import MENDS, ROLES, table
from tests.simulated import ONE_CORE, flights
from tests.worlds import dated, patients, policies, ratings


def assert_same(before, after, place=""):
    if isinstance(before, pd.DataFrame):
        pd.testing.assert_frame_equal(after, before, check_exact=True, obj=place)
    elif isinstance(before, np.ndarray):
        np.testing.assert_array_equal(after, before, err_msg=place)
    elif isinstance(before, Mapping):
        assert list(after) == list(before), place
        for key in before:
            assert_same(before[key], after[key], f"{place}.{key}")
    elif isinstance(before, list | tuple):
        assert_same(dict(enumerate(before)), dict(enumerate(after)), place)
    elif isinstance(before, ac.Dataset) or is_dataclass(before):
        names = [each.name for each in fields(before)] if is_dataclass(before) else list(vars(before))
        for name in (each for each in names if not each.startswith("_")):
            assert_same(getattr(before, name), getattr(after, name), f"{place}.{name}")
    else:
        assert after == before, place


def study_of(data, models, **decisions):
    scheme = None if data.roles.fold else ac.KFold(2)
    return ac.Study(ac.assess(data, models, scheme, runtime=ONE_CORE), runtime=ONE_CORE).decide(**decisions)


def reopened(study):
    study.save(file := io.BytesIO())
    return ac.load_study(file)


def competing_events():
    roles = ROLES["competing"] | {"positive": "1", "censored": "0"}
    data = ac.Dataset(table("competing", 0, 200), "y", as_is=True, **MENDS, **roles)
    return study_of(data, ["cox"]).validate(table("competing", 1, 50))


def counts_with_an_exposure_that_was_found():
    data = ac.Dataset(policies(900, 0).drop(columns="cost"), "claims", kind="auto")
    assert (data.kind, data.roles.exposure) == ("count", "years")
    return study_of(data, ["poisson"], tolerance=1)


def amounts():
    data = ac.Dataset(policies(300, 0).drop(columns="claims"), "cost", kind="amount", exposure="years")
    return study_of(data, ["tweedie"], judging={"power": 1.2})


def grades_with_costs():
    data = ac.Dataset(ratings(120, 0), "y", kind="auto")
    assert data.kind == "ordinal"
    decisions = {"costs": {"poor": {"good": 3}}, "event": "good", "threshold": 0.3}
    return study_of(data, ["lda"], **decisions).validate(ratings(40, 1))


def dates_and_text():
    data = ac.Dataset(flights(200), "late")
    assert data.parts and "remark" in data.predictors
    return study_of(data, ["ridge"]).validate(flights(40, 1))


def a_blend_that_is_watched():
    blend = ac.Model("blend", params={"members": ("ridge", "tree")})
    study = study_of(ac.Dataset(patients(120, 0), "y"), [blend], period="day", recalibrate="slope")
    return study.validate(dated(patients(60, 1)))


def an_open_question():
    frame = patients(120, 0).assign(e=lambda rows: (rows["y"] == "yes") + rows["c"] / 99)
    study = study_of(ac.Dataset(frame, "y"), ["lda"])
    assert study.result.doubt.figures
    return study


def joined_predictions():
    rng, cases = np.random.default_rng(0), np.arange(80)
    first = pd.DataFrame({"id": cases, "fold": cases % 4, "truth": cases % 3 == 0, "p": rng.random(80)})
    second = pd.DataFrame({"id": cases, "k": cases // 20, "p": rng.random(80), "call": cases % 2 == 0})
    layout = {"p": "b: probability of True", "call": "b: label", "k": "fold"}
    given = ac.read_predictions(first, second, layout=[None, layout])
    assert len(given.source.layouts) == 2 and given.models[1].labels and given.models[1].fold
    return study_of(given.data, given.models, champion="b")


@pytest.mark.parametrize(
    "make",
    [
        competing_events,
        counts_with_an_exposure_that_was_found,
        amounts,
        grades_with_costs,
        dates_and_text,
        a_blend_that_is_watched,
        an_open_question,
        joined_predictions,
    ],
)
def test_a_study_comes_back_whole(make):
    study = make()
    again = reopened(study)
    for name in ("plan", "predictions", "doubt"):
        assert_same(getattr(study.result, name), getattr(again.result, name), name)
    for name in ("given", "source", "recommendation", "validated"):
        assert_same(getattr(study, name), getattr(again, name), name)


def test_a_cohort_that_the_chosen_model_cannot_score_is_saved_all_the_same():
    models = [ac.Model("lda", name="small", columns=["a"]), "lda"]
    small = study_of(ac.Dataset(patients(120, 0), "y"), models, model="small")
    small = small.validate(patients(60, 1)[["a", "y"]])
    again = reopened(reopened(small.decide(model="lda")))
    assert again.model == "lda" and "lacks 'b'" in again.analysis("cohort").text
    assert again.decide(model="small").analysis("cohort").text == small.analysis("cohort").text


def test_a_reopened_result_keeps_its_source_when_a_model_is_added():
    result = study_of(ac.Dataset(patients(120, 0), "y"), ["lda"]).result
    again = reopened(ac.Study(result, source="ward.csv"))
    assert ac.Study(again.result.add(["baseline"])).source.name == "ward.csv"
