"""`assess`, and the result that every later question is put to."""

import html
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, Unpack

import numpy as np
import pandas as pd

from assess_core.data.checks import Finding, sharing
from assess_core.data.checks.finding import worst_first
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import cost_of
from assess_core.engine.plan import Plan, make_plan, sketch_plan
from assess_core.engine.predictions import Predictions, score_predictions
from assess_core.engine.questions import answered_no, questions_about
from assess_core.engine.runtime import Runtime
from assess_core.errors import Cancelled, InputError
from assess_core.imported.checks import check_predictions, check_table
from assess_core.inference import paired_tests, permutation, selection, tables
from assess_core.inference.added_value import AddedValue, held_out_changes, ratio_test
from assess_core.inference.checks import check_run
from assess_core.inference.curves import RocCurve, roc_curve
from assess_core.inference.doubt import Doubt
from assess_core.inference.estimates import checked_method
from assess_core.inference.evidence import Evidence
from assess_core.inference.model_run import runs_by_name, yardstick
from assess_core.inference.verdict import (
    Verdict,
    nearest_the_target,
    verdict_on,
    with_doubt,
    with_scores_alone,
)
from assess_core.memory import MEMORY, remembered
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.options import MetricOptions, configured
from assess_core.metrics.own import Metric
from assess_core.metrics.types import MetricType
from assess_core.models.candidates import Model
from assess_core.models.effort import Effort
from assess_core.parameters import check_level
from assess_core.resampling import AllRows
from assess_core.wording import listed, unknown

_EVIDENCE_KEPT, _VERDICTS_KEPT = 16, 8
_FOR_LABELS = "balanced_accuracy"
_WORTH_SHOWING_SECONDS = 0.7


def assess(
    data: Dataset,
    models: Iterable[Any] | None = None,
    scheme: Any = None,
    *,
    effort: Effort = "quick",
    seed: int = 0,
    runtime: Runtime | None = None,
) -> "Assessment":
    """Fit every model in every split, and keep the held-out predictions.

    Parameters
    ----------
    data : the table and its outcome.
    models : catalogue keys, `Model`s, `Score`s and scikit-learn estimators. By default, those of an
        untouched Run in the dashboard.
    scheme : a scheme such as `KFold(10, 5)`, a scikit-learn splitter, or (train, test) pairs of positions in
        the frame. By default, the one that suits the data.
    effort : "thorough" tunes the boosted and penalised models inside each training part, adds CatBoost where
        it is installed, and adds their blend.
    seed : fixes every number, whatever the workers.
    runtime : where to run, and how to follow or cancel the run.

    Examples
    --------
    >>> assess(example("credit"), ["lda", "ridge"], KFold(10, 5)).verdict().text
    """
    sketch = sketch_plan(data, models, scheme, seed=seed, effort=effort)
    cost_of(sketch, workers=1).require_room()
    return carry_out_both_ways(sketch.completed(), runtime)


def carry_out_both_ways(
    plan: Plan,
    runtime: Runtime | None = None,
    *,
    earlier: "Assessment | None" = None,
    provisional: Callable[["Assessment"], None] | None = None,
) -> "Assessment":
    """Run a plan and, if a question about its table is open, run it again under the other answer."""
    if not isinstance(runtime, Runtime | None):
        raise InputError(f"runtime must be a Runtime, such as Runtime(workers=2), not {runtime!r}.")
    if not (questions := questions_about(plan)):
        return carry_out(plan, runtime, earlier=earlier, provisional=provisional)
    doubt = Doubt.of(questions)
    first, second = (runtime and runtime.stage(*shares) for shares in ((0, 0.5), (0.5, 1)))
    result = carry_out(plan, first, earlier=earlier, provisional=provisional, doubt=doubt)
    try:
        otherwise = carry_out(answered_no(plan, questions), second)
    except InputError:  # The question then stands with one figure.
        return result
    except Cancelled as stop:
        stop.finished = result
        raise
    weighed = doubt.weighed(result.evidence(), otherwise.evidence(result.default_metric))
    return Assessment(plan, result.predictions, weighed)


def carry_out(
    plan: Plan,
    runtime: Runtime | None = None,
    *,
    earlier: "Assessment | None" = None,
    provisional: Callable[["Assessment"], None] | None = None,
    doubt: Doubt | None = None,
) -> "Assessment":
    """Run a plan, fitting only the models that `earlier` has not fitted on the same splits.

    `provisional` gets the result for the models that have finished, while others will take a while.
    """
    from assess_core.engine.run import run_plan

    kept, finished = _reusable(plan, earlier), None

    def so_far(fresh: dict[str, Predictions], seconds_left: float) -> None:
        nonlocal finished
        done = kept | fresh
        finished = Assessment(plan.with_only(done), done, doubt)
        if provisional and seconds_left > _WORTH_SHOWING_SECONDS:
            provisional(finished)

    unfitted = plan.with_only(item.name for item in plan.candidates if item.name not in kept)
    try:
        return Assessment(plan, kept | run_plan(unfitted, runtime, so_far=so_far), doubt)
    except Cancelled as stop:
        stop.finished = finished
        raise


