"""Runs work in threads that can be left behind. An executor's would keep Ctrl-C waiting for a judge or a check."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from functools import partial
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def in_background(work: Callable[[], _Result]) -> Future[_Result]:
    """Starts the work in a thread that does not keep the process alive."""
    future: Future[_Result] = Future()

    def run() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def map_ahead(work: Callable[[_Item], _Result], items: Iterable[_Item], at_once: int) -> Iterator[_Result]:
    """Yields the result for each item, in order, while up to `at_once` are being worked on."""
    waiting: deque[Future[_Result]] = deque()
    for item in items:
        waiting.append(in_background(partial(work, item)))
        if len(waiting) == at_once:
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)
