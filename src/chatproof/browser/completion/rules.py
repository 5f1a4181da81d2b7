"""When a reply has ended: one pure function, `decide`, over tables of named rules. In each, the first that fits counts.

Waits are in units of `chat.quietTime`, for which the reply must have stood still.
"""

from collections.abc import Callable, Iterator
from math import inf
from typing import Generic, NamedTuple, TypeVar

from chatproof.browser.completion.observation import OF_THE_COMPOSER, Ending, Observation, OpenRequest, ShownSign

T = TypeVar("T")

BRIEF = 1
# Where nothing marks the end, stillness is the only sign, and it must outlast a pause for a tool call.
PATIENCE = 4
LONG = 8
LONGEST = 12
# For the page to draw what has just come.
DRAWING_S = 0.15
_RELEASING_S = 0.25

_STAYS = {
    "stop": "the stop button was still showing",
    "composer": "the input was still disabled",
    "button": "the send button had not come back",
    "pinned": "the typing indicator was still showing",
}
_WENT = {
    "stop": "the stop button went",
    "composer": "the input was enabled again",
    "button": "the send button came back",
}


class TurnDecision(NamedTuple):
    """The rule that fitted, and what it says."""

    rule: str
    ending: Ending | None = None
    """None means wait. Any outcome but `answered` is a fault."""
    is_at_work: bool = False
    """Only more of the reply can end the wait."""


class Wait(NamedTuple, Generic[T]):
    """For how long a sign of work, or an open request, holds a turn up."""

    name: str
    quiet_times: float
    fits: Callable[[Observation, T], object]


class Work(NamedTuple):
    """A reason to think that more is coming."""

    rule: str
    reason: str
    is_certain: bool = True


SIGN_WAITS: list[Wait[ShownSign]] = [
    Wait("stop button or typing selector", inf, lambda _, sign: sign.kind in ("stop", "pinned")),
    Wait("input locked for a choice", PATIENCE, lambda now, sign: sign.kind == "composer" and now.has_buttons),
    Wait("dots that went before", inf, lambda _, sign: sign.kind == "indicator" and sign.went_before and sign.moves),
    Wait(
        "caption after a message", BRIEF, lambda now, sign: sign.kind == "status" and (now.end_mark or now.signs_gone)
    ),
    Wait("locked input before the end", inf, lambda now, sign: not now.is_over and sign.kind == "composer"),
    Wait("sign of work before the end", inf, lambda now, sign: not now.is_over and (sign.moves or sign.went_before)),
    Wait("still sign before the end", LONG, lambda now, _: not now.is_over),
    Wait("dots after the end", LONGEST, lambda _, sign: sign.kind == "indicator" and sign.moves),
    Wait("changed caption or button after the end", BRIEF, lambda _, sign: sign.kind in ("status", "button")),
    Wait("locked input after the end", PATIENCE, lambda _, sign: sign.kind == "composer"),
    Wait("sign of work after the end", PATIENCE, lambda _, sign: sign.moves or sign.went_before),
    Wait("decoration", BRIEF, lambda _, __: True),
]


def _is_marked(now: Observation) -> bool:
    return now.end_mark == "turn" or (now.end_mark is not None and now.is_released)


def _seems_over(now: Observation, request: OpenRequest) -> bool:
    return bool(now.end_mark or now.is_released or (now.signs_gone and not request.carries_question))


REQUEST_WAITS: list[Wait[OpenRequest]] = [
    Wait("later stream", LONGEST, lambda _, request: request.role == "later" and request.is_stream),
    Wait("later request", PATIENCE, lambda _, request: request.role == "later"),
    Wait("request beside the reply", 2 * BRIEF, lambda _, request: request.role == "beside"),
    Wait(
        "request that is slow to close",
        PATIENCE,
        lambda now, _: now.request_ends_with_reply and now.end_mark == "turn" and now.signs_gone,
    ),
    Wait("request that ends with its reply", inf, lambda now, _: now.request_ends_with_reply),
    Wait(
        "request that stays open",
        0,
        lambda now, _: _is_marked(now) and (now.signs_gone or now.request_ends_with_reply is False),
    ),
    Wait("open request after the end mark", PATIENCE, lambda now, _: _is_marked(now)),
    Wait(
        "request that stayed open before",
        PATIENCE,
        lambda now, request: _seems_over(now, request) and now.request_ends_with_reply is False,
    ),
    Wait("open request after a sign of the end", LONG, _seems_over),
    Wait("stream without the question", LONGEST, lambda _, request: not request.carries_question),
    Wait("open request", inf, lambda _, __: True),
]


