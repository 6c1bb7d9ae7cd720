"""Objects whose pickles carry their own source code, and so load where this package is not installed.

The downloaded model therefore runs the very code that the product runs. Unlike the bytecode that cloudpickle
would store, source works in any later Python.
"""

import inspect
import re
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import Any

CARRIED = (
    "arrays",
    "errors",
    "wording",
    "cells",
    "words",
    "portable",
    "reading.spellings",
    "data.cleaning",
    "data.date_parts",
    "preparation.steps",
    "preparation.terms",
    "preparation.encoders",
    "preparation.pipeline",
    "outcomes.hazards",
    "outcomes.links",
    "models.hazard_model",
    "models.ordinal_model",
    "models.points_model",
    "models.naive_model",
    "models.blend_model",
)
"""They are joined into one namespace. Each may import only those before it, pandas and scikit-learn."""


class Portable:
    def __reduce__(self) -> tuple[Any, ...]:
        return _Maker(type(self)), (), vars(self)


@dataclass(frozen=True)
class _Maker:
    """Makes an empty instance. A pickle finds classes only by import, so it stores this instead."""

    kind: type

    def __call__(self) -> Any:
        return object.__new__(self.kind)

    def __reduce__(self) -> tuple[Any, ...]:
        return eval, (f"_Maker({self.kind.__name__})", _CODE)


class _Code:
    """Loads as the namespace of the carried modules."""

    def __reduce__(self) -> tuple[Any, ...]:
        return eval, ("exec(_SOURCE, globals()) or globals()", {"_SOURCE": _source()})


_CODE = _Code()


@cache
def _source() -> str:
    if carried := globals().get("_SOURCE"):  # A loaded model is being saved again.
        return str(carried)
    package = __name__.partition(".")[0]
    joined = "\n".join(inspect.getsource(import_module(f"{package}.{name}")) for name in CARRIED)
    return re.sub(rf"from {package}\S* import (\([^)]*\)|.*)", "pass", joined)
