"""The default plan on half a million policies, and Poisson regression beside scikit-learn's own loop."""

import numpy as np
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.linear_model import PoissonRegressor
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import assess_core as ac
from assess_core.examples.motor import simulate_motor
from benchmarks.timing import memory_row, shown, side_by_side


def book(n_rows):
    """The example's policies, with a region and the cost of their claims."""
    frame, rng = simulate_motor(n_rows), np.random.default_rng(0)
    regions = np.char.add("region ", rng.integers(20, size=n_rows).astype(str))
    return frame.assign(region=regions, cost=rng.gamma(frame["claims"], 2000).round(2))


def beside_scikit_learn():
    frame, folds = book(50_000).drop(columns="cost"), KFold(10)
    x, years = frame.drop(columns=["claims", "years"]), frame["years"]
    categories = (
        OneHotEncoder(drop="first", sparse_output=False),
        make_column_selector(dtype_exclude="number"),
    )
    regression = PoissonRegressor(alpha=0, solver="newton-cholesky", tol=1e-10)
    pipeline = make_pipeline(make_column_transformer(categories, remainder=StandardScaler()), regression)

    def ours():
        result = ac.assess(ac.Dataset(frame, "claims", exposure="years"), ["poisson"], folds)
        return result, result.summary()

    def theirs():
        weights = {"poissonregressor__sample_weight": years}
        return years * cross_val_predict(
            pipeline, x, frame["claims"] / years, cv=folds, params=weights, n_jobs=2
        )

    np.testing.assert_allclose(ours()[0].held_out_predictions("poisson")["predicted"], theirs(), rtol=1e-6)
    own, peer = side_by_side(ours, theirs, repeats=3)
    return (
        "Ten folds of Poisson on 50,000 policies",
        shown(own),
        f"cross_val_predict {shown(peer)}",
        f"{own / peer:.1f}× its time",
    )


def default_plan(outcome):
    data = ac.Dataset(book(500_000), outcome, exclude={"claims", "cost"} - {outcome}, kind="auto")
    assert data.roles.exposure and ac.assess(data).verdict().beats_baseline


def measure():
    yield beside_scikit_learn()
    for outcome in ("claims", "cost"):
        work = f"The default plan and its verdict, for the {outcome} of 500,000 policies"
        yield memory_row(work, default_plan, outcome)
