"""A family of models from simple to complex. The Complexity page shows the same blocks without a study."""

import math
from contextlib import suppress
from functools import partial
from typing import Any

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.complexity import charts, learning
from assess_core.analyses.complexity.bias_variance import BiasVariance
from assess_core.analyses.complexity.criteria import why_they_differ
from assess_core.analyses.complexity.curve import ComplexityCurve, Measured, run_sweep
from assess_core.analyses.complexity.sweep import Wanted
from assess_core.analyses.complexity.vc_dimension import measuring_obstacle
from assess_core.assessment import Assessment
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.wording import decimals_for, figure, listed, p_value_text, percent


def _needs_columns(study: Study) -> str | None:
    return None if study.data.predictors else "There are no predictors, so there is no model to make simpler."


@analysis("Complexity", _needs_columns, on_request=True)
def complexity(study: Study, *, metric: str | None = None, alpha: float = 0.05, **family: Any) -> Blocks:
    curve = _curve(study, family)
    yield from held_out_blocks(curve, metric)
    yield from choices_blocks(curve, metric, alpha, None)
    # The table of choices says why a criterion is withheld.
    for blocks in (likelihood_blocks(curve), srm_blocks(curve, alpha, None)):
        with suppress(InputError):
            yield from blocks


@analysis("Bias and variance", _needs_columns, on_request=True)
def bias_variance(study: Study, **family: Any) -> Blocks:
    curve = _curve(study, family)
    return bias_variance_blocks(curve, curve.bias_variance(runtime=study.runtime))


@analysis("Would more rows help?", _needs_columns, on_request=True)
def learning_curve(
    study: Study, *, value: float | None = None, metric: str | None = None, **family: Any
) -> Blocks:
    curve = _curve(study, family)
    value = curve.choice(metric).recommended if value is None else value
    return learning_blocks(curve.learning(value, runtime=study.runtime), metric)


@analysis(
    "Measured VC dimension", _needs_columns, lambda study: measuring_obstacle(study.data), on_request=True
)
def vc_dimension(study: Study, *, value: float | None = None, **family: Any) -> Blocks:
    curve = _curve(study, family)
    value = curve.choice().recommended if value is None else value
    return dimension_blocks(curve, curve.measure_vc_dimensions(runtime=study.runtime), value)


def _curve(study: Study, family: dict[str, Any]) -> ComplexityCurve:
    return _fitted(study.result, Wanted.of(family), runtime=study.runtime)


@remembered(2)
def _fitted(result: Assessment, wanted: Wanted, *, runtime: Runtime | None) -> ComplexityCurve:
    return run_sweep(wanted.sweep(result.data, result.plan.seed), runtime or Runtime())


def held_out_blocks(curve: ComplexityCurve, metric: str | None) -> Blocks:
    choice, described = curve.choice(metric), curve.evidence(metric).metric
    yield Text(choice.headline, "answer")
    yield Text(choice.detail)
    draw = partial(charts.curve_chart, curve, described.key)
    title = f"Held-out {described.noun}"
    meaning = f"{described.explanation} The band is the held-out figure's 95% interval."
    yield Figure("complexity_curve", title, draw, meaning, "overfitting")
    yield Download("curve", "Complexity curve", curve.summary(metric))
    yield note(f"{curve.sweep.base.name}, judged by {curve.sweep.plan.description}.")


def choices_blocks(
    curve: ComplexityCurve, metric: str | None, alpha: float, measured: Measured | None
) -> Blocks:
    table = curve.choices(metric, alpha=alpha, measured=measured)
    yield Text(why_they_differ(curve.sweep, table))
    interval = curve.summary(metric).loc[curve.choice(metric).recommended]
    decimals = decimals_for(*interval[["lower", "upper"]].to_numpy(float))
    # Criteria that are withheld for one reason share a row.
    rows = [
        (
            ", ".join(alike.index),
            curve.sweep.family.phrase(value) if pd.notna(value := alike["value"].iloc[0]) else "withheld",
            figure(alike["estimate"].iloc[0], decimals) if pd.notna(value) else "",
            why,
        )
        for why, alike in table.groupby("note", sort=False)
    ]
    held_out = f"Held-out {curve.evidence(metric).metric.noun}"
    title = "What each criterion would choose"
    written = pd.DataFrame(rows, columns=["Criterion", "Choice", held_out, "Why"])
    yield ResultTable("choices", "Choices of each criterion", table, written, title, "criteria")


