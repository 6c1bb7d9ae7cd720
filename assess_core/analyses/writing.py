"""Figures with their intervals, as several analyses write them."""

from collections.abc import Iterable

import pandas as pd

from assess_core.analyses.blocks import Blocks, Study, Text
from assess_core.analyses.measures import with_limits
from assess_core.charts.style import line_styles
from assess_core.data.checks.finding import Finding
from assess_core.metrics.catalogue import METRICS
from assess_core.wording import figure, figure_and_range, listed, quoted

EXPLAINED_COLUMNS = ["Figure", "Estimate", "Interval", "Meaning"]


def colour_of(study: Study) -> str:
    return line_styles(study.result.names)[study.model].colour


def cell(estimate: float, lower: float, upper: float, *, share: bool = False) -> str:
    value, span = figure_and_range(estimate, lower, upper, share=share)
    return f"{value} ({span})" if span else "–" if value == "undefined" else value


def cells(table: pd.DataFrame, *columns: str, share: bool = False) -> list[str]:
    """A cell for each row, from the columns that hold a figure and its limits."""
    return [cell(*row, share=share) for row in table[list(columns)].to_numpy()]


def metric_cells(table: pd.DataFrame, *columns: str) -> list[str]:
    """For a table with a row for each metric."""
    rows = table[list(columns)].itertuples()
    return [cell(*figures, share=METRICS[key].is_share) for key, *figures in rows]


def written_metrics(table: pd.DataFrame) -> pd.DataFrame:
    """For what `Measures.table` gives."""
    rows = [
        (label, *figure_and_range(*figures), METRICS[key].explanation)
        for key, label, *figures in table.itertuples()
    ]
    return pd.DataFrame(rows, columns=EXPLAINED_COLUMNS)


def written_parts(table: pd.DataFrame, keys: Iterable[str]) -> pd.DataFrame:
    """For a table with a row for each group or period, and three columns for each metric."""
    written = {str(table.index.name).capitalize(): list(table.index)}
    written |= {
        name.capitalize(): [figure(n, 0) for n in table[name]] for name in ("rows", "events") if name in table
    }
    for key in keys:
        written[METRICS[key].label] = cells(table, *with_limits(key), share=METRICS[key].is_share)
    return pd.DataFrame(written | ({"Too few": list(table["reason"])} if table["reason"].any() else {}))


def about_the_event(study: Study, *keys: str) -> str:
    """Of several classes, says that the figures, or those of some `keys`, are about only one."""
    if (event := study.choices.event) is None:
        return ""
    costs = ", without the cost matrix" if study.given.costs else ""
    of_the_event = [METRICS[key].noun for key in keys if study.measures.about(key)]
    which = f"figures for {listed(of_the_event)}" if keys else "figures"
    whose = study.data.target.event_words(f"'{event}'")
    return f"The {which} are for {whose}{costs}." if of_the_event or not keys else ""


def sentences(*said: object) -> str:
    """Those that are not empty, as a paragraph."""
    return " ".join(str(each) for each in said if each)


def without_notes_on(columns: Iterable[str], reading_notes: Iterable[str]) -> list[str]:
    """A note on how one column was read may quote its cells."""
    openings = [f"In {quoted([name])}, " for name in columns]
    return [each for each in reading_notes if not any(opening in each for opening in openings)]


def finding_blocks(findings: Iterable[Finding]) -> Blocks:
    for finding in findings:
        yield Text(finding.message, "note" if finding.severity == "info" else finding.severity)
