"""The conditions that every fit runs under, wherever it runs."""

import threading
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import numpy as np

_lock = threading.Lock()
_users = 0
_shared = ExitStack()


@contextmanager
def one_quiet_thread() -> Iterator[None]:
    """One BLAS and OpenMP thread, so that workers neither crowd each other nor change a digit.

    scikit-learn's warnings are silenced, since the engine reports what matters as notes. The BLAS limit
    and the warning filters belong to the whole process, so the first thread in sets them and the last
    one out restores them.
    """
    global _users
    with _lock:
        if _users == 0:
            _shared.enter_context(_controller().select(user_api="blas").limit(limits=1))
            _shared.enter_context(warnings.catch_warnings())
            warnings.filterwarnings("ignore", module=r"sklearn\.|scipy\.|assess_core\.")
            # A neural net turns Ctrl-C into this warning, and would pass for trained.
            warnings.filterwarnings("error", "Training interrupted by user")
        _users += 1
    try:
        with (
            _controller().select(user_api="openmp").limit(limits=1),
            np.errstate(all="ignore"),
            _as_in_a_new_process(),
        ):
            yield
    finally:
        with _lock:
            _users -= 1
            if _users == 0:
                _shared.close()


def _as_in_a_new_process() -> Any:
    """The caller's settings of scikit-learn never reach a worker process, so they must reach no fit."""
    from sklearn import config_context

    return config_context(enable_metadata_routing=False, transform_output="default")


@cache
def _controller() -> Any:
    # It controls only the libraries that are already loaded.
    import scipy.linalg  # noqa: F401
    import sklearn  # noqa: F401
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
