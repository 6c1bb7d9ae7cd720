"""Paragraphs for a paper: what was done, in enough detail to repeat it, and what was found."""

import math
from collections.abc import Iterator

from assess_core.analyses import ANALYSES
from assess_core.analyses.blocks import Study
from assess_core.analyses.contents import reported
from assess_core.analyses.threshold.operating import finite_threshold
from assess_core.analyses.threshold.rules import N_FOLDS
from assess_core.cells import is_known
from assess_core.data.arguments import names
from assess_core.data.folds import REPEATS
from assess_core.engine.problem import Problem
from assess_core.inference.from_rows import is_pooled
from assess_core.models.candidates import MEMBERS, Candidate, Model, Score
from assess_core.models.catalogue import CATALOGUE, RESHAPING
from assess_core.models.libraries import BOOSTERS
from assess_core.models.predicted import Predicted
from assess_core.wording import counted, exact, listed, p_value_text, with_interval

_EVERY = 1000
_FURTHER = {
    "proportional_hazards": "Proportional hazards were checked by Grambsch and Therneau's test.",
    "calibration": "Calibration was assessed by its intercept, slope and curve.",
    "prediction_intervals": (
        "Prediction intervals were cross-conformal, scaled by the size of the prediction."
    ),
    "cohort": "The frozen model was then evaluated on separate data, without refitting.",
    "recalibration": "Recalibration was judged by ten-fold cross-validation within those data.",
    "by_group": "Figures by group were pooled by random effects (REML), with Hartung-Knapp intervals.",
    "over_time": "Performance by period was tested for a change point, with Bonferroni's correction.",
    "sample_size": "The sample size was compared with Riley's criteria.",
    "stability": "Stability was assessed by refitting on bootstrap samples.",
    "added_value": "Added value was assessed by the held-out change in performance.",
    "importance": "Importance was measured by permuting predictors in held-out rows.",
    "effects": "Effects were shown as accumulated local effects.",
}
"""A sentence for each of these analyses that the report holds."""
_SOURCES = {
    "DeLong": "DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44",
    "Hanley": "Hanley and McNeil (1982), Radiology 143",
    "Nadeau": "Nadeau and Bengio (2003), Machine Learning 52",
    ".632": "Efron and Tibshirani (1997), JASA 92",
    "influence": "LeDell, Petersen and van der Laan (2015), Electronic Journal of Statistics 9",
    "Hsu": "Hsu (1984), Annals of Statistics 12",
    "Holm": "Holm (1979), Scandinavian Journal of Statistics 6",
    "Riley's": "Riley and others (2019), Statistics in Medicine 38",
    "Hartung": "Hartung and Knapp (2001), Statistics in Medicine 20",
    "accumulated": "Apley and Zhu (2020), JRSS B 82",
    "conformal": "Vovk (2015), Annals of Mathematics and Artificial Intelligence 74",
    "censoring": "Blanche, Dartigues and Jacqmin-Gadda (2013), Statistics in Medicine 32",
    "Grambsch": "Grambsch and Therneau (1994), Biometrika 81",
    "fission": "Leiner, Duan, Wasserman and Ramdas (2023), JASA",
}


def methods(study: Study) -> str:
    return " ".join(
        [
            *_data(study),
            *_models(study),
            *_judging(study),
            *_choice(study),
            *_further(study),
            _software(study),
        ]
    )


def results(study: Study) -> str:
    return " ".join([*_figures(study), *_at_the_threshold(study)])


def references(study: Study) -> list[str]:
    """The sources of the methods that the paragraph names."""
    text = " ".join([*_judging(study), *_choice(study), *_further(study)])
    return [*(source for word, source in _SOURCES.items() if word in text), "Saporta and Niang (2006), KNEMO"]


def _figures(study: Study) -> Iterator[str]:
    evidence, level = study.evidence, study.level
    if not (ranked := [name for name in evidence.contenders if name in study.shown_models]):
        return
    table = evidence.summary(level)[["estimate", "lower", "upper"]]
    each = (f"{with_interval(*table.loc[name].to_numpy(), level=level)} for {name}" for name in ranked)
    yield f"The {evidence.metric.noun} was {listed(each, most=_EVERY)}."
    if len(ranked) > 1 and not math.isnan((gap := evidence.between(*ranked[:2])).se):
        size = with_interval(*gap.interval(level), level=level)
        if study.shows_every_model:
            adjusted = "adjusted " if len(evidence.ranked) > 2 else ""
            size += f", {adjusted}{p_value_text(evidence.adjusted_p(*ranked[:2]))}"
        yield f"The difference between {listed(ranked[:2])} was {size}."


