"""What could go wrong with the chosen model, from the gravest, in words that need no statistics."""

from collections.abc import Iterator
from contextlib import suppress

from assess_core.analyses.blocks import Study
from assess_core.analyses.calibration.faults import faults_text
from assess_core.analyses.calibration.recalibration import advised
from assess_core.analyses.cohort.decay import time_obstacle, timeline
from assess_core.analyses.cohort.labelled import NOT_NEW
from assess_core.analyses.cohort.side_by_side import against_expectation
from assess_core.analyses.cohort.trial import Trial, outcomes_obstacle, trial_obstacle, trial_of
from assess_core.analyses.complexity.sample_size import required_size
from assess_core.analyses.complexity.sample_size import sample_size as riley
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.subgroups.centres import centres, centres_obstacle
from assess_core.analyses.subgroups.weak_segments import weak_segments
from assess_core.analyses.subgroups.words import weak_segments as segments_search
from assess_core.errors import InputError
from assess_core.inference.cautions import runs_backwards
from assess_core.metrics.catalogue import METRICS
from assess_core.wording import figure_and_range, percent


def risks(study: Study) -> list[str]:
    """Besides the study's alarms."""
    said = [
        f"{name} runs backwards: a higher value means a lower risk."
        for name in runs_backwards(study.evidence)
    ]
    if needs_a_model(study):
        return [*said, *study.warnings]
    for source in (
        _in_the_cohort,
        _over_time,
        _in_its_calibration,
        _from_the_data,
        _in_its_figures,
        _in_other_places,
    ):
        with suppress(InputError):  # The analysis itself says why it could not be made.
            said += source(study)
    return said


def _in_the_cohort(study: Study) -> Iterator[str]:
    if study.cohort is None:
        return
    trial, place = trial_of(study), study.cohort.name
    yield from (
        finding.message
        for finding in trial.findings
        if finding.severity == "error" or finding.code in (NOT_NEW, "shared_groups")
    )
    if outcomes_obstacle(study):
        if trial.drifted_columns:
            yield (
                f"The {study.cases} in {place} differ from those it learnt from, so it may do worse on them."
            )
        return
    if against_expectation(trial).standing == "worse":
        yield (
            f"It did worse on {place} than on its own data. Expect that figure for {study.cases} like those."
        )
    if faults := faults_text(trial.external):
        yield f"On {place} its {faults}.{_remedy(study, trial)}"


def _remedy(study: Study, trial: Trial) -> str:
    if advised(trial) == "none":
        return ""
    if study.given.recalibrate == "none":
        return " Adjust (recalibrate) them before use there."
    return " Use the scored file's recalibrated ones there."


def _over_time(study: Study) -> Iterator[str]:
    if not time_obstacle(study) and (changes := timeline(study).changes):
        yield f"It ages: left unchanged, it did worse from {changes[0].since} on. Plan to check and refit it."


def _in_its_calibration(study: Study) -> Iterator[str]:
    if faults := faults_text(study.measures):
        yield f"Its {faults}: use them to rank {study.cases}, and not at face value."


def _from_the_data(study: Study) -> Iterator[str]:
    yield from study.warnings
    if not study.candidate.is_fitted:
        yield (
            "Its predictions were made elsewhere. If it had already seen these rows, every figure is "
            "too good."
        )
    elif not riley.obstacle(study) and (needed := required_size(study).n_rows) > study.n_fitted:
        yield (
            f"It learnt from {study.n_fitted:,} {study.cases}, where about {needed:,} are advised, so "
            "single predictions could change noticeably with other data."
        )


def _in_its_figures(study: Study) -> Iterator[str]:
    if not segments_search.obstacle(study):
        weak = weak_segments(study.sample, tuple(study.unasked_columns), study.level)
        for name, share in weak["share"][weak["confirmed"].astype(bool)].head(1).items():
            yield f"It does worse where {name}, which is {percent(share)} of {study.cases}."
    if study.has_a_default_cut_off:
        yield "The cut-off is only the default. If one kind of mistake costs more, choose it by costs."


def _in_other_places(study: Study) -> Iterator[str]:
    if not centres_obstacle(study) and len(pooled := centres(study).pooled.dropna()):
        span = figure_and_range(*pooled[["estimate", "new_lower", "new_upper"]].iloc[0])[1]
        name = METRICS[pooled.index[0]].noun + study.measures.about(pooled.index[0])
        yield f"In a new {study.data.roles.group}, the {name} could be anywhere from {span}."
    elif trial_obstacle(study) or (study.cohort and not trial_of(study).is_a_test):
        when = "place" if study.result.plan.splits.traits.is_ordered else "place or period"
        yield (
            f"It has not been tested in another {when}, where it may do worse. Check it as outcomes come in."
        )
