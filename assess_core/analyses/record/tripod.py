"""Which items of the TRIPOD+AI checklist (Collins and others, 2024) a study answers, in our own words."""

import pandas as pd

from assess_core.analyses import recipe_for
from assess_core.analyses.blocks import Blocks, ResultTable, Study, Text, analysis, note
from assess_core.analyses.contents import reported

ANSWERED, PARTLY, AUTHOR = "Answered", "In part", "Left to the author"
_ITEMS = (
    # Item, topic, the analyses that speak to it, and what the author must still add.
    ("1", "Title", "", "Name the population, the outcome, and whether the model is developed or evaluated."),
    ("2", "Abstract", "", "Summarise the study."),
    ("3", "Background", "", "Give the context, the intended users, and any known inequalities."),
    ("4", "Objectives", "", "State the aims."),
    ("5", "Data sources and dates", "data", "Say how and when the data were collected."),
    ("6", "Participants", "", "Give the setting, eligibility and any treatments."),
    ("7", "Data preparation", "data checks", "Add any cleaning that was done before the upload."),
    ("8", "Outcome", "data", "Define it, and say how it was assessed and whether blind."),
    ("9", "Predictors", "data", "Say why they were chosen, and how and when they were measured."),
    ("10", "Sample size", "sample_size", "Say how the size was arrived at."),
    ("11", "Missing data", "methods", ""),
    ("12a-c", "Use of the data, model building and internal validation", "methods", ""),
    ("12d", "Differences between centres: method", "by_group", ""),
    ("12e", "Measures of performance", "methods comparison", ""),
    ("12f", "Model updating: method", "recalibration", ""),
    ("12g", "How predictions were made for evaluation", "cohort", ""),
    ("13", "Class imbalance", "methods", ""),
    ("14", "Fairness", "gaps", "Say which gaps matter, and what was done about them."),
    ("15", "Model output and thresholds", "threshold classes prediction_intervals", "Justify any threshold."),
    ("16", "Development against evaluation data", "drift", "Add differences in setting and definitions."),
    ("17", "Ethical approval", "", "Name the committee, and the consent."),
    (
        "18",
        "Open science",
        "",
        "Give funding, conflicts, protocol, registration, and access to data and code.",
    ),
    ("19", "Patient and public involvement", "", "Describe it, or say that there was none."),
    ("20", "Participants: flow and characteristics", "data drift", "Add a table of characteristics."),
    ("21", "Numbers in each analysis", "data", ""),
    ("22", "The model itself", "coefficients final_model", "Share the model file or its equation."),
    ("23a", "Performance, with intervals and by subgroup", "comparison calibration segments cohort", ""),
    ("23b", "Differences between centres: results", "by_group", ""),
    ("24", "Model updating: results", "recalibration", ""),
    ("25", "Interpretation", "", "Set the results beside the aims and earlier studies."),
    ("26", "Limitations", "overview checks", "Add those of the design and the sample."),
    (
        "27",
        "Use in practice",
        "",
        "Say how poor inputs are handled, who uses the model, and what comes next.",
    ),
)


@analysis("TRIPOD+AI checklist")
def tripod(study: Study) -> Blocks:
    rows = []
    for item, topic, sources, to_add in _ITEMS:
        titles = [recipe_for(name).title for name in sources.split() if reported(study, name)]
        status = AUTHOR if not titles else PARTLY if to_add else ANSWERED
        lacking = "Not in this study: report it if it applies." if sources and not titles else ""
        rows.append((item, topic, status, "; ".join(titles), to_add or lacking))
    table = pd.DataFrame(rows, columns=["item", "topic", "status", "where", "to_add"])
    answered, partly, left = (int(table["status"].eq(each).sum()) for each in (ANSWERED, PARTLY, AUTHOR))
    yield Text(
        f"Of these {len(table)} items, the report answers {answered} in full and {partly} in part. {left} "
        "are left to the author."
    )
    yield ResultTable("tripod", "TRIPOD+AI", table)
    yield note(
        "The items are paraphrased from Collins and others (2024), BMJ 385, e078378. Submit the official "
        "checklist."
    )
