"""The models that run when none are chosen. benchmarks/default_plan holds them against the rest."""

from assess_core.data.dataset import Dataset
from assess_core.data.series import series_columns
from assess_core.memory import remembered
from assess_core.models.catalogue import CATALOGUE
from assess_core.outcomes import Prediction
from assess_core.preparation.encoding import Predictors

_BOOSTED, _STAND_IN, _EXTRA = "lightgbm", "boosting", "catboost"
_WIDEST_WITHOUT_A_PENALTY = 1000
_MOST_SPLINE_COEFFICIENTS = 400
_MOST_ROWS_FOR_SPLINES = 20_000


@remembered(1)
def default_models(data: Dataset) -> list[str]:
    """The baselines, the linear models, the additive one and a boosted one, less those that cannot pay."""
    predictors = Predictors.of(data, data.predictors)
    is_wide = predictors.width > _WIDEST_WITHOUT_A_PENALTY
    plain = [key for key in data.target.usual_models if not (is_wide and CATALOGUE[key].is_plain_linear)]
    plain[1:1] = _naive_keys(data)
    boosted = _STAND_IN if CATALOGUE[_BOOSTED].obstacle else _BOOSTED
    return [*plain, "additive", boosted] if _suits_splines(predictors, data) else [*plain, boosted]


def blended_keys(data: Dataset) -> list[str]:
    """The default models that have a penalty or are boosted, and CatBoost where it is installed."""
    usual = [key for key in default_models(data) if CATALOGUE[key].gains_from_tuning]
    return usual if CATALOGUE[_EXTRA].obstacle else [*usual, _EXTRA]


def _naive_keys(data: Dataset) -> list[str]:
    """The class of the row before says nothing, unless the rows are a series."""
    if not (data.target.offers(Prediction.MEAN) or series_columns(data) is not None):
        return []
    return [key for key, model in CATALOGUE.items() if model.is_naive and not model.lacks(data)]


def _suits_splines(predictors: Predictors, data: Dataset) -> bool:
    """With no curve it is ridge, and on a large table it is slow and boosting finds the same curves."""
    if data.n_rows > _MOST_ROWS_FOR_SPLINES or not predictors.n_curves:
        return False
    return predictors.width_with_splines * data.target.n_equations <= _MOST_SPLINE_COEFFICIENTS


def default_notes() -> list[str]:
    obstacle = CATALOGUE[_BOOSTED].obstacle
    return [f"{CATALOGUE[_STAND_IN].label} stands in for a faster model. {obstacle}"] if obstacle else []
