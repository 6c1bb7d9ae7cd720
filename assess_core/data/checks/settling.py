"""Making the fixes whose evidence is clear, so that the run that nobody adjusted is right."""

from collections.abc import Callable, Iterable

import pandas as pd

from assess_core.data.arguments import Roles
from assess_core.data.checks import CHECKS, columns, findings_of, follow_up
from assess_core.data.checks.finding import Finding
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError

Reader = Callable[[Roles], Dataset]


def settled(read: Reader, asked: Roles, frame: pd.DataFrame) -> Dataset:
    """Each check sees the table as the earlier ones left it."""
    known_codes = {code for check in CHECKS for code in check.codes.split()}
    data, applied = _with_a_readable_outcome(read, asked, frame)
    data.require(name for name in asked.as_is if name not in (*known_codes, Roles.EVERYTHING))
    for check in (each for each in CHECKS if each.may_apply and not asked.leaves_everything_as_is):
        if not (clear := [each for each in findings_of(data, check) if _is_to_be_applied(each, asked)]):
            continue
        try:
            data = read(with_fixes(data.roles, clear))
        except InputError:  # The table could not be used that way, so the findings stay as warnings.
            continue
        applied += clear
    data.applied = tuple(each.as_applied() for each in applied)
    return data


def with_fixes(roles: Roles, findings: Iterable[Finding]) -> Roles:
    for fix in filter(None, (finding.fix for finding in findings)):
        roles = fix.made_on(roles)
    return roles


def _with_a_readable_outcome(
    read: Reader, asked: Roles, frame: pd.DataFrame
) -> tuple[Dataset, list[Finding]]:
    """A number with a few cells of text, or a date, cannot be read at all as it stands."""
    try:
        return read(asked), []
    except InputError:
        if asked.outcome not in frame or asked.horizon:
            raise
        finding = columns.text_among_numbers(frame[asked.outcome]) or follow_up.dated_events(frame, asked)
        if finding is None or not _is_to_be_applied(finding, asked):
            raise
        return read(with_fixes(asked, [finding])), [finding]


def _is_to_be_applied(finding: Finding, asked: Roles) -> bool:
    """What the user has said of the same thing stands."""
    if not (finding.done and finding.fix) or finding.is_declined_by(asked):
        return False
    is_overruled = {mend.subject for mend in asked.mends} & {mend.subject for mend in finding.fix.mends}
    return not (is_overruled or asked.leaves_everything_as_is)
