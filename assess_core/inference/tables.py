"""Results as they are read: figures rounded to what their intervals support, under plain headings."""

import math

import pandas as pd

from assess_core.inference.contest import contest_of
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import AfterSelection
from assess_core.inference.verdict import STANDING_LABELS, Verdict
from assess_core.wording import capitalised, figure


def decimals(evidence: Evidence, level: float = 0.95) -> int:
    """One number of decimals for all of a metric's figures, set by the best model's interval."""
    return evidence.estimates[evidence.ranked[0]].decimals(level) if evidence.ranked else 3


def leaderboard(evidence: Evidence, verdict: Verdict, level: float = 0.95) -> pd.DataFrame:
    """A row of text for each model, from the best, with those that have no figure last."""
    summary, places, rows = evidence.summary(level), decimals(evidence, level), []
    for name in dict.fromkeys([*evidence.ranked, *summary.index]):
        estimate, lower, upper, apparent = summary.loc[name].to_numpy()
        standing = STANDING_LABELS[verdict.standings[name]] if name in verdict.standings else "Not ranked"
        if name == verdict.recommended and len(summary) > 1:
            standing += "; recommended"
        rows.append(
            {
                "Model": name,
                _titled(evidence): figure(estimate, places),
                f"{level * 100:g}% CI": _bounds(lower, upper, places),
                # It describes these very rows exactly, so sampling error does not limit its digits.
                "Apparent": figure(apparent, places + 1),
                "Standing": standing,
            }
        )
    table = pd.DataFrame(rows)
    return table if evidence.plan.models else table.drop(columns="Apparent")


def ladder(evidence: Evidence, chosen: AfterSelection, level: float = 0.95) -> pd.DataFrame:
    """Apparent, held out and after choosing: each figure with less flattery than the one before."""
    assert chosen.model is not None
    places, noun, interval = decimals(evidence, level), evidence.metric.noun, f"{level * 100:g}% CI"
    own = _bounds(*evidence.estimates[chosen.model].interval(level)[1:], places)
    is_fitted = evidence.runs[chosen.model].candidate.is_fitted
    if not is_fitted:
        basis = "Of the score as it stands"
    elif evidence.figure_name.startswith("held-out"):
        basis = "On rows that no fit saw"
    else:
        basis = "The apparent figure, corrected by the bootstrap"
    steps = []
    if is_fitted:
        remark = "On the rows that it was fitted to. Do not quote it."
        steps.append((f"Apparent {noun}", chosen.apparent, remark))
    steps.append((_titled(evidence), chosen.held_out, f"{basis}; {interval} {own}."))
    if len(chosen.times_chosen) > 1:
        bounds = _bounds(chosen.lower, chosen.upper, places)
        remark = f"Less the luck of coming first; {interval} {bounds}. Quote this one."
        steps.append(("After choosing", chosen.estimate, remark))
    rows = [(label, figure(value, places), remark) for label, value, remark in steps]
    return pd.DataFrame(rows, columns=["Figure", "Estimate", "Meaning"])


def tuning_summary(chosen: pd.DataFrame) -> pd.DataFrame:
    """How often each value of each tuned parameter was chosen, from `Assessment.tuning`."""
    long = chosen.melt(["model", "split"], var_name="parameter").dropna()
    long["value"] = [f"{value:g}" if isinstance(value, float) else str(value) for value in long["value"]]
    return long.groupby(["model", "parameter", "value"], sort=False).size().reset_index(name="times chosen")


def distances(evidence: Evidence, verdict: Verdict, level: float = 0.95) -> pd.DataFrame:
    """How far each model is behind the best: as it stands, at least and at most."""
    contest = contest_of(evidence, level)
    rows = [(*contest.distance(name), verdict.standings[name]) for name in contest.names]
    return pd.DataFrame(
        rows, pd.Index(contest.names, name="model"), ["behind", "at_least", "at_most", "standing"]
    )


def _titled(evidence: Evidence) -> str:
    return capitalised(evidence.figure_name)


def _bounds(lower: float, upper: float, places: int) -> str:
    return f"{figure(lower, places)} to {figure(upper, places)}" if math.isfinite(upper - lower) else "none"
