"""One line on each statistical term, under the lesson and the idea that show it."""

TERMS = {
    "roc": {
        "threshold": "Each point is one cut-off: the share of events caught against that of false alarms.",
        "auc": "The chance that a random event scores above a random non-event.",
        "crossing": "Where ROC curves cross, the better model depends on the cut-off.",
        "prevalence": "The share of events. It moves precision and costs, but not the ROC curve.",
        "imbalance": "With rare events, a model that never alarms is accurate and useless.",
    },
    "resampling": {
        "schemes": "How the rows are divided into those that fit a model and those that judge it.",
        "selection": "The winner of a comparison was partly lucky, so its own figure flatters it.",
        "intervals": "The range that should hold the figure on new rows, allowing for the splits' overlap.",
    },
    "bias_variance": {
        "overfitting": "An apparent figure is on the very rows that a model was fitted to, and flatters it.",
        "tradeoff": "A simple model misses the pattern; a flexible one follows the noise.",
    },
    "vc_dimension": {
        "shattering": "The most points that a family of models can split in every possible way.",
        "srm": "Choosing the model with the least training error plus a term for its capacity.",
    },
    "aic_bic": {"criteria": "AIC and BIC weigh a model's likelihood against its number of parameters."},
}


def explain(idea: str, explanation: str | None = None) -> str:
    """Markdown for a `help=`: the idea's line, or one's own, and the link to its lesson."""
    page = next(page for page, ideas in TERMS.items() if idea in ideas)
    return f"{explanation or TERMS[page][idea]} [See the lesson]({page}?idea={idea})"
