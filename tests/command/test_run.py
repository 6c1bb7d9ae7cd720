import json
import re
import shlex
import socket
from pathlib import Path

import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main

EXAMPLES = Path(ac.__file__).parent / "examples"
HEART = str(EXAMPLES / "heart.csv")
ONE_SPLIT = ("--scheme", "holdout")


@pytest.fixture
def run_json(capsys):
    def run(*arguments, exits=0):
        assert main(["run", *map(str, arguments), "--json"]) == exits
        return json.loads(capsys.readouterr().out)

    return run


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    """Some of the heart table, where neither its size nor its figures matter."""
    path = tmp_path_factory.mktemp("small") / "heart.csv"
    pd.read_csv(HEART)[["age", "sex", "cholesterol", "disease"]].head(100).to_csv(path, index=False)
    return str(path)


def summary(printed):
    return pd.DataFrame(printed["summary"]).set_index("model")


def test_it_prints_the_verdict_and_the_table(capsys, example_data):
    assert main(["run", HEART, "--outcome", "disease", "--positive", "yes", "--models", "lda,logistic"]) == 0
    printed, result = capsys.readouterr().out, ac.assess(example_data("heart"), ["lda", "logistic"])
    assert printed.startswith(result.verdict().headline)
    assert f"{result.summary().loc['lda', 'apparent']:.4f}" in printed


def test_flags_give_the_numbers_of_the_same_call_in_python(run_json, example_data):
    printed = run_json(
        HEART,
        "--models",
        "lda,ridge",
        "--param",
        "ridge.alpha=3",
        "--predictors",
        "age-sex",
        *("--scheme", "repeated_holdout", "--n-repeats", 4, "--test-size", 0.25, "--seed", 5),
        *("--metric", "error", "--threshold", 0.4, "--level", 0.9),
    )
    data = ac.Dataset(example_data("heart").frame[["age", "sex", "disease"]], "disease")
    result = ac.assess(
        data, ["lda", ac.Model("ridge", params={"alpha": 3})], ac.RepeatedHoldout(4, 0.25), seed=5
    )
    pd.testing.assert_frame_equal(summary(printed), result.summary("error", threshold=0.4, level=0.9))


def test_scores_alone_fit_nothing_and_undefined_figures_are_null(run_json):
    flags = ("--scores", "radius", "--reversed-scores", "texture", "--metric", "brier")
    printed = run_json(EXAMPLES / "markers.csv", *flags, exits=3)
    assert (printed["scheme"], printed["judged_by"]) == ("all_rows", "direct evaluation on all 569 rows")
    assert [row["estimate"] for row in printed["summary"]] == [None, None]
    assert "not probabilities" in printed["notes"][-1]


@pytest.mark.parametrize(
    ("flags", "scheme"),
    [
        (["--scheme", "bootstrap", "--n-resamples", 20, "--estimator", ".632"], "the .632 estimate from 20"),
        (["--scheme", "three_way", "--validation-size", 0.2], "55/20/25 three-way"),
        (["--scheme", "five_by_two"], "5x2"),
        (["--scheme", "leave_one_out"], "leave-one-out"),
        (["--scheme", "leave_pair_out", "--max-pairs", 10], "leave-pair-out"),
        (["--scheme", "holdout", "--no-stratify"], "one 70/30 split"),
        (["--group", "age", "--n-folds", 3], "grouped, stratified 3-fold"),
        (["--time", "age"], "forward in time"),
    ],
)
def test_every_scheme_has_its_flags(capsys, small, flags, scheme):
    assert main(["run", small, "--models", "lda", *map(str, flags)]) == 0
    assert scheme in capsys.readouterr().out.partition("Judged by")[2]


def test_a_test_file_and_reading_flags(run_json, tmp_path):
    frame = pd.read_csv(HEART)[["age", "st_depression", "vessels_coloured", "disease"]]
    for name, rows in (("train", frame[:200]), ("test", frame[200:])):
        rows.to_csv(tmp_path / name, sep=";", decimal=",", index=False, na_rep="-9")
    printed = run_json(tmp_path / "train", "--test", tmp_path / "test", "--missing=-9", "--models", "lda")
    expected = ac.assess(ac.Dataset(frame[:200], "disease", test=frame[200:]), ["lda"]).summary()
    pd.testing.assert_frame_equal(summary(printed), expected)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--outcome", "desease"], "Did you mean 'disease'?"),
        (["--positive", "maybe"], "no class 'maybe'"),
        (["--models", "lda,logistc"], "Did you mean 'logistic'?"),
        (["--exclude", "agee"], "Did you mean 'age'?"),
        (["--metric", "rmse"], "does not suit"),
        (["--param", "svm.C=2"], "must start with one of the models"),
        (["--models", "ridge", "--param", "ridge.alpha=much"], "alpha must be a number"),
        (["--test-size", "0.2"], "takes no --test-size"),
        (["--level", "95"], "between 0 and 1"),
        (["--seed", "x"], "invalid int value"),
        (["--report", "no/such/folder/report.html"], "There is no folder"),
        (["--report", "same", "--save", "same"], "need a file each"),
        (["--save", "heart.csv"], "is the table itself"),
    ],
)
def test_bad_input_exits_with_2_and_one_line(capsys, monkeypatch, small, flags, cause):
    monkeypatch.chdir(Path(small).parent)
    assert main(["run", "heart.csv", *flags]) == 2
    printed = capsys.readouterr()
    assert (printed.out, printed.err.count("\n")) == ("", 1)
    assert cause in printed.err


