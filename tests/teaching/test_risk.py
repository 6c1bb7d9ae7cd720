import numpy as np
import pytest

import assess_core as ac
from assess_core.teaching import risk


def test_the_learners_agree_with_brute_force():
    rng, fine = np.random.default_rng(0), np.linspace(0, 1, 20_001)
    x, y = np.sort(rng.random((1, 30))), rng.random((1, 30)) < 0.5
    assert risk.best_cut(x, y)[0] == min(((x > cut) != y).mean() for cut in fine[::4])
    calls = y[0, np.abs(fine[:, None] - x).argmin(axis=1)]
    assert risk.nearest_neighbour(x, y)[1] == pytest.approx((calls != (fine > 0.5)).mean(), abs=1e-3)


def test_the_risks_meet_for_one_cut_and_never_for_the_memoriser():
    assert risk.risks_by_size(risk.best_cut, 0.2, 0).iloc[-1].tolist() == pytest.approx([0.2, 0.2], abs=0.005)
    assert risk.risks_by_size(risk.nearest_neighbour, 0.2, 0).iloc[-1].tolist() == pytest.approx(
        [0, 0.32], abs=0.01
    )


def test_the_bound_is_vapniks_with_alpha_shared_and_lies_above_the_truth():
    risks = risk.structure(1000, 0.05, 0).risks
    assert risks["bound"][16] == pytest.approx(
        ac.vapnik_bound(risks["empirical"][16], h=16, n=1000, alpha=0.05 / 11)
    )
    assert risks["empirical"].is_monotonic_decreasing
    assert (risks["bound"] > risks["true"]).all()
    assert risks["bound"][1024] == np.inf


def test_more_rows_earn_more_capacity_and_close_the_gap():
    few, many = (risk.structure(n, 0.05, 0).risks for n in (200, 100_000))
    assert few["bound"].idxmin() < many["bound"].idxmin()
    assert many["true"][16] == pytest.approx(many["empirical"][16], abs=0.004)
