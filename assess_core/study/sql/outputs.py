"""The columns of a scored file, in SQL: the predictions, any corrections of them, and the calls."""

import math
from collections.abc import Sequence

import numpy as np

from assess_core.analyses.blocks import Study
from assess_core.analyses.calibration.curves import within_the_link
from assess_core.analyses.calibration.recalibration import recalibrated_name, recalibration_in_force
from assess_core.outcomes.links import IDENTITY, LOGIT
from assess_core.study.sql.query import ROUNDING, Query, case


def outputs_of(query: Query, study: Study, rates: Sequence[str], exposure: str | None) -> dict[str, str]:
    """By the names that a scored file gives them. `rates` are for one unit of any exposure."""
    outcome = study.data.target

    def exposed(rate: str) -> str:
        return case([(f"{exposure} > 0", f"({rate}) * {exposure}")]) if exposure else rate

    names = list(outcome.scored_columns(np.zeros((1, *outcome.shape)), study.sample.form))
    outputs = dict(zip(names, map(exposed, rates), strict=False))
    if len(rates) > 1:
        outputs[names[-1]] = _least(
            query, [f"-{each}" for each in rates], list(map(query.text, outcome.classes))
        )
    if study.given.costs:
        outputs |= _by_costs(query, study, rates)
    judged = rates[0]
    if study.makes_calls:
        decision = study.decision
        flagged = outcome.flagged_with(study.sample.event) if len(rates) > 1 else [0]
        judged = risk = f"({' + '.join(rates[place] for place in flagged)})"
        if decision.corrects:
            ratio = query.number(decision.odds_ratio)
            judged = f"{risk} * {ratio} / ({risk} * {ratio} + (1 - {risk}))"
            outputs[f"population_probability_{decision.event}"] = judged
        other, event = map(query.text, decision.sample.outcome.classes)
        if math.isinf(decision.threshold):
            outputs["call"] = event if decision.threshold < 0 else other
        else:
            outputs["call"] = case(
                [(f"{risk} >= {query.number(decision.threshold - ROUNDING)}", event)], other
            )
    elif len(rates) > 1 and study.given.recalibrate != "none":
        judged = f"({' + '.join(rates[place] for place in outcome.flagged_with(study.sample.event))})"
    if study.given.recalibrate != "none":
        name, corrected = _recalibrated(query, study, judged)
        outputs[name] = exposed(corrected)
    return outputs


def _least(query: Query, values: Sequence[str], answers: Sequence[str]) -> str:
    """The first of equals."""
    least = f"{query.dialect.least}({', '.join(values)}) + {query.number(ROUNDING)}"
    pairs = zip(values[:-1], answers, strict=False)
    return case(((f"{value} <= {least}", answer) for value, answer in pairs), answers[-1])


def _by_costs(query: Query, study: Study, chances: Sequence[str]) -> dict[str, str]:
    expected = (
        " + ".join(f"{query.number(cost)} * {chance}" for cost, chance in zip(costs, chances, strict=True))
        for costs in np.array(study.class_decision.costs).T
    )
    named = query.numbered_stage("costs", "cost", expected)
    calls = list(map(query.text, study.data.classes))
    return {"decision": _least(query, named, calls), "expected_cost": _least(query, named, named)}


def _recalibrated(query: Query, study: Study, rate: str) -> tuple[str, str]:
    line, sample = recalibration_in_force(study)
    link, (low, high) = sample.outcome.link, within_the_link(sample)
    score = rate
    if link is not IDENTITY:
        within = query.clipped(rate, low, min(high, 1e300))
        score = f"LN({within} / (1 - {within}))" if link is LOGIT else f"LN({within})"
    moved = f"{query.number(line.intercept)} + {query.number(line.slope)} * {score}"
    (name,) = sample.outcome.scored_columns(np.zeros(1), sample.form)
    back = moved if link is IDENTITY else query.expit(moved) if link is LOGIT else query.exp(moved)
    return recalibrated_name(name), back
