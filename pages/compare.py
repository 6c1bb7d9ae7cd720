"""Compare: which model is best, by how much, and is the difference real?"""

from functools import partial

from assess_app import widgets
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Compare")
study = widgets.require_study(workspace)

# These load SciPy, which an empty page has no need of.
from assess_app import analyses, compare  # noqa: E402

with header:
    compare.choose_judging(workspace, study)
    widgets.next_step("decide" if study.has_model and study.verdict.beats_baseline else "deliver")
rest = compare.show_comparison(workspace, study)
if study.verdict.best is None:
    widgets.link("plan", "Change the plan, or the metric above")

errors = "Residuals" if study.obstacle("classes") else "Confusion matrix"
champion = {"Challenger": partial(compare.show_champion, workspace, study)}
sections = {
    **(champion if study.has_predictions_from_elsewhere and len(study.evidence.contenders) > 1 else {}),
    "Leaderboard": partial(analyses.show_rest, study, "comparison", rest["leaderboard"]),
    "How sure?": partial(compare.show_certainty, study, rest["certainty"]),
    "Differences": partial(compare.show_differences, study),
    **({} if study.obstacle("follow_up") else {"Follow-up": partial(compare.show_follow_up, study)}),
    "Metrics": partial(analyses.show, study, "scorecard"),
    **({} if study.obstacle("threshold") else {"More curves": partial(analyses.show, study, "curves")}),
    **champion,
    **({} if study.obstacle("errors") else {errors: partial(compare.show_errors, study)}),
    "Tests": partial(compare.show_tests, study),
    "Checks": partial(compare.show_checks, study),
}
widgets.lazy_tabs(sections, "compare.tab")
