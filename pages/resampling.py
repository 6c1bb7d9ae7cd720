"""Resampling: how can one table say what will happen on new rows?"""

from assess_app.learn import frame
from assess_app.learn.resampling import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
