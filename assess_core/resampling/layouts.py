"""How a run's splits relate to each other, which decides the figures and intervals that they allow."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass

SHARED_TRAINING = 1.5
"""Fits that share their training rows vary more than their test rows explain, most under weak signal."""
_OUT_OF_BAG_SHARE = 0.81
_CORRECTED_T = "Nadeau and Bengio's corrected t"


@dataclass(frozen=True)
class Layout:
    key: str
    noun: str
    """What one split is called."""
    method: str
    """How the intervals are made where the rows' influence does not serve, to follow 'by'."""
    variance: Callable[[int, float], tuple[float, float]] | None = None
    """(splits, test rows over training rows) -> the variance of the mean over the variance between splits,
    and its degrees of freedom. None where the variance comes from the rows."""
    _: KW_ONLY
    pools_rows: bool = False
    """Whether each fit tests too few rows for any ranking, so that losses are pooled over the fits."""
    tests_pairs: bool = False
    """Whether each fit ranks one event against one non-event."""
    has_fixed_test_rows: bool = False
    """Whether some rows only ever train, so that the test rows may differ from them in kind."""
    is_ordered: bool = False
    """Whether each fit tests rows that are later than its own."""
    has_folds: bool = False
    """Whether each repeat tests every row once, a fold at a time."""
    is_widened_by_repeats: bool = False
    has_validation: bool = False
    draws_with_replacement: bool = False
    shape: tuple[int, int] | None = None
    """The numbers of splits and of repeats, where they are fixed."""

    @property
    def has_curves(self) -> bool:
        """Whether each fit tests enough rows for a curve and a figure of its own."""
        return not (self.pools_rows or self.tests_pairs)

    @property
    def varies_by_rows(self) -> bool:
        """Whether splits differ only in the rows that they were dealt, and not by period or by redrawing."""
        return not (self.is_ordered or self.draws_with_replacement or self.tests_pairs)

    @property
    def has_plain_parts(self) -> bool:
        """Whether its training parts can be cut down, and still be tested on the same rows."""
        return self.has_curves and not self.draws_with_replacement


def _corrected(count: int, ratio: float, inflation: float = 1) -> tuple[float, float]:
    """Nadeau and Bengio (2003)."""
    return inflation * (1 / count + ratio), count - 1


_LAYOUTS = (
    Layout("single", "Split", "a bootstrap of the test rows", has_fixed_test_rows=True, shape=(1, 1)),
    Layout("folds", "Fold", _CORRECTED_T, _corrected, has_folds=True, is_widened_by_repeats=True),
    Layout(
        "holdouts",
        "Split",
        f"{_CORRECTED_T}, with its variance raised by half",
        lambda count, ratio: _corrected(count, ratio, SHARED_TRAINING),
    ),
    Layout("three_way", "Split", _CORRECTED_T, _corrected, has_validation=True),
    Layout(
        "five_by_two",
        "Fold",
        "a t interval on the standard deviation of the ten halves",
        lambda count, ratio: (1, 5),
        has_folds=True,
        shape=(10, 5),
    ),
    Layout(
        "forward",
        "Period",
        "a t interval over the periods, with its variance raised by half",
        lambda count, ratio: (SHARED_TRAINING / count, count - 1),
        has_fixed_test_rows=True,
        is_ordered=True,
    ),
    Layout(
        "bootstrap",
        "Resample",
        "a t interval on the spread of the out-of-bag values",
        lambda count, ratio: (_OUT_OF_BAG_SHARE, count - 1),
        draws_with_replacement=True,
    ),
    Layout(
        "rows", "Split", "a bootstrap of the rows' losses, with its variance raised by half", pools_rows=True
    ),
    Layout("pairs", "Pair", "a DeLong-type variance of the rows' concordances, doubled", tests_pairs=True),
)
LAYOUTS = {layout.key: layout for layout in _LAYOUTS}
