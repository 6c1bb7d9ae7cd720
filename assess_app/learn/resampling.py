"""The lesson on resampling."""

from assess_app.learn.lesson import Choice, Lesson, Settings, Slider, View
from assess_core.charts.splits import splits_chart
from assess_core.inference.intervals import Interval
from assess_core.resampling import SCHEMES
from assess_core.teaching import bootstrap, selection, splitting
from assess_core.teaching.charts import resampling as charts
from assess_core.teaching.charts.large import enlarged, with_row_labels_apart
from assess_core.teaching.digits import interval_decimals, with_ci
from assess_core.wording import counted, figure

LESSON = Lesson("Resampling")
_SCHEMES = {
    "kfold": "This is the usual choice, since every row is used for both training and testing.",
    "holdout": "It suits very large tables and slow models; on a small table, one split is a lottery.",
    "repeated_holdout": "Repeating the split shows how much one split's figure can vary.",
    "leave_one_out": "It suits small tables, but a test set of one row cannot give an AUC.",
    "bootstrap": "Rows are drawn with replacement for training, and those left out are tested.",
    "three_way": "The validation rows choose a model, and the test rows judge that choice.",
    "grouped": f"Every {splitting.GROUP_SIZE} adjacent rows are one customer, who is never on both sides.",
    "forward": "Each model is trained on the past only, as it would be in use.",
}
_STATISTICS = {
    "mean": "Mean",
    "median": "Median",
    "sd": "Standard deviation",
    "auc": "AUC",
    "maximum": "Maximum, of uniform data",
}
_LEAST_GAIN = 0.03
"""A smaller change in an SD, as a share of it, could be the simulation's own noise."""


def _split_counts(settings: Settings) -> range:
    return range(2, min(10, splitting.most_splits(settings["scheme"], settings["n"])) + 1)


def _has_split_count(settings: Settings) -> bool:
    return settings["scheme"] not in ("holdout", "leave_one_out")


@LESSON.idea(
    "schemes",
    "Which rows train, and which test",
    try_this="Follow one column down. Under which schemes is every row tested exactly once? Under which "
    "can a row never be tested?",
    formula=r"""A model is fitted afresh on each line's training rows and judged on its test rows. The
    estimate is the mean, $\frac1J\sum_j m_j$, over the $J$ splits. It describes a fit to fewer rows than
    you have, so it is slightly pessimistic for the final model, which is refitted on them all. Holdout
    always makes one split, and leave-one-out one for each row.""",
    scheme=Choice("Scheme", {key: SCHEMES[key].label for key in _SCHEMES}),
    n=Slider("Rows", (15, 18, 21, 30), 21),
    splits=Slider("Folds or repeats", _split_counts, 5, applies=_has_split_count),
)
def _schemes(scheme: str, splits: int, n: int, seed: int) -> View:
    plan = splitting.small_plan(scheme, n, splits, seed)
    fewest, most = splitting.times_tested(plan)
    if fewest == 1 == most:
        tested = "exactly once"
    elif most == 1:
        tested = "once or never"
    else:
        tested = f"from {fewest} to {most} times"
    return View(
        f"With {plan.description}, the model is fitted {counted(len(plan.splits), 'time')} and each row is "
        f"tested {tested}. {_SCHEMES[scheme]}",
        [with_row_labels_apart(enlarged(splits_chart(plan, most_splits=n)), len(plan.splits))],
        varies=scheme not in ("leave_one_out", "forward"),
    )


