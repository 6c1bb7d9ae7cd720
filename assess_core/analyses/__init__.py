"""The one list of analyses, which pages, the report, the workbook, the JSON and notebooks all read."""

from importlib import import_module

from assess_core.analyses.blocks import Recipe
from assess_core.deliver.summary import Summary
from assess_core.errors import InputError
from assess_core.wording import unknown

ANALYSES = {
    "overview": "overview",
    "comparison": "comparison",
    "champion": "champion",
    "scorecard": "several",
    "curves": "several",
    "differences": "comparison",
    "selection": "comparison",
    "errors": "comparison",
    "paired_tests": "significance",
    "permutation_test": "significance",
    "classes": "cut_off",
    "threshold": "cut_off",
    "cut_offs": "several",
    "costs": "cut_off",
    "tolerance": "numbers",
    "prediction_intervals": "numbers",
    "gains": "quality",
    "precision_recall": "quality",
    "calibration": "quality",
    "segments": "quality",
    "likelihood_ratios": "markers",
    "cohort": "cohorts",
    "recalibration": "cohorts",
    "drift": "cohorts",
    "by_group": "centres",
    "over_time": "periods",
    "sample_size": "enough",
    "stability": "enough",
    "added_value": "markers",
    "final_model": "model",
    "coefficients": "model",
    "importance": "drivers",
    "effects": "drivers",
    "case": "drivers",
    "weak_segments": "failings",
    "gaps": "failings",
    "complexity": "sweeps",
    "bias_variance": "sweeps",
    "learning_curve": "sweeps",
    "vc_dimension": "sweeps",
    "data": "record",
    "checks": "record",
    "methods": "record",
    "tripod": "tripod",
}
"""In reading order, each with the module that holds the function of that name."""


ALWAYS_REPORTED = "overview"


def applicable(study: Summary) -> list[str]:
    asked = study.given.extra_analyses
    wanted = (name for name in ANALYSES if name in asked or not recipe_for(name).on_request)
    return [name for name in wanted if not recipe_for(name).obstacle(study)]


def reportable(study: Summary) -> list[str]:
    return [name for name in applicable(study) if recipe_for(name).reported_if(study)]


def in_the_report(study: Summary) -> list[str]:
    return [name for name in reportable(study) if name == ALWAYS_REPORTED or name not in study.given.omit]


def recipe_for(name: str) -> Recipe:
    if name not in ANALYSES:
        raise InputError(unknown("analysis", name, ANALYSES))
    recipe: Recipe = getattr(import_module(f"{__name__}.{ANALYSES[name]}"), name)
    return recipe
