"""A final tree written out as one rule for each leaf, in the table's own units."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.models.candidates import Model
from assess_core.models.fitting import in_outcome_units, innermost
from assess_core.preparation.terms import MISSING, Term, terms_of
from assess_core.study.final_model import FinalModel
from assess_core.wording import quoted

NOTE = (
    "The figures describe the rows that the tree was fitted to, so they are more extreme than new rows will "
    "be. Shares and means follow any weights of rows or classes. A missing number counts as its column's "
    "mean."
)


def leaves(final: FinalModel) -> pd.DataFrame | None:
    """As text; None for any other model."""
    model, pipeline = final.candidate, final.pipeline
    if (
        not isinstance(model, Model)
        or not model.traits.has_rules
        or model.takes_raw_columns
        or pipeline is None
    ):
        return None
    terms, tree = terms_of(pipeline["prepare"]), innermost(pipeline).tree_
    if "select" in pipeline.named_steps:
        terms = [terms[place] for place in pipeline["select"].get_support(indices=True)]
    data = final.result.data
    rows = [
        {
            "Rule": " and ".join(_condition(data, terms[at], *cut) for at, *cut in path) or "Every row",
            "Rows": f"{tree.n_node_samples[leaf]:,}",
            **data.target.leaf_words(in_outcome_units(pipeline, tree.value[leaf, 0])),
        }
        for leaf, path in _paths(tree, 0, [])
    ]
    return pd.DataFrame(rows)


def _paths(tree: Any, node: int, path: list[Any]) -> Iterator[tuple[int, list[Any]]]:
    """Each leaf with its steps: an encoded column, whether the rows lie above the cut, and the cut."""
    if tree.children_left[node] < 0:
        yield node, path
        return
    for is_above, child in ((False, tree.children_left[node]), (True, tree.children_right[node])):
        side = (tree.feature[node], is_above)
        # A later cut on the same side of a column is the tighter one.
        earlier = [step for step in path if step[:2] != side]
        yield from _paths(tree, child, [*earlier, (*side, tree.threshold[node])])


def _condition(data: Dataset, term: Term, is_above: bool, cut: float) -> str:
    if term.words is not None:
        return f"{term.column} scores {'>' if is_above else '≤'} {cut:.3g} {term.level}"
    if term.effects is not None:
        # The side of the cut that a new level does not take is the one that can be listed.
        apart = [level for level, effect in term.effects.items() if (effect > cut) == (cut >= 0)]
        return f"{term.column} is {'one' if is_above == (cut >= 0) else 'none'} of {quoted(apart, most=3)}"
    if term.level is not None:
        level = "missing" if term.level == MISSING else f"'{term.level}'"
        return f"{term.column} is {'' if is_above else 'not '}{level}"
    column, cut = data.frame[term.column], term.mean + term.scale * cut
    if pd.api.types.is_bool_dtype(column):
        return f"{term.column} is {is_above}"
    values = np.asarray(data.column(term.column).values, float)
    if pd.api.types.is_datetime64_any_dtype(column):
        when = pd.Timestamp(cut, unit="D", tz=column.dt.tz)
        shown = f"{when:%Y-%m-%d %H:%M:%S}" if np.nanmax(values % 1) else f"{when:%Y-%m-%d}"
    else:
        shown = _parting(values, cut)
    return f"{term.column} {'>' if is_above else '≤'} {shown}"


def _parting(values: Floats, cut: float) -> str:
    """The cut, with enough digits to leave every value on its own side."""
    written = (np.format_float_positional(cut, digits, fractional=False, trim="-") for digits in range(6, 18))
    return next(text for text in written if ((values <= float(text)) == (values <= cut)).all())
