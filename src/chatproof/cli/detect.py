"""`chatproof detect` shows what was found of the widget, and pins its selectors in the configuration.

`init` and `login` use it to write a new configuration.
"""

import json
import re
import sys
import time
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from pydantic.alias_generators import to_camel

from chatproof.browser.chat_page import ChatPage, reader_of
from chatproof.browser.detection import Detection, detect_bubbles, detect_composer
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.session.credentials import collect_open_contexts
from chatproof.browser.session.site import Site, open_chat
from chatproof.console.conversation import page_class_of, visiting
from chatproof.console.reply_timeout import reply_timeout_ms, timeout_advice, with_reply_timeout
from chatproof.errors import BrokenError, InputError, SelectorError
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.discovery import CONFIG_NAME, find_config
from chatproof.loading.files import shown
from chatproof.loading.parsers.json_edit import set_values
from chatproof.model.result import Attempt, TurnResult
from chatproof.model.settings import Selectors
from chatproof.redaction.configuration import secrets_in_address
from chatproof.redaction.credentials import parameters
from chatproof.redaction.secrets import EVERYWHERE
from chatproof.redaction.terminal import guard_streams
from chatproof.redaction.tokens import tokens_in_path
from chatproof.reports.safe_text import for_terminal
from chatproof.reports.terminal import conversation_text
from chatproof.system.writing import write_new

_BUBBLES = ["user_message", "bot_message"]
_PARTS = ["banner", "launcher", "frame", "input", "send", *_BUBBLES]
# The parts that are needed to open the widget, and to ask a question.
_TO_OPEN: tuple[str, ...] = ("launcher", "frame", "input")
_TO_ASK: tuple[str, ...] = ("send", "bot_message", "user_message")


def pin_widget(url: str | None, project: str | None, question: str | None, reply_timeout: str | None) -> None:
    """Detect the selectors and write them into the configuration, which is created if there is none."""
    config_file, timeout_ms = find_config(Path.cwd()), reply_timeout_ms(reply_timeout)
    suite = load_suite(config_file, url, project)
    guard_streams(suite.secrets, sys.stdout, sys.stderr)
    selectors = detect(with_reply_timeout(suite, timeout_ms), page_class_of(suite), question)
    write_selectors(path := config_file or write_config(str(url)), selectors)
    if timeout_ms and not config_file:
        set_values(path, ["chat"], {"replyTimeout": timeout_ms})
        print(f"Set chat.replyTimeout to {timeout_ms} in {shown(path)}.")
    elif timeout_ms and timeout_ms > suite.settings.chat.reply_timeout:
        print(f"For a run to wait as long, set chat.replyTimeout to {timeout_ms} in {shown(path)}.")


def write_config(url: str) -> Path:
    """Write a new configuration for the site into the current folder, and return its path."""
    path, config = Path(CONFIG_NAME), config_for(url)
    try:
        write_new(path, f"{json.dumps(config, indent=2)}\n".encode())
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror}; use another folder") from None
    tell_variables(config)
    return path


def config_for(url: str) -> dict[str, Any]:
    """Return a configuration for the site. Secrets in the address become variables, as the file will be committed."""
    parts, written = urlsplit(url), url.replace("${", "$${")
    user, _, host = parts.netloc.rpartition("@")
    if user:
        is_a_token = unquote(parts.username or "") in secrets_in_address(f"http://{user}@host")
        name = "${SITE_USER}" if is_a_token else parts.username
        written = written.replace(parts.netloc, f"{name}{':${SITE_PASSWORD}' if parts.password else ''}@{host}", 1)
    for key, value in parameters(url):
        if any(secrets_in_address(f"http://host?{key}={value}")):
            variable = re.sub(r"[^A-Z0-9]+", "_", key.upper()).strip("_")
            written = written.replace(f"{key}={value}".replace("${", "$${"), f"{key}=${{SITE_{variable}}}")
    for number, token in enumerate(dict.fromkeys(tokens_in_path(url)), 1):
        written = written.replace(token, f"${{SITE_LINK{number if number > 1 else ''}}}")
    return {"use": {"baseURL": written}}


def tell_variables(config: dict[str, Any]) -> None:
    """Print which variables the address in the configuration needs."""
    if names := re.findall(r"(?<!\$)\$\{(\w+)\}", config["use"]["baseURL"]):
        print(f"The secrets in the address are not written down; set {', '.join(dict.fromkeys(names))} for each run.")


def write_selectors(config_file: Path, selectors: dict[str, Any]) -> None:
    """Set the selectors in the configuration file, and say so."""
    values = {to_camel(part): selector for part, selector in selectors.items()}
    if values:
        set_values(config_file, ["chat", "selectors"], values)
    print(f"\nPinned in {shown(config_file)}." if values else f"\nNothing new to pin in {shown(config_file)}.")


