"""What a marker is worth: its added value in a model, and what a call says about one case."""

import math
from collections.abc import Sequence

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, ResultTable, Text, analysis, note
from assess_core.analyses.cut_off import flags_rows, needs_a_cut_off
from assess_core.analyses.model import needs_a_refit, needs_predictors
from assess_core.analyses.writing import cell, needs_a_model
from assess_core.data.arguments import names
from assess_core.deliver.summary import Summary
from assess_core.errors import InputError
from assess_core.metrics.catalogue import METRICS
from assess_core.validation.markers import WITH, WITHOUT, likelihood_ratio, with_and_without
from assess_core.wording import figure_and_range, percent, quoted, with_interval


@analysis("Likelihood ratios and predictive values", needs_a_cut_off, reported_if=flags_rows)
def likelihood_ratios(study: Summary) -> Blocks:
    decision, event = study.decision, study.data.class_name(study.decision.event)
    rows = {
        "positive_likelihood_ratio": likelihood_ratio(decision, is_flagged=True),
        "negative_likelihood_ratio": likelihood_ratio(decision, is_flagged=False),
        "ppv": decision.tally.rate("precision", study.level),
        "npv": decision.tally.rate("npv", study.level),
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
        "Likelihood ratio of no flag (LR−)": "What no flag multiplies the odds by.",
        "Positive predictive value": "The share of flagged rows that are events.",
        "Negative predictive value": "The share of other rows that are not.",
    }
    written = [
        (label, *figure_and_range(*figures, share=key.endswith("pv")), meaning)
        for (key, figures), (label, meaning) in zip(rows.items(), described.items(), strict=True)
    ]
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="figure"))
    shown = pd.DataFrame(written, columns=["Figure", "Estimate", "Interval", "Meaning"])
    yield ResultTable("ratios", "Likelihood ratios", table, shown, is_headline=True)
    yield note(
        "All are at the study's cut-off. Predictive values change with the prevalence; the ratios do not."
    )


@analysis("Added value", needs_a_model, needs_a_refit, needs_predictors, on_request=True)
def added_value(study: Summary, *, columns: Sequence[str] | str = ()) -> Blocks:
    if not (block := names(columns)):
        raise InputError("Name the columns whose added value is wanted, as in columns=['age'].")
    result, (large, small) = with_and_without(study.result, study.model, block, runtime=study.runtime)
    is_risk = study.data.traits.has_event and 0 < study.decision.threshold < 1
    risk = study.decision.threshold if is_risk and study.cut_off_was_chosen else None
    held_out = result.added_value(WITH, WITHOUT, threshold=risk, level=study.level)
    test, table = result.added_value(large, small, level=study.level), held_out.changes
    first = table.iloc[0]
    metric = METRICS[str(first.name)]
    is_better = min(metric.sign * first["lower"], metric.sign * first["upper"]) > 0
    adds = (
        "adds information"
        if is_better or test.p_value < 1 - study.level
        else "is not shown to add information"
    )
    change = with_interval(*first[["change", "lower", "upper"]], level=study.level)
    subject = quoted(block) if len(block) == 1 else f"The block of {quoted(block, most=4)}"
    yield Text(
        f"{subject} {adds}. It changes the held-out {metric.noun} of {study.model} by {change}.", "answer"
    )
    plain = (
        ""
        if large == WITH or test.reason
        else f" That is for the unpenalised {study.data.traits.plain_model} model."
    )
    yield Text(test.text + plain)
    written = {
        "Figure": [METRICS[key].label for key in table.index],
        "Without": [f"{value:.4g}" for value in table["small"]],
        "With": [f"{value:.4g}" for value in table["large"]],
        "Change": [cell(*row) for row in table[["change", "lower", "upper"]].to_numpy()],
    }
    yield ResultTable("changes", "Added value", table, pd.DataFrame(written))
    yield Download(
        "test",
        "Likelihood-ratio test",
        pd.DataFrame([{key: getattr(test, key) for key in ("statistic", "df", "p_value", "reason")}]),
    )
    where = (
        ""
        if not study.data.traits.has_event
        else f" Net benefit is at a risk of {percent(risk or study.scored.table_share)}."
    )
    roles = "The test says whether there is any gain, and has more power; the changes say how large it is."
    yield note(f"{'The changes are measured on held-out rows.' if test.reason else roles}{where}")
