"""A report's first page, which stands alone: what to use, what to expect, its worth, and the risks."""

from contextlib import suppress
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration.recalibration import cut_off_after, recalibration_in_force
from assess_core.analyses.cohort.side_by_side import against_expectation
from assess_core.analyses.cohort.trial import outcomes_obstacle, trial_of
from assess_core.analyses.comparison import champion_words as champion
from assess_core.analyses.follow_up.words import risk_sentence
from assess_core.analyses.lift.words import lift_figure, lift_sentence
from assess_core.analyses.ranges.charts import tolerance_chart
from assess_core.analyses.ranges.tolerance import tolerance_curve
from assess_core.analyses.ranges.words import tolerance_of
from assess_core.analyses.record import charts, worth
from assess_core.analyses.record.risks import risks
from assess_core.analyses.threshold import ranking
from assess_core.analyses.threshold.sentences import assumption, rule
from assess_core.analyses.threshold.sentences import cautions as rule_cautions
from assess_core.analyses.writing import colour_of, needs_a_model, sentences
from assess_core.errors import InputError
from assess_core.wording import counted, exact, figure, listed, rounded_with_interval, three_digits

_MOST_RISKS, _MOST_BARS, _MOST_APPLIED = 5, 8, 3
_COLUMNS = {
    "flagged": "Flagged",
    "found": "Rightly flagged",
    "missed": "Missed",
    "false_alarms": "False alarms",
    "right": "Right",
    "wrong": "Wrong",
    "within": "Within the tolerance",
    "total_error": "Total error",
    "cost": "Cost",
}


@analysis("Overview", refits=True)
def overview(study: Study) -> Blocks:
    yield from recommendation(study)
    if not study.has_model:
        return
    yield from (note(finding.message) for finding in study.data.applied[:_MOST_APPLIED])
    yield Text("What to expect", "heading")
    yield Text(" ".join(filter(None, [study.expected.sentence, _in_the_cohort(study), _glossary(study)])))
    if not study.obstacle("follow_up"):
        yield Text(risk_sentence(study))
    if not study.obstacle("lift"):
        yield Text(f"How well it sorts the {study.cases}", "heading")
        yield Text(lift_sentence(study))
    elif not needs_a_model(study):
        yield Text(f"What it is worth per {worth.PER:,} {study.cases}", "heading")
        sentence, table = _worth(study)
        yield Text(sentence)
        yield from _about_the_rule(study)
        written = table.map(lambda count: figure(count, 0 if count >= 10 or round(count, 1) % 1 == 0 else 1))
        yield ResultTable(
            "worth", "Worth", table, written.rename(columns=_COLUMNS).rename_axis("").reset_index()
        )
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
        yield Text(_worth(study)[0] + default)
        yield from _about_the_rule(study)
    yield from (block for block in rest if block.role == "error")
    yield from (Text(warning, "warning") for warning in study.warnings)
    yield from _chart(study)


def _about_the_rule(study: Study) -> Blocks:
    """All that Decide says against the rule, and whatever else changes a scored file's calls or risks."""
    cautions = []
    if study.given.costs:
        if study.makes_calls:
            yield Text(f"Each is also given its cheapest class. {study.class_decision.prices}")
        cautions.append(study.class_decision.caution)
    if study.makes_calls:
        cautions += rule_cautions(study.decision)
    if study.given.recalibrate != "none" and study.cohort:
        with suppress(InputError):  # Then the scored file is not recalibrated either.
            remark = cut_off_after(study, *recalibration_in_force(study))
            gains = f"A scored file also gets predictions that are recalibrated on {study.cohort.name}."
            yield Text(sentences(gains, remark))
    yield from (Text(caution, "warning") for caution in cautions if caution)


def recommendation(study: Study) -> Blocks:
    verdict, n_models = study.verdict, len(study.evidence.contenders)
    if not (study.has_model and verdict.best):
        yield Text(verdict.headline, "answer")
    elif (doubt := study.result.doubt) and doubt.changes_the_answer:
        yield Text(doubt.text, "answer")
        advice = f"Use {study.model}" if verdict.beats_baseline else "Do not use a model yet"
        yield Text(f"Settle that first. The rest of this page takes the answer to be yes. If so: {advice}.")
    elif verdict.naive_rival and not verdict.beats_baseline:
        yield Text(f"Forecast with {verdict.naive_rival} for now.", "answer")
        yield Text(
            "It only repeats earlier outcomes, and no model is shown to do better. "
            f"The rest of this page is about {study.model}."
        )
    elif not verdict.beats_baseline:
        yield Text("Do not use a model yet.", "answer")
        yield Text(
            f"No model is shown to do better than ignoring the data. More {study.cases} or better "
            "information are needed."
        )
    else:
        choice, reason = _choice(study, n_models)
        yield Text(
            f"{choice[:-1]}, but only once the problem below is settled." if study.alarms else choice,
            "answer",
        )
        yield Text(reason)
    yield from (Text(alarm, "error") for alarm in study.alarms)


