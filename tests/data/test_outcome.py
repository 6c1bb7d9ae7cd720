import pandas as pd
import pytest

import assess_core as ac


def dataset(labels, **roles):
    return ac.Dataset(pd.DataFrame({"x": 1.5, "y": labels}), "y", **roles)


@pytest.mark.parametrize(
    ("event", "other"),
    [
        ("yes", "no"),
        (1, 0),
        (1, -1),
        (True, False),
        ("bad", "good"),
        ("responded", "not responded"),
        ("sick", "healthy"),
        ("Churn", "No churn"),
        ("default", "non-default"),
    ],
)
def test_the_event_follows_from_the_labels_even_where_it_is_common(event, other):
    data = dataset([event] * 7 + [other] * 3)
    assert data.positive == str(event)
    assert "is taken as the event" in data.notes[0]


@pytest.mark.parametrize(
    ("rare", "common"), [(2, 1), (1, 2), ("M", "B"), ("north", "south"), ("south", "north")]
)
def test_otherwise_the_rarer_class_is_the_event(rare, common):
    assert dataset([common] * 7 + [rare] * 3).positive == str(rare)


def test_spellings_are_one_class_with_a_note():
    data = dataset(["Yes", "yes ", "YES", "Yes", "no", "no"], positive="yes")
    assert (data.classes, data.target.counts.tolist()) == (("no", "Yes"), [2, 4])
    assert "spellings of one class" in data.notes[0]


def test_rows_without_an_outcome_are_set_aside_and_counted():
    data = dataset(["yes", None, "no", " ", "no"])
    assert (data.rows.tolist(), data.set_aside_rows) == ([0, 2, 4], {"no outcome in 'y'": 2})


def test_one_class_is_refused_with_the_cause():
    with pytest.raises(ac.InputError, match="only one class, 'yes'"):
        dataset(["yes", "yes", "YES", None])
