"""Which model is best, by how much, and how firm that is."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.comparison import charts
from assess_core.analyses.comparison.leaders import about_the_rest
from assess_core.analyses.lift.words import lorenz_figure
from assess_core.analyses.obstacles import needs_a_figure
from assess_core.analyses.subject import events_in_order
from assess_core.analyses.threshold.classes import ClassDecision
from assess_core.analyses.writing import sentences
from assess_core.charts import predictions
from assess_core.errors import InputError
from assess_core.inference import tables
from assess_core.inference.curves import curve_obstacle
from assess_core.outcomes import Prediction
from assess_core.wording import unknown

_IN_THE_VERDICT = ("no_better_than_baseline", "failed_fits", "shared_groups")


def _needs_two_models(study: Study) -> str | None:
    return None if len(study.verdict.standings) > 1 else "This needs two models with a figure. Add one."


@analysis("The comparison")
def comparison(
    study: Study,
    *,
    event: str | None = None,
    bands: bool = True,
    each_split: bool | None = None,
    model: str | None = None,
) -> Blocks:
    result, evidence, verdict, level = study.result, study.evidence, study.verdict, study.level
    yield Text(_as_advice(study, verdict.headline), "answer")
    if _is_overruled(study):
        yield Text(f"The model that is delivered is {study.model}, which was chosen instead.")
    yield Text(_as_advice(study, " ".join(verdict.details)), name="details")
    serious = (item for item in result.findings if item.severity != "info")
    warnings = (item.message for item in serious if item.code not in _IN_THE_VERDICT)
    yield from (Text(caution, "warning") for caution in (*verdict.cautions, *warnings))
    if verdict.best is not None:
        yield from _curves(study, event, bands, each_split, model)
        yield _spread(study)
    written = tables.leaderboard(evidence, verdict, level)
    written = written[written["Model"].isin(study.shown_models)]
    yield ResultTable("summary", "Summary", evidence.summary(level), written, "Leaderboard", "overfitting")
    if not study.shows_every_model:
        yield Text(about_the_rest(study))
    yield note(f"Judged by {result.plan.description}. Intervals are by {evidence.method_text}.")
    yield from (note(finding.message) for finding in result.data.applied)
    if result.plan.models:
        yield note("The apparent figure is on the rows that the model was fitted to.")
    if len(verdict.standings) > 1:
        yield _distances(study)
        yield Download("distances", "Behind the best", tables.distances(evidence, verdict, level))
    if result.plan.splits.traits.has_curves:
        yield Download("per_split", "Each split", evidence.per_split())
    if (chosen := study.after_selection).model is not None:
        figures = pd.DataFrame([vars(chosen)]).drop(columns="times_chosen")
        written, title = tables.ladder(evidence, chosen, level), "What to expect"
        heading = f"{title} of {chosen.model} on new rows"
        yield ResultTable("after_selection", title, figures, written, heading, "selection", is_headline=True)


def in_brief(study: Study) -> Text:
    """What a page says in place of the verdict's details."""
    verdict, doubt = study.verdict, study.result.doubt
    is_an_order = verdict.beats_baseline and verdict.headline.startswith(f"Use {verdict.recommended}")
    if is_an_order:
        return Text(sentences(study.expected.sentence, verdict.given_up, doubt and doubt.text))
    return Text(_as_advice(study, " ".join(verdict.details[:2])))


def _is_overruled(study: Study) -> bool:
    return study.has_model and study.verdict.recommended not in (None, study.model)


def _as_advice(study: Study, text: str) -> str:
    """Only the model that is delivered is ever given as an order."""
    name = study.verdict.recommended
    return text.replace(f"Use {name}", f"The comparison favours {name}") if _is_overruled(study) else text


def _distances(study: Study) -> Figure:
    meaning = (
        "A model is ruled out if its bar does not reach zero. It is as good as the best if its bar ends "
        "inside the grey band."
    )
    draw = partial(charts.distance_chart, study.evidence, study.verdict, study.shown_models, study.level)
    return Figure("distance_from_best", "Distance from the best", draw, meaning, "intervals")


def _spread(study: Study) -> Figure:
    evidence, metric = study.evidence, study.evidence.metric
    how = "in each split" if charts.has_distribution(evidence) else "with its interval"
    draw = partial(charts.distribution_chart, evidence, study.shown_models, study.level)
    return Figure("metric_by_split", f"{metric.label} {how}", draw, metric.explanation, "auc")


