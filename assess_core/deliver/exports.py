"""A result's tables and held-out predictions, as CSV files and as a workbook."""

import io
import zipfile
from collections.abc import Mapping

import numpy as np
import pandas as pd

from assess_core.assessment import Assessment
from assess_core.decisions.ranking import gains, ranking_obstacle
from assess_core.deliver.coefficients import Coefficients
from assess_core.deliver.summary import Summary
from assess_core.tables.export import csv_bytes


def result_tables(summary: Summary, coefficients: Coefficients | None = None) -> dict[str, pd.DataFrame]:
    """By title, with unrounded figures."""
    result, evidence = summary.result, summary.evidence
    about = {
        "Verdict": summary.verdict.text,
        **({"Beware": " ".join(summary.alarms)} if summary.alarms else {}),
        "Data": result.data.description,
        "Judged by": result.plan.description,
        "Metric": evidence.metric.label,
        "Intervals": f"{summary.level * 100:g}%, by {evidence.method_text}",
        "Seed": str(result.plan.seed),
    }
    tables = {
        "Summary": evidence.summary(summary.level),
        "Differences": evidence.differences(summary.level),
        "Each split": evidence.per_split(),
        "Tuning": result.tuning().astype("str"),
        "Failures": result.failures,
    }
    if summary.has_model:
        about["Expected"] = summary.expected.text
        if decision := summary.decision:
            about["Cut-off"] = decision.text
            tables |= {
                "Cut-off rates": decision.rates.reset_index(drop=True),
                "Confusion": decision.confusion,
            }
            if not (decision.scored.is_constant or ranking_obstacle(decision.scored)):
                found = gains(decision.scored, decision.decisions.prevalence, summary.level)
                tables["Deciles"] = found.deciles
    if coefficients is not None:
        tables["Coefficients"] = coefficients.table
    filled = {title: table for title, table in tables.items() if len(table)}
    return {"About": pd.DataFrame(about.items(), columns=["item", "text"]), **filled}


def held_out_table(result: Assessment) -> pd.DataFrame:
    """A row for each time that a row was tested, and a column for each model (and class).

    `row` counts the table's rows from 1, as a person does.
    """
    data, parts = result.data, []
    for name in result.names:
        table = result.held_out_predictions(name)
        labels = [name] if data.kind != "multiclass" else [f"{name}: {label}" for label in table.columns[3:]]
        parts.append(table.iloc[:, 3:].set_axis(labels, axis=1))
    first = [table["split"], table["row"] + 1]
    if data.roles.identifier is not None:
        first.append(data.frame[data.roles.identifier].iloc[np.asarray(table["row"])].reset_index(drop=True))
    return pd.concat([*first, table["observed"], *parts], axis=1)


def csv_zip_bytes(tables: Mapping[str, pd.DataFrame]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for title, table in tables.items():
            archive.writestr(f"{title.lower().replace(' ', '_')}.csv", csv_bytes(table))
    return content.getvalue()
