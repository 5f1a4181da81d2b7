"""One conversation in a widget: send each question, make a Reply of what follows, and add text that comes late."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from playwright.sync_api import Error

from chatproof.browser.blocked.blockers import blocked_on_the_screen, blocker_at, cause_of
from chatproof.browser.completion.faults import CutOff, excess_seen, never_reached
from chatproof.browser.completion.observation import Ending
from chatproof.browser.completion.turn import Ended, WidgetTurn
from chatproof.browser.finding.widget import Widget, await_greeting
from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import PageSnapshot, ReplyDetails
from chatproof.browser.reading.watcher import Watcher
from chatproof.browser.session.fibers import TimeLimit
from chatproof.browser.session.playwright_internals import pause
from chatproof.browser.traffic.exchange import Route
from chatproof.browser.traffic.listener import Traffic
from chatproof.channel import not_on_offer
from chatproof.errors import BrokenError
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.text.service_notices import with_notice_as_error
from chatproof.wire.limits import OPENING, OVER

_LOOK_EVERY_S = 0.1
# A reply this quick may well come with no indicator.
_INSTANT_S = 0.3
_QUICK_REPLY_S = 3
_OUTLINING_S = 3
_LONGEST_NAME = 15
_SAME_START = 20
_SENTENCE_WORDS = 5
_SEPARATE_THEM = (
    "give each conversation an account of its own, or set workers to 1 and clear the chat in the page object's "
    "before_chat()"
)
_HISTORY = (
    "a fresh conversation had earlier messages in it, as when a shared account's history is restored, and they can "
    f"sway the bot; {_SEPARATE_THEM}"
)
_LATE = (
    'more of the reply to "{}" came after it had seemed finished, and was added to it; text that comes after the '
    "conversation has closed is not seen, so raise chat.quietTime"
)
_EARLY = (
    "this question was typed as soon as the widget looked ready; if it needs longer, raise chat.quietTime above "
    f"{Chat().quiet_time}, and every conversation will wait that long"
)


class WidgetReader:
    """Asks the questions of one conversation, and collects the warnings about how their replies were read."""

    def __init__(self, widget: Widget, traffic: Traffic, chat: Chat) -> None:
        self.widget = widget
        self.last_watcher: Watcher | None = None
        self.traffic = traffic
        self.chat = chat
        self.learned = LearnedSignals()
        self._has_seen_typing = False
        self._has_waited = False
        self._has_sent = self._is_hurried = False
        self._has_history = self._may_have_been_early = False
        self._notes: list[str] = []
        self._finished: list[_FinishedReply] = []
        self._open_turn: WidgetTurn | None = None
        """The last turn, while more of its reply may come."""

    def warnings(self) -> list[str]:
        names = self.widget.pins.names
        is_stale = "typing" in names and self._has_waited and not self._has_seen_typing
        stale = [f"the typing selector {names['typing']} never matched; correct or remove it"] if is_stale else []
        changed = [one for one in self._finished if one.latest != one.given and one.latest.outcome == "answered"]
        late = [_LATE.format(one.given.question[:80]) for one in changed]
        doubts = [_HISTORY] * self._has_history + [_EARLY] * self._may_have_been_early
        return [*stale, *doubts, *dict.fromkeys(self._notes), *late]

    def outline(self) -> None:
        """Mark the last reply's bubbles, for a screenshot."""
        with suppress(Error, BrokenError), TimeLimit(_OUTLINING_S, "the page stopped responding"):
            if self.last_watcher:
                self.last_watcher.call("outline")

    def await_greeting(self, *, may_hurry: bool = True) -> None:
        self._is_hurried = await_greeting(self.widget, self.traffic, self.chat, may_hurry=may_hurry)

    def ask(self, question: str) -> Reply:
        """Ask, and try once more if nothing was sent after the wait for the greeting was cut short."""
        self.catch_up()
        if self._is_hurried and not question.strip():  # a widget that is not ready would hold it back too
            self.await_greeting(may_hurry=False)
        reply = self._ask(question)
        was_hurried, self._is_hurried = self._is_hurried, False
        if not was_hurried or reply.outcome in ("answered", "blocked", "unfinished"):
            return reply
        if not self.traffic.has_sent:
            reply = self._ask(question)
        if reply.outcome != "not_sent":
            self.widget.cache.is_patient = self._may_have_been_early = True
        return reply

    def choose(self, label: str) -> Reply:
        self.settle()
        self.widget.follow_field()
        watcher = self.watch()
        deadline = time.monotonic() + _QUICK_REPLY_S  # they often come a moment after the text
        while not (button := watcher.quick_reply(label)):
            if time.monotonic() > deadline:
                return not_on_offer(label)
            pause(self.widget.page, _LOOK_EVERY_S * 1000)
        self.widget.finder.banners.uncover(button)
        return self._turn(watcher, label, label, lambda _: self.widget.click(button), is_choice=True)

    def settle(self) -> None:
        """Let the last reply or the greeting end, before a turn that cannot be tried twice."""
        self.catch_up()
        if self._is_hurried:
            self.await_greeting(may_hurry=False)
        self.widget.follow_field_if_there()

    def give_up_late_text(self) -> WidgetTurn | None:
        """Leave the last reply as it was handed out, as what has come since is the next turn's. Return its turn."""
        if not (turn := self._open_turn):
            return None
        self._finished[-1].latest, self._open_turn = self._finished[-1].given, None
        return turn

    def catch_up(self) -> None:
        """Read on, if more of the last reply has come since it was taken as finished."""
        if not (self._open_turn and self.last_watcher):
            return
        turn, finished = self._open_turn, self._finished[-1]
        with suppress(BrokenError, Error):  # the page has moved on, and the reply stands as it was read
            if turn.has_more_come():
                latest = with_notice_as_error(_after(finished.opening, self._reply(turn, turn.until_the_end())))
                if gist(latest.text) not in gist(finished.latest.text) or latest.outcome != "answered":
                    finished.latest = latest

    def with_late_text(self, reply: Reply) -> Reply:
        """Return the reply with the text that has come since it was handed out."""
        finished = next((one for one in self._finished if one.is_source_of(reply)), None)
        return finished.update(reply) if finished and finished.latest != finished.given else reply

    def watch(self) -> Watcher:
        """Return a watcher for the next turn. The last reply is no longer followed."""
        self._open_turn = None
        return self.widget.watch()

    def _ask(self, question: str) -> Reply:
        if not self.widget.await_enabled():
            return Reply(question=question, outcome="not_sent", finished_because="the input stayed disabled")
        watcher = self.watch()
        typed = self.widget.type(question)

        def send(is_second_try: bool) -> None:
            if is_second_try:
                self.widget.restore(question, typed)
            self.widget.submit(watcher, typed, is_second_try=is_second_try)

        return self._turn(watcher, question, typed, send)

    def _turn(
        self, watcher: Watcher, question: str, typed: str, send: Callable[[bool], None], *, is_choice: bool = False
    ) -> Reply:
        with self.traffic.of(typed) as exchange:
            self.learned.texts_shown.add(gist(watcher.begin(typed) + typed))
            turn = WidgetTurn(self.widget, watcher, question, typed, exchange, self.chat, self.learned, is_choice)
            turn.send(partial(send, False))
            return self.read(turn, partial(send, True))

    def read(self, turn: WidgetTurn, send_again: Callable[[], None] | None = None) -> Reply:
        """Read the reply of a turn that has been sent."""
        reply = self._reply(turn, turn.until_the_end(send_again))
        if reply.outcome == "answered":
            self._finished.append(_FinishedReply(reply, reply, turn.reading.slots, turn.reading.route))
            self._open_turn = turn
        return reply

    def joined(self, first: Reply, second: Reply) -> Reply:
        """Make one reply of the last two, which belong to one turn. Late text is added to it."""
        if second.outcome == "answered":
            self._finished[-1].opening = first
            self._finished[-1].given = self._finished[-1].latest = _after(first, second)
        return _after(first, second)

    def _cut_off(self, turn: WidgetTurn, cut: CutOff) -> Reply:
        self._has_sent, self.last_watcher = True, None
        turn.exchange.ended_because = cause_of(cut.reason)
        return Reply(
            question=turn.question,
            sent=turn.as_sent(turn.typed),
            outcome=cut.outcome,
            finished_because=cut.reason,
            text=cut.opening,
            bubbles=[cut.opening] if cut.opening else [],
        )

    def _reply(self, turn: WidgetTurn, end: Ended | CutOff) -> Reply:
        if isinstance(end, CutOff):
            return self._cut_off(turn, end)
        snapshot, ending = end
        self._has_seen_typing |= any(sign.kind == "pinned" for sign in snapshot.signs)
        reading = turn.reading
        turn.exchange.reply_route = reading.route
        kept = [passage.index for passage, _ in reading.kept]
        details = turn.watcher.details(kept, reading.in_cards, is_first=not (self._has_sent or turn.is_action))
        if excess := excess_seen(snapshot, turn.exchange):  # the size of a body may show only once it is read
            return self._cut_off(turn, excess)
        if not details.content:
            return self._cut_off(turn, CutOff(OVER["markup"], reading.text[:OPENING]))
        outcome, reason = self._overruled(ending, details, turn, snapshot) or ending
        turn.exchange.ended_because = _withdrawal(reading.withdrawn) if reading.withdrawn else cause_of(reason)
        if reading.withdrawn:
            outcome = "unfinished" if outcome in ("empty", "no_reply") else outcome
            reason = f"{_withdrawal(reading.withdrawn)}; {reason}"
            self._notes.append(_withdrawal(reading.withdrawn))
        self._has_sent |= outcome != "not_sent"
        self.widget.cache.replies_in_the_response |= outcome == "answered" and _is_in_the_response(turn)
        self._has_history |= details.history is not None
        self.last_watcher = turn.watcher
        self._has_waited |= (reading.last_text_s or 0) > _INSTANT_S
        self._note_left_out(turn, snapshot)
        end_s = max([reading.last_text_s or 0, *(sign.last_s for sign in snapshot.signs if not sign.is_on)])
        return Reply(
            question=turn.question,
            sent="" if outcome == "not_sent" else turn.as_sent(_as_echoed(turn.typed, snapshot)),
            outcome=outcome,
            finished_because=reason,
            text=reading.text,
            bubbles=reading.bubbles,
            first_text_s=None if reading.first_text_s is None else round(reading.first_text_s, 3),
            total_s=round(end_s, 3) if outcome == "answered" else None,
            **details.content,
        )

    def _note_left_out(self, turn: WidgetTurn, snapshot: PageSnapshot) -> None:
        """Give late text to the reply before this one, and warn of other text that looks like this reply's."""
        reading, slots = turn.reading, turn.reading.slots
        has_earlier = self._finished and turn is not self._open_turn and (turn.typed or not turn.is_action)
        late = self._finished[-1].take_from_next_turn(turn, snapshot) if has_earlier else []
        for one in reading.left_out:
            is_alike = one.line.slot in slots and not one.line.is_prose and len(one.text) > _LONGEST_NAME
            if is_alike and not (one.is_status or one in reading.notices or one.text in late):
                self._notes.append(f'"{one.text[:120]}" is left out, as it was not in the response')

    def _overruled(
        self, ending: Ending, details: ReplyDetails, turn: WidgetTurn, snapshot: PageSnapshot
    ) -> Ending | None:
        """Return another ending where what was read may be no reply of the bot's."""
        outcome = ending[0]
        if outcome == "blocked":
            return None
        blocker = blocked_on_the_screen(details.blocker, outcome, snapshot, turn.reading)
        if not blocker and outcome == "not_sent" and turn.typed.strip():
            blocker = blocker_at(self.widget.field)
        if not blocker and outcome in ("empty", "no_reply", "unreadable"):
            blocker = self.widget.blocker_over()
        if blocker:
            return "blocked", blocker
        if outcome in ("error", "empty", "no_reply") and (unreached := never_reached(turn.exchange)):
            return unreached
        is_streamed = turn.reading.route is not None and turn.reading.route.is_stream
        guess = None if self._finished or snapshot.was_echoed or not turn.typed.strip() else self.widget.finder.guess
        if guess and not (is_streamed and outcome in ("answered", "unfinished", "error")):
            return "unreadable", (
                f"the question was typed into {guess}, the likeliest field, and nothing showed that it is a chat's "
                f"({ending[1]}); set input or launcher in chat.selectors"
            )
        if details.history == "below":
            return "unreadable", f"earlier messages were loaded after the question, among its reply; {_SEPARATE_THEM}"
        if self._is_hurried and outcome == "answered" and turn.reading.match and not _is_in_the_response(turn):
            return "unreadable", "the text did not come in the response to the question, so it may be a late greeting"
        return None


