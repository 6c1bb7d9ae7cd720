"""The open questions about a plan's table, and the plan under the other answer."""

from collections.abc import Iterable
from dataclasses import replace

from assess_core.data.checks import Finding, open_questions
from assess_core.data.checks.settling import with_fixes
from assess_core.engine.plan import Plan, make_plan
from assess_core.models.candidates import Model
from assess_core.resampling.forward import ForwardInTime


def questions_about(plan: Plan) -> list[Finding]:
    """Those on which the figure of a fitted model depends."""
    if not plan.models:
        return []
    used = {plan.data.outcome, *(name for model in plan.models for name in model.columns or ())}
    used |= set(plan.data.sources_of(used))
    asked = open_questions(plan.data, plan.given_columns)
    return [each for each in asked if each.code == "repeated_entity" or used.intersection(each.columns)]


def answered_no(plan: Plan, findings: list[Finding]) -> Plan:
    """The same models and scheme, with the findings' fixes. Raises InputError where they cannot be run."""
    data = plan.data.with_roles(with_fixes(plan.data.asked, findings))
    gone = set(plan.data.predictors) - set(data.predictors)
    models = list(_without(plan.models, gone)) or [Model("baseline")]
    scheme = plan.scheme if data.roles.time == plan.data.roles.time else ForwardInTime()
    return make_plan(data, [*models, *plan.scores], scheme, seed=plan.seed)


def _without(models: Iterable[Model], gone: set[str]) -> Iterable[Model]:
    for model in models:
        if left := [name for name in model.columns or () if name not in gone]:
            yield replace(model, columns=left)
