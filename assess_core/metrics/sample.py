"""Outcomes with their predictions: what every metric, and every interval, is computed from."""

from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from assess_core.arrays import Floats, Indices, Mask
from assess_core.memory import remembered
from assess_core.metrics.roc import Ranking, Roc
from assess_core.outcomes import Binary, Outcome
from assess_core.outcomes.classes import MAX_CLASSES
from assess_core.outcomes.outcome import Form

if TYPE_CHECKING:
    from assess_core.inference.model_run import ModelRun

_ALIGNED = (
    "predicted",
    "row_weights",
    "row_numbers",
    "splits",
    "groups",
    "baseline",
    "labels",
    "calls",
    "recounted",
)
"""The fields that have a value for each entry."""


@dataclass(frozen=True, eq=False)
class Sample:
    """An entry for each time that a row was predicted.

    A row counts once however many entries it has. Its predictions are never averaged, which would judge an
    ensemble in place of the model.
    """

    outcome: Outcome
    predicted: Floats
    """One number an entry, or a probability for each class, shape (entries, classes)."""
    row_weights: Floats | None = None
    """The sampling weight of each entry's row."""
    _: KW_ONLY
    form: Form = "probability"
    sign: int = 1
    """-1 for a reversed score, whose values have been turned so that they rise with the event."""
    event: int = 1
    """The event's position among the dataset's classes."""
    row_numbers: Indices | None = None
    """None where each entry is a row of its own."""
    splits: Indices | None = None
    """The split of `run` that tested each entry, or its model's own fold. None where one fit made all."""
    groups: Indices | None = None
    """Labels, from 0, of the groups or copies. None where rows are independent."""
    run: "ModelRun | None" = None
    """The model's run, which knows the splits and how much its fits vary."""
    baseline: Floats | None = None
    """The constant prediction that the model must beat."""
    labels: Indices | None = None
    """The class that a model made elsewhere called for each entry, or -1."""
    calls: Floats | None = None
    """How often each entry is flagged, where a cut-off has been applied."""
    recounted: Floats | None = None
    """Beside cross-fitted calls, those of the threshold that will be used. Intervals take in both."""
    odds_ratio: float = 1
    """What the events' weights have been multiplied by, to stand for a population."""
    has_known_shares: bool = False
    """Whether the weights give each class its known share of the population."""
    is_part: bool = False
    _rankings: dict[int, Ranking] = field(default_factory=dict, repr=False)

    @classmethod
    def of_events(
        cls, is_event: Floats, scores: Floats, weights: Floats | None = None, **more: Any
    ) -> "Sample":
        return cls(Binary(is_event), scores, weights, **more)

    def __len__(self) -> int:
        return len(self.predicted)

    @property
    def observed(self) -> Floats:
        """Numbers, or class codes."""
        return self.outcome.values

    @property
    def codes(self) -> Indices:
        return self.outcome.codes

    @property
    def n_classes(self) -> int:
        return self.outcome.n_strata

    @property
    def origin(self) -> "ModelRun":
        """For a sample that comes from a run."""
        assert self.run is not None
        return self.run

    @property
    def is_probability(self) -> bool:
        return self.form == "probability"

    @property
    def is_label(self) -> bool:
        return self.form == "label"

    @property
    def has_a_scale(self) -> bool:
        """Whether the predictions are in the outcome's own terms, and so can be calibrated."""
        return self.form in ("probability", "number")

    def oriented(self, values: Any) -> Any:
        """From the scale of the user's column to that of `predicted`, or back."""
        return values if self.sign > 0 else 1 - values if self.is_probability else -values

    # Rows and their weights

    @cached_property
    def rows(self) -> Indices:
        return np.arange(len(self)) if self.row_numbers is None else self.row_numbers

    @cached_property
    def times(self) -> Indices:
        """How often each entry's row was tested."""
        if self.splits is None or (counts := np.bincount(self.rows)).max(initial=0) <= 1:
            return np.broadcast_to(1, len(self))  # It takes no memory.
        return np.asarray(counts[self.rows])

    @cached_property
    def n_rows(self) -> int:
        return round(float((1 / self.times).sum()))

    @cached_property
    def class_rows(self) -> Indices:
        """The rows in each stratum whose outcome is known."""
        return np.bincount(self.codes, self.is_known / self.times, self.n_classes).round().astype(int)

    @property
    def is_uneven(self) -> bool:
        """Whether some rows count for more than others."""
        return self.row_weights is not None or self.outcome.weights is not None

    @property
    def is_known(self) -> Mask:
        return np.ones(len(self), bool) if self.outcome.weights is None else self.outcome.weights > 0

    @property
    def units(self) -> Indices:
        """What is independent: the group, or else the row."""
        return self.rows if self.groups is None else self.groups

    @cached_property
    def n_units(self) -> int:
        return self.n_rows if self.groups is None else int(np.count_nonzero(np.bincount(self.groups)))

    @cached_property
    def class_units(self) -> Indices:
        """The units that hold a row of each stratum."""
        if self.groups is None:
            return self.class_rows
        return np.array(
            [
                len(np.unique(self.groups[(self.codes == code) & self.is_known]))
                for code in range(self.n_classes)
            ]
        )

    @cached_property
    def weights(self) -> Floats | None:
        """Each entry's, with what it stands in for. None where all are equal."""
        weights: Floats | None = self.outcome.weighted(self.sampling_weights)
        return weights

    @cached_property
    def sampling_weights(self) -> Floats | None:
        """Each row's weight, shared among that row's entries."""
        if self.splits is None or self.times.max() == 1:
            return self.row_weights
        return (1 if self.row_weights is None else self.row_weights) / self.times

    @cached_property
    def shares(self) -> Floats:
        """Each entry's share of the weight."""
        if self.weights is None:
            return np.broadcast_to(1 / len(self), len(self))
        return self.weights / float(self.weights.sum())

    def mean(self, values: Floats | Mask) -> float:
        return float(values.mean() if self.weights is None else values @ self.weights / self.weights.sum())

    @cached_property
    def event_share(self) -> float:
        return self.mean(self.observed)

    def folds(self, count: int) -> Indices:
        """A fold for each entry, at random. A row, or a group, stays in one."""
        dealt = np.random.default_rng(self.origin.plan.seed).permutation(self.units.max() + 1)
        return np.asarray(dealt[self.units] % count)

    # Other samples of the same rows

    def take(self, entries: Indices | Mask | slice, **changes: Any) -> "Sample":
        taken = {name: getattr(self, name)[entries] for name in _ALIGNED if getattr(self, name) is not None}
        taken |= {"outcome": self.outcome.take(entries), "row_numbers": self.rows[entries], "_rankings": {}}
        return replace(self, **taken | changes)

    def part(self, members: Mask) -> "Sample":
        """Some of the entries, such as a segment's."""
        if members.all():
            return self
        return replace(self.own_rows(members), is_part=True, has_known_shares=False)

    def own_rows(self, members: Mask) -> "Sample":
        """Some of the entries, with only what ties them. Within a single group, the figures are its own."""
        taken = self.take(np.flatnonzero(members))
        splits, groups = (
            None if labels is None or np.ptp(labels) == 0 else labels
            for labels in (taken.splits, taken.groups)
        )
        outcome = taken.outcome.on_their_own(taken.sampling_weights)
        return replace(taken, outcome=outcome, splits=splits, groups=groups)

    @cached_property
    def entries_by_split(self) -> dict[int, Indices | slice]:
        """For the splits that have any. Where they stand in order, a slice spares the copies."""
        splits = np.zeros(len(self), np.intp) if self.splits is None else self.splits
        sizes = np.bincount(splits)
        spans = {int(n): slice(end - sizes[n], end) for n, end in enumerate(sizes.cumsum()) if sizes[n]}
        if (np.diff(splits) >= 0).all():
            return dict(spans)
        order = np.argsort(splits, kind="stable")
        return {number: order[span] for number, span in spans.items()}

    @cached_property
    def by_split(self) -> "dict[int, Sample]":
        if self.splits is None:
            return {0: self}
        return {number: self.take(entries, splits=None) for number, entries in self.entries_by_split.items()}

    @cached_property
    def first(self) -> "Sample":
        """Each row's first test alone, in the order of the rows."""
        return self.take(np.unique(self.rows, return_index=True)[1], splits=None)

    @cached_property
    def as_recounted(self) -> "Sample":
        return replace(self, calls=self.recounted, recounted=None)

    def reweighted(self, factors: Floats) -> "Sample":
        """Under further weights, as a resample is. The sorted scores are shared."""
        return replace(self, row_weights=factors if self.row_weights is None else factors * self.row_weights)

    def predicting(self, predicted: Floats, **changes: Any) -> "Sample":
        return replace(self, predicted=predicted, labels=None, _rankings={}, **changes)

    @remembered(MAX_CLASSES)
    def as_event(self, at: int) -> "Sample":
        """With one prediction an entry: of several classes, that of the event at `at`."""
        if (outcome := self.outcome.as_event(at)) is self.outcome:
            return self
        risks = self.outcome.risks
        baseline = None if self.baseline is None else risks(self.baseline, at)
        return self.predicting(risks(self.predicted, at), outcome=outcome, baseline=baseline, event=at)

    # The order of the predictions

    @cached_property
    def rates(self) -> Floats:
        """The predictions for one unit of any exposure."""
        return self.outcome.rates(self.predicted)

    def at_one_rate(self, rate: Floats | float) -> "Sample":
        return self.predicting(self.outcome.exposed(np.full(self.predicted.shape, rate)))

    def ranking(self, event: int = 1) -> Ranking:
        if event not in self._rankings:
            scores = self.predicted[:, event] if self.predicted.ndim == 2 else self.rates
            self._rankings[event] = Ranking.of(scores)
        return self._rankings[event]

    def roc(self, event: int = 1) -> Roc:
        """Of one class against the rest. Over several splits its area is biased, since it pools fits."""
        return self.ranking(event).roc((self.observed == event).astype(np.intp), self.weights)

    @cached_property
    def curve(self) -> Roc:
        """`roc()`, kept for the many questions that a cut-off puts to it."""
        return self.roc()

    @property
    def is_constant(self) -> bool:
        return len(self.ranking().thresholds) == 1
