"""Every lesson's sentence is held to its charts, at the extremes of its controls and at random settings.

A claim reads the sentence and the figures that go to the browser, and never the simulation behind them.
"""

import itertools
import re
import zlib
from base64 import b64decode

import numpy as np
import pytest

from assess_app.learn.lesson import Marks, Slider
from assess_core.teaching.charts.off_scale import ENDLESS, OFF_SCALE
from benchmarks.lessons import LESSONS, values_of

IDEAS = {slug: idea for lesson in LESSONS.values() for slug, idea in lesson.ideas.items()}
N_DRAWS = 2
REPORTED = {
    "tradeoff": {"degree": "12", "n": "15"},
    "threshold": {"threshold": "-2.25"},
    "shapes": {"separation": "0.75", "n": "10"},
    "bootstrap": {"seed": "3"},
    "holdout": {"n": "400", "prevalence": "0.5"},
    "occam": {"columns": "35", "negligible": "0.002"},
    "schemes": {"splits": "10"},
    "selection": {"candidates": "100"},
}
NUMBER = r"(-?\d+(?:,\d{3})*(?:\.\d+)?%?)"
CLAIMS = {}


def claim(check):
    CLAIMS[check.__name__] = check
    return check


def random_settings(idea, rng):
    query = {"seed": str(rng.integers(1000))}
    for name, control in idea.controls.items():
        settings = idea.read(query)
        if isinstance(control, Marks):
            query[name] = "".join(option for option in control.allowed(settings) if rng.random() < 0.5)
        else:
            query[name] = str(rng.choice([*values_of(control, settings), str(idea.read({})[name])]))
    return idea.read(query)


def extremes(idea):
    """Every corner of the sliders; each value of the other controls is met in some corner."""
    defaults = idea.read({})
    values = {name: values_of(control, defaults) for name, control in idea.controls.items()}
    ends = {
        name: (each[0], each[-1]) for name, each in values.items() if isinstance(idea.controls[name], Slider)
    }
    others = {name: each for name, each in values.items() if name not in ends}
    corners = list(itertools.product(*ends.values()))
    for turn in range(max([len(corners), *map(len, others.values())])):
        query = dict(zip(ends, corners[turn % len(corners)], strict=True))
        yield idea.read(query | {name: each[turn % len(each)] for name, each in others.items()})


def value_of(text):
    return float(text.rstrip("%").replace(",", "")) / (100 if text.endswith("%") else 1)


class Shown:
    """A view, as its reader has it."""

    def __init__(self, view):
        self.sentence, self.figures = view.sentence, [chart.figure for chart in view.charts]

    def __contains__(self, words):
        return words in self.sentence

    def written(self, pattern):
        """The figures that stand where the pattern has a #."""
        match = re.search(re.escape(pattern).replace(r"\#", NUMBER), self.sentence)
        assert match, pattern
        return match.groups()

    def read(self, pattern):
        return [value_of(text) for text in self.written(pattern)]

    def quotes(self, pattern, *drawn, slack=1e-6):
        """Each figure is the drawn value, to the digits that it is written with."""
        for text, value in zip(self.written(pattern), drawn, strict=True):
            decimals = len(text.rstrip("%").partition(".")[2]) + (2 if text.endswith("%") else 0)
            assert abs(value_of(text) - value) <= 0.5 * 10**-decimals + slack, (pattern, text, value)

    def trace(self, name, chart=-1):
        return next(trace for trace in self.figures[chart].data if trace.name == name)

    def at(self, name, x, chart=-1):
        trace = self.trace(name, chart)
        return trace.y[list(trace.x).index(x)]

    def lowest(self, name):
        return self.trace(name).x[np.nanargmin(self.trace(name).y)]


def area_under(trace):
    # Plotly packs the arrays of a figure that has been copied.
    x, y = (
        np.frombuffer(b64decode(values["bdata"]), values["dtype"]) if isinstance(values, dict) else values
        for values in (trace.x, trace.y)
    )
    return np.trapezoid(y, x)


