import pickle
import re

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_core.data.source import Source
from assess_core.study.script import file_stem, script, script_input, usage

QUOTES = 'x\'); raise SystemExit(\'""" \\ {0}'


def run(code):
    assert set(re.findall(r"\bac\.(\w+)", code)) <= set(ac.__all__)
    exec(code, found := {})
    return found


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def test_it_repeats_a_run_from_its_file_with_users_text_as_text(loans, capsys):
    name = "it's\nraise SystemExit.csv"
    loans(200, 0).rename(columns={"income": QUOTES}).fillna(-999).to_csv(
        name, sep=";", decimal=",", index=False
    )
    table = ac.read_table(name, missing=["-999"])
    data = ac.Dataset(table.frame, "grade", "C", exclude=["loss", "default"])
    models = [
        ac.Model("ridge", name=f"\n{QUOTES}", tune={"alpha": np.array([1.0, 50.0])}),
        ac.Model("tree", columns=[QUOTES, "debt"], params={"class_weight": {0: 1, 1: 2}}, select=2),
        ac.Score(QUOTES, higher_is_positive=False),
    ]
    result = ac.assess(data, models, ac.RepeatedHoldout(3, 0.4), seed=9)
    judging = {"metric": "partial_auc", "band": (0.5, 1.0), "level": 0.9, "negligible": 0.05}
    found = run(script(ac.Study(result, {"judging": judging}, source=Source(name, table.options))))
    pd.testing.assert_frame_equal(found["result"].summary(), result.summary(), check_exact=True)
    assert found["expected"] == result.after_selection(**judging)
    assert result.verdict(**judging).text in capsys.readouterr().out


@pytest.mark.parametrize(
    ("models", "scheme", "refits"),
    [
        (["lda"], ac.TestFile(), True),
        ([ac.Score("income")], None, True),
        ([LogisticRegression()], ac.Holdout(), False),
        (["lda"], [(range(100), range(100, 200))], False),
    ],
)
def test_without_a_file_it_starts_from_the_study(models, scheme, refits, loans, dataset):
    test = loans(60, 1) if isinstance(scheme, ac.TestFile) else None
    result = ac.assess(dataset(test=test), models, scheme)
    summary = ac.Study(result, source="Simulated loans")
    assert script_input(summary) == "simulated_loans.assess"
    ac.save_study(result, script_input(summary))
    assert ("ac.assess(" in script(summary)) == refits
    pd.testing.assert_frame_equal(
        run(script(summary))["result"].summary(), result.summary(), check_exact=True
    )


def test_the_models_usage_keeps_a_category_called_none(loans, dataset, tmp_path):
    frame = loans(200, 0).replace({"manual": "None"})
    result = ac.assess(dataset(frame=frame), ["logistic"], ac.KFold(3))
    summary = ac.Study(result, {"threshold": 0.3})
    frame.to_csv("new.csv", index=False)
    (tmp_path / f"{file_stem(summary)}_model.pkl").write_bytes(pickle.dumps(summary.final_model()))
    assert list(run(usage(summary))["flagged"]) == list(result.predictions["logistic"].apparent >= 0.3)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_models_usage_reads_a_file_saved_as_the_studys_was(loans, dataset, tmp_path, encoding):
    loans(60, 0)[["income", "job", "default"]].replace({"manual": "métallo"}).to_csv(
        "new.csv", sep=";", decimal=",", index=False, encoding=encoding
    )
    table = ac.read_table("new.csv")
    result = ac.assess(dataset(frame=table.frame), ["logistic"], ac.KFold(3))
    study = ac.Study(result, {"threshold": 0.3}, source=Source.of("new.csv", table))
    (tmp_path / f"{file_stem(study)}_model.pkl").write_bytes(pickle.dumps(study.final_model()))
    assert list(run(usage(study))["flagged"]) == list(result.predictions["logistic"].apparent >= 0.3)