def _at_the_threshold(study: Study) -> Iterator[str]:
    if not (study.makes_calls and study.cut_off_was_chosen):
        return
    decision = study.decision
    rates = decision.rates[["estimate", "lower", "upper"]]
    sensitivity, specificity = (
        with_interval(*rates.loc[name].to_numpy(), level=study.level)
        for name in ("sensitivity", "specificity")
    )
    yield (
        f"At a threshold of {exact(finite_threshold(decision.sample, decision.threshold))} "
        f"for '{decision.event}', {study.model} had a "
        f"sensitivity of {sensitivity} and a "
        f"specificity of {specificity}"
        + (" on rows that did not choose it." if decision.is_cross_fitted else ".")
    )


def _data(study: Study) -> Iterator[str]:
    data = study.result.data
    roles, rows = data.roles, counted(data.n_rows, "row")
    yield f"We analysed {rows}; {data.target.describe()}."
    if excluded := {reason: count for reason, count in data.set_aside_rows.items() if reason != REPEATS}:
        reasons = (f"{counted(count, 'row')} ({reason})" for reason, count in excluded.items())
        yield f"We had first excluded {listed(reasons)}."
    if roles.weight is not None:
        yield f"Rows were weighted by {roles.weight}."
    if data.units is not None:
        together = "Copies of a row" if roles.group is None else f"Rows that shared a value of {roles.group}"
        yield f"{together} were treated as one unit."


def _models(study: Study) -> Iterator[str]:
    plan = study.result.plan
    n_predictors = len({name for model in plan.models for name in model.columns or ()})
    shown = [_described(item, n_predictors) for item in plan.candidates if item.name in study.shown_models]
    others = [] if study.shows_every_model else [counted(len(plan.candidates) - len(shown), "other model")]
    described = listed([*shown, *others], most=_EVERY)
    on = f"Using {counted(n_predictors, 'predictor')}, we" if n_predictors else "We"
    yield f"{on} {'compared' if len(plan.candidates) > 1 else 'assessed'} {described}."
    if any(model.columns and not model.takes_raw_columns for model in plan.models):
        yield (
            "Numeric predictors were standardised, any missing values were replaced by the mean and marked "
            "by an indicator, and categories were coded as indicators, all within each training part."
        )
        if native := [model.name for model in plan.models if model.takes_codes]:
            yield f"{listed(native)} instead took categories and missing values as they were."
        problem = Problem.of(plan.data, plan.models, plan.seed)
        encoded = (model for model in plan.models if not model.takes_raw_columns)
        if large := names(name for model in encoded for name in problem.predictors_of(model).large):
            yield f"Rare categories of {listed(large)} were target-encoded, with shrinkage and cross-fitting."
        if worded := names(name for model in plan.models for name in model.worded_columns(plan.data)):
            yield f"The words of {listed(worded)} entered as a cross-fitted TF-IDF ridge score."
        yield from plan.data.notes_on_dates.values()
        used = names(name for model in plan.models for name in model.columns or ())
        gaps = {name: int((~is_known(plan.data.series(name))).sum()) for name in used}
        if lacking := [f"{name} ({counted(count, 'row')})" for name, count in gaps.items() if count]:
            yield f"Values were missing in {listed(lacking)}."
    if any(model.is_tuned for model in plan.models):
        inner = "forward-in-time validation" if plan.splits.traits.is_ordered else "cross-validation"
        yield f"Tuning minimised the loss in an inner {inner} of each training part."


def _described(item: Candidate, n_predictors: int) -> str:
    if isinstance(item, Predicted):
        return f"{item.name} (predictions made elsewhere)"
    if isinstance(item, Score):
        return f"{item.name} (an existing score{'' if item.higher_is_positive else ', reversed'})"
    if item.traits.is_blend:
        members = listed(CATALOGUE[key].label for key in item.params[MEMBERS])
        return f"{item.name} (a mean of {members}, with weights from the inner held-out predictions)"
    if item.traits.is_naive:
        return f"{item.name} (a forecast that repeats earlier outcomes)"
    facts = [*_kind(item)]
    tuned = list(item.grid[0]) if item.grid else []
    parameters = item.traits.parameters
    for name, value in (item.settings | item.estimator_params).items():
        is_unused = name in RESHAPING and name not in item.reshaping
        if name not in tuned and not is_unused:
            facts.append(parameters[name].written(value) if name in parameters else f"{name} {value}")
    if tuned:
        facts.append(f"{listed(tuned)} tuned")
    if item.columns and len(item.columns) < n_predictors:
        facts.append(f"on {listed(item.columns)}")
    if item.log_outcome:
        facts.append("fitted to the log of the outcome, with Duan's smearing correction")
    if item.select:
        facts.append(f"the {item.select} columns with the highest F statistic in each training part")
    return f"{item.name} ({', '.join(facts)})" if facts else item.name


