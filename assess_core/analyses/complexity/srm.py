"""Structural risk minimisation: the member of a nested family with the lowest bound on its error."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.complexity import bounds
from assess_core.analyses.complexity.families import CapacityKind
from assess_core.data.dataset import Dataset

COIN_TOSS = 0.5
_KINDS = {"exact": "h is exact", "proxy": "h is a proxy", "measured": "h is measured"}


@dataclass(frozen=True, eq=False)
class Srm:
    table: pd.DataFrame
    """A row for each member: h, empirical_risk, capacity and bound. A risk is an error rate or an MSE."""
    h_kind: CapacityKind
    h_meaning: str
    alpha: float | None
    """None for the practical form of regression, which has no confidence level."""

    @property
    def choice(self) -> float | None:
        """The member with the lowest bound, the simplest of equals; None if no bound is finite."""
        finite = self.table["bound"][np.isfinite(self.table["bound"])]
        return None if finite.empty else finite.index.tolist()[int(np.argmin(finite))]

    @property
    def lowest(self) -> float:
        return math.inf if self.choice is None else float(self.table["bound"].min())

    @property
    def vacuous(self) -> bool:
        """Whether even the lowest bound says nothing."""
        return self.lowest >= (math.inf if self.alpha is None else COIN_TOSS)

    @property
    def h_text(self) -> str:
        return f"Here {_KINDS[self.h_kind]}: {self.h_meaning}."

    @property
    def text(self) -> str:
        """What the lowest bound says."""
        if self.choice is None:
            return "Every bound is infinite, and so vacuous: h is too large for this many rows."
        if self.alpha is None:
            return (
                f"Its estimate of the mean squared error on new rows is {self.lowest:,.4g}. This is the "
                "practical form for regression: a rule for choosing, with no confidence level."
            )
        if self.vacuous:
            return (
                f"Even that bound, {self.lowest:.3f}, is vacuous: tossing a coin has an error rate of 0.5. "
                "It can rank the models, but it guarantees nothing."
            )
        level = f"{100 * (1 - self.alpha):g}%"
        claim = f"With {level} confidence, its error rate on new rows is below {self.lowest:.3f}"
        if self.h_kind == "exact":
            return f"{claim}, whatever the distribution of the data."
        return f"{claim} if h is right. Since {_KINDS[self.h_kind]}, that is a guide and not a guarantee."


def srm_obstacle(data: Dataset) -> str | None:
    """Why the bound does not apply to this table, if it does not."""
    if reason := data.target.obstacle(bounds.HAS_A_BOUND, "Vapnik's bound"):
        return reason + " Name an event class to judge it against the rest." * bool(data.classes)
    if data.target.weights is not None:
        return "Vapnik's bound counts each row's error once, and a censored row's is not known."
    if data.weights is not None:
        return "Vapnik's bound is for rows that count equally, so it does not apply with sampling weights."
    if data.groups is not None:
        return f"Vapnik's bound assumes independent rows, and those of one '{data.roles.group}' are not."
    return None


def srm_table(data: Dataset, risks: "pd.Series", h: "pd.Series", alpha: float | None) -> pd.DataFrame:
    """`alpha` is shared equally among the members, so that all their bounds hold at once."""
    # A copy of a row is no new evidence.
    n = data.n_rows if data.copies is None else int(data.copies.max()) + 1
    if alpha is None:
        factor = bounds.regression_factor(h, n)
        bound = risks.mask(np.isinf(factor), math.inf) * factor
    else:
        bound = risks + bounds.capacity_term(h, n, alpha / len(h))
    return pd.DataFrame({"h": h, "empirical_risk": risks, "capacity": bound - risks, "bound": bound})
