"""What each criterion would choose, and why they differ."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.analyses.complexity.srm import Srm
from assess_core.analyses.complexity.sweep import Sweep
from assess_core.errors import InputError
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import Rule, negligible_for
from assess_core.wording import with_interval

RECOMMENDED, BEST, ONE_SE = "Recommended", "Best held-out", "One standard error"
_ROUNDING = 1e-10
_AIMS = {
    RECOMMENDED: "The simplest model that is shown to be as good as the best.",
    ONE_SE: "The simplest model within one standard error of the best.",
    BEST: "The best figure on held-out rows, which owes a little to luck.",
    "AIC": "Aims at prediction, with a penalty of 2 for each parameter.",
    "AIC3": "Has a penalty of 3 for each parameter.",
    "BIC": "Aims at the true model, with a penalty that grows with the rows.",
    "SRM": "Guards against the worst case.",
}


@dataclass(frozen=True)
class HeldOutChoice:
    best: float
    recommended: float
    """The simplest value that is as good as the best, by the verdict's rule."""
    within_one_se: float
    headline: str
    detail: str

    @property
    def text(self) -> str:
        return f"{self.headline} {self.detail}"


def held_out_choice(sweep: Sweep, evidence: Evidence, signal: Evidence) -> HeldOutChoice:
    """`signal` sets the best model against one that ignores the predictors."""
    metric, phrase = evidence.metric, sweep.family.phrase
    estimates = {value: evidence.estimates[model.name] for value, model in sweep.members.items()}
    losses = {
        value: -metric.sign * each.value for value, each in estimates.items() if not math.isnan(each.value)
    }
    if not losses:
        raise InputError(f"No model of the family has a figure. {evidence.notes[0]}")
    best = min(losses, key=losses.__getitem__)
    rounding = _ROUNDING * abs(evidence.estimates["baseline"].value)
    one_se = losses[best] + float(np.nanmax([estimates[best].se, rounding, 0]))
    within_one_se = next(value for value, loss in losses.items() if loss <= one_se)
    places = {sweep.members[value].name: place for place, value in enumerate(losses)}
    rule = Rule.of(evidence, float(np.nanmax([negligible_for(evidence, None), rounding])), 0.95, places)
    recommended = list(losses)[places[rule.recommended]]
    gain = signal.between(sweep.members[best].name, "baseline")
    has_signal = bool(signal.metric.sign * gain.value > gain.margin(0.95))
    figure = with_interval(*estimates[recommended].interval(0.95))
    sentences = [f"Its held-out {metric.noun} is {figure}."]
    if not has_signal:
        subject = "No model of this family clearly beats"
        if signal is not evidence:
            subject = f"The model with the best {metric.noun} does not clearly beat"
        headline = f"{subject} ignoring the predictors on {signal.metric.noun}."
        sentences = [f"The simplest that is as good as the best has {phrase(recommended)}.", *sentences]
    elif recommended == best:
        headline = f"Use {phrase(best)}: it does best on held-out rows."
        if within_one_se != best:
            sentences.append(f"No simpler model is shown to be within {rule.negligible:g} of it.")
    else:
        headline = f"Use {phrase(recommended)}: it is the simplest model that does as well as the best."
        sentences.append(f"The best, with {phrase(best)}, is ahead by under {rule.negligible:g}.")
    *_, last = losses
    excess = evidence.between(sweep.members[last].name, sweep.members[best].name)
    if has_signal and (
        losses[last] > one_se or abs(excess.value) > max(excess.margin(0.95), rule.negligible)
    ):
        sentences.append(f"With {phrase(last)} the model overfits: it does worse on held-out rows.")
    elif has_signal and within_one_se == last:
        sentences.append(
            "The curve is still improving at its most complex end, so a richer model might do better still."
        )
    return HeldOutChoice(best, recommended, within_one_se, headline, " ".join(sentences))


Picks = dict[str, tuple[float | None, str]]
"""For each criterion, the family's value that it picks, if any, and a note."""


def by_held_out(choice: HeldOutChoice) -> Picks:
    picks = {RECOMMENDED: choice.recommended, ONE_SE: choice.within_one_se, BEST: choice.best}
    return {name: (value, _AIMS[name]) for name, value in picks.items()}


def why_they_differ(sweep: Sweep, table: pd.DataFrame) -> str:
    """A sentence or two on the table of each criterion's choice."""
    order = list(sweep.members)
    place = {str(name): order.index(value) for name, value in table["value"].dropna().items()}
    if len(set(place.values())) == 1:
        return f"The criteria that apply all agree on {sweep.family.phrase(order[place[BEST]])}."
    penalty, reasons = math.log(sweep.plan.data.n_rows), []
    if "BIC" in place and place["BIC"] < place["AIC"]:
        reasons.append(f"BIC stops before AIC because its penalty for a parameter is {penalty:.1f}, not 2.")
    if place.get("SRM", math.inf) < place[BEST]:
        reasons.append("SRM stops early because it allows for the worst possible data.")
    elif place.get("SRM", -1) > place[BEST]:
        reasons.append("SRM goes further because the training error falls faster than its penalty rises.")
    if place[ONE_SE] < place[RECOMMENDED]:
        reasons.append("The one-standard-error rule stops earlier, as it asks for no proof of equivalence.")
    if not reasons and any(place.get(name, place[BEST]) != place[BEST] for name in ("AIC", "AIC3", "BIC")):
        reasons.append("AIC and BIC judge the likelihood of all rows, and not held-out predictions.")
    return " ".join(reasons) or "A simpler model is nearly as good as the best."


def by_likelihood(criteria: Callable[[], pd.DataFrame], is_nested_in_advance: bool) -> Picks:
    names = ("AIC", "AIC3", "BIC")
    try:
        table = criteria()
    except InputError as error:
        return dict.fromkeys(names, (None, str(error)))
    defined = table[table["aic"].notna()]
    # A choice between one model and nothing is no choice.
    if len(defined) < 2:
        return dict.fromkeys(names, (None, next(filter(None, table["note"]))))
    caveat = "" if is_nested_in_advance else " It ignores the search for columns, so it is optimistic."
    if len(defined) < len(table):
        caveat += f" Among the {len(defined)} models whose likelihood has a maximum."
    values = defined.index.tolist()
    return {name: (values[int(np.argmin(defined[name.lower()]))], _AIMS[name] + caveat) for name in names}


def by_srm(bounds: Callable[[], Srm]) -> Picks:
    try:
        srm = bounds()
    except InputError as error:
        return {"SRM": (None, str(error))}
    if srm.choice is None:
        return {"SRM": (None, srm.text)}
    kind = "" if srm.h_kind == "exact" else f" Its h is {'a proxy' if srm.h_kind == 'proxy' else 'measured'}."
    return {"SRM": (srm.choice, _AIMS["SRM"] + kind + (" Its bound is vacuous here." if srm.vacuous else ""))}
