"""The one list of analyses, which pages, the report, the workbook, the JSON and notebooks all read."""

from importlib import import_module

from assess_core.analyses.blocks import Recipe, Study
from assess_core.errors import InputError
from assess_core.wording import unknown

ANALYSES = {
    "overview": "record.overview",
    "comparison": "comparison.words",
    "champion": "comparison.champion_words",
    "scorecard": "comparison.metric_table",
    "follow_up": "follow_up.words",
    "horizons": "follow_up.words",
    "curves": "comparison.side_by_side",
    "differences": "comparison.words",
    "selection": "comparison.words",
    "errors": "comparison.words",
    "paired_tests": "comparison.significance",
    "permutation_test": "comparison.significance",
    "classes": "threshold.words",
    "threshold": "threshold.words",
    "cut_offs": "comparison.side_by_side",
    "costs": "threshold.words",
    "lift": "lift.words",
    "double_lift": "lift.words",
    "tolerance": "ranges.words",
    "prediction_intervals": "ranges.words",
    "gains": "threshold.ranking_words",
    "precision_recall": "threshold.ranking_words",
    "calibration": "calibration.words",
    "segments": "subgroups.words",
    "likelihood_ratios": "threshold.likelihood_ratios",
    "cohort": "cohort.words",
    "recalibration": "calibration.words",
    "drift": "cohort.words",
    "by_group": "subgroups.centres_words",
    "over_time": "cohort.decay_words",
    "sample_size": "complexity.sample_size",
    "stability": "complexity.stability_words",
    "added_value": "explanation.added_value",
    "final_model": "explanation.model_words",
    "coefficients": "explanation.model_words",
    "points": "points.words",
    "proportional_hazards": "follow_up.words",
    "importance": "explanation.words",
    "effects": "explanation.words",
    "case": "explanation.case",
    "weak_segments": "subgroups.words",
    "gaps": "subgroups.words",
    "complexity": "complexity.words",
    "bias_variance": "complexity.words",
    "learning_curve": "complexity.words",
    "vc_dimension": "complexity.words",
    "data": "record.words",
    "checks": "record.words",
    "methods": "record.words",
    "tripod": "record.tripod",
}
"""In reading order, each with the module that holds the function of that name."""


ALWAYS_REPORTED = "overview"


def applicable(study: Study) -> list[str]:
    asked = study.given.extra_analyses
    wanted = (name for name in ANALYSES if name in asked or not recipe_for(name).on_request)
    return [name for name in wanted if not recipe_for(name).obstacle(study)]


def recipe_for(name: str) -> Recipe:
    if name not in ANALYSES:
        raise InputError(unknown("analysis", name, ANALYSES))
    recipe: Recipe = getattr(import_module(f"{__name__}.{ANALYSES[name]}"), name)
    return recipe
