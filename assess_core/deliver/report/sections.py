"""The report's sections, as plain text, tables of text and charts. The template escapes them all."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd

from assess_core.data.checks import passed
from assess_core.decisions import ranking
from assess_core.decisions import tables as decision_tables
from assess_core.decisions.calibration import calibration, calibration_obstacle
from assess_core.decisions.rates import RATES
from assess_core.decisions.segments import by_segment, segment_columns
from assess_core.deliver import leaves
from assess_core.deliver.coefficients import coefficients, has_coefficients
from assess_core.deliver.final import FinalModel
from assess_core.deliver.importance import Importances, importance_chart
from assess_core.deliver.provenance import changed_libraries, libraries_of
from assess_core.deliver.report.methods import methods, references, results
from assess_core.deliver.summary import Summary
from assess_core.figures import comparison, decisions, decisions_quality, predictions
from assess_core.figures.style import Chart
from assess_core.inference import tables
from assess_core.inference.curves import curve_obstacle
from assess_core.wording import listed

_MOST_NAMES = 80
_MOST_TERMS = 100


@dataclass(frozen=True, eq=False)
class Block:
    """`kind` is text, note, facts, list, table, findings or charts."""

    kind: str
    content: object


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    blocks: list[Block]


def sections(summary: Summary, final: FinalModel | None, importances: Importances | None) -> list[Section]:
    found: dict[str, Iterable[Block]] = {
        "The data": _data(summary),
        "Checks": _checks(summary),
        "Methods and results, for a paper": [
            Block("text", methods(summary)),
            Block("text", results(summary)),
            Block("note", f"References: {'; '.join(references(summary))}."),
        ],
        "The comparison": _comparison(summary),
    }
    if summary.has_model:
        found |= {
            "The cut-off": _cut_off(summary),
            "Lift and calibration": _quality(summary),
            "Segments": _segments(summary),
            "The final model": _final(summary, final, importances),
        }
    found["Seed and versions"] = _versions(summary)
    filled = (Section(title, list(blocks)) for title, blocks in found.items())
    return [section for section in filled if section.blocks]


def _charts(*captioned: tuple[str, Chart]) -> Block:
    return Block("charts", captioned)


def _facts(facts: dict[str, str]) -> Block:
    return Block("facts", facts)


def _data(summary: Summary) -> Iterator[Block]:
    data = summary.result.data
    facts = {"Source": summary.source.name} if summary.source else {}
    facts["Rows"] = f"{data.n_rows:,} used, of {len(data.frame):,}"
    if data.first_test_row is not None:
        facts["Test file"] = f"The last {len(data.frame) - data.first_test_row:,} of those rows"
    facts["Outcome"] = data.outcome + (f"; the event is {data.positive}" if data.positive else "")
    if data.classes:
        counts = zip(data.classes, data.target.counts, strict=True)
        facts["Classes"] = "; ".join(f"{label}: {n:,} ({n / data.n_rows:.1%})" for label, n in counts)
    if data.predictors:
        facts[f"Predictors ({len(data.predictors):,})"] = listed(data.predictors, most=_MOST_NAMES)
    for role in ("group", "time", "weight", "segment", "identifier"):
        if (name := getattr(data.roles, role)) is not None:
            facts[role.capitalize()] = name
    if scores := summary.score_columns:
        facts["Existing scores"] = listed(scores, most=_MOST_NAMES)
    if excluded := [name for name in data.roles.exclude if name not in scores]:
        facts["Left out"] = listed(excluded, most=_MOST_NAMES)
    yield _facts(facts)
    if data.notes:
        yield Block("list", data.notes)


def _checks(summary: Summary) -> Iterator[Block]:
    found = summary.result.findings
    yield Block("findings", found) if found else Block("text", "No check found anything wrong.")
    if clear := passed(summary.result.data, found):
        yield Block("note", f"Passed: {' '.join(clear)}")


def _comparison(summary: Summary) -> Iterator[Block]:
    result, evidence, verdict, level = summary.result, summary.evidence, summary.verdict, summary.level
    if verdict.recommended is not None:
        metric, model = evidence.metric, summary.model
        where = "in each split" if comparison.has_distribution(evidence) else "with its interval"
        charts = [(f"{metric.label} {where}", comparison.distribution_chart(evidence, level))]
        if result.data.kind == "numeric":
            charts.insert(0, (f"{model}: predicted against observed", predictions.fit_chart(result, model)))
        elif result.data.kind == "multiclass":
            charts.insert(0, (f"{model}: confusion matrix", predictions.confusion_chart(result, model)))
        elif not curve_obstacle(result.plan):
            charts.insert(0, ("Held-out ROC curves", comparison.roc_chart(result, level=level)))
        yield _charts(*charts)
        yield Block("note", f"{metric.label}: {metric.explanation}")
        if len(evidence.ranked) > 1:
            differences = comparison.differences_chart(evidence, verdict, level)
            yield _charts(("Paired differences from the best model", differences))
    if result.run_notes:
        yield Block("list", result.run_notes)


def _cut_off(summary: Summary) -> Iterator[Block]:
    if (decision := summary.decision) is None:
        return
    default = "No cut-off was chosen, so this is the default. " * (not summary.cut_off_was_chosen)
    yield Block("text", default + decision.text)
    rows = [
        (label, *decision_tables.figure_and_range(*figures, share=True), note or RATES[str(key)].explanation)
        for key, label, *figures, note in decision.rates[
            ["label", "estimate", "lower", "upper", "note"]
        ].itertuples()
    ]
    yield Block("table", pd.DataFrame(rows, columns=["Figure", "Estimate", "Interval", "Meaning"]))
    yield Block("note", decision.method)
    yield Block("markup", decisions.confusion_html(decision))
    charts = [("Scores of each class", decisions.distributions_chart(decision))]
    if decision.decisions.has_costs:
        charts.append(("Cost of each threshold", decisions.cost_chart(decision)))
    yield _charts(*charts)


def _quality(summary: Summary) -> Iterator[Block]:
    decision = summary.decision
    if decision is None or decision.scored.is_constant:
        return
    scored, prevalence, charts = decision.scored, decision.decisions.prevalence, []
    if not ranking.ranking_obstacle(scored):
        gains = ranking.gains(scored, prevalence, summary.level)
        yield Block("text", gains.text)
        charts.append(("Gains and KS", decisions_quality.gains_chart(scored, gains)))
    if not calibration_obstacle(scored):
        found = calibration(summary.result, scored, prevalence, summary.level)
        yield Block("text", " ".join([found.text, *found.notes]))
        charts.append(("Calibration", decisions_quality.calibration_chart(scored, found)))
    if charts:
        yield _charts(*charts)
    if not ranking.ranking_obstacle(scored):
        yield Block("table", decision_tables.decile_table(gains))


def _segments(summary: Summary) -> Iterator[Block]:
    data = summary.result.data
    if (summary.choices.segment or data.roles.segment) not in segment_columns(data):
        return
    if data.classes and summary.decision is None:
        return
    segments = by_segment(summary.result, summary.choices, summary.level)
    measure = next(iter(segments.figures))
    yield Block("text", " ".join([segments.text(measure), *segments.notes]))
    yield Block("table", decision_tables.segment_table(segments, measure))


def _final(summary: Summary, final: FinalModel | None, importances: Importances | None) -> Iterator[Block]:
    if final is None or final.pipeline is None:
        return
    yield Block("text", " ".join([final.description, summary.expected.text, *final.cautions]))
    if has_coefficients(final.candidate, summary.result.data):
        found = coefficients(final, summary.level)
        yield Block("table", found.as_text().head(_MOST_TERMS))
        cut = f" These are the first {_MOST_TERMS} of {len(found.table):,} terms." * (
            len(found.table) > _MOST_TERMS
        )
        yield Block("note", " ".join(found.notes) + cut)
    if (rules := leaves.leaves(final)) is not None:
        yield Block("table", rules.head(_MOST_TERMS))
        yield Block("note", leaves.NOTE)
    if importances is not None:
        yield _charts(("Permutation importance", importance_chart(summary.result, importances)))
        yield Block("note", importances.note)


def _versions(summary: Summary) -> Iterator[Block]:
    result = summary.result
    facts = {
        "Seed": str(result.plan.seed),
        "Versions": ", ".join(f"{name} {version}" for name, version in libraries_of(result).items()),
    }
    if changed := changed_libraries(result):
        facts["Since the run"] = listed(changed)
    yield _facts(facts)


def opening(summary: Summary) -> dict[str, object]:
    """What stands above the first section."""
    evidence, verdict = summary.evidence, summary.verdict
    return {
        "verdict": verdict,
        "errors": summary.alarms,
        "leaderboard": tables.leaderboard(evidence, verdict, summary.level),
        "expected": summary.expected.text if summary.has_model else None,
        "cut_off": summary.has_model
        and summary.cut_off_was_chosen
        and summary.decision
        and summary.decision.headline,
        "judged": f"Judged by {summary.result.plan.description}. Intervals are by {evidence.method_text}.",
    }
