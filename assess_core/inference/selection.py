"""The rule that recommends a model, and what to expect of the model that it picks."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.errors import InputError
from assess_core.inference.contest import Contest, contest_of
from assess_core.inference.estimates import Estimate, from_splits
from assess_core.inference.evidence import Evidence
from assess_core.inference.model_run import oriented
from assess_core.memory import remembered
from assess_core.parameters import check_level
from assess_core.wording import figure, rounded_decimals, rounded_with_interval, with_article

_REACH = 4
"""In standard errors of the best figure."""


@dataclass(frozen=True, eq=False)
class Rule:
    """The simplest adequate model: one whose paired interval shows it within the negligible of the best.

    A wide interval therefore never helps a simple model. Of equally simple ones, the better figure wins.
    """

    contest: Contest
    figures: Floats
    sign: int
    simplicity: Indices
    """Each model's rank in size, from 0."""
    negligible: float

    @classmethod
    def of(
        cls,
        evidence: Evidence,
        negligible: float | None,
        level: float,
        sizes: Mapping[str, Any] | None = None,
    ) -> "Rule":
        """`sizes` names the models to choose among, with anything that sorts them from the simplest."""
        check_level(level)
        if (target := evidence.metric.target) is not None:
            raise InputError(
                f"{evidence.metric.label} is best at {target:g}, so it cannot pick a model. Use another "
                "metric."
            )
        sign = evidence.metric.sign
        if sizes is None:
            sizes, contest = evidence.sizes, contest_of(evidence, level)
        else:
            among = [name for name in evidence.ranked if name in sizes]
            contest = Contest.of(among, evidence.between, sign, level)
        names = contest.names
        own = [sizes[name] for name in names]
        figures = np.array([evidence.estimates[name].value for name in names])
        ranks = np.array([sorted(own).index(size) for size in own])
        return cls(contest, figures, sign, ranks, negligible_for(evidence, negligible))

    @property
    def names(self) -> list[str]:
        """From the best."""
        return self.contest.names

    @property
    def recommended(self) -> str:
        return self.names[int(self.choose(self.figures[None])[0])]

    def choose(self, figures: Floats) -> Indices:
        """The position of the chosen model in each row of `figures`, shape (draws, models)."""
        merit = np.nan_to_num(self.sign * figures, nan=-np.inf)
        best = merit.argmax(axis=1)
        shortfall = merit.max(axis=1, keepdims=True) - merit + self.contest.pair_margins[best]
        sizes = np.where(shortfall <= self.negligible, self.simplicity, np.inf)
        chosen: Indices = np.where(sizes == sizes.min(axis=1, keepdims=True), merit, -np.inf).argmax(axis=1)
        return chosen


@dataclass(frozen=True)
class AfterSelection:
    """What to expect on new rows of the recommended model, allowing for its having been picked."""

    model: str | None
    """The recommended model or, after a single three-way split, the one that its validation part chose."""
    estimate: float
    lower: float
    upper: float
    held_out: float
    apparent: float
    times_chosen: dict[str, float]
    """The share of the three-way splits, or of the perturbed comparisons, that chose each model."""


def negligible_for(evidence: Evidence, negligible: float | None) -> float:
    if negligible is not None:
        if not (isinstance(negligible, Real) and 0 <= negligible < math.inf):
            raise InputError(f"The negligible difference must be zero or more, not {negligible!r}.")
        return negligible
    if evidence.metric.negligible is not None:
        return evidence.metric.negligible
    best = evidence.estimates[evidence.ranked[0]].value if evidence.ranked else 0
    return float(f"{abs(best) * evidence.metric.negligible_share:.2g}")


