"""What is said of how much a model changes when it is refitted on resamples."""

from collections.abc import Callable
from functools import partial
from numbers import Integral

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, Study, Text, analysis, note
from assess_core.analyses.complexity import stability_charts as charts
from assess_core.analyses.complexity.stability import refits, usual_resamples
from assess_core.analyses.obstacles import needs_a_cut_off, needs_a_model, needs_a_refit, needs_predictors
from assess_core.analyses.writing import about_the_event, colour_of, sentences
from assess_core.errors import InputError
from assess_core.wording import counted, exact, listed, percent, three_digits

_MOST_RESAMPLES = 2000
_MANY_FLIPS = 0.1
_LARGE = 2
"""In standard deviations between rows. With a 95% range this wide, refits vary half as much as rows do."""


def _in_points(share: float) -> str:
    return f"{exact(float(f'{100 * share:.2g}'))} percentage points"


def _what_it_means(rows: pd.DataFrame, flips: float, write: Callable[[float], str]) -> str:
    """Variation from refitting is large or small only beside the differences between rows."""
    if rows["prediction"].nunique() == 1:
        return "The model gives every row the same prediction, so it does not tell them apart."
    width = (rows["upper"] - rows["lower"]).mean()
    spread = rows["prediction"].std(ddof=0)
    figures = (
        f"A row's predictions span {write(width)} on average, against a standard deviation of "
        f"{write(spread)} between rows."
    )
    if width >= _LARGE * spread:
        return f"{figures} So how one row compares with another owes much to chance. More rows would help."
    if width >= spread:
        return f"{figures} So rows with similar predictions could change places in another sample."
    if flips >= _MANY_FLIPS:
        return f"{figures} So the predictions are steady, but many lie near the cut-off."
    return f"{figures} So the variation from refitting is small."


@analysis("Stability", needs_a_model, needs_a_refit, needs_predictors, on_request=True)
def stability(study: Study, *, n_resamples: int | None = None) -> Blocks:
    if n_resamples is None:
        n_resamples = usual_resamples(study.result, study.model)
    if not (isinstance(n_resamples, Integral) and 2 <= n_resamples <= _MOST_RESAMPLES):
        raise InputError(
            f"n_resamples must be a whole number from 2 to {_MOST_RESAMPLES:,}, not {n_resamples!r}."
        )
    found = refits(study.final, n_resamples, runtime=study.runtime)
    data = study.data
    colour = colour_of(study)
    has_calls = not needs_a_cut_off(study)
    scale = study.decision.corrected if has_calls else np.asarray
    original = scale(found.original)
    values = np.array([scale(each) for each in found.values])
    # Weibull's positions hold their share of further refits, however few there are.
    lower, upper = np.quantile(
        values, [0.5 - study.level / 2, 0.5 + study.level / 2], axis=0, method="weibull"
    )
    rows = pd.DataFrame(
        {"prediction": original, "lower": lower, "upper": upper}, pd.Index(found.rows + 1, name="row")
    )
    is_risk = study.sample.is_probability
    write = _in_points if is_risk else three_digits
    moves = write(float(np.abs(values - original).mean()))
    text, flips = f"Refitted on other samples, {study.model} moves a typical prediction by {moves}", 0.0
    if has_calls:
        calls = study.decision.call(found.original)
        rows["flips"] = np.mean([study.decision.call(each) != calls for each in found.values], axis=0)
        flips = rows["flips"].mean()
        text += f", and changes {percent(flips)} of its calls"
    yield Text(f"{text}.", "answer")
    yield Text(_what_it_means(rows, flips, write))
    outcome = None if is_risk else "score" if has_calls else data.target.rate_name
    meaning = f"Each row has two points, between which lie {study.level * 100:g}% of its predictions."
    yield Figure(
        "instability", "Each row's range", partial(charts.instability_chart, rows, colour, outcome), meaning
    )
    if is_risk:
        yield Figure("flips", "How often each call flips", partial(charts.flips_chart, rows, colour))
    yield Download("rows", "Stability of each row", rows)
    if found.chosen is not None:
        chosen = found.chosen.rename_axis("predictor").to_frame("share")
        unsure = int(found.chosen.between(0.2, 0.8).sum())
        yield Text(
            f"Of {counted(len(chosen), 'predictor')}, {counted(unsure, 'is', 'are')} chosen in only 20% to "
            "80% of the refits."
        )
        yield Figure(
            "chosen", "How often each predictor is chosen", partial(charts.chosen_chart, chosen, colour)
        )
        yield Download("chosen", "Predictors chosen", chosen)
    tuned = listed(
        f"{setting} in {percent(count / len(values))}" for setting, count in found.tuned.most_common(4)
    )
    said = [
        f"From {len(values):,} bootstrap refits, with any tuning and selection repeated in each, on "
        f"{counted(len(rows), 'row')}.",
        f"{n_resamples - len(values):,} more failed." if len(values) < n_resamples else "",
        f"Tuning chose {tuned}." if tuned else "",
        "This model does not choose among its predictors." if found.chosen is None else "",
        about_the_event(study),
    ]
    yield note(sentences(*said))
