"""The time to an event, on simulated tables whose truth is known."""

import io
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.analyses import ANALYSES, recipe_for
from assess_core.outcomes import TimeToEvent
from tests.simulated import ONE_CORE, run, single_models

HORIZON = {"days": 365}


def followed(n_rows=600, seed=0, *, competing=0.0, dependence=0.0):
    """`truth` is each row's risk by 365 days."""
    rng = np.random.default_rng(seed)
    a, b = rng.normal(size=(2, n_rows))
    rate = np.exp(0.8 * a - 0.4 * b) / 700
    event, other, end = rng.exponential(size=(3, n_rows))
    times = np.array([end * 600 * np.exp(-dependence * a), event / rate, other * 700 / (competing or 1e-12)])
    total = rate + competing / 700
    frame = pd.DataFrame({"a": a, "b": b, "days": np.ceil(times.min(axis=0))})
    frame["status"] = np.array(["censored", "relapsed", "died"])[times.argmin(axis=0)]
    return frame, rate / total * -np.expm1(-total * 365)


def dataset(frame, **roles):
    return ac.Dataset(frame, "status", **{"positive": "relapsed", "horizon": HORIZON} | roles)


def risk_of(data):
    return ac.Study(run(data, ["baseline"], ac.KFold(2))).analysis("follow_up").tables["risk"].iloc[0]


@pytest.mark.parametrize("world", [{}, {"competing": 0.7}, {"dependence": 0.8}])
def test_the_risk_and_each_models_level_are_the_true_ones(world):
    frame, truth = followed(8000, **world)
    data = dataset(frame)
    assert (data.kind, data.n_rows, data.predictors) == ("time_to_event", 8000, ("a", "b"))
    assert risk_of(data)["estimate"] == pytest.approx(truth.mean(), abs=0.015)
    result = run(data, ["cox", "logistic", "lightgbm", "qda"], ac.KFold(2))
    for name, predictions in result.predictions.items():
        assert predictions.test.mean() == pytest.approx(truth.mean(), abs=0.02), name
    assert np.abs(result.predictions["cox"].apparent - truth).mean() < 0.015


def test_censoring_that_depends_on_a_predictor_is_named_and_allowed_for():
    frame, truth = followed(8000, dependence=0.8)
    data = dataset(frame)
    assert risk_of(data)["unadjusted"] < truth.mean() - 0.03
    message = {each.code: each for each in ac.check(data)}["dependent_censoring"].message
    assert "depends on 'a'" in message and message.endswith(f"to {data.target.risk():.1%}.")
    assert not ac.check(dataset(followed(8000)[0]))


def test_the_concordance_counts_every_pair():
    frame = followed(120, competing=0.5)[0].assign(
        days=lambda rows: rows["days"] // 30, w=lambda rows: 1 + rows.index % 3
    )
    frame["a"] = frame["a"].round(1)
    found = run(dataset(frame, horizon={"days": 8}, weight="w"), [ac.Score("a")]).summary("concordance")
    concordant = comparable = 0
    for first in frame.query("status == 'relapsed'").itertuples():
        for other in frame.itertuples():
            outlasts = other.days > first.days or (other.days == first.days and other.status == "censored")
            if outlasts or other.status == "died":
                comparable += first.w * other.w
                concordant += first.w * other.w * (1 + np.sign(first.a - other.a)) / 2
    assert found["estimate"].item() == pytest.approx(concordant / comparable)


def test_without_censoring_it_is_two_classes():
    frame = followed()[0].assign(status="relapsed")
    frame.loc[frame["days"] > 400, "status"] = "censored"
    plain = ac.Dataset(frame.assign(status=frame["days"] <= 365).drop(columns="days"), "status")
    timed, flat = (run(each, ["logistic"], ac.KFold(4)) for each in (dataset(frame), plain))
    np.testing.assert_allclose(timed.summary()["estimate"], flat.summary()["estimate"], atol=1e-9)


def test_a_study_that_ends_at_the_horizon_has_reached_it():
    frame, truth = followed(4000)
    frame.loc[frame["days"] > 365, ["days", "status"]] = 365, "censored"
    assert risk_of(dataset(frame))["estimate"] == pytest.approx(truth.mean(), abs=0.02)


def test_every_model_of_classes_runs_at_a_horizon():
    few = {"n_estimators": 10, "max_iter": 10}
    models = [
        ac.Model(each.key, params={name: few[name] for name in few.keys() & each.parameters.keys()})
        for each in single_models(TimeToEvent)
        if not each.obstacle
    ]
    result = run(dataset(followed(competing=0.3)[0]), models, ac.KFold(2))
    assert result.failures.empty and (result.summary()["estimate"].drop("baseline") > 0.6).all()


def test_a_fit_knows_nothing_of_the_test_rows_follow_up():
    frame = followed()[0]
    changed = frame.copy()
    changed.loc[400::5, ["days", "status"]] = 1, "censored"
    splits, models = [(np.arange(400), np.arange(400, 600))], ["baseline", "logistic", "cox", "knn"]
    one, other = (run(dataset(each), models, splits) for each in (frame, changed))
    for name in models:
        np.testing.assert_array_equal(one.predictions[name].test, other.predictions[name].test)


