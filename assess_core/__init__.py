"""Which predictive model to trust, and how well it will really do.

The names in `__all__` are the public API. They are imported on first use, so that importing the package
loads neither scikit-learn nor SciPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assess_core.assessment import Assessment, assess
    from assess_core.data.dataset import Dataset
    from assess_core.engine.runtime import Runtime
    from assess_core.errors import Cancelled, InputError, WorkerError
    from assess_core.models.candidates import Model, Score
    from assess_core.resampling import (
        Bootstrap,
        FiveByTwo,
        ForwardInTime,
        GroupedKFold,
        Holdout,
        KFold,
        LeaveOneOut,
        LeavePairOut,
        RepeatedHoldout,
        TestFile,
        ThreeWay,
    )
    from assess_core.tables import read_table

__all__ = [
    "Assessment",
    "Bootstrap",
    "Cancelled",
    "Dataset",
    "FiveByTwo",
    "ForwardInTime",
    "GroupedKFold",
    "Holdout",
    "InputError",
    "KFold",
    "LeaveOneOut",
    "LeavePairOut",
    "Model",
    "RepeatedHoldout",
    "Runtime",
    "Score",
    "TestFile",
    "ThreeWay",
    "WorkerError",
    "assess",
    "read_table",
]

# In the order of the data's flow, so that a name loads nothing that comes after it.
_HOMES = (
    "errors",
    "tables",
    "data.dataset",
    "models.candidates",
    "resampling",
    "engine.runtime",
    "assessment",
)


def __getattr__(name: str) -> Any:
    for home in _HOMES if name in __all__ else ():
        if hasattr(module := importlib.import_module(f"{__name__}.{home}"), name):
            return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
