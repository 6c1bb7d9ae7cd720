"""What is said of how well the chosen model ranks: gains, lift, precision and recall."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_cut_off
from assess_core.analyses.threshold import ranking
from assess_core.analyses.threshold import ranking_charts as charts
from assess_core.analyses.writing import about_the_event, sentences
from assess_core.wording import figure

_WITHIN_SPLITS = "Rows are ranked within each split, and the splits are then averaged."


def _needs_a_ranking(study: Study) -> str | None:
    return ranking.ranking_obstacle(study.decision.sample)


@analysis("Gains and lift", needs_a_cut_off, _needs_a_ranking)
def gains(study: Study) -> Blocks:
    sample = study.decision.sample
    reached = ranking.gains(sample, study.choices.prevalence, study.level)
    yield Text(sentences(reached.text, about_the_event(study)))
    meaning = "What is reached by working down the list. KS is the widest gap between the two classes."
    yield Figure("gains", "Gains and KS", partial(charts.gains_chart, sample, reached), meaning, "threshold")
    meaning = "How many times more events the top rows hold than a random choice of as many."
    yield Figure("lift", "Lift", partial(charts.lift_chart, sample, reached), meaning, "prevalence")
    yield ResultTable("deciles", "Deciles", reached.deciles, _written_deciles(reached))
    if reached.n_splits > 1:
        yield note(f"{_WITHIN_SPLITS} For KS with its interval, choose that metric in the comparison.")
    yield note("Tied rows are taken in proportion.")


def _written_deciles(reached: ranking.Gains) -> pd.DataFrame:
    deciles, share = reached.deciles, "{:.1%}" if reached.prevalence >= 0.05 else "{:.2%}"
    return pd.DataFrame(
        {
            "Decile": deciles["decile"].astype(str),
            "Event rate": deciles["event_rate"].map(share.format),
            "Lift": [figure(lift, 2) for lift in deciles["lift"]],
            "Events found so far": deciles["gain"].map("{:.1%}".format),
            "Event rate so far": deciles["precision"].map(share.format),
            "Cumulative lift": [
                f"{lift:.2f} ({lower:.2f} to {upper:.2f})" if upper - lower > 1e-6 else f"{lift:.2f}"
                for lift, lower, upper in deciles[["cumulative_lift", "lower", "upper"]].to_numpy()
            ],
        }
    )


@analysis("Precision-recall and hull", needs_a_cut_off, _needs_a_ranking)
def precision_recall(study: Study) -> Blocks:
    sample = study.decision.sample
    reached = ranking.gains(sample, study.choices.prevalence, study.level)
    hull = ranking.hull(study.result, sample.event, tuple(study.shown_models))
    yield Text(
        sentences(
            hull.text,
            "The hull is picked on these rows, so it is slightly optimistic.",
            about_the_event(study),
        )
    )
    meaning = "The share of flags that are right, against the share of events that are found."
    draw = partial(charts.precision_recall_chart, sample, reached)
    yield Figure("precision_recall", "Precision and recall", draw, meaning, "prevalence")
    meaning = "The best that any mix of the models and their thresholds does on these rows."
    draw = partial(charts.hull_chart, study.result, hull)
    yield Figure("roc_hull", "ROC convex hull", draw, meaning, "crossing")
    yield Download("hull", "ROC hull", hull.corners)
    if reached.n_splits > 1:
        yield note(_WITHIN_SPLITS)
    yield note("Guessing has a precision equal to the share of events.")
