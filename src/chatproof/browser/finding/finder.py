"""Get from a loaded page to the widget's input: past banners, through the launcher and any home screen."""

import time
from contextlib import suppress
from dataclasses import dataclass

from playwright.sync_api import Error, Page

from chatproof.browser.blocked.blockers import BlockCheck, BlockReason, blocker_over
from chatproof.browser.element import Element, expose_closed_roots, frame_elements, shown_frames
from chatproof.browser.finding import candidates
from chatproof.browser.finding.candidates import Candidate, Candidates, find_candidates
from chatproof.browser.finding.selectors import PinnedSelectors
from chatproof.browser.finding.widget_cache import WidgetCache
from chatproof.browser.scripts import evaluate
from chatproof.browser.session.fibers import sleep
from chatproof.browser.session.playwright_internals import pause
from chatproof.errors import BrokenError, SelectorError, first_line
from chatproof.redaction.tokens import without_secrets

_BANNER_CLICK_MS = 1500
_FADING_MS = 250
_MOST_BANNERS = 5
_LOOK_EVERY_MS = 150
_DRAWING_S = 0.02
_CLICK_MS = 2000
_MOST_CLICKS = 6
_MOST_SCREENS = 20
# A widget often loads after its page, so weaker evidence is acted on only after these times.
_SETTLING_S = 1.5
_LAST_RESORT_S = 3.0
_PANEL_LOADING_S = 6.0
_SCROLL_ON = f"scrollY < {_MOST_SCREENS} * innerHeight && scrollBy({{ top: innerHeight, behavior: 'instant' }})"
_TAKES_TEXT = "it.isContentEditable || it.matches('textarea, input, [contenteditable]') ? it : it.control"


class Banners:
    """Gets consent banners and pop-ups out of the way."""

    def __init__(self, page: Page) -> None:
        self._page = page
        self._tried: list[Candidate] = []
        self.clicked: list[Candidate] = []

    def decline(self, seen: Candidates) -> bool:
        """Decline a banner about cookies, and no other: a notice about privacy may be the chat's own."""
        return self._click([button for button in seen.banner_buttons if button.has("decline", "consent")])

    def dismiss(self, buttons: list[Candidate]) -> bool:
        """Dismiss a banner that is in the way. Accepting is the last resort."""
        return self._click(sorted(buttons, key=lambda button: not button.has("decline")))

    def uncover(self, element: Element) -> None:
        """Dismiss what covers the element, and raise if that is a blocker."""
        for _ in range(_MOST_BANNERS):
            # In a frame's own document the element is checked, and around it only what lies over the frame's middle.
            if not any(one.evaluate("isCovered(it)") for one in [element, *frame_elements(element.frame)]):
                return
            if not self.dismiss(find_candidates(self._page).banner_buttons):
                break
        # Keys would reach the field behind it.
        if reason := blocker_over(element):
            raise BrokenError(reason, "blocked")

    def _click(self, buttons: list[Candidate]) -> bool:
        for button in (button for button in buttons if self._tried.count(button) < 1 + button.has("decline")):
            self._tried.append(button)
            with suppress(Error):  # it has gone, or lies under another banner
                button.click(_BANNER_CLICK_MS)
                self.clicked += [button] * (button not in self.clicked)
                pause(self._page, _FADING_MS)
                return True
        return False


@dataclass(frozen=True)
class OpeningClick:
    """A click on the way to the input: on the launcher, or on the entrance of a home screen."""

    name: str
    lasting_selector: str | None
    candidate: Candidate | None
    is_entrance: bool
    before: Candidates
    at: float


