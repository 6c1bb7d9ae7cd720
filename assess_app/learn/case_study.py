"""The case study of Saporta and Niang (2006), and what to take away from it."""

import math

from assess_app.learn import own_table
from assess_app.learn.lesson import OWN_TABLE, Choice, Lesson, Slider, View, steps
from assess_core.assessment import Assessment
from assess_core.inference.estimates import auc_methods
from assess_core.teaching import case_study
from assess_core.teaching.bias_variance import twins
from assess_core.teaching.charts import bias_variance as twin_charts
from assess_core.teaching.charts import case_study as charts
from assess_core.teaching.digits import with_ci
from assess_core.wording import figure, p_value_text, percent

LESSON = Lesson("Case study")
_TABLE = Choice("Table", {"simulated": "Direct mail (simulated)", OWN_TABLE: "Mine, from the Data page"})
_PUBLISHED = "{LDA:.3f} and {Logistic:.3f}".format(**case_study.PUBLISHED_AUC)
_PHASES = {
    "business": (
        "Business understanding",
        "Say what decision the model serves and what each mistake costs. That chooses the metric, before "
        "any model is fitted.",
    ),
    "data": (
        "Data understanding",
        "Get to know the table and its faults. The Data page looks for leaks, copies and rare classes, "
        "which would spoil any later estimate.",
    ),
    "preparation": (
        "Data preparation",
        "Build the table to be modelled. Whatever is learnt here, such as imputation or variable "
        "selection, must be learnt again inside each training part.",
    ),
    "modelling": (
        "Modelling",
        "Fit and tune several kinds of model. Plan gives them all the same splits, and Complexity asks how "
        "flexible each should be.",
    ),
    "evaluation": (
        "Evaluation",
        "Ask whether the model will meet the goal on new cases, and whether anything was overlooked. "
        "Compare and Decide do this; a 'no' leads back to the start.",
    ),
    "deployment": (
        "Deployment",
        "Refit on all rows and hand the model over with its expected performance. Deliver does this, and "
        "checks that new files resemble the old.",
    ),
}


def _fitted(table: str) -> tuple[Assessment, Assessment]:
    """The run, and its fits to all rows as fixed scores."""
    if table == OWN_TABLE:
        return own_table.followed()
    return case_study.simulated_splits(10, 0.3, 0), case_study.simulated_resubstitution()


def _named(table: str) -> str:
    return "your table" if table == OWN_TABLE else "the simulated table"


def _gap(result: Assessment, level: float = 0.95, *, held_out: bool) -> str:
    gap = result.evidence("auc").between("Logistic", "LDA")
    if math.isnan(gap.se):
        return "There are too few rows to test the difference."
    interval = gap.interval(level)
    size = with_ci(interval, 0, level=level)
    difference = f"The paired difference, logistic minus LDA, is {size}"
    if not held_out:
        return f"{difference}, but only held-out rows can settle it."
    ruling = "significant" if interval.side_of(0) else "not significant"
    return f"{difference}, which is {ruling} ({p_value_text(gap.p_value)})."


@LESSON.idea(
    "models",
    "LDA against logistic regression",
    try_this="Find a cut-off at which the models disagree much. Before you go on, note which rows the "
    "curves were measured on.",
    formula=r"""Both give a linear score $S(x) = \beta_0 + \beta^\top x$ and a probability $e^S/(1+e^S)$.
    LDA estimates $\beta$ from the class means and their shared covariance; logistic regression, by
    conditional maximum likelihood.

    Saporta and Niang (2006, *Model assessment*, section 4) used 2,158 accounts and 69 predictors of
    response to a mailing. The table here is simulated in that shape, so its figures resemble theirs and
    do not reproduce them.""",
    table=_TABLE,
    cutoff=Slider("Cut-off", steps(0.1, 0.9, 0.1), 0.5),
)
def _models(table: str, cutoff: float) -> View:
    fitted, scored = _fitted(table)
    lda, logistic = (figure(estimate.value) for estimate in scored.evidence("auc").estimates.values())
    return View(
        f"Fitted to all {fitted.data.n_rows:,} rows of {_named(table)}, the two models agree on "
        f"{percent(case_study.agreement(fitted, cutoff))} of them at a cut-off of {cutoff:g}. The apparent "
        f"AUC is {lda} for LDA and {logistic} for logistic regression. Saporta and Niang reported "
        f"{_PUBLISHED} on their data.",
        [charts.two_scores(fitted, cutoff), charts.two_curves(scored)],
    )


