"""Figures computed from outcomes and predictions. Nothing here fits a model."""
