"""The lesson on VC dimension and structural risk minimisation."""

import math

import numpy as np

from assess_app.learn.lesson import Choice, Lesson, Marks, Slider, View, steps
from assess_core.teaching import risk, shattering
from assess_core.teaching.charts import capacity as charts
from assess_core.wording import counted

LESSON = Lesson("VC dimension and SRM")
_MARGINS = steps(0, 0.7, 0.05)


@LESSON.idea(
    "shattering",
    "Shatter points with a line",
    try_this="Try to defeat the line on three points. Then take three in a row, then four. Which "
    "labellings fail?",
    formula=r"""A family of rules *shatters* some points if it can produce all $2^m$ labellings of them.
    Its VC dimension $h$ is the largest $m$ for which *some* arrangement is shattered, so three in a row
    do not count against lines. No four points in the plane can be, which makes $h = 3$; for hyperplanes
    in $p$ dimensions, $h = p+1$. A line exists unless the classes' convex hulls meet.""",
    points=Choice(
        "Points",
        {
            "three": "Three",
            "row": "Three in a row",
            "four": "Four in a square",
            "inside": "Four, one inside",
            "random": "Four at random",
        },
    ),
    events=Marks(
        "Which are events", "ABCD", lambda settings: 3 if settings["points"] in ("three", "row") else 4, "AC"
    ),
)
def _shattering(points: str, events: str, seed: int) -> View:
    places = shattering.arranged(points, seed)
    is_event = np.array([letter in events for letter in "ABCD"[: len(places)]])
    rule, every = shattering.widest_line(places, is_event), shattering.labellings(places)
    possible = sum(line is not None for _, line in every)
    yours = (
        "A line separates your labels."
        if rule
        else "No line separates your labels: the two classes' hulls meet."
    )
    outcome = (
        f"all {possible} labellings of these points, which is called shattering them: the VC dimension of "
        "lines is at least 3"
        if possible == len(every)
        else f"only {possible} of the {len(every)} labellings, so these points are not shattered"
    )
    return View(
        f"{yours} Lines can produce {outcome}.",
        [charts.labelled_points(places, is_event, rule), charts.every_labelling(places, every, is_event)],
    )


@LESSON.idea(
    "sine",
    "One parameter, infinite capacity",
    try_this="Choose any labels you like, and watch the digits of θ memorise them. What would this rule "
    "tell you about a new point?",
    formula=r"""Call $x$ an event where $\sin\theta x > 0$. For the points $x_i = 10^{-i}$, with $b_i = 0$
    for an event and 1 otherwise,
    $$\theta = \pi\sum_i (b_i + 0.4)\,10^i$$

    gives every label, however many there are, so $h = \infty$. This works for chosen points, not for any
    points: $x, 2x, 3x, 4x$ cannot be shattered. Capacity is not the number of parameters.""",
    n=Slider("Points", range(2, 9), 4),
    events=Marks("Which are events (i)", "12345678", lambda settings: settings["n"], "1467"),
    zoom=Slider("Look closely at point", lambda settings: range(1, settings["n"] + 1), 1),
)
def _sine(n: int, events: str, zoom: int) -> View:
    sine = shattering.Sine.through([str(point) in events for point in range(1, n + 1)])
    return View(
        f"With θ = {sine.half_turns:,}π, the sign of sin(θx) gets {sine.n_right} of your {n} labels right "
        f"on the points 0.1, 0.01 and so on. One parameter can fit all {2**n} labellings, so fitting them "
        "is no evidence of having learnt anything.",
        [charts.sine_overview(sine), charts.sine_close_up(sine, zoom)],
    )


@LESSON.idea(
    "margin",
    "A margin limits capacity",
    try_this="Widen the margin and watch the lines thin out. At a margin of 0.3, go from 20 dimensions to "
    "1,000: does the capacity move?",
    formula=r"""For hyperplanes that stay $D$ away from all points, in a ball of radius $R$ in $p$
    dimensions,
    $$h \le \min\big(\lceil R^2/D^2 \rceil,\; p\big) + 1$$

    The ratio is often quoted rounded down, but to hold at every margin it must be rounded up.
    The dots count the corners of a regular simplex that can really be shattered. Bounding
    $\lVert w\rVert$, as ridge and SVMs do, is demanding a margin. The left picture is always in two
    dimensions, on simulated points.""",
    margin=Slider("Margin (the radius is 1)", _MARGINS, 0.3),
    p=Slider("Dimensions", (2, 5, 20, 100, 1000), 100),
)
def _margin(margin: float, p: int, seed: int) -> View:
    fan = shattering.fan(margin, seed)
    return View(
        f"Of {fan.n_separating} lines that separate these points, a margin of {margin:g} leaves "
        f"{len(fan.lines)}. In {p:,} dimensions, free hyperplanes shatter {p + 1:,} points; with this "
        f"margin they shatter {shattering.shattered_with_margin(margin, p):,} corners of a simplex.",
        [charts.lines_with_margin(fan, margin), charts.capacity_by_margin(_MARGINS, margin, p)],
    )


