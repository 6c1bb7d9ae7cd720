"""One class of the outcome under several labels."""

import difflib
from collections import Counter
from collections.abc import Iterator

from assess_core.cells import as_labels, is_number, label_counts
from assess_core.data.checks.finding import Finding, Fix
from assess_core.data.dataset import Dataset
from assess_core.data.mends import Mend
from assess_core.outcomes import Multiclass
from assess_core.outcomes.labels import class_key, spelling_variants
from assess_core.wording import counted, listed, quoted

_YES, _NO = {"yes", "true", "t", "1"}, {"no", "false", "f", "0", "-1"}
_NO_ANSWER = {"unknown", "unk", "missing", "n/a", "na", "null", "?", "-", "tbd", "pending", "not known"}
_MOST_STRAYS, _LARGEST_STRAY_SHARE = 2, 0.02
_COMMON = 20
"""A class has at least this many times the rows of a stray label."""


def codings(data: Dataset) -> Iterator[Finding]:
    if variants := spelling_variants(data.series(data.outcome).unique()):
        message = (
            f"In '{data.outcome}', {'; '.join(map(quoted, variants[:3]))} are taken as spellings of one "
            "class, which they would otherwise split."
        )
        yield Finding("outcome_spellings", "info", message, (data.outcome,))
    labels = list(label_counts(data.series(data.outcome)))
    keys = set(map(class_key, labels))
    if len(keys) > 2 and keys <= _YES | _NO and keys != {"-1", "0", "1"}:
        sides = [[label for label in labels if class_key(label) in side] for side in (_YES, _NO)]
        opening = (
            f"'{data.outcome}' has two classes in several codings "
            f"({'; '.join(map(quoted, filter(None, sides)))})"
        )
        mends = tuple(Mend("merge", data.outcome, label, side[0]) for side in sides for label in side[1:])
        yield Finding(
            "mixed_outcome_codes",
            "error",
            f"{opening}. Each coding counts as a class of its own, which makes every figure wrong.",
            (data.outcome,),
            fix=Fix("Merge the codings", (data.outcome,), mends=mends),
            done=f"{opening}, so the codings are merged.",
        )


def strays(data: Dataset) -> Iterator[Finding]:
    """A slip of the keys joins its class. Any other stray says nothing of the outcome."""
    column, name = data.series(data.outcome), data.outcome
    counts, by_key = label_counts(column), Counter[str]()
    for label, count in counts.items():
        by_key[class_key(label)] += count
    sizes = {label: by_key[class_key(label)] for label in counts}
    most = max(_MOST_STRAYS, _LARGEST_STRAY_SHARE * data.n_rows)
    common = {label: size for label, size in sizes.items() if size > most}
    if (n_classes := len(set(map(class_key, common)))) < 2:
        return
    # A rare third number may be a grade, and a rare name among several may be a class.
    is_yes_or_no = n_classes == 2 and not is_number(column) and data.roles.kind != Multiclass.kind
    mends = []
    for label in (label for label in sizes if label not in common):
        far_commoner = [each for each, size in common.items() if size >= _COMMON * sizes[label]]
        is_a_lone_third = is_yes_or_no and sizes[label] <= _MOST_STRAYS and len(far_commoner) == len(common)
        if meant := _meant_by(label, far_commoner):
            mends.append(Mend("merge", name, label, meant))
        elif class_key(label) in _NO_ANSWER or is_a_lone_third:
            mends.append(Mend("missing", name, label))
    if not mends:
        return
    found = {mend: f"'{mend.value}' ({counted(counts[mend.value], 'row')})" for mend in mends}
    fates = (
        f"{words} is taken for '{mend.into}'" if mend.into else f"{words} counts as missing"
        for mend, words in found.items()
    )
    fault = "seems to be no class, but is judged as one"
    if len(mends) > 1:
        fault = "seem to be no classes, but are judged as such"
    label = "Merge or set aside" if any(mend.into for mend in mends) else "Count as missing"
    yield Finding(
        "stray_outcome_label",
        "error",
        f"In '{name}', {listed(found.values())} {fault}.",
        (name,),
        fix=Fix(label, (name,), mends=tuple(mends)),
        done=f"In '{name}', {listed(fates)}.",
    )


def _meant_by(label: str, classes: list[str]) -> str | None:
    """The one class that a label misspells. Labels with digits, such as stages, differ on purpose."""
    key = class_key(label)
    if any(letter.isdigit() for letter in key):
        return None
    near = {class_key(each): each for each in classes[::-1] if _is_a_slip(key, class_key(each))}
    return next(iter(near.values())) if len(near) == 1 else None


def _is_a_slip(typed: str, meant: str) -> bool:
    """Two letters changed places, or one was dropped or doubled. A changed letter may be meant: A and B."""
    if typed[:1] != meant[:1] or set(typed) - set(meant) or len(typed) < 2:
        return False
    is_close = difflib.SequenceMatcher(None, typed, meant).ratio() >= 0.8 and len(set(meant)) > 1
    return sorted(typed) == sorted(meant) or (is_close and abs(len(typed) - len(meant)) == 1)


def in_the_test_file(data: Dataset) -> Iterator[Finding]:
    is_test = data.is_test
    labels = as_labels(data.series(data.outcome))
    known, tested = (
        {class_key(each): each for each in labels[rows].unique()} for rows in (~is_test, is_test)
    )
    if new := [label for key, label in tested.items() if key not in known]:
        message = (
            f"In the test file '{data.outcome}' holds {quoted(new)}, but the main file has only "
            f"{quoted(known.values())}. No model can predict a class that it never saw. "
            "If they mean the same, merge the labels; if not, leave those rows out."
        )
        yield Finding("unseen_test_labels", "error", message, (data.outcome,))
    elif absent := [name for code, name in enumerate(data.classes) if code not in data.target.codes[is_test]]:
        message = (
            f"The test file has no row of {quoted(absent)}. The figures cover only the classes that it has, "
            "and may flatter a model that confuses them with the others."
        )
        yield Finding("untested_class", "warning", message, (data.outcome,))
