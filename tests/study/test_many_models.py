import io
import re

import pytest

import assess_core as ac
from assess_core.inference.evidence import Evidence


@pytest.fixture
def study(dataset, monkeypatch):
    monkeypatch.setattr("assess_core.study.study.MOST_SHOWN", 3)
    monkeypatch.setattr("assess_core.analyses.comparison.leaders.MOST_SHOWN", 3)
    models = [ac.Model("ridge", name=f"ridge{k}x", params={"alpha": 3.0**k}) for k in range(9)]
    return ac.Study(ac.assess(dataset(), ["baseline", *models], ac.KFold(3)))


def test_the_report_shows_the_leaders_and_the_chosen_model_and_sums_up_the_rest(study, monkeypatch):
    ranked = study.evidence.contenders
    shown = {*ranked[:3], ranked[-1], study.verdict.recommended}
    rest = study.result.summary()["estimate"].drop([*shown, "baseline"])
    study = study.decide(model=ranked[-1])
    with monkeypatch.context() as reporting:
        reporting.setattr(
            Evidence, "differences", lambda *_: pytest.fail("It grows with the square of the models.")
        )
        study.report(file := io.BytesIO())
    report = file.getvalue().decode()
    tables_and_charts = " ".join(re.findall(r"<t[dh][ >].*|application/json.*", report))
    assert set(re.findall(r"ridge\dx", tables_and_charts)) == shown
    assert f"leave out {len(rest)} others" in report
    low, high = re.search(r"Their AUC runs from (\S+) to (\S+)\.", report).groups()
    assert (float(low), float(high)) == pytest.approx((rest.min(), rest.max()), abs=0.005)
    # The study's own tables stay whole.
    assert len(study.analysis("scorecard").tables["scorecard"]) == 10
    assert len(study.analysis("differences").tables["differences"]) == 45
