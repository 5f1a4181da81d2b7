"""The Python side of in_page/watcher.js."""

import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Literal, Self

from playwright.sync_api import ElementHandle, Error, Locator
from pydantic import BaseModel, Field

from chatproof.channels.browser.scripts import in_page
from chatproof.model.reply import Link

_HAND_IN = "(elements, [watcher, part]) => void watcher.parts.handed.set(part, elements)"


class Bubble(BaseModel):
    text: str
    html: str
    links: list[Link]
    buttons: list[str]


class Stray(BaseModel):
    """New text in the widget that is in no bubble of the reply."""

    text: str
    selector: str


class Notice(BaseModel):
    """New text that may report an error, and how the page marks it."""

    text: str
    mark: Literal["error", "alert"] | None


class Sight(BaseModel):
    """What the page shows now. Times are seconds since the question was sent."""

    seen_at: float = Field(default_factory=time.monotonic)
    elapsed_s: float
    changed_s: float
    first_text_s: float | None
    last_text_s: float | None
    last_typing_s: float | None
    is_typing: bool
    is_last_text_under_indicator: bool
    input_text: str
    has_bot_bubbles: bool
    has_broken_socket: bool
    echo: str | None
    doubt: Literal["echo_lost", "rewritten", "whose", "all_visitors"] | None
    bubbles: list[Bubble]
    strays: list[Stray]
    notices: list[Notice]

    @property
    def text(self) -> str:
        return "\n\n".join(bubble.text for bubble in self.bubbles if bubble.text)


class Watcher:
    """Follows CSS selectors inside the page. For any other locator, Playwright hands the elements in at each look."""

    def __init__(self, anchor: Locator, selectors: Mapping[str, str], locators: Mapping[str, Locator]) -> None:
        self._handle = anchor.evaluate_handle(in_page("new Watcher(argument)"), selectors)
        handed = self._handle.evaluate("watcher => [...watcher.parts.handed.keys()]")
        self._handed = {part: locators[part] for part in handed}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None or issubclass(kind, Exception):  # after a time limit, the page may never answer again
            with suppress(Error):
                self._handle.evaluate("watcher => watcher.stop()")

    def begin(self, question: str) -> None:
        self._hand_in()
        self._handle.evaluate("(watcher, question) => watcher.begin(question)", question)

    def look(self, after_s: float) -> Sight:
        if self._handed:
            self._handle.evaluate("(_, ms) => new Promise(done => setTimeout(done, ms))", min(after_s * 1000, 50))
            self._hand_in()
            after_s = 0
        return Sight.model_validate_json(self._handle.evaluate("(watcher, ms) => watcher.report(ms)", after_s * 1000))

    def quick_reply(self, label: str) -> ElementHandle | None:
        self._hand_in()
        return self._handle.evaluate_handle("(watcher, label) => watcher.quickReply(label)", label).as_element()

    def _hand_in(self) -> None:
        for part, locator in self._handed.items():
            try:
                locator.evaluate_all(_HAND_IN, [self._handle, part])
            except Error as error:
                # With no match in a frame, Playwright evaluates in the page around it.
                if "only in the context they were created" not in error.message:
                    raise
                self._handle.evaluate(
                    "(watcher, [part, elements]) => void watcher.parts.handed.set(part, elements)",
                    [part, locator.element_handles()],
                )
