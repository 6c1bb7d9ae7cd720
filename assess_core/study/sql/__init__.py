"""A study's model as one SELECT, made from the same preparation as a scored file."""

from collections.abc import Iterable

from assess_core.analyses.blocks import Study
from assess_core.data.arguments import names
from assess_core.errors import InputError
from assess_core.study.scoring.own_cells import named_apart
from assess_core.study.sql import models
from assess_core.study.sql.columns import cleaned_columns
from assess_core.study.sql.outputs import outputs_of
from assess_core.study.sql.query import DIALECTS, NotWritable, Query
from assess_core.wording import three_digits, unknown

__all__ = ["DIALECTS", "sql_obstacle", "sql_of"]


def sql_obstacle(study: Study) -> str | None:
    """As far as it shows without a fit."""
    reason = models.obstacle(study.candidate, study.data)
    return reason and _refusal(study, reason)


def sql_of(study: Study, dialect: str, table: str, keep: Iterable[str] | None) -> str:
    if dialect not in DIALECTS:
        raise InputError(unknown("dialect", dialect, DIALECTS))
    if not isinstance(table, str) or not all(table.split(".")):
        raise InputError(f"The table needs a name, such as 'cases' or 'sales.cases', not {table!r}.")
    if reason := sql_obstacle(study):
        raise InputError(reason)
    try:
        return _written(study, dialect, table, keep)
    except NotWritable as reason:
        raise InputError(_refusal(study, str(reason))) from None


def _written(study: Study, dialect: str, table: str, keep: Iterable[str] | None) -> str:
    final, data = study.final, study.data
    preparation = final.preparation()
    usual = data.identifiers or [recipe.source for recipe in preparation.recipes]
    query = Query(DIALECTS[dialect], table, names(usual if keep is None else keep))
    columns = cleaned_columns(query, preparation, data)
    translation = models.Translation(query, final, columns)
    predictions = query.numbered_stage("predictions", "prediction", translation.predictions())
    outputs = outputs_of(query, study, predictions, columns.get(data.roles.exposure or ""))
    if translation.points:
        outputs["points"] = f"CAST({translation.points} AS INTEGER)"
    remarks = [f"Predicts {data.outcome} with {study.model}, for {query.dialect.label}.", final.description]
    # To most databases, names that differ only in case are the same.
    return query.select(named_apart(outputs, query.kept, key=str.casefold), remarks)


def _refusal(study: Study, reason: str) -> str:
    evidence, runs = study.evidence, study.result.runs
    others = (name for name in evidence.contenders if name != study.model)
    advice = "Add a linear or additive model, a tree or LightGBM to the run, on columns without text."
    if best := next((name for name in others if not models.obstacle(runs[name].candidate, study.data)), None):
        ours, theirs = (evidence.estimates[name].value for name in (study.model, best))
        figures = f"{evidence.metric.noun} is {three_digits(theirs)} against {three_digits(ours)}"
        advice = f"The best model that can be is {best}, whose {figures}."
    return f"{study.model} cannot be written in SQL: it {reason}. {advice}"
