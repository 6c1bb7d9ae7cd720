"""A question about the table that nobody has answered, with the best figure under either answer."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from assess_core.data.checks import Finding, open_questions
from assess_core.data.checks.finding import known_in_time
from assess_core.data.checks.settling import with_fixes
from assess_core.engine.plan import Plan, make_plan
from assess_core.inference.evidence import Evidence
from assess_core.models.candidates import Model
from assess_core.resampling.forward import ForwardInTime
from assess_core.wording import figure, quoted


@dataclass(frozen=True)
class Doubt:
    """A study file stores these fields."""

    question: str
    if_yes: str
    if_no: str
    """Each follows its figure."""
    noun: str = ""
    figures: tuple[float, float] | None = None
    """None until the models have been fitted both ways, or where they cannot be."""
    changes_the_answer: bool = True
    decimals: int = 3
    """Those that the intervals of both figures support."""

    @classmethod
    def of(cls, findings: list[Finding]) -> "Doubt":
        columns = [name for each in findings for name in each.columns]
        roles = {each.fix and each.fix.role for each in findings}
        question = " ".join(each.question for each in findings)
        if roles <= {"ignored", "existing score"}:
            question = question if len(findings) == 1 else known_in_time(*columns)
            without = "without them" if columns[1:] else "without it"
            return cls(question, f"with {quoted(columns, most=4)}", without)
        if roles == {"group"}:
            return cls(question, "on values that were seen before", "on new ones")
        if roles == {"time"}:
            return cls(question, "within that period", "on later rows")
        if {each.code for each in findings} == {"follow_up_time"}:
            return cls(question, f"with {quoted(columns)} as a predictor", "with it as the time of follow-up")
        return cls(question, "if so", "if not")

    def weighed(self, as_it_stands: Evidence, otherwise: Evidence) -> "Doubt":
        """It changes the answer unless each best figure lies within the other's interval."""
        if not (as_it_stands.ranked and otherwise.ranked):
            return self
        bests = [each.estimates[each.ranked[0]] for each in (as_it_stands, otherwise)]
        yes, no = (best.interval(0.95) for best in bests)
        agree = yes.lower <= no.estimate <= yes.upper and no.lower <= yes.estimate <= no.upper
        return replace(
            self,
            noun=as_it_stands.metric.noun,
            figures=(float(yes.estimate), float(no.estimate)),
            changes_the_answer=not agree,
            decimals=min(best.decimals() for best in bests),
        )

    @property
    def text(self) -> str:
        if self.figures is None:
            return f"{self.question} The figures hold only if so."
        yes, no = (figure(value, self.decimals) for value in self.figures)
        both = f"{yes} {self.if_yes}, and {no} {self.if_no}"
        if self.changes_the_answer:
            return f"{self.question} The best {self.noun} is {both}."
        return f"{self.question} It matters little: the best {self.noun} is {both}."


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