THINNING = 0.004
"""A drawn ROC curve has at most 300 points."""


@claim
def threshold(shown, **_):
    point = shown.trace("This threshold")
    shown.quotes("catches # of the events (sensitivity) and raises a false alarm on #", *point.y, *point.x)
    tp, fn, fp, tn = (
        value_of(re.search("<b>(.*)</b>", note.text)[1]) for note in shown.figures[0].layout.annotations
    )
    assert ("catches 100%" in shown, "alarm on 0%" in shown) == (fn == 0, fp == 0)
    assert (tp / (tp + fn), fp / (fp + tn)) == pytest.approx((*point.y, *point.x))


@claim
def steps(shown, step, **_):
    curve = shown.figures[1].data[1]
    if step:
        shown.quotes("true positive rate of # at a false positive rate of #", curve.y[-1], curve.x[-1])
        assert ("moves up" in shown) == (curve.x[-1] == curve.x[-2])
        assert ("moves right" in shown) == (curve.y[-1] == curve.y[-2])
    assert ("complete" in shown) == (curve.x[-1] == 1 == curve.y[-1])
    if "complete" in shown:
        shown.quotes("area under it is #", area_under(curve))


@claim
def auc(shown, **_):
    cells, curve = np.array(shown.figures[1].data[1].z), shown.figures[1].data[-1]
    shown.quotes("scores higher in #", (cells == 1).sum())
    shown.quotes("That share, #", area_under(curve))
    shown.quotes("Gini index is #", 2 * cells.mean() - 1)
    assert ("ties in" in shown) == (cells == 0.5).any()


@claim
def cutoffs(shown, second, **_):
    one, two = shown.figures[1].data[-2:]
    rates = (*one.y, *(1 - one.x), second, *two.y, *(1 - two.x))
    shown.quotes("sensitivity # and specificity #; # gives # and #", *rates)


@claim
def space(shown, **_):
    yours, rivals = shown.trace("Yours"), shown.figures[0].data[3]
    (x,), (y,) = yours.x, yours.y
    assert ("is better than guessing" in shown, "is worse than guessing" in shown) == (y > x, y < x)
    beaten, better = re.search(r"it beats (.*) and loses to (.*?)\.", shown.sentence).groups()
    for name, fpr, tpr in zip(rivals.text, rivals.x, rivals.y, strict=True):
        if (fpr, tpr) != (x, y):
            assert (name in beaten, name in better) == (x <= fpr and y >= tpr, x >= fpr and y <= tpr)


@claim
def shapes(shown, **_):
    shown.quotes("with an AUC of #", area_under(shown.trace("Population")), slack=THINNING)
    shown.quotes("cases gives #", area_under(shown.trace("This sample")), slack=THINNING)
    luck = shown.read("cases gives #")[0] - shown.read("an AUC of #")[0]
    assert "looks better" in shown if luck > 0.051 else "looks better" not in shown or luck > 0.049
    assert "looks worse" in shown if luck < -0.051 else "looks worse" not in shown or luck < -0.049


@claim
def crossing(shown, **_):
    fpr, lead = shown.trace("Model A").x, shown.trace("Model A").y - shown.trace("Model B").y
    seen = (fpr > 0.005) & (fpr < 0.995)
    if "The curves cross" in shown:
        (place,) = shown.trace("Crossing").x
        shown.quotes("false positive rate of #", place)
        early = 1 if "Below it A" in shown else -1
        assert (early * lead * np.sign(place - fpr) >= -1e-12).all()
    elif "are the same" in shown:
        assert np.allclose(lead, 0)
    else:
        assert ((1 if "Model A is above" in shown else -1) * lead[seen] >= 0).all()


