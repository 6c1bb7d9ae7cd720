"""`assess run`: compare models on a file, without a browser."""

import argparse
import contextlib
import json
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from assess_app.command import printing
from assess_app.command.checking import rehearse
from assess_app.command.mending import add_mending_arguments, mending_options
from assess_app.command.outputs import add_report_arguments, check_outputs, report_decisions, write_outputs
from assess_app.command.predictions import gathered_files, predicted_from
from assess_app.command.progress import watching
from assess_app.command.reading import add_reading_arguments, assignment, flag, reading_options
from assess_app.command.requiring import add_gate_arguments, announced, rulings_on_a_run
from assess_core.analyses.comparison.significance import shuffled
from assess_core.analyses.writing import without_notes_on
from assess_core.assessment import carry_out_both_ways
from assess_core.data.arguments import PROPOSED
from assess_core.data.columns import Unusable, expand_ranges, is_free_text
from assess_core.data.dataset import Dataset
from assess_core.data.guess import guess_outcome
from assess_core.data.source import Source
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import Plan, sketch_plan
from assess_core.engine.refit import training_split
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.inference.doubt import questions_about
from assess_core.inference.estimates import AUC_METHODS
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.options import configured
from assess_core.models.candidates import Model, Ready, Score
from assess_core.models.catalogue import CATALOGUE, suited_to
from assess_core.models.default import default_models, default_notes
from assess_core.models.effort import EFFORTS, effort_of, thorough, with_log_twins
from assess_core.models.predicted import Predicted
from assess_core.outcomes import KINDS, Prediction
from assess_core.parameters import Parameter, parameters_of
from assess_core.reading import Table, read_table
from assess_core.resampling import SCHEMES, Scheme
from assess_core.resampling.default import recommend
from assess_core.study.decisions import Decisions, Judging
from assess_core.study.study import Study
from assess_core.wording import listed, unknown

