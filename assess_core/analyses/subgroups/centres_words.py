"""Whether the model travels: each centre's figures, their average, and what to expect in a new one."""

import math
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.subgroups.centres import FEWEST_FOR_A_NEW_GROUP, Centres, centres, centres_obstacle
from assess_core.analyses.subgroups.charts import forest_chart
from assess_core.analyses.writing import about_the_event, colour_of, metric_cells, sentences, written_parts
from assess_core.metrics.catalogue import METRICS
from assess_core.resampling import LeaveGroupOut
from assess_core.wording import figure_and_range, listed, percent, with_interval

_FEW_GROUPS = 6
_MOSTLY_REAL, _NOTABLE_RATIO = 0.75, 1.25


def _about_the_level(by_centre: Centres) -> str:
    if (
        "observed_expected" not in by_centre.pooled.index
        or by_centre.pooled["i2"]["observed_expected"] < _MOSTLY_REAL
    ):
        return ""
    ratios = by_centre.groups.query("reason == '' or observed_expected_upper < 1")["observed_expected"]
    if ratios.max() < _NOTABLE_RATIO * ratios.min():
        return ""
    return (
        f"Its calibration differs between groups: one had {ratios.min():.2f} times the events that were "
        f"predicted, and another {ratios.max():.2f} times. Recalibrate in each new group."
    )


@analysis("Other centres", needs_a_model, centres_obstacle)
def by_group(study: Study) -> Blocks:
    by_centre, column = centres(study), study.data.roles.group
    groups, pooled = by_centre.groups, by_centre.pooled
    keys = [key for key in groups if key in METRICS and key != "events"][:3]
    yield Text(_headline(study, by_centre, keys[0]), "answer")
    yield Text(_about_the_level(by_centre))
    if len(thin := groups["reason"][groups["reason"] != ""]):
        reasons = listed((f"'{name}' has {reason}" for name, reason in thin.items()), most=5)
        yield Text(f"Shown, but left out of the pooled {METRICS[keys[0]].noun}: {reasons}.", "warning")
    for key in keys[:2]:
        draw = partial(forest_chart, groups, pooled, key, METRICS[key].label, colour_of(study))
        yield Figure(f"forest_{key}", f"{METRICS[key].label} by {column}", draw, lesson="intervals")
    if len(pooled):
        written = {
            "Figure": [METRICS[key].label for key in pooled.index],
            "Pooled": metric_cells(pooled, "estimate", "lower", "upper"),
            "In a new group": [
                figure_and_range(*row)[1] or "–"
                for row in pooled[["estimate", "new_lower", "new_upper"]].to_numpy()
            ],
            "Spread beyond chance (I²)": [percent(round(share, 2)) for share in pooled["i2"]],
        }
        yield ResultTable("pooled", "Pooled over groups", pooled, pd.DataFrame(written))
    else:
        yield Download("pooled", "Pooled over groups", pooled)
    yield ResultTable("groups", "Groups", groups, written_parts(groups, keys))
    is_exact = isinstance(study.result.plan.scheme, LeaveGroupOut) or not study.candidate.is_fitted
    pooling = (
        "Groups are pooled by random effects (REML, with Hartung-Knapp limits). The range for a new group "
        "also allows for the uncertainty about how much groups differ."
    )
    fits = (
        "Each group is judged by the fits that held it out; the scheme 'Leave one group out' fits on all "
        "the others."
    )
    yield note(sentences(pooling, not is_exact and fits, about_the_event(study, *keys)))


def _headline(study: Study, by_centre: Centres, key: str) -> str:
    column, noun = study.data.roles.group, METRICS[key].noun
    if key not in by_centre.pooled.index:
        return f"Fewer than two groups of '{column}' have enough rows for a figure, so nothing is pooled."
    row = by_centre.pooled.loc[[key]].iloc[0]
    n_groups = int(row["groups"])
    average = (
        f"Over {n_groups} groups, it averages "
        f"{with_interval(*row[['estimate', 'lower', 'upper']], level=study.level)}."
    )
    if math.isnan(row["new_lower"]):
        return (
            f"It takes {FEWEST_FOR_A_NEW_GROUP} groups to say what {noun} to expect in a new "
            f"'{column}'. {average}"
        )
    span = figure_and_range(*row[["estimate", "new_lower", "new_upper"]])[1]
    few = " With so few groups, that range is rough." if n_groups < _FEW_GROUPS else ""
    return f"In a new '{column}', expect the {noun} of {study.model} to be from {span}. {average}{few}"
