"""The lesson on AIC and BIC."""

from assess_app.learn.lesson import Choice, Lesson, Slider, View, steps
from assess_core.teaching import criteria
from assess_core.teaching.charts import criteria as charts
from assess_core.wording import counted, percent

LESSON = Lesson("AIC and BIC")
_ROWS = Slider("Rows", criteria.SIZES, 100)
_TRUE = Slider("Predictors that matter", range(9), 3)
_EFFECT = Slider("Size of their effect", (0.05, 0.1, 0.2, 0.3, 0.5, 1), 0.3)


@LESSON.idea(
    "divergence",
    "Kullback-Leibler divergence",
    try_this="Bring the divergence to zero. Then choose two humps: the model is now wrong whatever you do, "
    "but which normal is least wrong?",
    formula=r"""$$I(f;g) = \int f\ln\frac fg = E_f\ln f - E_f\ln g \;\ge\; 0$$

    Only the last term depends on the model. The maximised log-likelihood overstates it by about $k$, the
    number of parameters, and correcting for that gives $\text{AIC} = -2\ln L + 2k$.""",
    mean=Slider("Mean of the model", steps(-2, 2, 0.1), 1),
    sd=Slider("SD of the model", steps(0.4, 2, 0.1), 1.5),
    truth=Choice("The truth is", {"normal": "Normal", "skewed": "Skewed", "humps": "Two humps"}),
)
def _divergence(mean: float, sd: float, truth: str) -> View:
    divergence = criteria.divergence(truth, mean, sd)
    reverse = (
        "The reverse divergence happens to be the same here, but in general it is not."
        if abs(divergence.reverse - divergence.value) < 0.001
        else f"It is not symmetric: with f and g swapped, it is {divergence.reverse:.3f}."
    )
    return View(
        f"Using g in place of the truth f loses {divergence.value:.3f} nats of information; the best normal "
        f"model would lose {divergence.least:.3f}. {reverse}",
        [charts.densities(divergence), charts.information_lost(divergence)],
    )


@LESSON.idea(
    "criteria",
    "The criteria along a nested family",
    try_this="Draw several new samples. When the stars disagree, which criterion takes the larger model? "
    "Does it ever take the smaller?",
    formula=r"""$$\text{AIC} = -2\ln L + 2k \qquad \text{AIC3} = -2\ln L + 3k \qquad \text{BIC} = -2\ln L
    + k\ln n$$

    The models are linear regressions on the first few of ten simulated predictors, in an order fixed in
    advance. $k$ counts the slopes, the intercept and the variance. Trees, ridge and neural networks have
    no such $k$ or no likelihood, and need resampling.""",
    n=_ROWS,
    true=_TRUE,
    effect=_EFFECT,
)
def _criteria(n: int, true: int, effect: float, seed: int) -> View:
    table = criteria.criteria_along(*criteria.regression_table(n, true, effect, seed))
    picks = table.idxmin()
    return View(
        "The fit, −2 ln L, improves with every predictor, real or not, so each criterion adds a penalty. "
        f"The true model has {counted(true, 'predictor')}; on these {n:,} rows AIC picks {picks['AIC']}, "
        f"AIC3 picks {picks['AIC3']} and BIC picks {picks['BIC']}.",
        [charts.fit_alone(table), charts.along_family(table, true)],
    )


@LESSON.idea(
    "posterior",
    "BIC as a posterior probability",
    try_this="Add rows and watch the belief gather. With a small effect and few rows, can BIC be confident "
    "and wrong?",
    formula=r"""With equal prior probabilities, $\ln P(x \mid M_i) \approx -\text{BIC}_i/2$, so
    $$P(M_i \mid x) \approx \frac{e^{-\text{BIC}_i/2}}{\sum_j e^{-\text{BIC}_j/2}}$$

    These probabilities take it for granted that one of the models is true. In this simulation one is; in
    real data, seldom.""",
    n=_ROWS,
    true=_TRUE,
    effect=_EFFECT,
)
def _posterior(n: int, true: int, effect: float, seed: int) -> View:
    table = criteria.criteria_along(*criteria.regression_table(n, true, effect, seed))
    posterior = table["posterior"]
    best = int(posterior.argmax())
    truth = (
        "That is the true model."
        if best == true
        else f"The true model, with {true}, gets {percent(posterior[true])}."
    )
    return View(
        f"After {n:,} rows, the model with the best BIC has {counted(best, 'predictor')} and a posterior "
        f"probability of {percent(posterior[best])}. {truth}",
        [charts.posteriors(table, true)],
    )


@LESSON.idea(
    "recovery",
    "Which finds the true model?",
    try_this="Go to 10,000 rows: why does AIC stop improving? Then make the effect small, and find the "
    "sizes at which AIC beats BIC.",
    formula=r"""A useless predictor improves $-2\ln L$ by about a $\chi^2_1$, however large $n$ is. That
    beats AIC's penalty of 2 with probability 0.157 for ever, while BIC's penalty of $\ln n$ outgrows it. So
    BIC is consistent and AIC is not; but AIC aims at prediction, for which a spare predictor costs less
    than a missing one.""",
    n=Slider("Rows", criteria.SIZES, 1000),
    true=_TRUE,
    effect=_EFFECT,
)
def _recovery(n: int, true: int, effect: float, seed: int) -> View:
    shares = criteria.choices(true, effect, seed)
    aic, bic = (shares[name].loc[n].to_numpy() for name in ("AIC", "BIC"))
    return View(
        f"In {criteria.N_TABLES:,} simulated tables of {n:,} rows, AIC finds the true model in "
        f"{percent(aic[true])} and BIC in {percent(bic[true])}. AIC takes too many predictors in "
        f"{percent(aic[true + 1 :].sum())}, and BIC too few in {percent(bic[:true].sum())}.",
        [charts.success_by_size(shares, true, n), charts.sizes_chosen(shares, n)],
    )
