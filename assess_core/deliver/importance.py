"""Permutation importance (Breiman 2001): what a model loses on held-out rows when one column is shuffled."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.assessment import Assessment
from assess_core.data.dataset import Dataset
from assess_core.deliver.final import fitted, fitter_for
from assess_core.deliver.terms import terms_of
from assess_core.engine.cost import fit_seconds
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.plan import Plan
from assess_core.engine.runtime import Runtime
from assess_core.figures.marks import bars, rows_axis
from assess_core.figures.style import GREY, Chart, line_styles, new_chart, short
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.metrics.types import MetricType
from assess_core.models import fitting
from assess_core.models.candidates import Model
from assess_core.resampling import KFold
from assess_core.resampling.splits import Split
from assess_core.wording import counted

_MOST_SPLITS = 5
_MOST_TEST_ROWS = 2000
_MOST_SHUFFLES = 5
_CELLS_PER_COLUMN = 200_000
_MOST_BARS = 15


@dataclass(frozen=True, eq=False)
class Importances:
    model: str
    metric: MetricType
    table: pd.DataFrame
    """From the most important: predictor, loss (the mean over the splits), least and most."""
    n_splits: int

    @property
    def note(self) -> str:
        span = "; the whiskers span them" if self.n_splits > 1 else ""
        return (
            f"How much worse the {self.metric.noun} gets on held-out rows when one predictor is shuffled, "
            f"over {counted(self.n_splits, 'split')}{span}. "
            "Predictors that repeat each other can all look unimportant."
        )


@remembered(2)
def importances(
    result: Assessment, name: str, metric: MetricType, *, runtime: Runtime | None = None
) -> Importances:
    """The model is fitted once in each of a few splits, and never asked about its own rows."""
    plan = result.plan
    model = next(model for model in plan.models if model.name == name)
    own = plan.splits.traits.has_fixed_test_rows
    splits = list(plan.splits if own else KFold(_MOST_SPLITS).split(plan.data, plan.seed))[-_MOST_SPLITS:]
    one_fit = fit_seconds(fitter_for(plan, plan.data, model).problem, model, plan.data.n_rows)
    seconds = [one_fit * (1 + len(model.columns or ()) / 20)] * len(splits)
    found = dict((runtime or Runtime(workers=1)).map(_losses, (plan, model, metric), splits, seconds))
    by_split = [found[place] for place in range(len(splits))]
    losses = pd.DataFrame(by_split, columns=list(model.columns or ())).dropna()
    table = pd.DataFrame({"loss": losses.mean(), "least": losses.min(), "most": losses.max()})
    table = table.sort_values("loss", ascending=False, kind="stable").rename_axis("predictor")
    return Importances(model.name, metric, table.reset_index(), len(losses))


def importance_chart(result: Assessment, found: Importances) -> Chart:
    top = found.table.head(_MOST_BARS)
    whiskers = {"array": top["most"] - top["loss"], "arrayminus": top["loss"] - top["least"], "color": GREY}
    colour, spread = line_styles(result.names)[found.model].colour, whiskers if found.n_splits > 1 else None
    mark = bars(top["loss"], range(len(top)), colour, orientation="h", error_x=spread, hover="%{x:.3g}")
    x = f"{'Fall' if found.metric.higher_is_better else 'Rise'} in {found.metric.noun} when shuffled"
    rows = rows_axis(short(name, 40) for name in top["predictor"])
    return new_chart([mark], found.table, x, "", 90 + 26 * len(top), yaxis=rows)


def _some_rows(test: Indices, data: Dataset, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """An equal allowance for each class, so that a rare one is kept, and the weights that undo it."""
    codes = data.target.codes
    classes = [rng.permutation(test[codes[test] == code]) for code in np.unique(codes[test])]
    taken = [members[: _MOST_TEST_ROWS // len(classes)] for members in classes]
    rows, sizes = np.concatenate(taken), np.array([len(some) for some in taken])
    weights = np.repeat([len(members) for members in classes] / sizes, sizes)
    return rows, weights if data.weights is None else weights * data.weights[rows]


def _losses(shared: tuple[Plan, Model, MetricType], split: Split) -> Floats:
    plan, model, metric = shared
    data, rng = plan.data, np.random.default_rng([plan.seed, split.number])
    training = data.without_rows(~np.isin(np.arange(data.n_rows), split.train), "held out")
    steps, _ = fitted(fitter_for(plan, training, model), model)
    (rows, weights), columns = _some_rows(split.test, data, rng), list(model.columns or ())
    with one_quiet_thread():
        if model.takes_raw_columns:
            x, sources = data.frame[columns].iloc[data.rows[rows]].reset_index(drop=True), np.array(columns)
        else:
            frame = fitter_for(plan, data, model).problem.predictors_of(model).frame(rows)
            x = pd.DataFrame(steps[0].transform(frame))
            sources, steps = np.array([term.column for term in terms_of(steps[0])]), steps[1:]
        observed = data.target.values[rows]

        def merit(table: pd.DataFrame) -> float:
            values = fitting.predict(steps, table if model.takes_raw_columns else table.to_numpy(), data.kind)
            copies = values.reshape(-1, len(rows), *values.shape[1:])
            return metric.sign * float(np.mean([metric(Sample(observed, each, weights)) for each in copies]))

        n_shuffles = int(np.clip(_CELLS_PER_COLUMN // x.size, 1, _MOST_SHUFFLES))
        whole, intact, losses = merit(x), pd.concat([x] * n_shuffles, ignore_index=True), []
        for name in columns:
            # Drawn by weight, so that the column keeps the spread that it has among all test rows.
            order = rng.choice(len(rows), len(intact), p=weights / weights.sum())
            shuffled = intact.copy(deep=False)
            for label in x.columns[sources == name]:
                shuffled[label] = x[label].array[order]
            losses.append(whole - merit(shuffled))
    return np.array(losses)
