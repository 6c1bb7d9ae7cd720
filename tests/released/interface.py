"""Describes what a checkout promises, as JSON. Run in the checkout of a release to record that release."""

import argparse
import contextlib
import inspect
import io
import json
import re
from importlib import import_module
from pathlib import Path
from unittest import mock

import assess_core as ac
from assess_app.command import main
from assess_app.shell import PAGES

EXAMPLES = Path(ac.__file__).parent / "examples"
# For each kind of result, the members that the docs give.
MEMBERS = {
    "table": "frame notes",
    "data": "outcome kind classes positive predictors n_rows set_aside_rows set_aside_columns notes frame",
    "finding": "severity code columns rows message",
    "result": "summary differences per_split verdict after_selection permutation_test mcnemar f_test "
    "held_out_predictions checks notes failures tuning add names data",
    "verdict": "best recommended text standings not_shown_to_differ beats_baseline",
    "after_selection": "model estimate lower upper times_chosen",
    "permutation_test": "p_value observed shuffled text",
    "study": "result decisions source libraries",
    "curve": "summary choice choices model predictors bias_variance srm measure_vc_dimensions "
    "information_criteria",
    "choice": "best recommended text",
    "bias_variance": "table n_train",
    "srm": "table choice vacuous h_kind text",
    "learning_curve": "summary text",
    "dimension": "h lower upper table text",
}


def describe():
    results = _results()
    return {
        "names": {name: _shape(getattr(ac, name)) for name in ac.__all__},
        "members": {
            f"{kind}.{name}": _shape(getattr(results[kind], name))
            for kind, names in MEMBERS.items()
            for name in names.split()
        },
        "columns": {name: list(map(str, table.columns)) for name, table in _tables(results).items()},
        "flags": {command: _flags(command) for command in ("", "run", "score")},
        "json": _json_keys(),
        "pages": [stem for group in PAGES.values() for stem in group],
        "lessons": {stem: _ideas(stem) for stem in PAGES["Learn"]},
    }


def _results():
    table = ac.read_table(EXAMPLES / "heart.csv")
    data = ac.Dataset(table.frame[["age", "sex", "cholesterol", "disease"]].assign(same=1), "disease")
    result, file = ac.assess(data, ["lda", "logistic"], ac.Holdout()), io.BytesIO()
    ac.save_study(result, file, source="heart")
    curve = ac.complexity_curve(data, "variables", ac.Holdout())
    return {
        "table": table,
        "data": data,
        "finding": ac.check(data)[0],
        "result": result,
        "verdict": result.verdict(),
        "after_selection": result.after_selection(),
        "permutation_test": result.permutation_test(n_permutations=2),
        "study": ac.load_study(file),
        "curve": curve,
        "choice": curve.choice(),
        "bias_variance": curve.bias_variance(),
        "srm": curve.srm(),
        "learning_curve": ac.learning_curve(data, "lda", ac.Holdout()),
        "dimension": ac.measure_vc_dimension(data, "lda", n_trials=2),
    }


def _tables(results):
    result, curve = results["result"], results["curve"]
    return {
        **{name: getattr(result, name)() for name in ("summary", "differences", "per_split", "mcnemar")},
        "held_out_predictions": result.held_out_predictions("lda"),
        "failures": result.failures,
        **{
            f"curve.{name}": getattr(curve, name)() for name in ("summary", "choices", "information_criteria")
        },
        **{name: results[name].table for name in ("bias_variance", "srm", "dimension")},
        "learning_curve": results["learning_curve"].summary(),
    }


def _shape(thing):
    """A callable's parameters, each as name, kind and default; else the sort of value."""
    if isinstance(thing, type) and issubclass(thing, Exception):
        return [base.__name__ for base in thing.__mro__]
    if not callable(thing):
        plain = (bool, int, float, str, list, tuple, dict)
        return next((kind.__name__ for kind in plain if isinstance(thing, kind)), type(thing).__name__)
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in inspect.signature(thing).parameters.values()
    ]


def _flags(command):
    """Each flag with its number of values and its choices."""
    with mock.patch.object(argparse.ArgumentParser, "print_help", autospec=True) as shown:
        with contextlib.suppress(SystemExit):
            main([*command.split(), "--help"])
        actions = shown.call_args.args[0]._actions
    return {
        flag: {"nargs": action.nargs, "choices": list(action.choices or ())}
        for action in actions
        for flag in action.option_strings or [action.dest]
    }


def _json_keys():
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        main(["run", str(EXAMPLES / "heart.csv"), "--models", "lda,knn,tree", "--scheme", "holdout", "--json",
              "--param", "knn.weights=nonsense", "--permutations", "2"])  # fmt: skip
    return sorted(set(_paths(json.loads(printed.getvalue()))))


def _paths(value, path=""):
    yield path
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _paths(item, f"{path}.{key}")
    elif isinstance(value, list):
        for item in value:
            yield from _paths(item, f"{path}[]")


def _ideas(stem):
    """Each idea's link with its defaults, and the values that a link may give each control."""
    ideas = {}
    for slug, idea in import_module(f"assess_app.learn.{stem}").LESSON.ideas.items():
        settings = idea.read({})
        ideas[slug] = {"defaults": idea.query(settings)} | {
            name: [str(option) for option in _options(control, settings)]
            for name, control in idea.controls.items()
        }
    return ideas


def _options(control, settings):
    if hasattr(control, "allowed"):
        return control.allowed(settings)
    return getattr(control, "options", ())


if __name__ == "__main__":
    # A list of plain values takes one line.
    text = json.dumps(describe(), indent=1)
    print(re.sub(r"\[\s+([^\[\]{}]*?)\s+\]", lambda found: f"[{' '.join(found[1].split())}]", text))
