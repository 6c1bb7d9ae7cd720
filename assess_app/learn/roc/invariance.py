"""ROC and AUC: what moves a curve, and what does not."""

import math

import numpy as np

from assess_app.learn.lesson import Choice, Lesson, Slider, View, steps
from assess_app.learn.roc.drawing import SEPARATION, matrix
from assess_core.teaching import follow_up, scores
from assess_core.teaching.charts import class_shares
from assess_core.teaching.charts import follow_up as follow_up_charts
from assess_core.teaching.charts import roc as charts
from assess_core.teaching.discriminant import EVENT_SHARES, class_ratios
from assess_core.teaching.scores import Confusion, normal_scores
from assess_core.wording import counted, figure, percent

IDEAS = Lesson("What moves a curve")
_LOSSES = steps(0, 0.8, 0.1)
_PREVALENCES = (0.01, 0.02, 0.05, *steps(0.1, 0.9, 0.1), 0.95, 0.99)


@IDEAS.idea(
    "transform",
    "Only the order of the scores counts",
    try_this="Go through the transforms. Which two move the curve, and what have they done to the order of "
    "the cases?",
    formula=r"""If $g$ is strictly increasing, $S \ge s$ exactly when $g(S) \ge g(s)$: the same points, at
    other thresholds. So AUC cannot say whether probabilities are right; calibration does that. The scores
    are simulated.""",
    transform=Choice(
        "Transform the score by",
        {
            "exponential": "Its exponential",
            "logistic": "The logistic function",
            "rank": "Its rank",
            "square": "Its square",
            "negative": "Its negative",
        },
    ),
    separation=SEPARATION,
)
def _transform(transform: str, separation: float, seed: int) -> View:
    sample = normal_scores(separation, 300, 300, seed)
    changed = scores.transformed(sample, transform)
    before, after = sample.roc(), changed.roc()
    sentence = (
        "The histograms change, but every case keeps its place in the order, so the curve does not move: "
        f"AUC is {after.auc:.3f} before and after."
        if np.array_equal(sample.ranking().levels, changed.ranking().levels)
        else "This transform is not increasing. It reorders the cases, so the curve moves: AUC goes from "
        f"{before.auc:.3f} to {after.auc:.3f}."
    )
    return View(
        sentence,
        [
            charts.histograms_before_and_after(sample, changed),
            charts.before_and_after(before, after, ("Before", "After")),
        ],
    )


@IDEAS.idea(
    "prevalence",
    "What prevalence moves",
    try_this="Take the share of events down to 1%. The test is as good as ever, so why are most of its "
    "alarms now false?",
    formula=r"""TPR and FPR are each computed within one class, so the share of events $\pi$ cancels from
    them. It stays in
    $$\text{precision} = \frac{\pi\,\text{TPR}}{\pi\,\text{TPR} + (1-\pi)\,\text{FPR}} \qquad
    \text{accuracy} = \pi\,\text{TPR} + (1-\pi)(1-\text{FPR})$$

    One simulated sample is reweighted to each share.""",
    prevalence=Slider("Share of events", _PREVALENCES, 0.1, ".0%"),
    threshold=Slider("Threshold", steps(-2, 2, 0.25), 0.5),
)
def _prevalence(prevalence: float, threshold: float, seed: int) -> View:
    sample = normal_scores(1.5, 1000, 1000, seed)
    weighted = scores.at_prevalence(sample, prevalence)
    even, table = Confusion.at(sample, threshold), Confusion.at(weighted, threshold)
    contrast = (
        "Both will move if you change the share."
        if prevalence == 0.5
        else f"With equal classes they are {percent(even.precision)} and {percent(even.accuracy)}."
    )
    return View(
        f"With {prevalence:.0%} events, AUC is {weighted.roc().auc:.3f} and sensitivity "
        f"{percent(even.sensitivity)}, as at any other share. Precision is {percent(table.precision)} and "
        f"accuracy {percent(table.accuracy)}. {contrast}",
        [
            class_shares.metrics_by_prevalence(
                scores.over_prevalence(sample, threshold, _PREVALENCES), prevalence
            ),
            charts.before_and_after(
                sample.roc(), weighted.roc(), ("Equal classes", f"{prevalence:.0%} events")
            ),
        ],
    )


