"""Conditions that a model must be shown to meet, for a job that runs unattended."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from assess_core.analyses.blocks import Study
from assess_core.analyses.cohort.trial import Trial
from assess_core.analyses.comparison.champion import Challenge
from assess_core.analyses.comparison.champion_words import challenge_of
from assess_core.analyses.measures import Measures
from assess_core.errors import InputError
from assess_core.inference.differences import paired
from assess_core.inference.estimates import estimate, shortage
from assess_core.inference.intervals import Interval
from assess_core.inference.model_run import yardstick
from assess_core.inference.selection import negligible_for
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.study.scoring.promise import promise_of
from assess_core.wording import quoted, unknown, with_interval

BEATS_BASELINE, PROMISE, CHALLENGER = WORDS = ("beats-baseline", "promise", "challenger")
Answer = tuple[bool | None, str]
"""Whether a condition holds, and why."""
_FROM_THE_WORST = (False, None, True)
_BOUND = re.compile(r"\s*(\w+)\s*([<>])=?\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*")


@dataclass(frozen=True)
class Condition:
    text: str
    metric: str = ""
    side: int = 0
    """1 where the metric must be above the bound, and -1 where it must be below."""
    bound: float = math.nan

    @classmethod
    def from_text(cls, text: str) -> "Condition":
        if text in WORDS:
            return cls(text)
        if not (match := _BOUND.fullmatch(text.lower())):
            raise InputError(
                f"'{text}' is no condition. Write one such as 'auc>=0.75', in quotes, or {quoted(WORDS)}."
            )
        if match[1] not in METRICS:
            raise InputError(unknown("metric", match[1], METRICS))
        metric, bound = METRICS[match[1]], float(match[3])
        if not metric.low <= bound <= metric.high:
            raise InputError(
                f"The {metric.noun} runs from {metric.low:g} to {metric.high:g}, so '{text}' decides "
                "nothing. Write a share as in 0.05, not as a percentage."
            )
        return cls(text.strip(), metric.key, 1 if match[2] == ">" else -1, bound)

    def check_against(self, study: Study, *, has_new_rows: bool) -> None:
        """Refuses what no figures could settle. It fits nothing."""
        outcome = study.data.target
        if self.metric and not outcome.offers(needs := METRICS[self.metric].needs):
            outcome.as_event(1).require(needs, f"'{self.text}'")
        if self.text == PROMISE and not has_new_rows:
            raise InputError("'promise' needs new rows. Add --validate, or require it of 'assess score'.")
        if self.text == CHALLENGER and (reason := study.obstacle("champion")):
            raise InputError(f"'challenger' cannot be judged. {reason}")


@dataclass(frozen=True)
class Ruling:
    condition: str
    holds: bool | None
    """None where the rows cannot tell."""
    reason: str

    def __str__(self) -> str:
        answer = {True: "holds", False: "fails", None: "cannot be told"}[self.holds]
        return f"{self.condition} {answer}: {self.reason}"


def rulings(study: Study, conditions: Iterable[Condition], trial: Trial | None) -> list[Ruling]:
    """On the trial's rows if there is one, and otherwise on the study's held-out rows."""
    return [Ruling(each.text, *_ruled(study, each, trial)) for each in conditions]


def overall(found: Sequence[Ruling]) -> bool | None:
    return min((each.holds for each in found), key=_FROM_THE_WORST.index, default=True)


def _ruled(study: Study, condition: Condition, trial: Trial | None) -> Answer:
    if not study.has_model:
        return None, "every model failed."
    if trial is not None and trial.labelled is None:
        return None, f"{trial.cohort.name} has no outcomes yet."
    if trial is not None and not trial.are_new:
        return None, f"{trial.cohort.name} repeats rows of the study, so it is no test."
    if condition.text == PROMISE:
        assert trial is not None
        return _keeps_the_promise(trial)
    if scarce := shortage(_measures(study, trial).whole):
        return None, f"there are {scarce}."
    if condition.text == BEATS_BASELINE:
        return _beats_the_baseline(study, trial)
    if condition.text == CHALLENGER:
        return _challenger(study, trial)
    return _within_the_bound(study, condition, trial)


def _measures(study: Study, trial: Trial | None) -> Measures:
    return study.measures if trial is None else trial.external


def _measures_of(name: str, study: Study, trial: Trial | None) -> Measures:
    """Of another model, on the same rows."""
    other = study.of_model(name)
    return other.measures if trial is None else Trial.of(other, other.final, trial.cohort, None, 1).external


def _keeps_the_promise(trial: Trial) -> Answer:
    promise = promise_of(trial)
    assert promise is not None
    if promise.is_broken:
        return False, promise.reason
    return (None if promise.standing == "unknown" else True), promise.reason


def _within_the_bound(study: Study, condition: Condition, trial: Trial | None) -> Answer:
    """The figure that picked the model allows for its having been picked."""
    key, measures = condition.metric, _measures(study, trial)
    was_picked_by = trial is None and key == study.evidence.metric.key
    found = study.expected.interval if was_picked_by else measures.interval(key)
    if math.isnan(found.estimate):
        return None, f"{study.model} {measures.estimate(key).note}."
    said = f"the {METRICS[key].noun}{measures.about(key)} of {study.model} is {_written(found, study)}"
    side = found.side_of(condition.bound)
    where = {1: "wholly above", -1: "wholly below", 0: "on both sides of"}[side]
    return (side == condition.side if side else None), f"{said}, which is {where} {condition.bound:g}."


def _beats_the_baseline(study: Study, trial: Trial | None) -> Answer:
    """It must lead a constant prediction, and any naive forecast that the verdict had to beat."""
    measures = _measures(study, trial)
    sample, metric = measures.resolved(study.evidence.metric.key)
    if not metric.shows_a_signal or metric.ranks:
        sample, metric = measures.resolved(study.data.target.metrics[0])

    def ruled(rival: str, lead: Interval) -> Answer:
        said = f"{study.model} leads {rival} by {_written(lead, study)} of {metric.noun}"
        # On the rows that picked the model, only the verdict allows for that luck.
        if lead.lower > 0 and (trial is not None or study.verdict.beats_baseline):
            return True, f"{said}."
        if lead.upper <= negligible_for(study.result.evidence(metric.key), None):
            return False, f"{said}, so any lead is negligible."
        return None, f"{said}, which luck could explain."

    by_a_constant = ruled("a constant prediction", _lead_over_a_constant(study, sample, metric))
    if (naive := study.verdict.naive_rival) is None:
        return by_a_constant
    if naive == study.model:
        return False, f"{naive} is itself the baseline, which only repeats earlier outcomes."
    try:
        forecast, _ = _measures_of(naive, study, trial).resolved(metric.key)
        by_the_forecast = ruled(f"the baseline {naive}", _lead(sample, forecast, metric, study.level))
    except InputError as error:
        by_the_forecast = None, f"the baseline {naive} cannot forecast these rows. {error}"
    return min(by_the_forecast, by_a_constant, key=lambda answer: _FROM_THE_WORST.index(answer[0]))


def _lead_over_a_constant(study: Study, sample: Sample, metric: MetricType) -> Interval:
    usual = study.data.target.rates(yardstick(study.result.plan).predictions.apparent)[0]
    constant = replace(sample.at_one_rate(usual), calls=None)
    if metric.ranks:  # A constant ranks nothing, so its figure has no uncertainty.
        return Interval(*(np.array(estimate(sample, metric).interval(study.level)) - metric(constant)))
    return _lead(sample, constant, metric, study.level)


def _lead(ours: Sample, theirs: Sample, metric: MetricType, level: float) -> Interval:
    """On the rows that both have predicted."""
    if not np.array_equal(ours.rows, theirs.rows):
        shared = np.intersect1d(ours.rows, theirs.rows)
        ours, theirs = (each.own_rows(np.isin(each.rows, shared)) for each in (ours, theirs))
    return paired(estimate(ours, metric), estimate(theirs, metric)).interval(level).times(metric.sign)


def _challenger(study: Study, trial: Trial | None) -> Answer:
    challenge, metric = challenge_of(study), study.evidence.metric
    if trial is not None:
        challenge = _on_new_rows(study, challenge, trial)
    holds = {"better": True, "no worse": True, "worse": False}.get(challenge.answer)
    return holds, (
        f"{challenge.challenger} leads {challenge.champion} by {_written(challenge.gain, study)} of "
        f"{metric.noun}, and is allowed to be {challenge.margin:g} behind."
    )


def _on_new_rows(study: Study, challenge: Challenge, trial: Trial) -> Challenge:
    """The challenger was picked before these rows were seen, so its interval allows for no rivals."""
    new, old = (_measures_of(name, study, trial).whole for name in (challenge.challenger, challenge.champion))
    gain = _lead(new, old, study.evidence.metric, study.level)
    return replace(challenge, gain=gain, n_rivals=1, n_tested=len(np.intersect1d(new.rows, old.rows)))


def _written(interval: Interval, study: Study) -> str:
    return with_interval(*interval, level=study.level)
