"""The gate and the watch, on simulated months whose health is known."""

import json

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.study.gate import Condition, rulings
from tests.worlds import dated, patients

MONTHS = {
    "healthy": lambda: patients(1500, 1),
    "weak": lambda: patients(1500, 2, strength=0.4),
    "doubled": lambda: patients(1500, 3, shift=1.5),
    "few": lambda: patients(15, 4),
    "open": lambda: patients(500, 5).drop(columns="y"),
    "table": lambda: patients(2000, 0),
    "noise": lambda: patients(300, 6, strength=0),
}


@pytest.fixture(scope="module")
def study():
    old = ac.Model("logistic", name="old", columns=["b"])
    return ac.Study(ac.assess(ac.Dataset(MONTHS["table"](), "y"), [old, "logistic"], ac.KFold(5)))


@pytest.fixture(scope="module")
def folder(tmp_path_factory, study):
    folder = tmp_path_factory.mktemp("gate")
    for name, make in MONTHS.items():
        make().to_csv(folder / f"{name}.csv", index=False)
    study.decide(champion="old").save(folder / "s.assess")
    study.decide(champion="logistic", challenger="old").save(folder / "backwards.assess")
    return folder


@pytest.fixture
def command(folder, monkeypatch, capsys):
    monkeypatch.chdir(folder)
    (folder / "out.csv").unlink(missing_ok=True)

    def run(words, *conditions):
        code = main([*words.split(), *(word for each in conditions for word in ("--require", each))])
        return code, *capsys.readouterr()

    return run


@pytest.mark.parametrize(
    ("month", "conditions", "code", "said"),
    [
        (
            "healthy",
            ["promise", "auc>=0.7", "brier<=0.22", "beats-baseline", "challenger"],
            0,
            "promise holds",
        ),
        ("weak", ["promise"], 4, "promise fails: the AUC is 0.6"),
        ("doubled", ["promise", "auc>=0.7"], 4, "promise fails: the"),
        ("healthy", ["auc>=0.9"], 4, "wholly below 0.9"),
        ("healthy", ["auc>=0.77", "promise"], 5, "on both sides of 0.77"),
        ("healthy", ["auc>=0.77", "sensitivity>0.95"], 4, "sensitivity>0.95 fails"),
        ("few", ["promise"], 5, "promise cannot be told"),
        ("open", ["promise", "auc>0.5"], 5, "has no outcomes yet"),
        ("table", ["promise", "auc>0.5"], 5, "repeats rows of the study"),
        ("noise", ["beats-baseline"], 5, "which luck could explain"),
    ],
)
def test_a_scored_month_is_ruled_on_by_its_intervals(command, folder, month, conditions, code, said):
    found, _, account = command(f"score s.assess {month}.csv -o out.csv", *conditions)
    assert (found, said in account) == (code, True), account
    assert len(pd.read_csv(folder / "out.csv")) == len(MONTHS[month]())


def test_a_worse_challenger_fails(command):
    assert command("score backwards.assess healthy.csv -o out.csv", "challenger")[0] == 4


def test_the_json_has_the_figures_of_the_scored_file(command, study):
    code, printed, _ = command("score s.assess weak.csv -o out.csv --json", "promise")
    content, promise = json.loads(printed), study.score(MONTHS["weak"]()).promise
    assert code == 4 and content["require"][0]["holds"] is False and content["promise"]["is_broken"]
    assert (
        content["figures"][0]["estimate"] == content["promise"]["estimate"] == pytest.approx(promise.estimate)
    )
    assert command("score s.assess weak.csv --json")[0] == 2


@pytest.mark.parametrize(
    ("words", "conditions", "code"),
    [
        ("table.csv", ["auc>=0.7", "beats-baseline"], 0),
        ("table.csv --metric brier", ["beats-baseline"], 0),
        ("table.csv", ["auc>=0.85"], 4),
        ("noise.csv", ["beats-baseline"], 5),
        ("table.csv --validate weak.csv", ["auc>=0.7"], 4),
        ("table.csv --test healthy.csv", ["promise"], 0),
        ("table.csv --models tree --champion tree", ["challenger"], 0),
    ],
)
def test_a_run_is_gated_and_its_files_are_written_all_the_same(command, folder, words, conditions, code):
    found, _, account = command(f"run {words} --models logistic --workers 1 --save run.assess", *conditions)
    assert found == code, account
    (folder / "run.assess").unlink()


@pytest.mark.parametrize(
    ("condition", "said"),
    [
        ("auc", "is no condition"),
        ("auc>0.7.5", "is no condition"),
        ("acu>1", "'auc'"),
        ("error<5", "not as a percentage"),
        ("rmse<2", "for a numeric outcome"),
        ("promise", "--validate"),
        ("challenger", "two models"),
    ],
)
def test_a_condition_that_cannot_be_judged_is_refused_before_any_fit(command, folder, condition, said):
    code, _, account = command("run noise.csv --models logistic --save never.assess", condition)
    assert (code, said in account) == (2, True), account
    assert not (folder / "never.assess").exists()


