"""What a column's values show and its name hints at, while a layout is being worked out."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.cells import as_label, as_numbers, is_number, label_counts
from assess_core.data.headings import in_words
from assess_core.imported.layout import PREDICTIONS, Layout, Question, Use
from assess_core.memory import remembered
from assess_core.outcomes.classes import MAX_CLASSES
from assess_core.outcomes.labels import as_value, class_codes

_PLAIN_MARKS = r"pred(s|ict|icted|ictions?)?\d*|prob(a?s?|abilit(y|ies))\d*|[py]?hat|oof|forecast|fitted"
_FAINT_MARKS = r"p|scores?|response|confidence|decision|logit|risk|lp|surv\w*"
_LEARNERS = (
    r"model\d*|champion|challenger|baseline|svm|svc|rf|gbm|xgb\w*|lgb\w*|\w*boost|glm\w*|lasso|ridge|k ?nn|"
    r"forest|tree|lda|logistic|logreg|bayes|mlp|regression"
)
_BY_PRODUCTS = re.compile(
    r"\b(resid\w*|errors?|lower|upper|lwr|upr|se|std|weights?|correct|flagged)\b|^decision$"
)
_NO_NAME = re.compile(rf"{_PLAIN_MARKS}|p|scores?|response|confidence|y|class|label")
SURE = 3
"""In standard errors: what is beyond chance."""
_SAMPLE = 5000
_MOST_STRAYS = 0.01


@dataclass(frozen=True, eq=False)
class SampledColumn:
    """A column, by a sample of its rows."""

    whole: "pd.Series"
    cells: "pd.Series"

    @property
    def name(self) -> str:
        return str(self.cells.name)

    @cached_property
    def words(self) -> str:
        return in_words(self.name)

    @cached_property
    def numbers(self) -> Floats:
        """NaN throughout for text."""
        return as_numbers(self.cells) if is_number(self.cells) else np.full(len(self.cells), np.nan)

    @cached_property
    def known(self) -> Floats:
        return self.numbers[np.isfinite(self.numbers)]

    @cached_property
    def n_values(self) -> int:
        return int(self.cells.nunique())

    @cached_property
    def has_fractions(self) -> bool:
        return bool((self.known % 1).any())

    @cached_property
    def could_be_chances(self) -> bool:
        return self.has_fractions and bool(np.mean(np.abs(self.known - 0.5) <= 0.5 + 1e-6) > 0.9)

    @property
    def as_chances(self) -> Floats:
        """Numbers that run from 0 to 100 may be percentages."""
        are_percentages = self.has_fractions and self.known.min() >= 0 and 1 < self.known.max() <= 100
        return self.numbers / 100 if are_percentages and not self.could_be_chances else self.numbers

    @cached_property
    def two_classes(self) -> tuple[str, ...]:
        return two_classes_in(self.whole) if self.labels else ()

    @cached_property
    def labels(self) -> tuple[str, ...]:
        """Its classes in sorted order, where it could hold any."""
        if self.has_fractions or self.n_values > MAX_CLASSES or self.cells.dtype.kind in "mM":
            return ()
        distinct = sorted(self.whole.dropna().unique(), key=None if len(self.known) else str)
        return tuple({as_value(each): as_label(each).strip() for each in distinct}.values())

    def codes(self, classes: Sequence[str]) -> Indices:
        """-1 for a cell that is none of them."""
        return self._codes(tuple(classes))

    @remembered(8)
    def _codes(self, classes: tuple[str, ...]) -> Indices:
        return np.nan_to_num(class_codes(self.cells, list(enumerate(classes))), nan=-1).astype(np.intp)

    def holds(self, classes: Sequence[str]) -> bool:
        return bool(self.labels) and (self.codes(classes) >= 0).sum() > 0.8 * self.cells.count()

    @cached_property
    def is_plainly_marked(self) -> bool:
        """Whether its name says that it is a prediction."""
        is_named_p = self.could_be_chances and re.search(r"^p\d*\b|\bp$", self.words)
        return (
            bool(is_named_p or re.search(rf"\b({_PLAIN_MARKS})\b", self.words)) and not self.is_a_by_product
        )

    @property
    def is_a_by_product(self) -> bool:
        """As a residual is, or a limit of a prediction's range."""
        return bool(_BY_PRODUCTS.search(self.words))


