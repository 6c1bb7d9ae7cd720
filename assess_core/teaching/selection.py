"""The winner's curse: the best of many validation figures flatters the model that earned it."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats

MOST_CANDIDATES = 100
N_CONTESTS = 500
TYPICAL_ACCURACY = 0.7


@dataclass(frozen=True, eq=False)
class Contests:
    """Accuracies of models whose errors are independent, each of shape (contests, candidates)."""

    truth: Floats
    validation: Floats
    test: Floats

    def winners(self) -> pd.DataFrame:
        """The winner's mean accuracy, by the number of candidates."""
        best = np.maximum.accumulate(self.validation, axis=1)
        takes_lead = np.diff(best, axis=1, prepend=-1) > 0
        winner = np.maximum.accumulate(takes_lead * np.arange(best.shape[1]), axis=1)
        means = {
            name: np.take_along_axis(values, winner, 1).mean(axis=0) for name, values in vars(self).items()
        }
        return pd.DataFrame(means, index=pd.RangeIndex(1, best.shape[1] + 1, name="candidates"))


def contests(n_rows: int, real_spread: float, seed: int) -> Contests:
    """The validation and test samples have `n_rows` each; true accuracies have the SD `real_spread`."""
    rng = np.random.default_rng(seed)
    truth = rng.normal(TYPICAL_ACCURACY, real_spread, (N_CONTESTS, MOST_CANDIDATES)).clip(0, 1)
    return Contests(truth, rng.binomial(n_rows, truth) / n_rows, rng.binomial(n_rows, truth) / n_rows)
