"""The model that is handed over, and what drives it."""

from functools import partial

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Text, analysis, note
from assess_core.decisions.scored import ALL_FAILED
from assess_core.deliver import leaves
from assess_core.deliver.coefficients import coefficients, has_coefficients
from assess_core.deliver.importance import importance_chart, importances
from assess_core.deliver.summary import Summary


def needs_a_refit(study: Summary) -> str | None:
    return study.candidate.refit_obstacle if study.has_model else ALL_FAILED


def needs_predictors(study: Summary) -> str | None:
    has_predictors = study.candidate.is_fitted and study.candidate.columns
    return None if has_predictors else f"{study.model} is not fitted to any predictors, so none can matter."


@analysis("The final model", needs_a_refit, refits=True)
def final_model(study: Summary) -> Blocks:
    final = study.final
    yield Text(final.description)
    yield from (Text(caution, "warning") for caution in final.cautions)
    if has_coefficients(final.candidate, study.data):
        terms = coefficients(final, study.level)
        yield ResultTable("coefficients", "Coefficients", terms.table, terms.as_text())
        yield note(" ".join(terms.notes))
    if (rules := leaves.leaves(final)) is not None:
        yield ResultTable("rules", "Rules", rules, rules)
        yield note(leaves.NOTE)


@analysis("Which predictors matter", needs_a_refit, needs_predictors, on_request=True)
def importance(study: Summary) -> Blocks:
    losses = importances(study.result, study.model, study.evidence.metric, runtime=study.runtime)
    yield Text(losses.note)
    draw = partial(importance_chart, study.result, losses)
    yield Figure("permutation_importance", "Permutation importance", draw)
    yield Download("importance", "Importance", losses.table)
