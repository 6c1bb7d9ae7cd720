"""What a metric declares of itself and, apart from that, the options that it can be given."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from typing import Any

from assess_core.arrays import Floats
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Prediction
from assess_core.wording import uncapitalised

Costs = tuple[tuple[float, ...], ...]
"""By the observed class, and then the call."""


@dataclass(frozen=True)
class Options:
    threshold: float | None = None
    """None is 0.5 for probabilities, and leaves the metric undefined for other scores."""
    thresholds: tuple[tuple[str, float], ...] = ()
    """For the models that have a threshold of their own, by name."""
    band: tuple[float, float] | None = None
    """The specificities that a partial AUC covers."""
    power: float | None = None
    """Of a deviance. None is the outcome's own."""
    costs: Costs = ()
    """Where they are given, each row gets the cheapest call."""
    average: str | int = 1
    """"macro", "weighted", or the position of the class that is the event."""

    def threshold_of(self, model: str) -> float | None:
        return dict(self.thresholds).get(model, self.threshold)


@dataclass(frozen=True)
class MetricType:
    key: str
    label: str
    explanation: str
    formula: Callable[[Sample, Options], float]
    needs: Prediction
    higher_is_better: bool
    low: float = 0
    high: float = 1
    negligible: float | None = None
    """The default difference that does not matter; None for a share of the best model's figure."""
    _: KW_ONLY
    negligible_share: float = 0.01
    options: Options = Options()

    # What it needs
    needs_probabilities: bool = False
    counts_calls: bool = False
    """Whether it sees only the class that each row is given, so that predicted labels suit it."""
    uses_threshold: bool = False
    threshold_is_a_risk: bool = False
    uses_costs: bool = False
    takes_a_power: bool = False
    spans_the_follow_up: bool = False
    """Whether it uses every row's time itself, and so no weights for censoring."""
    averages: bool = False
    """Whether it has a form for each class, and means of those."""

    # How it is estimated
    influence: Callable[[Sample, Options], Floats] | None = None
    """Of each row. Without it, intervals come from the splits' own values, or from a bootstrap."""
    ranks: bool = False
    """Whether it compares rows with each other, which it does within each split unless it is pooled."""
    is_pooled: bool = False
    """Whether it is computed once from all held-out rows, since a mean over small parts would be biased."""
    depends_on_prevalence: bool = True
    share_of_rows: Callable[[Sample, Options], float | None] | None = None
    """For a rate: the share of the rows that are in its denominator."""
    is_proportion: bool = False
    """Whether that rate counts each of those rows once, as a success or a failure."""
    unseen_variance: Callable[[Sample, Options], float] | None = None
    """The variance that the rows' influences cannot show."""
    is_widest_gap: bool = False
    """Whether it is taken at the threshold that suits these rows best, so that luck can only raise it."""

    # How it is read
    target: float | None = None
    """Its best value, where that is not an end of its range."""
    chance: float | None = None
    """What guessing gets, for the share of concordant pairs or a rescaling of it."""
    is_root: bool = False
    """Whether it is the square root of a mean loss."""
    is_descriptive: bool = False
    """Whether it describes the rows or the calls, and is no way to judge a model."""
    shows_a_signal: bool = True
    """False where a constant call can do well on it, so that another metric must test for a signal."""
    is_share: bool = False
    """Whether it is shown in per cent."""
    is_proper_name: bool = False
    caveat: str = ""
    """What to know before choosing a model by it."""
    undefined: str = ""
    """When it has no value, to follow 'since'."""

    def __call__(self, sample: Sample) -> float:
        return self.formula(sample, self.options)

    def with_options(self, **changes: Any) -> "MetricType":
        return replace(self, options=replace(self.options, **changes))

    @property
    def picks_winner(self) -> bool:
        """Whether models can be compared by it."""
        return self.target is None and not self.is_descriptive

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
        return self.label if is_name else uncapitalised(self.label)
