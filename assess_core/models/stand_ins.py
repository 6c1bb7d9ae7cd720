"""What stands for the parts of a model that a study file cannot hold."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

from assess_core.errors import InputError


@dataclass(frozen=True)
class AbsentEstimator:
    """An estimator of the user's own, of which a study keeps only the predictions."""

    class_name: str

    @property
    def obstacle(self) -> str:
        return (
            f"A study file keeps the predictions of your own {self.class_name}, but not its code, so it "
            "cannot be fitted again. Choose a catalogue model, or fit it in Python."
        )

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        return {}

    def __sklearn_clone__(self) -> NoReturn:
        raise InputError(self.obstacle)


@dataclass(frozen=True)
class Unstorable:
    """A parameter's value, such as a function, of which a study keeps only the name."""

    description: str

    def __repr__(self) -> str:
        return f"<{self.description}, which a study file cannot hold>"


def holds_unstorable(value: Any) -> bool:
    if isinstance(value, Mapping | list | tuple):
        return any(map(holds_unstorable, value.values() if isinstance(value, Mapping) else value))
    return isinstance(value, Unstorable)
