"""Add text that comes after a reply was taken as finished to that reply."""

from dataclasses import dataclass

from chatproof.browser.completion.turn import WidgetTurn
from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.traffic.exchange import Route
from chatproof.model.reply import Reply

_OPENING = 20
_SENTENCE_WORDS = 5


def withdrawal(text: str) -> str:
    return f'the widget withdrew a reply that it had shown ("{text[:120]}")'


@dataclass
class FinishedReply:
    """A reply as it was handed out, and as it stands now."""

    given: Reply
    latest: Reply
    slots: set[str]
    route: Route | None

    def is_source_of(self, reply: Reply) -> bool:
        """Recognise the reply by its question and times, as a page object may have edited the text."""
        return all(getattr(reply, name) == getattr(self.given, name) for name in ("sent", "first_text_s", "total_s"))

    def update(self, reply: Reply) -> Reply:
        """Return the reply with all that has changed since it was handed out."""
        changed = {name: value for name, value in self.latest if value != getattr(self.given, name)}
        if "text" in changed and self.latest.text.startswith(self.given.text):
            changed["text"] = reply.text + self.latest.text.removeprefix(self.given.text)
        return reply.model_copy(update=changed)

    def take_from_next_turn(self, turn: WidgetTurn, snapshot: PageSnapshot) -> list[str]:
        """Take and return new text above the next question, and what came below it by this reply's route."""
        reading, shown_before = turn.reading, " ".join(turn.learned.texts_shown)
        fields = self.route.payload().exact_speech if self.route else []

        def was_sent(text: str) -> bool:
            return any(gist(text) in one.rendered_gist for one in fields)

        new = [one.text for one in snapshot.earlier if one.slot in self.slots and gist(one.text) not in shown_before]
        # An open route has been listened to afresh since, so then a sentence needs no more proof.
        is_open = not (self.route and self.route.ended_at)
        sentences = [text for text in new if len(words_of(text)) >= _SENTENCE_WORDS]
        above = [text for text in new if was_sent(text) or (is_open and text in sentences)]
        alike = [one.text for one in reading.left_out if one.line.slot in self.slots and not one.is_status]
        below = [text for text in alike if gist(text) not in gist(self.latest.text) and was_sent(text)]
        # A message that offers a choice often gives way to what was chosen.
        if sentences and snapshot.has_last_reply_gone and not turn.is_choice:
            reason = f"{withdrawal(self.latest.text)}; it shows another text in its place"
            self._set_bubbles(sentences, outcome="unfinished", finished_because=reason)
            return sentences
        for text in [*above, *below]:
            self._add(text)
        return [*above, *below]

    def _add(self, text: str) -> None:
        *bubbles, last = self.latest.bubbles or [""]
        start, newline, line = last.rpartition("\n")
        opening = gist(line)[:_OPENING]
        has_grown = text.startswith(line) or (len(opening) == _OPENING and gist(text).startswith(opening))
        bubbles += [start + newline + text] if has_grown else [last, text]
        self._set_bubbles(bubbles)

    def _set_bubbles(self, bubbles: list[str], **changes: str) -> None:
        self.latest = self.latest.model_copy(update={"bubbles": bubbles, "text": "\n\n".join(bubbles), **changes})
