import datetime
import decimal
import io
import json
import zipfile
from dataclasses import fields, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import ShuffleSplit
from sklearn.svm import LinearSVC

import assess_core as ac
from assess_core.data.source import Source
from assess_core.models.catalogue import CATALOGUE
from assess_core.reading import ReadOptions
from assess_core.resampling import SCHEMES
from assess_core.study.files.archive import Writer

ONE_CORE = ac.Runtime(workers=1)
ROWS = np.arange(240)
SCHEME_CASES = [
    ac.KFold(3, 2),
    ac.RepeatedHoldout(3, 0.25, stratify=False),
    ac.Holdout(),
    ac.Bootstrap(5, "optimism"),
    ac.Bootstrap(resamples=np.random.default_rng(0).integers(240, size=(4, 240))),
    ac.ThreeWay(3),
    ac.FiveByTwo(),
    ac.LeaveOneOut(),
    ac.LeavePairOut(20),
    ac.GroupedKFold(3),
    ac.LeaveGroupOut(),
    ac.ForwardInTime(3),
    ac.TestFile(),
    ShuffleSplit(3, train_size=0.5, test_size=0.2),
    [(ROWS[:100], ROWS[150:]), (ROWS[100:], ROWS[:90])],
]


def assert_same(result, again):
    for ask in ("summary", "differences", "tuning"):
        pd.testing.assert_frame_equal(getattr(again, ask)(), getattr(result, ask)(), check_exact=True)
    for name in result.names:
        pd.testing.assert_frame_equal(
            again.held_out_predictions(name), result.held_out_predictions(name), check_exact=True
        )
    pd.testing.assert_frame_equal(again.failures, result.failures)
    assert again.plan.splits.same_as(result.plan.splits)
    assert repr(again.after_selection()) == repr(result.after_selection())
    assert (again.verdict().text, again.notes()) == (result.verdict().text, result.notes())
    assert (repr(again), repr(again.data)) == (repr(result), repr(result.data))


def saved(result, decisions=None):
    file = io.BytesIO()
    ac.save_study(result, file, decisions)
    return file.getvalue()


def rewritten(content, change):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        entries = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(entries["study.json"])
    change(manifest, entries)
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, entry in (entries | {"study.json": json.dumps(manifest)}).items():
            archive.writestr(name, entry)
    return file


def parquet(**columns):
    file = io.BytesIO()
    pq.write_table(pa.table(columns), file)
    return file.getvalue()


@pytest.fixture(scope="module")
def result(dataset):
    return ac.assess(dataset(), ["baseline", "lda", ac.Model("ridge", tune=True)], ac.KFold(3))


