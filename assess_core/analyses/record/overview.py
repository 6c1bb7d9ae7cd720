"""A report's first page, which stands alone: what to use, what to expect, its worth, and the risks."""

from contextlib import suppress

from assess_core.analyses.blocks import Blocks, Study, Text, analysis, note
from assess_core.analyses.calibration.recalibration import cut_off_after, recalibration_in_force
from assess_core.analyses.cohort.side_by_side import against_expectation
from assess_core.analyses.cohort.trial import outcomes_obstacle, trial_of
from assess_core.analyses.follow_up.words import risk_sentence
from assess_core.analyses.lift.words import lift_figure, lift_sentence
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.record import charts, worth
from assess_core.analyses.record.recommendation import recommendation
from assess_core.analyses.record.risks import risks
from assess_core.analyses.record.worth_words import worth_figure, worth_of, worth_table
from assess_core.analyses.threshold.sentences import cautions as rule_cautions
from assess_core.analyses.writing import sentences
from assess_core.errors import InputError
from assess_core.wording import counted, rounded_with_interval

_MOST_RISKS, _MOST_APPLIED = 5, 3


@analysis("Overview", refits=True)
def overview(study: Study) -> Blocks:
    yield from recommendation(study)
    if not study.has_model:
        return
    yield from (note(finding.message) for finding in study.data.applied[:_MOST_APPLIED])
    yield Text("What to expect", "heading")
    yield Text(sentences(study.expected.sentence, _in_the_cohort(study), _glossary(study)))
    if not study.obstacle("follow_up"):
        yield Text(risk_sentence(study))
    if not study.obstacle("lift"):
        yield Text(f"How well it sorts the {study.cases}", "heading")
        yield Text(lift_sentence(study))
    elif not needs_a_model(study):
        yield Text(f"What it is worth per {worth.PER:,} {study.cases}", "heading")
        sentence, table = worth_of(study)
        yield Text(sentence)
        yield from _about_the_rule(study)
        yield worth_table(table)
    yield from _chart(study)
    yield Text("What could go wrong", "heading")
    said = risks(study)
    shown = said[: max(_MOST_RISKS - len(study.alarms), 2)]
    yield from (Text(risk, "item") for risk in shown)
    if len(said) > len(shown):
        yield note(f"{counted(len(said) - len(shown), 'lesser risk')} can be found in the evidence.")


def handover(study: Study) -> Blocks:
    """The overview in brief, which needs no fit."""
    answer, *rest = recommendation(study)
    yield answer
    yield Text(study.expected.sentence if study.model == study.verdict.recommended else study.expected.text)
    if not study.obstacle("lift"):
        yield Text(lift_sentence(study))
    elif not needs_a_model(study):
        default = " That cut-off is only the default." if study.has_a_default_cut_off else ""
        yield Text(worth_of(study)[0] + default)
        yield from _about_the_rule(study)
    yield from (block for block in rest if block.role == "error")
    yield from (Text(warning, "warning") for warning in study.warnings)
    yield from _chart(study)


def _about_the_rule(study: Study) -> Blocks:
    """All that Decide says against the rule, and whatever else changes a scored file's calls or risks."""
    cautions = []
    if study.given.costs:
        if study.makes_calls:
            cheapest = "Each row is also given the class with the lowest expected cost."
            yield Text(sentences(cheapest, study.class_decision.prices))
        cautions.append(study.class_decision.caution)
    if study.makes_calls:
        cautions += rule_cautions(study.decision)
    if study.given.recalibrate != "none" and study.cohort:
        with suppress(InputError):  # Then the scored file is not recalibrated either.
            remark = cut_off_after(study, *recalibration_in_force(study))
            gains = f"A scored file also gets predictions that are recalibrated on {study.cohort.name}."
            yield Text(sentences(gains, remark))
    yield from (Text(caution, "warning") for caution in cautions if caution)


def _in_the_cohort(study: Study) -> str:
    if study.cohort is None or needs_a_model(study) or outcomes_obstacle(study):
        return ""
    try:
        if not (trial := trial_of(study)).is_a_test:
            return ""
        against = against_expectation(trial)
    except InputError:
        return ""
    shown = rounded_with_interval(*against.found, study.level)
    return f"In a separate test on {study.cohort.name}, the {against.metric.noun} was {shown}."


def _glossary(study: Study) -> str:
    metric, data = study.evidence.metric, study.data
    meaning = (
        f"{metric.label}: {metric.explanation[:1].lower()}{metric.explanation[1:]}"
        if metric.explanation
        else ""
    )
    if metric.key == data.target.metrics[0]:
        meaning = data.target.default_meaning(study.cases)
    return f"{meaning} The confidence interval (CI) is where the true figure plausibly lies."


def _chart(study: Study) -> Blocks:
    if not study.obstacle("lift"):
        yield lift_figure(study, "overview", charts.HEIGHT + 30)
    elif not needs_a_model(study):
        yield worth_figure(study)
