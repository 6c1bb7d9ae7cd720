"""The sections of the Decide page, in a module for each kind of prediction."""
