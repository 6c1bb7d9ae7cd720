"""A workspace as a study file, and a study file as a workspace."""

from collections.abc import Mapping
from typing import IO, Any

from assess_app.workspace import Source, Workspace
from assess_core.assessment import Assessment
from assess_core.decisions import Decisions
from assess_core.decisions.scored import usable_models
from assess_core.deliver import provenance
from assess_core.deliver.study import load_study
from assess_core.deliver.summary import JUDGING, Summary, judging_in

_ORIGIN = "deliver.origin"


def open_study(workspace: Workspace, file: IO[bytes]) -> None:
    """Take up a saved study. Raises InputError, and changes nothing, if it cannot be opened."""
    study = load_study(file)
    result = study.result
    judging = judging_in(result, study.decisions)
    Decisions.from_mapping(study.decisions)  # Refuses a choice that the pages could not show.
    name = study.source.name if study.source else getattr(file, "name", "Study")
    frame = result.data.frame.iloc[: result.data.first_test_row]
    decisions = {key: value for key, value in study.decisions.items() if key != JUDGING}
    workspace.use_study(Source(name, frame), result, decisions)
    workspace.judging, workspace.outputs[_ORIGIN] = judging, study.source
    workspace.choices |= _compare_choices(result, judging)


def summary_of(workspace: Workspace, result: Assessment) -> Summary:
    """The result with Compare's judging and Decide's choices, as a study would hold them."""
    decisions = dict(workspace.decisions)
    if decisions.get("model") not in usable_models(result):
        decisions.pop("model", None)
    return Summary.of(result, decisions, source=_origin(workspace, result), **workspace.judging)


def _origin(workspace: Workspace, result: Assessment) -> provenance.Source | None:
    """The name of the result's table, and how its file was read."""
    source = workspace.result_source
    if source is None:
        return None
    if source.table is not None:
        return provenance.Source(source.name, source.table.options)
    stored = workspace.outputs.get(_ORIGIN) if source is workspace.source else None
    return stored or provenance.source_of(result) or provenance.Source(source.name)


def _compare_choices(result: Assessment, judging: Mapping[str, Any]) -> dict[str, Any]:
    """Compare's widgets start from the study's settings."""
    names = {"negligible": f"negligible.{judging.get('metric') or result.default_metric}"}
    return {f"compare.{names.get(name, name)}": value for name, value in judging.items()}
