"""What is predicted. Each kind of outcome is one module, which owns all that depends on the kind."""

from assess_core.outcomes.amount import Amount, Count
from assess_core.outcomes.binary import Binary
from assess_core.outcomes.multiclass import Multiclass
from assess_core.outcomes.numeric import Numeric
from assess_core.outcomes.ordinal import Ordinal
from assess_core.outcomes.outcome import Kind, Outcome, Prediction
from assess_core.outcomes.time_to_event import TimeToEvent

__all__ = [
    "KINDS",
    "Amount",
    "Binary",
    "Count",
    "Kind",
    "Multiclass",
    "Numeric",
    "Ordinal",
    "Outcome",
    "Prediction",
    "TimeToEvent",
]

KINDS: dict[Kind, type[Outcome]] = {
    each.kind: each for each in (Binary, Multiclass, Ordinal, Numeric, Count, Amount, TimeToEvent)
}
"""The one list of kinds. `Dataset`, study files, the command and the dashboard all read it."""
