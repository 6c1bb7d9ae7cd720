"""A model with and without some columns, and the likelihood ratios of a cut-off."""

import math
from dataclasses import replace

import numpy as np

from assess_core.assessment import Assessment, carry_out
from assess_core.decisions.decision import Decision
from assess_core.decisions.rates import Interval
from assess_core.engine.runtime import Runtime
from assess_core.memory import remembered
from assess_core.models.candidates import Model, resolve

WITH, WITHOUT = "the model with them", "the model without them"
_PLAIN = "the plain model with them", "the plain model without them"


@remembered(2)
def with_and_without(
    result: Assessment, name: str, block: tuple[str, ...], *, runtime: Runtime | None = None
) -> tuple[Assessment, tuple[str, str]]:
    """On the run's own splits. Also names the pair that has a likelihood: the model, or else a plain one."""
    data, model = result.data, result.held_out[name].candidate
    assert isinstance(model, Model)
    data.require(block)
    fewer = [column for column in model.columns or () if column not in block]

    def pair(of: Model, names: tuple[str, str]) -> list[Model]:
        small = replace(of, name=names[1], columns=fewer) if fewer else Model("baseline", name=names[1])
        return [replace(of, name=names[0], columns=[*fewer, *block]), small]

    models = pair(model, (WITH, WITHOUT))
    if not model.maximises_likelihood:
        models += pair(Model(data.traits.plain_model), _PLAIN)
    both = carry_out(replace(result.plan, candidates=resolve(models, data)), runtime)
    return both, (models[-2].name, models[-1].name)


def likelihood_ratio(decision: Decision, *, is_flagged: bool) -> Interval:
    """From the two rates' own limits, joined on the log scale (Zou and Donner 2008)."""
    flagged, cleared = (
        np.array(decision.tally.rate(key, decision.level)) for key in ("sensitivity", "specificity")
    )
    events, others = (flagged, 1 - cleared[[0, 2, 1]]) if is_flagged else (1 - flagged[[0, 2, 1]], cleared)
    if others[0] <= 0:
        return Interval(math.nan)
    ratio = float(events[0] / others[0])
    if ratio <= 0:
        return Interval(0, 0, float(events[2] / others[1]))
    with np.errstate(divide="ignore"):
        (a, a_low, a_high), (b, b_low, b_high) = np.log(events), np.log(others)
    return Interval(
        ratio,
        ratio / math.exp(math.hypot(a - a_low, b_high - b)),
        ratio * math.exp(math.hypot(a_high - a, b - b_low)),
    )
