"""A fitted model's predictions in SQL, from the cleaned columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from sklearn.base import is_classifier
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.models.candidates import Candidate, Model
from assess_core.models.fitting import innermost, ways_back
from assess_core.models.hazard_model import HazardModel
from assess_core.models.ordinal_model import ProportionalOdds
from assess_core.preparation.features import Feature, features_of
from assess_core.study.final_model import FinalModel
from assess_core.study.sql import lines, trees
from assess_core.study.sql.query import NotWritable, Query, total
from assess_core.wording import quoted

_AVERAGED_TREES = ("tree", "forest")
_BOOSTED_TREES = "lightgbm"
_ON_A_LOG_SCALE = ("poisson", "tweedie", "gamma")
_AS_THEY_ARE = ("regression", "regression_l1", "huber", "quantile", "fair")
"""LightGBM's objectives whose score is the prediction."""


def obstacle(model: Candidate, data: Dataset) -> str | None:
    """Why it cannot be written, as far as that shows before it is fitted. It follows the model's name."""
    if not isinstance(model, Model):
        return "was made elsewhere, so there is no formula to write"
    traits = model.traits
    if model.type is None or model.preprocess is False:
        return "has a preparation or an estimator of your own, which cannot be looked into"
    is_a_sum = traits.is_linear or traits.has_splines or traits.has_points or traits.ignores_predictors
    if not (is_a_sum or model.key in (*_AVERAGED_TREES, _BOOSTED_TREES)):
        return "is a kind of model that is not written in SQL"
    if worded := model.worded_columns(data):
        return f"weighs the words of {quoted(worded)}, which SQL cannot split in the same way"
    return None


