"""Keeping one person's work on their own disk, so that it outlives a restart or a closed tab."""
