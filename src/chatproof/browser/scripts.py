"""Load this package's JavaScript, and call the functions of js/ in a frame."""

import json
import re
from functools import cache
from importlib.resources import files
from typing import Any

from playwright.sync_api import Frame

from chatproof.browser.reading.style_filter import SPEAKER, TRAILING_CURSOR
from chatproof.browser.session.playwright_internals import untraced
from chatproof.wire.limits import MOST_CHARACTERS, MOST_ELEMENTS, MOST_MARKUP, MOST_RESPONSE, OPENING

# js/hooks.js passes a stream on in batches: when it pauses for this long, or else at the latest after this long.
STREAM_PAUSE_S, LONGEST_BATCH_S = 0.1, 1.0

_EXPORTS = """Watcher, aimAt, blockerBeside, blockerOnPage, blockerOver, consentBoxOf, describeMatches, findCandidates,
    hasHit, isBlockerField, isCovered, isDisabled, isReachable, numberOf, numbered, selectText, selectorFor,
    successorOf, surroundingsOf, takeFocus, takesText, valueOf, visibleMatches, wellFormed"""
_API = 'globalThis[Symbol.for("chatproof")]'
# The values that both languages need. js/globals.d.ts has their types.
_GLOBALS = {
    "LIMITS": {
        "characters": 2 * MOST_CHARACTERS,  # one may count twice in JavaScript, so Python takes the exact count
        "elements": MOST_ELEMENTS,
        "markup": MOST_MARKUP,
        "response": MOST_RESPONSE,
        "opening": OPENING,
    },
    "PATTERNS": {"speaker": SPEAKER.pattern, "trailingCursor": TRAILING_CURSOR.pattern},
    "BATCHES": {"pauseMs": STREAM_PAUSE_S * 1000, "longestMs": LONGEST_BATCH_S * 1000},
}
_NOT_NEEDED = re.compile(r"^import [^;]*;|^export |^ */\*\*[\s\S]*?\*/|^ *//.*|^ +", re.MULTILINE)


@cache
def read_scripts(*paths: str, package: str = "chatproof.browser") -> str:
    """Return these modules of the package as one script, without imports and exports, so that they share a scope.

    Comments and indentation go too, as every conversation sends the script and every frame parses it.
    """
    sources = (files(package).joinpath(path).read_text(encoding="utf-8") for path in paths)
    return "\n".join(_NOT_NEEDED.sub("", source) for source in sources)


@cache
def init_script() -> str:
    """Return all of js/ as an init script, which no content security policy holds back.

    Most frames are adverts, so all but the hooks runs only when it is first called.
    """
    names = {file.name for file in files(__package__).joinpath("js").iterdir() if file.name.endswith(".js")}
    # Constants of other modules are built from those of controls.js, so it comes first.
    modules = ["controls.js", *sorted(names - {"controls.js", "hooks.js"})]
    hooks, rest = read_scripts("js/hooks.js"), read_scripts(*(f"js/{name}" for name in modules))
    return (
        f"if (!{_API}) {{ const {{ {', '.join(_GLOBALS)} }} = {json.dumps(_GLOBALS)};\n"
        f"let api; {_API} = () => (api ??= (() => {{\n{rest}\nreturn {{ {_EXPORTS} }}; }})());\n"
        f"(() => {{\n{hooks}\n}})(); }}"
    )


def in_page(call: str) -> str:
    """Wrap a JavaScript expression as a function of `it` and `argument`, with the scripts' exports in scope."""
    return f"(it, argument) => {{ const {{ {_EXPORTS} }} = {_API}(); return {call}; }}"


def evaluate(frame: Frame, call: str, argument: object = None, *, it: int | None = None) -> Any:
    """Evaluate a JavaScript expression in the frame. `it` is the number of an object in js/registry.js."""
    # JSON is quicker than Playwright's own format.
    script = (
        f"async (given) => {{ const {{ {_EXPORTS} }} = {_API}(); const [number, argument] = JSON.parse(given);"
        f"const it = number && numbered(number); return JSON.stringify((await ({call})) ?? null, wellFormed); }}"
    )
    return json.loads(untraced(lambda: frame.evaluate(script, json.dumps([it, argument]))))