def _choice(study: Study, n_models: int) -> tuple[str, str]:
    """The order, and the reason for it."""
    use, predicts = (
        f"Use {study.model}.",
        f"predicts {study.data.target.subject(study.cases)}",
    )
    tested = f"{counted(study.evidence.n_tested, study.cases, study.cases)}"
    tested += " that they had not seen" if study.candidate.is_fitted and n_models > 1 else ""
    if not champion.champion.obstacle(study):
        challenge = champion.challenge_of(study)
        answer, compared = champion.headline(challenge), f"They were compared on {tested}."
        if study.model in challenge.allowed:
            return use, f"It {predicts}. {answer} {compared}"
        return answer, f"{compared} The rest of this page is about {study.model}, which {predicts}."
    return use, f"It {predicts}. {_reason(study, n_models, tested)}"


def _reason(study: Study, n_models: int, tested: str) -> str:
    verdict = study.verdict
    if study.model != verdict.recommended:
        standing = (
            "but it is ruled out by"
            if verdict.standings.get(study.model) == "worse"
            else "and is not ruled out by"
        )
        return f"It was chosen by hand, {standing} the comparison, which recommends {verdict.recommended}."
    if n_models == 1:
        return f"It is the only model that was tested, on {tested}, and it beats ignoring the data."
    how = (
        "it did best"
        if study.model == verdict.best
        else f"it is as good as the best, {verdict.best}, and simpler"
    )
    close = [
        name
        for name in verdict.not_shown_to_differ
        if name != study.model and name in study.evidence.contenders
    ]
    return f"Of {n_models} models tested on {tested}, {how}." + (
        f" It is not shown to beat {listed(close, most=4, last='or')}." if close else ""
    )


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


def _worth(study: Study) -> tuple[str, pd.DataFrame]:
    per = f"{worth.PER:,} {study.cases}"
    if not study.obstacle("tolerance"):
        table = worth.of_numbers(study.sample, limit := tolerance_of(study))
        (near, error), (near_without, error_without) = table.to_numpy()
        return (
            f"Of {per}, it predicts {near:,.0f} to within {limit:,.12g}, against {near_without:,.0f} if "
            "each were "
            f"given the average. Its mean error is {three_digits(error / worth.PER)}, against "
            f"{three_digits(error_without / worth.PER)}."
        ), table
    if not study.makes_calls:
        table = worth.of_calls(study.class_decision)
        right, without = table["right"]
        calls = study.class_decision
        sentence = (
            f"{calls.rule}. Of {per}, that gets {right:,.0f} right, against {without:,.0f} if all were "
            f"called '{calls.without_a_model[0]}'."
        )
        if study.data.grades:
            near = worth.PER * calls.sample.mean(abs(calls.calls - calls.sample.codes) <= 1)
            sentence += f" It is at most one grade off for {near:,.0f}."
        return sentences(sentence, calls.has_costs and calls.prices) + _saving(table), table
    table = worth.of_flags(decision := study.decision)
    flagged, caught, missed, *_ = table.iloc[0]
    sentence = (
        f"{rule(decision)}. Of {per}, that flags {flagged:,.0f}, and finds {caught:,.0f} of the "
        f"{caught + missed:,.0f} that are '{decision.event}'."
    )
    if "cost" not in table:
        return sentences(sentence, *assumption(decision)), table
    costs = (
        f" A miss costs {exact(decision.decisions.miss_cost)} and a false alarm "
        f"{exact(decision.decisions.false_alarm_cost)}."
    )
    return sentences(sentence + costs + _saving(table), *assumption(decision)), table


def _saving(table: pd.DataFrame) -> str:
    if "cost" not in table:
        return ""
    own, best = table["cost"].iloc[0], table["cost"].iloc[1:].min()
    if own >= best:
        return (
            f" That costs {three_digits(own)}, which is no better than {three_digits(best)} without a model."
        )
    return (
        f" The model saves {three_digits(best - own)}: it costs {three_digits(own)}, against "
        f"{three_digits(best)} at best without it."
    )


def _chart(study: Study) -> Blocks:
    if not study.obstacle("lift"):
        yield lift_figure(study, "overview", charts.HEIGHT + 30)
    elif not needs_a_model(study):
        yield _worth_chart(study)


def _worth_chart(study: Study) -> Figure:
    colour, sample = colour_of(study), study.sample
    if not study.obstacle("tolerance"):
        limit = tolerance_of(study)
        draw = partial(
            tolerance_chart,
            tolerance_curve(sample, limit),
            colour,
            limit,
            study.data.outcome,
            charts.HEIGHT + 30,
        )
        return Figure("overview", "How near the predictions come", draw)
    if not study.makes_calls:
        found = study.class_decision.by_class["sensitivity"].dropna().sort_values()
        title = (
            "How much of each class it finds"
            if len(found) <= _MOST_BARS
            else f"The {_MOST_BARS} classes that it finds least"
        )
        return Figure(
            "overview",
            title,
            partial(charts.shares_chart, found.head(_MOST_BARS), colour, "Share called rightly"),
        )
    if sample.is_label or ranking.ranking_obstacle(sample):
        rates = study.decision.rates["estimate"][["sensitivity", "specificity"]].set_axis(
            sample.outcome.classes[::-1]
        )
        return Figure(
            "overview",
            "How much of each class it finds",
            partial(charts.shares_chart, rates, colour, "Share called rightly"),
        )
    gains = ranking.gains(sample, study.choices.prevalence, study.level)
    draw = partial(
        charts.tenths_chart, gains.deciles, gains.prevalence, colour, sample.outcome.classes[1], study.cases
    )
    return Figure("overview", f"How well it sorts the {study.cases}", draw)
