"""One line on each statistical term, and the lesson that shows it."""

TERMS = {
    "roc": (
        "Each point is one cut-off: the share of events caught against the share of false alarms.",
        "roc",
        "threshold",
    ),
    "auc": ("The chance that a random event scores above a random non-event.", "roc", "auc"),
    "crossing": ("Where ROC curves cross, the better model depends on the cut-off.", "roc", "crossing"),
    "prevalence": (
        "The share of events. It moves precision and costs, but not the ROC curve.",
        "roc",
        "prevalence",
    ),
    "imbalance": ("With rare events, a model that never alarms is accurate and useless.", "roc", "imbalance"),
    "scheme": (
        "How the rows are divided into those that fit a model and those that judge it.",
        "resampling",
        "schemes",
    ),
    "bootstrap": (
        "Drawing rows with replacement, to see how a figure would vary between samples.",
        "resampling",
        "bootstrap",
    ),
    "selection": (
        "The winner of a comparison was partly lucky, so its own figure flatters it.",
        "resampling",
        "selection",
    ),
    "interval": (
        "The range that should hold the figure on new rows. It allows for the splits sharing their rows.",
        "resampling",
        "intervals",
    ),
    "apparent": (
        "The figure on the very rows that a model was fitted to. It flatters the model.",
        "bias_variance",
        "overfitting",
    ),
    "bias_variance": (
        "A simple model misses the pattern; a flexible one follows the noise.",
        "bias_variance",
        "tradeoff",
    ),
    "vc_dimension": (
        "The most points that a family of models can split in every possible way.",
        "vc_dimension",
        "shattering",
    ),
    "srm": (
        "Choosing the model with the least training error plus a term for its capacity.",
        "vc_dimension",
        "srm",
    ),
    "criteria": (
        "AIC and BIC weigh a model's likelihood against its number of parameters.",
        "aic_bic",
        "criteria",
    ),
}


def explain(term: str, explanation: str | None = None) -> str:
    """Markdown for a `help=`: the term's line, or one's own, and the link to its lesson."""
    line, page, idea = TERMS[term]
    return f"{explanation or line} [See the lesson]({page}?idea={idea})"
