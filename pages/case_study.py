"""Case study: LDA against logistic regression, step by step."""

from assess_app.learn import frame
from assess_app.learn.case_study import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
