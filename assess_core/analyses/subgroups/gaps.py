"""How the calls, the errors and the calibration differ between the groups of one column."""

from dataclasses import dataclass, replace
from itertools import combinations
from math import comb

import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.measures import with_limits
from assess_core.analyses.subgroups.segments import by_segment
from assess_core.errors import InputError
from assess_core.inference.differences import unpaired
from assess_core.inference.intervals import Interval

MEASURES = {
    "selection_rate": "Selection rate",
    "false_negative_rate": "False negative rate",
    "false_positive_rate": "False positive rate",
    "precision": "Precision",
    "calibration": "Predicted minus observed",
    "mae": "Mean absolute error",
    "bias": "Mean error",
}
_FROM_SEGMENTS = {"selection_rate": "flagged", "precision": "precision", "mae": "mae", "bias": "bias"}
_COMPLEMENTS = {"false_negative_rate": "sensitivity", "false_positive_rate": "specificity"}


@dataclass(frozen=True)
class Gap:
    measure: str
    figures: dict[str, float]
    """Of its two groups, from the higher."""

    @property
    def size(self) -> float:
        return max(self.figures.values()) - min(self.figures.values())


@dataclass(frozen=True, eq=False)
class Gaps:
    sizes: pd.DataFrame
    reference: str
    """The largest group."""
    table: pd.DataFrame
    """A row for each measure and group: estimate, lower, upper, gap, gap_lower and gap_upper."""
    widest: Gap | None
    """Between any two groups, of those that stand after Bonferroni's correction for all of them."""


def gaps_between(study: Study, column: str) -> Gaps:
    sizes, figures = _figures(study, column, study.level)
    if len(sizes) < 2:
        raise InputError(f"Every row has the same '{column}', so there are no groups to compare.")
    reference = str(sizes["rows"].idxmax())
    tables = {key: table.join(_against(table, reference)) for key, table in figures.items()}
    n_gaps = len(figures) * comb(len(sizes), 2)
    strict = _figures(study, column, 1 - (1 - study.level) / n_gaps)[1]
    clear = [gap for key, table in strict.items() for gap in _clear_gaps(key, table)]
    widest = max(clear, key=lambda gap: gap.size, default=None)
    return Gaps(sizes, reference, pd.concat(tables, names=["measure", "group"]).reset_index(), widest)


def _clear_gaps(measure: str, table: pd.DataFrame) -> list[Gap]:
    ordered = table.sort_values("estimate", ascending=False, kind="stable")
    groups = {str(name): Interval(*row) for name, *row in ordered.itertuples()}
    return [
        Gap(measure, {name: groups[name].estimate for name in (higher, lower)})
        for higher, lower in combinations(groups, 2)
        if unpaired(groups[higher], groups[lower]).lower > 0
    ]


def _figures(study: Study, column: str, level: float) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    measures = replace(study.measures.of_the_event, level=level)
    segments = by_segment(measures, column, "bias")
    figures = {key: segments.figures[own] for key, own in _FROM_SEGMENTS.items() if own in segments.figures}
    if measures.event.is_probability:
        figures["calibration"] = figures.pop("bias")
    for key, own in _COMPLEMENTS.items():
        if own in segments.figures:
            rates = segments.figures[own]
            figures[key] = pd.DataFrame([Interval(*row).complement for row in rates.to_numpy()], rates.index)
    return segments.sizes, {key: figures[key] for key in MEASURES if key in figures}


def _against(table: pd.DataFrame, reference: str) -> pd.DataFrame:
    figures = {name: Interval(*row) for name, *row in table.itertuples()}
    gaps = {name: unpaired(own, figures[reference]) for name, own in figures.items() if name != reference}
    return pd.DataFrame(map(list, gaps.values()), list(gaps), with_limits("gap")).reindex(table.index)
