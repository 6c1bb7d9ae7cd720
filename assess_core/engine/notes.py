"""What a model met in the data that its figures do not show."""

import numpy as np

from assess_core.arrays import Indices
from assess_core.data.columns import CategoricalColumn, Column
from assess_core.engine.fitter import Fitter
from assess_core.models.candidates import Model
from assess_core.models.fitting import takes_weights
from assess_core.wording import quoted


def fit_notes(fitter: Fitter, model: Model, apparent: np.ndarray, n_train: int) -> tuple[str, ...]:
    """Each note is a sentence that does not name the model, so that models can share it."""
    problem, notes = fitter.problem, []
    predictors = problem.predictors_of(model)
    if problem.target.weights is not None and not takes_weights(model):
        notes.append("It takes no weights, so it is fitted to a resample that allows for censoring.")
    elif problem.weights is not None and not takes_weights(model):
        notes.append("Case weights cannot enter this fit; they are used only to judge it.")
    if (asked := model.settings.get("n_neighbors", 0)) >= n_train:
        notes.append(
            f"{asked:,} neighbours were asked for, but a fit has only about {n_train:,} rows. It averages "
            "them all, so every row gets the same prediction."
        )
    if model.takes_raw_columns:
        return tuple(notes)
    if predictors.large:
        notes.append(
            f"In {quoted(predictors.large)}, the rarer categories enter by their effect on the outcome, "
            "which is learnt in each training part."
        )
    if predictors.worded:
        notes.append(
            f"The words of {quoted(column.name for column in predictors.worded)} enter as a score, whose "
            "weights are learnt in each training part."
        )
    if not model.traits.is_plain_linear or model.select or model.reshaping:
        return tuple(notes)
    constant = [
        column.name
        for column in predictors.columns
        if (len(column.levels) == 1 if isinstance(column, CategoricalColumn) else np.ptp(column.values) == 0)
    ]
    if constant:
        notes.append(f"{quoted(constant)}: constant, and so ignored.")
    if model.traits.uses_spread_within_classes and (
        restating := _restating(predictors.columns, problem.target.codes)
    ):
        notes.append(
            f"{quoted(restating)}: gives the class away, with no spread inside a class. LDA cannot use such "
            "a column, so its figures understate what the column shows. Check it for a leak."
        )
    width = predictors.width - len(predictors.categorical)
    if width >= n_train - 1:
        notes.append(
            f"The {width:,} encoded columns ({quoted(model.columns or (), most=3)}) can fit {n_train:,} "
            "training rows exactly, so the fit is not unique. Ridge or lasso suits such a table."
        )
        return tuple(notes)
    # Collinearity is a matter of the columns, so any model with a fast fit on them can tell.
    sibling = Model(problem.target.estimator(classifier="lda", regressor="linear"), columns=model.columns)
    if problem.is_fast(sibling) and (collinear := fitter.fast_fits(sibling).collinear()):
        notes.append(
            f"{quoted(collinear)}: exactly collinear. The predictions stand; coefficients are not unique."
        )
    can_separate = model.traits.has_likelihood and problem.target.link.is_bounded
    if problem.is_fast(model):
        if can_separate and (separating := fitter.fast_fits(model).separating()):
            notes.append(
                f"{quoted(separating)}: some values, or being missing, go with only one class (separation), "
                "so such rows get probabilities of almost 0 or 1. Ridge avoids this."
            )
    elif can_separate and problem.target.is_all_but_certain(apparent, 1e-10).any():
        notes.append(
            f"Together, {quoted(model.columns or (), most=3)} separate some rows from "
            f"{problem.target.what_is_ruled_out} entirely, so the model all but rules it out for those. "
            "Ridge avoids this."
        )
    return tuple(notes)


def _restating(columns: tuple[Column, ...], codes: Indices) -> list[str]:
    """The columns with a number, a gap marker or a category that varies only between the classes."""
    one_of_each = np.array([np.argmax(codes == code) for code in range(codes.max() + 1)])

    def restates(column: Column, rows: slice) -> bool:
        values, typical = column.values[rows], column.values[one_of_each]
        if isinstance(column, CategoricalColumn):
            encoded = [(values == level, typical == level) for level in np.unique(typical)]
        else:
            encoded = [(values, typical), (np.isnan(values), np.isnan(typical))]
        return any((each != each[0]).any() and (found == each[codes[rows]]).all() for found, each in encoded)

    # The first rows clear nearly every column at no cost.
    return [
        column.name for column in columns if restates(column, slice(100)) and restates(column, slice(None))
    ]
