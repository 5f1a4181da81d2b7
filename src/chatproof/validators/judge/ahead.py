"""Wait for several of a judge's answers at once."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")


def map_ahead(work: Callable[[_Item], _Result], items: Iterable[_Item], at_once: int) -> Iterator[_Result]:
    """In order. Not an executor, whose threads would keep Ctrl-C waiting for the judge."""

    def run(item: _Item, future: Future[_Result]) -> None:
        try:
            future.set_result(work(item))
        except BaseException as error:
            future.set_exception(error)

    waiting: deque[Future[_Result]] = deque()
    for item in items:
        waiting.append(Future())
        threading.Thread(target=run, args=(item, waiting[-1]), daemon=True).start()
        if len(waiting) == at_once:
            yield waiting.popleft().result()
    yield from (future.result() for future in waiting)
