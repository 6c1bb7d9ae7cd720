"""The methods paragraph: what was done, in the past tense and in enough detail to repeat it."""

from collections.abc import Iterator

from assess_core.deliver.provenance import libraries_of
from assess_core.deliver.summary import Summary
from assess_core.models.candidates import Candidate, Model, Score
from assess_core.models.catalogue import RESHAPING
from assess_core.wording import counted, listed

_EVERY = 1000


def methods(summary: Summary) -> str:
    return " ".join(
        [*_data(summary), *_models(summary), *_judging(summary), *_choice(summary), _software(summary)]
    )


def _data(summary: Summary) -> Iterator[str]:
    data = summary.result.data
    roles, rows = data.roles, counted(data.n_rows, "row")
    if data.kind == "binary":
        events = int(data.target.counts[1])
        outcome = (
            f"{data.outcome} = {data.positive}, which occurred in {events:,} ({events / data.n_rows:.1%})"
        )
    elif data.classes:
        outcome = f"{data.outcome}, with {len(data.classes)} classes"
    else:
        outcome = f"{data.outcome}, a number"
    yield f"We analysed {rows}; the outcome was {outcome}."
    if data.set_aside_rows:
        reasons = (f"{counted(count, 'row')} with {reason}" for reason, count in data.set_aside_rows.items())
        yield f"We had first excluded {listed(reasons)}."
    if roles.weight is not None:
        yield f"Rows were weighted by {roles.weight}."
    if data.units is not None:
        together = "Copies of a row" if roles.group is None else f"Rows that shared a value of {roles.group}"
        yield f"{together} were treated as one unit."


def _models(summary: Summary) -> Iterator[str]:
    plan = summary.result.plan
    n_predictors = len({name for model in plan.models for name in model.columns or ()})
    described = listed((_described(item, n_predictors) for item in plan.candidates), most=_EVERY)
    on = f"Using {counted(n_predictors, 'predictor')}, we" if n_predictors else "We"
    yield f"{on} {'compared' if len(plan.candidates) > 1 else 'assessed'} {described}."
    if any(model.columns and not model.takes_raw_columns for model in plan.models):
        yield (
            "Numeric predictors were standardised, any missing values were replaced by the mean and marked "
            "by an indicator, and categories were coded as indicators, all within each training part."
        )
    if any(model.grid for model in plan.models):
        inner = "forward-in-time splits" if plan.splits.layout == "forward" else "cross-validation"
        yield f"Tuning minimised the squared error in an inner {inner} of each training part."


def _described(item: Candidate, n_predictors: int) -> str:
    if isinstance(item, Score):
        return f"{item.name} (an existing score{'' if item.higher_is_positive else ', reversed'})"
    facts = [*_kind(item)]
    tuned = list(item.grid[0]) if item.grid else []
    parameters = item.type.parameters if item.type else {}
    for name, value in (item.settings | item.estimator_params).items():
        is_unused = name in RESHAPING and name not in item.reshaping
        if name not in tuned and not is_unused:
            label = parameters[name].label.lower() if name in parameters else name
            facts.append(f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}")
    if tuned:
        facts.append(f"{listed(tuned)} tuned")
    if item.columns and len(item.columns) < n_predictors:
        facts.append(counted(len(item.columns), "predictor"))
    if item.select:
        facts.append(f"the {item.select} columns with the highest F statistic in each training part")
    return f"{item.name} ({', '.join(facts)})" if facts else item.name


def _kind(model: Model) -> Iterator[str]:
    if model.type is None:
        yield "a scikit-learn estimator"
    elif model.key == "baseline":
        yield "no predictors"
    elif model.name.casefold() not in (model.key, model.type.label.casefold()):
        yield model.type.label


def _judging(summary: Summary) -> Iterator[str]:
    plan, evidence = summary.result.plan, summary.evidence
    metric, several = evidence.metric, len(plan.candidates) > 1
    setting = f" at a threshold of {metric.threshold:g}" if metric.threshold is not None else ""
    setting += f" for specificity from {metric.band[0]:g} to {metric.band[1]:g}" if metric.band else ""
    averaged = len(plan.splits) > 1 and plan.splits.layout not in ("rows", "pairs", "bootstrap")
    yield (
        f"Performance was measured by the {metric.noun}{setting} and judged by {plan.description}"
        f"{', with the same rows for every model' * several}"
        f"{'; it was computed in each split and then averaged' * averaged}."
    )
    yield f"The {summary.level * 100:g}% intervals were obtained by {evidence.method_text}."
    if several:
        yield "Models were compared through their paired differences, with Holm's adjustment of the p-values."


def _choice(summary: Summary) -> Iterator[str]:
    verdict, plan = summary.verdict, summary.result.plan
    if len(verdict.standings) > 1:
        how = (
            "choosing on the validation parts and reporting on the test parts"
            if plan.splits.layout == "three_way"
            else "data fission of the estimates"
        )
        yield (
            "We recommended the best model unless the interval of its difference from a simpler one lay "
            f"within {verdict.negligible:g}, and allowed for that selection by {how}."
        )
    if summary.has_model and (decision := summary.decision) and decision.decisions.rule != "fixed":
        chosen = decision.decisions
        aim = {
            "costs": f"minimise the cost ({chosen.miss_cost:g} for a miss, "
            f"{chosen.false_alarm_cost:g} for a false alarm)",
            "youden": "maximise Youden's index",
            "sensitivity": f"reach a sensitivity of {chosen.sensitivity:g}",
            "specificity": f"keep a specificity of {chosen.specificity:g}",
            "capacity": f"flag at most {chosen.capacity * 100:g}% of rows",
        }[chosen.rule]
        judged = ", and its performance was cross-fitted" * decision.is_cross_fitted
        yield f"The threshold for {summary.model} was chosen on held-out predictions to {aim}{judged}."


def _software(summary: Summary) -> str:
    versions = libraries_of(summary.result)
    ours = versions.get("model-assessment", "")
    fits = f" and scikit-learn {versions.get('scikit-learn', '')}" * bool(summary.result.plan.models)
    name = f"Model Assessment {ours}" if ours[:1].isdigit() else "Model Assessment"
    return f"The analysis used {name}{fits}, with seed {summary.result.plan.seed}."
