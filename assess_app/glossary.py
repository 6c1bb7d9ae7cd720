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
        "holdout": "One split into training and test rows, whose figure depends on the luck of the shuffle.",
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
_BEHIND = {
    "plan": {"schemes": "how rows are split", "holdout": "why one split is not enough"},
    "compare": {
        "auc": "what AUC means",
        "intervals": "confidence intervals",
        "selection": "the winner's curse",
    },
    "decide": {"threshold": "cut-offs", "prevalence": "what prevalence changes", "imbalance": "rare events"},
}
"""The lessons that a page lists at its foot, with the words for each."""
_OF_CLASSES = {"auc", "threshold", "prevalence", "imbalance"}


def explain(idea: str, explanation: str | None = None) -> str:
    """Markdown for a `help=`: the idea's line, or one's own, and the link to its lesson."""
    return f"{explanation or TERMS[_page_of(idea)][idea]} {lesson_link(idea, 'See the lesson')}"


def lesson_link(idea: str, label: str = "Lesson") -> str:
    return f"[{label}]({_page_of(idea)}?idea={idea})"


def lessons_behind(page: str, *, of_a_number: bool = False) -> str:
    """Markdown for a page's foot, since neither a finger nor a keyboard reaches a link in a tooltip."""
    ideas = {
        idea: label
        for idea, label in _BEHIND.get(page, {}).items()
        if not (of_a_number and idea in _OF_CLASSES)
    }
    links = [lesson_link(idea, label) for idea, label in ideas.items()]
    return f"Lessons: {' · '.join(links)}" if links else ""


def _page_of(idea: str) -> str:
    return next(page for page, ideas in TERMS.items() if idea in ideas)
