"""Roughly how long a sweep and the further work on it take, in seconds."""

from dataclasses import replace

from assess_core.analyses.complexity.learning import SHARES
from assess_core.analyses.complexity.vc_dimension import FAMILY_TRIALS, fit_count, trial_seconds
from assess_core.engine.cost import run_seconds
from assess_core.engine.executors import available_cores
from assess_core.engine.plan import Plan
from assess_core.engine.problem import Problem
from assess_core.models.candidates import Model

_HALF_FITS = 20
_TYPICAL_HALF = 250


def sweep_seconds(plan: Plan) -> float:
    problem = Problem.of(plan.data, plan.models, plan.seed)
    return sum(run_seconds(problem, model, plan.splits.outline) for model in plan.models) / available_cores()


def learning_seconds(plan: Plan, model: Model) -> float:
    return sweep_seconds(replace(plan, candidates=(model,))) * (1 + sum(SHARES))


def bias_variance_seconds(plan: Plan) -> float:
    return sweep_seconds(plan) * 0.7 * _HALF_FITS / (len(plan.splits) + 1)


def measuring_seconds(plan: Plan) -> float:
    problem = Problem.of(plan.data, plan.models, plan.seed)
    half = min(_TYPICAL_HALF, plan.data.n_rows // 4)
    return (
        fit_count(FAMILY_TRIALS)
        * sum(trial_seconds(problem, model, half) for model in plan.models)
        / available_cores()
    )
