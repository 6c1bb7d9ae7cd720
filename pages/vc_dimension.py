"""VC dimension and SRM: how is a model's capacity measured, and what does it cost?"""

from assess_app.learn import frame
from assess_app.learn.vc_dimension import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
