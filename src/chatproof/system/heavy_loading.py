"""Loads a large library or a model once, and keeps it out of the garbage collector's way."""

import gc
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache, wraps
from typing import ParamSpec, TypeVar, cast

P = ParamSpec("P")
T = TypeVar("T")


def once(load: Callable[P, T]) -> Callable[P, T]:
    """Caches a function, and runs one call at a time. With functools.cache alone, each thread runs it too."""
    lock, cached = threading.Lock(), cast(Callable[P, T], cache(load))

    @wraps(load)
    def loaded(*args: P.args, **kwargs: P.kwargs) -> T:
        with lock:
            return cached(*args, **kwargs)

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