@LESSON.idea(
    "table1",
    "Table 1: is the difference real?",
    try_this="Compare the paired interval in the sentence with the bars. Why is it so much shorter, and "
    "can overlapping bars settle anything?",
    formula=r"""Hanley and McNeil, with $Q_1 = A/(2-A)$ and $Q_2 = 2A^2/(1+A)$:
    $$\text{SE}^2 = \frac{A(1-A) + (n_1-1)(Q_1-A^2) + (n_0-1)(Q_2-A^2)}{n_1 n_0}$$

    The paper's two AUCs are quoted, and its intervals are computed from them with 1,079 rows a class. It
    judges their difference by one model's SE; both models score the same rows, so the paired SE is the
    one that counts. Even that is only a guide here, since the models were fitted to these rows. Hanley and
    McNeil's formula does not allow for groups, copied rows or weights, so such a table gets DeLong's.""",
    table=_TABLE,
    level=Slider("Confidence level", (0.8, 0.9, 0.95, 0.99), 0.95, ".0%"),
    method=Choice("Standard error here", {"hanley_mcneil": "Hanley and McNeil", "delong": "DeLong"}),
)
def _table1(table: str, level: float, method: str) -> View:
    _, scored = _fitted(table)
    published, evidence = case_study.table_one(level), scored.evidence("auc")
    applies = method in auc_methods(evidence.rows, evidence.metric)
    here = scored.summary("auc", level=level, method=method if applies else "delong")
    instead = "" if applies else ", with DeLong's intervals since it has groups, copies or weights"
    aucs = " and ".join(map(figure, here["estimate"]))
    return View(
        f"The paper's AUCs, {_PUBLISHED}, each have a standard error of {published['se'].iloc[0]:.3f}. "
        f"On {_named(table)} they are {aucs}{instead}. {_gap(scored, level, held_out=False)}",
        [charts.beside_the_paper(published, here)],
    )


@LESSON.idea(
    "splits",
    "The ten splits",
    try_this="Follow the grey lines: the models rise and fall together. Which matters more, the choice of "
    "model or the luck of the split?",
    formula=r"""Each split trains on a stratified share of the rows and measures AUC on the rest; the
    paper made ten, at 70/30. It found, in words, that LDA does as well as logistic regression, that AUC
    varies a little, and that the mean is below Table 1's.

    That mean is unbiased for a fit to the training share, and slightly pessimistic for the final model.
    Two samples are enough, since nothing is chosen. The intervals allow for the splits' overlap.""",
    table=_TABLE,
    splits=Slider("Splits", (3, 5, 10, 20), 10),
    test=Slider("Test share", (0.1, 0.2, 0.3, 0.5), 0.3, ".0%"),
)
def _splits(table: str, splits: int, test: float, seed: int) -> View:
    result = (
        own_table.followed((splits, test, seed))[0]
        if table == OWN_TABLE
        else case_study.simulated_splits(splits, test, seed)
    )
    summary = result.summary("auc")
    held_out, apparent = (" and ".join(map(figure, summary[column])) for column in ("estimate", "apparent"))
    return View(
        f"On held-out rows of {_named(table)}, LDA and logistic regression average AUCs of {held_out}, "
        f"against apparent AUCs of {apparent}. {_gap(result, held_out=True)}",
        [charts.each_split(result)],
    )


