"""The sections of the Deliver page, and reopening a study."""
