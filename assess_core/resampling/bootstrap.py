"""The bootstrap: fit on rows drawn with replacement, test on the rows never drawn."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import ClassVar

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.parameters import setting
from assess_core.resampling.given import rows_in_use
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import Scheme, check_size
from assess_core.resampling.splits import RowSets, Splits, others
from assess_core.resampling.units import ATTEMPTS, Units, scarcity, unit_notes

ESTIMATORS = {
    ".632+": "the .632+ estimate",
    ".632": "the .632 estimate",
    "optimism": "the optimism-corrected estimate",
    "out_of_bag": "the out-of-bag estimate",
}


@dataclass(frozen=True)
class Bootstrap(Scheme):
    """Resampling with replacement, of whole groups where there are any.

    Parameters
    ----------
    n_resamples : how many times the rows are drawn anew.
    estimator : ".632+", ".632", "optimism" or "out_of_bag".
    resamples : stored resamples, as positions in the frame, in place of random ones.

    Examples
    --------
    >>> assess(example("heart"), ["lda"], Bootstrap(50)).summary()
    """

    key: ClassVar[str] = "bootstrap"
    label: ClassVar[str] = "Bootstrap"
    when: ClassVar[str] = "For small tables, and to see the spectrum of ROC curves that the data allow."
    repeats_in: ClassVar[str] = "n_resamples"

    n_resamples: int = setting(200, "Resamples", "How many times the rows are drawn anew.", 2, 10_000)
    estimator: str = setting(
        ".632+",
        "Estimate",
        "Out of bag is pessimistic. Optimism and .632 flatter a model that memorises; .632+ allows for it.",
        choices=tuple(ESTIMATORS),
    )
    _: KW_ONLY
    resamples: Sequence[Sequence[int]] | None = field(default=None, repr=False, compare=False)

    @property
    def is_given(self) -> bool:
        return self.resamples is not None

    def _split(self, data: Dataset, rng: np.random.Generator) -> Splits:
        if self.resamples is None:
            check_size(data, 2 * self.n_resamples)
            bags = list(self._draw(data, rng))
        else:
            bags = [rows_in_use(resample, data) for resample in self.resamples]
        tests = [others(bag, data.n_rows) for bag in bags]
        if len(bags) < 2 or not all(map(len, tests)):
            raise InputError("The bootstrap needs at least two resamples, each of which leaves some row out.")
        return Splits(
            "bootstrap",
            data.n_rows,
            RowSets.of(tests),
            train=RowSets.of(bags),
            extra=RowSets.of([others(test, data.n_rows) for test in tests]),
            n_repeats=len(bags),
            notes=unit_notes(data) if self.resamples is None else (),
        )

    def _draw(self, data: Dataset, rng: np.random.Generator) -> Iterator[Indices]:
        units = Units.of(data)

        def draw() -> Indices:
            """How often each row is drawn."""
            drawn = rng.integers(units.count, size=units.count)
            return units.rows(np.bincount(drawn, minlength=units.count))

        for _ in range(self.n_resamples):
            draws = (draw() for _ in range(ATTEMPTS))
            counts = next((each for each in draws if units.has_every_class(np.minimum(each, 1), 2)), None)
            if counts is None:
                raise InputError(
                    f"Too few resamples can be both fitted and tested: {scarcity(data, units)}. "
                    "Add such rows, or use cross-validation."
                )
            yield np.repeat(np.arange(data.n_rows, dtype=np.int32), counts)

    def describe(self, splits: Outline) -> str:
        return f"{ESTIMATORS[self.estimator]} from {splits.count:,} bootstrap resamples"
