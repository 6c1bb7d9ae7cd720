"""The measurements behind the figures in the docs."""

from pathlib import Path

ROOT = Path(__file__).parents[1]