@remembered(4)
def after_selection(
    evidence: Evidence, negligible: float | None = None, level: float = 0.95
) -> AfterSelection:
    rule = Rule.of(evidence, negligible, level)
    if not rule.names:
        return AfterSelection(None, math.nan, math.nan, math.nan, math.nan, math.nan, {})
    model = rule.recommended
    own = evidence.estimates[model]
    if evidence.plan.splits.traits.has_validation:
        chosen = chosen_on_validation(evidence, rule)
        if len(chosen) == 1:
            model = rule.names[chosen[0]]
            expected = own = evidence.estimates[model]
        else:
            tested = _in_each_test_part(evidence, rule.names)[np.arange(len(chosen)), chosen]
            expected = from_splits(evidence.runs[model].held_out, evidence.metric, tested)
        interval = expected.interval(level)
    else:
        expected, chosen = _by_fission(evidence, rule, own)
        # The baseline owes nothing to luck, however badly the others happened to do.
        expected = own if model in evidence.baselines else expected
        # The correction is itself uncertain, so the interval reaches over both figures.
        interval = expected.interval(level).reaching(own.interval(level))
    shares = np.bincount(chosen, minlength=len(rule.names)) / max(len(chosen), 1)
    apparent = evidence.runs[model].apparent_value(evidence.metric)
    times_chosen = dict(zip(rule.names, shares.tolist(), strict=True))
    return AfterSelection(model, *interval, own.value, apparent, times_chosen)


def _in_each_test_part(evidence: Evidence, names: list[str]) -> Floats:
    """Less what a small part adds to a ranking that is pooled for that reason."""
    values = evidence.per_split()[names]
    if evidence.metric.ranks and evidence.metric.is_pooled:
        values += [evidence.estimates[name].value for name in names] - values.mean()
    return values.to_numpy()


def expectation(evidence: Evidence, figures: tuple[float, float, float], level: float, cases: str) -> str:
    return (
        f"Expect {with_article(evidence.metric.noun)} of {rounded_with_interval(*figures, level)} on "
        f"new {cases}."
    )


def allowance(evidence: Evidence, picked: AfterSelection) -> str:
    """Why the expected figure is not the one in the table. Empty where they look the same."""
    places = rounded_decimals(picked.lower, picked.upper)
    if figure(picked.estimate, places) == (own := figure(picked.held_out, places)):
        return ""
    sentence = f"Its figure here, {own}, does not allow for its having been picked as the winner"
    rivals = [name for name, share in picked.times_chosen.items() if share]
    if all(evidence.metric.sign * (evidence.estimates[name].value - picked.estimate) > 0 for name in rivals):
        noise = max(evidence.between(picked.model or "", name).se for name in rivals)
        sentence += f", and chance alone moves the gap between these models by about {noise:.2g}"
    return f"{sentence}."


def chosen_on_validation(evidence: Evidence, rule: Rule) -> Indices:
    """The position in `rule.names` of the model that each three-way split chooses."""
    metric, numbers = evidence.metric, range(len(evidence.plan.splits))
    runs = [evidence.runs[name] for name in rule.names]
    figures = [[oriented(run.held_out, metric)(run.extra(number)) for run in runs] for number in numbers]
    return rule.choose(np.array(figures))


def _by_fission(evidence: Evidence, rule: Rule, own: Estimate) -> tuple[Estimate, Indices]:
    """Data fission (Leiner and others, 2023), on the models' estimates.

    With noise e that has the estimates' own covariance, figure + e/2 and figure - 2e are uncorrelated. So
    the rule chooses on the first, and the second judges the choice without having had a say in it.
    """
    if len(rule.names) == 1:
        return own, np.zeros(1, int)
    if np.isnan(rule.contest.se).any():
        return Estimate(evidence.metric), np.zeros(0, int)
    # One that is far behind was never in the running, however wildly its figure varies.
    reach = _REACH * evidence.estimates[rule.names[0]].se + rule.negligible
    running = np.flatnonzero(~(np.abs(rule.figures - rule.figures[0]) > reach))
    rule = replace(
        rule,
        contest=rule.contest.among(running),
        figures=rule.figures[running],
        simplicity=rule.simplicity[running],
    )
    noise = rule.contest.noise
    chosen = rule.choose(rule.figures + noise / 2)
    value = float((rule.figures - 2 * noise)[np.arange(len(noise)), chosen].mean())
    value = float(np.clip(value, evidence.metric.low, evidence.metric.high))
    return replace(own, value=value), running[chosen]
