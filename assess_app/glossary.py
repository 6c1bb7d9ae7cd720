"""One line on each statistical term, and the lesson that shows it."""

from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True)
class Term:
    explanation: str
    page: str
    idea: str


TERMS = {
    "roc": Term(
        "Each point is one cut-off: the share of events caught against the share of false alarms.",
        "roc",
        "threshold",
    ),
    "auc": Term("The chance that a random event scores above a random non-event.", "roc", "auc"),
    "crossing": Term("Where ROC curves cross, the better model depends on the cut-off.", "roc", "crossing"),
    "prevalence": Term(
        "The share of events. It moves precision and costs, but not the ROC curve.", "roc", "prevalence"
    ),
    "imbalance": Term(
        "With rare events, a model that never alarms is accurate and useless.", "roc", "imbalance"
    ),
    "scheme": Term(
        "How the rows are divided into those that fit a model and those that judge it.",
        "resampling",
        "schemes",
    ),
    "bootstrap": Term(
        "Drawing rows with replacement, to see how a figure would vary between samples.",
        "resampling",
        "bootstrap",
    ),
    "selection": Term(
        "The winner of a comparison was partly lucky, so its own figure flatters it.",
        "resampling",
        "selection",
    ),
    "interval": Term(
        "The range that should hold the figure on new rows. It allows for the splits sharing their rows.",
        "resampling",
        "intervals",
    ),
    "apparent": Term(
        "The figure on the very rows that a model was fitted to. It flatters the model.",
        "bias_variance",
        "overfitting",
    ),
    "bias_variance": Term(
        "A simple model misses the pattern; a flexible one follows the noise.", "bias_variance", "tradeoff"
    ),
    "vc_dimension": Term(
        "The most points that a family of models can split in every possible way.",
        "vc_dimension",
        "shattering",
    ),
    "srm": Term(
        "Choosing the model with the least training error plus a term for its capacity.",
        "vc_dimension",
        "srm",
    ),
    "criteria": Term(
        "AIC and BIC weigh a model's likelihood against its number of parameters.", "aic_bic", "criteria"
    ),
}


def explain(term: str, explanation: str | None = None) -> str:
    """Markdown for a `help=`: the term's line, or one's own, and the link to its lesson."""
    entry = TERMS[term]
    return (
        f"{explanation or entry.explanation} [See the lesson]({entry.page}?{urlencode({'idea': entry.idea})})"
    )
