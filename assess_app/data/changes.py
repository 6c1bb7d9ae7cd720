"""Changes to the roles and the clean-ups. One that fails raises InputError and changes nothing."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from assess_app.choices import Choices
from assess_app.data.loading import read_again
from assess_app.workspace import Notice, Workspace
from assess_core.data.checks import Finding, Fix
from assess_core.data.mends import Mend
from assess_core.data.profile import mend_effects
from assess_core.data.roles import RolesAndScores, now_having
from assess_core.models.effort import with_log_twins
from assess_core.resampling import ForwardInTime
from assess_core.resampling.default import recommend
from assess_core.wording import listed, uncapitalised


def apply_fix(workspace: Workspace, fix: Fix) -> None:
    choices = workspace.choices
    if fix.adds_log_models:
        workspace.edit("the models on the log scale", choices.with_models(with_log_twins(choices.models)))
    elif fix.type:
        retype(workspace, dict.fromkeys(fix.columns, fix.type))
    elif fix.option and choices.file.table:
        turned_on: dict[str, Any] = {fix.option: True}
        read_again(workspace, choices.file, replace(choices.file.options, **turned_on))
    elif fix.kind:
        change_roles(workspace, choices.roles_and_scores.predicting(None, fix.kind, fix.order))
    else:
        wanted = choices.roles_and_scores.mending(fix.mends)
        change_roles(workspace, wanted.giving(fix.role, fix.columns) if fix.role else wanted)
    if workspace.choices is not choices and workspace.notice is None:
        workspace.notice = Notice(f"Done: {uncapitalised(fix.label)}.", offers="Undo")


def leave_as_is(workspace: Workspace, finding: Finding) -> None:
    """Undo what was applied, or answer yes to a question."""
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.leaving_as_is(finding.as_is))
    what = "undoing a fix" if finding.is_applied else "the answer"
    workspace.edit(what, after, notice="That is now taken as it is, and will not be raised again.")


def mend(workspace: Workspace, *mends: Mend) -> None:
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.mending(mends))
    effects = mend_effects(after.data)
    workspace.edit("the clean-up", after, notice=" ".join(effects[each] for each in mends[:3]))


def unmend(workspace: Workspace, mend: Mend) -> None:
    after = workspace.choices.with_roles(workspace.choices.roles_and_scores.unmending(mend))
    workspace.edit("the removal of a clean-up", after, notice="The clean-up is removed.")


def change_roles(workspace: Workspace, wanted: RolesAndScores) -> None:
    before = workspace.choices
    if wanted.roles.outcome != before.roles.outcome:
        # An outcome that is taken up again is predicted as it was before.
        for step in workspace.steps:
            if step.choices.predicts(before.file, wanted.roles.outcome):
                was = step.choices.roles
                wanted = wanted.predicting(was.positive, was.named_kind, was.order)
    after = before.with_roles(wanted)
    workspace.edit("the change of roles", after, notice=_side_effects(before, after))


def _side_effects(before: Choices, after: Choices) -> str:
    """Nothing, where one column took another role and that was all."""
    was, now = (choices.roles_and_scores.by_column(choices.data) for choices in (before, after))
    moved = defaultdict(list)
    for name, role in now.items():
        if was.get(name, role) != role:
            moved[role].append(name)
    effects = []
    if sum(map(len, moved.values())) > 1:
        effects += [now_having(role, names) for role, names in moved.items()]
    staying = [model.name for model in after.models]
    gone = [model.name for model in before.models if model.name not in staying]
    if gone and before.data.kind == after.data.kind:
        effects.append(f"With no column left, {listed(gone)} left the plan.")
    if before.scheme != after.scheme:
        advice = recommend(after.data, fits=bool(after.models))
        reason = ", which keeps time in order" if isinstance(advice.scheme, ForwardInTime) else ""
        effects.append(f"The scheme is now the recommended one{reason}.")
    return " ".join(effects)


def retype(workspace: Workspace, types: Mapping[str, str]) -> None:
    file = workspace.choices.file
    for finding in workspace.choices.data.applied:
        if finding.code == "numbers_as_text" and types.get(finding.columns[0]) == "category":
            leave_as_is(workspace, finding)
    mended = {each.column for each in workspace.choices.roles.mends if each.kind in ("merge", "types")}
    if file.table and mended.isdisjoint(types):
        # The file's own text still has what its first reading lost, such as leading zeros.
        read_again(workspace, file, replace(file.options, types={**(file.options.types or {}), **types}))
    else:
        mend(workspace, *(Mend("types", name, kind) for name, kind in types.items()))
