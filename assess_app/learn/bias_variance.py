"""The lesson on bias and variance."""

from assess_app.learn.lesson import Lesson, Slider, View, steps
from assess_core.teaching.bias_variance import (
    MAX_DEGREE,
    N_SAMPLES,
    PENALTIES,
    RIDGE_PREDICTORS,
    polynomials,
    ridge_fits,
)
from assess_core.teaching.charts import bias_variance as charts

LESSON = Lesson("Bias and variance")
_ROWS = Slider("Rows in each sample", (15, 20, 30, 50, 100, 200), 20)
_NOISE = Slider("Noise (SD)", steps(0, 1, 0.1), 0.5)


def _degree(default: int) -> Slider:
    return Slider("Degree of the polynomial", range(MAX_DEGREE + 1), default)


@LESSON.idea(
    "fits",
    "Many samples, many fits",
    try_this="Compare degree 1 with degree 10. Which is wrong in the same way every time, and which is "
    "right only on average?",
    formula=r"""$$\text{bias}(x) = E\hat f(x) - f(x) \qquad \text{variance}(x) = E\big(\hat f(x) - E\hat
    f(x)\big)^2$$

    The expectation is over training samples, and both are averaged over $x$. The simulated truth is
    $f(x) = \sin(4x + 0.6) + x/2$. Thirty of the fits are drawn. The noise is averaged
    exactly, and the places of the $x$ values over the samples.""",
    degree=_degree(1),
    n=_ROWS,
    noise=_NOISE,
)
def _fits(degree: int, n: int, noise: float, seed: int) -> View:
    fits = polynomials(n, noise, seed)
    terms = fits.terms.iloc[degree]
    bias, variance = terms["bias²"], terms["variance"]
    if max(bias, variance) < 0.005:
        larger = "Both are tiny: the model can follow the truth, and the noise barely moves it."
    elif abs(bias - variance) <= 0.001:
        larger = "The two are about equal."
    elif bias > variance:
        larger = "Bias is the larger: the model is too rigid, and underfits."
    else:
        larger = "Variance is the larger: each fit follows its own sample."
    return View(
        f"Over {N_SAMPLES} samples, the mean fit of degree {degree} misses the truth by a squared bias of "
        f"{bias:.3f}, and single fits scatter about that mean with a variance of "
        f"{variance:.3f}. {larger}",
        [charts.one_fit(fits, degree), charts.many_fits(fits, degree)],
    )


@LESSON.idea(
    "tradeoff",
    "Three terms add up",
    try_this="Find the lowest bar. Now give it 200 rows, or take away the noise: which way does the best "
    "degree move?",
    formula=r"""$$E(y_0 - \hat y_0)^2 = \underbrace{\sigma^2}_\text{noise} + \underbrace{\big(E\hat f(x_0)
    - f(x_0)\big)^2}_{\text{bias}^2} + \underbrace{V\hat f(x_0)}_\text{variance}$$

    This holds for squared loss. The test error is measured separately, on fresh simulated rows, so it
    matches the sum only to within sampling error. On real data, noise and bias cannot be told apart.""",
    degree=_degree(5),
    n=_ROWS,
    noise=_NOISE,
)
def _tradeoff(degree: int, n: int, noise: float, seed: int) -> View:
    fits = polynomials(n, noise, seed)
    terms = fits.terms.iloc[degree]
    total = terms[["noise", "bias²", "variance"]].round(3).sum()
    return View(
        f"At degree {degree}, noise {terms['noise']:.3f} + bias² {terms['bias²']:.3f} + variance "
        f"{terms['variance']:.3f} = {total:.3f}, and the error measured on new rows is "
        f"{terms['test']:.3f}. Flexibility trades bias for variance; here the sum is lowest at "
        f"degree {fits.terms['total'].idxmin()}.",
        [charts.many_fits(fits, degree), charts.three_terms(fits, degree)],
    )


@LESSON.idea(
    "overfitting",
    "Training against test error",
    try_this="Raise the degree. Which would you choose if you saw only the training error? Can a true test "
    "error fall below the noise?",
    formula=r"""A larger nested model can only fit its own rows better. For least squares with $k$
    coefficients, at the same $x$ values,
    $$E(\text{test error}) - E(\text{training error}) = \frac{2k\sigma^2}{n}$$

    and more at new ones. That gap is the optimism which AIC estimates and resampling measures. The data
    are simulated.""",
    degree=_degree(10),
    n=_ROWS,
    noise=_NOISE,
)
def _overfitting(degree: int, n: int, noise: float, seed: int) -> View:
    fits = polynomials(n, noise, seed)
    terms = fits.terms.iloc[degree]
    return View(
        f"On average, degree {degree} has a training error of {terms['training']:.3f} and a test error of "
        f"{terms['test']:.3f}. Training error never rises with the degree, so it cannot choose "
        f"one; test error is lowest at degree {fits.terms['test'].idxmin()}.",
        [charts.one_fit(fits, degree), charts.training_and_test(fits, degree)],
    )


@LESSON.idea(
    "ridge",
    "Ridge against least squares",
    try_this="Raise the penalty from 0 until the error turns up again. With 200 rows, how much is there "
    "left for ridge to gain?",
    formula=rf"""$$\hat\beta = \arg\min\; \lVert y - X\beta\rVert^2 + \lambda\lVert\beta\rVert^2 = (X^\top
    X + \lambda I)^{{-1}}X^\top y$$

    on {RIDGE_PREDICTORS} simulated, standardised predictors. Least squares is $\lambda = 0$, and is
    unbiased. The penalty lowers the model's capacity and leaves its number of parameters as it was.""",
    penalty=Slider("Penalty", PENALTIES, 10),
    n=Slider("Rows in each sample", (25, 30, 40, 60, 100, 200), 30),
    correlation=Slider("Correlation of neighbours", (0, 0.3, 0.5, 0.7, 0.9), 0.5),
)
def _ridge(penalty: float, n: int, correlation: float, seed: int) -> View:
    fits, chosen = ridge_fits(n, correlation, seed), PENALTIES.index(penalty)
    plain, ridge = fits.terms.iloc[0], fits.terms.iloc[chosen]
    change = round(ridge["total"], 2) - round(plain["total"], 2)
    verb = "falls to" if change < 0 else "rises to" if change > 0 else "stays at"
    effect = (
        f"A penalty of {penalty:,g} takes the variance to {ridge['variance']:.2f} for a squared bias of "
        f"{ridge['bias²']:.2f}, so the error {verb} {ridge['total']:.2f}."
        if penalty
        else "With no penalty, ridge is the same fit."
    )
    return View(
        f"With {RIDGE_PREDICTORS} predictors and {n} rows, least squares has a variance of "
        f"{plain['variance']:.2f} and an error of {plain['total']:.2f}. {effect}",
        [charts.ridge_slopes(fits, chosen), charts.ridge_terms(fits, chosen)],
    )
