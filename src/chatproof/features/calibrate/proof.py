"""Build a turn's checks one at a time, and keep only those that the real grader lets every sample pass."""

from collections import Counter
from collections.abc import Sequence

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Turn
from chatproof.validators.grader import Grader

# No proposed key bears on these, and they may cost time or money at each try.
_BESIDE_THE_POINT: dict[str, object] = {"judge": {}, "checks": [], "max_first_text_s": None, "max_reply_s": None}


class Proof:
    """A reply that the turn's own checks fail goes on failing them, but may fail no more of them."""

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader) -> None:
        self.turn = turn
        self.objection = ""
        """Why the last change was not taken."""
        self._grader = grader
        self._replies = list({(reply.text, repr(reply.cards)): reply for reply in replies}.values())
        self._faults = [_faults(self._grade(reply, turn)) for reply in self._replies]

    def adopt(self, *, most_close_calls: int | None = None, **keys: object) -> bool:
        """`most_close_calls` is how many different replies may only just pass the `expected_answer`."""
        changed = self.turn.model_copy(update=keys)
        faults, close_calls = [], 0
        for reply, before in zip(self._replies, self._faults, strict=True):
            checks = self._grade(reply, changed)
            faults.append(_faults(checks))
            if new := faults[-1] - before:
                self.objection = next(one.reason for one in checks if one.name in new and one.verdict != "passed")
                return False
            close_calls += any(one.name == "expected_answer" and one.close for one in checks)
            if most_close_calls is not None and close_calls > most_close_calls:
                self.objection = "too many replies pass it only as close calls"
                return False
        self.turn, self._faults = changed, faults
        return True

    def _grade(self, reply: Reply, turn: Turn) -> list[CheckResult]:
        return self._grader.grade(reply, turn.model_copy(update=_BESIDE_THE_POINT))


def passes(reply: Reply, turn: Turn, grader: Grader) -> bool:
    return not _faults(grader.grade(reply, turn.model_copy(update=_BESIDE_THE_POINT)))


def _faults(checks: Sequence[CheckResult]) -> Counter[str]:
    return Counter(check.name for check in checks if check.verdict != "passed")
