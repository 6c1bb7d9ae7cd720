"""The time to an event, judged by whether the event came by a horizon. Every row counts, censored or not."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices, Mask
from assess_core.errors import InputError
from assess_core.outcomes.binary import Binary
from assess_core.outcomes.censoring import Censoring
from assess_core.outcomes.classes import class_name
from assess_core.outcomes.follow_up import FollowUp
from assess_core.outcomes.hazards import (
    CENSORED,
    EVENT,
    VANISHING_HAZARD_PENALTY,
    PartialLikelihood,
    RiskSets,
    cox_coefficients,
)
from assess_core.outcomes.outcome import Form, Outcome, OutcomeOptions, Prediction
from assess_core.wording import counted, listed, percent

_OF_THE_ROWS = ("values", "times", "status", "is_lost", "censoring_x", "stand_ins")


@dataclass(frozen=True, eq=False, kw_only=True)
class TimeToEvent(Binary):
    """`values` is 1 where the event came by the horizon. A row that was lost before then has no weight."""

    follow_up: FollowUp
    times: Floats
    status: Indices
    is_lost: Mask
    censoring_x: Floats
    """The columns on which censoring depends. There may be none."""
    censoring_names: tuple[str, ...] = ()
    """The predictors on which it was found to depend, even if that could not be allowed for."""
    stand_ins: Floats
    """As they were last learnt; see `on_their_own`."""
    _learnt: Censoring | None = None
    """While they were learnt from just these rows."""

    kind, label, gives = "time_to_event", "the time to an event", Prediction.RISK | Prediction.HAZARD
    metrics = ("auc", "brier", "concordance", "calibration_slope", "observed_expected", "log_loss")
    plain_model, usual_models = "cox", ("baseline", "cox", "ridge")

    @classmethod
    def of(
        cls, name: str, follow_up: FollowUp, times: Floats, status: Floats, weights: Floats | None
    ) -> Self:
        """A row whose time or status is NaN has the value NaN, and must be left out before any use."""
        horizon, is_known = follow_up.horizon, ~np.isnan(times + status)
        is_censored = status == CENSORED
        # Where a study ends at the horizon, the rows that are censored just then are those that reached it.
        ends_there = (is_censored & (times == horizon)).sum() > (times > horizon).sum()
        is_lost = is_censored & ((times < horizon) if ends_there else (times <= horizon))
        says_no = not (follow_up.is_dated or follow_up.competing or "cens" in follow_up.censored.casefold())
        outcome = cls(
            np.where(is_known, (status == EVENT) & (times <= horizon), np.nan),
            (follow_up.censored if says_no else f"not {follow_up.event}", follow_up.event),
            name,
            follow_up=follow_up,
            times=np.where(is_censored & ~is_lost & (times == horizon), np.nextafter(horizon, np.inf), times),
            status=np.nan_to_num(status).astype(np.intp),
            is_lost=is_lost,
            censoring_x=np.empty((len(times), 0)),
            stand_ins=np.ones(len(times)),
        )
        return outcome.on_their_own(weights) if is_known.all() else outcome

    @classmethod
    def read(cls, column: "pd.Series", options: OutcomeOptions) -> tuple[Self, list[str]]:
        """One column is not enough: `data.horizon` reads it."""
        raise InputError("The time to an event needs its column of times and a horizon, as in {'days': 365}.")

    def at_horizon(self, horizon: float, weights: Floats | None) -> "TimeToEvent":
        moved = self.of(
            self.name,
            replace(self.follow_up, horizon=horizon),
            self.times,
            self.status.astype(float),
            weights,
        )
        return moved.with_censoring_by(self.censoring_x, self.censoring_names, weights)

    def with_censoring_by(self, x: Floats, names: tuple[str, ...], weights: Floats | None) -> Self:
        return replace(self, censoring_x=x, censoring_names=names).on_their_own(weights)

    def stored(self) -> tuple[dict[str, Floats], dict[str, Any]]:
        censoring = {f"censoring_{place}": column for place, column in enumerate(self.censoring_x.T)}
        settings = {"follow_up": self.follow_up, "censoring_names": self.censoring_names}
        return {"follow_up": self.times, "status": self.status * 1.0, **censoring}, settings

    @classmethod
    def restored(cls, stored: Any, columns: Mapping[str, Floats]) -> Self:
        weights = columns.get("weight")
        outcome = cls.of(stored.column, stored.follow_up, columns["follow_up"], columns["status"], weights)
        x = [values for name, values in columns.items() if name.startswith("censoring_")]
        censoring_x = np.column_stack([outcome.censoring_x, *x])
        return outcome.with_censoring_by(censoring_x, stored.censoring_names, weights)

    # Its rows

    def take(self, rows: Indices | Mask | slice) -> Self:
        return replace(self, _learnt=None, **{name: getattr(self, name)[rows] for name in _OF_THE_ROWS})

    def censoring(self, weights: Floats | None) -> Censoring:
        return Censoring.of(self.times, self.is_lost, self.follow_up.horizon, self.censoring_x, weights)

    @property
    def models_censoring(self) -> bool:
        return bool(self.censoring_x.shape[1])

    @property
    def is_out_of_reach(self) -> bool:
        """Whether some kinds of row are so seldom followed to the horizon that no weights make up for it."""
        return bool(self.censoring_names) and not self.models_censoring

    def on_their_own(self, weights: Floats | None) -> Self:
        learnt = self.censoring(weights)
        return replace(self, stand_ins=learnt.weights, _learnt=learnt)

    @property
    def weights(self) -> Floats:
        return self.stand_ins

    def with_the_weights_learnt(self, influences: Floats, weights: Floats | None) -> Floats:
        return (self._learnt or self.censoring(weights)).allowed_for(influences)

    @cached_property
    def why_unknown(self) -> str | None:
        if not self.is_lost.any() or self.times.max() > self.times[self.is_lost].max():
            return None
        return f"no row was followed past {self.when}"

    @property
    def as_recorded(self) -> Binary:
        return Binary((self.status == EVENT).astype(float), self.classes, self.name)

    @property
    def at_the_horizon(self) -> Binary:
        return Binary(self.values, self.classes, self.name)

    def risk(self, weights: Floats | None = None) -> float:
        return float(np.average(self.values, weights=self.weighted(weights)))

    # Fitting

    def for_a_fit(
        self, weights: Floats | None, *, of_hazards: bool
    ) -> tuple[Outcome, Mask | slice, Floats | None]:
        own, is_known = self.on_their_own(weights), ~self.is_lost
        if of_hazards:
            return own, slice(None), weights
        return self.at_the_horizon.take(is_known), is_known, own.weighted(weights)[is_known]

    @property
    def to_fit(self) -> Floats:  # type: ignore[override]
        return np.column_stack([self.times, self.status, self.stand_ins])

    def risk_sets(self, weights: Floats | None = None) -> RiskSets:
        return RiskSets(self.times, self.status == EVENT, weights)

    # Judging

    def log_likelihood(self, predicted: Floats, design: Floats) -> float:
        """Cox's partial one, for the event's own hazard."""
        x, sets = design - design.mean(axis=0), self.risk_sets()
        return PartialLikelihood(sets, x @ cox_coefficients(x, sets, VANISHING_HAZARD_PENALTY)).value

    def n_parameters(self, rank: Floats) -> Floats:
        """There is no intercept."""
        return rank - 1

    @property
    def n_for_bic(self) -> int:
        """The events, as in R (Volinsky and Raftery 2000)."""
        return int((self.status == EVENT).sum())

    def crossed(self, predicted: Floats, weights: Floats) -> tuple[Binary, Floats, Floats]:  # type: ignore[override]
        return self.at_the_horizon.crossed(predicted, weights)

    def size_inputs(self) -> dict[str, float]:
        return {"prevalence": self.risk()}

    @property
    def rows_for_each_known(self) -> float:
        """As many as it takes to see the events of one row that is followed to the horizon."""
        return self.risk() / float(self.values.mean())

    # Tables and words

    @property
    def observed(self) -> np.ndarray:
        return np.where(self.is_lost, "censored before the horizon", super().observed)

    @property
    def fates(self) -> tuple[Indices, list[str]]:
        names = [f"no event by {self.when}", f"the event by {self.when}", f"censored before {self.when}"]
        return np.where(self.is_lost, 2, self.codes), names

    @property
    def when(self) -> str:
        return self.follow_up.written(self.follow_up.horizon)

    @property
    def _event(self) -> str:
        return self.name if self.follow_up.is_dated else f"{self.name} = {self.event}"

    @classmethod
    def choice_words(cls, n_labels: int) -> str:
        return cls.label

    @property
    def state(self) -> str:
        return f"is {self.label}"

    @property
    def _counts_words(self) -> str:
        events = counted(int(self.counts[1]), "event")
        lost = f"{self.is_lost.sum():,} censored before then"
        return f"a risk of {percent(self.risk())}, with {events} and {lost}"

    def describe(self) -> str:
        return f"the event is {self._event} by {self.when} ({self._counts_words})"

    def question(self) -> str:
        return f"{self._event} by {self.when} ({self._counts_words}, in {counted(len(self.values), 'row')})"

    def subject(self, cases: str) -> str:
        return f"which {cases} have {self._event} by {self.when}"

    def prediction_name(self, form: Form, at: int) -> str:
        event = self.name if self.follow_up.is_dated else class_name(self.name, self.event)
        return f"risk of {event} by {self.when}" if form == "probability" else "score"

    def of_stratum(self, code: int) -> str:
        return f" {'with' if code else 'known to be without'} the event by {self.when}"

    def effect_words(self) -> tuple[str, str]:
        return "Odds ratio", f"what the odds of {self._event} by {self.when} are multiplied by"

    def hazard_words(self) -> tuple[str, str]:
        rate = "among those still free of any event" if self.follow_up.competing else "at any time"
        return "Hazard ratio", f"what the rate of {self._event} {rate} is multiplied by"

    @property
    def method_words(self) -> list[str]:
        source = (
            f"a Cox model on {listed(self.censoring_names)}"
            if self.models_censoring
            else "the Kaplan-Meier curve"
        )
        words = [
            f"Rows were weighted by the inverse probability of censoring, from {source}.",
            "Cox models handled tied times by Efron's method.",
        ]
        competing = "The risk is the cumulative incidence, and a competing event counted as no event."
        return [*words, competing] if self.follow_up.competing else words

    def usage(self, form: Form) -> list[str]:
        return [
            line.replace("The chance of", f"By {self.when!r}, the risk of") for line in super().usage(form)
        ]

    def default_meaning(self, cases: str) -> str:
        return (
            f"The AUC is how often the model ranks {cases} with {self._event} by {self.when} above the "
            "others: 0.5 is guessing, and 1 is perfect."
        )