@LESSON.idea(
    "holdout",
    "One holdout is a lottery",
    try_this="Make events rare to see what stratifying buys. Then repeat more and draw new samples: the "
    "dots agree, but are they right?",
    formula=r"""An error rate $e$ measured on $m$ test rows has a standard error near $\sqrt{e(1-e)/m}$.
    Stratifying removes the luck of the class mix. Averaging $J$ splits divides the luck of the shuffle by
    $\sqrt J$, but not the luck of the table itself. The model is LDA on four simulated predictors, and a
    holdout tests 30% of the rows. The SDs of single holdouts come from 2,000 shuffles, of which 100 are
    drawn.""",
    n=Slider("Rows", (50, 100, 200, 400), 100),
    prevalence=Slider("Share of events", (0.1, 0.2, 0.3, 0.4, 0.5), 0.2, ".0%"),
    repeats=Slider("Repeats", (2, 5, 10, 20), 10),
)
def _holdout(n: int, prevalence: float, repeats: int, seed: int) -> View:
    lottery = splitting.holdout_lottery(n, prevalence, repeats, seed)
    single = lottery.errors["One holdout"]
    plain, stratified, repeated = (
        100 * lottery.sds[name] for name in ("One holdout", "Stratified", "Stratified, repeated")
    )
    if abs(stratified / plain - 1) < _LEAST_GAIN or round(stratified, 1) == round(plain, 1):
        effect = f"makes no real difference here ({stratified:.1f})"
    else:
        effect = f"{'lowers' if stratified < plain else 'raises'} it to {stratified:.1f}"
    rounding = ""
    if round(lottery.tested_share, 2) != prevalence:
        rounding = (
            f" Rounding to whole rows gives a stratified test part {lottery.tested_share:.0%} events, not "
            f"{prevalence:.0%}, which can shift those dots."
        )
    return View(
        f"With one holdout each, 100 analysts of one table report error rates from {single.min():.0%} to "
        f"{single.max():.0%}; the SD is {plain:.1f} points. Stratifying {effect}, and averaging {repeats} "
        f"stratified splits lowers it to {repeated:.1f}.{rounding}",
        [charts.lottery(lottery)],
    )


@LESSON.idea(
    "bootstrap",
    "Bootstrap a statistic",
    try_this="Which narrows the interval, more rows or more resamples? Then choose the maximum, where the "
    "bootstrap fails. Why must it?",
    formula=r"""Draw $n$ rows with replacement from the $n$ in hand and compute the statistic; do so $B$
    times. The percentile interval runs from the 2.5% to the 97.5% point of those values. It is too short
    on small, skewed samples, and no resample can exceed the sample's maximum. The data are simulated, so
    the truth is known: log-normal amounts or, for the maximum to exist, uniform ones up to 3.""",
    statistic=Choice("Statistic", _STATISTICS),
    n=Slider("Rows", (10, 20, 50, 100, 200, 500), 50),
    resamples=Slider("Resamples", (20, 50, 200, 500, 1000, 2000), 1000),
)
def _bootstrap(statistic: str, n: int, resamples: int, seed: int) -> View:
    bootstrapped = bootstrap.bootstrap(statistic, n, resamples, seed)
    interval, truth = Interval(bootstrapped.estimate, *bootstrapped.interval), bootstrapped.truth
    return View(
        f"{_STATISTICS[statistic]}: {with_ci(interval, truth)}, from "
        f"{resamples:,} resamples of one sample of {n} rows. The interval "
        f"{'covers' if bootstrapped.covers else 'misses'} the true value, "
        f"{figure(truth, interval_decimals(interval, truth))}, which the bootstrap never saw.",
        [charts.the_sample(bootstrapped), charts.resampled(bootstrapped, _STATISTICS[statistic])],
    )


@LESSON.idea(
    "left_out",
    "Where 0.632 comes from",
    try_this="Go from 2 rows to 1,000. Would you have guessed that more rows do not shrink the share that "
    "is left out?",
    formula=r"""Each of $n$ draws misses a given row with chance $1-1/n$, so
    $$P(\text{drawn}) = 1-(1-1/n)^n \to 1-e^{-1} \approx 0.632$$

    A model fitted on a resample has seen only that share of the rows, so its out-of-bag error is
    pessimistic. The .632 estimate is $0.368\,\text{apparent} + 0.632\,\text{out of bag}$; .632+ leans
    further to the second where the model memorises.""",
    n=Slider("Rows", (2, 5, 10, 20, 50, 100, 300, 1000), 20),
    resamples=Slider("Resamples", (1, 10, 100, 1000), 100),
)
def _left_out(n: int, resamples: int, seed: int) -> View:
    counts = bootstrap.times_drawn(n, resamples, seed)
    drawn = float((counts > 0).mean())
    return View(
        f"The first resample leaves out {(counts[0] == 0).sum()} of {n:,} rows, which are free to test the "
        f"model. Averaged over {counted(resamples, 'resample')}, a resample holds {drawn:.1%} of the rows; "
        f"theory says {bootstrap.chance_of_being_drawn(n):.1%}.",
        [charts.one_resample(counts[0]), charts.share_drawn(n, drawn)],
    )


