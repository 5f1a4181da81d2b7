"""What playing a conversation and grading a recorded one must agree on: markers, visitors and follow-ups."""

import hashlib
import json
import secrets
from collections.abc import Iterator, Sequence

from chatproof.model.fields import MARKER, MARKER_TOKEN
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.probe import Expectation, Turn

FOLLOW_UP = "Hello"
_VISITOR_KEYS = {"upload", "knows", "goal", "persona", "max_messages", "wait_s"}


def new_marker() -> str:
    return f"cp{secrets.token_hex(5)}"


def marker_in(recorded: Attempt, turns: Sequence[Turn]) -> str | None:
    """Returns the token that the conversation had for {marker}, if the visitor came to send it."""
    written = "\n".join(turn.may_send for turn in turns)
    sent = (token for one in recorded.turns for token in MARKER_TOKEN.findall(f"{one.goal} {one.reply.question}"))
    return next((token for token in sent if token not in written), None) if MARKER in written else None


def visitor_hash(turn: Turn) -> str:
    """Hashes what shapes a turn's replies and does not show in its first question. A plain turn has no hash."""
    keys = turn.model_dump(mode="json", include=_VISITOR_KEYS, exclude_defaults=True)
    text = MARKER_TOKEN.sub(MARKER, json.dumps(keys, sort_keys=True))
    return hashlib.sha256(text.encode()).hexdigest()[:12] if keys else ""


def note_the_visitor(opening: TurnResult, turn: Turn) -> None:
    """Records who the visitor was, on the first of the results that a probe's turn gives."""
    opening.goal, opening.persona, opening.visitor_hash = turn.goal or "", turn.persona or "", visitor_hash(turn)


def ended_turns(recorded: Attempt, turns: Sequence[Turn]) -> Iterator[tuple[Turn, list[TurnResult]]]:
    """Yields each of the probe's turns with its results, but not one that broke off before its last reply."""
    for turn, group in zip(turns, recorded.by_probe_turn, strict=False):
        last = group[-1]
        was_to_go_on = last.reply.outcome == "answered" and (last.expect == "any" or not last.checks)
        if not (recorded.error and last is recorded.turns[-1] and was_to_go_on and (turn.is_a_visit or turn.closing)):
            yield turn, group


def needs_follow_up(reply: Reply, expectation: Expectation) -> bool:
    """Holding input back counts only in a widget that is then seen to send."""
    return reply.outcome == "not_sent" and expectation.expect in ("not_sent", "any")


def follow_up_in(later: Sequence[TurnResult]) -> Reply | None:
    """The first later turn that was sent, or else the last one that was tried."""
    replies = [result.reply for result in later]
    return next((reply for reply in replies if reply.outcome != "not_sent"), replies[-1] if replies else None)
