import gc
from functools import cache

import pytest
from hypothesis import settings

import assess_core as ac
from assess_core.examples import EXAMPLES

# The libraries hold millions of objects, which frequent collections would walk again and again.
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def example_data():
    """example_data("credit") is that example's Dataset."""

    @cache
    def load(key):
        example = EXAMPLES[key]
        return ac.Dataset(example.load(), example.outcome, example.positive, example.scores)

    return load
