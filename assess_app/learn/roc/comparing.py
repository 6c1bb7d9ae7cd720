"""ROC and AUC: how curves compare."""

from assess_app.learn.lesson import Lesson, Slider, View, steps
from assess_app.learn.roc.drawing import SEPARATION
from assess_core.teaching import scores
from assess_core.teaching.charts import roc as charts
from assess_core.teaching.scores import Binormal, normal_scores
from assess_core.wording import listed, percent

IDEAS = Lesson("Comparing curves")
_MUCH_LUCK = 0.05


@IDEAS.idea(
    "space",
    "Classifiers are points in ROC space",
    try_this="Move to E, the worst of the five. Now reverse its every answer, by taking both rates from 1. "
    "Whom do you beat?",
    formula=r"""A rule that answers only yes or no is one point, (FPR, TPR). A point to the north-west of
    another is better at any costs and any prevalence. Guessing 'event' with chance $q$ gives $(q, q)$,
    the diagonal. Reversing a rule takes $(x, y)$ to $(1-x, 1-y)$.""",
    tpr=Slider("Your true positive rate", steps(0, 1, 0.05), 0.65),
    fpr=Slider("Your false positive rate", steps(0, 1, 0.05), 0.25),
)
def _space(tpr: float, fpr: float) -> View:
    beats, beaten_by = scores.dominance(fpr, tpr)
    if tpr > fpr:
        standing = "is better than guessing"
    elif tpr == fpr:
        standing = "is no better than guessing"
    else:
        standing = "is worse than guessing, so reversing its answers would improve it"
    return View(
        f"Your classifier {standing}. Whatever the costs, it beats {listed(beats) or 'none of the five'} "
        f"and loses to {listed(beaten_by) or 'none'}. Against a point outside the shading, it depends on "
        "what each mistake costs.",
        [charts.roc_space(fpr, tpr)],
    )


@IDEAS.idea(
    "shapes",
    "Good, poor and random curves",
    try_this="Go from a separation of 5 down to 0. At 0, with 10 cases a class, draw new samples: how good "
    "can a useless score look?",
    formula=r"""For unit normal scores whose means are $d$ apart,
    $$\text{TPR} = \Phi\big(d + \Phi^{-1}(\text{FPR})\big) \qquad \text{AUC} = \Phi(d/\sqrt2)$$

    That curve has no dents, so the dents in a simulated sample's curve are noise.""",
    separation=SEPARATION,
    n=Slider("Cases in each class", (5, 10, 20, 50, 100, 300, 1000), 50),
)
def _shapes(separation: float, n: int, seed: int) -> View:
    sample, population = normal_scores(separation, n, n, seed), Binormal(separation)
    if not separation:
        shape = "overlap completely, so the true curve is the diagonal"
    elif separation < 1:
        shape = "overlap heavily, so the true curve bows only a little"
    elif separation < 2.5:
        shape = "overlap in part, so the true curve bows towards the top left"
    else:
        shape = "barely overlap, so the true curve hugs the top left corner"
    luck = sample.roc().auc - population.auc
    looks = f", so by chance the score looks {'better' if luck > 0 else 'worse'} than it is"
    return View(
        f"In the population the classes {shape}, with an AUC of {population.auc:.3f}. This sample "
        f"of {2 * n:,} cases gives {sample.roc().auc:.3f}{looks if abs(luck) >= _MUCH_LUCK else ''}.",
        [charts.histograms(sample), charts.sample_and_population(sample.roc(), population)],
    )


@IDEAS.idea(
    "crossing",
    "When curves cross",
    try_this="Give both models the same AUC. Which would you use to screen for a disease, and which to "
    "pick ten tax returns to audit?",
    formula=r"""Non-events score $N(0,1)$ and events $N(d, s^2)$, with $s = 1$ for model A.
    $$\text{TPR} = \Phi\Big(\frac{d + \Phi^{-1}(\text{FPR})}{s}\Big) \qquad \text{AUC} =
    \Phi\Big(\frac{d}{\sqrt{1+s^2}}\Big)$$

    AUC averages over every false positive rate, including those at which you would never work.""",
    a=Slider("AUC of model A", steps(0.5, 0.98, 0.02), 0.82),
    b=Slider("AUC of model B", steps(0.5, 0.98, 0.02), 0.78),
    spread=Slider("Spread of B's event scores", steps(0.5, 2.5, 0.25), 2),
)
def _crossing(a: float, b: float, spread: float) -> View:
    first, second = Binormal.with_auc(a), Binormal.with_auc(b, spread)
    if (fpr := first.crossing(second)) is not None:
        early, late = ("B", "A") if spread > 1 else ("A", "B")
        moral = (
            f"Few can bear so many false alarms, so in practice {early} is the better model."
            if fpr > 0.7
            else f"The AUCs, {a:.2f} and {b:.2f}, cannot choose for you: first decide how many false alarms "
            "you can bear."
        )
        sentence = (
            f"The curves cross at a false positive rate of {percent(fpr)}. Below it {early} catches more "
            f"events, and above it {late} does. {moral}"
        )
    elif a == b:
        sentence = "The two curves are the same, so no threshold can tell the models apart."
    else:
        sentence = (
            f"Model {'A' if a > b else 'B'} is above the other at every false positive rate from 0.5% to "
            f"99.5%, so here the higher AUC, {max(a, b):.2f}, does mark the better model."
        )
    return View(sentence, [charts.population_densities(first, second), charts.two_populations(first, second)])
