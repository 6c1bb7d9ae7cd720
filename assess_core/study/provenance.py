"""Where a result came from: its file, and the libraries that computed it."""

import platform
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from importlib.metadata import PackageNotFoundError, version
from typing import Any

from msgspec import Struct

from assess_core import __version__
from assess_core.arrays import Floats
from assess_core.assessment import Assessment
from assess_core.data.cohort import Cohort
from assess_core.data.source import Source
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions
from assess_core.inference.doubt import Doubt
from assess_core.models.blending import with_members
from assess_core.models.libraries import BOOSTERS

_LIBRARIES = ("scikit-learn", "numpy", "scipy", "pandas")
_UNKNOWN = "unversioned"


class Recommendation(Struct, frozen=True):
    model: str | None
    judging: dict[str, Any]
    """The arguments of the verdict that recommended it."""


@dataclass(frozen=True, eq=False)
class Validated:
    """A cohort with the predictions that it was given, which a study file keeps."""

    cohort: Cohort
    model: str | None = None
    """None, like `values`, where the study's model could not score the cohort."""
    fit_on: str = "all"
    values: Floats | None = None


class Reopened(Assessment):
    """A result from a study file. It keeps its origin, so that saving it again loses nothing."""

    def __init__(
        self,
        plan: Plan,
        predictions: Mapping[str, Predictions],
        libraries: Mapping[str, str],
        recommendation: Recommendation | None = None,
        validated: Validated | None = None,
        doubt: Doubt | None = None,
    ) -> None:
        super().__init__(plan, predictions, doubt)
        self.libraries = libraries
        self.recommendation = recommendation
        self.validated = validated


@cache
def installed_libraries() -> Mapping[str, str]:
    """Our own version comes from the code, since a clone's install keeps the one that it was made at."""
    others = {name: _version(name) for name in _LIBRARIES}
    return {"model-assessment": __version__, **others, "python": platform.python_version()}


def _version(name: str) -> str:
    try:
        return version(name)
    except PackageNotFoundError:
        return _UNKNOWN


def libraries_of(result: Assessment) -> Mapping[str, str]:
    """The versions that made the result's predictions."""
    if isinstance(result, Reopened):
        return result.libraries
    boosters = filter(None, (model.traits.package for model in with_members(result.plan.models)))
    return {name: import_module(name).__version__ for name in boosters} | dict(installed_libraries())


def recommendation_of(result: Assessment) -> Recommendation | None:
    return result.recommendation if isinstance(result, Reopened) else None


def validation_of(result: Assessment) -> Validated | None:
    return result.validated if isinstance(result, Reopened) else None


def source_of(result: Assessment, given: Source | str | None = None) -> Source | None:
    if given is None:
        return result.data.source
    return given if isinstance(given, Source) else Source(str(given))


def changed_libraries(result: Assessment) -> list[str]:
    """A phrase for each library whose version here is not the one that made the result."""
    now = {name: _version(name) for name in BOOSTERS} | dict(installed_libraries())
    return [
        f"{name} was {then} and is now {now[name]}"
        for name, then in libraries_of(result).items()
        if now.get(name, then) not in (then, _UNKNOWN)
    ]
