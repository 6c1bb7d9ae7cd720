"""A question about the table that nobody has answered, with the best figure under either answer."""

from dataclasses import dataclass, replace

from assess_core.data.checks import Finding
from assess_core.data.checks.finding import known_in_time
from assess_core.inference.evidence import Evidence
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
