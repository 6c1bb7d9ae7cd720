"""A short Python script that reproduces a result through the public API. Users' text enters only by repr."""

import math
import re
from collections.abc import Mapping
from dataclasses import asdict
from pathlib import PurePath
from typing import Any

import numpy as np

from assess_core.analyses.blocks import Study
from assess_core.cells import as_label
from assess_core.data.arguments import COLUMN_ROLES
from assess_core.data.mends import as_arguments
from assess_core.files import stem_of
from assess_core.models.candidates import Candidate, Score
from assess_core.models.predicted import Predicted
from assess_core.models.resolving import usual_columns
from assess_core.models.stand_ins import holds_unstorable
from assess_core.parameters import parameters_of
from assess_core.reading import ReadOptions
from assess_core.resampling import SCHEMES, AllRows, OwnFolds
from assess_core.study.files import EXTENSION
from assess_core.study.files.values import read_parameters, write_parameters

_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")


def file_stem(study: Study) -> str:
    """What the names of a result's files start with."""
    name = study.source.name if study.source else ""
    name = stem_of(name.replace("\\", "/").rpartition("/")[2])
    return re.sub(r"\W+", "_", name).strip("_").lower()[:60] or "study"


def script_input(study: Study) -> str:
    """The file that the script reads: the table itself where that is enough, or else the study."""
    source = study.source
    if source and source.options and study.result.data.first_test_row is None and _can_refit(study):
        return source.name
    return f"{file_stem(study)}.{EXTENSION}"


def script(study: Study) -> str:
    versions = ", ".join(f"{name} {version}" for name, version in study.libraries.items())
    judging, options = study.judging.arguments, study.judging.options
    with_level = options | {name: judging[name] for name in ("level",) if name in judging}
    lines = [
        "# Reproduces an assessment. Run it in the folder that holds the file named below.",
        f"# Made with {re.sub(r'[^A-Za-z0-9 .,+-]', '', versions)}.",
        "import assess_core as ac",
        "",
        *(_refitting(study) if _can_refit(study) else _reopening(study)),
        "",
        f"print(result.verdict({_arguments(judging)}))",
        f"print(result.summary({_arguments(with_level)}).to_string())",
        f"print(result.differences({_arguments(with_level)}).to_string())",
        f"expected = result.after_selection({_arguments(judging)})",
        "print(expected.model, expected.estimate, expected.lower, expected.upper)",
    ]
    return "\n".join(lines) + "\n"


def usage(study: Study) -> str:
    """How to use the downloaded pipeline, with nothing but pandas and scikit-learn."""
    data = study.data
    lines = [
        "import pickle, pandas as pd",
        "",
        f"with open({f'{file_stem(study)}_model.pkl'!r}, 'rb') as file:",
        "    model = pickle.load(file)  # Use the version of scikit-learn that the report names.",
        "# Leave the cells as they are written. The model reads and cleans them as the study did.",
        f"frame = {_reading(study)}",
    ]
    lines += data.target.usage(study.sample.form)
    if study.choices.event is not None and study.makes_calls:
        events = [data.classes[at] for at in data.target.flagged_with(study.sample.event)]
        lines.append(f"flagged = predicted[{events!r}].sum(axis=1) >= {_code(study.decision.threshold)}")
    return "\n".join(lines) + "\n"


def _reading(study: Study) -> str:
    """The call with which pandas gives the cells of a file that is saved as the study's was."""
    read = (study.source and study.source.options) or ReadOptions()
    ending = PurePath(study.source.name).suffix.lower() if study.source and not read.separator else ""
    if ending == ".parquet":
        return "pd.read_parquet('new.parquet')"
    options: dict[str, Any] = {"keep_default_na": False, "na_values": [""]}
    if read.header_row == 0:
        options |= {"header": None, "names": list(study.data.unmended)}
    elif read.header_row and read.header_row > 1:
        options["skiprows"] = read.header_row - 1
    if ending in _WORKBOOKS:
        options |= _given({"sheet_name": read.sheet, "engine": "calamine"})
        return f"pd.read_excel({_arguments(options, f'new{ending}')}, dtype=object)"
    of_text = {
        "sep": None if read.separator == "," else read.separator,
        "encoding": None if read.encoding == "utf-8" else read.encoding,
        "skipinitialspace": bool(read.separator) or None,
        "skip_blank_lines": False,  # A scored file keeps them too, so the rows stay in step.
        "index_col": False,  # Or a separator at the end of each line would shift the columns.
    }
    return f"pd.read_csv({_arguments(options | _given(of_text), 'new.csv')}, dtype=str)"


