"""The boosting libraries, which may be missing or unable to load where scikit-learn is fine."""

import sys
from functools import cache
from importlib import import_module
from typing import Any

BOOSTERS = {"lightgbm": "LightGBM", "xgboost": "XGBoost", "catboost": "CatBoost"}
_TAKING_CODES = ("lightgbm", "xgboost")


@cache
def library_obstacle(package: str | None) -> str | None:
    """Why the package cannot be used here, and how to get it."""
    if package is None:
        return None
    try:
        import_module(package)
    except ModuleNotFoundError:
        return f"{BOOSTERS[package]} is not installed. Get it with: pip install {package}"
    except (OSError, ValueError):  # XGBoost's own error is a ValueError.
        remedy = {"darwin": "brew install libomp", "win32": "winget install Microsoft.VCRedist.2015+.x64"}
        return (
            f"{BOOSTERS[package]} cannot load, most likely for lack of OpenMP. Get that with: "
            f"{remedy.get(sys.platform, 'apt install libgomp1')}"
        )
    return None


def library_of(estimator: Any) -> str:
    return type(estimator).__module__.partition(".")[0]


def is_booster(estimator: Any) -> bool:
    """Of those that take categories as codes. CatBoost is given indicators, on which it is far quicker."""
    return library_of(estimator) in _TAKING_CODES


def category_parameters(estimator: Any, n_columns: int, n_coded: int) -> dict[str, Any]:
    """What tells a booster that its last columns hold the codes of categories."""
    if not n_coded:
        return {}
    if library_of(estimator) == "lightgbm":
        return {"categorical_column": list(range(n_columns - n_coded, n_columns))}
    return {"enable_categorical": True, "feature_types": ["q"] * (n_columns - n_coded) + ["c"] * n_coded}