@claim
def transform(shown, **_):
    before, after = shown.trace("Before"), shown.trace("After")
    is_same = np.array_equal(before.x, after.x) and np.array_equal(before.y, after.y)
    assert ("does not move" in shown) == is_same
    if is_same:
        shown.quotes("AUC is #", area_under(after), slack=THINNING)
    else:
        shown.quotes("from # to #", area_under(before), area_under(after), slack=THINNING)
    assert [trace.y.sum() for trace in shown.figures[0].data] == [300] * 4, "Both pairs of histograms"


@claim
def prevalence(shown, prevalence, **_):
    shown.quotes(
        "AUC is # and sensitivity #", *(shown.at(name, prevalence, 0) for name in ("AUC", "Sensitivity"))
    )
    shown.quotes(
        "Precision is # and accuracy #",
        *(shown.at(name, prevalence, 0) for name in ("Precision", "Accuracy")),
    )
    assert np.ptp(shown.trace("AUC", 0).y) < 1e-9


@claim
def priors(shown, **_):
    point = shown.figures[1].data[-1]
    shown.quotes("catches # of the events at a false positive rate of #", *point.y, *point.x)


@claim
def censoring(shown, loss, risk, **_):
    lines = (shown.trace(name) for name in ("Censored rows dropped", "Weighted (Kaplan-Meier)"))
    dropped, weighted = (np.interp(loss, line.x, line.y) for line in lines)
    shown.quotes("Dropping them gives #", dropped)
    shown.quotes("weighting the others gives #", weighted)
    assert abs(weighted - risk) < 0.08 and dropped >= weighted - 1e-9


@claim
def imbalance(shown, frauds, **_):
    silent, model = shown.trace("Never alarm").x, shown.trace("The model").x
    shown.quotes("never alarms is #", silent[0])
    shown.quotes("catches # of #", model[1] * frauds, frauds)
    shown.quotes("and is # accurate", model[0])
    assert "doing nothing wins" not in shown or silent[0] > model[0]


@claim
def schemes(shown, scheme, n, splits, **_):
    roles = np.array(shown.figures[0].data[0].z)
    assert roles.shape == ({"holdout": 1, "leave_one_out": n}.get(scheme, splits), n)
    shown.quotes("is fitted #", len(roles))
    times = (roles == 4).sum(axis=0)
    assert ("exactly once" in shown) == (times == 1).all()
    if times.max() > 1:
        shown.quotes("from # to # times", times.min(), times.max())
    assert shown.figures[0].layout.yaxis.range == (len(roles) - 0.5, -0.5)
    assert not re.search("class|stratified", shown.sentence), "No classes are drawn"


@claim
def holdout(shown, **_):
    single = shown.figures[0].data[1].x
    shown.quotes("from # to #", single.min(), single.max())
    labels = shown.figures[0].layout.yaxis.ticktext
    plain, stratified, repeated, _ = (float(re.search(r"SD (\S+)", label)[1]) for label in labels)
    shown.quotes("the SD is #", plain)
    assert 100 * single.std() == pytest.approx(plain, rel=0.3)
    shown.quotes("stratified splits lowers it to #", repeated)
    assert repeated < plain
    if "no real difference" in shown:
        shown.quotes("here (#)", stratified)
        assert stratified == pytest.approx(plain, abs=0.1 + 0.03 * plain)
    else:
        shown.quotes("Stratifying lowers it to #", stratified)
        assert stratified < plain


@claim
def bootstrap(shown, **_):
    shown.quotes("(95% CI # to #)", *shown.trace("95% CI").x)
    shown.quotes("true value, #", shown.trace("Truth").x[0])
    (lower, upper), (truth,) = shown.read("CI # to #"), shown.read("true value, #")
    assert ("covers" in shown) == (lower <= truth <= upper) != ("misses" in shown)


@claim
def left_out(shown, **_):
    shown.quotes("leaves out # of #", len(shown.trace("Left out", 0).x), len(shown.trace("Drawn", 0).x))
    observed, exact = shown.trace("Observed"), shown.trace("Exact")
    shown.quotes("holds # of", *observed.y)
    shown.quotes("theory says #", *np.interp(observed.x, exact.x, exact.y), slack=1e-4)