@pytest.mark.parametrize("scheme", SCHEME_CASES, ids=lambda scheme: type(scheme).__name__)
def test_every_scheme_reopens_with_identical_numbers(scheme, loans, dataset):
    frame = loans(240, 0).assign(client=ROWS // 3, month=ROWS // 20, share=1.0 + ROWS % 3)
    frame.loc[[3, 77], "default"] = None
    roles = {
        ac.GroupedKFold: {"group": "client", "weight": "share"},
        ac.LeaveGroupOut: {"group": "month"},
        ac.ForwardInTime: {"time": "month"},
        ac.TestFile: {"test": frame.iloc[:60].drop(columns=["loss", "grade"]).assign(noise=0.5)},
    }.get(type(scheme), {"as_is": ["client"]})
    result = ac.assess(dataset(frame=frame, **roles), ["baseline", "lda", ac.Score("debt")], scheme, seed=7)
    content = saved(result)
    again = ac.load_study(io.BytesIO(content)).result
    assert_same(result, again)
    assert again.plan.candidates == result.plan.candidates
    assert all(hasattr(again.data, name) for name in vars(result.data) if name != "_memory")
    assert saved(again) == content


def test_the_cases_cover_every_scheme():
    assert {getattr(case, "key", "given") for case in SCHEME_CASES} == {*SCHEMES, "given"} - {
        "all_rows",
        "own_folds",
    }


def test_the_format_covers_every_field_of_a_model():
    stored = {"estimator", "name", "columns", "params", "tune", "select", "preprocess", "log_outcome"}
    assert {field.name for field in fields(ac.Model)} == stored


def test_scores_alone(dataset, reopen):
    result = ac.assess(dataset(), [ac.Score("income", higher_is_positive=False), ac.Score("debt", name="d")])
    assert_same(result, reopen(result).result)


@pytest.mark.parametrize("outcome", ["grade", "loss"])
def test_other_outcomes_with_tuning_and_a_failure(outcome, dataset, reopen):
    models = [
        ac.Model("tree", tune={"max_leaf_nodes": [2, 4]}, select=2),
        ac.Model("knn", params={"weights": "nonsense"}),
        "ridge",
    ]
    result = ac.assess(dataset(outcome), models, ac.Bootstrap(3), runtime=ONE_CORE)
    assert len(result.failures) == 4 and len(result.tuning()) == 4
    assert_same(result, reopen(result).result)


def test_awkward_columns_reach_a_model_as_before(loans, dataset, reopen):
    few = np.random.default_rng(1).integers(3, size=240)
    days = pd.Series(pd.date_range("2024-01-01", periods=240, tz="Europe/Paris")).mask(few == 0)
    extras = {
        "mixed": np.array([1, "1.5", None], object)[few],
        "coded": pd.Categorical(few, [2, 1, 0], ordered=True),
        "bins": pd.cut(ROWS, 3),
        "Int64": pd.Series(few, dtype="Int64").mask(ROWS % 7 == 0),
        "boolean": pd.Series(few == 1, dtype="boolean").mask(ROWS % 5 == 0),
        "flags": np.array([True, False, None], object)[few],
        "half": (ROWS / 7).astype("float16"),
        "huge": few.astype("uint64") + 2**63,
        "infinite": np.array([1.0, np.inf, 2.0])[few],
        "days": days,
        "date": [datetime.date(2024, 1, 1 + int(day)) for day in few],
        "wait": pd.to_timedelta(few, "D"),
        "quarter": pd.period_range("2020Q1", periods=3, freq="Q")[few],
        "money": [decimal.Decimal(int(value)) / 4 for value in few],
        "complex": few * 1j,
        "sparse": pd.arrays.SparseArray(few),
        "arrow": pd.array(few.astype(str), pd.ArrowDtype(pa.string())),
        "lists": [[value] for value in few],
        "empty": None,
        "": few,
        "a.b <b>=1+1</b> é": few[::-1],
    }
    data = dataset(frame=loans(240, 0).assign(**extras), exclude=["lists"], keep=["days"])
    result = ac.assess(data, ["ridge"], ac.KFold(3))
    again = reopen(result).result
    assert_same(result, again)
    for name in data.predictors:
        before, after = data.column(name), again.data.column(name)
        np.testing.assert_array_equal(after.values, before.values, err_msg=name)
        assert getattr(after, "levels", None) == getattr(before, "levels", None), name
    for name in ("Int64", "boolean", "days", "huge", "job", "debt"):
        pd.testing.assert_series_equal(again.data.frame[name], data.frame[name])
    assert list(again.data.frame["coded"].cat.categories) == ["2", "1", "0"]


def test_loading_guesses_nothing_again_and_fits_nothing(result, monkeypatch):
    content = saved(result)
    for name in ("read_outcome", "reason_to_set_aside", "find_copies"):
        monkeypatch.setattr(f"assess_core.data.dataset.{name}", None)
    monkeypatch.setattr("assess_core.engine.run.run_plan", None)
    monkeypatch.setattr("assess_core.resampling.Scheme.split", None)
    assert_same(result, ac.load_study(io.BytesIO(content)).result)


@pytest.mark.parametrize("tune", [False, True])
def test_a_changed_catalogue_does_not_change_an_old_model(tune, dataset, monkeypatch):
    result = ac.assess(dataset(), [ac.Model("ridge", tune=tune)], ac.Holdout())
    content, grid, ridge = saved(result), result.plan.models[0].grid, CATALOGUE["ridge"]
    alpha = replace(ridge.parameters["alpha"], default=3.0, grid=(5.0, 6.0))
    monkeypatch.setitem(CATALOGUE, "ridge", replace(ridge, parameters={"alpha": alpha}))
    (model,) = ac.load_study(io.BytesIO(content)).result.plan.models
    assert (model.settings, model.grid) == ({"alpha": 10.0}, grid)


def test_a_custom_estimator_keeps_its_predictions_and_says_why_it_cannot_be_refitted(dataset, reopen):
    models = [ac.Model(LogisticRegression(), tune={"C": [0.1, 1]}), LinearSVC(), "lda"]
    result = ac.assess(dataset(), models, ac.KFold(3), runtime=ONE_CORE)
    again = reopen(reopen(result).result).result
    assert_same(result, again)
    with pytest.raises(ac.InputError, match="your own LinearSVC, but not its code"):
        again.permutation_test(model="LinearSVC", n_permutations=19, runtime=ONE_CORE)
    assert again.add(["ridge"], runtime=ONE_CORE).names == ["LogisticRegression", "LinearSVC", "lda", "ridge"]


def test_parameters_are_plain_values_or_are_marked_as_lost(dataset, reopen, tmp_path):
    models = [
        ac.Model("tree", params={"class_weight": {0: 1, 1: np.float64(5)}}),
        ac.Model("knn", params={"weights": np.ones_like}),
        ac.Model("pls", params={"memory": str(tmp_path)}),
    ]
    result = ac.assess(dataset(), models, ac.Holdout(), runtime=ONE_CORE)
    tree, knn, pls = reopen(result).result.plan.models
    assert tree == result.plan.models[0] and tree.refit_obstacle is None
    assert knn.key == "knn" and "cannot hold" in knn.refit_obstacle
    assert pls.params == {}


def test_decisions_source_and_versions_come_back_and_survive_saving_again(result, reopen):
    decisions = {"costs": [5, 1.5], "nested": {"é": None, "on": True}, "threshold": float("inf")}
    source = Source("loans.csv", ReadOptions(decimal=",", missing=["-999"], types={"job": "category"}))
    study = reopen(result, decisions, source=source)
    assert (study.decisions, study.source, reopen(study.result).source) == (decisions, source, source)
    old = ac.load_study(rewritten(saved(result), lambda found, _: found["libraries"].update(numpy="0.1")))
    assert old.decisions == {} and reopen(old.result).libraries["numpy"] == "0.1"


@pytest.mark.parametrize("decisions", [{1: 2}, {"a": {3}}, [1]])
def test_decisions_that_json_would_change_are_refused(decisions, result):
    with pytest.raises(ac.InputError, match="JSON can hold"):
        saved(result, decisions)


def test_a_failed_write_leaves_the_earlier_file_whole(result, tmp_path, monkeypatch):
    path = tmp_path / "loans.assess"
    ac.save_study(result, path, {"first": True})

    def disk_full(*_):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Writer, "text", disk_full)
    with pytest.raises(ac.InputError, match="No space left"):
        ac.save_study(result, path)
    assert list(tmp_path.iterdir()) == [path]
    assert ac.load_study(path).decisions == {"first": True}


