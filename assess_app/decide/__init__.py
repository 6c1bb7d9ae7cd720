"""The sections of the Decide page."""
