"""Each column's role by name, and changing it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

import pandas as pd

from assess_core.data.arguments import Roles
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend, part_name
from assess_core.errors import InputError
from assess_core.outcomes import KINDS, Kind
from assess_core.wording import counted, quoted

Role = Literal[
    "predictor",
    "outcome",
    "ID",
    "group",
    "time",
    "weight",
    "exposure",
    "segment",
    "fold",
    "existing score",
    "ignored",
]
ROLE_MEANINGS: dict[Role, str] = {
    "predictor": "Models may learn from it.",
    "outcome": "What is predicted.",
    "ID": "Names the rows in exports.",
    "group": "Rows with the same value, such as one customer's, stay on one side of every split.",
    "time": "Orders the rows, so that models are tested on later ones.",
    "weight": "Sampling weights, used in fits and metrics.",
    "exposure": "How long, or how much, a row was at risk. A count or an amount grows in step with it.",
    "segment": "Performance is broken down by it.",
    "fold": "The fold in which another tool held the row out.",
    "existing score": "Already scores or predicts the rows, and is judged beside the models.",
    "ignored": "Left out.",
}
ROLES: tuple[Role, ...] = get_args(Role)
_FIELDS: dict[Role, str] = {
    "ID": "identifier",
    "group": "group",
    "time": "time",
    "weight": "weight",
    "exposure": "exposure",
    "segment": "segment",
    "fold": "fold",
}
_SHARING = ("group", "segment")
"""The roles that one column can have together."""
_ARTICLES = {
    "predictor": ("a predictor", "predictors"),
    "existing score": ("an existing score", "existing scores"),
    "ignored": ("ignored", "ignored"),
}


@dataclass(frozen=True)
class RolesAndScores:
    """A Dataset's roles, with the columns that are existing scores. Those are among `roles.exclude`."""

    roles: Roles
    scores: tuple[str, ...] = ()

    def dataset(self, frame: pd.DataFrame, test: pd.DataFrame | None = None) -> Dataset:
        return Dataset(frame, test=test, **self.roles.arguments)

    def by_column(self, data: Dataset) -> dict[str, Role]:
        roles: dict[str, Role] = dict.fromkeys(data.frame.columns, "ignored")
        roles |= dict.fromkeys((*data.predictors, *data.sources_of(data.predictors)), "predictor")
        roles |= dict.fromkeys(self.scores, "existing score")
        for source in (data.roles, self.roles):  # The dataset may have found a role that nobody gave.
            roles |= {name: role for role, field in _FIELDS.items() if (name := getattr(source, field))}
        return roles | {self.roles.outcome: "outcome"}

    def giving(self, role: Role, columns: Sequence[str], data: Dataset | None = None) -> "RolesAndScores":
        """The columns take the role. One that they displace is ignored, unless it was the outcome.

        `data` shows which dates have parts. Those become predictors through their parts, and not whole.
        """
        if len(columns) != 1 and role in ("outcome", *_FIELDS):
            raise InputError(f"Only one column can be the {role}, not {counted(len(columns), 'column')}.")
        if list(columns) == [self.roles.outcome]:
            if role == "outcome":
                return self
            raise InputError(
                f"'{columns[0]}' is the outcome. Choose another outcome before changing its role."
            )
        columns = [name for name in columns if name != self.roles.outcome]
        freed = self.without(columns)
        roles, change = freed.roles, dict[str, Any]()
        if role == "outcome":
            # A column that was ignored is so again once it is no longer the outcome.
            change = {"outcome": columns[0], "positive": None, "kind": None, "exclude": self.roles.exclude}
            change |= {
                "censored": None,
                "exposure": None,
                "order": (),
                "mends": tuple(each for each in roles.mends if each != roles.horizon),
            }
        elif role in _FIELDS:
            displaced = filter(None, [getattr(roles, _FIELDS[role])])
            change = {_FIELDS[role]: columns[0], "exclude": (*roles.exclude, *displaced)}
            if role == "exposure" and not _takes_an_exposure(roles.kind):
                change |= {"kind": None, "positive": None, "order": ()}
            if role in _SHARING:
                change |= {
                    field: columns[0] for field in _SHARING if getattr(self.roles, field) == columns[0]
                }
        elif role != "predictor":
            change = {"exclude": (*roles.exclude, *columns)}
        elif len(columns) == 1 and not (data and _gives_parts(data, columns[0])):
            # Only a column that is asked for on its own overrules being set aside.
            change = {"keep": (*roles.keep, *columns)}
        scores = (*freed.scores, *columns) if role == "existing score" else freed.scores
        return RolesAndScores(replace(roles, **change), scores)

    def leaving_as_is(self, names: Sequence[str]) -> "RolesAndScores":
        return replace(self, roles=replace(self.roles, as_is=(*self.roles.as_is, *names)))

    def predicting(self, positive: object, kind: Kind | None, order: Sequence[str] = ()) -> "RolesAndScores":
        exposure = self.roles.exposure if _takes_an_exposure(kind) else None
        roles = replace(self.roles, positive=positive, kind=kind, order=tuple(order), exposure=exposure)
        return replace(self, roles=roles)

    def following(self, horizon: Mend | None, censored: object = None) -> "RolesAndScores":
        """As the time to an event or, with no horizon, no longer so."""
        others = tuple(each for each in self.roles.mends if each.kind != "horizon")
        roles = replace(self.roles, mends=others, censored=censored, kind=None, exposure=None, order=())
        if horizon is None:
            return replace(self, roles=roles).leaving_as_is(["follow_up_time"])
        return replace(self, roles=roles.with_mends([horizon]))

    def predicting_from(self, chosen: Sequence[str], columns: Sequence[str]) -> "RolesAndScores":
        """Of all `columns`, only the chosen are predictors. Those with another role keep it."""
        wanted, special = set(chosen) - set(self.scores), set(self.roles.special)
        exclude = tuple(name for name in columns if name not in wanted and name not in special)
        keep = tuple(name for name in self.roles.keep if name in wanted)
        return replace(self, roles=replace(self.roles, exclude=exclude, keep=keep))

    def mending(self, mends: Sequence[Mend]) -> "RolesAndScores":
        roles = self.roles.with_mends(mends)
        if any(mend.column == roles.outcome and mend.kind != "leave_out" for mend in mends):
            merged = {mend.value: mend.into for mend in mends if mend.column == roles.outcome}
            roles = replace(roles, positive=merged.get(roles.positive, roles.positive) or None, kind=None)
        return replace(self, roles=roles)

    def unmending(self, mend: Mend) -> "RolesAndScores":
        left = self.without([part_name(mend.column)]) if mend.kind == "part" else self
        roles = replace(left.roles, mends=tuple(each for each in left.roles.mends if each != mend))
        if mend.column == roles.outcome and mend.kind != "leave_out":
            roles = replace(
                roles, positive=mend.value if roles.positive == mend.into else roles.positive, kind=None
            )
        return replace(left, roles=roles)

    def forgetting(self, columns: Sequence[str]) -> "RolesAndScores":
        """For columns that the table no longer has."""
        as_is = tuple(name for name in self.roles.as_is if name not in columns)
        left = replace(self, roles=replace(self.roles, as_is=as_is)).without(columns)
        for mend in self.roles.mends:
            left = left.unmending(mend) if mend.column in columns else left
        return left

    def renumbered(self, n_rows: int) -> "RolesAndScores":
        """For a table in which only the first `n_rows` keep their numbers."""
        mends = tuple(mend for mend in self.roles.mends if mend.last_row <= n_rows)
        return replace(self, roles=replace(self.roles, mends=mends))

    def without(self, columns: Sequence[str]) -> "RolesAndScores":
        """With nothing said about these columns, unless one is the outcome."""
        gone = set(columns)

        def others(names: tuple[str, ...]) -> tuple[str, ...]:
            return tuple(name for name in names if name not in gone)

        cleared: dict[str, Any] = {
            field: None for field in _FIELDS.values() if getattr(self.roles, field) in gone
        }
        roles = replace(
            self.roles, exclude=others(self.roles.exclude), keep=others(self.roles.keep), **cleared
        )
        return RolesAndScores(roles, others(self.scores))


def _gives_parts(data: Dataset, name: str) -> bool:
    return data.frame[name].dtype.kind == "M" and name not in data.set_aside_columns


def _takes_an_exposure(kind: Kind | None) -> bool:
    return kind in KINDS and KINDS[kind].takes_an_exposure


def now_having(role: Role, columns: Sequence[str]) -> str:
    """The sentence that tells of a change of role."""
    one, several = _ARTICLES.get(role, (f"the {role}", ""))
    return f"{quoted(columns, most=3)} {f'is now {one}' if len(columns) == 1 else f'are now {several}'}."