class OtherWait(NamedTuple):
    """For how long some other fact holds a turn up, and what to say if the time runs out."""

    name: str
    quiet_times: float
    fits: Callable[[Observation], object]
    reason: str


_SHOWED = 'it still showed "{0.status_line}"'
_UNMARKED = "the server had not marked the end"
_ANNOUNCED = "the server had announced more"
_ASKED = "the bot had asked for a moment"

# Each of these that fits counts.
OTHER_WAITS = [
    OtherWait("status line", inf, lambda now: now.status_line and not now.is_over, _SHOWED),
    OtherWait("status line after the end", PATIENCE, lambda now: now.status_line, _SHOWED),
    OtherWait("promised end mark", inf, lambda now: now.end_mark_due == "promised" and not now.is_released, _UNMARKED),
    OtherWait("promised end mark, composer free", PATIENCE, lambda now: now.end_mark_due == "promised", _UNMARKED),
    OtherWait("usual end mark", LONGEST, lambda now: now.end_mark_due == "usual" and not now.signs_gone, _UNMARKED),
    OtherWait("more announced", LONGEST, lambda now: now.is_more_announced and not now.is_released, _ANNOUNCED),
    OtherWait("asked for a moment", LONGEST, lambda now: now.asks_for_a_moment and not now.is_released, _ASKED),
    OtherWait("text not shown yet", LONGEST, lambda now: now.missing, "the widget had not shown all that it was sent"),
]


def _work_in(now: Observation) -> Iterator[Work]:
    for sign in now.signs:
        wait = next(wait for wait in SIGN_WAITS if wait.fits(now, sign))
        if not now.is_still_for(wait.quiet_times):
            reason = _STAYS.get(sign.kind, f"the typing indicator ({sign.name}) was still showing")
            yield Work(wait.name, reason, sign.kind in _STAYS or sign.went_before or not now.is_on_the_wire)
    for request in now.requests:
        own = next(own for own in REQUEST_WAITS if own.fits(now, request))
        if not now.is_still_for(own.quiet_times):
            yield Work(own.name, f"the request to {request.path} was still open")
    for other in OTHER_WAITS:
        if other.fits(now) and not now.is_still_for(other.quiet_times):
            yield Work(other.name, other.reason.format(now))


def _ends_in(now: Observation) -> dict[str, float]:
    """Return each sign of the end, with the seconds of stillness that must follow it."""
    drawing_s = min(DRAWING_S, now.quiet_s) if now.is_on_the_wire else now.quiet_s
    releasing_s = min(_RELEASING_S, now.quiet_s) if now.is_on_the_wire else now.quiet_s
    of_the_wire = [
        ("the chat request ended", now.has_request_ended and now.is_all_shown, drawing_s),
        ("the chat request ended", now.has_request_ended, 2 * now.quiet_s),
        ("the chat request ended", now.has_unread_request_ended, now.quiet_s),
        ("the server marked the end", now.end_mark == "turn", drawing_s if now.signs_gone else now.quiet_s),
    ]
    ends = dict([(reason, seconds) for reason, fits, seconds in of_the_wire if fits][:1])
    for kind in now.signs_gone:
        ends[_WENT.get(kind, "the typing indicator went")] = releasing_s if kind in OF_THE_COMPOSER else now.quiet_s
    return ends


class Assessment(NamedTuple):
    """What the tables above make of an observation."""

    work: Work | None
    ends: dict[str, float]
    needed_s: float


class EndRule(NamedTuple):
    """A step of `decide`: when it fits, and how the turn then ends."""

    name: str
    fits: Callable[[Observation, Assessment], object]
    ending: Callable[[Observation, Assessment], Ending | None] = lambda _, __: None
    """By default, the rule says to wait."""


