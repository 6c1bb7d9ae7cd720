"""The scheme that suits a table, and why."""

from dataclasses import dataclass

from assess_core.data.dataset import Dataset
from assess_core.resampling.fixed import AllRows, TestFile
from assess_core.resampling.forward import ForwardInTime
from assess_core.resampling.kfold import GroupedKFold, KFold
from assess_core.resampling.own_folds import OwnFolds
from assess_core.resampling.scheme import Scheme
from assess_core.resampling.units import Units, scarcity

_REPEATS_UP_TO = ((1000, 5), (2000, 3), (4000, 2))
"""(rows, repeats). Further repeats would narrow the intervals by only a few per cent."""
_FEWEST_FOR_TEN_FOLDS = 40
_MOST_ROWS_TO_TUNE_TEN_TIMES = 1000


@dataclass(frozen=True)
class SuggestedScheme:
    scheme: Scheme
    reason: str


def recommend(data: Dataset, *, fits: bool = True, effort: str = "quick") -> SuggestedScheme:
    """`fits` is False where only existing scores are judged."""
    if data.roles.fold is not None:
        return SuggestedScheme(
            OwnFolds(), f"'{data.roles.fold}' gives the folds, so every model is judged on those."
        )
    if data.first_test_row is not None:
        return SuggestedScheme(TestFile(), "A separate test file was given, so its rows do the judging.")
    if not fits:
        return SuggestedScheme(AllRows(), "Only existing scores are compared, so every row can test them.")
    if data.times is not None:
        reason = f"'{data.roles.time}' orders the rows, so each model is tested on rows later than its own."
        return SuggestedScheme(ForwardInTime(), reason)
    units = Units.of(data)
    n_repeats = next((repeats for rows, repeats in _REPEATS_UP_TO if data.n_rows <= rows), 1)
    fewest = int(min(*units.holding, *data.target.known_counts))
    n_folds = 10 if fewest >= _FEWEST_FOR_TEN_FOLDS else max(min(5, fewest), 2)
    is_scarce = n_folds < 10
    if effort == "thorough":
        n_repeats = 1
        n_folds = min(n_folds, 5) if data.n_rows > _MOST_ROWS_TO_TUNE_TEN_TIMES else n_folds
        reason = "Every training part is split again for tuning, so one pass keeps the time in bounds."
    elif n_repeats == 1:
        reason = f"With {data.n_rows:,} rows one pass is steady enough, and repeats would only cost time."
    else:
        reason = f"With {data.n_rows:,} rows, {n_repeats} repeats take out the luck of any one shuffle."
    if is_scarce:
        reason += f" There are only {n_folds} folds, since {scarcity(data, units)}."
    if data.groups is None:
        return SuggestedScheme(KFold(n_folds, n_repeats), reason)
    grouped = f"Rows of one '{data.roles.group}' are alike, so each group stays on one side. {reason}"
    return SuggestedScheme(GroupedKFold(n_folds, n_repeats), grouped)