@claim
def leave_one_out(shown, **_):
    error = shown.figures[1].data[0].y[0]
    shown.quotes("an error of #", error)
    shown.quotes("With # events", len(shown.trace("Event", 0).x))
    assert ("wrong every time" in shown) == (error == 1)


@claim
def selection(shown, candidates, **_):
    for pattern, name in (("scores #", "Validation"), ("accuracy is #", "Truth"), ("sample gives #", "Test")):
        shown.quotes(pattern, shown.at(name, candidates))
    assert shown.trace("Winner", 0).y[0] == shown.trace("Validation", 0).y.max()
    assert not any(trace.text for trace in shown.figures[0].data), "Labels would be printed over the dots"


@claim
def intervals(shown, **_):
    for figure, pattern in zip(
        shown.figures, ("independent, covers it in #", "interval covers it in #"), strict=True
    ):
        lower, upper, _ = np.concatenate([trace.x for trace in figure.data]).reshape(-1, 3).T
        shown.quotes(pattern, ((lower <= 0) & (upper >= 0)).sum())


@claim
def fits(shown, **_):
    shown.quotes("squared bias of #", np.mean((shown.trace("Mean fit").y - shown.trace("Truth").y) ** 2))
    (bias,), (variance,) = shown.read("bias of #"), shown.read("variance of #")
    assert "Bias is the larger" not in shown or bias > variance
    assert "Variance is the larger" not in shown or variance > bias


@claim
def tradeoff(shown, degree, **_):
    terms = np.array([shown.trace(name).y for name in ("Noise", "Bias²", "Variance")])
    shown.quotes("noise # + bias² # + variance #", *terms[:, degree])
    *parts, total = shown.read("noise # + bias² # + variance # = #")
    assert sum(parts) == pytest.approx(total)
    shown.quotes("new rows is #", shown.at("Test", degree))
    shown.quotes("lowest at degree #", terms.sum(axis=0).argmin())
    layout = shown.figures[1].layout
    assert bool(layout.annotations) == (terms[:, degree].sum() > layout.yaxis.range[1])


@claim
def overfitting(shown, degree, **_):
    shown.quotes(
        "training error of # and a test error of #", shown.at("Training", degree), shown.at("Test", degree)
    )
    shown.quotes("lowest at degree #", shown.lowest("Test"))
    assert (np.diff(shown.trace("Training").y) < 1e-9).all()


@claim
def ridge(shown, penalty, **_):
    noise, bias, variance = (shown.trace(name).y for name in ("Noise", "Bias²", "Variance"))
    total, (chosen,) = noise + bias + variance, shown.trace("Yours").x
    shown.quotes("a variance of # and an error of #", variance[0], total[0])
    if penalty:
        shown.quotes("variance to # for a squared bias of #", variance[chosen], bias[chosen])
        verb = re.search("the error (falls to|rises to|stays at)", shown.sentence)[1]
        shown.quotes(f"{verb} #", total[chosen])
        change = shown.read(f"{verb} #")[0] - shown.read("an error of #")[0]
        assert np.sign(change) == {"falls to": -1, "rises to": 1, "stays at": 0}[verb]


