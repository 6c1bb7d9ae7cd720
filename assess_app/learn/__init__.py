"""The Learn pages: one frame, and the ideas that each lesson declares on it."""