@LESSON.idea(
    "consistency",
    "Does the training error tell the truth?",
    try_this="Go to 2,000 rows. For which learner does the gap close? Then take away the noise: why does "
    "memorising now do no harm?",
    formula=r"""$$R_\text{emp} = \frac1n\sum_i L\big(y_i, f(x_i)\big) \qquad R = E\,L\big(y, f(x)\big)$$

    For labels of $\pm1$, the 0-1 loss is $(y-\hat y)^2/4$. Learning is consistent if both risks tend to
    the best that the family allows, and a finite VC dimension ensures that for every distribution. With a
    share $\eta$ of labels flipped, one cut tends to $\eta$, and the nearest neighbour to $2\eta(1-\eta)$.
    Each point is the mean of 40 simulated samples.""",
    n=Slider("Training rows", risk.SIZES, 100),
    noise=Slider("Share of labels flipped", steps(0, 0.4, 0.05), 0.2, ".0%"),
)
def _consistency(n: int, noise: float, seed: int) -> View:
    cut, nearest = (
        risk.risks_by_size(learner, noise, seed) for learner in (risk.best_cut, risk.nearest_neighbour)
    )
    return View(
        f"On {n:,} rows, the best single cut (h = 1) has a training error of {cut['empirical'][n]:.1%} and a "
        f"true error of {cut['true'][n]:.1%}. The nearest neighbour (h infinite) memorises: its training "
        f"error is {nearest['empirical'][n]:.0%} and its true error {nearest['true'][n]:.1%}.",
        [charts.risks(cut, n, "one cut"), charts.risks(nearest, n, "nearest neighbour")],
    )


@LESSON.idea(
    "srm",
    "Structural risk minimisation",
    try_this="Go from 100 rows to 20,000: the star moves right, since more rows allow more capacity. "
    "Then change α a hundredfold. How little does it matter?",
    formula=r"""With probability $1-\alpha$, for 0-1 error,
    $$R < R_\text{emp} + \sqrt{\frac{h\big(\ln(2n/h)+1\big) - \ln(\alpha/4)}{n}}$$

    SRM picks the member of a nested family with the lowest bound. Here a rule takes a majority vote in
    each of $h$ equal cells, so $h$ is exact, and $\alpha$ is shared among the 11 members. The bound holds
    for every distribution, which is why it is so far above the truth for this simulated one.""",
    h=Slider("VC dimension h", risk.CELLS, 16),
    n=Slider("Training rows n", (50, 100, 200, 500, 1000, 2000, 5000, 20_000, 100_000), 1000),
    alpha=Slider("Risk α that the bound fails", (0.001, 0.01, 0.05, 0.1, 0.5), 0.05),
)
def _srm(h: int, n: int, alpha: float, seed: int) -> View:
    structure = risk.structure(n, alpha, seed)
    row = structure.risks.loc[h].to_dict()
    if math.isfinite(row["bound"]):
        remark = ", which is no better than a coin toss" if row["bound"] >= 0.5 else ""
        bound = (
            f"a training error of {row['empirical']:.1%} plus a capacity term of {row['capacity']:.1%} gives "
            f"a bound of {row['bound']:.1%}{remark}"
        )
    else:
        bound = "there is no bound, since h is not below n"
    return View(
        f"With {counted(h, 'cell')} (a VC dimension of {h:,}), {bound}. The true error is {row['true']:.1%}. "
        f"SRM takes the lowest bound, so it picks h = {structure.risks['bound'].idxmin()}; the true error is "
        f"lowest at h = {structure.risks['true'].idxmin()}.",
        [charts.cell_rule(structure, h), charts.structural_risk(structure, h)],
    )
