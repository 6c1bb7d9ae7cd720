"""`assess run`: compare models on a file, without a browser."""

import argparse
from dataclasses import replace
from pathlib import Path

from assess_app.command import printing
from assess_app.command.checking import rehearse
from assess_app.command.cohort import add_cohort_arguments, with_cohort_from
from assess_app.command.dataset import add_dataset_arguments, dataset_from
from assess_app.command.decisions import add_decision_arguments, decisions_from
from assess_app.command.mending import add_mending_arguments
from assess_app.command.models import add_model_arguments, models_from, scores_from
from assess_app.command.outputs import (
    add_output_arguments,
    add_report_arguments,
    check_outputs,
    write_outputs,
)
from assess_app.command.predictions import add_prediction_arguments, gathered_files, predicted_from
from assess_app.command.progress import watching
from assess_app.command.reading import add_reading_arguments, reading_options
from assess_app.command.requiring import add_gate_arguments, announced, rulings_on_a_run
from assess_app.command.scheme import add_scheme_arguments, scheme_from
from assess_core.analyses.comparison.significance import shuffled
from assess_core.assessment import Assessment, carry_out_both_ways
from assess_core.data.source import Source
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import Plan, Sketch, sketch_plan
from assess_core.engine.runtime import Runtime
from assess_core.models.default import default_notes
from assess_core.reading import read_table
from assess_core.study.study import Study

_NOTHING_RANKED = 3
_ABOUT = """Compare models on a file and print the verdict. Only the file is required.

examples:
  assess run loans.csv
  assess run loans.csv --outcome default --report loans.html --save loans.assess
  assess run predictions.csv --predictions"""
_ENDING = f"""COLUMNS is a list such as 'age,v1-v61,score_*', and may be given more than once.
The exit code is 2 for bad input, and {_NOTHING_RANKED} if no model has a figure."""


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage, parser.description, parser.epilog = "%(prog)s file [options]", _ABOUT, _ENDING
    parser.add_argument("file", help="a table: CSV, Excel, ODS, Parquet, JSON, SPSS, Stata, SAS or ARFF")
    add_dataset_arguments(parser)
    add_model_arguments(parser)
    output = add_output_arguments(parser, "--report")
    output.add_argument("--json", action="store_true", help="print JSON in place of text")
    add_prediction_arguments(parser)
    add_scheme_arguments(parser)
    add_decision_arguments(parser)
    add_cohort_arguments(parser)
    add_report_arguments(parser)
    add_gate_arguments(parser)
    add = parser.add_argument_group("running").add_argument
    add("--workers", type=int, metavar="N", help="the most cores to use (default: all)")
    add("--scheduler", metavar="ADDRESS", help="run on the workers of this Dask scheduler")
    add_mending_arguments(parser)
    add_reading_arguments(parser)


def run(arguments: argparse.Namespace) -> int:
    sketch, source, notes = _sketched(arguments)
    decisions = decisions_from(arguments, sketch.start)
    check_outputs(arguments, [arguments.file, arguments.test, arguments.validate, *arguments.join])
    runtime = Runtime(arguments.workers, arguments.scheduler)
    cost_of(sketch, workers=1).require_room()
    plan = sketch.completed()
    rehearse(arguments, plan, decisions, source)
    study = Study(_carried_out(sketch, plan, runtime), decisions, source=source, runtime=runtime)
    try:
        if arguments.validate and study.has_model:
            with_cohort = with_cohort_from(arguments, study)
            _ = with_cohort.validated  # Refuses a file that the model cannot score.
            study = with_cohort
    finally:  # The fits are kept even where the cohort suits only a model that lost.
        write_outputs(arguments, study)
    shuffles = None if arguments.permutations is None else shuffled(study, arguments.permutations)
    gate = rulings_on_a_run(arguments, study)
    if arguments.json:
        print(printing.as_json(study, notes, shuffles, gate), flush=True)
    else:
        print(printing.as_text(study, notes), flush=True)
    return announced(gate) or (0 if study.verdict.best else _NOTHING_RANKED)


def _sketched(arguments: argparse.Namespace) -> tuple[Sketch, Source, list[str]]:
    """The plan, where its table came from, and the notes on how the two were made."""
    table = read_table(arguments.file, **reading_options(arguments))
    if gathered := gathered_files(arguments, table):
        table = replace(table, frame=gathered.frame, notes=(*table.notes, *gathered.account, *gathered.notes))
    brought = gathered.models if gathered else ()
    scores = [*scores_from(arguments, table), *brought, *map(predicted_from, arguments.predicted)]
    test = read_table(arguments.test, **reading_options(arguments)) if arguments.test else None
    data, notes = dataset_from(arguments, table, test, scores)
    models = models_from(arguments, data, scores)
    if models and arguments.models is None:
        notes += default_notes()
    sketch = sketch_plan(data, [*models, *scores], scheme_from(arguments, data, models), seed=arguments.seed)
    source = gathered.source if gathered else Source.of(Path(arguments.file).name, table, test)
    return sketch, source, notes


def _carried_out(sketch: Sketch, plan: Plan, runtime: Runtime) -> Assessment:
    cost = cost_of(sketch, workers=runtime.workers)
    with watching(cost, plan) as watcher:
        watched = replace(runtime, progress=watcher.progress)
        return carry_out_both_ways(plan, watched, provisional=watcher.provisional)
