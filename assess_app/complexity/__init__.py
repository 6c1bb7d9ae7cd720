"""The sections of the Complexity page."""
