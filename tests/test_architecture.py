"""What docs/architecture.md promises a maintainer."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.metrics import catalogue
from assess_core.outcomes import KINDS
from assess_core.outcomes.reading import outcome_choices
from tests.analyses.test_one_quantity import study_of, table

ROOT = Path(__file__).parents[1]
ASKS_THE_KIND = re.compile(
    r"\.offers\(Prediction\.|\.gives\b|\.link is |isinstance\(.*\b(Binary|Multiclass|Numeric|Classes)\)"
    r"|\b(data|target|outcome)\.kind (==|!=|in|not in)\b"
    r"|\b(if|not|and|or) \(?[\w.]*\b(data|table|target|outcome)\.(classes|positive|event)\b(?![.\[])"
    r"|\b(data|target|outcome)\.(classes|positive|event) (is|and|or)\b"
)


def test_few_lines_outside_the_outcomes_ask_what_kind_the_outcome_is():
    sources = [
        path for folder in ("assess_core", "assess_app", "pages") for path in (ROOT / folder).rglob("*.py")
    ]
    asking = [
        f"{path.relative_to(ROOT)}: {line.strip()}"
        for path in sources
        if "outcomes" not in path.relative_to(ROOT).parts[:2]
        for line in path.read_text().splitlines()
        if ASKS_THE_KIND.search(line)
    ]
    assert 0 < len(asking) < 30, "\n".join(asking)


@pytest.mark.parametrize("kind", ["binary", "numeric"])
def test_the_pages_new_metric_is_one_entry_and_has_an_interval_everywhere(kind, monkeypatch):
    section = (ROOT / "docs/architecture.md").read_text().split("### A metric")[1]
    entry = eval(re.search(r"```py\n(.*?)```", section, re.S)[1], vars(catalogue))
    monkeypatch.setitem(catalogue.METRICS, key := entry.key, entry)
    cohort = table(kind, 500, seed=1).assign(month=np.repeat([1, 2], 250), clinic="t")
    study = study_of(kind, ac.KFold(4)).validate(cohort).decide(period="month", judging={"metric": key})

    limits = [key, f"{key}_lower", f"{key}_upper"]
    found = [
        study.analysis(name).tables[its_table][limits]
        for name, its_table in [
            ("scorecard", "scorecard"),
            ("segments", "segments"),
            ("by_group", "groups"),
            ("over_time", "periods"),
        ]
    ]
    there = study.analysis("cohort").tables["figures"].loc[[key], ["estimate", "lower", "upper"]]
    for estimate, lower, upper in np.concatenate([*found, there]):
        assert lower < estimate < upper
    scored = study.score(cohort).frame
    errors = (
        scored["probability_yes"] - (cohort["y"] == "yes")
        if kind == "binary"
        else scored["predicted_y"] - cohort["y"]
    )
    assert there["estimate"].item() == pytest.approx(errors.abs().mean())


def test_the_pages_new_kind_of_outcome_is_one_class_and_one_entry(monkeypatch, tmp_path):
    section = (ROOT / "docs/architecture.md").read_text().split("### A kind of outcome")[1]
    exec(re.search(r"```py\n(.*?)```", section, re.S)[1], written := {})
    monkeypatch.setitem(KINDS, "share", written["Share"])
    rng = np.random.default_rng(0)
    frame = pd.DataFrame({"x": rng.normal(size=200), "z": rng.normal(size=200)})
    frame["y"] = 1 / (1 + np.exp(-frame["x"] + rng.normal(0, 0.5, 200)))

    assert "share" in outcome_choices(frame["y"])[1] and "share" not in outcome_choices(frame["x"])[1]
    with pytest.raises(ac.InputError, match="'x' must lie between 0 and 1"):
        ac.Dataset(frame, "x", kind="share")
    data = ac.Dataset(frame, "y", kind="share")
    study = ac.Study(ac.assess(data, ["baseline", "linear"], ac.KFold(4)))
    rows = study.result.held_out_predictions("linear")
    mae = (rows["predicted"] - rows["observed"]).abs().mean()
    assert study.result.summary().loc["linear", "estimate"] == pytest.approx(mae)
    assert study.verdict.headline.startswith("Use linear") and "MAE" in study.verdict.text
    study.report(tmp_path / "report.html")
    assert "y is a share" in (tmp_path / "report.html").read_text()

    study.save(tmp_path / "study.assess")
    again = ac.load_study(tmp_path / "study.assess")
    assert (again.data.kind, again.verdict.text) == ("share", study.verdict.text)
    scored = again.score(frame).frame["predicted_y"]
    np.testing.assert_allclose(scored, study.result.predictions["linear"].apparent)