def _can_refit(study: Study) -> bool:
    plan = study.result.plan
    given = type(plan.scheme) not in SCHEMES.values() or plan.scheme.is_given
    return not given and all(
        model.type and not holds_unstorable(_plain({"params": model.params, "tune": model.tune}))
        for model in plan.models
    )


def _reopening(study: Study) -> list[str]:
    return [
        "# The run had splits or estimators that a script cannot spell out, so its predictions are reopened.",
        f"result = ac.load_study({script_input(study)!r}).result",
    ]


def _refitting(study: Study) -> list[str]:
    plan, source, file = study.result.plan, study.source, script_input(study)
    data = plan.data
    if source and source.options and file == source.name:
        reading = f"ac.read_table({_arguments(_given(asdict(source.options)), file)}).frame"
    else:
        reading = f"ac.load_study({file!r}).result.data.{'unmended' if data.roles.mends else 'frame'}"
    frames = "frame"
    if data.first_test_row is not None:
        frames = f"frame[:{data.first_test_row}], test=frame[{data.first_test_row}:]"
    every = usual_columns(data, plan.given_columns, is_forward=plan.is_forward)
    settings = {name: getattr(plan.scheme, name) for name in parameters_of(plan.scheme)}
    scheme = f"ac.{type(plan.scheme).__name__}({_arguments(settings)}), "
    scheme = "" if isinstance(plan.scheme, AllRows | OwnFolds) else scheme
    return [
        f"frame = {reading}",
        f"data = ac.Dataset({frames}, {_arguments(_dataset_arguments(study))})",
        "models = [",
        *(f"    {_candidate(item, every)}," for item in plan.candidates),
        "]",
        f"result = ac.assess(data, models, {scheme}seed={plan.seed})",
    ]


def _dataset_arguments(study: Study) -> dict[str, Any]:
    data, roles = study.data, study.data.asked
    positive, censored = (
        None if each is None else as_label(each) for each in (roles.positive, roles.censored)
    )
    # A study may have been run before some fix came to be applied by default.
    unapplied = (each.code for each in study.result.findings if each.done and each.severity != "info")
    arguments = {
        "outcome": data.outcome,
        "positive": data.positive or positive,
        **{name: getattr(roles, name) for name in ("exclude", "keep", "kind", "order", *COLUMN_ROLES)},
        **as_arguments(roles.mends),
        "censored": censored,
        "as_is": tuple(dict.fromkeys([*roles.as_is, *unapplied])),
    }
    return {name: value for name, value in arguments.items() if value}


def _candidate(item: Candidate, every: tuple[str, ...]) -> str:
    if isinstance(item, Predicted):
        own = {"name": item.name, "labels": item.labels, "fold": item.fold}
        return f"ac.Predicted({_arguments(own, item.source)})"
    if isinstance(item, Score):
        options = {
            "name": None if item.name == item.column else item.name,
            "higher_is_positive": None if item.higher_is_positive else False,
            "is_probability": item.is_probability or None,
        }
        return f"ac.Score({_arguments(_given(options), item.column)})"
    settings = {
        "name": None if item.name == item.key else item.name,
        "columns": None if item.columns == every or item.traits.is_baseline else item.columns,
        "params": item.params or None,
        "tune": item.tune or None,
        "select": item.select,
        "preprocess": item.preprocess,
        "log_outcome": item.log_outcome or None,
    }
    return f"ac.Model({_arguments(_plain(_given(settings)), item.key)})"


def _given(options: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _plain(values: Mapping[str, Any]) -> dict[str, Any]:
    return read_parameters(write_parameters(values))


def _arguments(named: Mapping[str, Any], *first: Any) -> str:
    return ", ".join([*map(_code, first), *(f"{name}={_code(value)}" for name, value in named.items())])


def _code(value: Any) -> str:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{_code(key)}: {_code(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_code, value))}]"
    return f"float('{value}')" if isinstance(value, float) and not math.isfinite(value) else repr(value)
