"""The record of a run: its data, what the checks found, and how to repeat it."""

import pandas as pd

from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.record import paper
from assess_core.data.arguments import COLUMN_ROLES, Roles
from assess_core.data.checks import passed
from assess_core.imported.layout import layout_in_words
from assess_core.inference.tables import tuning_summary
from assess_core.study.provenance import changed_libraries
from assess_core.wording import listed, uncapitalised

_MOST_NAMES = 80


@analysis("The data")
def data(study: Study) -> Blocks:
    table, scores = study.data, study.result.plan.given_columns
    counts = zip(table.classes, table.target.counts, strict=False)
    left_out = (name for name in table.roles.exclude if name not in (*scores, table.outcome))
    as_is = table.roles.as_is
    facts = {
        "Source": study.source and study.source.name,
        "Rows": f"{table.n_rows:,} used, of {len(table.frame):,}",
        "Test file": table.first_test_row
        and f"The last {len(table.frame) - table.first_test_row:,} of those rows",
        "Outcome": table.outcome + (f"; the event is {table.positive}" if table.positive else ""),
        "Classes": "; ".join(f"{label}: {n:,} ({n / table.n_rows:.1%})" for label, n in counts),
        f"Predictors ({len(table.predictors):,})": listed(table.predictors, most=_MOST_NAMES),
        **{role.capitalize(): getattr(table.roles, role) for role in COLUMN_ROLES},
        "Existing scores or predictions": listed(scores, most=_MOST_NAMES),
        "Left out": listed(left_out, most=_MOST_NAMES),
        "Taken as it is, on request": "The whole table"
        if Roles.EVERYTHING in as_is
        else listed(as_is, most=_MOST_NAMES),
    }
    yield Text(f"{table.description}.")
    stated = [(item, value) for item, value in facts.items() if value]
    yield ResultTable("data", "Data", pd.DataFrame(stated, columns=["item", "value"]))
    layouts = study.source.layouts if study.source else {}
    yield from (Text(layout_in_words(*each), "item") for each in layouts.items())
    yield from (Text(each, "item") for each in table.notes)


@analysis("Checks and notes")
def checks(study: Study) -> Blocks:
    result = study.result
    if result.findings:
        findings = pd.DataFrame(map(vars, result.findings))[["severity", "code", "message"]]
        severities = findings["severity"].replace("info", "note").str.capitalize()
        severities = severities.mask(pd.Series(each.is_applied for each in result.findings), "Applied")
        written = pd.DataFrame({"Severity": severities, "Finding": findings["message"]})
        yield ResultTable("findings", "Findings", findings, written)
    else:
        yield Text("No check found anything wrong.")
    yield from (Text(each, "item") for each in result.run_notes)
    if len(result.failures):
        yield ResultTable("failures", "Failures", result.failures)
    if len(tuning := result.tuning()):
        yield ResultTable("tuning", "Tuning", tuning.astype("str"), tuning_summary(tuning))
    sought = (
        each if each[1].isupper() else uncapitalised(each) for each in passed(study.data, result.findings)
    )
    yield note(f"Looked for and not found: {'; '.join(sought)}. The checks can miss things.")


@analysis("Methods and results, for a paper")
def methods(study: Study) -> Blocks:
    yield Text(paper.methods(study))
    yield Text(paper.results(study))
    yield note(f"References: {'; '.join(paper.references(study))}.")
    versions = ", ".join(f"{name} {version}" for name, version in study.libraries.items())
    yield note(f"Seed {study.result.plan.seed}. Versions: {versions}.")
    if changed := changed_libraries(study.result):
        yield note(f"Since the run, {listed(changed)}.")
