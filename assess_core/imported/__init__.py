"""Predictions that were made in another tool: recognising their files, joining them, and checking them."""
