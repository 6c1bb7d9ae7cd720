import io

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.reading import plain

KINDS = (
    ["0", "1", "2", ""],
    ["0.25", "-1.5", "3", ""],
    ["1.234", "2.345"],
    ["1e-05", "2.5e-07", "1"],
    ["007", "012", "1"],
    ["45001", "45002"],
    ["1.5", "NA"],
    ["a", "1"],
    [""],
)


@pytest.mark.parametrize(("separator", "options"), [(",", {}), (";", {}), (";", {"missing": ["1"]})])
def test_a_wide_table_reads_as_it_would_column_by_column(separator, options, monkeypatch):
    rng = np.random.default_rng(0)
    cells = {f"c{place}": rng.choice(KINDS[place % len(KINDS)], 25) for place in range(3 * len(KINDS))}
    raw = pd.DataFrame(cells).to_csv(sep=separator, index=False).encode()
    singly = ac.read_table(io.BytesIO(raw), **options)
    monkeypatch.setattr(plain, "FEWEST_COLUMNS", len(cells))
    at_once = ac.read_table(io.BytesIO(raw), **options)
    pd.testing.assert_frame_equal(at_once.frame, singly.frame)
    assert (at_once.notes, at_once.options) == (singly.notes, singly.options)
