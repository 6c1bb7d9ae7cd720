"""The speed of a sweep. Run as a module, it holds the complexity statistics against a simulated truth."""

import time

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.model_selection import validation_curve
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

import assess_core as ac
from assess_core.analyses.complexity.bias_variance import bias_variance
from assess_core.analyses.complexity.sweep import make_sweep
from assess_core.examples import EXAMPLES
from benchmarks.timing import limit_row

LINEAR_FAMILIES = ("variables", "forward", "degree", "ridge", "lasso", "pls", "principal_components")
LIMIT_SECONDS = 5
SLOPES = np.array([1, 0.7, 0.5, 0.3, 0.1, 0, 0, 0])
SIZES = (1, 4, 8)


def measure() -> list[tuple[str, str, str, str]]:
    """Each example's slowest linear family, and a ridge sweep beside scikit-learn's."""
    tables = {
        key: ac.Dataset(example.load(), example.outcome, example.positive)
        for key, example in EXAMPLES.items()
    }
    _sweep(tables["auto"], "ridge")  # Loads the libraries.
    rows = []
    for key, data in tables.items():
        seconds = {family: _sweep(data, family)[0] for family in LINEAR_FAMILIES}
        family = max(seconds, key=seconds.__getitem__)
        work = f"Slowest of {len(seconds)} linear families on {EXAMPLES[key].title} ({family})"
        rows.append(limit_row(work, seconds[family], LIMIT_SECONDS))
    return [*rows, _beside_scikit_learn(tables["direct_mail"])]


def _sweep(data, family):
    start = time.perf_counter()
    curve = ac.complexity_curve(data, family)
    curve.choices()
    return time.perf_counter() - start, curve


def _beside_scikit_learn(data):
    ours, curve = _sweep(data, "ridge")
    encoder = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        remainder=OneHotEncoder(handle_unknown="ignore"),
    )
    start = time.perf_counter()
    _, scores = validation_curve(
        make_pipeline(encoder, LogisticRegression(solver="newton-cholesky")),
        data.frame[list(data.predictors)],
        data.target.codes,
        param_name="logisticregression__C",
        param_range=[1 / alpha for alpha in curve.sweep.members],
        cv=[(split.train, split.test) for split in curve.sweep.plan.splits],
        scoring="neg_brier_score",
    )
    peer = time.perf_counter() - start
    np.testing.assert_allclose(-scores.mean(axis=1), curve.summary()["estimate"], atol=1e-4)
    work = f"Ridge sweep on the direct-mail example, {len(scores)} penalties"
    return work, f"{ours:.2f} s", f"validation_curve {peer:.2f} s", f"{ours / peer:.2f}×"


def _draw(n_rows, kind, rng):
    """Predictors, the outcome's true mean, and an outcome."""
    x = rng.normal(size=(n_rows, len(SLOPES)))
    if kind == "numeric":
        return x, x @ SLOPES, x @ SLOPES + rng.normal(size=n_rows)
    return x, expit(x @ SLOPES), (rng.random(n_rows) < expit(x @ SLOPES)).astype(int)


