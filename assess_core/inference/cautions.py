"""What to beware of in a verdict."""

import numpy as np

from assess_core.data.dataset import Dataset
from assess_core.inference.curves import crossing, roc_curve
from assess_core.inference.estimates import FEWEST_OF_A_CLASS
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import Rule, chosen_on_validation
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.models.candidates import Candidate, Score
from assess_core.models.predicted import Predicted
from assess_core.wording import counted, figure, listed

_MOST_RIVALS_CROSSED = 5
_OTHER_SCALE = 3
_CLEARLY_MORE_LOSS = 0.05


def cautions(evidence: Evidence, rule: Rule, choice: str) -> tuple[str, ...]:
    return (
        *_few_events(evidence),
        *filter(None, [evidence.plan.data.target.caution, evidence.metric.caveat]),
        *_reversed(evidence),
        *_on_another_scale(evidence),
        *_one_threshold_for_all(evidence),
        *_badly_calibrated(evidence, choice, rule.contest.level),
        *_crossings(evidence),
        *_other_choice(evidence, rule, choice),
        *evidence.notes,
        *_made_elsewhere(evidence),
    )


def _made_elsewhere(evidence: Evidence) -> list[str]:
    if not any(isinstance(item, Predicted) for item in evidence.plan.candidates):
        return []
    return [
        "We cannot know whether the predictions that you brought were really held out. If a model was fitted "
        "or tuned on these rows, its figures flatter it."
    ]


def _on_another_scale(evidence: Evidence) -> list[str]:
    """Such as a rating of 300 to 900 beside a count."""
    if not evidence.metric.takes_a_power:
        return []
    given = (evidence.runs[item.name].held_out for item in evidence.plan.scores)
    ratios = {each.origin.name: METRICS["observed_expected"](each) for each in given}
    return [
        f"{name} is not on the scale of '{evidence.plan.data.outcome}', so its deviance says nothing of how "
        "well it sorts the rows. Judge it by the Gini."
        for name, ratio in ratios.items()
        if not 1 / _OTHER_SCALE < ratio < _OTHER_SCALE
    ]


def _few_events(evidence: Evidence) -> list[str]:
    data, rows = evidence.plan.data, evidence.rows
    if data.groups is not None and rows.n_units < FEWEST_OF_A_CLASS:
        groups = f"{counted(rows.n_units, 'group')} of '{data.roles.group}'"
        return [
            f"There are only {groups}, so the intervals for a new group are rough, however many rows each "
            "has."
        ]
    counts = rows.class_units
    if int(counts.min()) >= FEWEST_OF_A_CLASS:
        return []
    tested = counted(int(counts.min()), "tested row" if data.groups is None else "tested group")
    rare = tested + data.target.of_stratum(int(counts.argmin()))
    return [f"With only {rare}, there are too few to rank models; treat every figure as rough."]


def _one_threshold_for_all(evidence: Evidence) -> list[str]:
    options = evidence.metric.options
    cut = (name for name in evidence.contenders if not evidence.runs[name].predictions.is_label)
    sharing = [name for name in cut if name not in dict(options.thresholds)]
    are_probabilities = all(evidence.runs[name].predictions.is_probability for name in sharing)
    if options.threshold is None or len(sharing) < 2 or are_probabilities:
        return []
    return [
        f"{listed(sharing, most=4)} are all cut at {options.threshold:g}, though each has its own scale, so "
        "the units may pick the winner. Give each its own threshold."
    ]


def _badly_calibrated(evidence: Evidence, choice: str, level: float) -> list[str]:
    """A ranking says nothing of whether the probabilities are right."""
    if not evidence.metric.ranks or len(evidence.ranked) < 2:
        return []
    outcome = evidence.plan.data.target
    loss = METRICS["log_loss" if outcome.predicts_probabilities else outcome.fit_loss]
    losses, name = Evidence(evidence.plan, evidence.runs, loss), outcome.predictions_name
    if choice not in losses.ranked[1:]:
        return []
    other = losses.ranked[0]
    gap = losses.between(choice, other)
    own, least = (losses.estimates[each] for each in (choice, other))
    if not gap.value > max(gap.margin(level), _CLEARLY_MORE_LOSS * least.value):
        return []
    places = least.decimals(level)
    return [
        f"The {name} of {choice} are badly calibrated: its {loss.noun} is {figure(own.value, places)}, "
        f"against {figure(least.value, places)} for {other}. Recalibrate it, or judge by {loss.noun}, if the "
        f"{name} will be used."
    ]


def _other_choice(evidence: Evidence, rule: Rule, choice: str) -> list[str]:
    if not evidence.plan.splits.traits.has_validation:
        return []
    chosen = chosen_on_validation(evidence, rule)
    times = np.bincount(chosen, minlength=len(rule.names))
    if times[rule.names.index(choice)] == times.max():
        return []
    return [
        f"The validation rows chose {rule.names[times.argmax()]}{' most often' if len(chosen) > 1 else ''}. "
        f"Preferring {choice} for its test figure gives the test rows a say, so that figure flatters it."
    ]


def _reversed(evidence: Evidence) -> list[str]:
    metric, scores = evidence.metric, (evidence.runs[name].candidate for name in runs_backwards(evidence))
    return [_backwards(score, metric.noun, metric.chance or 0) for score in scores]


def direction_hint(score: Score, data: Dataset) -> str | None:
    """Before any run: whether a score of two classes ranks them the wrong way round."""
    values = score.values(data)
    known = ~np.isnan(values)
    auc = Sample(data.target.take(known), values[known]).roc().auc
    return _backwards(score, "AUC", 0.5) if auc < 0.5 else None


def _backwards(score: Candidate, noun: str, chance: float) -> str:
    if isinstance(score, Predicted):
        return (
            f"The {noun} of {score.name} is under {chance:g}. Check that it predicts the event class, and "
            "not the other."
        )
    side, advice = ("lower", "reverse it") if score.higher_is_positive else ("higher", "do not reverse it")
    return (
        f"The {noun} of {score.name} is under {chance:g}: in these rows its {side} values go with the event. "
        f"If it is meant to run that way, {advice}."
    )


def runs_backwards(evidence: Evidence) -> list[str]:
    """The existing scores that rank the classes the wrong way round, on an AUC or a Gini."""
    if (chance := evidence.metric.chance) is None:
        return []
    return [
        name
        for name in evidence.ranked
        if not evidence.runs[name].candidate.is_fitted and evidence.estimates[name].value < chance
    ]


def _crossings(evidence: Evidence) -> list[str]:
    contenders = evidence.contenders
    if evidence.plan.data.positive is None or not evidence.metric.ranks or len(contenders) < 2:
        return []
    leader, cautions = roc_curve(evidence.runs[contenders[0]], 1), []
    for name in contenders[1 : 1 + _MOST_RIVALS_CROSSED]:
        rival = roc_curve(evidence.runs[name], 1)
        if leader and rival and (rates := crossing(leader, rival)):
            cautions.append(
                f"The ROC curves of {contenders[0]} and {name} cross: the first leads at a false positive "
                f"rate near {rates[0]:.0%}, the second near {rates[1]:.0%}. "
                "Which is better depends on the cut-off."
            )
    return cautions
