"""Which predictive model to trust, and how well it will really do.

The names in `__all__` are the public API. They are imported on first use, so that importing the package
loads neither scikit-learn nor SciPy.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assess_core.assessment import Assessment, assess
    from assess_core.complexity import (
        complexity_curve,
        information_criteria,
        learning_curve,
        measure_vc_dimension,
        vapnik_bound,
    )
    from assess_core.data.checks import check
    from assess_core.data.dataset import Dataset
    from assess_core.deliver.study import load_study, save_study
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

__version__ = "1.0.0"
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
    "check",
    "complexity_curve",
    "information_criteria",
    "learning_curve",
    "load_study",
    "measure_vc_dimension",
    "read_table",
    "save_study",
    "vapnik_bound",
]

_HOMES = {
    "errors": "Cancelled InputError WorkerError",
    "tables": "read_table",
    "data.dataset": "Dataset",
    "data.checks": "check",
    "models.candidates": "Model Score",
    "resampling": "Bootstrap FiveByTwo ForwardInTime GroupedKFold Holdout KFold LeaveOneOut LeavePairOut "
    "RepeatedHoldout TestFile ThreeWay",
    "engine.runtime": "Runtime",
    "assessment": "Assessment assess",
    "complexity": "complexity_curve information_criteria learning_curve measure_vc_dimension vapnik_bound",
    "deliver.study": "load_study save_study",
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names.split():
            return getattr(importlib.import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