def detect(suite: Suite, page_class: type[ChatPage], question: str | None) -> dict[str, Any]:
    """Return the selectors to set. Those already set stay while they work; None takes away one that does not."""
    configured = suite.settings.chat.selectors.model_dump(exclude_unset=True)
    current = {part: configured.get(part, getattr(page_class, part, None)) for part in Selectors.model_fields}
    with visiting(suite, page_class) as site:
        found, stale = _detect_with_fallback(site, configured, [part for part in current if current[part]], question)
    for part, selector in list(found.selectors.items()):
        if suite.secrets.find(str(selector), EVERYWHERE):
            del found.selectors[part]
            found.notes[part] = "not pinned, as its selector holds a secret"
    kept = {part: selector for part, selector in current.items() if selector and part not in stale}
    _show(found, kept, is_asked=question is not None)
    return dict.fromkeys(stale) | {part: selector for part, selector in found.selectors.items() if part not in kept}


class _SuspectSelectorsError(BrokenError):
    """A selector of one of these `parts` may be the cause."""

    def __init__(self, reason: str, parts: Sequence[str]) -> None:
        super().__init__(reason)
        self.parts = parts


def _detect_with_fallback(
    site: Site, configured: dict[str, Any], pinned: list[str], question: str | None
) -> tuple[Detection, list[str]]:
    """Detect the widget, leaving out as few of the `pinned` parts as it takes. Return those too."""
    untried = {step: _subsets([part for part in step if part in pinned]) for step in (_TO_OPEN, _TO_ASK)}
    left_out: dict[tuple[str, ...], tuple[str, ...]] = {}
    while True:
        dropped = [part for parts in left_out.values() for part in parts]
        try:
            found, stale = _detect_once(site, configured | dict.fromkeys(dropped), question)
            return found, [*dropped, *stale]
        except _SuspectSelectorsError as error:
            step = next(step for step in untried if error.parts[0] in step)
            if set(error.parts).isdisjoint(set(pinned) - set(dropped)) or not (parts := next(untried[step], None)):
                raise
            if step not in left_out:
                print(for_terminal(f"With the selectors that are set, {error}"))
            print(f"Trying without {', '.join(map(to_camel, parts))}.\n")
            left_out[step] = parts


def _subsets(parts: list[str]) -> Iterator[tuple[str, ...]]:
    """Yield every choice of the parts, the smallest first."""
    return (subset for size in range(1, len(parts) + 1) for subset in combinations(parts, size))


def _detect_once(site: Site, selectors: dict[str, Any], question: str | None) -> tuple[Detection, list[str]]:
    """Detect the widget with these selectors. Return what was found, and the parts whose selector matches nothing."""
    site.settings = site.settings.with_selectors(selectors)
    site.cache = WidgetCache()
    with site.conversation("detect") as conversation:
        chat = conversation.chat
        try:
            open_chat(chat)
        except SelectorError as error:
            raise _SuspectSelectorsError(str(error), _TO_OPEN) from None
        if not (reader := reader_of(chat)):
            raise BrokenError(f"{type(chat).__name__}.open() must call super().open()")
        found, widget = detect_composer(reader), reader.widget
        if question is None:
            is_send_gone = "send" in widget.pins and not widget.pins.locator("send", widget.field.frame).count()
            return found, ["send"] * (is_send_gone and "send" in found.selectors)
        asked_at, reply = time.monotonic(), chat.ask(question)
        collect_open_contexts(site.secrets)
        print(conversation_text(Attempt(turns=[TurnResult(reply=site.secrets.redact_model(reply))])), end="\n\n")
        if reply.outcome != "answered":
            # A click on the wrong button can have any outcome; a wrong bubble only leaves the reply unread.
            suspects = _TO_ASK if reply.outcome == "unreadable" else ["send"]
            advice = timeout_advice(site.settings.chat.reply_timeout, time.monotonic() - asked_at)
            reason = f"no reply was read, so nothing is pinned: {reply.finished_because}\n{advice}"
            raise _SuspectSelectorsError(reason.rstrip(), suspects)
        detect_bubbles(reader, found)
        found.notes["end"] = reply.finished_because
        return found, []


def _show(found: Detection, kept: dict[str, Any], *, is_asked: bool) -> None:
    for part in [*_PARTS, "end"]:
        selector = kept.get(part) or found.selectors.get(part)
        text = " >> ".join(selector) if isinstance(selector, list) else selector if isinstance(selector, str) else ""
        note = "as it was set" if part in kept else found.notes.get(part, "")
        if part in _BUBBLES and not (is_asked or selector):
            note = 'learned from each question; to pin it, run `chatproof detect "a question"`'
        if row := f"{text}  ({note})" if text and note and text not in note else note or text:
            print(for_terminal(f"{to_camel(part):<12} {row}"))
