"""What the next browser contexts are set up with, and how many questions really reached the bot."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import BrowserContext

from chatproof.browser.completion.rules import PATIENCE
from chatproof.browser.session.site import Site
from chatproof.features.sabotage.page.saboteur import Saboteur
from chatproof.features.sabotage.page.tape import Recording, Tape
from chatproof.model.reply import Reply
from chatproof.model.sabotage import IN_THE_PAGE


@dataclass
class Scene:
    """Whoever sets it says how many `questions` were asked in it."""

    saboteur: Saboteur | None
    traffic: Recording | Tape | None
    questions: int = 0


class Stage:
    def __init__(self) -> None:
        self.messages_sent = self.messages_played_back = 0
        self._scene = Scene(None, None)
        self._site: Site | None = None

    def take(self, site: Site) -> None:
        self._site, site.on_context = site, self._cover

    @contextmanager
    def hurried(self, name: str, tape: Tape | None, replies: Sequence[Reply]) -> Iterator[None]:
        """A reply that is played back comes at once, so one that was made to vanish need not be awaited for long."""
        if not (self._site and tape and name in IN_THE_PAGE):
            yield
            return
        site, usual = self._site, self._site.settings
        enough_ms = round(1000 * max(reply.total_s or 0 for reply in replies)) + (PATIENCE + 2) * usual.chat.quiet_time
        chat = usual.chat.model_copy(update={"reply_timeout": min(usual.chat.reply_timeout, enough_ms)})
        site.settings = usual.model_copy(update={"chat": chat})
        try:
            yield
        finally:
            site.settings = usual

    def _cover(self, context: BrowserContext) -> None:
        for part in filter(None, [self._scene.saboteur, self._scene.traffic]):
            part.cover(context)

    @contextmanager
    def set(self, saboteur: Saboteur, traffic: Recording | Tape | None) -> Iterator[Scene]:
        scene = self._scene = Scene(saboteur, traffic)
        if isinstance(traffic, Tape):
            traffic.played = 0
        try:
            yield scene
        finally:
            played = traffic.played if isinstance(traffic, Tape) else 0
            self.messages_sent += max(scene.questions - played, 0)
            self.messages_played_back += played
            self._scene = Scene(None, None)
