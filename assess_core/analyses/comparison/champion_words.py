"""Whether to replace the model in use."""

import math
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.comparison import champion as challenging
from assess_core.analyses.comparison.champion import Challenge
from assess_core.analyses.comparison.charts import challenge_chart
from assess_core.analyses.lift.words import double_lift
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.ranges.tolerance import absolute_errors
from assess_core.analyses.writing import cells
from assess_core.inference.differences import paired
from assess_core.metrics.catalogue import METRICS
from assess_core.outcomes import Prediction
from assess_core.wording import counted, exact, figure, listed, percent, rows_needed, with_interval


def champion_of(study: Study) -> str | None:
    """As named or, among predictions that were brought, the likeliest."""
    brought = [item.name for item in study.result.plan.scores if item.name in study.evidence.ranked]
    is_asked = study.given.challenger or (len(brought) > 1 and study.has_predictions_from_elsewhere)
    others = [name for name in brought or study.evidence.contenders if name != study.given.challenger]
    return study.given.champion or (challenging.likely_champion(others) if is_asked and others else None)


def _needs_two_models(study: Study) -> str | None:
    if len(study.evidence.contenders) < 2:
        return "This needs two models with a figure. Add one."
    if (name := champion_of(study)) is None:
        return "Name the model in use, as the champion."
    if name == study.given.challenger:
        return "The champion and the challenger are the same model. Choose another."
    unranked = [each for each in (name, study.given.challenger) if each and each not in study.evidence.ranked]
    return f"{unranked[0]} has no {study.evidence.metric.noun}. Choose another metric." if unranked else None


def challenge_of(study: Study) -> Challenge:
    given = study.given
    margin = study.verdict.negligible if given.margin is None else given.margin
    return Challenge.of(study.evidence, str(champion_of(study)), given.challenger, margin, study.level)


def headline(challenge: Challenge) -> str:
    old, new = challenge.champion, challenge.challenger
    if challenge.answer == "better":
        return f"Switch: {new} is better than {old}."
    if challenge.answer == "no worse":
        return f"You can switch: {new} is no worse than {old}, within the margin of {challenge.margin:g}."
    if challenge.answer == "worse":
        return f"Keep {old}: {new} is worse."
    return f"Keep {old} for now: there are too few rows to tell whether {new} is better or worse."


@analysis("Champion and challenger", _needs_two_models)
def champion(study: Study) -> Blocks:
    challenge = challenge_of(study)
    yield Text(headline(challenge), "answer")
    yield Text(" ".join(_details(study, challenge)))
    figures: dict[str, object] = {
        "champion": challenge.champion,
        "challenger": challenge.challenger,
        "answer": challenge.answer,
    }
    figures |= {"gain": challenge.gain.estimate, "lower": challenge.gain.lower, "upper": challenge.gain.upper}
    table = pd.DataFrame([figures]).assign(
        margin=challenge.margin, rows_to_settle=challenge.rows_to_settle or math.nan
    )
    draw = partial(challenge_chart, study.evidence, challenge, table)
    yield Figure(
        "challenge", f"{challenge.challenger} against {challenge.champion}", draw, lesson="intervals"
    )
    yield Download("challenge", "Champion and challenger", table)
    if needs_a_model(study):
        return
    old, new = (study.of_model(name) for name in (challenge.champion, challenge.challenger))
    swaps = {
        Prediction.RISK: _flags,
        Prediction.CHANCES: _classes,
        Prediction.NUMBER: _errors,
        Prediction.RATE: _rates,
    }
    yield from next(swap for needs, swap in swaps.items() if study.data.target.offers(needs))(old, new)
    has_chances = all(each.measures.whole.is_probability for each in (old, new))
    yield from _segments(old, new, "brier" if has_chances else study.data.target.practical_loss)


def _details(study: Study, challenge: Challenge) -> list[str]:
    lead, noun = challenge.gain, study.evidence.metric.noun
    side, shown = ("ahead of", lead) if lead.estimate >= 0 else ("behind", lead.times(-1))
    said = [
        f"On {noun}, {challenge.challenger} is {side} {challenge.champion} by "
        f"{with_interval(*shown, level=study.level)}."
    ]
    if challenge.n_rivals > 1:
        said.append(f"It is the best of {challenge.n_rivals} challengers, and the interval allows for that.")
    if rows := challenge.rows_to_settle:
        amount = rows_needed(rows, challenge.n_tested)
        said.append(
            f"If the gap stays, {amount} rows in place of {challenge.n_tested:,} would settle it, "
            f"with a margin of {challenge.margin:g}."
        )
    if not study.given.champion:
        said.append(f"{challenge.champion} was taken to be the model in use; name another if it is not.")
    return said


