"""ROC and AUC: what does a curve show, and what does its area mean?"""

from assess_app.learn import frame
from assess_app.learn.roc import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
