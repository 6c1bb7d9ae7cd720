"""From stored predictions to estimates, intervals, paired tests and the verdict."""