@dataclass(eq=False)
class Translation:
    query: Query
    final: FinalModel
    columns: Mapping[str, str]
    points: str | None = None
    """The total, once a card has been written."""

    def predictions(self) -> list[str]:
        """One for a number, a rate or a risk, and one for each of three or more classes."""
        final, query = self.final, self.query
        assert final.pipeline is not None
        if final.candidate.traits.ignores_predictors:
            return [query.real(query.number(each)) for each in final.rates(final.data.frame.head(1)).ravel()]
        estimator = innermost(final.pipeline)
        if isinstance(estimator, HazardModel):
            return [self._risk(estimator)]
        if is_classifier(estimator):
            return self._chances(estimator)
        value = self._number(estimator)
        for way_back in ways_back(final.pipeline):
            value = _undone(query, way_back, value)
        return [value]

    @property
    def _key(self) -> str:
        return self.final.candidate.traits.key

    @property
    def _inputs(self) -> tuple[Sequence[Feature], list[tuple[str, Any]]]:
        """The encoded columns that are chosen, and the steps between them and the estimator."""
        assert self.final.pipeline is not None
        (_, prepare), *steps, _ = self.final.pipeline.steps
        features = features_of(prepare.func)
        if steps and steps[0][0] == "select":
            return [features[place] for place in steps[0][1].get_support(indices=True)], steps[1:]
        return features, steps

    def _scores(self, sums: Sequence[str]) -> list[str]:
        if len(sums) > 1:
            return self.query.numbered_stage("scores", "score", sums)
        return [self.query.stage("scores", {"score": sums[0]})["score"]]

    def _linear(self, score: Any) -> list[str]:
        return self._scores(lines.linear_scores(self.query, self.columns, *self._inputs, score))

    def _summed(self, nodes: Sequence[trees.Node]) -> str:
        return trees.summed(self.query, self.columns, self._inputs[0], nodes)

    def _averaged(self, estimator: Any, outputs: Sequence[int]) -> list[str]:
        each_tree = [each.tree_ for each in getattr(estimator, "estimators_", [estimator])]
        sums = [self._summed([trees.of_scikit_learn(tree, at) for tree in each_tree]) for at in outputs]
        return [f"{each} / {len(each_tree)}" if each_tree[1:] else each for each in self._scores(sums)]

    def _boosted(self, estimator: Any) -> tuple[list[str], str]:
        """The sum of each class's trees, and the objective."""
        dump = estimator.booster_.dump_model()
        objective, *settings = dump["objective"].split()
        is_known = objective in (*_AS_THEY_ARE, *_ON_A_LOG_SCALE, "binary", "multiclass")
        is_plain = all(each == "sigmoid:1" or each.startswith("num_class") for each in settings)
        if dump["average_output"] or not (is_known and is_plain):
            raise NotWritable(f"has the objective '{dump['objective']}' or a mode that is not written in SQL")
        nodes = [trees.of_lightgbm(each["tree_structure"]) for each in dump["tree_info"]]
        width = dump["num_tree_per_iteration"]
        return [self._summed(nodes[at::width]) for at in range(width)], objective

    def _number(self, estimator: Any) -> str:
        if self._key == _BOOSTED_TREES:
            sums, objective = self._boosted(estimator)
            (score,) = self._scores(sums)
            return self.query.exp(score) if objective in _ON_A_LOG_SCALE else score
        if self._key in _AVERAGED_TREES:
            return self._averaged(estimator, [0])[0]
        if getattr(estimator, "link", None) == "log":
            return self.query.exp(self._linear(lambda x: x @ estimator.coef_ + estimator.intercept_)[0])
        return self._linear(estimator.predict)[0]

    def _chances(self, estimator: Any) -> list[str]:
        query, n_classes = self.query, len(estimator.classes_)
        if self.final.candidate.traits.has_points:
            sums = {"points": lines.card_points(query, self.columns, self._inputs[0], estimator)}
            self.points = query.stage("scores", sums)["points"]
            per_point = query.number(np.log(2) / estimator.doubling)
            return [query.expit(f"({self.points} - {query.number(estimator.even_odds_)}) * {per_point}")]
        if self._key in _AVERAGED_TREES:
            return self._averaged(estimator, [1] if n_classes == 2 else range(n_classes))
        if self._key == _BOOSTED_TREES:
            scores = self._scores(self._boosted(estimator)[0])
        else:
            scores = self._linear(estimator.decision_function)
        if isinstance(estimator, ProportionalOdds):
            at_most = [
                "0",
                *(query.expit(f"{query.number(cut)} - {scores[0]}") for cut in estimator.cuts_),
                "1",
            ]
            return [f"{upper} - {lower}" for lower, upper in pairwise(at_most)]
        if n_classes == 2:
            return [query.expit(scores[0])]
        if isinstance(estimator, OneVsRestClassifier):
            return self._as_shares([query.expit(each) for each in scores])
        top = query.stage("largest", {"top": f"{query.dialect.greatest}({', '.join(scores)})"})["top"]
        return self._as_shares([query.exp(f"{each} - {top}") for each in scores])

    def _as_shares(self, sizes: Sequence[str]) -> list[str]:
        named = self.query.numbered_stage("odds", "odds", sizes)
        return [f"{each} / ({' + '.join(named)})" for each in named]

    def _risk(self, model: HazardModel) -> str:
        """As `HazardModel.risk` sums it, over those who are still free at each step."""
        query = self.query
        if model.booster is None:
            scores = self._linear(lambda x: np.column_stack(model.log_hazards(x)))
        else:
            sums = [query.number(0) if each is None else self._boosted(each)[0][0] for each in model.scorers_]
            scores = self._scores(sums)
        relative = query.numbered_stage("hazards", "hazard", map(query.exp, scores))

        def weighted(sizes: Floats) -> str:
            return " + ".join(f"{query.number(n)} * {each}" for n, each in zip(sizes, relative, strict=True))

        steps = np.column_stack(model.steps(model.horizon))
        if len(relative) == 1:
            return f"1 - {query.exp(f'-({weighted(steps.sum(axis=0))})')}"
        terms = [
            f"{query.exp(f'-({weighted(before)})')} * (1 - {query.exp(f'-({weighted(step)})')}) * "
            f"({query.number(step[0])} * {relative[0]} / ({weighted(step)}))"
            for before, step in zip(steps.cumsum(axis=0) - steps, steps, strict=True)
            if step[0] > 0
        ]
        return total(terms or [query.number(0)])


def _undone(query: Query, way_back: Any, value: str) -> str:
    """The inverse of a transformer of the outcome."""
    if isinstance(way_back, Pipeline):
        for _, step in reversed(way_back.steps):
            value = _undone(query, step, value)
        return value
    inverse = getattr(way_back, "inverse_func", None)
    if inverse is np.exp:
        return query.exp(value)
    if isinstance(inverse, partial) and inverse.func is np.maximum:
        return f"{query.dialect.greatest}({query.number(inverse.args[0])}, {value})"
    # All the others change only the units. A long step keeps the slope exact beside a far origin.
    origin = way_back.inverse_transform(np.zeros((1, 1))).item()
    scale = (way_back.inverse_transform(np.full((1, 1), 2.0**60)).item() - origin) / 2.0**60
    scaled = value if scale == 1 else f"{query.number(scale)} * ({value})"
    return f"{query.number(origin)} + {scaled}" if origin else scaled
