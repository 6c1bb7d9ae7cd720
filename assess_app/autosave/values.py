"""A visitor's choices as JSON. Only the classes that are listed here are ever made from a file.

Every later release must open what this one keeps, and tests/app/test_kept_formats.py holds it to that.
A class is stored under the name given here, whatever the code calls it, and a field under its own name.
So a new field needs a default, and `Unpacker` must translate the old name of one that is renamed.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields
from typing import Any

import msgspec
import numpy as np
import pandas as pd

from assess_app.choices import Choices, File, Import, Question
from assess_core.data.arguments import Roles
from assess_core.data.cohort import Cohort
from assess_core.data.mends import Mend
from assess_core.data.source import Source
from assess_core.engine.plan import Plan
from assess_core.examples import EXAMPLES, Example
from assess_core.models.candidates import Model, Score
from assess_core.models.predicted import Predicted
from assess_core.models.stand_ins import AbsentEstimator, Unstorable
from assess_core.reading import ReadOptions
from assess_core.resampling import SCHEMES
from assess_core.resampling.given import Given
from assess_core.study.decisions import Decisions
from assess_core.study.files.values import plain

CLASSES: dict[str, Any] = {
    "choices": Choices,
    "question": Question,
    "file": File,
    "import": Import,
    "cohort": Cohort,
    "read_options": ReadOptions,
    "roles": Roles,
    "mend": Mend,
    "model": Model,
    "score": Score,
    "predicted": Predicted,
    "absent_estimator": AbsentEstimator,
    "unstorable": Unstorable,
    "scheme.given": Given,
    **{f"scheme.{key}": scheme for key, scheme in SCHEMES.items()},
}
_NAMES = {kind: name for name, kind in CLASSES.items()}


class Packer:
    """Each object is listed once in `objects`, since files and cohorts are told apart by their identity.

    `stored` writes bytes or a table to a file, and gives its name. `in_study` holds what the study file does.
    """

    def __init__(self, stored: Callable[[Any], str], in_study: Mapping[str, object]) -> None:
        self.objects: list[dict[str, Any]] = []
        self._stored = stored
        self._known: dict[int, Any] = {id(value): {"in_study": name} for name, value in in_study.items()}

    def packed(self, value: Any) -> Any:
        if id(value) in self._known:
            return self._known[id(value)]
        match value:
            case np.generic() | np.ndarray():
                return self.packed(value.tolist())
            case None | bool() | int() | float() | str():
                return value
            case list():
                return [self.packed(item) for item in value]
            case tuple():
                return {"tuple": [self.packed(item) for item in value]}
            case Mapping():
                return {"pairs": [[self.packed(key), self.packed(item)] for key, item in value.items()]}
            case bytes() | pd.DataFrame():
                return {"file": self._stored(value)}
            case Decisions():
                return {"decisions": plain(value.to_mapping())}
            case Source():
                return {"source": msgspec.to_builtins(value)}
            case Example():
                return {"example": value.key}
            case Plan():  # That of a study which was reopened, and whose results have since been replaced.
                return None
        return self._listed(value)

    def _listed(self, value: Any) -> Any:
        if type(value) not in _NAMES:
            raise TypeError(f"A {type(value).__name__} cannot be kept")
        given = {each.name: self.packed(getattr(value, each.name)) for each in fields(value) if each.init}
        self.objects.append({"class": _NAMES[type(value)], "fields": given})
        return self._known.setdefault(id(value), {"object": len(self.objects) - 1})


class Unpacker:
    """The reverse. What was in a study that cannot be read comes back as None."""

    def __init__(
        self, objects: list[dict[str, Any]], loaded: Callable[[str], Any], in_study: Mapping[str, object]
    ) -> None:
        self._objects, self._loaded, self._in_study = objects, loaded, in_study
        self._made: dict[int, Any] = {}

    def unpacked(self, value: Any) -> Any:
        match value:
            case list():
                return [self.unpacked(item) for item in value]
            case {"tuple": items}:
                return tuple(self.unpacked(items))
            case {"pairs": pairs}:
                return dict(self.unpacked(pairs))
            case {"file": name}:
                return self._loaded(name)
            case {"decisions": decisions}:
                return Decisions.from_mapping(decisions)
            case {"source": source}:
                return msgspec.convert(source, Source)
            case {"example": key}:
                return EXAMPLES.get(key)
            case {"in_study": name}:
                return self._in_study.get(name)
            case {"object": place}:
                return self._object(place)
            case dict():
                raise ValueError("a value is of an unknown sort")
        return value

    def _object(self, place: int) -> Any:
        if place not in self._made:
            entry = self._objects[place]
            given = {name: self.unpacked(value) for name, value in entry["fields"].items()}
            self._made[place] = CLASSES[entry["class"]](**given)
        return self._made[place]
