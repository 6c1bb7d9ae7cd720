"""A family laid over a table: its members as Models, and the splits that judge them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np
from msgspec import Struct

from assess_core.analyses.complexity.families import FAMILIES, Family, Limits
from assess_core.analyses.refitting import check_dataset, lone_model, quick_scheme, without_test_file
from assess_core.data.columns import NumericColumn
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import Plan, make_plan
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE
from assess_core.models.resolving import resolve
from assess_core.parameters import typed
from assess_core.preparation.encoding import Predictors
from assess_core.resampling import Scheme
from assess_core.wording import listed, quoted, unknown

MAX_MEMBERS = 250


@dataclass(frozen=True, eq=False)
class Sweep:
    family: Family
    base: Model
    """The model that the family varies."""
    members: dict[float, Model]
    """By the family's value, from the simplest."""
    plan: Plan
    """The members and the baseline."""


class Wanted(Struct, frozen=True, forbid_unknown_fields=True):
    """A sweep in plain values, as a page or a study file asks for one."""

    family: str = "forward"
    model: str | None = None
    columns: tuple[str, ...] | None = None
    values: tuple[int | float, ...] | None = None

    @classmethod
    def of(cls, options: dict[str, Any]) -> "Wanted":
        return typed(options, cls, "options")

    def sweep(self, data: Dataset, seed: int) -> Sweep:
        if self.family not in FAMILIES:
            raise InputError(unknown("family", self.family, FAMILIES))
        model = Model(self.model or FAMILIES[self.family].default_model(data), columns=self.columns)
        on = f" on {listed(self.columns, most=2)}" if self.columns and self.family != "variables" else ""
        return make_sweep(
            data,
            self.family,
            model=replace(model, name=model.traits.label + on),
            values=self.values,
            seed=seed,
        )


def make_sweep(
    data: Dataset,
    family: str,
    scheme: Any = None,
    *,
    model: str | Model | None = None,
    columns: Iterable[str] | None = None,
    values: Iterable[float] | None = None,
    seed: int = 0,
) -> Sweep:
    """Check a sweep and make its splits, as `complexity_curve` describes. Nothing is fitted."""
    if family not in FAMILIES:
        raise InputError(unknown("family", family, FAMILIES))
    chosen = FAMILIES[family]
    check_dataset(data)
    # Index pairs may name any row of the frame.
    data = without_test_file(data) if scheme is None or isinstance(scheme, Scheme) else data
    base = lone_model(data, chosen.default_model(data) if model is None else model, columns)
    if base.key not in chosen.models:
        suited = [key for key in chosen.models if data.target.offers(CATALOGUE[key].needs)]
        raise InputError(f"The family '{family}' cannot vary '{base.name}'. It varies {quoted(suited)}.")
    predictors = Predictors(tuple(map(data.column, base.columns or ())), data.n_rows)
    if family == "degree" and not any(map(_can_bend, predictors.numeric)):
        raise InputError(
            "A polynomial needs a numeric predictor with three or more values. Choose one, or another family."
        )
    plan = make_plan(data, [base], quick_scheme(data) if scheme is None else scheme, seed=seed)
    if values is None:
        width = max(predictors.width - len(predictors.categorical), 1)
        values = chosen.values(Limits(int(plan.splits.train_sizes.min()), len(predictors.columns), width))
    members = _members(chosen, base, values)
    candidates = resolve([*members.values(), "baseline"], data)
    return Sweep(chosen, base, members, replace(plan, candidates=candidates))


def read_values(typed: str) -> tuple[float, ...] | None:
    """A family's values as a person types them; None if there are none."""
    try:
        numbers = [float(word) for word in re.split(r"[,;]?\s+|;", typed.strip(" ,;")) if word]
    except ValueError:
        raise InputError(
            f"'{typed[:60]}' is not a list of values. Put spaces between the numbers and use a decimal "
            "point, as in 0.5 1 2."
        ) from None
    return tuple(int(number) if number.is_integer() else number for number in numbers) or None


def member(family: Family, base: Model, value: float) -> Model:
    """The family's model at one value. With no columns at all, that is the baseline."""
    columns = base.columns or ()
    if family.parameter is None and not (isinstance(value, Integral) and 0 <= value <= len(columns)):
        raise InputError(
            f"A number of variables must be a whole number from 0 to {len(columns):,}, not {value!r}."
        )
    if family.key in ("variables", "forward") and value == 0:
        return Model("baseline", name=f"{base.name}, {family.phrase(0)}", columns=())
    if family.parameter is None:
        model = replace(base, columns=columns[: int(value)])
    else:
        model = base.with_params({**family.fixed, **base.params, family.parameter: value})
    return replace(model, name=f"{base.name}, {family.phrase(value)}")


def _members(family: Family, base: Model, values: Iterable[float]) -> dict[float, Model]:
    given = list(values) if isinstance(values, Iterable) else [values]
    if len(given) > MAX_MEMBERS:
        raise InputError(f"A curve takes at most {MAX_MEMBERS} values, not {len(given):,}. Give fewer.")
    if base.grid:
        raise InputError(f"'{base.name}' is tuned, and a curve varies one setting itself. Turn tuning off.")
    if None in given or (family.key == "principal_components" and 0 in given):
        raise InputError(f"Every value for '{family.key}' must be a number above zero.")
    members = {value: member(family, base, value) for value in given}
    if len(members) < 2:
        raise InputError("A curve needs at least two models. Give more values or more predictors.")
    return {value: members[value] for value in sorted(members, reverse=family.simpler_when_larger)}


def _can_bend(column: NumericColumn) -> bool:
    return len(np.unique(column.values[~np.isnan(column.values)])) > 2
