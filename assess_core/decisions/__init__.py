"""From stored held-out predictions to a cut-off, with its costs, lift, calibration and segments."""

from assess_core.decisions.choices import RULES, Decisions
from assess_core.decisions.decision import Decision, decide
from assess_core.decisions.scored import chosen_model, obstacle

__all__ = ["RULES", "Decision", "Decisions", "chosen_model", "decide", "obstacle"]
