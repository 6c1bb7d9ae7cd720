"""ROC and AUC: how a curve is drawn, and what its area counts."""

import pandas as pd

from assess_app.learn.lesson import Lesson, Settings, Slider, Typed, View, steps
from assess_core.teaching import scores
from assess_core.teaching.charts import roc as charts
from assess_core.teaching.scores import Confusion, Pairs, normal_scores, sample_of, typed_scores
from assess_core.wording import counted, figure, listed, percent

IDEAS = Lesson("Drawing a curve")
SEPARATION = Slider("Separation of the classes", steps(0, 5, 0.25), 1.5)


def matrix(table: Confusion) -> pd.DataFrame:
    cells = {"Event": [table.tp, table.fn], "Non-event": [table.fp, table.tn]}
    return pd.DataFrame(cells, ["Alarm", "No alarm"]).map("{:,.0f}".format)


@IDEAS.idea(
    "threshold",
    "A threshold makes four areas",
    try_this="Slide the threshold from right to left and watch the point climb the curve. Can you shrink "
    "both faint areas at once?",
    formula=r"""A case is called an event when its score is at or above the threshold.
    $$\text{sensitivity} = \text{TPR} = \frac{TP}{TP+FN} \qquad 1-\text{specificity} = \text{FPR} =
    \frac{FP}{FP+TN}$$

    The scores are simulated, 1,000 a class. Separation is the gap between the classes' means, in standard
    deviations.""",
    threshold=Slider("Threshold", steps(-6, 6, scores.BIN), 0.5),
    separation=SEPARATION,
)
def _threshold(threshold: float, separation: float, seed: int) -> View:
    sample = normal_scores(separation, 1000, 1000, seed, step=scores.BIN)
    table = Confusion.at(sample, threshold)
    return View(
        f"A threshold of {threshold:g} catches {percent(table.sensitivity)} of the events (sensitivity) and "
        f"raises a false alarm on {percent(table.fpr)} of the non-events (1 − specificity). That pair is one "
        "point; all thresholds together draw the curve.",
        [
            charts.four_areas(sample, threshold),
            charts.curve_with_thresholds(sample, {"This threshold": threshold}),
        ],
        matrix(table),
    )


def _steps_down(settings: Settings) -> range:
    return range(len({*typed_scores(settings["events"]), *typed_scores(settings["others"])}) + 1)


@IDEAS.idea(
    "steps",
    "Build a curve by hand",
    try_this="Step to the end. Then change the 0.6 to 0.7, so that an event ties with a non-event: which "
    "way does that step go?",
    formula=r"""Sort the cases from the highest score and lower the threshold past one score at a time. An
    event moves the curve up by $1/n_1$, a non-event moves it right by $1/n_0$, and a tie does both at
    once. So $m$ distinct scores give $m+1$ points.""",
    events=Typed("Scores of the events", "0.99 0.98 0.6", typed_scores),
    others=Typed("Scores of the non-events", "0.7 0.43", typed_scores),
    step=Slider("Step", _steps_down, 3),
)
def _steps(events: str, others: str, step: int) -> View:
    sample = sample_of(typed_scores(events), typed_scores(others))
    roc, threshold = sample.roc(), scores.step_threshold(sample, step)
    if step:
        up, right = int(roc.events[step - 1]), int(roc.others[step - 1])
        passed = listed(
            counted(count, noun) for count, noun in ((up, "event"), (right, "non-event")) if count
        )
        move = "diagonally" if up and right else "up" if up else "right"
        sentence = (
            f"Lowering the threshold to {threshold:g} takes in {passed}, so the curve moves {move}: to a "
            f"true positive rate of {roc.tpr[step]:.2f} at a false positive rate of {roc.fpr[step]:.2f}."
        )
    else:
        sentence = (
            "With the threshold above every score nothing is called an event, so the curve starts at (0, 0)."
        )
    if step == len(roc.thresholds):
        sentence += f" The curve is complete, and the area under it is {roc.auc:.3f}."
    pictures = [charts.ranked_cases(sample, step), charts.curve_so_far(roc, step)]
    return View(sentence, pictures, matrix(Confusion.at(sample, threshold)))


@IDEAS.idea(
    "auc",
    "AUC counts concordant pairs",
    try_this="Each cell is one event against one non-event. Round the scores to make ties, and see how the "
    "curve cuts those cells in half.",
    formula=r"""$$\text{AUC} = P(S_1 > S_0) + \tfrac12 P(S_1 = S_0) \approx \frac{n_c + n_t/2}{n_1 n_0} =
    \frac{U}{n_1 n_0} \qquad \text{Gini} = 2\,\text{AUC} - 1$$

    $n_c$ pairs are concordant, $n_t$ are tied, and $U$ is Mann and Whitney's statistic. The scores are
    simulated.""",
    n=Slider("Cases in each class", (1, 2, 3, 5, 8, 10, 15, 20, 30), 10),
    separation=Slider("Separation of the classes", steps(0, 5, 0.25), 1),
    rounding=Slider("Round the scores to", (0, 0.25, 0.5, 1, 2), 0),
)
def _auc(n: int, separation: float, rounding: float, seed: int) -> View:
    sample = normal_scores(separation, n, n, seed, step=rounding)
    pairs = Pairs.of(sample)
    ties = f" and ties in {pairs.tied}, which count half" if pairs.tied else ""
    return View(
        f"Of {counted(n * n, 'pair')} of an event and a non-event, the event scores higher in "
        f"{pairs.concordant}{ties}. That share, {pairs.auc:.3f}, is exactly the area under the curve. The "
        f"Gini index is {figure(2 * pairs.auc - 1)}.",
        [charts.cases(sample), charts.pair_grid(sample, pairs)],
    )


@IDEAS.idea(
    "cutoffs",
    "Twenty cases, two cut-offs",
    try_this="Find the highest cut-off that still catches every event. What does it cost to be rid of the "
    "last false alarm?",
    formula=r"""$$\text{sensitivity} = \frac{TP}{TP+FN} \qquad \text{specificity} = \frac{TN}{TN+FP}$$

    Twenty distinct scores give 21 operating points. These scores are a reconstruction: the lecture gives
    only its confusion tables at 0.5 and 0.8, which they match.""",
    first=Slider("First cut-off", steps(0, 1, 0.01), 0.5),
    second=Slider("Second cut-off", steps(0, 1, 0.01), 0.8),
)
def _cutoffs(first: float, second: float) -> View:
    sample = scores.twenty_cases()
    one, two = Confusion.at(sample, first), Confusion.at(sample, second)
    counts = {
        name: [f"{count:.0f}" for count in (table.tp, table.fn, table.fp, table.tn)]
        for name, table in (("1st", one), ("2nd", two))
    }
    return View(
        f"On these reconstructed scores, a cut-off of {first:g} gives sensitivity {one.sensitivity:.0%} and "
        f"specificity {one.specificity:.0%}; {second:g} gives {two.sensitivity:.0%} and "
        f"{two.specificity:.0%}. The model is the same: the cut-off only chooses which mistakes it makes.",
        [
            charts.cases(sample, first, second),
            charts.curve_with_thresholds(sample, {f"At {first:g}": first, f"At {second:g} ": second}),
        ],
        pd.DataFrame(counts, ["True pos.", "False neg.", "False pos.", "True neg."]),
    )
