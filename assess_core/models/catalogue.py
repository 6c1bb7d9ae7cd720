"""Each model of the catalogue, described once. The order is from the simplest to the most flexible."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from assess_core.data.dataset import Dataset
from assess_core.models import estimators, rates
from assess_core.models.types import ModelType, Params
from assess_core.outcomes import Prediction
from assess_core.outcomes.amount import USUAL_POWER
from assess_core.parameters import Parameter

HAZARD, RATE = Prediction.HAZARD, Prediction.RATE
_ON_A_STRAIGHT_LINE = Prediction.CLASSES | Prediction.NUMBER
"""For a model whose fit to a number can go below zero, and so suits no count or amount."""


def _moments(n: int, p: int, _: Params) -> float:
    return 1e-3 + 4e-8 * n * p + 4e-10 * n * p * min(n, p)


def _iterative(n: int, p: int, _: Params) -> float:
    return 4e-3 + 1e-7 * n * p + 6e-10 * n * p * p * (p <= min(n, 1000))


def _one_tree(n: int, p: float) -> float:
    return 1e-3 + 8e-9 * n * p * math.pow(math.log2(n + 1), 1.5) / 3


def _coefficients(n: int, p: int, _: Params) -> float:
    return p + 1


def _tree_size(n: int, params: Params) -> float:
    """A cut for each fork and a value for each leaf."""
    return 2 * float(min(params.get("max_leaf_nodes", n), n / params.get("min_samples_leaf", 1)))


def _leaf_size(default: int, grid: tuple[int, ...] = ()) -> Parameter:
    return Parameter("Smallest leaf", "The fewest rows that a leaf may hold.", default, 1, 100_000, grid=grid)


def _rounds(default: int, grid: tuple[int, ...] = (100, 300, 900)) -> Parameter:
    return Parameter("Rounds", "How many trees are added.", default, 1, 5000, grid=grid)


def _learning_rate(default: float, grid: tuple[float, ...] = ()) -> Parameter:
    return Parameter("Learning rate", "The share of each tree that is kept.", default, 1e-4, 1, grid=grid)


def _boosted(
    key: str,
    label: str,
    explanation: str,
    build: Callable[..., Any],
    *,
    leaves: str,
    slowness: float,
    poisson: str,
    tweedie: str,
) -> ModelType:
    """`leaves`, `poisson` and `tweedie` are the library's names for that parameter and those objectives."""

    def n_leaves(n: int, params: Params) -> int:
        return estimators.leaves_for(n, params[leaves])

    def seconds(n: int, p: int, params: Params) -> float:
        one_tree = n_leaves(n, params) * (8e-6 + 4e-7 * p) + 4.5e-9 * n * (p + 25)
        return slowness * (7e-3 + 5e-5 * p + float(params["n_estimators"]) * one_tree)

    return ModelType(
        key,
        label,
        explanation,
        build,
        seconds,
        parameters={
            "n_estimators": _rounds(100),
            "learning_rate": _learning_rate(0.07, grid=(0.04,)),
            "colsample_bynode": Parameter(
                "Share of columns", "Each split chooses among this share of them.", 1.0, 0.01, 1, grid=(0.4,)
            ),
            leaves: Parameter(
                "Leaves",
                "The most leaves in one tree. 0 gives 8 to 63, by the table's size.",
                0,
                0,
                1024,
                grid=(4, 0),
                at_zero="set by the number of rows",
            ),
        },
        package=key,
        builds={
            HAZARD: estimators.boosted_hazards(build, objective=poisson),
            RATE: rates.with_the_loss(build, "objective", poisson, tweedie, penalty="reg_lambda"),
        },
        is_boosted=True,
        is_native=True,
        rounds_the_outcome=True,
        frees_the_interpreter=True,
        growth_with_classes=1,
        size=lambda n, p, params: 2 * params["n_estimators"] * n_leaves(n, params),
    )


RESHAPING = {
    "degree": Parameter(
        "Polynomial degree", "Each numeric predictor enters with its powers up to this one.", 1, 1, 12
    ),
    "forward_steps": Parameter(
        "Forward selection",
        "Keep this many encoded columns, chosen one by one in each training part. 0 keeps all.",
        0,
        0,
        1000,
    ),
    "principal_components": Parameter(
        "Principal components", "Fit on this many principal components. 0 fits on the columns.", 0, 0, 1000
    ),
}
"""What an unpenalised linear model may do to its columns before it is fitted, in this order."""
_plain = partial(
    ModelType,
    seconds=_iterative,
    is_linear=True,
    size=_coefficients,
    has_likelihood=True,
    frees_the_interpreter=True,
    parameters=RESHAPING,
    drops_reference=True,
)
"""A regression that is fitted by maximum likelihood."""
_naive = partial(
    ModelType,
    seconds=lambda n, p, _: 5e-3 + 1e-6 * n,
    is_naive=True,
    memorises=True,
    frees_the_interpreter=True,
    size=lambda n, p, _: 0.5,
)