def _timed_out(now: Observation, found: Assessment) -> Ending:
    work, when = found.work, f"after {now.timeout_s:g} s ({now.timeout_name})"
    if work and not now.characters:
        return "no_reply", f"{work.reason} {when}"
    if work and not work.is_certain and now.is_still_for(BRIEF):
        return "unreadable", f"{work.reason} {when}; if that is no sign of work, set typing in chat.selectors"
    reason = work.reason if work and work.is_certain else "the text was still changing"
    return "unfinished", f"{reason} {when}, at {now.characters} characters"


def _answered(now: Observation, found: Assessment) -> Ending:
    reasons = [*found.ends, *["the screen showed all that it brought"] * (now.has_request_ended and now.is_all_shown)]
    return "answered", ", ".join([*reasons, f"{'and ' * bool(reasons)}the text stood still for {found.needed_s:g} s"])


_AT_WORK, _NO_TEXT_YET = "at work", "no text yet"
_LOST = 'the widget shows only a part of what the server sent; it lacks "{0.missing:.120}"'
_STOPS = 'the reply stops in mid-sentence above the button "{0.continue_label}"'

RULES = [
    EndRule("not sent yet", lambda now, _: not now.was_sent and now.elapsed_s < PATIENCE * now.quiet_s),
    EndRule(
        "never sent",
        lambda now, _: not now.was_sent,
        lambda now, _: ("not_sent", f"nothing was sent within {PATIENCE * now.quiet_s:g} s"),
    ),
    EndRule("the widget may retry", lambda now, _: now.fault and not (now.is_still_for(BRIEF) or now.is_overdue)),
    EndRule("fault", lambda now, _: now.fault, lambda now, _: now.fault),
    EndRule(_AT_WORK, lambda now, found: found.work and not now.is_overdue),
    EndRule(
        _NO_TEXT_YET,
        lambda now, _: not (now.characters or now.is_overdue or (now.has_wire_ended and now.is_still_for(PATIENCE))),
    ),
    EndRule(
        "sent, and not drawn yet",
        lambda now, _: (
            now.why_no_text and now.why_no_text[0] == "unfinished" and not (now.is_overdue or now.is_still_for(LONGEST))
        ),
    ),
    EndRule(
        "possible misread at the timeout", lambda now, _: now.misread and now.is_overdue, lambda now, _: now.misread
    ),
    EndRule(
        "at work at the timeout", lambda now, found: found.work and (now.characters or not now.status_line), _timed_out
    ),
    EndRule("no text", lambda now, _: not now.characters, lambda now, _: now.misread or now.why_no_text),
    EndRule("text after the timeout", lambda now, _: now.last_text_s > now.timeout_s, _timed_out),
    EndRule("not still for long enough", lambda now, found: now.still_s < found.needed_s),
    EndRule("a misread may clear", lambda now, _: (now.stray_text or now.misread) and not now.is_still_for(PATIENCE)),
    EndRule(
        "withdrawn",
        lambda now, _: now.stray_text and now.is_withdrawn,
        lambda _, __: ("unfinished", "the widget shows a notice of its own"),
    ),
    EndRule("the reply may yet come", lambda now, _: now.stray_text and now.has_open_route and not now.is_overdue),
    EndRule("text from nowhere", lambda now, _: now.stray_text, lambda now, _: now.stray_text),
    EndRule("possible misread", lambda now, _: now.misread, lambda now, _: now.misread),
    EndRule("text lost by the widget", lambda now, _: now.missing, lambda now, _: ("unfinished", _LOST.format(now))),
    EndRule("end not marked", lambda now, _: now.unmarked_end, lambda now, _: now.unmarked_end),
    EndRule("offer to continue", lambda now, _: now.continue_label, lambda now, _: ("unfinished", _STOPS.format(now))),
    EndRule("done", lambda _, __: True, _answered),
]


def decide(now: Observation) -> TurnDecision:
    """Tell whether the turn has ended, and how."""
    ends = _ends_in(now)
    found = Assessment(next(_work_in(now), None), ends, min(ends.values(), default=PATIENCE * now.quiet_s))
    rule = next(rule for rule in RULES if rule.fits(now, found))
    name = found.work.rule if found.work and rule.name == _AT_WORK else rule.name
    return TurnDecision(name, rule.ending(now, found), is_at_work=rule.name in (_AT_WORK, _NO_TEXT_YET))
