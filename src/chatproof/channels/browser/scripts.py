"""The scripts in in_page/. They go in as an init script, which no content security policy holds back."""

import json
import re
from functools import cache
from importlib.resources import files

from chatproof.channels.browser.limits import FOR_THE_PAGE

_EXPORTS = """Watcher, candidates, isCovered, isDisabled, isReachable, isWallField, selectorFor, successorOf,
    surroundingsOf, survey, surveyedElement, wallBeside, wallOnPage, wallOver"""
_API = 'globalThis[Symbol.for("chatproof")]'


@cache
def init_script() -> str:
    """All modules in one scope. Most frames are adverts, so all but the hooks runs only when it is first called."""
    folder = files(__package__) / "in_page"
    sources = {
        file.name: re.sub(r"^import [^;]*;|^export ", "", file.read_text(encoding="utf-8"), flags=re.MULTILINE)
        for file in folder.iterdir()
        if file.name.endswith(".js")
    }
    hooks, rest = sources.pop("hooks.js"), "\n".join(source for _, source in sorted(sources.items()))
    return (
        f"if (!{_API}) {{ const LIMITS = {json.dumps(FOR_THE_PAGE)};\n"
        f"let api; {_API} = () => (api ??= (() => {{\n{rest}\nreturn {{ {_EXPORTS} }}; }})());\n"
        f"(() => {{\n{hooks}\ninstallHooks(); }})(); }}"
    )


def in_page(call: str) -> str:
    """A function of `it` and one `argument`, with the scripts' exports in scope."""
    return f"(it, argument) => {{ const {{ {_EXPORTS} }} = {_API}(); return {call}; }}"
