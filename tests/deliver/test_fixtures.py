"""Files of simulated loans in format 1. Every release must open them, so they are never made again."""

import io
import json
from pathlib import Path

import numpy as np
import pytest

import assess_core as ac
from assess_core.deliver.final import fit_final

FIXTURES = Path(__file__).parents[1] / "fixtures"
AS_SAVED = json.loads((FIXTURES / "format1.json").read_text())


@pytest.mark.parametrize("name", AS_SAVED)
def test_format_1_opens_as_it_was_saved(name):
    study, saved = ac.load_study(FIXTURES / f"format1_{name}.assess"), AS_SAVED[name]
    result, data = study.result, study.result.data
    assert (data.n_rows, list(data.classes)) == (saved["rows"], saved["classes"])
    assert (list(data.predictors), result.names) == (saved["predictors"], saved["models"])
    assert study.decisions == saved["decisions"]
    per_split = result.per_split("auc" if data.classes else "rmse")
    np.testing.assert_allclose(per_split, np.array(saved["per_split"], float), rtol=1e-10)
    refitted = fit_final(result, saved["refit"]).predict(data.frame.iloc[data.rows])
    np.testing.assert_allclose(refitted, result.predictions[saved["refit"]].apparent, atol=1e-5)
    study.report(report := io.BytesIO())
    assert f"Seed {result.plan.seed}. Versions" in report.getvalue().decode()
