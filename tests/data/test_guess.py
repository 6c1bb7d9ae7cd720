import numpy as np
import pandas as pd
import pytest

from assess_core.data.guess import guess_outcome
from assess_core.examples import EXAMPLES

ROWS = np.arange(60)
VALUES = {
    "two": ROWS % 2,
    "one": ROWS * 0,
    "number": np.sqrt(ROWS),
    "id": ROWS,
    "text": [f"remark {row}" for row in ROWS],
    "date": pd.date_range("2020", periods=60),
}


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_examples(key):
    assert guess_outcome(EXAMPLES[key].load()) == EXAMPLES[key].outcome


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ("objective:two v1:number v2:two", "objective"),
        ("PassengerId:id Survived:two sex:two fare:number", "Survived"),
        ("age:number default:two loan:two deposit:two", "deposit"),
        ("default:two student:two income:number", "default"),
        ("isFraud:two amount:number abroad:two", "isFraud"),
        ("sex:two age:number price:number", "price"),
        ("x:number y:number z:number kind:two", "kind"),
        ("age:number bought:two remark:text when:date row:id", "bought"),
        ("sex:two age:number target:one", "target"),
        ("target:one age:number sex:two", "target"),
        ("y:one age:number sex:two", "y"),
    ],
)
def test_by_name_values_and_place(columns, expected):
    pairs = (column.split(":") for column in columns.split())
    assert guess_outcome(pd.DataFrame({name: VALUES[kind] for name, kind in pairs})) == expected
