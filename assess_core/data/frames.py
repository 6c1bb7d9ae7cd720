"""The frames that a Dataset is given: checked, and a test file's rows put below the main file's."""

from collections.abc import Collection, Iterable, Sequence

import pandas as pd

from assess_core.cells import as_labels, is_number
from assess_core.errors import InputError, NoOutcomeError
from assess_core.outcomes.classes import MAX_CLASSES
from assess_core.wording import quoted, unknown


def tidied(frame: pd.DataFrame) -> pd.DataFrame:
    if not isinstance(frame, pd.DataFrame):
        raise InputError(
            f"Dataset needs a pandas DataFrame, such as table.frame, not {type(frame).__name__}."
        )
    if frame.empty:
        raise InputError("The table is empty. It needs a header and at least a few rows.")
    tidy = frame.set_axis([str(name) for name in frame.columns], axis=1).reset_index(drop=True)
    if tidy.columns.has_duplicates:
        repeated = tidy.columns[tidy.columns.duplicated()].unique()
        raise InputError(f"More than one column is called {quoted(repeated)}. Give each its own name.")
    # Databases hand over their exact numbers as objects, which would pass for categories.
    exact = [name for name in tidy.columns if pd.api.types.infer_dtype(tidy[name]) == "decimal"]
    return (tidy.astype(dict.fromkeys(exact, float)) if exact else tidy).infer_objects()


def require_columns(known: Collection[str], wanted: Iterable[str]) -> None:
    for name in wanted:
        if name not in known:
            raise InputError(unknown("column", name, known))


def with_test_rows(
    frame: pd.DataFrame, test: pd.DataFrame, outcome: str, exclude: Sequence[str]
) -> pd.DataFrame:
    needed = [name for name in frame.columns if name not in exclude or name == outcome]
    if outcome not in test.columns:
        raise NoOutcomeError(
            f"The test file lacks the outcome '{outcome}', so it cannot test a model. To predict its "
            "rows, score it once the models have run: on Deliver, or with 'assess score'."
        )
    if absent := [name for name in needed if name not in test.columns]:
        raise InputError(f"The test file lacks {quoted(absent)}. Add each such column, or exclude it.")
    filled = [name for name in needed if frame[name].notna().any() and test[name].notna().any()]
    unlike = [name for name in filled if is_number(frame[name]) != is_number(test[name])]
    # Two codings of the outcome are a finding, whose fix merges them.
    if unlike := [name for name in unlike if name != outcome or frame[name].nunique() > MAX_CLASSES]:
        raise InputError(f"{quoted(unlike)}: numbers in one file and text in the other. Make them alike.")
    return stacked([frame, test[test.columns.intersection(frame.columns)]])


def stacked(frames: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """A column that holds numbers in one frame and text in another becomes text."""
    joined = pd.concat(frames, ignore_index=True).infer_objects()
    for name in joined.columns:
        if len({is_number(each[name]) for each in frames if name in each and each[name].notna().any()}) > 1:
            joined[name] = as_labels(joined[name])
    return joined
