"""What can be wrong with time-to-event data."""

from collections.abc import Iterator

from assess_core.data.checks.finding import Finding, ignoring, known_in_time
from assess_core.data.dataset import Dataset
from assess_core.data.horizon import TELLS_THE_TIME, correlation_with_the_time
from assess_core.outcomes import TimeToEvent
from assess_core.wording import counted, quoted

_FEW_STILL_FOLLOWED = 0.05


def faults(data: Dataset) -> Iterator[Finding]:
    target = data.target
    if not isinstance(target, TimeToEvent):
        message = (
            "This study left out the rows that were censored before its horizon, so its risks are too high, "
            "though they look well calibrated. Run it again, and every row will count."
        )
        yield Finding("censored_rows_dropped", "error", message, (data.outcome,))
        return
    n_followed = int((target.times > target.follow_up.horizon).sum())
    if target.is_lost.any() and n_followed < _FEW_STILL_FOLLOWED * target.is_lost.sum():
        message = (
            f"Only {counted(n_followed, 'row is', 'rows are')} followed past {target.when}, against "
            f"{target.is_lost.sum():,} censored before then. An earlier horizon gives firmer figures."
        )
        yield Finding("few_followed", "warning", message, (target.follow_up.column,))
    if target.is_out_of_reach:
        message = (
            f"How long rows are followed depends on {quoted(target.censoring_names, most=4)}, and some "
            f"kinds of row are hardly ever followed to {target.when}. No weights can allow for that, so the "
            "risk, the AUC and the calibration may all be well off. Choose an earlier horizon."
        )
        yield Finding("dependent_censoring", "error", message)
    elif target.censoring_names:
        plain = target.with_censoring_by(target.censoring_x[:, :0], (), data.weights).risk(data.weights)
        message = (
            f"How long rows are followed depends on {quoted(target.censoring_names, most=4)}, so the weights "
            f"allow for that. It moves the risk by {target.when} from {plain:.1%} to "
            f"{target.risk(data.weights):.1%}."
        )
        yield Finding("dependent_censoring", "info", message)


def tells_the_time(data: Dataset) -> Iterator[Finding]:
    """Such as the total paid so far."""
    target = data.target
    assert isinstance(target, TimeToEvent)
    for column in map(data.column, data.predictors):
        if abs(correlation := correlation_with_the_time(target, column)) >= TELLS_THE_TIME:
            name = data.sources_of([column.name])[0]
            message = (
                f"'{column.name}' nearly gives the time of the event (a rank correlation of "
                f"{correlation:.2f}). If it grows during follow-up, as a running total does, it flatters "
                "every model."
            )
            yield Finding(
                "leak_by_value", "warning", message, (name,), fix=ignoring(name), question=known_in_time(name)
            )
