"""The performance that is expected of the chosen model on new rows."""

import math
from dataclasses import dataclass

from assess_core.inference.evidence import Evidence
from assess_core.inference.intervals import Interval
from assess_core.inference.selection import AfterSelection, allowance, expectation


@dataclass(frozen=True)
class Expected:
    interval: Interval
    sentence: str
    remark: str = ""

    @property
    def text(self) -> str:
        return f"{self.sentence} {self.remark}".strip()


def expected_of(model: str, evidence: Evidence, picked: AfterSelection, level: float, cases: str) -> Expected:
    own = evidence.estimates[model]
    figures, remark = own.interval(level), ""
    if picked.model == model and not math.isnan(picked.estimate):
        figures = Interval(picked.estimate, picked.lower, picked.upper)
        remark = allowance(evidence, picked)
    elif picked.model not in (None, model):
        remark = f"That is the {evidence.figure_name} of {model}; the verdict recommends {picked.model}."
    if math.isnan(figures.estimate):
        return Expected(figures, f"{model} has no {evidence.figure_name}. Choose another metric.")
    return Expected(figures, expectation(evidence, figures, level, cases), remark)
