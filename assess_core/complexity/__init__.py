"""How complex a model should be: held-out error, bias and variance, SRM, AIC and BIC.

The names are imported on first use, so that the formulas in `bounds` load without scikit-learn.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from assess_core.complexity.bounds import vapnik_bound
    from assess_core.complexity.curve import complexity_curve
    from assess_core.complexity.learning import learning_curve
    from assess_core.complexity.likelihood import information_criteria
    from assess_core.complexity.vc_dimension import measure_vc_dimension

__all__ = [
    "complexity_curve",
    "information_criteria",
    "learning_curve",
    "measure_vc_dimension",
    "vapnik_bound",
]

_HOMES = dict(zip(__all__, ("curve", "likelihood", "learning", "vc_dimension", "bounds"), strict=True))


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)
