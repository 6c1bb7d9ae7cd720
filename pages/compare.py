"""Compare: which model is best, by how much, and is the difference real?"""

from assess_app import widgets
from assess_app.prerequisites import require_study
from assess_app.shell import open_page

workspace = open_page()
header = widgets.heading("Compare")
study = require_study(workspace)

# These load SciPy, which an empty page has no need of.
from assess_app.compare import judging, sections  # noqa: E402

with header:
    judging.choose_judging(workspace, study)
    widgets.next_step("decide" if study.has_model and study.verdict.beats_baseline else "deliver")
sections.show(workspace, study)
