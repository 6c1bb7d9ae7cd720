"""Results that are kept with the object that they came from, so that they are freed when it is."""

import threading
from collections.abc import Callable, Hashable
from functools import wraps
from typing import Any, TypeVar, cast

from cachetools import LRUCache, keys

Function = TypeVar("Function", bound=Callable[..., Any])
MEMORY = "_memory"
_LOCK = threading.Lock()


class _Memory(dict[Any, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """An owner that is pickled or copied in depth leaves its results behind."""
        return _Memory, ()


def remembered(size: int) -> Callable[[Function], Function]:
    """Keep a function's latest results on its first argument. The others must be hashable."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def call(owner: object, *args: Any, **options: Any) -> Any:
            memory, key = vars(owner).setdefault(MEMORY, _Memory()), _key(*args, **options)
            with _LOCK:
                if function not in memory:
                    memory[function] = LRUCache(size)
                results = memory[function]
                if key in results:
                    return results[key]
            result = function(owner, *args, **options)
            with _LOCK:  # Another thread may have got there first.
                return results.setdefault(key, result)

        return cast(Function, call)

    return decorate


def _key(*args: Hashable, runtime: object = None, **options: Hashable) -> Hashable:
    """A runtime changes no number."""
    return keys.hashkey(*args, **options)