@claim
def shattering(shown, **_):
    n_failing = sum(len(trace.x) // 6 for trace in shown.figures[1].data if trace.name == "No line")
    (n_labellings,) = map(int, re.findall(r"\d+", shown.figures[1].layout.xaxis.title.text))
    shown.quotes("only # of" if n_failing else "all #", n_labellings - n_failing)
    assert ("A line separates" in shown) == any(
        trace.meta == ENDLESS["meta"] for trace in shown.figures[0].data
    )


@claim
def sine(shown, n, **_):
    right = (shown.trace("Event", 0).y > 0).sum() + (shown.trace("Non-event", 0).y < 0).sum()
    shown.quotes("gets # of your #", right, n)


@claim
def margin(shown, margin, **_):
    chords = [trace for trace in shown.figures[0].data if trace.line.width == 1.8]
    shown.quotes("leaves #", sum(len(trace.x) // 3 for trace in chords))
    shown.quotes("hyperplanes shatter #", shown.trace("p + 1").y[0])
    shown.quotes("they shatter #", shown.at("Shattered", margin))
    assert (shown.trace("Shattered").y <= shown.trace("Bound").y).all()


@claim
def consistency(shown, n, **_):
    for chart, pattern in enumerate(("error of # and a true error of #", "error is # and its true error #")):
        shown.quotes(pattern, shown.at("Training error", n, chart), shown.at("True error", n, chart))


@claim
def srm(shown, h, **_):
    training, capacity, bound, true = (
        shown.at(name, h) for name in ("Training", "Capacity", "Bound", "True")
    )
    assert ("no bound" in shown) == np.isnan(bound)
    if "no bound" not in shown:
        shown.quotes("error of # plus a capacity term of # gives a bound of #", training, capacity, bound)
        assert ("coin" in shown) == (bound >= 0.5)
    shown.quotes("true error is #", true)
    shown.quotes(
        "picks h = #; the true error is lowest at h = #", shown.lowest("Bound"), shown.lowest("True")
    )


@claim
def divergence(shown, **_):
    shown.quotes("loses # nats", area_under(shown.figures[1].data[0]), slack=0.002)
    assert shown.read("would lose #") <= shown.read("loses # nats")


@claim
def criteria(shown, **_):
    shown.quotes("AIC picks #, AIC3 picks # and BIC picks #", *map(shown.lowest, ("AIC", "AIC3", "BIC")))
    shown.quotes("true model has #", shown.trace("Truth").x[0])
    assert (np.diff(shown.trace("−2 ln L", 0).y) <= 0).all()
    assert shown.trace("AIC3").line.width > 2 * shown.trace("BIC").line.width, "They can coincide"


@claim
def posterior(shown, **_):
    true, others = shown.trace("The true model"), shown.trace("Others")
    best = max([*zip(true.y, true.x, strict=True), *zip(others.y, others.x, strict=True)])
    shown.quotes("BIC has #", best[1])
    shown.quotes("probability of #", best[0])
    assert ("That is the true model" in shown) == (best[1] == true.x[0])


@claim
def recovery(shown, n, true, **_):
    shown.quotes("true model in # and BIC in #", shown.at("AIC", n, 0), shown.at("BIC", n, 0))
    too_many, too_few = shown.trace("AIC").y[true + 1 :].sum(), shown.trace("BIC").y[:true].sum()
    shown.quotes("too many predictors in #, and BIC too few in #", too_many, too_few)


@claim
def models(shown, cutoff, **_):
    areas = (area_under(shown.trace(name)) for name in ("LDA", "Logistic"))
    shown.quotes("AUC is # for LDA and #", *areas, slack=THINNING)
    alike = np.concatenate([(dots.x >= cutoff) == (dots.y >= cutoff) for dots in shown.figures[0].data[:2]])
    assert f"({len(alike)} of 2,158 rows)" in shown.figures[0].layout.xaxis.title.text
    shown.quotes("agree on #", alike.mean(), slack=0.015)


@claim
def table1(shown, **_):
    estimates = [trace.x[0] for trace in shown.figures[0].data[1::2]]
    shown.quotes("paper's AUCs, # and #", *estimates[:2])
    shown.quotes("they are # and #", *estimates[2:])
    shown.quotes("minus LDA, is #", estimates[3] - estimates[2])


@claim
def splits(shown, **_):
    with_bars = [trace for trace in shown.figures[0].data if trace.error_x.array is not None]
    lda, logistic = (
        next(trace.x[0] for trace in with_bars if name in trace.hovertemplate) for name in ("LDA", "Logistic")
    )
    shown.quotes("AUCs of # and #", lda, logistic)
    shown.quotes("minus LDA, is #", logistic - lda)
    lower, upper = shown.read("CI # to #")
    assert ("not significant" in shown) == (lower <= 0 <= upper)


@claim
def crisp_dm(shown, **_):
    layout = shown.figures[0].layout
    fills = [box.fillcolor for box in layout.shapes]
    shown.quotes("Phase # of #", 1 + fills.index(min(fills, key=fills.count)), len(fills))


@claim
def occam(shown, negligible, **_):
    shown.quotes("(95% CI # to #)", *shown.trace("95% CI").x)
    small, full = shown.trace("Held out", 0).y
    shown.quotes("held-out rows is #", full - small)
    lower, upper = shown.read("CI # to #")
    assert ("gain" in shown) == (upper < 0)
    assert ("upper end is negligible" in shown) == (0 <= upper <= negligible)
    assert "keep the full model" not in shown or upper > negligible
    assert "includes zero" not in shown or (lower <= 0 <= upper and small >= full)


@claim
def understanding(shown, **_):
    slopes = shown.trace("A sample's fit", 0)
    shown.quotes("In # of samples", (slopes.y > slopes.x).mean())
    shown.quotes("on average #", shown.figures[1].data[0].y.mean() - 1)


def assert_cuts_are_marked(figure):
    """Each stretch of values beyond a fixed axis has an arrowhead at that edge, level with one of them."""
    arrows = next((trace for trace in figure.data if trace.name == OFF_SCALE), None)
    is_stacked = figure.layout.barmode == "stack"
    height = 0
    for trace in figure.data:
        if trace.type == "heatmap" or trace.meta == ENDLESS["meta"] or trace.xaxis == "x2":
            continue
        drawn = {"x": np.asarray(trace.x), "y": np.asarray(trace.y)}
        if is_stacked and trace.type == "bar":
            drawn["y"] = height = height + drawn["y"]
        for name, other in ("xy", "yx"):
            axis = figure.layout[f"{name}axis"]
            if axis.range is None or drawn[name].dtype.kind not in "fiu":
                continue
            low, high = sorted(10.0**end if axis.type == "log" else end for end in axis.range)
            for edge, is_cut in ((low, drawn[name] < low - 1e-6), (high, drawn[name] > high + 1e-6)):
                cut = np.flatnonzero(is_cut)
                for stretch in np.split(cut, np.flatnonzero(np.diff(cut) > 1) + 1) if len(cut) else ():
                    assert arrows, f"{trace.name} is cut off on {name}"
                    marked = np.asarray(arrows[other])[np.isclose(arrows[name], edge)]
                    assert np.isclose(marked[:, None], drawn[other][stretch]).any(), trace.name


def assert_is_drawable(view):
    assert not re.search(r"\b(nan|inf|undefined|None)\b|-0\.0*\b(?!\d)", view.sentence)
    for chart in view.charts:
        assert len(chart.table())
        assert_cuts_are_marked(chart.figure)
        for low, high in filter(None, (chart.figure.layout[axis].range for axis in ("xaxis", "yaxis"))):
            assert np.isfinite(high - low) and low != high


@pytest.mark.parametrize("slug", IDEAS)
def test_the_sentence_says_what_the_charts_show(slug):
    idea, rng = IDEAS[slug], np.random.default_rng(zlib.crc32(slug.encode()))
    chosen = [idea.read({}), *([idea.read(REPORTED[slug])] if slug in REPORTED else [])]
    sentences = set()
    for settings in [*chosen, *extremes(idea), *(random_settings(idea, rng) for _ in range(N_DRAWS))]:
        view = idea.draw(**settings)
        sentences.add(view.sentence)
        try:
            assert idea.read(idea.query(settings)) == settings
            assert_is_drawable(view)
            CLAIMS[slug](Shown(view), **settings)
        except AssertionError as error:
            error.add_note(f"{idea.query(settings)}: {view.sentence}")
            raise
    assert len(sentences) > 1
