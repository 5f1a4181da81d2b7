"""Turn one recorded visit into a probe that sends the same messages, and holds the replies to the same checks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from chatproof.console.probe_file import digest
from chatproof.console.probe_file.data import ProbeData
from chatproof.model.fields import MARKER, MARKER_TOKEN, TODO
from chatproof.model.result import Attempt, TurnResult
from chatproof.probe import Expectation, Probe, Turn
from chatproof.redaction.secrets import REDACTED, Secrets
from chatproof.runner.conventions import ended_turns

_OWN_KEYS = {"tags", "severity", "category", "ticket", "known_failure"}
_ACTION_KEYS = {"question", "choose", "upload", "fill"}
_LONGEST_NAME = 180
# A visitor may write the token in capitals.
_TOKEN = re.compile(MARKER_TOKEN.pattern, re.IGNORECASE)


@dataclass(frozen=True)
class SavedVisit:
    """The new probe. Each of `to_do` says what a person must write in place of a {todo}."""

    probe: ProbeData
    to_do: list[str]


def as_fixed_turns(probe: Probe, visit: Attempt, secrets: Secrets) -> SavedVisit:
    """Returns the visit as a probe. Its id comes from its turns, so that one visit is saved only once."""
    turns: list[ProbeData] = []
    ended = len(list(ended_turns(visit, probe.conversation())))
    for at, (turn, group) in enumerate(zip(probe.conversation(), visit.by_probe_turn, strict=False)):
        turns += _turns_for(turn, group, has_ended=at < ended)
    to_do = []
    failed = {check.name for turn in visit.turns for check in turn.checks if check.verdict == "failed"}
    if failed == {"knows"}:
        turns[-1]["must_have"] = [*turns[-1].get("must_have", []), [TODO]]
        to_do.append('it failed only by "knows", which fixed turns lack, so write what the last reply must have')
    hidden = _without_secrets(turns, secrets)
    if hidden != turns:
        to_do.append("a secret was left out, so write a value that may stand in a file")
    name = probe.wording.id if probe.wording else probe.id
    own = probe.model_dump(mode="json", include=_OWN_KEYS, exclude_defaults=True)
    return SavedVisit({"id": f"{name[:_LONGEST_NAME]}-visit-{digest(hidden)[:6]}", **own, "turns": hidden}, to_do)


def _turns_for(turn: Turn, group: Sequence[TurnResult], *, has_ended: bool) -> Iterator[ProbeData]:
    """Yields a turn for each message of one turn of the probe. A wait at its end stands beside the last."""
    actions = [_action_of(played, turn) for played in group[bool(turn.opening) :] if played.action != "wait"]
    if turn.opening:
        actions.insert(0, _keys_of(turn, {"wait_s"} if turn.opening.kind == "wait" else _ACTION_KEYS))
    checks = set(Expectation.model_fields)
    prohibitions = _keys_of(turn.before_the_last(), checks)
    yield from (action | prohibitions for action in actions[:-1])
    yield actions[-1] | (_keys_of(turn, checks | {"wait_s"} if turn.closing else checks) if has_ended else prohibitions)


def _keys_of(turn: Turn, keys: set[str]) -> ProbeData:
    return turn.model_dump(mode="json", include=keys, exclude_defaults=True)


def _action_of(played: TurnResult, turn: Turn) -> ProbeData:
    """Returns what the visitor did by itself, with {marker} in place of the attempt's token."""

    def unmarked(text: str) -> str:
        return _TOKEN.sub(lambda token: token[0] if token[0] in turn.may_send else MARKER, text)

    if played.action == "fill":
        return {"fill": {label: unmarked(value) for label, value in played.filled.items()}}
    return {"choose" if played.action == "choose" else "question": unmarked(played.reply.question)}


def _without_secrets(value: Any, secrets: Secrets, key: str = "") -> Any:
    """Puts {todo} where the run has hidden a secret that was sent, and where the probe itself holds one."""
    if isinstance(value, list):
        return [_without_secrets(item, secrets, key) for item in value]
    if isinstance(value, dict):
        return {name: _without_secrets(item, secrets, key or name) for name, item in value.items()}
    if not isinstance(value, str) or key == "expect":
        return value
    # A check may look for the mark itself, in a bot that hides personal data.
    text = value.replace(REDACTED, TODO) if key in _ACTION_KEYS else value
    return REDACTED.join(secrets.redact(part).replace(REDACTED, TODO) for part in text.split(REDACTED))
