"""From stored held-out predictions to a cut-off, with its costs, lift, calibration and segments."""
