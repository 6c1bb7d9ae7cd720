"""The flags of `run` that say how the rows are split, made from the schemes' own settings."""

import argparse
from dataclasses import replace

from assess_app.command.flags import flag, labelled_help, value_of
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.effort import effort_of
from assess_core.parameters import Parameter, parameters_of
from assess_core.resampling import SCHEMES, Scheme
from assess_core.resampling.default import recommend
from assess_core.wording import listed


def add_scheme_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("cross-validation and other resampling").add_argument
    add(
        "--scheme",
        choices=SCHEMES,
        metavar="KEY",
        help=f"how to split the rows: {', '.join(SCHEMES)} (default: the one that suits the data)",
    )
    for name, parameter in _parameters().items():
        users = ", ".join(key for key, scheme in SCHEMES.items() if name in parameters_of(scheme))
        meaning = labelled_help(name, parameter.label, parameter.help)
        add(flag(name), help=f"{meaning} (for {users})", **value_of(parameter))
    add("--seed", type=int, default=0, metavar="N", help="the random seed (default: 0)")


def scheme_from(arguments: argparse.Namespace, data: Dataset, models: list[Model]) -> Scheme:
    usual = recommend(data, fits=bool(models), effort=effort_of(models)).scheme
    base = SCHEMES[arguments.scheme]() if arguments.scheme else usual
    given = {name: value for name in _parameters() if (value := getattr(arguments, name)) is not None}
    if foreign := [flag(name) for name in given if name not in parameters_of(base)]:
        raise InputError(
            f"The scheme '{base.key}' takes no {listed(foreign)}. Choose one that does with --scheme."
        )
    return replace(base, **given)


def _parameters() -> dict[str, Parameter]:
    """A flag that several schemes share is described by the first of them."""
    by_name: dict[str, Parameter] = {}
    for scheme in SCHEMES.values():
        for name, parameter in parameters_of(scheme).items():
            by_name.setdefault(name, parameter)
    return by_name