@IDEAS.idea(
    "priors",
    "The class ratio traces a curve",
    try_this="Sweep the share of events and watch the slopes. Then refit at each ratio: why do the "
    "boundaries wobble at the extremes?",
    formula=r"""LDA's log odds are $\beta_0 + \beta^\top x$, with
    $$\beta = \Sigma^{-1}(\mu_1-\mu_0) \qquad \beta_0 = \ln\frac{\pi}{1-\pi} -
    \tfrac12\beta^\top(\mu_1+\mu_0)$$

    The prior $\pi$ appears only in the intercept, so changing it is the same as moving the threshold. The
    data are simulated.""",
    share=Slider("Share of events in training", EVENT_SHARES, 0.2, ".0%"),
    how=Choice("Reach that share by", {"prior": "Changing the prior", "refit": "Refitting on 400 rows"}),
)
def _priors(share: float, how: str, seed: int) -> View:
    ratios, chosen = class_ratios(1.8, seed, refit=how == "refit"), EVENT_SHARES.index(share)
    (first, second), table = ratios.slopes[chosen], ratios.tables[chosen]
    verb = "stay at" if how == "prior" else "are, with sampling noise,"
    slopes = f"the slopes {verb} {first:.2f} and {second:.2f}"
    return View(
        f"With {share:.0%} events the intercept is {figure(ratios.intercepts[chosen], 2)} and {slopes}. This "
        f"yes-or-no rule catches {percent(table.sensitivity)} of the events at a false positive rate of "
        f"{percent(table.fpr)}. Together, the rules for all the ratios trace the ROC curve.",
        [class_shares.boundaries(ratios, chosen), class_shares.traced_curve(ratios, chosen)],
    )


@IDEAS.idea(
    "imbalance",
    "The 1% fraud paradox",
    try_this="Raise more alarms until the model catches nine frauds in ten. What happens to its accuracy, "
    "and which rule would a bank choose?",
    formula=r"""$$\text{accuracy} = \frac{TP+TN}{n} \qquad \text{recall} = \frac{TP}{TP+FN} \qquad
    \text{precision} = \frac{TP}{TP+FP}$$

    A rule that never alarms has accuracy $1-\pi$, recall 0, and no precision at all. The 1,000
    transactions are simulated.""",
    frauds=Slider("Frauds in 1,000", (1, 5, 10, 20, 50, 100, 200, 500), 10),
    alarms=Slider("Alarms that the model raises", (0, 5, 10, 20, 30, 50, 100, 200, 500, 1000), 30),
)
def _imbalance(frauds: int, alarms: int, seed: int) -> View:
    sample = normal_scores(2.5, frauds, 1000 - frauds, seed)
    silent = Confusion.at(sample, math.inf)
    model = Confusion.at(sample, scores.step_threshold(sample, alarms))
    moral = " By accuracy, doing nothing wins." if silent.accuracy > model.accuracy and model.tp else ""
    return View(
        f"A rule that never alarms is {silent.accuracy:.1%} accurate and catches no fraud. The model "
        f"catches {model.tp:.0f} of {frauds} with {counted(alarms, 'alarm')}, and is {model.accuracy:.1%} "
        f"accurate.{moral}",
        [class_shares.against_silence(silent, model)],
        matrix(model),
    )


@IDEAS.idea(
    "censoring",
    "Why censored rows cannot be dropped",
    try_this="Lose more and more of the rows. The true risk never changes, so why does the red line climb?",
    formula=r"""An early event is seen even in a row that would soon have been lost, but a row without one
    must stay for the whole year. So dropping the censored rows drops more of those without an event. The
    remedy is to weigh each row whose outcome is known by $1/G(\min(T, t))$, where $G$ is the chance of still
    being followed. The weighted share of events is Kaplan and Meier's risk, and the same weights give the
    AUC and the Brier score at the horizon $t$. The 2,000 rows are simulated.""",
    loss=Slider("Lost to follow-up in a year", _LOSSES, 0.5, ".0%"),
    risk=Slider("True one-year risk", steps(0.1, 0.7, 0.1), 0.3, ".0%"),
)
def _censoring(loss: float, risk: float, seed: int) -> View:
    table = follow_up.risks_by_loss(risk, _LOSSES, seed)
    now = table.loc[loss]
    sentence = (
        f"The true risk is {risk:.0%}, and {now['censored']:.0%} of the rows are censored within the year. "
        f"Dropping them gives {now['dropped']:.0%}, counting them as no event gives {now['ignored']:.0%}, "
        f"and weighting the others gives {now['weighted']:.0%}."
    )
    return View(sentence, [follow_up_charts.risks_by_loss(table, risk, loss)])
