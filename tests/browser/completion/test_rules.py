"""The end of a reply, decided without a browser."""

from dataclasses import replace
from math import inf

import pytest

from chatproof.browser.completion.observation import Observation, OpenRequest, ShownSign
from chatproof.browser.completion.rules import OTHER_WAITS, REQUEST_WAITS, RULES, SIGN_WAITS, decide
from tests.support.timelines import SCENES, read_timeline

TEXT = Observation(elapsed_s=20, quiet_s=1, timeout_s=100, characters=12, is_on_the_wire=True, is_all_shown=True)
ENDED = replace(TEXT, has_request_ended=True)
MISREAD = ("unreadable", "why")


def showing(now, kind, **sign):
    return replace(now, signs=(ShownSign(kind, "span.it", **sign),))


def asking(now=TEXT, role="reply", *, request=None, **facts):
    return replace(now, requests=(OpenRequest("/chat", role, **request or {}),), **facts)


# By the rule's name: what is seen, and for how many seconds of stillness it holds the turn up.
WAITS = {
    "stop button or typing selector": (showing(ENDED, "stop"), inf),
    "input locked for a choice": (showing(replace(TEXT, has_buttons=True), "composer"), 4),
    "dots that went before": (showing(ENDED, "indicator", moves=True, went_before=True), inf),
    "caption after a message": (showing(replace(TEXT, end_mark="message"), "status"), 1),
    "locked input before the end": (showing(TEXT, "composer"), inf),
    "sign of work before the end": (showing(TEXT, "marker", moves=True), inf),
    "still sign before the end": (showing(TEXT, "indicator"), 8),
    "dots after the end": (showing(ENDED, "indicator", moves=True), 12),
    "changed caption or button after the end": (showing(ENDED, "button", went_before=True), 1),
    "locked input after the end": (showing(ENDED, "composer"), 4),
    "sign of work after the end": (showing(ENDED, "marker", moves=True), 4),
    "decoration": (showing(ENDED, "indicator"), 1),
    "later stream": (asking(ENDED, "later", request={"is_stream": True}), 12),
    "later request": (asking(ENDED, "later"), 4),
    "request beside the reply": (asking(ENDED, "beside"), 2),
    "request that is slow to close": (asking(request_ends_with_reply=True, end_mark="turn", signs_gone=("stop",)), 4),
    "request that ends with its reply": (asking(request_ends_with_reply=True, end_mark="turn"), inf),
    "request that stays open": (asking(end_mark="turn", request_ends_with_reply=False), 0),
    "open request after the end mark": (asking(end_mark="turn"), 4),
    "request that stayed open before": (asking(end_mark="message", request_ends_with_reply=False), 4),
    "open request after a sign of the end": (asking(end_mark="message"), 8),
    "stream without the question": (asking(request={"carries_question": False}), 12),
    "open request": (asking(), inf),
    "status line": (replace(TEXT, status_line="Searching…"), inf),
    "status line after the end": (replace(ENDED, status_line="Searching…"), 4),
    "promised end mark": (replace(TEXT, end_mark_due="promised"), inf),
    "promised end mark, composer free": (replace(TEXT, end_mark_due="promised", signs_gone=("stop",)), 4),
    "usual end mark": (replace(TEXT, end_mark_due="usual"), 12),
    "more announced": (replace(ENDED, is_more_announced=True), 12),
    "asked for a moment": (replace(ENDED, asks_for_a_moment=True), 12),
    "text not shown yet": (replace(ENDED, missing="abroad"), 12),
}
STILL = replace(ENDED, still_s=15)
LATE = replace(STILL, elapsed_s=100)
ENDINGS = {
    "never sent": (replace(STILL, was_sent=False), "not_sent"),
    "fault": (replace(STILL, fault=("error", "why")), "error"),
    "possible misread at the timeout": (showing(replace(LATE, misread=MISREAD), "stop"), "unreadable"),
    "at work at the timeout": (showing(LATE, "stop"), "unfinished"),
    "no text": (replace(STILL, characters=0, why_no_text=("empty", "why")), "empty"),
    "sent, and not drawn yet": (replace(STILL, characters=0, still_s=11, why_no_text=("unfinished", "why")), None),
    "text after the timeout": (replace(LATE, last_text_s=101), "unfinished"),
    "a misread may clear": (replace(STILL, misread=MISREAD, still_s=3), None),
    "withdrawn": (replace(STILL, stray_text=MISREAD, is_withdrawn=True), "unfinished"),
    "the reply may yet come": (replace(STILL, stray_text=MISREAD, has_open_route=True), None),
    "text from nowhere": (replace(STILL, stray_text=MISREAD), "unreadable"),
    "possible misread": (replace(STILL, misread=MISREAD), "unreadable"),
    "text lost by the widget": (replace(STILL, missing="abroad"), "unfinished"),
    "end not marked": (replace(STILL, unmarked_end=("unfinished", "why")), "unfinished"),
    "offer to continue": (replace(STILL, continue_label="Continue"), "unfinished"),
    "done": (STILL, "answered"),
}


@pytest.mark.parametrize("name", SCENES)
def test_a_recorded_turn_ends_at_its_last_look_and_no_sooner(name):
    *waits, last = map(decide, read_timeline(name))

    assert [one.ending for one in waits] == [None] * len(waits)
    assert set(SCENES[name].waits) <= {one.rule for one in waits}
    assert last.ending[0] == SCENES[name].outcome


@pytest.mark.parametrize("name", WAITS)
def test_each_wait_lasts_for_its_time(name):
    now, seconds = WAITS[name]

    held_up = [still_s for still_s in range(60) if decide(replace(now, still_s=still_s)).rule == name]

    assert held_up == list(range(min(seconds, 60)))


@pytest.mark.parametrize("name", ENDINGS)
def test_each_ending(name):
    now, outcome = ENDINGS[name]

    decision = decide(now)

    assert (decision.rule, decision.ending and decision.ending[0]) == (name, outcome)


def test_every_rule_has_a_case():
    recorded = {wait for scene in SCENES.values() for wait in scene.waits}
    names = [rule.name for rule in [*SIGN_WAITS, *REQUEST_WAITS, *OTHER_WAITS, *RULES]]

    assert set(names) - {*WAITS, *ENDINGS, *recorded} == {"at work"}  # it goes by the name of its wait


def test_the_bot_is_not_blamed_for_motion_that_was_never_seen_to_stop():
    now = replace(TEXT, elapsed_s=100, still_s=90)

    outcomes = [decide(showing(now, "marker", moves=True, went_before=went)).ending[0] for went in (False, True)]

    assert outcomes == ["unreadable", "unfinished"]
