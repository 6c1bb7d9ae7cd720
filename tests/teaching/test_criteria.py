import math

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.teaching import criteria


def between_normals(mean, sd, other_mean, other_sd):
    return math.log(other_sd / sd) + (sd**2 + (mean - other_mean) ** 2) / (2 * other_sd**2) - 0.5


@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (1, 1.5), (2, 0.4), (-2, 2)])
def test_divergence_between_normals_has_its_closed_form(mean, sd):
    lost = criteria.divergence("normal", mean, sd)
    assert lost.value == pytest.approx(between_normals(0, 1, mean, sd), abs=1e-4)
    assert lost.reverse == pytest.approx(between_normals(mean, sd, 0, 1), abs=1e-4)


def test_no_normal_comes_closer_to_two_humps_than_the_least():
    values = [
        criteria.divergence("humps", mean, sd).value for mean in (-0.2, 0, 0.2) for sd in (1.4, 1.6, 1.8)
    ]
    assert 0 < min(values) - criteria.divergence("humps", 0, 1).least < 1e-3


def test_the_criteria_are_those_of_the_complexity_page():
    x, y = criteria.regression_table(60, 3, 0.3, 0)
    data = ac.Dataset(pd.DataFrame(x).assign(y=y), "y")
    expected = ac.information_criteria(data, "linear", columns=list(data.predictors))
    ours = criteria.criteria_along(x, y)[["AIC", "AIC3", "BIC", "posterior"]]
    assert ours.to_numpy() == pytest.approx(expected[["aic", "aic3", "bic", "bic_posterior"]].to_numpy())


def test_the_shortcut_chooses_as_often_as_whole_tables_do():
    tables = [criteria.criteria_along(*criteria.regression_table(30, 3, 0.5, seed)) for seed in range(500)]
    for name, shares in criteria.choices(3, 0.5, 0).items():
        picks = np.bincount([table[name].argmin() for table in tables], minlength=11) / len(tables)
        assert shares.loc[30].to_numpy() == pytest.approx(picks, abs=0.07)


def test_bic_is_consistent_and_aic_is_not():
    shares = criteria.choices(3, 0.3, 0)
    assert shares["BIC"].loc[10_000, 3] > 0.99
    assert shares["AIC"].loc[10_000, 3] == pytest.approx(0.72, abs=0.045)
