"""Splits times models, to held-out predictions that are stored once."""