def _worth(old: Study, new: Study, unit: str) -> Blocks:
    before, after = (each.measures.estimate(new.data.target.practical_loss) for each in (old, new))
    worth = paired(before, after, identical=True).interval(new.level).times(1000)
    verb, shown = ("saves", worth) if worth.estimate >= 0 else ("adds", worth.times(-1))
    yield Text(f"Per 1,000 {new.cases}, switching {verb} {with_interval(*shown, level=new.level)} {unit}.")
    yield Download("worth", "Worth of switching", pd.DataFrame([worth._asdict()]).assign(unit=unit))


def _flags(old: Study, new: Study) -> Blocks:
    before, after, chosen = old.decision, new.decision, new.choices
    tested, weights = after.sample, after.count_weights
    yield from _worth(old, new, "in costs" if chosen.has_costs else "mistakes")
    swaps = challenging.swap_set(tested, before.called, after.called, weights)
    written = pd.DataFrame(
        {
            "Calls": swaps.index,
            "Rows": [figure(value, 0) for value in swaps["rows"]],
            f"Really '{after.event}'": [figure(value, 0) for value in swaps["events"]],
            "Share": [percent(value) if value == value else "" for value in swaps["event_rate"]],
        }
    )
    yield ResultTable("swap_set", "Swap set", swaps, written, f"Whom {new.model} calls differently")
    how = " The counts are cross-fitted, so a recount at those differs a little." * after.is_cross_fitted
    cuts = (
        f"{exact(each.threshold)} for {each.model}" for each in (before, after) if not each.sample.is_label
    )
    yield note(
        "Where a flag means a refusal, the newly flagged are newly refused. Thresholds: "
        f"{listed(cuts) or 'none'}.{how}"
    )


def _classes(old: Study, new: Study) -> Blocks:
    before, after = old.class_decision, new.class_decision
    yield from _worth(old, new, "in costs" if after.has_costs else "mistakes")
    swaps = challenging.changed_calls(after.sample, before.calls, after.calls)
    written = pd.DataFrame({"Calls": swaps.index, "Rows": [figure(value, 0) for value in swaps["rows"]]})
    yield ResultTable("swap_set", "Swap set", swaps, written, f"Whom {new.model} calls differently")


def _errors(old: Study, new: Study) -> Blocks:
    before, after = (each.sample for each in (old, new))
    saved = absolute_errors(before) - absolute_errors(after)
    yield from _worth(old, new, f"of absolute error in {new.data.outcome}")
    yield Text(
        f"{new.model} is closer for {percent(after.mean(saved > 0))} of the {new.cases}, and further for "
        f"{percent(after.mean(saved < 0))}."
    )


def _rates(old: Study, new: Study) -> Blocks:
    yield from double_lift.make(new, other=old.model)


def _segments(old: Study, new: Study, key: str) -> Blocks:
    table = challenging.losing_segments(old.measures, new.measures, key, new.unasked_columns)
    is_priced = new.choices.has_costs or new.given.costs
    noun = METRICS["error" if key == "cost" and not is_priced else key].noun
    if table.empty:
        yield note("No other column divides the cases into segments that are large enough to check.")
        return
    losing, searched = table[table["loses"]].head(10), counted(len(table), "segment")
    if losing.empty:
        yield Text(f"{new.model} is not shown to lose in any of {searched}, by the {noun}.")
        yield Download("segments", "Challenger by segment", table)
        return
    yield Text(
        f"{new.model} loses in {table['loses'].sum()} of {searched}, by more than chance would give among "
        "so many."
    )
    written = pd.DataFrame(
        {
            "Segment": losing["column"] + ": " + losing["segment"],
            "Rows": losing["rows"].map("{:,}".format),
            f"Rise in {noun}": cells(losing, "harm", "lower", "upper"),
        }
    )
    yield ResultTable("segments", "Challenger by segment", table, written, "Where it loses")
