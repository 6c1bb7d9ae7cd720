"""Simulated predictions with known figures, written in a random layout under names that say nothing."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import softmax

from tests.imported.files import auc

CLASSES = [("0", "1"), ("no", "yes"), ("cat", "dog"), ("1", "2"), ("ash", "elm", "oak"), tuple("0123"), ()]
PLACES = ["north", "south", "east", "west"]


@dataclass
class Written:
    frame: pd.DataFrame
    layout: dict
    """The truth, from which any question is answered."""
    figures: list
    """Each model's AUC, as the mean over its folds; or its RMSE."""
    n_cases: int


def write(seed):
    rng = np.random.default_rng(seed)

    def pick(*options):
        return options[rng.integers(len(options))]

    def name():
        return "".join(pick(*"bdfgjkmnstvz") + pick(*"aeiou") for _ in range(4))

    classes, n_cases, n_models = pick(*CLASSES), pick(200, 300, 450), pick(1, 2, 3)
    is_long, n_folds = n_models > 1 and pick(True, False), pick(0, 0, 5)
    n_repeats = pick(1, 2, 3) if n_folds else 1
    has_ids = n_repeats > 1 or pick(True, False)
    form = (
        pick("each", "each", "lone", "confidence") if len(classes) == 2 else "each" if classes else "number"
    )
    has_labels, names_classes = form == "confidence" or (classes and pick(True, False)), pick(True, False)
    has_training_rows = not n_folds and pick(True, False, False)

    signal = rng.normal(size=(n_cases, max(len(classes), 1)))
    y = (1.3 * signal + rng.gumbel(size=signal.shape)).argmax(axis=1)
    y = y if classes else (30 + 6 * signal[:, 0] + 4 * rng.normal(size=n_cases)).round(1)
    column = {role: name() for role in ("outcome", "case", "fold", "repeat", "model", "part")}
    column |= {"fold": pick("fold", column["fold"])}
    about = {column["outcome"]: np.array(classes)[y] if classes else y}
    about |= {column["case"]: rng.permutation(n_cases) + 1} if has_ids else {}
    extras = [
        rng.choice(PLACES, n_cases),
        rng.integers(18, 90, n_cases),
        rng.random(n_cases).round(3),
        rng.integers(2, size=n_cases),
        rng.normal(500, 100, n_cases).round(2),
    ]
    about |= {name(): values for values in extras if pick(True, False)}
    layout = {column["outcome"]: "outcome"} | ({column["case"]: "case"} if has_ids else {})

    stems = [name()] * n_models if is_long else [name() for _ in range(n_models)]
    own_names = {stem: [name() for _ in range(len(classes) + 1)] for stem in stems}
    order, lone = rng.permutation(len(classes)), pick(0, 1, 1)
    passes, figures = [], np.zeros((n_models, n_repeats))
    for repeat in range(n_repeats):
        folds = rng.permutation(n_cases) % max(n_folds, 1)
        shared = about | ({column["fold"]: folds + 1} if n_folds else {})
        shared |= {column["repeat"]: repeat + 1} if n_repeats > 1 else {}
        wide = {}
        for place, stem in enumerate(stems):
            seen = (signal + 0.4 * (place + 1) * rng.normal(size=signal.shape)) / (
                1 + (0.4 * (place + 1)) ** 2
            )
            values = softmax(1.3 * seen, axis=1).round(6) if classes else (30 + 6 * seen[:, 0]).round(4)
            figures[place, repeat] = _figure(y, values, folds)
            own = {}
            if form == "number":
                own[stem] = values, "number"
            elif form == "each":
                for code in order:
                    heading = f"{stem}_{classes[code]}" if names_classes else own_names[stem][code]
                    own[heading] = values[:, code], f"probability of {classes[code]}"
            elif form == "lone":
                own[stem] = values[:, lone], f"probability of {classes[lone]}"
            else:
                own[stem] = values.max(axis=1), "confidence"
            if has_labels:
                own[own_names[stem][-1]] = np.array(classes)[values.argmax(axis=1)], "label"
            layout |= {heading: f"{stem}: {use}" for heading, (_, use) in own.items()}
            wide |= {heading: cells for heading, (cells, _) in own.items()}
            if is_long:
                passes.append(pd.DataFrame(shared | wide | {column["model"]: PLACES[place] + "ern"}))
        passes += [] if is_long else [pd.DataFrame(shared | wide)]
    frame = pd.concat(passes, ignore_index=True)
    layout |= {column[role]: role for role in ("fold", "repeat", "model") if column[role] in frame}
    if has_training_rows:
        training = frame.assign(**{column["outcome"]: frame[column["outcome"]].to_numpy()[::-1]})
        frame = pd.concat(
            [training.assign(**{column["part"]: "train"}), frame.assign(**{column["part"]: "test"})]
        )
        layout[column["part"]] = "part, judging test"
    if has_ids:
        frame = frame.sample(frac=1, random_state=seed)
    if pick(True, False):
        frame = frame[list(rng.permutation(frame.columns))]
    means = figures.mean(axis=1)
    return Written(frame, layout, sorted(means if classes else np.sqrt(means)), n_cases)


def _figure(y, values, folds):
    if values.ndim == 1:
        return np.mean((values - y) ** 2)
    return np.mean([auc(y[folds == k], values[folds == k]) for k in set(folds)])