def decomposition(kind, n_tables, n_rows=200):
    """For each number of variables: the estimates' means, the truth, and the Monte-Carlo SE of their gap."""
    rng, estimates = np.random.default_rng(0), []
    for seed in range(n_tables):
        x, _, y = _draw(n_rows, kind, rng)
        data = ac.Dataset(pd.DataFrame(x).assign(y=y), "y")
        parts = bias_variance(make_sweep(data, "variables", values=SIZES, seed=seed))
        estimates.append(parts.table.to_numpy())
    truths = np.array([_true_parts(kind, parts.n_train, rng) for _ in range(max(n_tables // 10, 10))])
    # The estimated total is set against the error on independent draws, not against the true parts' sum.
    noise, bias, variance, test_error = np.moveaxis(truths, 2, 0)
    targets = np.stack([noise + bias, variance, test_error], axis=2)
    se = np.sqrt(np.var(estimates, axis=0, ddof=1) / n_tables + targets.var(axis=0, ddof=1) / len(targets))
    columns = {"estimate": np.mean(estimates, axis=0), "truth": targets.mean(axis=0), "se": se}
    index = pd.MultiIndex.from_product([SIZES, parts.table.columns], names=["variables", "part"])
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index=index)
    gap = noise + bias + variance - test_error
    for place, size in enumerate(SIZES):
        true_sum, error = (noise + bias + variance)[:, place].mean(), test_error[:, place].mean()
        table.loc[(size, "sum of the true parts"), :] = (
            true_sum,
            error,
            gap[:, place].std(ddof=1) / len(gap) ** 0.5,
        )
    return table.sort_index()


def _true_parts(kind, n_train, rng, n_fits=10):
    """Noise, bias², variance and test error, from scikit-learn's fits on independent samples."""
    x, mean, y = _draw(4000, kind, rng)
    noise = 1 if kind == "numeric" else (mean * (1 - mean)).mean()
    samples, rows = [_draw(n_train, kind, rng) for _ in range(n_fits)], []
    for size in SIZES:
        fits = []
        for train, _, outcome in samples:
            if kind == "numeric":
                fits.append(LinearRegression().fit(train[:, :size], outcome).predict(x[:, :size]))
            else:
                model = LogisticRegression(C=1e8).fit(train[:, :size], outcome)
                fits.append(model.predict_proba(x[:, :size])[:, 1])
        variance = np.var(fits, axis=0, ddof=1).mean()
        bias = ((np.mean(fits, axis=0) - mean) ** 2).mean() - variance / n_fits
        rows.append((noise, bias, variance, ((np.array(fits) - y) ** 2).mean()))
    return rows


def bound_record(n_tables, n_rows, alpha):
    """For two Gaussian classes: how often all bounds held, the largest bound and the least slack."""
    rng, shift = np.random.default_rng(0), np.array([2.4, 1, 0.5, 0])
    bounds, errors = [], []
    for _ in range(n_tables):
        y = rng.integers(2, size=n_rows)
        x = rng.normal(size=(n_rows, len(shift))) + np.outer(y - 0.5, shift)
        data = ac.Dataset(pd.DataFrame(x).assign(y=y), "y")
        curve = ac.complexity_curve(data, "variables", ac.KFold(2), values=(1, 2, 4))
        bounds.append(curve.srm(alpha=alpha).table["bound"].to_numpy())
        errors.append([])
        for size in (1, 2, 4):
            model = LogisticRegression(C=1e8, solver="newton-cholesky").fit(x[:, :size], y)
            slopes, intercept = model.coef_[0], model.intercept_[0]
            centres = slopes @ shift[:size] / 2 + np.array([intercept, -intercept])
            errors[-1].append(ndtr(-centres / np.linalg.norm(slopes)).mean())
    slack = np.array(bounds) - errors
    return {"held": (slack > 0).all(axis=1).mean(), "largest": np.max(bounds), "least_slack": slack.min()}


def noise_table(n_columns, n_rows=2000):
    rng = np.random.default_rng(n_columns)
    return ac.Dataset(pd.DataFrame(rng.normal(size=(n_rows, n_columns))).assign(y=np.arange(n_rows) % 2), "y")


def validate():
    for kind in ("numeric", "binary"):
        print(kind, decomposition(kind, 400).round(4), sep="\n")
    for n_rows, alpha in ((600, 0.05), (600, 0.5), (5000, 0.05)):
        print(f"{n_rows} rows, alpha {alpha}:", bound_record(200, n_rows, alpha))
    ridges = [
        ac.Model("ridge", name=f"ridge {alpha}", params={"alpha": alpha}) for alpha in (1, 10, 100, 1000)
    ]
    for p in (5, 10, 20):
        models = [ac.Model("logistic"), ac.Model("lda"), *ridges]
        print(p, {model.name: round(ac.measure_vc_dimension(noise_table(p), model).h, 1) for model in models})


if __name__ == "__main__":
    validate()
