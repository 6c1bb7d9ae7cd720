"""The report: one HTML file that opens offline and prints well."""

import datetime
import json
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import jinja2
from plotly.offline import get_plotlyjs

from assess_core.assessment import Assessment
from assess_core.deliver.coefficients import has_coefficients
from assess_core.deliver.final import FinalModel, fit_final
from assess_core.deliver.importance import Importances
from assess_core.deliver.provenance import Source
from assess_core.deliver.report.sections import opening, sections
from assess_core.deliver.summary import Summary
from assess_core.errors import InputError
from assess_core.figures.style import Chart
from assess_core.files import Place, writing
from assess_core.models.candidates import Model


def write_report(
    result: Assessment,
    path: Place,
    *,
    decisions: Mapping[str, Any] | None = None,
    source: Source | str | None = None,
    **judging: Any,
) -> None:
    """`judging` takes the arguments of `Assessment.verdict`: metric, negligible, level and so on."""
    summary = Summary.of(result, decisions, source=source, **judging)
    final = None
    if summary.has_model and _can_be_written_out(summary):
        with suppress(InputError):  # The checks already say why a model cannot be fitted to all rows.
            final = fit_final(result, summary.model)
    html = report_html(summary, final)
    with writing(path) as file:
        file.write(html.encode())


def report_html(
    summary: Summary, final: FinalModel | None = None, importances: Importances | None = None
) -> str:
    """Nothing is fitted here: the final model has a section only if it is given."""
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["figure"] = _figure
    today = datetime.date.today()
    return environment.get_template("report.html.jinja").render(
        subject=summary.source.name if summary.source else summary.result.data.outcome,
        description=summary.result.data.description,
        date=f"{today.day} {today:%B %Y}",
        sections=sections(summary, final, importances),
        plotly=get_plotlyjs(),
        **opening(summary),
    )


def _can_be_written_out(summary: Summary) -> bool:
    model = summary.candidate
    return has_coefficients(model, summary.result.data) or (isinstance(model, Model) and model.key == "tree")


def _figure(chart: Chart) -> Any:
    return json.loads(chart.figure.to_json())