def shops(first_day, n_days):
    """Two shops far apart in size, which z gives roughly. Only x says more than the last value does."""
    days, rng = pd.date_range(first_day, periods=n_days), np.random.default_rng(n_days)
    size = np.tile([20, 80], n_days)
    frame = pd.DataFrame({"day": days.repeat(2), "shop": ["west", "south"] * len(days)})
    x = rng.normal(size=len(frame))
    return frame.assign(x=x, z=size + rng.normal(0, 15, len(x)), y=size + 3 * x + rng.normal(size=len(x)))


@pytest.fixture(scope="module")
def forecast(folder):
    models = ["last_value", ac.Model("linear", name="rough", columns=["z"]), "linear"]
    study = ac.Study(ac.assess(ac.Dataset(shops("2024-01-01", 100), "y", time="day"), models))
    study.save(folder / "forecast.assess")
    later = shops("2024-04-10", 40)
    later.to_csv(folder / "later.csv", index=False)
    later.drop(columns="day").to_csv(folder / "undated.csv", index=False)
    return study


@pytest.mark.parametrize(
    ("model", "code", "said"),
    [
        ("rough", 4, "rough leads the baseline last_value by -"),
        ("linear", 0, "linear leads the baseline last_value by "),
        ("last_value", 4, "last_value is itself the baseline"),
    ],
)
def test_a_forecast_must_beat_the_naive_one_as_well_as_a_constant(command, forecast, model, code, said):
    found, _, account = command(
        f"score forecast.assess later.csv -o out.csv --model {model}", "beats-baseline"
    )
    assert (found, said in account) == (code, True), account
    (held_out,) = rulings(forecast.decide(model=model), [Condition("beats-baseline")], None)
    assert held_out.holds == (code == 0) and said in held_out.reason


def test_the_gate_cannot_tell_where_the_naive_forecast_lacks_its_columns(command, forecast):
    code, _, account = command("score forecast.assess undated.csv -o out.csv --model rough", "beats-baseline")
    assert code == 5 and "last_value cannot forecast these rows. The file lacks 'day'" in account


@pytest.mark.parametrize("start", ["run noise.csv --models logistic --scheme holdout", "report s.assess"])
def test_flags_match_a_cohort_whose_outcome_has_another_name_and_other_labels(command, folder, start):
    cohort = patients(200, 1)
    coded = cohort.assign(died=np.where(cohort["y"] == "yes", 2, 1)).drop(columns="y")
    coded.to_csv(folder / "coded.csv", index=False)
    words = f"{start} --save matched.assess --validate coded.csv"
    assert "give that with --validate-outcome" in command(words)[1]
    assert "with --validate-labels" in command(f"{words} --validate-outcome died")[1]
    code, printed, _ = command(
        f"{words} --validate-outcome died --validate-labels 2 yes --validate-labels 1 no"
    )
    assert code == 0 and "--validate" not in printed
    assert ac.load_study("matched.assess").cohort.frame["y"].tolist() == cohort["y"].tolist()


def year(seed, **changes):
    return dated(patients(6000, seed, **changes), "2024-01-01", "2024-12-31")


def test_the_watch_says_since_when_and_what_moved(study):
    is_late = year(0)["day"] >= "2024-09-01"
    frame = year(7, strength=np.where(is_late, 0.3, 1)).assign(born=pd.date_range("1950", "1990", 6000))
    frame.loc[is_late, "c"] += 1.5
    watch = study.score(frame).watch
    assert "decayed since 2024-09" in watch.text and "drift in 'c', first seen in 2024-09" in watch.text
    assert list(watch.figures) == ["watch"]
    assert "is still as good as expected" in study.watch(year(8)).text
    unlabelled = study.watch(frame.drop(columns="y")).text
    assert "not known whether" in unlabelled and "'c'" in unlabelled and "decayed" not in unlabelled


def test_files_without_dates_are_the_periods(command, folder, study):
    assert study.score(MONTHS["healthy"]()).watch is None
    code, _, account = command("score s.assess healthy.csv weak.csv open.csv -o out.csv")
    assert code == 0 and "decayed since weak" in account and "no outcomes yet for open" in account
    assert pd.read_csv(folder / "out.csv")["file"].value_counts()["open.csv"] == 500
    assert command("score s.assess weak.csv healthy.csv -o out.csv", "promise")[0] == 0


def test_dates_that_are_not_the_rows_own_make_no_periods(study):
    expiry = pd.date_range("2020", "2023", 1500)
    months = (MONTHS[name]().assign(expiry=expiry) for name in ("healthy", "weak"))
    text = study.watch(*months).text
    assert "decayed since file 2" in text and "Each file is a period" in text
