"""The points card: what is printed is what is scored."""

import io
import pickle
import re
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import assess_core as ac
from assess_core.models.points_model import _WORTH_A_BAND, _best_breaks
from tests.production.test_sql import AGE, KIND, table
from tests.simulated import ONE_CORE
from tests.worlds import patients


def carded(frame, **params):
    data, model = ac.Dataset(frame, "y", as_is=True), ac.Model("points", params=params)
    return ac.Study(ac.assess(data, [model], ac.KFold(3), runtime=ONE_CORE), runtime=ONE_CORE)


def points_by_hand(card, row):
    """As a person reads the printed bands."""
    total = 0
    for name, bands in card.groupby("predictor"):
        value, points = row[name], dict(zip(bands["band"], bands["points"], strict=True))
        if pd.isna(value):
            total += points["missing"]
        elif isinstance(value, str):
            total += next(
                (
                    n
                    for band, n in points.items()
                    if value in re.findall(r"(?<=\().*(?=\))|[^;( ][^;]*", band)
                ),
                points["any other"],
            )
        else:
            (found,) = (n for band, n in points.items() if lies_in(value, band))
            total += found
    return total


def lies_in(value, band):
    match band.split():
        case ["under", high]:
            return value < float(high)
        case [low, "or", "more"]:
            return value >= float(low)
        case [low, "to", "under", high]:
            return float(low) <= value < float(high)
        case [low, "to", high]:
            return float(low) <= value <= float(high)
        case ["any", "value"]:
            return True
    return str(value) == band or (band.isdecimal() and value == int(band))


@pytest.mark.parametrize("doubling", [20, 3])
def test_adding_up_the_printed_points_gives_the_scored_files_risk(doubling):
    frame = table("binary", 0, 800).drop(columns=["id", "tiny"]).replace({"plian": None, -999: np.nan})
    study = carded(frame, doubling=doubling)
    tables, rows = study.analysis("points").tables, frame.head(300).copy()
    rows.loc[:5, KIND], rows.loc[5:9, "code"] = "new", np.nan
    totals = [points_by_hand(tables["points"], row) for row in rows.to_dict("records")]
    scored, risks = study.score(rows).frame, tables["risks"].set_index("total")["risk"]
    assert scored["points"].tolist() == totals
    np.testing.assert_allclose(scored.filter(like="probability").squeeze(), risks[totals], rtol=1e-12)
    odds = risks / (1 - risks)
    assert odds[doubling + 1] / odds[1] == pytest.approx(2)
    assert {AGE, KIND} <= set(tables["points"]["predictor"])
    loaded = pickle.loads(pickle.dumps(study.final_model()))
    np.testing.assert_allclose(loaded.predict_proba(frame)[:, 1], study.final.predict(frame), rtol=1e-12)


@pytest.fixture(scope="module")
def shapes():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(6000, 4)), columns=["rising", "bowl", "gappy", "noise"])
    is_gap = rng.random(6000) < 0.15
    risk = expit(frame["rising"] + 0.6 * frame["bowl"] ** 2 + 1.5 * is_gap - 1.5)
    return frame.assign(gappy=frame["gappy"].mask(is_gap), y=(rng.random(6000) < risk) * 1), risk


def test_bands_are_monotone_unless_the_data_bend_and_gaps_have_their_own(shapes):
    frame, risk = shapes
    study = carded(frame[:3000])
    card = study.analysis("points").tables["points"].set_index(["predictor", "band"])["points"]
    rising, bowl, gappy = (card[name].drop("missing") for name in ("rising", "bowl", "gappy"))
    assert rising.is_monotonic_increasing and 3 <= len(rising) <= 6
    assert min(bowl.iloc[0], bowl.iloc[-1]) > bowl.min() + 30
    assert card["gappy", "missing"] - gappy.mean() == pytest.approx(20 * 1.5 / np.log(2), abs=10)
    fresh = study.score(frame[3000:]).frame
    assert roc_auc_score(fresh["y"], fresh["points"]) > roc_auc_score(fresh["y"], risk[3000:]) - 0.025
    assert fresh["probability_1"].mean() == pytest.approx(risk[3000:].mean(), abs=0.02)


def test_a_card_goes_through_every_analysis(shapes):
    study = carded(shapes[0][:200]).decide(extra_analyses=["importance", "effects", "case"], reasons=2)
    study.report(report := io.BytesIO())
    assert b"The risk at each total" in report.getvalue() and b"cannot be made" not in report.getvalue()
    assert "failed" not in study.analysis("stability", n_resamples=20).text


def test_a_card_keeps_its_strongest_predictors(shapes):
    card = carded(shapes[0][:2000], predictors=2, bands=3).analysis("points").tables["points"]
    assert card.groupby("predictor").size().to_dict() == {"rising": 4, "bowl": 4}


def test_bands_are_learnt_inside_each_training_part():
    rng = np.random.default_rng(0)
    noise = pd.DataFrame(rng.normal(size=(150, 30))).add_prefix("x").assign(y=rng.integers(2, size=150))
    figures = carded(noise).result.summary().iloc[0]
    assert figures["apparent"] > 0.75 and figures["lower"] < 0.5 < figures["upper"]


@pytest.mark.parametrize("seed", range(5))
def test_the_breaks_are_the_best_of_all(seed):
    rng = np.random.default_rng(seed)
    effects, sizes = rng.normal(size=8), rng.uniform(1, 9, 8)

    def loss(breaks):
        parts = zip(np.split(effects, breaks), np.split(sizes, breaks), strict=True)
        return sum(n @ (x - np.average(x, weights=n)) ** 2 + _WORTH_A_BAND for x, n in parts)

    every = (list(each) for count in range(4) for each in combinations(range(1, 8), count))
    assert _best_breaks(effects, sizes, 4, 0) == min(every, key=loss)


def test_a_run_without_a_card_gets_one_and_hears_what_it_costs():
    frame = ac.example("heart").frame.rename(columns={"sex": "<b>sex</b>"})
    study = ac.Study(ac.assess(ac.Dataset(frame, "disease"), ["ridge"], ac.KFold(5)))
    assert "points" not in study.analyses
    table = patients(1000, 0, strength=3)
    smooth = ac.Study(ac.assess(ac.Dataset(table, "y"), ["logistic"], ac.KFold(5)))
    both = smooth.result.add(["points"]).summary()["estimate"]
    assert f"Its simplicity costs {both['logistic'] - both['points']:.4f}" in smooth.analysis("points").text
    study.card(page := io.BytesIO())
    assert "&lt;b&gt;sex" in page.getvalue().decode() and b"<b>sex" not in page.getvalue()
    with pytest.raises(ac.InputError, match="two classes"):
        ac.Study(ac.assess(ac.example("auto"), ["ridge"], ac.KFold(2))).analysis("points")