def _kind(model: Model) -> Iterator[str]:
    if model.type is None:
        yield "a scikit-learn estimator"
    elif model.traits.ignores_predictors:
        yield "no predictors"
    elif model.name.casefold() not in (model.key, model.type.label.casefold()):
        yield model.type.label


def _judging(study: Study) -> Iterator[str]:
    plan, evidence = study.result.plan, study.evidence
    metric, several = evidence.metric, len(plan.candidates) > 1
    setting = (
        f" at a threshold of {metric.options.threshold:g}" if metric.options.threshold is not None else ""
    )
    setting += (
        f" for specificity from {metric.options.band[0]:g} to {metric.options.band[1]:g}"
        if metric.options.band
        else ""
    )
    setting += "".join(f", {name} at {value:g}" for name, value in metric.options.thresholds)
    is_one_figure = is_pooled(evidence.rows, metric)
    how = "from all held-out predictions together" if is_one_figure else "in each split and then averaged"
    has_several = len(plan.splits) > 1 and plan.splits.traits.has_plain_parts
    yield (
        f"Performance was measured by the {metric.noun}{setting} and judged by {plan.description}"
        f"{', with the same rows for every model' if several else ''}"
        f"{f'; it was computed {how}' if has_several else ''}."
    )
    yield from plan.data.target.method_words
    yield f"The {study.level * 100:g}% confidence intervals (CI) were obtained by {evidence.method_text}."
    if several:
        test = "DeLong's test" if evidence.method not in (None, "bootstrap") else "the same method"
        adjusted = ", with Holm's adjustment of the p-values" if len(evidence.ranked) > 2 else ""
        yield f"Paired differences were assessed by {test}{adjusted}."


def _choice(study: Study) -> Iterator[str]:
    verdict, plan = study.verdict, study.result.plan
    if len(verdict.standings) > 1:
        how = (
            "choosing on the validation parts and reporting on the test parts"
            if plan.splits.traits.has_validation
            else "data fission, which chooses and judges on uncorrelated perturbations of the estimates"
        )
        yield (
            "Models were ruled out by Hsu's multiple comparisons with the best. "
            "We recommended the best model unless the interval of its difference from a simpler one lay "
            f"within {verdict.negligible:g}, and allowed for that selection by {how}."
        )
    if study.makes_calls and (decision := study.decision).decisions.rule != "fixed":
        chosen = decision.decisions
        aim = {
            "costs": f"minimise the cost ({chosen.miss_cost:g} for a miss, "
            f"{chosen.false_alarm_cost:g} for a false alarm)",
            "youden": "maximise Youden's index",
            "sensitivity": f"reach a sensitivity of {chosen.sensitivity:g}",
            "specificity": f"keep a specificity of {chosen.specificity:g}",
            "capacity": f"flag at most {chosen.capacity * 100:g}% of rows",
        }[chosen.rule]
        if chosen.prevalence is not None:
            aim += f", in a population with {chosen.prevalence * 100:g}% of events"
        yield f"The threshold for {study.model} was chosen to {aim}."
        if decision.is_cross_fitted:
            yield f"It was judged in {N_FOLDS} folds, each with a threshold chosen on the others."
    elif study.makes_calls and study.cut_off_was_chosen:
        yield f"The threshold for {study.model} was set by hand."


def _further(study: Study) -> Iterator[str]:
    if len(study.data.target.counts) > 1 and study.result.plan.models:
        yield "No class was over- or under-sampled in fitting."
    yield from (_FURTHER[name] for name in ANALYSES if name in _FURTHER and reported(study, name))


def _software(study: Study) -> str:
    versions = study.libraries
    ours = versions.get("model-assessment", "")
    used = [f"{name} {versions[name]}" for name in ("scikit-learn", *BOOSTERS) if name in versions]
    fits = f" and {', '.join(used)}" if study.result.plan.models else ""
    name = f"Model Assessment {ours}" if ours[:1].isdigit() else "Model Assessment"
    return f"The analysis used {name}{fits}, with seed {study.result.plan.seed}."
