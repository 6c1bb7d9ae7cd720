"""Which model and which event an analysis is about, and their held-out sample."""

import numpy as np

from assess_core.assessment import Assessment
from assess_core.errors import InputError
from assess_core.inference.model_run import ModelRun
from assess_core.memory import remembered
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Prediction
from assess_core.study.decisions import Decisions
from assess_core.wording import unknown

ALL_FAILED = "Every model failed, so there is nothing to decide on. Run another model."


def usable_models(result: Assessment) -> list[str]:
    return [name for name, run in result.runs.items() if not run.failure]


def chosen_model(result: Assessment, name: str | None) -> str:
    """The model of that name; without one, the first that did not fail."""
    if name is None:
        if not (usable := usable_models(result)):
            raise InputError(ALL_FAILED)
        return usable[0]
    result.require(name)
    if failure := result.runs[name].failure:
        raise InputError(f"{name} {failure}. Choose another model.")
    return name


def cut_off_obstacle(result: Assessment) -> str | None:
    """Why no model of the run can have a cut-off, if none can."""
    return result.data.target.obstacle(Prediction.CLASSES, "A cut-off") or model_obstacle(result)


def model_obstacle(result: Assessment) -> str | None:
    """Why no model of the run can be looked into, if none can."""
    if not usable_models(result):
        return ALL_FAILED
    if len(tested_classes(result)) == 1:
        return "The test rows hold only one class, so no cut-off can be judged. Test on rows of both."
    return None


@remembered(1)
def tested_classes(result: Assessment) -> list[str]:
    tested = result.data.target.take(result.plan.splits.test.distinct)
    return [label for label, count in zip(tested.classes, tested.counts, strict=False) if count]


def tested_events(result: Assessment) -> list[str]:
    """Of three or more classes, those that can be flagged and judged, from the default."""
    return [label for label in result.data.target.possible_events if label in tested_classes(result)]


def events_in_order(result: Assessment) -> list[str]:
    return [label for label in result.data.classes if label in result.data.target.possible_events]


def chosen_event(result: Assessment, label: str | None) -> str | None:
    """Of three or more classes, the one named, or else the default among those that were tested."""
    if not result.data.target.possible_events:
        return None
    if label not in (None, *result.data.classes):
        raise InputError(unknown("class", label, result.data.classes))
    if label not in (None, *tested_classes(result)):
        raise InputError(f"No test row is '{label}', so its cut-off cannot be judged. Choose another class.")
    if label not in (None, *tested_events(result)):
        raise InputError(f"Every row is '{label}' or above, so that is no event. Choose a higher grade.")
    return label or next(iter(tested_events(result)), result.data.target.possible_events[0])


def chosen_sample(result: Assessment, decisions: Decisions) -> Sample:
    """With one prediction an entry, which rises with the event."""
    model = chosen_model(result, decisions.model or result.verdict().recommended)
    event = chosen_event(result, decisions.event)
    return _of_the_event(result.runs[model], 1 if event is None else result.data.classes.index(event))


@remembered(4)
def _of_the_event(run: ModelRun, event: int) -> Sample:
    sample = run.held_out.as_event(event)
    apparent = run.apparent.outcome.risks(run.apparent.rates, event)
    if sample.sign < 0 and sample.is_probability:
        # Negating is exact, as 1 - p is not, so a threshold returns to the user's scale unharmed.
        given = run.plan.data.column(*run.candidate.columns or ()).values
        return sample.predicting(-np.asarray(given, float)[sample.rows], form="score")
    if np.ptp(apparent) == 0:
        # A constant fitted without a row leans away from that row's class, and would rank worse than chance.
        return sample.at_one_rate(apparent[0])
    return sample


def probability_obstacle(sample: Sample) -> str | None:
    """Why the predictions cannot be taken at their word, to follow the model's name."""
    if sample.has_a_scale:
        return None
    if sample.sign < 0:
        return "falls as the event grows likelier, so its values are not probabilities of the event"
    return f"gives {sample.form}s, not probabilities"
