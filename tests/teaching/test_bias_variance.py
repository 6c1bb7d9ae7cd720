import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr

import assess_core as ac
from assess_core.teaching.bias_variance import GRID, PENALTIES, polynomials, ridge_fits, twins


@pytest.mark.parametrize("degree", [0, 3, 12])
def test_every_degree_is_a_least_squares_fit(degree):
    fits = polynomials(15, 0.5, 0)
    fit = np.polynomial.Polynomial.fit(fits.x[5], fits.y[5], degree)
    assert fits.curves[5, :, degree] == pytest.approx(fit(GRID), abs=1e-6)
    assert fits.training[5, degree] == pytest.approx(((fit(fits.x[5]) - fits.y[5]) ** 2).mean())


def test_the_three_terms_add_up_to_the_measured_error():
    terms = polynomials(50, 0.5, 0).terms
    assert terms["total"].to_numpy() == pytest.approx(terms["test"].to_numpy(), rel=0.04)
    assert terms.loc[7, "variance"] == pytest.approx(0.25 * 8 / 50, rel=0.12)
    assert terms["training"].is_monotonic_decreasing
    assert 2 < terms["total"].idxmin() < 9


def test_ridge_is_the_catalogues():
    fits = ridge_fits(40, 0.5, 0)
    data = ac.Dataset(pd.DataFrame(fits.x).assign(y=fits.y), "y")
    result = ac.assess(data, ["linear", ac.Model("ridge", params={"alpha": 10.0})], ac.KFold(2))
    for name, penalty in (("linear", 0), ("ridge", 10)):
        ours = fits.y.mean() + (fits.x - fits.x.mean(axis=0)) @ fits.slopes[0, PENALTIES.index(penalty)]
        assert ours == pytest.approx(result.predictions[name].apparent)


def test_least_squares_has_its_known_error_and_ridge_a_lower_one():
    total = ridge_fits(60, 0.5, 0).terms["total"]
    assert total[0] == pytest.approx((1 + 1 / 60) * 58 / 38, rel=0.04)
    assert total[10] < total[0] < total[10_000]


def test_correlation_spoils_the_coefficients_and_not_the_predictions():
    apart, close = twins(100, 0, 0), twins(100, 0.999, 0)
    assert apart.blames_wrong_one == 0
    assert close.blames_wrong_one == pytest.approx(ndtr(-np.sqrt(100 * 0.001 / 2)), abs=0.1)
    assert close.rmse == pytest.approx(apart.rmse)