_ROLES = {
    "group": "rows that share its value stay on one side of every split",
    "time": "a date or number that orders the rows",
    "weight": "sampling weights",
    "exposure": "how long, or how much, each row was at risk of a count or an amount",
    "segment": "a column by which the report breaks down performance",
    "identifier": "a column that names the rows in --export, and the cases under repeated folds",
    "fold": "the fold in which another tool held each row out",
}
_JUDGING = ("metric", "threshold", "band", "method", "average", "power", "negligible", "level")
_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}
_DECIDED = (
    "model",
    "threshold",
    *parameters_of(Decisions),
    "prevalence",
    "event",
    "champion",
    "challenger",
    "margin",
    "coverage",
    "tolerance",
)
_NOTHING_RANKED = 3
_LISTS: dict[str, Any] = {"action": "append", "default": [], "metavar": "COLUMNS"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "COLUMNS is a list such as 'age,v1-v61,score_*'. Lists may be given more than once."
    parser.add_argument("file", help="a table: CSV, Excel, ODS, Parquet, JSON, SPSS, Stata, SAS or ARFF")
    add = parser.add_argument_group("the data").add_argument
    add("--outcome", metavar="COLUMN", help="what to predict; guessed if left out")
    add("--positive", metavar="CLASS", help="the event class; guessed if left out")
    add("--censored", metavar="STATUS", help="with --horizon: the status of a censored row, or the last day")
    add("--kind", choices=KINDS, help="the kind of outcome; proposed from its values if left out")
    add("--order", nargs="+", metavar="GRADE", help="the grades of an ordinal outcome, from the lowest")
    add("--predictors", **_LISTS, help="use only these predictors")
    add("--exclude", **_LISTS, help="do not use these as predictors")
    add("--keep", **_LISTS, help="use these although they look like IDs, names or constants")
    for role, meaning in _ROLES.items():
        add(flag(role), metavar="COLUMN", help=meaning)
    add("--test", metavar="FILE", help="a separate test table with the same columns")

    add = parser.add_argument_group("the models").add_argument
    add("--models", action="append", metavar="KEYS", help=f"'all', or some of {', '.join(CATALOGUE)}")
    add("--effort", choices=EFFORTS, default="quick", help="thorough tunes the models and adds their blend")
    add("--param", action="append", default=[], metavar="KEY.NAME=VALUE", help="such as ridge.alpha=3")
    add("--tune", action="store_true", help="tune each model inside each training part")
    add("--select", type=int, metavar="N", help="keep the N strongest columns, chosen in each training part")
    add("--log-outcome", action="store_true", help="also fit each model to the logarithm of the outcome")
    add("--scores", **_LISTS, help="existing scores, in which higher means the event")
    add("--reversed-scores", **_LISTS, help="existing scores, in which lower means the event")
    add("--probabilities", **_LISTS, help="existing probabilities of the event")

    add = parser.add_argument_group("predictions made elsewhere").add_argument
    add("--predictions", action="store_true", help="the file holds predictions, long or wide: judge them all")
    add("--join", action="append", default=[], metavar="FILE", help="more predictions, joined by ID")
    add(
        "--layout",
        action="append",
        default=[],
        nargs=2,
        metavar=("COLUMN", "USE"),
        help="such as p1 'probability of yes'",
    )
    add(
        "--predicted",
        action="append",
        default=[],
        metavar="[NAME=]COLUMN",
        help="or NAME=CLASS:COLUMN,CLASS:COLUMN,...",
    )
    add("--champion", metavar="NAME", help="the model in use")
    add("--challenger", metavar="NAME", help="the one to replace it (default: the best of the others)")
    add("--margin", type=float, metavar="X", help="how much worse the challenger may be")

    add = parser.add_argument_group("the scheme (by default, the one that suits the data)").add_argument
    add("--scheme", choices=SCHEMES, metavar="KEY", help=f"one of {', '.join(SCHEMES)}")
    for name, parameter in _scheme_parameters().items():
        users = listed(key for key, scheme in SCHEMES.items() if name in parameters_of(scheme))
        add(flag(name), help=f"{parameter.label.lower()}, for {users}", **_typed(parameter))
    add("--seed", type=int, default=0, metavar="N", help="fixes every number (default: 0)")
    add("--workers", type=int, metavar="N", help="the most cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")

    add = parser.add_argument_group("the verdict").add_argument
    metrics = [key for key, metric in METRICS.items() if metric.picks_winner]
    add("--metric", choices=metrics, metavar="KEY", help=f"one of {', '.join(metrics)}")
    add("--thresholds", nargs="+", default=[], metavar="NAME=X", help="each score's own, for the error rate")
    add("--average", metavar="HOW", help="macro, weighted or one class, for a metric that each class has")
    add("--power", type=float, metavar="X", help="of the deviance (default: 1 for a count, or else 1.5)")
    add("--negligible", type=float, metavar="X", help="a difference too small to matter")
    add("--level", type=float, default=0.95, metavar="X", help="the confidence level (default: 0.95)")
    add("--band", type=float, nargs=2, metavar=("FROM", "TO"), help="the specificities of the partial AUC")
    add("--method", choices=AUC_METHODS, help="the interval for the AUC of one test set")
    add("--permutations", type=int, metavar="N", help="also test against no signal, with N shuffles")

    add = parser.add_argument_group("the decisions, for the report and later scoring").add_argument
    add("--model", metavar="NAME", help="the model to use (default: the recommended one)")
    add("--threshold", type=float, metavar="X", help="a cut-off set by hand, also for the error rate")
    for name, parameter in parameters_of(Decisions).items():
        add(flag(name), help=parameter.help.rstrip(".").lower(), **_typed(parameter))
    add("--prevalence", type=float, metavar="X", help="the share of events in the population")
    add(
        "--coverage",
        type=float,
        metavar="X",
        help="for a number: add ranges that hold this share of outcomes",
    )
    add("--tolerance", type=float, metavar="X", help="for a number: the largest acceptable error")
    add("--event", metavar="CLASS", help="of three or more classes, the one to flag")
    add(
        "--cost",
        action="append",
        default=[],
        nargs=3,
        metavar=("CLASS", "CALL", "X"),
        help="an entry of the cost matrix",
    )

    add = add_report_arguments(parser)
    add("--json", action="store_true", help="print JSON, for scripts")
    add("--report", metavar="FILE.html", help="write a report that opens offline")
    add_gate_arguments(parser)
    add_mending_arguments(parser)
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    table = read_table(arguments.file, **reading_options(arguments))
    if gathered := gathered_files(arguments, table):
        table = replace(table, frame=gathered.frame, notes=(*table.notes, *gathered.account, *gathered.notes))
    brought = gathered.models if gathered else ()
    scores = [*_scores(arguments, table), *brought, *map(predicted_from, arguments.predicted)]
    test = read_table(arguments.test, **reading_options(arguments)) if arguments.test else None
    data, notes = _dataset(arguments, table, test, scores)
    notes = without_notes_on(_may_name_people(data, scores), notes)
    models = _models(arguments, data, scores)
    notes += default_notes() if models and arguments.models is None else []
    sketch = sketch_plan(data, [*models, *scores], _scheme(arguments, data, models), seed=arguments.seed)
    decisions = _decisions(arguments, sketch.start)
    check_outputs(arguments, [arguments.file, arguments.test, arguments.validate, *arguments.join])
    runtime = Runtime(arguments.workers, arguments.scheduler)
    name = Path(arguments.file).name
    source = gathered.source if gathered else Source.of(name, table, test)
    cost_of(sketch, workers=1).require_room()
    plan = sketch.completed()
    rehearse(arguments, plan, decisions, source)
    cost = cost_of(sketch, workers=runtime.workers, both_ways=bool(questions_about(plan)))
    with watching(cost, sketch.start) as watcher:
        watched = replace(runtime, progress=watcher.progress)
        result = carry_out_both_ways(plan, watched, provisional=watcher.provisional)
    study = Study(result, decisions, source=source, runtime=runtime)
    try:
        if arguments.validate and study.has_model:
            study = study.validate(arguments.validate)
    finally:  # The fits are kept even where the cohort suits only a model that lost.
        write_outputs(arguments, study)
    shuffles = None if arguments.permutations is None else shuffled(study, arguments.permutations)
    gate = rulings_on_a_run(arguments, study)
    print(
        printing.as_json(study, notes, shuffles, gate) if arguments.json else printing.as_text(study, notes)
    )
    sys.stdout.flush()
    return announced(gate) or (0 if study.verdict.best else _NOTHING_RANKED)


def _may_name_people(data: Dataset, scores: list[Ready]) -> set[str]:
    personal = (Unusable.ID, Unusable.FREE_TEXT, Unusable.NAMES)
    labels = [name for name, why in data.set_aside_columns.items() if why in personal]
    labels += [name for name in data.predictors if is_free_text(data.column(name))]
    columns = {*labels, *data.roles.exclude, *filter(None, [data.roles.group, data.roles.identifier])}
    return columns - {data.outcome, *(column for score in scores for column in score.columns)}


def _decisions(arguments: argparse.Namespace, plan: Plan) -> dict[str, Any]:
    """Checked before the run, since a mistake that shows only in the output would cost every fit."""
    thresholds = dict(map(_own_threshold, arguments.thresholds))
    judging = Judging(
        **{name: getattr(arguments, name) for name in _JUDGING}, thresholds=tuple(thresholds.items())
    )
    outcome = plan.data.target
    metric = configured(
        judging.metric or outcome.metrics[0],
        outcome,
        thresholds=thresholds,
        band=judging.band,
        average=judging.average,
        power=judging.power,
    )
    if not metric.uses_threshold:
        judging = replace(judging, threshold=None)
        if arguments.threshold is not None and arguments.rule not in (None, "fixed"):
            raise InputError(f"--rule {arguments.rule} chooses the threshold. Leave out --threshold.")
    if arguments.threshold is not None:
        outcome.require(Prediction.CLASSES, "--threshold")
    for noun, name, known in (
        *(
            ("model", name, [item.name for item in plan.candidates])
            for name in (arguments.model, arguments.champion, arguments.challenger, *thresholds)
        ),
        ("class", arguments.event, plan.data.classes),
    ):
        if name not in (None, *known):
            raise InputError(unknown(noun, name, known))
    extra = (
        {}
        if arguments.permutations is None
        else {"permutation_test": {"n_permutations": arguments.permutations}}
    )
    given = {name: value for name in _DECIDED if (value := getattr(arguments, name)) is not None}
    decisions = Decisions(
        **given, **report_decisions(arguments, extra), costs=arguments.cost, judging=judging
    )
    if decisions.fit_on == "training":
        training_split(plan)
    decisions.check_against(outcome)
    return decisions.to_mapping(keeping=given)


def _own_threshold(text: str) -> tuple[str, float]:
    name, value = assignment(text, "--thresholds")
    try:
        return name, float(value)
    except ValueError:
        raise InputError(f"--thresholds takes a number, as in radius=15, not '{text}'.") from None


def _columns(lists: list[str], table: Table) -> list[str]:
    return [name for text in lists for name in expand_ranges(text, table.frame.columns)]


def _scores(arguments: argparse.Namespace, table: Table) -> list[Ready]:
    plain, backwards, probabilities = (
        _columns(lists, table)
        for lists in (arguments.scores, arguments.reversed_scores, arguments.probabilities)
    )
    return [
        Score(name, higher_is_positive=name not in backwards, is_probability=name in probabilities)
        for name in dict.fromkeys([*plain, *backwards, *probabilities])
    ]


def _dataset(
    arguments: argparse.Namespace, table: Table, test: Table | None, scores: list[Ready]
) -> tuple[Dataset, list[str]]:
    """The dataset, and the notes on how its files were read."""
    notes, outcome = list(table.notes), arguments.outcome
    if outcome is None:
        outcome = guess_outcome(table.frame)
        notes.append(f"No outcome was named, so '{outcome}' is taken. Name another with --outcome.")
    only = _columns(arguments.predictors, table)
    exclude = [
        *_columns(arguments.exclude, table),
        *(name for score in scores for name in _own_columns(score)),
    ]
    exclude += [name for name in table.frame.columns if only and name not in (*only, outcome)]
    notes += [f"Test file: {note}" for note in test.notes] if test else []
    categories = [name for name, kind in (table.options.types or {}).items() if kind == "category"]
    read = partial(
        Dataset,
        table.frame,
        outcome,
        arguments.positive,
        exclude,
        keep=_columns(arguments.keep, table),
        order=arguments.order,
        test=test.frame if test else None,
        **{role: getattr(arguments, role) for role in _ROLES},
        censored=arguments.censored,
        as_is=[*arguments.as_is, *categories],
        **mending_options(arguments),
    )
    if arguments.kind or any(isinstance(score, Predicted) for score in scores):
        return read(kind=arguments.kind), notes
    proposed = read(kind=PROPOSED)
    return proposed if _suits_the_flags(arguments, proposed) else read(), notes


def _own_columns(score: Ready) -> tuple[str, ...]:
    return score.all_columns if isinstance(score, Predicted) else score.columns


def _suits_the_flags(arguments: argparse.Namespace, data: Dataset) -> bool:
    """A model, a metric or a decision that needs another kind of outcome says which kind is meant."""
    needs = [CATALOGUE[key].needs for key in _model_keys(arguments) if key in CATALOGUE]
    needs += [METRICS[arguments.metric].needs] if arguments.metric else []
    needs += [Prediction.NUMBER] if arguments.log_outcome else []
    needs += [Prediction.MEAN] if arguments.coverage or arguments.tolerance else []
    needs += [Prediction.CLASSES] if arguments.event or arguments.cost else []
    return all(map(data.target.offers, needs))


def _model_keys(arguments: argparse.Namespace) -> list[str]:
    return [key.strip() for key in ",".join(arguments.models or ()).split(",") if key.strip()]


def _models(arguments: argparse.Namespace, data: Dataset, scores: list[Ready]) -> list[Model]:
    if arguments.models == ["all"]:
        keys = [model.key for model in suited_to(data) if not (model.obstacle or model.is_blend)]
    elif arguments.models is not None:
        keys = _model_keys(arguments)
    else:
        keys = [] if scores else default_models(data)
    params: dict[str, dict[str, Any]] = {key: {} for key in keys}
    for text in arguments.param:
        path, value = assignment(text, "--param")
        key, _, name = path.partition(".")
        if key not in params or not name:
            raise InputError(f"--param {text} must start with one of the models, as in ridge.alpha=3.")
        params[key][name] = value
        with contextlib.suppress(ValueError):
            params[key][name] = json.loads(_PYTHON_WORDS.get(value, value))
    models = [Model(key, params=params[key], tune=arguments.tune, select=arguments.select) for key in params]
    models = thorough(models, data) if arguments.effort == "thorough" else models
    return with_log_twins(models) if arguments.log_outcome else models


def _scheme_parameters() -> dict[str, Parameter]:
    """A flag that several schemes share is described by the first of them."""
    by_name: dict[str, Parameter] = {}
    for scheme in SCHEMES.values():
        by_name = by_name | parameters_of(scheme) | by_name
    return by_name


def _typed(parameter: Parameter) -> dict[str, Any]:
    if isinstance(parameter.default, bool):
        return {"action": argparse.BooleanOptionalAction}
    if parameter.choices:
        return {"choices": parameter.choices}
    return {"type": type(parameter.default), "metavar": "N" if isinstance(parameter.default, int) else "X"}


def _scheme(arguments: argparse.Namespace, data: Dataset, models: list[Model]) -> Scheme:
    usual = recommend(data, fits=bool(models), effort=effort_of(models)).scheme
    base = SCHEMES[arguments.scheme]() if arguments.scheme else usual
    given = {name: value for name in _scheme_parameters() if (value := getattr(arguments, name)) is not None}
    if foreign := [flag(name) for name in given if name not in parameters_of(base)]:
        raise InputError(
            f"The scheme '{base.key}' takes no {listed(foreign)}. Choose one that does with --scheme."
        )
    return replace(base, **given)
