"""Search with a schema's patterns, within a time limit.

For "patternProperties", and for the keywords that depend on it, jsonschema calls Python's re, which cannot be stopped
and holds up every thread. It offers no way to choose another engine, so its modules are given a stand-in. Outside
`searching_with`, that is re as before.
"""

import re
from collections.abc import Callable, Iterator
from contextvars import ContextVar, copy_context
from importlib import import_module
from typing import Any, TypeVar

import regex

T = TypeVar("T")
Search = Callable[[str, str], object]

_END_ANCHOR = regex.compile(r"(?:\\.|\[(?:\\.|[^\]\\])*\])(*SKIP)(*FAIL)|\$")
_search: ContextVar[Search] = ContextVar("search", default=re.search)


def timed_search(time_left: Callable[[], float]) -> Search:
    # As in JavaScript, whose patterns these are: \d is 0 to 9, and $ does not allow a line break after it.
    return lambda pattern, text: regex.search(_END_ANCHOR.sub(r"\\Z", pattern), text, regex.ASCII, timeout=time_left())


def searching_with(search: Search, errors: Iterator[T]) -> Iterator[T]:
    """jsonschema does its work as the errors are drawn."""
    context = copy_context()
    context.run(_search.set, search)
    while (error := context.run(next, errors, None)) is not None:
        yield error


class _StandIn:
    def __getattr__(self, name: str) -> Any:
        return _search.get() if name == "search" else getattr(re, name)


for _module in ("_keywords", "_legacy_keywords", "_utils"):
    vars(import_module(f"jsonschema.{_module}"))["re"] = _StandIn()
