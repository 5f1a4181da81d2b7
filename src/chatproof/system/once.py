"""Load something once. functools.cache alone lets every thread that comes during the loading load its own copy."""

import threading
from collections.abc import Callable
from functools import cache, wraps
from typing import TypeVar

T = TypeVar("T")


def once(load: Callable[[], T]) -> Callable[[], T]:
    """Makes a function run only once. With functools.cache alone, each thread that comes meanwhile runs it too."""
    lock, cached = threading.Lock(), cache(load)

    @wraps(load)
    def loaded() -> T:
        with lock:
            return cached()

    return loaded
