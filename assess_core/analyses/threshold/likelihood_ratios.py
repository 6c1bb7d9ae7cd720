"""What a call says about one case: likelihood ratios and predictive values."""

import math

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import flags_rows, needs_a_cut_off
from assess_core.analyses.threshold.decision import Decision
from assess_core.analyses.writing import EXPLAINED_COLUMNS
from assess_core.inference.differences import unpaired
from assess_core.inference.intervals import Interval
from assess_core.outcomes.classes import class_name
from assess_core.wording import figure_and_range, percent


def likelihood_ratio(decision: Decision, *, is_flagged: bool) -> Interval:
    """From the two rates' own limits, joined on the log scale (Zou and Donner 2008)."""
    tpr = decision.measures.interval("sensitivity")
    tnr = decision.measures.interval("specificity")
    events, others = (tpr, tnr.complement) if is_flagged else (tpr.complement, tnr)
    if others.estimate <= 0:
        return Interval(math.nan)
    if events.estimate <= 0:
        return Interval(0, 0, events.upper / others.lower if others.lower > 0 else math.inf)
    with np.errstate(divide="ignore"):
        logarithm = unpaired(Interval(*np.log(events)), Interval(*np.log(others)))
    return Interval(*map(math.exp, logarithm))


@analysis("Likelihood ratios and predictive values", needs_a_cut_off, reported_if=flags_rows)
def likelihood_ratios(study: Study) -> Blocks:
    decision, event = study.decision, class_name(study.data.outcome, study.decision.event)
    rows = {
        "positive_likelihood_ratio": likelihood_ratio(decision, is_flagged=True),
        "negative_likelihood_ratio": likelihood_ratio(decision, is_flagged=False),
        "ppv": decision.measures.interval("precision"),
        "npv": decision.measures.interval("npv"),
    }
    ppv, npv = rows["ppv"].estimate, rows["npv"].estimate
    if math.isnan(ppv + npv):
        yield Text(
            f"At this cut-off {'no' if math.isnan(ppv) else 'every'} row is flagged, so a call says nothing.",
            "answer",
        )
    else:
        yield Text(
            f"The chance of {event} is {percent(decision.prevalence)} beforehand. It is {percent(ppv)} "
            "after a "
            f"flag, and {percent(1 - npv)} without one.",
            "answer",
        )
    described = {
        "Likelihood ratio of a flag (LR+)": "How many times a flag raises the odds.",
        "Likelihood ratio of no flag (LR−)": "What the odds are multiplied by when a row is not flagged.",
        "Positive predictive value": "The share of flagged rows that are events.",
        "Negative predictive value": "The share of unflagged rows that are not events.",
    }
    written = [
        (label, *figure_and_range(*figures, share=key.endswith("pv")), meaning)
        for (key, figures), (label, meaning) in zip(rows.items(), described.items(), strict=True)
    ]
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="figure"))
    shown = pd.DataFrame(written, columns=EXPLAINED_COLUMNS)
    yield ResultTable("ratios", "Likelihood ratios", table, shown, is_headline=True)
    yield note(
        "All are at the study's cut-off. Predictive values change with the prevalence; the ratios do not."
    )