@LESSON.idea(
    "crisp_dm",
    "Where assessment sits in CRISP-DM",
    try_this="Go round the phases. In how many of them could a careless step make the final estimate too "
    "good?",
    formula="""CRISP-DM, the cross-industry standard process for data mining, has six phases and expects
    steps back. Evaluation asks two things: is this the right measure, and can the figure be relied on?
    The first is settled by the goal, the second by resampling.""",
    phase=Choice("Phase", {key: name for key, (name, _) in _PHASES.items()}, "evaluation"),
)
def _crisp_dm(phase: str) -> View:
    order = list(_PHASES)
    name, task = _PHASES[phase]
    return View(
        f"Phase {order.index(phase) + 1} of 6, {name.lower()}. {task}",
        [charts.cycle([_PHASES[key][0] for key in order], name)],
    )


@LESSON.idea(
    "occam",
    "Occam's razor",
    try_this="Lower the negligible loss until the razor refuses 22 predictors, though the figures are level. "
    "Why? Which model always looks better on its own rows?",
    formula=r"""Prefer the simpler model when it is *shown* to lose little: when the upper end of the
    interval for $\text{AUC}_\text{full} - \text{AUC}_\text{small}$ is within a difference that you call
    negligible, or when it also has the better figure. A non-significant difference is weaker than that.
    This is the Compare page's rule, here for LDA on ten splits of the simulated table, whose first 22
    columns describe the customer and the rest their area.""",
    columns=Slider("Predictors in the small model", (3, 5, 10, 14, 22, 35, 50), 22),
    negligible=Slider("Negligible loss of AUC", (0.002, 0.005, 0.01, 0.02, 0.03, 0.05), 0.03),
)
def _occam(columns: int, negligible: float, seed: int) -> View:
    razor = case_study.razor(columns, negligible, seed)
    loss = razor.loss.interval(0.95)
    if loss.upper < 0:
        ruling = "That is a gain: the small model is better as well as simpler, so take it."
    elif razor.verdict.recommended == "Full":
        ruling = f"A loss of more than {negligible:g} cannot be ruled out, so keep the full model."
    elif loss.upper <= negligible:
        ruling = "Even the upper end is negligible, so take the small model."
    else:
        ruling = (
            "The interval includes zero, so neither model is shown to be better. The small one is simpler "
            "and not behind, so take it."
        )
    return View(
        f"With {columns} of the simulated table's {len(razor.result.data.predictors)} predictors, the loss "
        f"of AUC on held-out rows is {with_ci(loss, 0, negligible)}. {ruling}",
        [charts.fit_and_test(razor), charts.price_of_simplicity(razor, negligible)],
    )


@LESSON.idea(
    "understanding",
    "Predicting is not understanding",
    try_this="Push the correlation to 0.999. Would you trust this model to forecast? To explain to someone "
    "why their loan was refused?",
    formula=r"""Simulated, $y = x_1 + \varepsilon$, and the bystander $x_2$ has correlation $\rho$ with
    $x_1$.
    $$V(\hat\beta_j) \approx \frac{\sigma^2}{n(1-\rho^2)} \qquad E(\text{squared error}) \approx
    \sigma^2\Big(1+\frac2n\Big)$$

    The first explodes as $\rho \to 1$; the second does not depend on it. Held-out performance vouches for
    a model's predictions and not for its account of causes. Where decisions touch people's lives, being
    understood is a requirement of its own.""",
    correlation=Slider("Correlation of the two", (0, 0.5, 0.8, 0.9, 0.95, 0.99, 0.999), 0.99),
    n=Slider("Rows in each sample", (20, 50, 100, 300, 1000), 50),
)
def _understanding(correlation: float, n: int, seed: int) -> View:
    regressions = twins(n, correlation, seed)
    return View(
        f"One predictor causes the outcome, and a bystander has a correlation of {correlation:g} with it. In "
        f"{percent(regressions.blames_wrong_one)} of samples the regression gives the bystander the larger "
        f"coefficient. Its RMSE on new rows is on average {regressions.rmse.mean() - 1:.1%} above "
        "the best possible.",
        [twin_charts.twin_slopes(regressions), twin_charts.twin_errors(regressions)],
    )
