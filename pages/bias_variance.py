"""Bias and variance: why is the most flexible model not the best?"""

from assess_app.learn import frame
from assess_app.learn.bias_variance import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
