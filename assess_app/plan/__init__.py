"""The sections of the Plan page."""
