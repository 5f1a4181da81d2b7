"""Loads a large library or a model once, and keeps it out of the garbage collector's way."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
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


@contextmanager
def loaded_for_good() -> Iterator[None]:
    """Keeps the garbage collector from going again and again through what the block loads, such as a large library."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        if was_enabled:
            gc.enable()
