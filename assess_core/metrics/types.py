"""What a metric declares of itself, and the options that it can be given."""

from collections.abc import Callable
from dataclasses import dataclass

from assess_core.arrays import Floats
from assess_core.data.kinds import Kind
from assess_core.metrics.sample import Sample

Cells = tuple[float, float, float, float]
"""A number for each of: true positive, false negative, false positive, true negative."""
Costs = tuple[tuple[float, ...], ...]
"""By the observed class, and then the call."""


@dataclass(frozen=True)
class Rate:
    """A ratio of two weighted sums of the confusion matrix's cells, which lies between 0 and 1."""

    numerator: Cells
    denominator: Cells = (1, 1, 1, 1)
    undefined: str = ""
    """Why the denominator can be empty."""
    rescaled: Callable[[float], float] = float
    """A rising function that takes the ratio to the metric."""


@dataclass(frozen=True)
class MetricType:
    key: str
    label: str
    explanation: str
    formula: Callable[[Sample, "MetricType"], float] | None
    """None for a figure that only the analysis of a cut-off, of calibration or of segments measures."""
    kinds: tuple[Kind, ...]
    higher_is_better: bool
    low: float = 0
    high: float = 1
    negligible: float | None = 0.01
    """The default difference that does not matter; None for 1% of the best model's figure."""
    ranks: bool = False
    """Whether it compares rows with each other, so that it must be computed within each split."""
    needs_probabilities: bool = False
    depends_on_prevalence: bool = True
    uses_threshold: bool = False
    threshold: float | None = None
    """None is 0.5 for probabilities, and leaves the metric undefined for other scores."""
    band: tuple[float, float] | None = None
    """The specificities that a partial AUC covers."""
    chance: float | None = None
    """What guessing gets, for the share of concordant pairs or a rescaling of it."""
    is_root: bool = False
    """Whether it is the square root of a mean loss."""
    small_part_bias: tuple[str, int] = ("", 0)
    """Whether small test parts make it too "high" or too "low", and the rows from which that is slight."""
    is_share: bool = False
    """Whether it is shown in per cent."""
    is_proper_name: bool = False
    rate: Rate | None = None
    """For a figure that is read from the confusion matrix."""
    influence: Callable[[Sample, "MetricType"], Floats] | None = None
    """Of each row. Without it, intervals come from the splits' own values, or from a bootstrap."""
    is_pooled: bool = False
    """Whether it is computed once from all held-out errors, since a mean over small parts would be biased."""
    thresholds: tuple[tuple[str, float], ...] = ()
    """For the models that have a threshold of their own, by name."""
    counts_calls: bool = False
    """Whether it sees only the class that each row is given, so that predicted labels suit it."""
    threshold_is_a_risk: bool = False
    uses_costs: bool = False
    costs: Costs = ()
    averages: bool = False
    """Whether it has a form for each class, and means of those."""
    average: str | int = 1
    """"macro", "weighted", or the position of the class that is the event."""
    classes: tuple[str, ...] = ()
    target: float | None = None
    """Its best value, where that is not an end of its range."""
    shows_a_signal: bool = True
    """False where a constant call can do well on it, so that another metric must test for a signal."""
    caveat: str = ""
    """What to know before choosing a model by it."""
    undefined: str = ""
    """When it has no value, to follow 'since'."""
    share_of_rows: Callable[[Sample, "MetricType"], float | None] | None = None
    """For a rate among only some of the rows."""
    unseen_variance: Callable[..., float] | None = None
    """(sample, metric, n_rows=) -> the variance that the rows' influences cannot show."""

    def __call__(self, sample: Sample) -> float:
        assert self.formula is not None
        return self.formula(sample, self)

    def threshold_of(self, model: str) -> float | None:
        return dict(self.thresholds).get(model, self.threshold)

    @property
    def picks_winner(self) -> bool:
        """Whether models can be compared by it."""
        return self.formula is not None and self.target is None

    @property
    def is_concordance(self) -> bool:
        return self.chance is not None

    @property
    def sign(self) -> int:
        """Multiplies a figure so that more is better."""
        return 1 if self.higher_is_better else -1

    @property
    def noun(self) -> str:
        """The label as it stands inside a sentence."""
        is_name = self.label[:2].isupper() or self.is_proper_name
        return self.label if is_name else self.label[0].lower() + self.label[1:]
