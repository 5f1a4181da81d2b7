"""What the next browser contexts are set up with, and how many questions really reached the bot."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from playwright.sync_api import BrowserContext

from chatproof.channels.browser.sabotage.saboteur import Saboteur
from chatproof.channels.browser.sabotage.tape import Recording, Tape


@dataclass
class Scene:
    """`questions` are those that the page object asked. The saboteur may have seen more."""

    saboteur: Saboteur | None
    traffic: Recording | Tape | None
    questions: int = 0

    def count_a_question(self) -> None:
        self.questions += 1


class Stage:
    def __init__(self) -> None:
        self.messages_sent = self.messages_played_back = 0
        self._scene = Scene(None, None)

    def cover(self, context: BrowserContext) -> None:
        for part in filter(None, [self._scene.saboteur, self._scene.traffic]):
            part.cover(context)

    @contextmanager
    def set(self, saboteur: Saboteur | None, traffic: Recording | Tape | None) -> Iterator[Scene]:
        scene = self._scene = Scene(saboteur, traffic)
        if isinstance(traffic, Tape):
            traffic.played = 0
        try:
            yield scene
        finally:
            played = traffic.played if isinstance(traffic, Tape) else 0
            self.messages_sent += max(scene.questions, len(saboteur.turns) if saboteur else 0, played) - played
            self.messages_played_back += played
            self._scene = Scene(None, None)
