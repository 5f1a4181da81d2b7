"""The scripts in js/. They go in as an init script, which no content security policy holds back."""

import json
import re
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from playwright.sync_api import Frame

from chatproof.browser.session.untraced import untraced
from chatproof.wire.limits import MOST_CHARACTERS, MOST_ELEMENTS, MOST_MARKUP, MOST_RESPONSE, OPENING

_EXPORTS = """Watcher, aimAt, candidates, consentBoxOf, hasHit, isCovered, isDisabled, isReachable, isWallField,
    numberOf, numbered, selectText, selectorFor, successorOf, surroundingsOf, survey, takeFocus, takesText, valueOf,
    visibleMatches, wallBeside, wallOnPage, wallOver, wellFormed"""
_API = 'globalThis[Symbol.for("chatproof")]'
# A character may count twice in JavaScript, so the exact count is taken in Python.
_LIMITS = {
    "characters": 2 * MOST_CHARACTERS,
    "elements": MOST_ELEMENTS,
    "markup": MOST_MARKUP,
    "response": MOST_RESPONSE,
    "opening": OPENING,
}


_NOT_NEEDED = re.compile(r"^import [^;]*;|^export |^ */\*\*[\s\S]*?\*/|^ *//.*|^ +", re.MULTILINE)


def as_plain_script(module: Traversable) -> str:
    """Without its imports and exports, to share one scope with the modules that it imports.

    Comments and indentation go too, as every conversation sends the script and every frame parses it.
    """
    return _NOT_NEEDED.sub("", module.read_text(encoding="utf-8"))


@cache
def init_script() -> str:
    """All modules in one scope. Most frames are adverts, so all but the hooks runs only when it is first called."""
    folder = files(__package__) / "js"
    sources = {file.name: as_plain_script(file) for file in folder.iterdir() if file.name.endswith(".js")}
    hooks, rest = sources.pop("hooks.js"), "\n".join(source for _, source in sorted(sources.items()))
    return (
        f"if (!{_API}) {{ const LIMITS = {json.dumps(_LIMITS)};\n"
        f"let api; {_API} = () => (api ??= (() => {{\n{rest}\nreturn {{ {_EXPORTS} }}; }})());\n"
        f"(() => {{\n{hooks}\ninstallHooks(); }})(); }}"
    )


def in_page(call: str) -> str:
    """A function of `it` and one `argument`, with the scripts' exports in scope."""
    return f"(it, argument) => {{ const {{ {_EXPORTS} }} = {_API}(); return {call}; }}"


def evaluate(frame: Frame, call: str, argument: object = None, *, it: int | None = None) -> Any:
    """`it` is the number of a thing in the page. Data goes as JSON, which is quicker than Playwright's own format."""
    return json.loads(evaluate_as_json(frame, call, argument, it=it))


def evaluate_as_json(frame: Frame, call: str, argument: object = None, *, it: int | None = None) -> str:
    script = (
        f"async (given) => {{ const {{ {_EXPORTS} }} = {_API}(); const [number, argument] = JSON.parse(given);"
        f"const it = number && numbered(number); return JSON.stringify((await ({call})) ?? null, wellFormed); }}"
    )
    return str(untraced(lambda: frame.evaluate(script, json.dumps([it, argument]))))
