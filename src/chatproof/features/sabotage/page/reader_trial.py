"""Break one reply in the live page, in each way, and see what the page object reads."""

from dataclasses import dataclass, field

from chatproof.errors import BrokenError, describe_crash
from chatproof.features.sabotage.page.saboteur import Plan, Saboteur
from chatproof.features.sabotage.page.stage import Scene, Stage
from chatproof.features.sabotage.page.tape import Recording, Tape
from chatproof.model.reply import Reply
from chatproof.model.sabotage import IN_THE_PAGE
from chatproof.runner.dialogue import Player, time_limit


@dataclass
class ReaderTrial:
    """`misreadings` has what was read under each break, or why that is not known."""

    player: Player
    stage: Stage
    right: Reply
    is_a_quick_reply: bool
    misreadings: dict[str, Reply | str] = field(default_factory=dict)
    greeting: str = ""
    stale_text: str = ""

    def ask_for_real(self) -> tuple[Saboteur, Recording]:
        """For where `right` is from an earlier run, whose traffic is gone."""
        self.right = self._read(watcher := Saboteur(), recording := Recording())
        return watcher, recording

    def hold(self, watcher: Saboteur, recording: Recording, earlier_reply: str) -> None:
        """`earlier_reply` stands in as the previous one where the widget does not greet."""
        if self.right.outcome != "answered":
            self.misreadings = dict.fromkeys(IN_THE_PAGE, _why_not(self.right))
            return
        tape, spared = recording.tape_of([self.right]), watcher.lines_beside(self.right)
        # A playback that does not work would pass for a reader that notices everything.
        if tape and not (self._read(Saboteur(), tape).text == self.right.text and tape.was_played_to_its_end):
            tape = None
        for name in IN_THE_PAGE:
            self.stale_text = self.greeting or earlier_reply
            if name != "previous-reply" or self.stale_text:
                saboteur = Saboteur(Plan.in_the_page(name, [self.right.sent], self.stale_text, spared))
                with self.stage.hurried(name, tape, [self.right]):
                    read = self._read(saboteur, tape)
                self.misreadings[name] = read if saboteur.has_struck else _why_not(read)

    def _read(self, saboteur: Saboteur, traffic: Recording | Tape | None) -> Reply:
        with self.stage.set(saboteur, traffic) as scene:
            try:
                reply = self._ask(scene)
            except Exception as error:  # as a page object's own reading may, where there is nothing to read
                reason = str(error) if isinstance(error, BrokenError) else describe_crash(error)
                reply = Reply(question=self.right.question, outcome="unreadable", finished_because=reason)
        self.greeting = next((turn.previous for turn in saboteur.turns if turn.previous), self.greeting)
        return reply

    def _ask(self, scene: Scene) -> Reply:
        player = self.player
        player.pacer.await_calm()
        with (
            player.channel.conversation("sabotage") as conversation,
            player.visit(conversation.retry_after_s, conversation.may_be_turned_away) as visit,
            time_limit(player.timeout_ms) as limit,
        ):
            chat = conversation.chat
            chat.open()
            reply = visit.turn(
                chat.choose if self.is_a_quick_reply else chat.ask, self.right.question, limit.paused()
            ).reply
            scene.questions = int(reply.outcome != "not_sent")
            return reply


def _why_not(read: Reply) -> str:
    if read.outcome == "answered":
        return "the reply's text was not found in the page, so it could not be broken there"
    return f"no reply came to be broken in the page: {read.finished_because}"