@LESSON.idea(
    "leave_one_out",
    "The leave-one-out paradox",
    try_this="Add a single event, and the paradox is gone. Does it go away with more rows, if the classes "
    "stay exactly balanced?",
    formula=r"""The labels are coin tosses, so every rule errs on half of new rows. With $n/2$ rows in
    each class, leaving one out leaves its class with a share of $\frac{n/2-1}{n-1} < \frac12$, so the
    majority rule always calls the other. A test set of one row cannot be stratified. The same effect
    gives a constant model an AUC of 0 if leave-one-out scores are pooled.""",
    n=Slider("Rows", (20, 30, 40, 60, 100), 20),
    surplus=Slider("Events beyond half", range(-5, 6), 0, "+d"),
)
def _leave_one_out(n: int, surplus: int) -> View:
    paradox = splitting.majority_rule(n, n // 2 + surplus)
    cause = (
        "Leaving one row out no longer changes the majority, so the rule is wrong only on the smaller class."
        if surplus
        else "Whichever row is left out, its class becomes the minority, so the rule is wrong every time."
    )
    return View(
        f"With {n // 2 + surplus} events in {n} rows of coin tosses, leave-one-out gives the majority rule "
        f"an error of {paradox.error:.0%}; the truth is 50%. {cause}",
        [charts.left_out_votes(paradox), charts.paradox_errors(paradox)],
    )


@LESSON.idea(
    "selection",
    "The winner's curse, and its cure",
    try_this="With no real differences, go from 1 candidate to 100: the winner improves, yet no model has. "
    "Then add rows.",
    formula=r"""The best of $M$ noisy figures is too high: among equal models, by up to
    $\text{SE}\sqrt{2\ln M}$. Choosing is a kind of learning, so it needs its own test. Train on one
    sample, choose on a second, report on a third, and then refit on all rows. These simulated models err
    independently; models that resemble each other are cursed less.""",
    candidates=Slider("Candidate models", (1, 2, 3, 5, 10, 20, 50, 100), 20),
    n=Slider("Rows in each sample", (25, 50, 100, 200, 500, 2000), 100),
    spread=Slider("Real differences (SD)", (0, 0.01, 0.02, 0.05), 0, ".0%"),
)
def _selection(candidates: int, n: int, spread: float, seed: int) -> View:
    contests = selection.contests(n, spread, seed)
    winners = contests.winners()
    mean = winners.loc[candidates]
    return View(
        f"Over {selection.N_CONTESTS} contests, the best of {counted(candidates, 'model')} scores "
        f"{mean['validation']:.1%} on the validation rows that chose it, while its true accuracy "
        f"is {mean['truth']:.1%}. A separate test sample gives {mean['test']:.1%}.",
        [charts.one_contest(contests, candidates), charts.curse(winners, candidates)],
    )


@LESSON.idea(
    "intervals",
    "A hundred intervals against the truth",
    try_this="Raise the number of splits. The naive intervals shrink towards nothing, though no new row "
    "has been seen. Do they cover more?",
    formula=r"""$$\text{naive SE} = \frac{s}{\sqrt J} \qquad \text{corrected SE} = s\sqrt{1.5\Big(\frac1J
    + \frac{n_\text{test}}{n_\text{train}}\Big)}$$

    $s$ is the SD of the $J$ splits' AUCs. The splits share rows, so they are not independent. The
    correction is Nadeau and Bengio's, with its variance raised by half; Compare works from the rows. Each
    study is a simulated table, and its truth is the AUC on new rows of LDA fitted to all of it.""",
    splits=Slider("70/30 splits in each study", (3, 5, 10, 20, 50), 20),
    n=Slider("Rows in each study", (50, 100, 200, 400), 100),
    separation=Slider("Separation of the classes", (0, 0.5, 1, 1.5, 2), 1),
)
def _intervals(splits: int, n: int, separation: float, seed: int) -> View:
    tables = splitting.study_intervals(splitting.studies(n, splits, separation, seed))
    naive, corrected = (table["covers"].sum() for table in tables.values())
    return View(
        f"A 95% CI should cover the truth in about 95 of 100 studies. The naive interval, which treats "
        f"{splits} overlapping splits as independent, covers it in {naive}. The corrected interval covers it "
        f"in {corrected}.",
        [charts.intervals(tables, name) for name in tables],
    )
