import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import assess_core as ac
from assess_core.data.checks import CHECKS, passed
from assess_core.data.guess import guess_outcome
from assess_core.data.profile import profile
from assess_core.examples import EXAMPLES

ROOT = Path(__file__).parents[3]


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_examples_raise_nothing(example_data, key):
    assert ac.check(example_data(key), scores=EXAMPLES[key].scores) == []


def test_the_worst_comes_first_and_passed_checks_are_the_rest(frame):
    data = ac.Dataset(
        frame.assign(same=1, paid=frame.y, ratio=frame.income.mask(frame.index < 3, np.inf)), "y"
    )
    findings = ac.check(data)
    assert [(item.code, item.severity) for item in findings] == [
        ("leak_by_value", "error"),
        ("infinite_values", "info"),
        ("constant_column", "info"),
    ]
    assert len(passed(data, findings)) == sum(each.suits(data) for each in CHECKS) - 3


def test_a_table_needs_predictors_unless_it_has_scores(frame):
    data = ac.Dataset(frame[["age", "y"]], "y", exclude=["age"])
    assert [item.code for item in ac.check(data)] == ["no_predictors"]
    assert ac.check(data, scores=["age"]) == []


def test_a_frame_is_refused_with_the_remedy(frame):
    with pytest.raises(ac.InputError, match="needs a Dataset"):
        ac.check(frame)


def test_the_manual_lists_exactly_the_codes_in_the_source():
    sources = [*(ROOT / "assess_core/data/checks").glob("*.py"), ROOT / "assess_core/inference/checks.py"]
    reported = set(re.findall(r'Finding\(\s*"(\w+)"', "".join(path.read_text() for path in sources)))
    declared = {code for item in CHECKS for code in item.codes.split()}
    manual = (ROOT / "docs/checks.md").read_text(encoding="utf-8")
    assert set(re.findall(r"^\| `(\w+)`", manual, re.MULTILINE)) == reported | declared


def test_reading_and_checking_load_no_library_that_they_do_not_need():
    script = (
        "import sys, assess_core.reading, assess_core as ac; from assess_core.examples import EXAMPLES\n"
        "for item in EXAMPLES.values(): ac.check(ac.Dataset(item.load(), item.outcome))\n"
        "assert not {'scipy', 'sklearn', 'pyreadstat', 'python_calamine', 'arff'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


CELLS = [
    st.sampled_from([0.0, 1.0, 2.5, -1e300, 1e300, np.nan, np.inf]),
    st.sampled_from(["a", "A ", "", None, "1.5", "C01", "2020-01-01"]),
    st.sampled_from([10.0, "OK", None, True]),
    st.sampled_from([pd.Timestamp("2020-01-01"), pd.Timestamp("2021-06-01"), pd.NaT]),
    st.booleans(),
    st.integers(0, 30),
]


@pytest.mark.filterwarnings("error")
@given(st.data())
def test_any_table_gives_findings_or_an_input_error(draws):
    size = draws.draw(st.integers(1, 25))
    kinds = draws.draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5))
    frame = pd.DataFrame(
        {f"c{n}": draws.draw(st.lists(kind, min_size=size, max_size=size)) for n, kind in enumerate(kinds)}
    )
    assert profile(frame)["missing"].between(0, 1).all()
    try:
        data = ac.Dataset(frame, guess_outcome(frame))
    except ac.InputError:
        return
    for finding in ac.check(data):
        assert set(finding.columns) <= set(frame.columns)
        assert set(finding.rows) <= set(range(size))