@dataclass
class _FinishedReply:
    """A reply as it was handed out, and as it stands now."""

    given: Reply
    latest: Reply
    slots: set[str]
    route: Route | None
    opening: Reply | None = None
    """What the bot said earlier in the same turn."""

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
            reason = f"{_withdrawal(self.latest.text)}; it shows another text in its place"
            self._set_bubbles(sentences, outcome="unfinished", finished_because=reason)
            return sentences
        for text in [*above, *below]:
            self._add(text)
        return [*above, *below]

    def _add(self, text: str) -> None:
        *bubbles, last = self.latest.bubbles or [""]
        start, newline, line = last.rpartition("\n")
        opening = gist(line)[:_SAME_START]
        has_grown = text.startswith(line) or (len(opening) == _SAME_START and gist(text).startswith(opening))
        bubbles += [start + newline + text] if has_grown else [last, text]
        self._set_bubbles(bubbles)

    def _set_bubbles(self, bubbles: list[str], **changes: str) -> None:
        self.latest = self.latest.model_copy(update={"bubbles": bubbles, "text": "\n\n".join(bubbles), **changes})


def _after(first: Reply | None, second: Reply) -> Reply:
    if not first:
        return second
    lists = {name: [*getattr(first, name), *getattr(second, name)] for name in ("bubbles", "links", "cards")}
    return second.model_copy(
        update={**lists, "text": "\n\n".join(lists["bubbles"]), "raw": f"{first.raw}\n{second.raw}"}
    )


def _is_in_the_response(turn: WidgetTurn) -> bool:
    """Tell whether the text came in the response to the question's own request."""
    return turn.reading.match is not None and turn.reading.match.route in turn.exchange.calls


def _as_echoed(typed: str, snapshot: PageSnapshot) -> str:
    """Return the question as it was sent: a widget may have cut it short."""
    echo = (snapshot.echo or "").rstrip(".… ")
    return echo if echo and typed.strip().startswith(echo) and len(echo) < len(typed.strip()) - 3 else typed


def _withdrawal(text: str) -> str:
    return f'the widget withdrew a reply that it had shown ("{text[:120]}")'
