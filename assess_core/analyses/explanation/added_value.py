"""What some columns add to a model, by fitting it with and without them."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_model, needs_a_refit, needs_predictors
from assess_core.analyses.prevalence import table_share
from assess_core.analyses.writing import cells
from assess_core.assessment import Assessment, carry_out
from assess_core.data.arguments import names
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.models.candidates import Model
from assess_core.models.resolving import resolve
from assess_core.wording import percent, quoted, with_interval

WITH, WITHOUT = "the model with them", "the model without them"
_PLAIN = "the plain model with them", "the plain model without them"


@analysis("Added value", needs_a_model, needs_a_refit, needs_predictors, on_request=True)
def added_value(study: Study, *, columns: Sequence[str] | str = ()) -> Blocks:
    if not (block := names(columns)):
        raise InputError("Name the columns whose added value is wanted, as in columns=['age'].")
    result, (large, small) = with_and_without(study.result, study.model, block, runtime=study.runtime)
    is_risk = study.makes_calls and study.cut_off_was_chosen and 0 < study.decision.threshold < 1
    risk = study.decision.threshold if is_risk else None
    held_out = result.added_value(WITH, WITHOUT, threshold=risk, level=study.level)
    test, table = result.added_value(large, small, level=study.level), held_out.changes
    first = table.iloc[0]
    metric = METRICS[str(first.name)]
    is_better = min(metric.sign * first["lower"], metric.sign * first["upper"]) > 0
    adds = (
        "adds information"
        if is_better or test.p_value < 1 - study.level
        else "is not shown to add information"
    )
    change = with_interval(*first[["change", "lower", "upper"]], level=study.level)
    subject = quoted(block) if len(block) == 1 else f"The block of {quoted(block, most=4)}"
    yield Text(
        f"{subject} {adds}. It changes the held-out {metric.noun} of {study.model} by {change}.", "answer"
    )
    plain = (
        ""
        if large == WITH or test.reason
        else f" That is for the unpenalised {study.data.target.plain_model} model."
    )
    yield Text(test.text + plain)
    written = {
        "Figure": [METRICS[key].label for key in table.index],
        "Without": [f"{value:.4g}" for value in table["small"]],
        "With": [f"{value:.4g}" for value in table["large"]],
        "Change": cells(table, "change", "lower", "upper"),
    }
    yield ResultTable("changes", "Added value", table, pd.DataFrame(written))
    yield Download(
        "test",
        "Likelihood-ratio test",
        pd.DataFrame([{key: getattr(test, key) for key in ("statistic", "df", "p_value", "reason")}]),
    )
    where = (
        ""
        if "net_benefit" not in table.index
        else f" Net benefit is at a risk of {percent(risk or table_share(study.sample))}."
    )
    roles = "The test says whether there is any gain, and has more power; the changes say how large it is."
    yield note(f"{'The changes are measured on held-out rows.' if test.reason else roles}{where}")


@remembered(2)
def with_and_without(
    result: Assessment, name: str, block: tuple[str, ...], *, runtime: Runtime | None = None
) -> tuple[Assessment, tuple[str, str]]:
    """On the run's own splits. Also names the pair that has a likelihood: the model, or else a plain one."""
    data, model = result.data, result.runs[name].candidate
    assert isinstance(model, Model)
    data.require(block)
    fewer = [column for column in model.columns or () if column not in block]

    def pair(of: Model, names: tuple[str, str]) -> list[Model]:
        small = replace(of, name=names[1], columns=fewer) if fewer else Model("baseline", name=names[1])
        return [replace(of, name=names[0], columns=[*fewer, *block]), small]

    models = pair(model, (WITH, WITHOUT))
    if not model.maximises_likelihood:
        models += pair(Model(data.target.plain_model), _PLAIN)
    both = carry_out(replace(result.plan, candidates=resolve(models, data)), runtime)
    return both, (models[-2].name, models[-1].name)
