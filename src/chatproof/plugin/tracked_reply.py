"""A reply in the hands of a test written by hand."""

import ast
import inspect
from collections.abc import Iterator
from contextlib import contextmanager
from textwrap import dedent
from types import CodeType, FrameType
from typing import Any

from chatproof.model.reply import Reply
from chatproof.probe import Expectation

_HOW_IT_ENDED = ("outcome", "finished_because")
_CONTENT = ("text", "raw", "bubbles", "links", "buttons", "cards")
_BRANCHES = (ast.If, ast.IfExp, ast.BoolOp, ast.Match, ast.While, ast.Try, ast.TryStar, ast.With)


class LentReply(Reply):
    """Notes whether the test has looked at how the turn ended and at what was said, and which checks it has passed."""

    _was_examined: bool = False
    _was_read: bool = False
    _passed: tuple[Expectation, ...] = ()
    _was_read_before_a_check: bool = False
    _checked_in: tuple[CodeType, ...] = ()

    def __getattribute__(self, name: str) -> Any:
        if name in _HOW_IT_ENDED:
            self._was_examined = True
        elif name in _CONTENT:
            self._was_read = True
        return super().__getattribute__(name)


@contextmanager
def being_checked(reply: Reply, expectation: Expectation, caller: FrameType) -> Iterator[None]:
    """Around a chat.check(), which raises unless the reply passes."""
    __tracebackhide__ = True
    had_been_read = isinstance(reply, LentReply) and reply._was_read
    yield
    if isinstance(reply, LentReply):
        reply._was_read = had_been_read  # the checks have read it, and not the test
        reply._was_read_before_a_check |= had_been_read
        reply._passed += (expectation,)
        reply._checked_in += tuple(_up_to_the_test(caller))


def was_examined(reply: LentReply) -> bool:
    return reply._was_examined


def was_read(reply: LentReply) -> bool:
    return reply._was_read


def checks_passed(reply: LentReply) -> tuple[Expectation, ...]:
    return reply._passed


def was_bound_to_pass(reply: LentReply) -> bool:
    """Whether the test would make the same checks on any reply, and fail with them. False where in doubt."""
    return not reply._was_read_before_a_check and not any(map(_may_branch, reply._checked_in))


def _up_to_the_test(frame: FrameType | None) -> Iterator[CodeType]:
    while frame and not frame.f_globals.get("__name__", "").startswith("_pytest."):
        yield frame.f_code
        frame = frame.f_back


def _may_branch(code: CodeType) -> bool:
    try:
        return any(isinstance(node, _BRANCHES) for node in ast.walk(ast.parse(dedent(inspect.getsource(code)))))
    except (OSError, SyntaxError):  # its source is not at hand, or does not stand alone
        return True