class WidgetFinder:
    """Looks at the page again and again, and clicks what may open the chat, until it has an input."""

    def __init__(
        self, page: Page, pins: PinnedSelectors, block_check: BlockCheck, cache: WidgetCache, timeout_s: float
    ) -> None:
        self._block_check = block_check
        self._cache = cache
        self._page = page
        self._pins = pins
        self._timeout_s = timeout_s
        self._started_at = self._exposed_at = 0.0
        self._unclickable: list[Candidate] = []
        self._first_seen_s: dict[Candidate, float] = {}
        self.banners = Banners(page)
        self.clicks: list[OpeningClick] = []
        self.guess: Candidate | None = None
        """The field, if it was only the best there is. What happens to the first question must confirm it."""

    def find(self) -> Element:
        self._started_at = self._exposed_at = time.monotonic()
        self.clicks, self._first_seen_s = [], {}
        while True:
            seen = find_candidates(self._page)
            if self.banners.decline(seen):
                continue
            is_at_sign_in = self._block_check.is_sent_to_sign_in()
            if not is_at_sign_in and (composer := self._composer(seen)):
                return composer
            if self._waited_s() > self._timeout_s + min(len(self.clicks), 2) * _PANEL_LOADING_S / 2:
                raise self._not_found(seen)
            if is_at_sign_in or not self._has_more_to_try(seen):
                self._block_check.raise_if_certain(has_clicked=bool(self.clicks))
            clicks = len(self.clicks)
            if not is_at_sign_in:
                with suppress(Error):  # the page moved on under our hands; look again
                    self._advance(seen)
            if len(self.clicks) > clicks:
                sleep(self._page, _DRAWING_S)
            else:
                pause(self._page, _LOOK_EVERY_MS)

    def _waited_s(self) -> float:
        return time.monotonic() - self._started_at

    def _idle_s(self) -> float:
        return time.monotonic() - self.clicks[-1].at if self.clicks else self._waited_s()

    def _opened(self, seen: Candidates) -> list[Candidate]:
        """Return the candidates that have come up since the first click."""
        if not self.clicks:
            return []
        before = self.clicks[0].before
        return [one for one in [*seen.fields, *seen.launchers] if one not in [*before.fields, *before.launchers]]

    def _fields(self, seen: Candidates) -> list[Candidate]:
        frames = self._pins.widget_frames() if self._pins.frames else None
        return [field for field in seen.fields if frames is None or field.frame in frames]

    def _composer(self, seen: Candidates) -> Element | None:
        if "input" in self._pins:
            return self._pinned_composer()
        fields, opened = self._fields(seen), self._opened(seen)
        found = candidates.sure_composers(fields, opened)
        is_known = any(self._cache.is_composer(one, len(self.clicks)) for one in fields)
        has_waited = self._idle_s() >= (_SETTLING_S if self.clicks else _LAST_RESORT_S)
        if not found and (has_waited or is_known):
            likely = candidates.likely_composers(fields, opened)
            found = [one for one in likely if one in opened or self._is_due(one, seen)]
            if len(found) == 1 and not (has_waited or self._cache.is_composer(found[0], len(self.clicks))):
                return None
        if len(found) != 1:
            return None
        self._remember(found[0])
        self.guess = None if candidates.sure_composers(found, opened) else found[0]
        return found[0]

    def _is_due(self, field: Candidate, seen: Candidates) -> bool:
        """Tell whether to settle for this field. One that says nothing of a chat waits for any widget yet to come."""
        if self._has_more_to_try(seen):
            return False
        if field.has_any("named", "asks", "log") or self._cache.is_composer(field, len(self.clicks)):
            return True
        is_late = self._waited_s() >= min(2 * _LAST_RESORT_S, self._timeout_s - 1)
        return is_late and not self._has_more_to_try(seen, candidates.WEAK_LAUNCHER)

    def _remember(self, composer: Candidate | None) -> None:
        """Note the way to the input, but only the first time: later, a widget that is found anew is open already."""
        if not self._cache.has_opened:
            last_launcher = max((index for index, one in enumerate(self.clicks) if not one.is_entrance), default=0)
            self._cache.clicks = [click.name for click in self.clicks[last_launcher:]]
            self._cache.composer, self._cache.has_opened = str(composer) if composer else None, True

    def _has_more_to_try(self, seen: Candidates, weight: float = candidates.STRONG_LAUNCHER) -> bool:
        return any(candidates.launcher_weight(one) >= weight for one in self._untried(seen))

    def _pinned_composer(self) -> Element | None:
        if not (element := self._pins.find("input", self._pins.widget_frames())):
            return None
        if not (field := element.find(_TAKES_TEXT)):
            raise SelectorError(f"the input selector {self._pins.names['input']} matches no text field; correct it")
        # Playwright takes a panel that has faded out, or slid off the screen, for visible.
        if not field.evaluate("isReachable(it) && !isBlockerField(it)"):
            return None
        self._remember(None)
        return field

    def _advance(self, seen: Candidates) -> None:
        """Do one thing that may bring the widget up."""
        if time.monotonic() - self._exposed_at > (1 if self._waited_s() < _LAST_RESORT_S else 3):
            self._exposed_at = time.monotonic()
            expose_closed_roots(self._page)
            # Many sites load their widget only at the visitor's first move.
            self._page.mouse.move(2, 2 + int(self._waited_s()))
        if not self.clicks and self._waited_s() > _SETTLING_S:  # others once the visitor has scrolled to it
            evaluate(self._page.main_frame, _SCROLL_ON)
        if "launcher" in self._pins and not self.clicks:
            if found := self._pins.find("launcher", shown_frames(self._page)):
                self._click(found, seen, None)
        elif len(self.clicks) < _MOST_CLICKS and (launcher := self._next_launcher(seen)):
            self._click(launcher, seen, launcher)
        elif self._idle_s() > _LAST_RESORT_S:  # some sites load the widget only once the banner is answered
            self.banners.dismiss([button for button in seen.banner_buttons if button.has("consent")])

    def _tried(self) -> list[Candidate | None]:
        return [*self._unclickable, *(click.candidate for click in self.clicks)]

    def _untried(self, seen: Candidates) -> list[Candidate]:
        tried, opened = self._tried(), self._opened(seen)
        return [one for one in seen.launchers if one not in tried and (one not in opened or one.has("corner"))]

    def _next_launcher(self, seen: Candidates) -> Candidate | None:
        tried, opened, idle_s = self._tried(), self._opened(seen), self._idle_s()
        known = [one for one in seen.launchers if self._cache.is_next_click(one, len(self.clicks)) and one not in tried]
        if len(known) == 1:
            return known[0]
        if self.clicks and idle_s < _SETTLING_S:
            return None
        if entrance := next((one for one in candidates.entrances(seen.launchers, opened) if one not in tried), None):
            return entrance
        has_opened = bool(self.clicks) and seen.floating_area > self.clicks[-1].before.floating_area
        is_loading = has_opened and idle_s < _PANEL_LOADING_S and not any(field in opened for field in seen.fields)
        if is_loading or "launcher" in self._pins:
            return None
        for launcher in sorted(self._untried(seen), key=candidates.launcher_weight, reverse=True):
            weight = candidates.launcher_weight(launcher)
            due_s = 0 if launcher.has("corner") else _SETTLING_S if weight >= 2.5 else 2 * _LAST_RESORT_S
            due_s = 3 * _LAST_RESORT_S if candidates.says_nothing_of_chat(launcher) else due_s
            # A page that has only just drawn its buttons may be about to draw its input.
            shown_s = self._waited_s() - self._first_seen_s.setdefault(launcher, self._waited_s())
            if weight >= candidates.WEAK_LAUNCHER and self._waited_s() >= due_s and shown_s >= min(due_s, _SETTLING_S):
                return launcher
        # A click that changed nothing may have come before the widget listened.
        first = self.clicks[0].candidate if self.clicks else None
        is_unheard = tried.count(first) == 1 and not has_opened and not opened and idle_s > _LAST_RESORT_S + 1
        self._cache.is_patient |= is_unheard and self._cache.has_opened
        return first if is_unheard and first in seen.launchers else None

    def _click(self, element: Element, seen: Candidates, candidate: Candidate | None) -> None:
        self.banners.uncover(element)
        selector = element.evaluate("selectorFor([it])") if not self._cache.has_opened else None
        try:
            # One that pulses or bounces for attention never stands still, as Playwright would have it.
            is_restless = element.evaluate("it.getAnimations().length + it.parentNode.getAnimations?.().length")
            element.click(_CLICK_MS, force=bool(is_restless))
        except Error as error:
            if candidate:
                self._unclickable += [candidate] * (self._waited_s() > _PANEL_LOADING_S)
            elif self._waited_s() > self._timeout_s - _CLICK_MS / 1000:
                raise BrokenError(
                    f"the launcher {self._pins.names['launcher']} cannot be clicked ({first_line(error)}); "
                    "if a banner covers it, dismiss that in the page object's before_chat()"
                ) from None
            return
        is_entrance = candidate in self._opened(seen) and not (candidate and candidate.has("corner"))
        name = str(candidate) if candidate else self._pins.names["launcher"]
        self.clicks.append(OpeningClick(name, selector, candidate, is_entrance, seen, time.monotonic()))

    def _not_found(self, seen: Candidates) -> BrokenError:
        pins = self._pins
        if blocker := self._block_check.blocker():
            return blocker
        if any(field.veto == "it is of type password" for field in seen.fields):
            reason = BlockReason.of_blocker("password", "the page asks for a password, and shows no widget")
            return BrokenError(reason, "blocked")
        if "launcher" in pins and not self.clicks:
            likely = [one for one in self._untried(seen) if candidates.launcher_weight(one) >= 2.5]
            return pins.not_found("launcher", shown_frames(self._page), likely)
        if "input" in pins or (pins.frames and not pins.widget_frames()):
            return pins.not_found("input", pins.widget_frames())
        fields = self._fields(seen)
        tied = candidates.sure_composers(fields, []) or candidates.likely_composers(fields, [])
        listed = [f"{one}: {one.veto or ('it may be' if one in tied else 'another is likelier')}" for one in fields]
        windows = [without_secrets(one.url) for one in self._page.context.pages if one.opener() is self._page]
        notes = [
            "several fields may be the chat's, so nothing was typed" if len(tied) > 1 else "no chat widget was found",
            f"Fields: {'; '.join(listed[:8])}" if fields else "The page shows no text field",
            *([f"Clicked: {', '.join(dict.fromkeys(click.name for click in self.clicks))}"] if self.clicks else []),
            *(f"A window opened at {url}; if that is the chat, test that address" for url in windows),
            *(f"Dismissed a banner with {button}" for button in self.banners.clicked[:1]),
            "Set input or launcher in chat.selectors, or get to the widget in the page object's before_chat()",
        ]
        return SelectorError(". ".join(notes))