def test_a_segment_has_its_own_curve_of_censoring():
    frame = followed(3000)[0].assign(site=np.repeat(["early", "late"], 1500))
    cut = np.random.default_rng(1).exponential(300, 3000).round()
    frame.loc[(frame["site"] == "late") & (frame["days"] > cut), ["status", "days"]] = np.nan
    frame = frame.fillna({"status": "censored", "days": pd.Series(cut)})
    study = ac.Study(run(dataset(frame, segment="site"), ["cox"], ac.KFold(3)))
    rates = study.analysis("segments").tables["segments"].set_index("segment")["events"]
    for site, rows in frame.groupby("site"):
        assert rates[site] == pytest.approx(risk_of(dataset(rows))["unadjusted"])


def as_dates(frame):
    """Follow-up ends for all on the last day of 2024."""
    starts = pd.Timestamp("2024-12-31") - pd.to_timedelta(
        frame["days"] + 40 * (frame["status"] == "relapsed"), "D"
    )
    ends = (starts + pd.to_timedelta(frame["days"], "D")).where(frame["status"] == "relapsed")
    return frame[["a", "b"]].assign(joined=starts, left_on=ends)


@pytest.mark.parametrize("as_text", [False, True])
def test_two_dates_give_what_a_duration_and_a_status_do(as_text):
    frame = followed()[0]
    dates = pd.read_csv(io.StringIO(as_dates(frame).to_csv(index=False))) if as_text else as_dates(frame)
    data = ac.Dataset(dates, "left_on", horizon={"joined": 365}, censored="2024-12-31")
    expected = run(dataset(frame), ["cox"], ac.KFold(3)).summary()
    study = ac.Study(run(data, ["cox"], ac.KFold(3)))
    pd.testing.assert_frame_equal(study.result.summary(), expected)
    assert "probability_left_on" in study.score(dates.drop(columns="left_on")).frame
    assert study.score(dates.assign(left_on=None)).promise is None
    assert "ranks as well" in study.validate(as_dates(followed(seed=1)[0])).analysis("cohort").text
    assert ac.Dataset(dates, "left_on").follow_up.column == "joined"


@pytest.mark.parametrize(
    ("codes", "event", "censored"),
    [
        ((0, 1, 1), "1", "0"),
        ((1, 2, 2), "2", "1"),
        ((0, 2, 1), "2", "0"),
        (("alive", "dead", "dead"), "dead", "alive"),
    ],
)
def test_follow_up_is_recognised_untouched_with_the_right_codes(codes, event, censored):
    frame = followed(competing=0.2)[0].rename(columns={"days": "time"})
    frame["status"] = frame["status"].map(dict(zip(["censored", "relapsed", "died"], codes, strict=True)))
    data = ac.Dataset(frame, "status")
    assert (data.follow_up.event, data.follow_up.censored, data.follow_up.horizon) == (event, censored, 365)
    assert "time" not in data.predictors and ac.Dataset(frame, "status", as_is=["time"]).follow_up is None


@pytest.mark.parametrize(
    ("name", "n_copies", "event"),
    [("status", 1, "1"), ("status", 10, "0"), ("has_died", 10, "1"), ("event_free", 10, "0")],
)
def test_longer_follow_up_reverses_the_codes_only_beyond_chance_and_under_a_vague_name(name, n_copies, event):
    days = np.arange(1, 73)
    frame = pd.DataFrame({"days": days, name: 1 - ((days % 3 == 0) & (days < 56))})
    data = ac.Dataset(pd.concat([frame] * n_copies), name, horizon={"days": 30})
    assert data.follow_up.event == event


def test_a_running_total_is_asked_about():
    frame = followed()[0]
    data = dataset(frame.assign(paid=frame["days"] * np.exp(frame["b"] / 4)))
    assert run(data, ["cox"], ac.KFold(3)).verdict().headline.startswith("Is 'paid' known before")


@pytest.mark.parametrize(
    ("change", "roles", "said"),
    [
        (
            lambda rows: rows.assign(days=rows["days"].mask(rows.index < 3, -5)),
            {},
            "negative time in 'days' in 3 rows",
        ),
        (lambda rows: rows, {"censored": "alive"}, r"no status 'alive'. It holds 'censored' in \d+ rows"),
        (
            lambda rows: rows,
            {"horizon": {"days": 9000}},
            "Of 600 rows, none is followed past 9,000 days.*of 365",
        ),
        (
            lambda rows: rows.assign(days=rows["days"] + 9),
            {"horizon": {"days": 5}},
            "no row has had the event",
        ),
        (
            lambda rows: rows,
            {"horizon": None, "kind": "time_to_event", "as_is": True},
            "needs its column of times",
        ),
    ],
)
def test_what_cannot_be_follow_up_is_refused_with_its_rows(change, roles, said):
    with pytest.raises(ac.InputError, match=said):
        dataset(change(followed()[0]), **roles)


