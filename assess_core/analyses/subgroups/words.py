"""What is said of segments, of those that a search finds weak, and of the gaps between groups."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_cut_off, needs_a_model
from assess_core.analyses.subgroups import charts
from assess_core.analyses.subgroups import weak_segments as search
from assess_core.analyses.subgroups.gaps import MEASURES, gaps_between
from assess_core.analyses.subgroups.segments import by_segment
from assess_core.analyses.writing import about_the_event, cells, colour_of, sentences
from assess_core.errors import InputError
from assess_core.metrics.catalogue import METRICS
from assess_core.wording import figure_and_range, percent, quoted, three_digits, unknown

_NO_COLUMN = "The table has no other column by which to divide the rows."
_CHARTED = ("selection_rate", "false_negative_rate", "false_positive_rate", "calibration", "mae", "bias")

_HOW_TO_READ = {
    "auc": "A segment's AUC compares only its own rows, so it tends to fall below that of all rows when the "
    "column itself predicts the outcome.",
    "sensitivity": "All segments share one threshold.",
    "bias": "The mean error is predicted minus observed.",
    "observed_expected": "The O/E ratio is above 1 where a segment's predictions are too low.",
    "deviance": "A segment with a higher rate tends to have a higher deviance, however good the model.",
}


def _needs_a_column(study: Study) -> str | None:
    return None if study.choices.segment else _NO_COLUMN


def _needs_columns(study: Study) -> str | None:
    return None if study.segment_columns else _NO_COLUMN


def _needs_columns_to_search(study: Study) -> str | None:
    return None if study.unasked_columns else _NO_COLUMN


def _needs_two_halves(study: Study) -> str | None:
    if study.sample.n_rows >= search.FEWEST_ROWS and study.sample.n_units > 3:
        return None
    return (
        f"It takes {search.FEWEST_ROWS} tested rows, in four groups or more, to find a weak segment and "
        "confirm it."
    )


@analysis("Weak segments", needs_a_model, _needs_columns_to_search, _needs_two_halves)
def weak_segments(study: Study) -> Blocks:
    weak = search.weak_segments(study.sample, tuple(study.unasked_columns), study.level)
    table = weak[weak["confirmed"].astype(bool)].drop(columns="confirmed")
    loss = search.loss_of(study.sample)
    if table.empty:
        yield Text(f"No segment is confirmed in which {study.model} does worse than elsewhere.", "answer")
    else:
        first = table.iloc[0]
        usual = "that of the rest" if loss.key == "mae" else "what is usual for such predictions"
        size = "far higher than" if pd.isna(first["ratio"]) else f"{first['ratio']:.1f} times"
        yield Text(
            f"{study.model} does worse where {first.name} ({percent(first['share'])} of {study.cases}): "
            f"its error there is {size} "
            f"{usual}.",
            "answer",
        )
        yield Figure(
            "weak_segments",
            "Error in each weak segment",
            partial(charts.weak_chart, table, colour_of(study), loss.label),
        )
    written = {
        "Segment": list(table.index),
        "Rows": [
            f"{rows:,} ({percent(share)})" for rows, share in zip(table["rows"], table["share"], strict=True)
        ],
        loss.label: cells(table, "error", "lower", "upper"),
        "Expected": [three_digits(value) for value in table["expected"]],
    }
    yield (ResultTable if len(table) else Download)("segments", "Weak segments", table, pd.DataFrame(written))
    dropped = f" {len(weak) - len(table)} that looked weak did not hold up." if len(weak) > len(table) else ""
    yield note(
        f"Half of the held-out rows ({search.MOST_SEARCHED:,} at most) were searched for segments of one or "
        f"two conditions. The errors come from the other half, which the search never saw.{dropped}"
    )


@analysis("Gaps between groups", needs_a_model, _needs_columns, on_request=True)
def gaps(study: Study, *, column: str | None = None) -> Blocks:
    if (column := column or study.choices.segment) is None:
        raise InputError("Name the column whose groups are to be compared.")
    between, is_share = gaps_between(study, column), not needs_a_cut_off(study)
    table, write = between.table, percent if is_share else three_digits
    if (widest := between.widest) is None:
        yield Text(f"No gap between the groups of '{column}' is clearly beyond chance.", "answer")
    else:
        higher, lower = (f"{write(value)} for '{group}'" for group, value in widest.figures.items())
        yield Text(
            f"By '{column}', the widest clear gap is in the {_noun(widest.measure)}: {higher}, against "
            f"{lower}.",
            "answer",
        )
    yield Text(
        "These are gaps, not a ruling on fairness: which of them matter depends on the use and the law."
    )
    parts = {str(key): part for key, part in table.groupby("measure", sort=False)}
    for key in (key for key in _CHARTED if key in parts):
        yield Figure(
            f"gap_{key}",
            f"{MEASURES[key]} by {column}",
            partial(charts.gaps_chart, parts[key], MEASURES[key], colour_of(study), is_share),
        )
    for name, title, heading, columns in (
        ("groups", "Figures by group", f"Each group of '{column}'", ["estimate", "lower", "upper"]),
        (
            "gaps",
            "Gaps",
            f"Gap from the largest group, '{between.reference}'",
            ["gap", "gap_lower", "gap_upper"],
        ),
    ):
        written = {
            "Group": list(between.sizes.index),
            "Rows": [f"{rows:,}" for rows in between.sizes["rows"]],
        }
        written |= {MEASURES[key]: cells(part, *columns, share=is_share) for key, part in parts.items()}
        numbers = table[["measure", "group", *columns]]
        yield ResultTable(name, title, numbers, pd.DataFrame(written), heading)
    thin = between.sizes.index[between.sizes["thin"]]
    said = [
        "All groups share the study's cut-off; the selection rate is the share that is flagged."
        if is_share
        else "",
        "Every pair of groups is compared, and a gap is called clear only after allowing for their number.",
        f"With so few rows{' of one class' if is_share else ''}, the errors of {quoted(thin)} are uncertain."
        if len(thin)
        else "",
        about_the_event(study),
    ]
    yield note(sentences(*said))


def _noun(key: str) -> str:
    return "predicted minus the observed risk" if key == "calibration" else MEASURES[key].lower()


@analysis("Segments", needs_a_model, _needs_a_column)
def segments(study: Study, *, measure: str | None = None) -> Blocks:
    parts = by_segment(study.measures, str(study.choices.segment), *filter(None, [measure]))
    measure = measure or next(iter(parts.figures))
    if measure not in parts.figures:
        raise InputError(unknown("measure", measure, parts.figures))
    yield Text(sentences(parts.text(measure), about_the_event(study, *parts.figures)))
    draw = partial(charts.segments_chart, study.result, parts, measure)
    yield Figure("segments", f"{METRICS[measure].label} by {parts.column}", draw, lesson="intervals")
    columns = {
        "Segment": list(parts.sizes.index),
        "Rows": [
            f"{rows:,} (thin)" if thin else f"{rows:,}" for rows, thin in parts.sizes.itertuples(index=False)
        ],
    }
    for key, table in parts.figures.items():
        # Only one measure's intervals fit a page.
        texts = (figure_and_range(*row, share=METRICS[key].is_share) for row in table.to_numpy())
        columns[METRICS[key].label] = [
            f"{value} ({span})" if span and key == measure else value for value, span in texts
        ]
    yield ResultTable("segments", "Segments", parts.table, pd.DataFrame(columns))
    yield note(sentences(*(_HOW_TO_READ.get(key) for key in parts.figures), *parts.notes))
