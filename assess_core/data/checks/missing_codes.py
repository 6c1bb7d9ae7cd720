"""Numbers that stand for a missing value, such as -200 or 999."""

import re
from collections.abc import Iterator

import numpy as np

from assess_core.arrays import Floats
from assess_core.cells import as_label
from assess_core.data.checks.finding import Finding, Fix, first_rows
from assess_core.data.columns import NumericColumn
from assess_core.data.dataset import Dataset
from assess_core.data.date_parts import dates_among
from assess_core.data.mends import Mend
from assess_core.outcomes import Prediction
from assess_core.wording import counted, listed, quoted

_NINES = re.compile(r"-?(9+[6-9](\.9+)?|9\.9+|8{2,}|7{2,}|6{3,}|9{2,}0)|-[7-9]|9|-32768|32767|65535")
_ROUND = re.compile(r"-\d0*")
_MOST_CODES = 3
_MOST_NAMED_SINGLY = 3


def missing_codes(data: Dataset) -> Iterator[Finding]:
    outcome = [data.outcome] if data.target.offers(Prediction.MEAN) else []
    skipped = {*data.roles.as_is, *dates_among(data.frame)}
    columns = [data.column(name) for name in (*outcome, *data.own_predictors) if name not in skipped]
    by_column = {
        column.name: codes
        for column in columns
        if isinstance(column, NumericColumn) and (codes := _codes(column.values))
    }
    # A zero that stands apart as often means none as it does unknown.
    zeros = {name: codes for name, codes in by_column.items() if not any(codes)}
    clear = {name: codes for name, codes in by_column.items() if any(codes)}
    for suspects in (clear, zeros):
        names = list(suspects)
        singly = names if len(names) <= _MOST_NAMED_SINGLY else [each for each in outcome if each in names]
        yield from (_about_one(data, name, suspects[name]) for name in singly)
        if rest := {name: suspects[name] for name in names[len(singly) :]}:
            codes = sorted({code for each in rest.values() for code in each})
            evidence = (
                f"In {quoted(rest)}, {listed(map(as_label, codes), most=4)} "
                f"{'lies' if len(codes) == 1 else 'lie'} apart from the other values, as a code for a "
                "missing value does."
            )
            yield _finding(evidence, rest)


def _about_one(data: Dataset, name: str, codes: list[float]) -> Finding:
    values = data.column(name).values.astype(float)
    is_code = np.isin(values, codes)
    real = values[~is_code & ~np.isnan(values)]
    evidence = (
        f"In '{name}', {listed(map(as_label, codes))} ({counted(int(is_code.sum()), 'row')}) looks like a "
        f"code for a missing value: the other values run from {real.min():.6g} to {real.max():.6g}."
    )
    return _finding(evidence, {name: codes}, first_rows(data.rows[is_code]))


def _finding(evidence: str, by_column: dict[str, list[float]], rows: tuple[int, ...] = ()) -> Finding:
    is_clear = any(map(any, by_column.values()))
    return Finding(
        "missing_code",
        "warning" if is_clear else "info",
        f"{evidence} Taken as a measurement, a code distorts the fit of most models.",
        tuple(by_column),
        rows,
        _fix(by_column),
        done=f"{evidence} It counts as missing." if is_clear else "",
    )


def _fix(by_column: dict[str, list[float]]) -> Fix:
    mends = tuple(
        Mend("missing", name, as_label(code)) for name, codes in by_column.items() for code in codes
    )
    return Fix(
        "Count it as missing" if len(mends) == 1 else "Count them as missing", tuple(by_column), mends=mends
    )


def _codes(values: Floats) -> list[float]:
    """The outermost values, at either end, that stand apart and are written or repeated as codes are."""
    distinct, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    suspects: list[float] = []
    for side in (1, -1):
        inward, sizes = distinct[::side], counts[::side]
        apart = (
            n for n in range(_MOST_CODES, 0, -1) if len(inward) >= n + 3 and _are_codes(inward, sizes, n)
        )
        if n := next(apart, 0):
            suspects += inward[:n].tolist()
            distinct, counts = inward[n:][::side], sizes[n:][::side]
    return sorted(suspects)


def _are_codes(inward: Floats, sizes: np.ndarray, n: int) -> bool:
    """`inward` holds the distinct values from one end, and the first `n` are in question."""
    codes, real, count = inward[:n], inward[n:], int(sizes[:n].sum())
    gap, span = abs(real[0] - codes[-1]), abs(real[-1] - real[0])
    labels = [as_label(code) for code in codes]
    are_nines = all(map(_NINES.fullmatch, labels))
    # A long tail has wide gaps too, but its values do not repeat.
    tail_gap = abs(real[min(5, len(real) - 1)] - real[0]) / min(5, len(real) - 1)
    if count > 0.7 * sizes.sum() or (gap <= tail_gap / 2 and codes.max() >= 0):
        return False
    if are_nines and abs(codes).min() >= 77 and gap >= span:
        return True
    if count < 3:
        return False
    is_a_spike = count >= 3 * sizes[n : n + 3].mean()
    if codes.max() < 0 <= real.min() and all(
        _NINES.fullmatch(each) or _ROUND.fullmatch(each) for each in labels
    ):
        # -1, 0, 1, 2 may be a scale.
        return bool((gap > tail_gap and (gap >= 2 or is_a_spike)) or len(real) >= 20)
    if (
        are_nines
        and gap >= (0.6 * span if len(real) < 10 else 3 * tail_gap)
        and (is_a_spike or gap > span / 2)
    ):
        return True
    if n > 1 or len(real) < 10:
        return False
    lower, upper = real[np.searchsorted(sizes[n:].cumsum(), sizes[n:].sum() * np.array([0.25, 0.75]))]
    return bool(
        gap >= 1.5 * span or (codes[0] == 0 and gap >= 1.5 * abs(upper - lower) and gap >= 5 * tail_gap)
    )
