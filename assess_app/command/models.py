"""The flags of `run` that say which models are fitted, and which existing scores are judged."""

import argparse
import json
from typing import Any

from assess_app.command.flags import COLUMNS, REPEATED, assignment, columns_in
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Model, Ready, Score
from assess_core.models.catalogue import CATALOGUE, suited_to
from assess_core.models.default import default_models
from assess_core.models.effort import EFFORTS, thorough, with_log_twins
from assess_core.reading import Table

_PYTHON_WORDS = {"True": "true", "False": "false", "None": "null"}


def add_model_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("the models").add_argument
    add(
        "--models",
        action="append",
        metavar="KEYS",
        help=f"'all' that suit the outcome, or a comma-separated list from {', '.join(CATALOGUE)} "
        "(default: a few that suit the data, or none if you give scores or predictions)",
    )
    add(
        "--effort",
        choices=EFFORTS,
        default="quick",
        help="thorough tunes the boosted and penalised models, and adds their blend (default: quick)",
    )
    add("--param", **REPEATED, metavar="KEY.NAME=VALUE", help="set a hyperparameter, such as ridge.alpha=3")
    add("--tune", action="store_true", help="tune each model's hyperparameters inside each training set")
    add("--select", type=int, metavar="N", help="keep the N strongest columns, chosen in each training set")
    add("--log-outcome", action="store_true", help="also fit each model to the logarithm of the outcome")
    add("--scores", **COLUMNS, help="judge these existing scores, in which higher means the event")
    add("--reversed-scores", **COLUMNS, help="judge these existing scores, in which lower means the event")
    add("--probabilities", **COLUMNS, help="judge these existing probabilities of the event")


def scores_from(arguments: argparse.Namespace, table: Table) -> list[Ready]:
    plain, backwards, probabilities = (
        columns_in(lists, table)
        for lists in (arguments.scores, arguments.reversed_scores, arguments.probabilities)
    )
    return [
        Score(name, higher_is_positive=name not in backwards, is_probability=name in probabilities)
        for name in dict.fromkeys([*plain, *backwards, *probabilities])
    ]


def model_keys(arguments: argparse.Namespace) -> list[str]:
    return [key.strip() for key in ",".join(arguments.models or ()).split(",") if key.strip()]


def models_from(arguments: argparse.Namespace, data: Dataset, scores: list[Ready]) -> list[Model]:
    if arguments.models == ["all"]:
        keys = [model.key for model in suited_to(data) if not (model.obstacle or model.is_blend)]
    elif arguments.models is not None:
        keys = model_keys(arguments)
    else:
        keys = [] if scores else default_models(data)
    params: dict[str, dict[str, Any]] = {key: {} for key in keys}
    for text in arguments.param:
        path, value = assignment(text, "--param")
        key, _, name = path.partition(".")
        if key not in params or not name:
            raise InputError(f"--param {text} must start with one of the models, as in ridge.alpha=3.")
        params[key][name] = _parsed(value)
    models = [Model(key, params=params[key], tune=arguments.tune, select=arguments.select) for key in params]
    models = thorough(models, data) if arguments.effort == "thorough" else models
    return with_log_twins(models) if arguments.log_outcome else models


def _parsed(text: str) -> Any:
    try:
        return json.loads(_PYTHON_WORDS.get(text, text))
    except ValueError:
        return text
