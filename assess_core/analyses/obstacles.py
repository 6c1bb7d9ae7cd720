"""The conditions that several analyses share. Each `needs_` gives the reason why it is not met, or None."""

from assess_core.analyses.blocks import Study
from assess_core.analyses.subject import ALL_FAILED, cut_off_obstacle, model_obstacle


def needs_a_figure(study: Study) -> str | None:
    return None if study.verdict.best else study.verdict.headline


def needs_a_model(study: Study) -> str | None:
    return model_obstacle(study.result)


def needs_a_cut_off(study: Study) -> str | None:
    return cut_off_obstacle(study.result)


def needs_a_refit(study: Study) -> str | None:
    return study.candidate.refit_obstacle if study.has_model else ALL_FAILED


def needs_predictors(study: Study) -> str | None:
    has_predictors = study.candidate.is_fitted and not study.candidate.traits.is_baseline
    return None if has_predictors else f"{study.model} is not fitted to any predictors, so it has no drivers."


def flags_rows(study: Study) -> bool:
    return study.makes_calls