@dataclass(eq=False)
class Draft:
    """A layout in the making. What the user has said stands, and each step fills in some of the rest."""

    frame: pd.DataFrame
    uses: dict[str, Use]
    questions: list[Question] = field(default_factory=list)
    doubtful: dict[str, Use] = field(default_factory=dict)
    """Columns that could be either a model's or ordinary."""

    @cached_property
    def sample(self) -> pd.DataFrame:
        drawn = np.random.default_rng(0).choice(len(self.frame), min(len(self.frame), _SAMPLE), replace=False)
        return self.frame.iloc[np.sort(drawn)]

    @cached_property
    def seen(self) -> dict[str, SampledColumn]:
        return {name: SampledColumn(self.frame[name], self.sample[name]) for name in self.frame.columns}

    @property
    def layout(self) -> Layout:
        return Layout({name: self.uses[name] for name in self.frame.columns if name in self.uses})

    @property
    def free(self) -> list[SampledColumn]:
        return [each for name, each in self.seen.items() if name not in self.uses]

    def having(self, *roles: str) -> list[SampledColumn]:
        return [self.seen[name] for name in self.layout.columns(*roles)]

    def ask(self, text: str, answers: Mapping[str, Mapping[str, Use]]) -> None:
        """The draft goes on with the first answer."""
        written = {answer: Layout(uses).as_text() for answer, uses in answers.items()}
        self.questions.append(Question(text, written))
        self.uses |= next(iter(answers.values()))

    def is_marked(self, column: SampledColumn) -> bool:
        """Whether its name so much as hints at a prediction."""
        is_hinted = re.search(rf"\b({_FAINT_MARKS}|{_LEARNERS})\b", column.words) or self.echoed_by(column)
        return column.is_plainly_marked or (bool(is_hinted) and not column.is_a_by_product)

    def echoed_by(self, column: SampledColumn) -> str | None:
        """The column after which this one is named, as SAS names P_price, and SPSS $R-price."""
        match = re.fullmatch(r"\W?[A-Z]{1,2}[_-](.+)", column.name)
        return match[1] if match and match[1] in self.seen else None

    def name_in(self, text: str) -> str:
        """A column's name without the words that only say that it predicts the outcome."""
        if text in self.seen and self.echoed_by(self.seen[text]):
            return ""
        outcome = (self.layout.column("outcome") or "").casefold()
        words = [match for match in re.finditer(r"[^\W_]+", text) if match[0].casefold() != outcome]
        kept = [match for match in words if not _NO_NAME.fullmatch(match[0].casefold())]
        name = text[kept[0].start() : kept[-1].end()] if kept else ""
        name += ")" * (name.count("(") > name.count(")"))
        return text if name.isdecimal() else name

    def new_name(self, text: str, column: str) -> str:
        """For a further model, which is called after its column if `text` would give a name twice."""
        taken = {
            use.model for use in (*self.uses.values(), *self.doubtful.values()) if use.role in PREDICTIONS
        }
        return column if (name := self.name_in(text)) in taken else name


def names_a_learner(label: str) -> bool:
    return bool(re.search(rf"\b({_LEARNERS})\b", in_words(label)))


def two_classes_in(column: "pd.Series") -> tuple[str, ...]:
    """Sorted, or else empty. A stray label or a code such as 9 makes no third, but a count of 2 does."""
    spellings, counts = dict[str, str](), Counter[str]()
    for label, count in label_counts(column).items():
        counts[spellings.setdefault(as_value(label), label)] += count
    ranked = [label for label, _ in counts.most_common()]
    main, strays = ranked[:2], ranked[2:]
    is_a_count = is_number(column) and "2" in strays
    if len(main) < 2 or is_a_count or sum(counts[each] for each in strays) > _MOST_STRAYS * counts.total():
        return ()
    are_numbers = is_number(column) and column.dtype.kind != "b"
    return tuple(each.strip() for each in sorted(main, key=float if are_numbers else str))


def correlation(first: Floats, second: Floats) -> float:
    """Over the rows that both have; 0 where either is constant."""
    both = np.isfinite(first) & np.isfinite(second)
    if both.sum() < 3 or not (np.ptp(first[both]) and np.ptp(second[both])):
        return 0
    return float(np.corrcoef(first[both], second[both])[0, 1])


def evidence(first: Floats, second: Floats) -> float:
    """That the two rise together, in standard errors."""
    return correlation(first, second) * float(np.sqrt((np.isfinite(first) & np.isfinite(second)).sum()))


def skill(predicted: Floats, observed: Floats) -> float:
    """The share of the variance that the predictions explain as they stand, which can be far below 0."""
    predicted, observed = (each.reshape(len(each), -1) for each in (predicted, observed))
    both = np.isfinite(predicted + observed).all(axis=1)
    spread = observed[both].var(axis=0).sum() if both.any() else 0
    return float(1 - ((predicted - observed)[both] ** 2).mean(axis=0).sum() / spread) if spread else -np.inf


def indicators(codes: Indices, n_classes: int) -> Floats:
    """A column for each class; NaN where a row has none."""
    return np.where(codes[:, None] < 0, np.nan, codes[:, None] == np.arange(n_classes))


def side_by_side(columns: Iterable[SampledColumn]) -> Floats:
    return np.column_stack([each.numbers for each in columns])
