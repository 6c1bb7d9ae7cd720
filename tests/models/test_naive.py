"""The last value and the same season before, which a forecast must beat."""

import pickle

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.models.default import default_models
from tests.simulated import run

NAIVE = ["last_value", "last_season"]


def sales(step="D", period=7, n_times=140, drift=0.0):
    """Simulated: three shops, each with a level and a seasonal pattern of its own."""
    rng, days = np.random.default_rng(0), pd.date_range("2001-01-01", periods=n_times, freq=step)
    shops = [
        pd.DataFrame(
            {
                "day": days,
                "shop": shop,
                "x": rng.normal(size=n_times),
                "y": level
                + np.resize(rng.normal(0, 5, period), n_times)
                + rng.normal(0, 0.2, n_times)
                + drift * rng.normal(size=n_times).cumsum(),
            }
        )
        for shop, level in (("north", 50), ("south", 80), ("west", 20))
    ]
    return pd.concat(shops).sample(frac=1, random_state=0).reset_index(drop=True)


@pytest.mark.parametrize(("step", "period"), [("D", 7), ("MS", 12), ("h", 24), ("QS", 4)])
def test_they_repeat_each_series_own_past(step, period):
    frame = sales(step, period)
    result = run(ac.Dataset(frame, "y", time="day"), NAIVE, ac.ForwardInTime(1, 0.8))
    last, season = (result.held_out_predictions(name).set_index("row")["predicted"] for name in NAIVE)
    for _, rows in frame.sort_values("day").groupby("shop"):
        later = rows.index[rows.index.isin(last.index)]
        past = rows["y"].drop(later).to_numpy()
        np.testing.assert_allclose(last[later], past[-1])
        np.testing.assert_allclose(season[later], np.resize(past[-period:], len(later)))


def test_no_model_beats_the_baseline_unless_it_beats_them(tmp_path):
    frame = sales(drift=0.3)
    result = ac.assess(ac.Dataset(frame, "y", time="day"), ["baseline", *NAIVE, "linear"])
    verdict, errors = result.verdict(), result.summary()["estimate"]
    assert errors["last_season"] < errors["linear"] < errors["baseline"] / 2
    assert not verdict.beats_baseline
    assert verdict.headline.startswith("linear is not shown to beat last_season")
    study = ac.Study(result)
    assert study.analysis("overview").text.startswith("Forecast with last_season for now.")
    study.report(tmp_path / "report.html")
    future = pd.DataFrame({"day": frame["day"].max() + pd.Timedelta(days=7), "shop": ["south", "new"]})
    expected = [frame[frame["shop"] == "south"].sort_values("day")["y"].iloc[-1], frame["y"].mean()]
    np.testing.assert_allclose(study.score(future).frame["predicted_y"], expected)
    np.testing.assert_allclose(
        pickle.loads(pickle.dumps(study.final_model())).predict(future.head(1)), expected[:1]
    )


def test_they_run_by_default_only_where_they_mean_something():
    def naive(frame, **roles):
        return [name for name in default_models(ac.Dataset(frame, "y", **roles)) if name in NAIVE]

    frame = sales(n_times=40)
    classes = frame.assign(y=frame["x"] > 0).drop(columns="x")
    assert naive(frame, time="day") == naive(classes, time="day") == NAIVE
    assert naive(frame.assign(day=frame["day"].dt.day_of_year), time="day") == ["last_value"]
    moments = classes["day"] + pd.to_timedelta(np.random.default_rng(0).integers(0, 86400, len(frame)), "s")
    assert naive(classes.assign(day=moments), time="day") == []
    with pytest.raises(ac.InputError, match="'last_value' needs a column with the time role"):
        ac.assess(ac.Dataset(frame, "y"), ["last_value"])