def test_wrong_places_and_other_files(result, tmp_path):
    with pytest.raises(ac.InputError, match="cannot be written"):
        ac.save_study(result, tmp_path / "absent" / "a.assess")
    with pytest.raises(ac.InputError, match="is a folder"):
        ac.save_study(result, tmp_path)
    with pytest.raises(ac.InputError, match="cannot be opened"):
        ac.load_study(tmp_path / "absent.assess")
    for content in (b"", b"a,b\n1,2\n", b"PK\x05\x06" + bytes(18)):
        with pytest.raises(ac.InputError, match="not a study file"):
            ac.load_study(io.BytesIO(content))


def test_a_newer_format_asks_for_an_upgrade(result):
    with pytest.raises(ac.InputError, match=r"newer Model Assessment, in format 99.*Upgrade"):
        ac.load_study(rewritten(saved(result), lambda found, _: found.update(version=99, data=None)))


def test_a_cut_or_flipped_file_is_refused_or_unharmed(result):
    content, rng = saved(result), np.random.default_rng(0)
    for place in rng.integers(2, len(content), 60):
        with pytest.raises(ac.InputError, match="damaged or incomplete"):
            ac.load_study(io.BytesIO(content[:place]))
        flipped = bytearray(content)
        flipped[place] ^= 0xFF
        try:
            again = ac.load_study(io.BytesIO(flipped)).result
        except ac.InputError:
            continue
        assert saved(again) == content


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda found, _: found.update(seed="1"), "Expected `int`, got `str`.*seed"),
        (lambda found, _: found["splits"].update(count=6), "number of splits"),
        (lambda found, _: found["splits"].update(layout="bootstrap"), "do not suit their layout"),
        (lambda found, _: found["splits"]["settings"].update(n_folds=0), "n_folds must be"),
        (lambda found, _: found["data"]["predictors"].append("age"), "not in the table"),
        (lambda found, _: found["data"]["columns"].pop(), "columns are not those"),
        (lambda found, _: found["data"]["outcome"]["classes"].pop(), "outcomes do not match the classes"),
        (lambda found, _: found["data"]["roles"].update(weight="debt"), "contradicts the weight"),
        (lambda found, _: found["candidates"][1].update(key="os.system"), "no model 'os.system'"),
        (lambda found, _: found["candidates"][1].update(name="ridge"), "names of their own"),
        (lambda found, _: found["candidates"][1].update(unconverged=[3]), "belongs to no split"),
        (lambda _, entries: entries.pop("predictions/1/test.parquet"), "test.parquet is missing"),
        (
            lambda _, entries: entries.update({"predictions/1/test.parquet": parquet(value=[0.5])}),
            "number of rows",
        ),
        (
            lambda _, entries: entries.update({"predictions/1/test.parquet": parquet(value=ROWS * 1.0)}),
            "probability is out of range",
        ),
    ],
)
def test_an_inconsistent_study_names_the_cause(change, cause, result):
    with pytest.raises(ac.InputError, match=f"damaged or incomplete.*{cause}"):
        ac.load_study(rewritten(saved(result), change))


@pytest.mark.parametrize("name", ["decisions.json", "splits/test.parquet", "table.parquet"])
def test_a_small_file_that_unpacks_past_the_limit_is_refused(name, result, monkeypatch):
    monkeypatch.setenv("ASSESS_MAX_UPLOAD_MB", "1")
    vast = b" " * 6_000_000 if name.endswith("json") else parquet(row=np.zeros(2_000_000, np.int32))
    file = rewritten(saved(result), lambda _, entries: entries.update({name: vast}))
    assert len(file.getvalue()) < 100_000
    with pytest.raises(ac.InputError, match="more than the limit"):
        ac.load_study(file)


def test_a_decision_on_one_scale_is_not_taken_to_another():
    study = ac.Study(ac.assess(ac.example("heart"), ["lda", "ridge"], ac.KFold(3))).decide(margin=0.05)
    assert study.decide(judging={"level": 0.9}).given.margin == 0.05
    assert study.decide(judging={"metric": "brier"}).given.margin is None
    with pytest.raises(ac.InputError, match=r"Write 20% as 0\.2"):
        study.decide(threshold=20)
