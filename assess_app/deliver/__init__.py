"""The sections of the Deliver page."""
