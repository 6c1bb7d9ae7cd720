"""How far apart a model sets the low and the high rates, and where two models differ."""

from collections.abc import Mapping
from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.calibration.faults import faults_text
from assess_core.analyses.lift import charts
from assess_core.analyses.lift.bands import amount_of, double_lift_table, lift_table, lorenz_curve
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.subject import chosen_model
from assess_core.analyses.writing import cell, cells, sentences, written_metrics
from assess_core.errors import InputError
from assess_core.outcomes import Prediction
from assess_core.wording import percent, three_digits

_FIGURES = ("gini", "observed_expected", "calibration_slope")


def lift_sentence(study: Study) -> str:
    observed = lift_table(study.sample, study.level)["observed"]
    outcome = amount_of(study.sample)
    if len(observed) == 1:
        return f"{study.model} gives all {study.cases} one rate, so it does not sort them."
    return (
        f"Among the {study.cases} that {study.model} puts in the lowest of {len(observed)} bands, "
        f"{outcome.name} came to {three_digits(observed.iloc[0])} {outcome.per}. In the highest band it was "
        f"{three_digits(observed.iloc[-1])}."
    )


def lift_figure(study: Study, name: str, height: int = 400) -> Figure:
    table, x = lift_table(study.sample, study.level), "Band, from the lowest predicted rate"
    draw = partial(charts.bands_chart, study.result, table, {"predicted": study.model}, x, height)
    meaning = (
        f"Ties aside, each band holds an equal share of the {amount_of(study.sample).exposure or 'rows'}."
    )
    return Figure(name, "Lift", draw, meaning)


def lorenz_figure(study: Study, models: list[str]) -> Figure:
    meaning = "The further a curve sags below the diagonal, the better the model sorts the rows."
    title = "Lorenz curves" if len(models) > 1 else "Lorenz curve"
    return Figure("lorenz", title, partial(charts.lorenz_chart, study.result, models), meaning)


@analysis("Lift and the Lorenz curve", needs_a_model, needs=Prediction.RATE)
def lift(study: Study) -> Blocks:
    faults, table = faults_text(study.measures), lift_table(study.sample, study.level)
    yield Text(lift_sentence(study), "answer")
    yield Text(f"Its {faults}." if faults else "Its predictions are not shown to be off by enough to matter.")
    yield lift_figure(study, "lift")
    if study.result.plan.splits.traits.has_curves:
        yield lorenz_figure(study, [study.model])
        yield Download("lorenz", "Lorenz curve", lorenz_curve(study.result.runs[study.model].held_out))
    figures = study.measures.table(_FIGURES)
    yield ResultTable("figures", "Gini and calibration", figures, written_metrics(figures))
    yield ResultTable("bands", "Lift by band", table, _written(table, {"predicted": "Predicted"}))


def rival_of(study: Study) -> str | None:
    """The best of the other models."""
    return next((name for name in study.evidence.contenders if name != study.model), None)


def _needs_a_rival(study: Study) -> str | None:
    return None if rival_of(study) else "This needs two models besides the baseline. Add one."


@analysis("Double lift", needs_a_model, _needs_a_rival, needs=Prediction.RATE)
def double_lift(study: Study, *, other: str | None = None) -> Blocks:
    if (other := chosen_model(study.result, other or rival_of(study))) == study.model:
        raise InputError(f"Name a model other than {study.model} to set against it.")
    table = double_lift_table(study.sample, study.of_model(other).sample, study.level)
    models = {"predicted": study.model, "other": other}
    if len(table) == 1:
        yield Text(f"The predictions of {study.model} and {other} are in one ratio for all {study.cases}.")
    else:
        ends = (
            _at_an_end(table.iloc[place], side, models) for place, side in ((0, "lowest"), (-1, "highest"))
        )
        yield Text(sentences(*ends))
    x = "Band, by the ratio of the two predictions"
    meaning = "The two models differ most in the outer bands. The better one follows the bars there."
    draw = partial(charts.bands_chart, study.result, table, models, x)
    yield Figure("double_lift", f"Double lift: {study.model} against {other}", draw, meaning)
    yield ResultTable("double_lift", "Double lift", table, _written(table, models))
    yield note("Ties aside, the bands hold equal shares of the exposure. All predictions are held out.")


def _at_an_end(band: "pd.Series", side: str, models: Mapping[str, str]) -> str:
    own, other = (f"{three_digits(band[column])} by {name}" for column, name in models.items())
    return (
        f"Where {models['predicted']} predicts {side} relative to {models['other']}, the observed rate "
        f"is {cell(*band[['observed', 'lower', 'upper']])}, against {own} and {other}."
    )


def _written(table: pd.DataFrame, headings: Mapping[str, str]) -> pd.DataFrame:
    written = {"Band": table.index.astype(str), "Share of the exposure": table["exposure"].map(percent)}
    written |= {f"{heading} rate": table[column].map(three_digits) for column, heading in headings.items()}
    observed = cells(table, "observed", "lower", "upper")
    return pd.DataFrame(written | {"Observed rate": observed})
