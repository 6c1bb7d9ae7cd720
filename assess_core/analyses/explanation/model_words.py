"""The model that is handed over, and what drives it."""

from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.explanation import leaves
from assess_core.analyses.explanation.coefficients import coefficients as coefficients_of
from assess_core.analyses.explanation.coefficients import has_coefficients
from assess_core.analyses.obstacles import needs_a_refit
from assess_core.analyses.points.words import card_blocks


@analysis("The final model", needs_a_refit, refits=True)
def final_model(study: Study) -> Blocks:
    final = study.final
    yield Text(final.description)
    for caution in final.cautions:
        yield Text(caution.message, "note" if caution.severity == "info" else "warning")
    if (rules := leaves.leaves(final)) is not None:
        yield ResultTable("rules", "Rules", rules, rules)
        yield note(leaves.NOTE)
    if study.candidate.traits.has_points:
        yield from card_blocks(study)


def _needs_a_line(study: Study) -> str | None:
    return (
        None
        if has_coefficients(study.candidate)
        else f"{study.model} is not linear, so it has no coefficients."
    )


@analysis("Coefficients", needs_a_refit, _needs_a_line, refits=True)
def coefficients(study: Study) -> Blocks:
    terms = coefficients_of(study.final, study.level)
    yield note(terms.meaning)
    yield ResultTable("coefficients", "Coefficients", terms.table, terms.as_text())
    yield note(terms.about_intervals)
