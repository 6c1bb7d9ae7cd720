"""The model that is handed over: the study's preparation, its fitted steps and its rule for calls."""

import copy

from assess_core.analyses.blocks import Study
from assess_core.data.text import FEWEST_ROWS_WITH_A_WORD
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.preparation.pipeline import CutOff, FinalPipeline, LeastCost, as_step
from assess_core.preparation.steps import Preparation
from assess_core.wording import quoted


def data_in_the_model(study: Study) -> str:
    """What whoever gets the file can learn of the table."""
    labels, care = "the label of every category", "share it only as you would the data"
    candidate, data = study.candidate, study.data
    if candidate.traits.is_naive:
        return f"The model holds the outcomes of each time and series: {care}."
    if isinstance(candidate, Model) and (worded := candidate.worded_columns(data)):
        labels += f", and the words of {quoted(worded)} that occur in {FEWEST_ROWS_WITH_A_WORD} rows or more"
    # A model is quadratic because it sets a row against the training rows, which it must therefore keep.
    if candidate.traits.is_quadratic:
        return f"The model holds training rows with their outcomes, and {labels}: {care}."
    return f"The model holds {labels}."


def handed_over(study: Study) -> FinalPipeline:
    final = study.final
    if final.pipeline is None:
        raise InputError(f"{study.model} is an existing score, so there is no model to hand over.")
    read = final.preparation()
    pipeline = FinalPipeline([("read", as_step(read)), *copy.deepcopy(final.pipeline.steps)])
    if exposure := tuple(each for each in read.recipes if each.name == study.data.roles.exposure):
        pipeline.exposure_ = Preparation(read.model, (exposure[0].name,), exposure)
    # The estimator knows the classes only by number.
    pipeline.class_names_ = list(study.data.classes)
    if study.given.costs and study.class_decision.has_costs:
        pipeline.rule_ = LeastCost(study.class_decision.costs)
    elif study.makes_calls:
        events = study.data.target.flagged_with(study.sample.event)
        pipeline.rule_ = CutOff(tuple(events), float(study.decision.threshold))
    return pipeline
