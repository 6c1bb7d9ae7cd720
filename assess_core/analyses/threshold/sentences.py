"""A decision in plain words."""

import math

import numpy as np

from assess_core.analyses.prevalence import table_share, training_share
from assess_core.analyses.threshold.decision import Decision
from assess_core.analyses.threshold.rules import N_FOLDS
from assess_core.inference.estimates import FEWEST_OF_A_CLASS
from assess_core.wording import counted, decimals_for, exact, figure, percent, with_interval


def rule(decision: Decision) -> str:
    """Without its full stop."""
    sample, model, event, cases = decision.sample, decision.model, decision.event, decision.decisions.cases
    if math.isinf(decision.threshold):
        which = "no" if sample.sign * decision.threshold > 0 else "all"
        return f"This rule flags {which} {cases} as '{event}', so it makes no use of {model}"
    if sample.is_label:
        return f"Flag {cases} when {model} predicts '{event}'"
    side = "more" if decision.higher_is_positive else "less"
    verb = "gives a probability of" if sample.is_probability else "is"
    order = f"Flag {cases} as '{event}' when {model} {verb} {exact(decision.threshold)} or {side}"
    follow_up = sample.origin.plan.data.follow_up
    if follow_up and sample.is_probability:
        return f"{order} by {follow_up.written(follow_up.horizon)}"
    return order


def headline(decision: Decision) -> str:
    event, rates = decision.event, decision.rates["estimate"]
    if math.isinf(decision.threshold):
        return f"{rule(decision)}."
    if rates["flagged"] == 0:
        return f"{rule(decision)}: no tested row reaches that, so every '{event}' row is missed."
    return (
        f"{rule(decision)}: that flags {percent(rates['flagged'])} of them, finds "
        f"{percent(rates['sensitivity'])} of "
        f"the '{event}' ones, and {percent(rates['precision'])} of its flags are right."
    )


def details(decision: Decision) -> list[str]:
    said = _costs(decision) if decision.decisions.has_costs else []
    said += assumption(decision)
    if decision.sample.is_label:
        said.append(f"{decision.model} gives labels, so it has no threshold to move.")
    elif decision.has_own_labels:
        is_exact = np.array_equal(decision.called, decision.recounted.called)
        how = "which this threshold gives" if is_exact else "and this threshold comes nearest to them"
        said.append(f"The figures are those of the labels that came with {decision.model}, {how}.")
    elif decision.decisions.rule != "fixed":
        said.append(f"On these rows the threshold {aim(decision)}{_as_chosen(decision)}.")
    elif not said:
        said.append(
            "If one kind of mistake costs more than the other, choose the threshold by costs."
            if decision.sample.is_probability and decision.threshold == 0.5
            else "The threshold was set by hand. If it is the best of many tries, its figures flatter it."
        )
    return said


def prices(decision: Decision) -> str:
    chosen = decision.decisions
    return f"A miss costs {exact(chosen.miss_cost)} and a false alarm {exact(chosen.false_alarm_cost)}."


def assumption(decision: Decision) -> list[str]:
    """That a prevalence was assumed, and what the threshold means at it."""
    if decision.decisions.prevalence is None:
        return []
    said = [
        f"The figures assume a population with {percent(decision.prevalence)} of events, and not the "
        f"{percent(decision.sample.event_share)} in the tested rows."
    ]
    if decision.risk is not None:
        said.append(
            f"In that population, the threshold of {exact(decision.threshold)} means a probability of "
            f"{decision.risk:.3g}."
        )
    return said


