"""AIC and BIC: how does a penalised likelihood choose a model?"""

from assess_app.learn import frame
from assess_app.learn.aic_bic import LESSON
from assess_app.shell import open_page

open_page()
frame.show(LESSON)