@pytest.mark.parametrize(("content", "cause"), [("", "empty"), ("x,y\n1,a\n2,a\n3,a\n", "only one class")])
def test_a_useless_file_is_named_for_what_it_is(capsys, tmp_path, content, cause):
    (tmp_path / "table.csv").write_text(content)
    assert main(["run", str(tmp_path / "table.csv"), "--outcome", "y"]) == 2
    assert cause in capsys.readouterr().err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert main(["--no-browser", "--port", str(taken.getsockname()[1])]) == 2
    assert "Choose another --port" in capsys.readouterr().err


def test_it_writes_a_report_and_a_study_with_the_same_verdict(run_json, small, tmp_path):
    report, study = tmp_path / "out.html", tmp_path / "out.assess"
    printed = run_json(
        small, "--models", "lda,tree", *ONE_SPLIT, "--metric", "brier", "--report", report, "--save", study
    )
    reopened = ac.load_study(study)
    assert reopened.result.verdict(**reopened.decisions["judging"]).text == printed["verdict"]["text"]
    assert reopened.result.verdict("brier").headline in report.read_text()


def test_a_repeated_flag_adds_models_and_pythons_words_are_understood(run_json, small):
    flags = ("--models", "lda", "--models", "ridge", "--param", "ridge.fit_intercept=False")
    printed = run_json(small, *ONE_SPLIT, *flags)
    assert (list(summary(printed).index), printed["failures"]) == (["lda", "ridge"], [])


def test_the_threshold_is_printed_and_becomes_the_studys_cut_off(run_json, small, tmp_path):
    flags = ("--models", "lda", "--metric", "error", "--threshold", 0.3, "--save", tmp_path / "out.assess")
    assert run_json(small, *ONE_SPLIT, *flags)["threshold"] == 0.3
    assert ac.load_study(tmp_path / "out.assess").decisions["threshold"] == 0.3


def test_the_command_the_report_and_a_saved_study_give_the_version(capsys, small, tmp_path):
    with pytest.raises(SystemExit):
        main(["--version"])
    assert capsys.readouterr().out.strip() == ac.__version__
    report, study = tmp_path / "report.html", tmp_path / "study.assess"
    assert main(["run", str(small), *ONE_SPLIT, "--report", str(report), "--save", str(study)]) == 0
    assert f"Model Assessment {ac.__version__}" in report.read_text()
    assert ac.load_study(study).libraries["model-assessment"] == ac.__version__


def test_the_flags_that_a_finding_prints_make_its_fix(capsys, run_json, tmp_path):
    heart = pd.read_csv(HEART).assign(visit=lambda rows: [f"p{row // 3}-{row % 3}" for row in rows.index])
    heart = heart.sort_values("disease").assign(visit=heart["visit"].to_numpy()).reset_index(drop=True)
    heart.loc[:9, "cholesterol"], heart.loc[:4, "disease"] = -99, "FALSE"
    heart.to_csv(path := tmp_path / "heart.csv", index=False)
    common = [str(path), "--outcome", "disease", "--models", "lda", "--leave-out", "age > 70"]
    common += ["--as-is", "*"]
    assert main(["run", *common, "--scheme", "holdout"]) == 0
    fixes = [
        word for flags in re.findall(r"Fix: (.*)", capsys.readouterr().out) for word in shlex.split(flags)
    ]
    assert {"--merge-labels", "--missing-code"} <= set(fixes)
    printed = run_json(*common, *fixes, "--part", "visit", "-1", "--group", "visit (part)", "--n-repeats", 1)
    assert printed["data"]["kind"] == "binary" and printed["data"]["n_rows"] == (heart["age"] <= 70).sum()
    assert not {"missing_code", "mixed_outcome_codes"} & {each["code"] for each in printed["checks"]}


def test_every_analysis_that_is_asked_for_is_printed(capsys, small):
    main(["run", small, "--models", "lda", *ONE_SPLIT, "--analysis", "effects", "--permutations", "3"])
    printed = capsys.readouterr().out
    assert "runs from" in printed and printed.count("of 3 shuffles") == 1
