import numpy as np
import pytest

from assess_core.teaching.selection import contests


def test_the_running_winner_is_the_best_of_each_prefix():
    simulation = contests(50, 0.02, 0)
    for count in (1, 7, 100):
        best = simulation.validation[:, :count].argmax(axis=1)
        assert simulation.winners().loc[count, "test"] == pytest.approx(
            simulation.test[np.arange(len(best)), best].mean()
        )


def test_validation_flatters_the_winner_and_a_third_sample_does_not():
    mean = contests(100, 0, 0).winners().loc[20]
    # The largest of twenty normal values is 1.87 standard errors up on average.
    assert mean["validation"] == pytest.approx(0.7 + 1.87 * np.sqrt(0.21 / 100), abs=0.006)
    assert mean["test"] == pytest.approx(0.7, abs=0.006)