def _reusable(plan: Plan, earlier: "Assessment | None") -> dict[str, Predictions]:
    """The predictions of an earlier run that this plan would only make again."""
    if earlier is None or not plan.has_splits_of(earlier.plan):
        return {}
    return {
        item.name: earlier.predictions[item.name]
        for item in plan.candidates
        if item in earlier.plan.candidates
    }


class Assessment:
    """The held-out predictions of a run. No question put to it refits a model, except the permutation test.

    `metric` is a key such as "auc"; by default the AUC, the RMSE for a numeric outcome, or the Brier score
    under leave-one-out. A figure that is undefined is NaN, and `notes` gives the reason.

    Examples
    --------
    >>> result = assess(example("credit"), ["lda", "ridge"])
    >>> result.summary("brier", level=0.9)
    >>> result.differences()
    """

    def __init__(
        self, plan: Plan, predictions: Mapping[str, Predictions], doubt: Doubt | None = None
    ) -> None:
        self.plan, self.doubt = plan, doubt
        self.predictions = {item.name: predictions[item.name] for item in plan.candidates}
        self.runs = runs_by_name(plan, predictions)

    def __getstate__(self) -> dict[str, Any]:
        """What has been computed holds the metrics' formulas, which cannot be pickled."""
        computed = ("_scores_alone", MEMORY)
        given = {name: value for name, value in vars(self).items() if name not in computed}
        return given | vars(Assessment(self.plan, self.predictions, self.doubt))

    def __repr__(self) -> str:
        return f"Assessment({listed(self.names)}, judged by {self.plan.description})"

    def _repr_html_(self) -> str:
        answer = self.verdict()
        table = tables.leaderboard(self.evidence(), answer).to_html(index=False, border=0)
        return f'<div class="tex2jax_ignore mathjax_ignore"><p>{html.escape(answer.text)}</p>{table}</div>'

    @property
    def data(self) -> Dataset:
        return self.plan.data

    @property
    def names(self) -> list[str]:
        return list(self.predictions)

    @property
    def default_metric(self) -> str:
        outcome = self.data.target
        if any(each.is_label for each in self.predictions.values()):
            return _FOR_LABELS
        cannot_rank = self.plan.splits.traits.pools_rows and METRICS[outcome.metrics[0]].ranks
        return outcome.fit_loss if cannot_rank else outcome.metrics[0]

    def summary(
        self, metric: str | Metric | None = None, *, level: float = 0.95, **options: Unpack[MetricOptions]
    ) -> pd.DataFrame:
        """A row for each model, by name: estimate, lower, upper and apparent."""
        return self.evidence(metric, **options).summary(level)

    def differences(
        self, metric: str | Metric | None = None, *, level: float = 0.95, **options: Unpack[MetricOptions]
    ) -> pd.DataFrame:
        """A row for each pair: model, other, difference (model - other), lower, upper and the p-values."""
        return self.evidence(metric, **options).differences(level)

    def per_split(self, metric: str | Metric | None = None, **options: Unpack[MetricOptions]) -> pd.DataFrame:
        """A row for each split and a column for each model."""
        return self.evidence(metric, **options).per_split()

    def verdict(
        self,
        metric: str | Metric | None = None,
        *,
        negligible: float | None = None,
        level: float = 0.95,
        cases: str = "cases",
        **options: Unpack[MetricOptions],
    ) -> Verdict:
        """The best model and the recommended one, in plain words.

        Parameters
        ----------
        metric : a key such as "auc", or a `Metric`.
        negligible : a difference too small to matter, within which the simpler model is recommended.
        level : the confidence level.
        cases : what the sentences call the rows, in the plural.

        Examples
        --------
        >>> assess(example("credit"), ["lda", "ridge"]).verdict("brier", cases="loans").recommended
        """
        return self._verdict(self.evidence(metric, **options), negligible, level, cases)

    @remembered(_VERDICTS_KEPT)
    def _verdict(self, evidence: Evidence, negligible: float | None, level: float, cases: str) -> Verdict:
        if evidence.metric.target is not None:
            loss = METRICS[self.data.target.fit_loss]
            return nearest_the_target(evidence, self.verdict(loss.key, level=level), loss.noun, level)
        found = verdict_on(evidence, self._signal(evidence), negligible, level, cases)
        if self._scores_alone is not None and evidence.metric.is_concordance:
            found = with_scores_alone(found, self._scores_alone.evidence(evidence.metric.key), level)
        found = replace(found, details=(*found.details, *self._whom_it_holds_for))
        return with_doubt(found, self.doubt) if self.doubt else found

    def _signal(self, evidence: Evidence) -> Evidence:
        """The evidence on which a model must beat the baseline."""
        # KS and average precision are above chance even for noise, so the AUC speaks for every ranking.
        if evidence.metric.ranks and self.data.target.offers(METRICS["auc"].needs):
            return self.evidence("auc", method=evidence.method)
        return evidence if evidence.metric.shows_a_signal else self.evidence()

    def after_selection(
        self,
        metric: str | Metric | None = None,
        *,
        negligible: float | None = None,
        level: float = 0.95,
        **options: Unpack[MetricOptions],
    ) -> selection.AfterSelection:
        """What to expect of the recommended model on new rows, allowing for its having been picked."""
        return selection.after_selection(self.evidence(metric, **options), negligible, level)

    def added_value(
        self, large: str, small: str, *, threshold: float | None = None, level: float = 0.95
    ) -> AddedValue:
        """What one model's further columns add to another: `.p_value`, `.changes` and `.text`.

        Parameters
        ----------
        large, small : the names of two models. The likelihood-ratio test needs them nested and unpenalised;
            otherwise its figures are NaN, and `.reason` says why.
        threshold : the risk at which net benefit is counted; by default the share of events.

        Examples
        --------
        >>> small = Model("logistic", name="small", columns=["age", "sex"])
        >>> assess(example("heart"), [Model("logistic", name="large"), small]).added_value("large", "small")
        """
        check_level(level)
        for name in (large, small):
            self.require(name)
        data = self.data
        evidences = [self.evidence(key) for key in data.target.metrics[:2]]
        if data.target.offers(METRICS["net_benefit"].needs):
            share = float(np.average(data.target.values, weights=data.target.weighted(data.weights)))
            risk = share if threshold is None else threshold
            evidences.append(self.evidence("net_benefit", threshold=risk))
        test = ratio_test(data, self.runs[large], self.runs[small])
        return AddedValue(*test, held_out_changes(evidences, large, small, level), test.text)

    def checks(self) -> list[Finding]:
        """What is wrong with the run, from the worst: failed fits, no signal, overfitting, or too good."""
        run = check_run(self.evidence(), self.verdict(), yardstick(self.plan))
        return worst_first([*check_predictions(self.data, self.plan.scores), *run])

    @cached_property
    def findings(self) -> list[Finding]:
        """The checks of the data and of the run together. Internal."""
        offers_logs = self.plan.models and not any(model.log_outcome for model in self.plan.models)
        table = check_table(self.data, self.plan.scores, fits=bool(self.plan.models))
        table = [each for each in table if offers_logs or each.code != "skewed_outcome"]
        if self.doubt and not self.doubt.changes_the_answer:
            table = [replace(each, severity="info") if each.question else each for each in table]
        return worst_first([*table, *self.checks()])

    def mcnemar(self, *, threshold: float | None = None) -> pd.DataFrame:
        """McNemar's exact test for each pair of models, on one test set."""
        return paired_tests.mcnemar(self.evidence("error", threshold=threshold))

    def f_test(self, metric: str | Metric | None = None, **options: Unpack[MetricOptions]) -> pd.DataFrame:
        """The combined F test of `FiveByTwo`. It finds too many winners where the signal is weak."""
        return paired_tests.f_test(self.evidence(metric, **options))

    def permutation_test(
        self,
        metric: str | Metric | None = None,
        *,
        model: str | None = None,
        n_permutations: int = 199,
        runtime: Runtime | None = None,
        **options: Unpack[MetricOptions],
    ) -> permutation.PermutationTest:
        """Test against 'no signal' by running again on shuffled outcomes: one model, or the best of all."""
        if model is not None:
            self.require(model)
        evidence = self.evidence(metric, **options)
        return permutation.permutation_test(evidence, model, n_permutations, runtime or Runtime())

    def add(self, models: Iterable[Any], *, runtime: Runtime | None = None) -> "Assessment":
        """A new result with more models on the same splits. Only those are fitted."""
        return carry_out_both_ways(self.plan.with_more(models), runtime, earlier=self)

    @property
    def failures(self) -> pd.DataFrame:
        """A row for each fit that failed: model, split and error."""
        rows = [
            (name, self._label(number), error)
            for name, predictions in self.predictions.items()
            for number, error in predictions.failures.items()
        ]
        return pd.DataFrame(rows, columns=["model", "split", "error"])

    def tuning(self) -> pd.DataFrame:
        """A row for each tuned model and split: model, split, and the settings that were chosen."""
        rows = [
            {"model": name, "split": self._label(number), **chosen}
            for name, predictions in self.predictions.items()
            for number, chosen in predictions.chosen.items()
        ]
        return pd.DataFrame(rows or None, columns=None if rows else ["model", "split"])

    def held_out_predictions(self, model: str) -> pd.DataFrame:
        """A row for each time a row was tested: split, row (its position in the frame), observed, predicted.

        With three or more classes, a column `p(class)` for each stands in for `predicted`.
        """
        self.require(model)
        data, tests = self.data, self.plan.splits.test
        values = self.runs[model].candidate.oriented(self.predictions[model].test)
        observed, columns = data.target.observed, data.target.prediction_columns(values)
        splits = pd.Categorical.from_codes(tests.owners, pd.Index(self.plan.splits.labels))
        return pd.DataFrame(
            {"split": splits, "row": data.rows[tests.rows], "observed": observed[tests.rows], **columns}
        )

    def notes(self, metric: str | Metric | None = None, **options: Unpack[MetricOptions]) -> list[str]:
        """What the figures do not show: about the rows, the splits, the fits, and any undefined figure."""
        return [*self.data.notes, *self.run_notes, *self.evidence(metric, **options).notes]

    @cached_property
    def run_notes(self) -> list[str]:
        """The notes about the splits and the fits."""
        concerned = defaultdict(list)
        for name, predictions in self.predictions.items():
            for note in predictions.all_notes:
                concerned[note].append(name)
        return [*self.plan.splits.notes, *(f"{listed(names)}: {note}" for note, names in concerned.items())]

    def evidence(self, metric: str | Metric | None = None, **options: Unpack[MetricOptions]) -> Evidence:
        """One metric applied to the run, computed once. Internal."""
        if strangers := options.keys() - MetricOptions.__annotations__:
            raise InputError(unknown("option", strangers.pop(), MetricOptions.__annotations__))
        try:
            thresholds = dict(options.get("thresholds") or {})
        except (TypeError, ValueError):
            raise InputError("thresholds takes each model's name and number, as in {'radius': 15}.") from None
        for name in thresholds:
            self.require(name)
        chosen = configured(
            metric or self.default_metric,
            self.data.target,
            threshold=options.get("threshold"),
            thresholds=thresholds,
            band=options.get("band"),
            average=options.get("average"),
            costs=options.get("costs"),
            power=options.get("power"),
        )
        if chosen.is_descriptive:
            raise InputError(
                f"{chosen.label} describes the rows or the calls, and is no way to judge a model."
            )
        rows = yardstick(self.plan).held_out
        return self._evidence(chosen, checked_method(rows, chosen, options.get("method")))

    @remembered(_EVIDENCE_KEPT)
    def _evidence(self, metric: MetricType, method: str | None) -> Evidence:
        return Evidence(self.plan, self.runs, metric, method)

    def curve(self, model: str, event: int = 1) -> RocCurve | None:
        """A model's held-out ROC curve for one class. Internal."""
        return roc_curve(self.runs[model], event)

    def settled(self, model: Model, split: int = -1) -> Model:
        """With the settings that tuning chose in a split or, by default, on all rows. Internal."""
        chosen = self.predictions[model.name].chosen.get(split)
        return model.with_params(chosen) if chosen else model

    def require(self, model: str) -> None:
        if model not in self.names:
            raise InputError(unknown("model", model, self.names))

    @property
    def _whom_it_holds_for(self) -> list[str]:
        """Where the rows that test a model belong to the customers that it learnt from."""
        is_shared = self.plan.models and self.plan.splits.traits.has_fixed_test_rows
        return [finding.message for finding in sharing(self.data)] if is_shared else []

    @cached_property
    def _scores_alone(self) -> "Assessment | None":
        """Several existing scores on all rows at once, where the splits only divide up those same rows."""
        scores = self.plan.scores
        if len(scores) < 2 or self.plan.splits.traits.has_fixed_test_rows or self.data.roles.fold:
            return None
        plan = make_plan(self.data, scores, AllRows(), seed=self.plan.seed)
        predictions = {item.name: score_predictions(item, plan.data, plan.splits) for item in scores}
        return Assessment(plan, predictions)

    def _label(self, split: int) -> str:
        return "All rows" if split < 0 else self.plan.splits.labels[split]