def likelihood_blocks(curve: ComplexityCurve) -> Blocks:
    table, phrase = curve.information_criteria(), curve.sweep.family.phrase
    if len(defined := table.dropna(subset="bic")) < 2:
        raise InputError(next(filter(None, table["note"])))
    which = " whose likelihood has a maximum" if len(defined) < len(table) else ""
    yield Text(
        f"Of the {len(defined)} models{which}, BIC gives the one with "
        f"{phrase(defined.index.tolist()[int(defined['bic'].argmin())])} a probability of "
        f"{percent(defined['bic_posterior'].max())}. That assumes that one of them is true."
    )
    if not curve.is_nested_in_advance:
        yield Text(
            "The columns were chosen by looking at the outcome. AIC and BIC do not allow for that search, "
            "so they are optimistic, and the likelihood-ratio tests are withheld."
        )
    draw = partial(charts.criteria_chart, curve, table)
    yield Figure("information_criteria", "AIC and BIC", draw, lesson="criteria")
    columns = {
        "Parameters": ("k", "{:.0f}".format),
        "Log-likelihood": ("log_likelihood", "{:.1f}".format),
        **{name.upper(): (name, "{:.1f}".format) for name in ("aic", "aic3", "bic")},
        "BIC probability": ("bic_posterior", "{:.3f}".format),
        "Test against the row above": ("p_value", p_value_text),
        "Note": ("note", lambda why: why or None),
    }
    written = {label: table[name].map(write, na_action="ignore") for label, (name, write) in columns.items()}
    shown = pd.DataFrame({"Model": table.index.map(phrase), **written}).dropna(axis=1, how="all").fillna("")
    yield ResultTable("information_criteria", "AIC and BIC", table, shown)


def srm_blocks(curve: ComplexityCurve, alpha: float, measured: Measured | None) -> Blocks:
    srm = curve.srm(alpha=alpha, measured=measured)
    phrase = curve.sweep.family.phrase
    lowest = "" if srm.choice is None else f"The SRM bound is lowest with {phrase(srm.choice)}. "
    yield Text(lowest + srm.text)
    meaning = "Structural risk minimisation: the bound is the training error plus a term for capacity."
    yield Figure("structural_risk", "The SRM bound", partial(charts.srm_chart, curve, srm), meaning, "srm")
    yield Download("srm", "SRM bound", srm.table)
    yield note(f"The capacity term grows with h, the VC dimension. {srm.h_text}")
    if srm.choice is not None and math.isinf(srm.table["bound"].max()):
        yield note("Where the line stops, h is too large for this many rows and the bound is infinite.")


def bias_variance_blocks(curve: ComplexityCurve, parts: BiasVariance) -> Blocks:
    if len(totals := parts.table["total"].dropna()):
        lowest = totals.index.tolist()[int(totals.argmin())]
        share = parts.table["variance"][lowest] / totals[lowest] if totals[lowest] else 0
        yield Text(
            f"For fits to {parts.n_train:,} rows, the total error is lowest with "
            f"{curve.sweep.family.phrase(lowest)}, where {percent(share)} of it is variance."
        )
    meaning = (
        "A model that is too simple misses the pattern: that is bias. One that is too complex changes with "
        "the sample: that is variance."
    )
    draw = partial(charts.bias_variance_chart, curve, parts)
    yield Figure("bias_and_variance", "Bias and variance", draw, meaning, "tradeoff")
    yield Download("bias_variance", "Bias and variance", parts.table)
    if len(lost := parts.table.index[parts.table["noise_and_bias"].isna() & parts.table["total"].notna()]):
        members = listed(map(curve.sweep.family.phrase, lost), most=4)
        yield note(f"With {members} the fits are too unstable to split their error: nearly all is variance.")
    yield note(
        "On real data, noise and bias² cannot be told apart, so their sum is shown. The figures come from "
        f"{parts.n_pairs} pairs of fits on separate rows. A fit to all {curve.assessment.data.n_rows:,} has "
        "less variance, and can afford to be more complex."
    )


def learning_blocks(curve: learning.LearningCurve, metric: str | None) -> Blocks:
    yield Text(curve.text(metric))
    draw = partial(charts.learning_chart, curve, curve.metric(metric).key)
    yield Figure("learning_curve", "Learning curve", draw)
    yield Download("learning_curve", "Learning curve", curve.summary(metric))
    yield note(
        f"{curve.plan.models[0].name}, fitted on growing shares of each training part. The gap between the "
        "lines is what more rows could close. With more rows, a more complex model may also become the best."
    )


def dimension_blocks(curve: ComplexityCurve, measured: Measured, value: float) -> Blocks:
    yield Text(f"{curve.model(value).name}. {measured[value].text}")
    draw = partial(charts.dimensions_chart, curve, measured)
    yield Figure("vc_dimensions", "Measured VC dimensions", draw, lesson="shattering")
    if math.isfinite(measured[value].h):
        yield Figure("random_label_gaps", "Fit to random labels", partial(charts.gaps_chart, measured[value]))
    table = pd.DataFrame({"value": key, **vars(each)} for key, each in measured.items())
    yield Download("vc_dimensions", "VC dimensions", table[["value", "h", "lower", "upper"]])
    yield note(
        "Vapnik, Levin and LeCun's method: the better a model learns two classes that are pure noise, the "
        "larger its h. It is an effective capacity on these predictors, not a guarantee."
    )
