"""The lesson on ROC and AUC."""

from assess_app.learn.lesson import Lesson
from assess_app.learn.roc import comparing, drawing, invariance

LESSON = Lesson("ROC and AUC", drawing.IDEAS.ideas | comparing.IDEAS.ideas | invariance.IDEAS.ideas)