def _curves(
    study: Study, event: str | None, bands: bool, each_split: bool | None, model: str | None
) -> Blocks:
    result, classes = study.result, study.data.classes
    if not study.obstacle("lift") and result.plan.splits.traits.has_curves:
        yield lorenz_figure(study, study.shown_models)
    elif study.data.target.offers(Prediction.MEAN):
        model = study.decide(model=model or study.model).model
        meaning = "Held-out predictions. A perfect model lies on the diagonal."
        draw = partial(predictions.fit_chart, result, model)
        yield Figure("predicted_against_observed", f"{model}: predicted against observed", draw, meaning)
    elif all(each.is_label for each in result.predictions.values()):
        yield note("Labels do not rank the rows, so there are no ROC curves.")
    elif reason := curve_obstacle(result.plan):
        yield note(reason)
    else:
        event = event or study.data.positive or study.choices.event
        if event not in (events := events_in_order(result) or classes):
            raise InputError(unknown("class", event, events))
        each = result.plan.splits.traits.draws_with_replacement if each_split is None else each_split
        place, against = 1, ""
        if events_in_order(result):
            place = classes.index(event)
            against = f": {study.data.target.event_words(str(event))}"
        draw = partial(
            charts.roc_chart,
            result,
            tuple(study.shown_models),
            event=place,
            level=study.level,
            bands=bands,
            each_split=each,
        )
        yield Figure("roc_curves", f"ROC curves{against}", draw, lesson="threshold")


@analysis("Differences", _needs_two_models)
def differences(study: Study, *, all_pairs: bool = False) -> Blocks:
    p_values = (
        "The p-values are adjusted by Holm's method for the number of pairs, so they are more cautious than "
        "the verdict, which asks only which model could be the best."
        if study.shows_every_model
        else "The workbook has every pair, with its p-value."
    )
    yield Text(
        "Models are compared on the same rows, which is sharper than comparing their own intervals. "
        f"An interval inside the grey band means that the difference is negligible. {p_values} "
        "The intervals are not adjusted."
    )
    draw = partial(
        charts.differences_chart,
        study.evidence,
        study.verdict,
        study.shown_models,
        study.level,
        all_pairs=all_pairs,
    )
    yield Figure("differences", "Paired differences", draw, lesson="intervals")
    if study.shows_every_model:
        yield Download("differences", "Differences", study.evidence.differences(study.level))


@analysis("How firm the choice is", _needs_two_models)
def selection(study: Study) -> Blocks:
    chosen = study.after_selection
    yield Text(
        "The share of the splits in which each model was chosen on the validation rows."
        if study.result.plan.splits.traits.has_validation
        else "How often each model is recommended when random noise, half the size of their standard errors, "
        "is added to the figures."
    )
    draw = partial(charts.choices_chart, study.evidence, chosen, study.shown_models)
    yield Figure("times_chosen", "Times chosen", draw, lesson="selection")
    shares = pd.DataFrame(chosen.times_chosen.items(), columns=["model", "share"])
    yield Download("times_chosen", "Times chosen", shares)


def _adds_to_the_calls(study: Study) -> bool:
    """Without a cost matrix, "classes" has the same confusion matrix."""
    return bool(study.given.costs or study.obstacle("classes"))


@analysis(
    "Errors", needs_a_figure, needs=Prediction.CHANCES | Prediction.NUMBER, reported_if=_adds_to_the_calls
)
def errors(study: Study, *, model: str | None = None) -> Blocks:
    result, model = study.result, study.decide(model=model or study.model).model
    if not study.obstacle("classes"):
        yield Text(f"Each held-out row's class, against the class that {model} finds likeliest.")
        counts = ClassDecision(result.runs[model].held_out, (), study.level).confusion
        yield Figure("confusion_matrix", "Confusion matrix", partial(predictions.confusion_chart, counts))
        yield Download("confusion", "Confusion of classes", counts)
    else:
        yield Text(f"The held-out errors of {model}. A curve or a funnel shows what the model misses.")
        yield Figure("residuals", "Residuals", partial(predictions.residuals_chart, result, model))