_TYPES = (
    ModelType(
        "baseline",
        "Baseline",
        "Ignores the predictors: every row gets the class shares, or the mean, of the training rows.",
        estimators.baseline,
        lambda n, p, _: 1e-4 + 1e-8 * n,
        ignores_predictors=True,
        size=lambda n, p, _: 0,
    ),
    _naive(
        "last_value",
        "Last value",
        "Repeats the latest outcome that was known, within each series.",
        partial(estimators.naive, seasonal=False),
    ),
    _naive(
        "last_season",
        "Same season before",
        "Repeats the outcome of a day, a week or a year before, whichever forecasts best.",
        partial(estimators.naive, seasonal=True),
        is_seasonal=True,
    ),
    ModelType(
        "linear",
        "Least squares",
        "A straight-line fit to a numeric outcome, without a penalty.",
        estimators.linear,
        _moments,
        needs=Prediction.NUMBER,
        is_linear=True,
        size=_coefficients,
        has_likelihood=True,
        fast_fits={Prediction.NUMBER: "least_squares"},
        has_closed_leave_one_out=True,
        parameters=RESHAPING,
        drops_reference=True,
    ),
    ModelType(
        "lda",
        "LDA",
        "Linear discriminant analysis: classes with their own means and one shared covariance.",
        estimators.lda,
        _moments,
        is_linear=True,
        size=_coefficients,
        uses_spread_within_classes=True,
        fast_fits={Prediction.CLASSES: "discriminant"},
        has_closed_leave_one_out=True,
        needs=Prediction.CLASSES,
        drops_reference=True,
    ),
    _plain(
        "logistic",
        "Logistic",
        "Logistic regression: linear log odds, by maximum likelihood and without a penalty.",
        estimators.logistic,
        needs=Prediction.CLASSES,
        fast_fits={Prediction.RISK: "logistic"},
        growth_with_classes=0.8,
    ),
    _plain(
        "cox",
        "Cox",
        "Cox regression: each predictor multiplies the hazard, by partial likelihood and without a penalty.",
        estimators.cox,
        needs=HAZARD,
        builds={HAZARD: estimators.cox},
    ),
    _plain(
        "poisson",
        "Poisson",
        "Poisson regression: each predictor multiplies the rate, without a penalty.",
        partial(rates.regression, power=1),
        needs=RATE,
        builds={RATE: partial(rates.regression, power=1)},
    ),
    _plain(
        "tweedie",
        "Tweedie",
        "Tweedie regression: like Poisson's, but large values count for less, which suits amounts.",
        rates.regression,
        needs=RATE,
        builds={RATE: rates.regression},
        is_quasi=True,
        parameters={
            "power": Parameter(
                "Power", "The variance goes with this power of the mean.", USUAL_POWER, 1, 1.99
            ),
            **RESHAPING,
        },
    ),
    _plain(
        "proportional_odds",
        "Proportional odds",
        "Each predictor multiplies the odds of a higher grade, alike at every cut, without a penalty.",
        estimators.proportional_odds,
        needs=Prediction.GRADES,
        shares_slopes=True,
    ),
    ModelType(
        "ridge",
        "Ridge",
        "The regression that suits the outcome, with all coefficients shrunk towards zero.",
        estimators.ridge,
        _iterative,
        is_linear=True,
        size=_coefficients,
        is_penalised=True,
        fast_fits={Prediction.RISK: "logistic", Prediction.NUMBER: "ridge_path"},
        capacity="effective_parameters",
        builds={HAZARD: estimators.cox, RATE: rates.regression},
        growth_with_classes=0.8,
        frees_the_interpreter=True,
        parameters={
            "alpha": Parameter(
                "Penalty",
                "Weight of the squared coefficients against the total loss. More gives a simpler model.",
                10.0,
                1e-6,
                1e9,
                grid=(1000.0, 100.0, 10.0, 1.0, 0.1),
            )
        },
    ),
    ModelType(
        "lasso",
        "Lasso",
        "Logistic or least-squares regression with a penalty that sets weak coefficients to zero.",
        estimators.lasso,
        lambda n, p, _: 3e-3 + 2e-7 * n * p,
        needs=_ON_A_STRAIGHT_LINE,
        is_linear=True,
        size=_coefficients,
        is_penalised=True,
        growth_with_classes=1,
        is_sparse=True,
        capacity="coefficients",
        parameters={
            "alpha": Parameter(
                "Penalty",
                "Weight of the absolute coefficients against the mean loss. More keeps fewer columns.",
                0.005,
                1e-6,
                10,
                grid=(0.1, 0.03, 0.01, 0.003, 0.001),
            )
        },
    ),
    ModelType(
        "pls",
        "PLS",
        "Partial least squares: a linear score from a few combinations of the predictors.",
        estimators.pls,
        lambda n, p, params: 4e-3 + 1e-8 * n * p * params["n_components"],
        needs=_ON_A_STRAIGHT_LINE,
        is_linear=True,
        size=_coefficients,
        is_penalised=True,
        growth_with_classes=1,
        capacity="components",
        parameters={
            "n_components": Parameter(
                "Components", "How many combinations are used.", 3, 1, 500, grid=(1, 2, 3, 5, 8)
            )
        },
        takes_weights=False,
    ),
    ModelType(
        "points",
        "Points card",
        "A few bands for each predictor, with whole points that add up to a risk. It prints on one page.",
        estimators.points,
        lambda n, p, params: 0.02 + 2e-3 * p + 3 * _iterative(n, 10 * min(p, 60), params),
        needs=Prediction.RISK,
        has_points=True,
        is_native=True,
        is_penalised=True,
        size=lambda n, p, params: min(p, params["predictors"]),
        parameters={
            "doubling": Parameter("Points to double the odds", "This sets the scale.", 20, 1, 100),
            "bands": Parameter("Bands", "The most that one predictor may have.", 6, 2, 12),
            "predictors": Parameter("Predictors", "The most that the card may hold.", 15, 1, 60),
        },
    ),
    ModelType(
        "additive",
        "Additive",
        "A smooth curve for each numeric predictor, added up: between a straight line and boosting.",
        estimators.additive,
        _iterative,
        has_splines=True,
        builds={HAZARD: estimators.additive_cox, RATE: rates.additive},
        frees_the_interpreter=True,
        is_penalised=True,
        growth_with_classes=0.8,
        size=lambda n, p, _: 4 * p + 1,
        parameters={
            "flexibility": Parameter(
                "Flexibility", "How freely each curve may bend.", 0.5, 0, 100, grid=(0.1, 0.5, 2.0)
            ),
            "alpha": Parameter(
                "Penalty", "As for ridge. For a number, it is the most that is used.", 10.0, 1e-6, 1e9
            ),
        },
    ),
    ModelType(
        "naive_bayes",
        "Naive Bayes",
        "Treats the predictors as independent and normal within each class.",
        estimators.naive_bayes,
        lambda n, p, _: 1.5e-3 + 1.5e-8 * n * p,
        size=lambda n, p, _: 4 * p + 1,
        needs=Prediction.CLASSES,
        drops_reference=True,
    ),
    ModelType(
        "qda",
        "QDA",
        "Quadratic discriminant analysis: each class has its own covariance, so the boundary curves.",
        estimators.qda,
        _moments,
        size=lambda n, p, _: p * (p + 3) + 1,
        needs=Prediction.CLASSES,
        parameters={
            "shrinkage": Parameter(
                "Shrinkage",
                "How far each covariance is pulled towards a sphere. Some is needed with categories.",
                0.1,
                0,
                1,
                grid=(0.9, 0.6, 0.3, 0.1, 0.01),
            )
        },
        drops_reference=True,
        takes_weights=False,
    ),
    ModelType(
        "tree",
        "Tree",
        "Decision tree: a sequence of yes-or-no questions about single predictors.",
        estimators.tree,
        lambda n, p, _: _one_tree(n, p),
        has_rules=True,
        builds={RATE: rates.with_the_loss(estimators.tree, "criterion")},
        rounds_the_outcome=True,
        is_sparse=True,
        size=lambda n, p, params: _tree_size(n, params),
        capacity="leaves",
        parameters={
            "max_leaf_nodes": Parameter(
                "Leaves",
                "The most leaves that the tree may grow.",
                12,
                2,
                100_000,
                grid=(2, 4, 8, 16, 32, 64),
            ),
            "min_samples_leaf": _leaf_size(10),
        },
    ),
    ModelType(
        "knn",
        "k-NN",
        "Nearest neighbours: averages the outcomes of the most similar training rows.",
        estimators.knn,
        lambda n, p, _: 3e-3 + n * n * (6e-10 + 8e-12 * p),
        memorises=True,
        is_quadratic=True,
        capacity="neighbourhoods",
        size=lambda n, p, _: n * (p + 1),
        parameters={
            "n_neighbors": Parameter(
                "Neighbours", "How many rows are averaged.", 25, 1, 100_000, grid=(101, 51, 25, 11, 5)
            )
        },
        takes_weights=False,
    ),
    ModelType(
        "forest",
        "Forest",
        "Random forest: the average of many deep trees, each grown on a resample.",
        estimators.forest,
        lambda n, p, params: params["n_estimators"] * _one_tree(n, math.sqrt(p)),
        size=lambda n, p, params: params["n_estimators"] * _tree_size(n, params),
        memorises=True,
        rounds_the_outcome=True,
        builds={RATE: rates.with_the_loss(estimators.forest, "criterion")},
        parameters={
            "n_estimators": Parameter("Trees", "More trees give a steadier average.", 100, 1, 5000),
            "min_samples_leaf": _leaf_size(3, grid=(25, 10, 3, 1)),
        },
    ),
    ModelType(
        "boosting",
        "Boosting",
        "Gradient boosting: small trees added one by one, each correcting those before it.",
        estimators.boosting,
        lambda n, p, params: 3e-4 * p + params["max_iter"] * (6e-4 + 6e-6 * p + 2.5e-9 * n * (p + 15)),
        growth_with_classes=1,
        capacity="splits",
        builds={
            HAZARD: estimators.boosted_hazards(estimators.boosting, loss="poisson"),
            RATE: rates.with_the_loss(estimators.boosting, "loss", penalty="l2_regularization"),
        },
        is_boosted=True,
        size=lambda n, p, params: params["max_iter"] * _tree_size(n, params),
        parameters={
            "max_iter": _rounds(100, grid=(25, 100, 300)),
            "learning_rate": _learning_rate(0.06),
            "max_leaf_nodes": Parameter("Leaves", "The most leaves in one tree.", 8, 2, 1024, grid=(3, 8)),
        },
    ),
    _boosted(
        "lightgbm",
        "LightGBM",
        "Fast gradient boosting that takes categories and gaps as they are.",
        estimators.lightgbm,
        leaves="num_leaves",
        slowness=1,
        poisson="poisson",
        tweedie="tweedie",
    ),
    _boosted(
        "xgboost",
        "XGBoost",
        "Gradient boosting by XGBoost, which is installed apart.",
        estimators.xgboost,
        leaves="max_leaves",
        slowness=2,
        poisson="count:poisson",
        tweedie="reg:tweedie",
    ),
    ModelType(
        "catboost",
        "CatBoost",
        "Gradient boosting with balanced trees, which is installed apart.",
        estimators.catboost,
        lambda n, p, params: 0.02 + params["n_estimators"] * (3e-4 + 2e-5 * p + 3e-9 * n * (p + 25)),
        parameters={
            "n_estimators": _rounds(300),
            "learning_rate": _learning_rate(0.06),
            "depth": Parameter("Depth", "The levels of each tree.", 6, 1, 10),
        },
        package="catboost",
        builds={
            RATE: rates.with_the_loss(
                estimators.catboost,
                "loss_function",
                "Poisson",
                f"Tweedie:variance_power={USUAL_POWER}",
                penalty="l2_leaf_reg",
            )
        },
        is_boosted=True,
        rounds_the_outcome=True,
        growth_with_classes=1,
        # It has no size: without SQL or exact reasons, it is no simpler to use than a blend.
    ),
    ModelType(
        "svm",
        "SVM",
        "Support vector machine: the widest margin between classes, with a curved or straight boundary.",
        estimators.svm,
        lambda n, p, _: 0.01 + n * n * (3e-8 + 1e-9 * p),
        is_quadratic=True,
        capacity="margin",
        size=lambda n, p, params: (p + 1) * (1 if params["kernel"] == "linear" else n / 2),
        parameters={
            "C": Parameter(
                "Cost",
                "The price of a row inside the margin. More gives a narrower margin.",
                1.0,
                1e-6,
                1e4,
                grid=(0.1, 1.0, 10.0),
            ),
            "kernel": Parameter("Kernel", "The shape of the boundary.", "rbf", choices=("rbf", "linear")),
        },
    ),
    ModelType(
        "neural_net",
        "Neural net",
        "One hidden layer of rectified units, with weight decay.",
        estimators.neural_net,
        lambda n, p, params: 0.03 + n * (4e-5 + 6e-9 * p * params["hidden_units"]),
        size=lambda n, p, params: params["hidden_units"] * (p + 2),
        parameters={
            "hidden_units": Parameter("Hidden units", "The width of the hidden layer.", 16, 1, 2048),
            "alpha": Parameter(
                "Weight decay", "More gives a smoother model.", 1.0, 0, 1000, grid=(10.0, 3.0, 1.0, 0.1)
            ),
        },
    ),
    ModelType(
        "blend",
        "Blend",
        "A weighted mean of the tuned boosted and penalised models. Each training part learns the weights.",
        NotImplemented,
        NotImplemented,
        is_blend=True,
    ),
)
CATALOGUE = {model.key: model for model in _TYPES}


def suited_to(data: Dataset) -> list[ModelType]:
    return [model for model in _TYPES if data.target.offers(model.needs) and not model.lacks(data)]
