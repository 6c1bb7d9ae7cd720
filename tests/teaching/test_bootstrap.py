import pytest

from assess_core.teaching import bootstrap


@pytest.mark.parametrize("statistic", ["mean", "median", "sd", "auc", "maximum"])
def test_the_stated_truth_is_what_a_huge_sample_gives(statistic):
    bootstrapped = bootstrap.bootstrap(statistic, 200_000, 2, 0)
    assert bootstrapped.estimate == pytest.approx(bootstrapped.truth, rel=0.015)


def test_intervals_cover_a_mean_and_never_a_maximum():
    assert 0.88 < sum(bootstrap.bootstrap("mean", 100, 400, seed).covers for seed in range(200)) / 200 < 0.98
    assert not any(bootstrap.bootstrap("maximum", 100, 400, seed).covers for seed in range(20))


def test_a_resample_of_a_thousand_holds_0_632_of_the_rows():
    counts = bootstrap.times_drawn(1000, 300, 0)
    assert (counts.sum(axis=1) == 1000).all()
    assert round(bootstrap.chance_of_being_drawn(1000), 3) == 0.632
    assert (counts > 0).mean() == pytest.approx(0.632, abs=0.002)
