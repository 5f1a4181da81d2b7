"""Turns as the rules saw them in a real browser. `python -m tests.support.timelines` records them again."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from playwright.sync_api import sync_playwright
from pydantic import TypeAdapter

from chatproof import ChatPage
from chatproof.browser.completion.observation import Observation
from chatproof.browser.completion.rules import decide
from chatproof.browser.session.launch import launch_configured
from chatproof.model.settings import Settings
from chatproof.model.use import Use
from tests.support.site import DROP, HANG, NEW_BUBBLE, Site, encoded

FOLDER = Path(__file__).parents[1] / "browser" / "completion" / "timelines"
_JSON = TypeAdapter(Observation)
_BLINKS = "display: inline-block; width: 4px; height: 12px; background: black; animation: throb 1s infinite"


class Scene(NamedTuple):
    habits: str
    script: list
    outcome: str
    waits: list[str]
    """Rules that must have held the turn up."""


SCENES = {
    "plain": Scene("", [0.5, "Open ", 0.3, "daily."], "answered", ["sign of work before the end"]),
    "pause-in-a-request": Scene("no-dots", ["One. ", 5.0, "Two."], "answered", ["open request"]),
    "pause-on-a-socket": Scene("no-dots&socket", ["A ", "b ", "c ", "d. ", 5.0, "E."], "answered", ["usual end mark"]),
    "tool-call": Scene("no-dots&socket", ["One. ", {"type": "tool_call"}, 5.0, "Two."], "answered", ["more announced"]),
    "asks-for-a-moment": Scene("no-dots&socket", ["Let me check.", 5.0, " Yes."], "answered", ["asked for a moment"]),
    "locked-input": Scene("no-dots&socket&locks", ["One. ", 5.0, "Two."], "answered", ["locked input before the end"]),
    "typewriter": Scene("no-dots&typewriter=2500", ["First. Second."], "answered", ["text not shown yet"]),
    "status-line": Scene("no-dots&socket&placeholder=Searching…", [2.0, "Found."], "answered", ["status line"]),
    "class-named-typing": Scene("html", ['Hello. <i class="typing">★</i>'], "answered", ["decoration"]),
    "caret-that-stays": Scene(
        "html", [f'Hello.<i class="caret" style="{_BLINKS}"></i>'], "answered", ["sign of work after the end"]
    ),
    "unreadable-traffic": Scene("no-dots&socket", [encoded("Yes, we do.")], "answered", ["not still for long enough"]),
    "request-left-open": Scene(
        "no-dots", ["All.", {"done": True}, HANG], "answered", ["open request after the end mark"]
    ),
    "never-ends": Scene("", ["It began", HANG], "unfinished", ["open request"]),
    "breaks-off": Scene("", ["It began", 0.3, DROP], "unfinished", ["the widget may retry"]),
    "cut-by-the-widget": Scene("cuts=16", ["It costs nothing ", "extra abroad."], "unfinished", ["text not shown yet"]),
    "continue": Scene("html", ["Take off the wheel and then push the<button>Continue</button>"], "unfinished", []),
    "silence": Scene("no-dots", [], "no_reply", ["no text yet"]),
    "blank-bubble": Scene("no-dots", [NEW_BUBBLE], "empty", ["no text yet"]),
    "dead-widget": Scene("dead", [], "not_sent", ["not sent yet"]),
    "text-from-nowhere": Scene("no-dots&greets-on-send=200", [], "unreadable", ["not still for long enough"]),
}


def read_timeline(name):
    return [_JSON.validate_json(line) for line in (FOLDER / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()]


def record(browser, scene):
    site, seen = Site(), []
    site.scripts = {"the question": scene.script}

    def noting(now):
        seen.append(now)
        return decide(now)

    with browser.new_context() as context, patch("chatproof.browser.completion.turn.decide", noting):
        settings = {"use": {"baseURL": f"{site.url}?{scene.habits}"}, "chat": {"replyTimeout": 15_000}}
        chat = ChatPage(context.new_page(), Settings.model_validate(settings))
        chat.open()
        chat.ask("the question")
    site.close()
    return seen


def thinned(seen):
    """The first and the last of each stretch in which only the clocks run."""
    states = [(replace(now, elapsed_s=0, still_s=0), decide(now).rule) for now in seen]
    around = zip([None, *states], states, [*states[1:], None], seen, strict=False)
    return [now for before, state, after, now in around if not before == state == after]


def rounded(now):
    return replace(now, **{name: round(getattr(now, name), 4) for name in ("elapsed_s", "still_s", "last_text_s")})


if __name__ == "__main__":
    with sync_playwright() as playwright, launch_configured(playwright, Use()) as launched:
        for name, scene in SCENES.items():
            lines = [_JSON.dump_json(rounded(now), exclude_defaults=True) for now in thinned(record(launched, scene))]
            (FOLDER / f"{name}.jsonl").write_bytes(b"\n".join([*lines, b""]))