def test_an_end_before_its_start_is_refused():
    dates = as_dates(followed()[0])
    dates.loc[:1, "left_on"] = pd.Timestamp("2001-01-01")
    with pytest.raises(ac.InputError, match=r"an end before the start in 'joined' in 2 rows \(1 and 2\)"):
        ac.Dataset(dates, "left_on", horizon={"joined": 365})


def test_the_time_is_never_a_predictor():
    data = dataset(followed()[0], keep=["days"])
    assert "days" not in data.predictors
    with pytest.raises(ac.InputError, match="how long a row was followed"):
        run(data, [ac.Model("cox", columns=["a", "days"])])


@pytest.fixture(scope="module")
def study():
    frame, cohort = (followed(seed=seed, competing=0.3)[0] for seed in (0, 1))
    result = run(
        dataset(frame.assign(clinic=np.arange(600) % 5), segment="clinic"), ["cox", "lightgbm"], ac.KFold(3)
    )
    return (
        ac.Study(result, runtime=ONE_CORE)
        .decide(model="cox", rule="youden")
        .validate(cohort.assign(month=np.arange(600) // 300))
    )


def test_every_analysis_is_made_or_says_why_not(study):
    options = {
        "permutation_test": {"n_permutations": 2},
        "stability": {"n_resamples": 20},
        "added_value": {"columns": ["a"]},
    }
    by_month = study.decide(period="month")
    made = {
        name: by_month.analysis(name, **options.get(name, {}))
        for name in ANALYSES
        if not study.obstacle(name) and name != "vc_dimension"
    }
    assert {
        "follow_up",
        "horizons",
        "gains",
        "recalibration",
        "sample_size",
        "effects",
        "complexity",
    } < made.keys()
    for name, analysis in made.items():
        assert "nan" not in analysis.text.split() and (analysis.text or analysis.figures), name
    own = made["horizons"].tables["horizons"].loc[365, ["auc", "auc_lower", "auc_upper"]]
    assert own.tolist() == study.result.summary().loc["cox"].tolist()[:3]
    assert made["follow_up"].tables["at_risk"]["0"].sum() == 600
    assert (
        not recipe_for("follow_up").on_request and "by the Aalen-Johansen estimate" in made["overview"].text
    )


def test_a_cohort_is_judged_with_every_row_and_a_short_one_is_not_judged(study):
    figures = study.analysis("cohort").tables["figures"]
    assert figures.loc["observed_expected", "lower"] < 1 < figures.loc["observed_expected", "upper"]
    short = followed(seed=2)[0]
    short.loc[short["days"] > 200, ["days", "status"]] = 200, "censored"
    scored = study.score(short)
    assert scored.promise is None and any(
        "no row was followed past 365" in each.message for each in scored.findings
    )


def test_a_saved_study_keeps_every_figure(study):
    dependent = ac.Study(run(dataset(followed(3000, dependence=0.8)[0]), ["cox"], ac.KFold(2)))
    assert dependent.data.target.censoring_names
    for each in (study, dependent):
        each.save(file := io.BytesIO())
        again = ac.load_study(io.BytesIO(file.getvalue()))
        pd.testing.assert_frame_equal(again.result.summary("brier"), each.result.summary("brier"))
        assert again.analysis("overview").text == each.analysis("overview").text


def test_the_download_gives_the_scored_risks_without_this_package(study, tmp_path):
    chosen, new = [study.decide(model=model) for model in ("cox", "lightgbm")], followed(20, seed=3)[0]
    new = new[["a", "b"]]
    (tmp_path / "models.pkl").write_bytes(pickle.dumps(([each.final_model() for each in chosen], new)))
    code = (
        "import pickle, sys; sys.modules['assess_core'] = None\n"
        "models, new = pickle.load(open('models.pkl', 'rb'))\n"
        "for model in models: print(*model.predict_proba(new)[:, 1])"
    )
    printed = subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True)
    scored = [each.score(new).frame["probability_relapsed"] for each in chosen]
    np.testing.assert_allclose(np.loadtxt(io.StringIO(printed)), scored)


def test_a_study_that_dropped_its_censored_rows_opens_whole_and_says_so():
    old = ac.load_study(Path(__file__).parents[1] / "fixtures" / "format2_horizon.assess")
    assert (old.data.kind, old.data.n_rows) == ("binary", 255)
    assert "its risks are too high" in old.analysis("overview").text
    assert old.analysis("cohort").tables["figures"].loc["observed_expected", "upper"] < 1
    again = old.data.with_roles(old.data.asked)
    assert (again.kind, again.n_rows) == ("time_to_event", 400)


def test_the_command_recognises_it_and_says_which_code_is_which(tmp_path, capsys):
    followed(competing=0.3)[0].to_csv(path := tmp_path / "trial.csv", index=False)
    assert main(["run", str(path), "--models", "cox", "--n-repeats", "1"]) == 0
    printed = capsys.readouterr().out
    assert "'relapsed' is the event, and 'censored' is censored; 'died' competes" in printed
    assert "so the risk by 365 days is predicted" in printed
