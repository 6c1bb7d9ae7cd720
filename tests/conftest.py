import gc
import os
from functools import cache

import pytest
from hypothesis import settings

import assess_core as ac
from assess_core.examples import EXAMPLES

# No test may write to the folder of whoever runs it.
os.environ["ASSESS_WORK_FOLDER"] = "none"
# The libraries hold millions of objects, which frequent collections would walk again and again.
gc.set_threshold(50_000)
settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")
SLOW_FILES = {"test_list.py", "test_promises.py", "test_docs.py", "test_sql.py", "test_final.py"}


def pytest_collection_modifyitems(items):
    """Slow files go first, so that no worker is left to finish one alone."""
    items.sort(key=lambda item: not is_in_a_slow_file(item))


def is_in_a_slow_file(item):
    return item.path.parent.name == "browser" or item.path.name in SLOW_FILES


@pytest.fixture(scope="session")
def example_data():
    """example_data("credit") is that example's Dataset."""

    @cache
    def load(key):
        example = EXAMPLES[key]
        return ac.Dataset(example.load(), **example.roles.arguments | {"group": None})

    return load