def cautions(decision: Decision) -> list[str]:
    sample, chosen, said = decision.sample, decision.decisions, []
    if sample.is_constant:
        return [f"{decision.model} gives every row the same value, so it can flag only all rows or none."]
    if chosen.rule != "fixed" and not decision.is_cross_fitted:
        said.append(
            "A class has too few rows or groups to keep any aside, so these figures come from the rows that "
            "chose the threshold, and flatter it."
        )
    fewest = int(sample.class_rows.min())
    if fewest < FEWEST_OF_A_CLASS:
        said.append(
            f"One class has only {counted(fewest, 'tested row')}, so any threshold is close to a guess."
        )
    if not sample.origin.candidate.is_fitted and sample.curve.auc < 0.5:
        said.append(
            f"{decision.model} runs the wrong way (AUC {sample.curve.auc:.2f}). Consider reversing it."
        )
    if chosen.rule == "capacity":
        used = sample.curve.flagged(decision.prevalence)[decision.point]
        if used < 0.9 * chosen.capacity:
            said.append(
                f"Only {percent(used)} is flagged, since the next rows share one score and would not all fit."
            )
    if decision.corrects and not sample.origin.candidate.is_fitted:
        said.append(
            f"The corrected probabilities assume that {decision.model} was built on rows sampled like these."
        )
    if abs(training_share(sample) - table_share(sample)) > 0.1 * min(
        table_share(sample), 1 - table_share(sample)
    ):
        said.append(
            f"Events are {percent(training_share(sample))} of the training rows but "
            f"{percent(table_share(sample))} of all rows, so this threshold will act differently on a model "
            "refitted to all of them."
        )
    return said


def method(decision: Decision) -> str:
    """How the figures were made, for a caption or a methods paragraph."""
    tested = decision.sample
    said = [f"From the held-out predictions for {counted(tested.n_rows, 'row')}."]
    if tested.times.max() > 1:
        said.append("A row tested several times counts once.")
    if tested.origin.plan.splits.traits.draws_with_replacement:
        said.append("These are out-of-bag figures, without the bootstrap's correction.")
    if (decision.confusion.to_numpy() % 1).any():
        said.append("Counts are averaged or weighted, so they can be fractions.")
    unit = "rows" if tested.groups is None else "groups"
    intervals = f"The {decision.level * 100:g}% intervals are made as in the comparison of models"
    if decision.is_cross_fitted:
        said.append(f"Each of {N_FOLDS} folds of the {unit} is called by a threshold chosen on the others.")
        intervals += ", widened to take in those of the final threshold"
    return " ".join([*said, f"{intervals}."])


def _as_chosen(decision: Decision) -> str:
    """What anyone who counts the rows will find, and why the other figures differ."""
    if not decision.is_cross_fitted:
        return ""
    roc, point = decision.sample.curve, decision.point
    return (
        f", with sensitivity {percent(roc.tpr[point])} and specificity {percent(1 - roc.fpr[point])}. That "
        "flatters it, so the other figures are from rows that did not choose it"
    )


def aim(decision: Decision) -> str:
    chosen = decision.decisions
    return {
        "costs": "has the lowest cost",
        "youden": "has the highest sum of sensitivity and specificity (Youden's index)",
        "sensitivity": f"is the strictest that finds {percent(chosen.sensitivity)} of the events",
        "specificity": f"finds most events while leaving {percent(chosen.specificity)} of the others alone",
        "capacity": f"flags as many rows as fit within {percent(chosen.capacity)}",
    }[chosen.rule]


def _costs(decision: Decision) -> list[str]:
    cost, others = decision.cost, decision.other_costs
    decimals = decimals_for(cost.lower, cost.upper)
    said = [
        f"It costs {with_interval(*cost, level=decision.level)} a row, against "
        f"{figure(others['all'], decimals)} for flagging everyone and {figure(others['none'], decimals)} for "
        "flagging no one."
    ]
    blanket, who = min((others["all"], "everyone"), (others["none"], "no one"))
    dearer = blanket * (1 + 1e-9)
    if cost.estimate > dearer:
        said.append(f"So this threshold costs more than flagging {who}.")
    elif cost.upper > dearer and math.isfinite(decision.threshold):
        said.append(f"So it is not shown to cost less than flagging {who}.")
    if "usual" in others and decision.threshold != 0.5:
        worse = f", more than flagging {who}" if others["usual"] > dearer else ""
        said.append(f"The usual threshold of 0.5 would cost {figure(others['usual'], decimals)}{worse}.")
    return said
