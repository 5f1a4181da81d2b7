"""Say why a conversation is blocked, and keep the cause apart from the advice."""

from typing import Self

from chatproof.wire.blocked import WallKind, fix_for_status, wall_reason


class BlockReason(str):
    """A whole message. Its `cause` leaves out the advice, as a test that scripted the block needs none."""

    cause: str

    @classmethod
    def of_blocker(cls, kind: WallKind, what_happened: str) -> Self:
        name = "a captcha or bot challenge" if kind in ("captcha", "challenge") else "a log-in wall"
        reason = cls(wall_reason(kind, what_happened))
        reason.cause = f"{name}: {what_happened}"
        return reason

    @classmethod
    def of_status(cls, status: int, what_happened: str) -> Self:
        reason = cls(f"{what_happened}; {fix_for_status(status)}")
        reason.cause = what_happened
        return reason


def cause_of(reason: str) -> str:
    return reason.cause if isinstance(reason, BlockReason) else reason
