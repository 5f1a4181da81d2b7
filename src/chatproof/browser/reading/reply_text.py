"""Decide which of the text after the question is the reply: by what the server sent, or else by its looks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import groupby, pairwise

from chatproof.browser.reading.comparison import are_mostly_in, gist, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import (
    FEWEST_LETTERS,
    FieldMatch,
    best_match,
    difference,
    is_all_shown,
    missing_words,
    placed,
    withdrawn_text,
)
from chatproof.browser.reading.page_snapshot import PageSnapshot
from chatproof.browser.reading.style_filter import Passage, asides, notices_among, passages_in, without_edge_labels
from chatproof.browser.traffic.exchange import NetworkExchange, Route
from chatproof.browser.traffic.text_fields import TextField
from chatproof.text.placeholders import says_something
from chatproof.wire.reasoning import split_reasoning

_SENTENCE_WORDS = 8
_MOST_RUNS = 12
_CITATIONS = re.compile(r"(\[\d{1,3}\] ?)+")
_HOLDING_PHRASE = re.compile(
    r"((one|just a) (moment|second)|let me (check|look)|please wait|hold on|einen moment|un (instant|momento)"
    r"|少々お待ち|请稍等)[^.!?。\n]{0,50}[.!。…]*$",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Reading:
    """The reply as one snapshot shows it. `kept` has its passages, each with the text that counts."""

    kept: Sequence[tuple[Passage, str]] = ()
    in_cards: Sequence[int] = ()
    left_out: Sequence[Passage] = ()
    working: Sequence[Passage] = ()
    """What the server sent as the model's reasoning or as a tool's data."""
    notices: Sequence[Passage] = ()
    match: FieldMatch | None = None
    withdrawn: str = ""
    """What the server sent as the reply, and the widget showed and then took away."""
    difference: str = ""
    """How the text differs from the server's, other than by lacking words."""
    missing: str = ""
    """Words that the server sent and the screen does not show."""
    is_all_shown: bool = False
    status: str | None = None
    """A last line such as "Searching…"."""
    unsure_of: str | None = None
    bubbles: list[str] = field(default_factory=list)

    @cached_property
    def text(self) -> str:
        return "\n\n".join(self.bubbles)

    @property
    def stops_in_mid_sentence(self) -> bool:
        last = self.kept[-1][0] if self.kept else None
        return last is not None and (self.text[-1:].isalpha() or self.text[-1:] == ",") and not last.line.is_prose

    @property
    def is_exact(self) -> bool:
        """Whether the text was found in a field that holds nothing else."""
        return self.match is not None and self.match.text_field.is_exact

    def cut_off_above(self, label: str | None) -> str | None:
        """Return the label of a button to go on, unless the text is whole or speaks of that button."""
        is_cut = label and self.stops_in_mid_sentence and gist(label) not in gist(self.kept[-1][1])
        has_full_stops = re.search(r"[.!?。]\s", self.text) or len(words_of(self.text)) >= _SENTENCE_WORDS
        return label if is_cut and has_full_stops else None

    @property
    def promises_more(self) -> bool:
        return _HOLDING_PHRASE.search(self.text[-120:]) is not None

    @property
    def slots(self) -> set[str]:
        return {passage.line.slot for passage, _ in self.kept}

    @property
    def route(self) -> Route | None:
        return self.match.route if self.match else None

    @property
    def first_text_s(self) -> float | None:
        return min((passage.line.began_s for passage, _ in self.kept), default=None)

    @cached_property
    def last_text_s(self) -> float | None:
        runs = [run for passage, text in self.kept for run in passage.runs if run.text[:20].rstrip("▍▌█● ") in text]
        return max((run.changed_s for run in runs), default=self.first_text_s)


def read(snapshot: PageSnapshot, exchange: NetworkExchange, learned: LearnedSignals, *, is_pinned: bool) -> Reading:
    """Read the reply from a snapshot. `is_pinned` says that a selector names the bot's bubbles."""
    found = [_without_added_citations(one, exchange) for one in passages_in(snapshot)]
    notices = [] if is_pinned else notices_among(found, snapshot, learned)
    found = _without(found, notices)
    reasons = asides(found, snapshot, learned)
    found, working = _apart_from_working(found, exchange)
    plain = [one for one in found if one.index not in reasons and not one.line.is_in_card]
    doubtful = [one for one in _without(found, plain) if _may_be_all_the_reply(one, snapshot, learned)]
    match = _trusted_match(exchange, plain, doubtful)
    texts = _by_the_wire(match, found, plain, exchange) if match else _by_looks(found, plain, reasons, snapshot)
    if not match and learned.reply_field is not None:  # a footer may come with every reply, even an empty one
        is_readable, slots = exchange.is_readable, learned.message_slots
        known = [one.index for one in found if one.line.slot in slots and not (one.is_short and is_readable)]
        texts = {index: text for index, text in texts.items() if index in known or is_on_the_wire(text, exchange)}
    in_cards = [one for one in found if one.line.is_in_card and one.index not in texts]
    if not says_something("".join(texts.values())):  # a reply of cards alone has their text to be checked by
        texts = {one.index: one.text for one in in_cards}
    kept = [(one, texts[one.index]) for one in found if one.index in texts]
    last = kept[-1][0].index if kept else -1
    bubbles = [_text_of(list(group)) for _, group in groupby(kept, key=lambda pair: pair[0].line.bubble)]
    if not bubbles and snapshot.form:  # and a reply that is only a form has its labels
        bubbles = ["\n".join(one.label for one in snapshot.form)]
    reading = Reading(
        kept=kept,
        in_cards=[one.index for one in in_cards],
        left_out=[*(one for one in found if one.index not in texts and one not in in_cards), *notices],
        working=working,
        notices=notices,
        withdrawn=withdrawn_text(snapshot, exchange),
        status=next((one.text for one in found if one.index > last and reasons.get(one.index) == "status"), None),
        unsure_of=None if match or is_pinned else _odd_one(kept, learned) or _left_out_sentence(kept, found),
        bubbles=[text for bubble in bubbles if (text := _without_tagged_reasoning(bubble, exchange))],
    )
    return _compared(reading, match, snapshot, exchange, learned) if match else reading


def is_on_the_wire(text: str, exchange: NetworkExchange) -> bool:
    """Tell whether most of the text's words came in any response, in whatever order."""
    if words := words_of(text):
        return are_mostly_in(words, [one.gist for one in exchange.text_fields()])
    return any(text in route.payload().text_fields[-1].text for route in exchange.routes)


def _without_added_citations(passage: Passage, exchange: NetworkExchange) -> Passage:
    """Drop the marks such as "[1]" that the widget has added, and keep those that the server sent."""
    if not (marks := [run for run in passage.runs[1:] if run.is_markup and _CITATIONS.fullmatch(run.text)]):
        return passage
    sent = [one.text for one in exchange.text_fields() if one.is_exact]
    if not any(passage.runs[0].text[:20] in text for text in sent):
        return passage
    added = [run for run in marks if not any(run.text.partition("]")[0] + "]" in text for text in sent)]
    return replace(passage, runs=tuple(run for run in passage.runs if run not in added))


def _apart_from_working(found: list[Passage], exchange: NetworkExchange) -> tuple[list[Passage], list[Passage]]:
    """Return the other passages, and those of the model's reasoning or a tool's data. A card is there to show that."""
    if not (working := exchange.working_gists()):
        return found, []
    spoken = exchange.speech_gists()

    def is_working(passage: Passage) -> bool:  # an answer may repeat a sentence of the reasoning
        own = passage.gist
        return bool(own) and any(own in one for one in working) and not any(own in one for one in spoken)

    others, taken = [], []
    for one in found:
        # The answer may follow the reasoning within one line.
        starts = [replace(one, runs=one.runs[:end]) for end in range(min(len(one.runs), _MOST_RUNS), 0, -1)]
        start = next((it for it in [one, *starts] if (it is one or not it.is_short) and is_working(it)), None)
        if one.line.is_in_card or not start:
            others.append(one)
            continue
        taken.append(start)
        others += [replace(one, runs=rest)] if (rest := one.runs[len(start.runs) :]) else []
    return others, taken


def _without_tagged_reasoning(bubble: str, exchange: NetworkExchange) -> str:
    """Drop reasoning whose tags the widget shows as text. In code, which has lost its backticks, they are no tags."""
    answer, reasoning = split_reasoning(bubble)
    return answer if answer != bubble and any(gist(reasoning) in one for one in exchange.working_gists()) else bubble


def _without(found: list[Passage], others: list[Passage]) -> list[Passage]:
    taken = set(others)
    return [one for one in found if one not in taken]


def _compared(
    reading: Reading, match: FieldMatch, snapshot: PageSnapshot, exchange: NetworkExchange, learned: LearnedSignals
) -> Reading:
    """Add how the screen differs from the response.

    A first bubble may come with the receipt and the rest by another route, which then tells of the end.
    """
    last = max(match.texts)
    later = [one for one, _ in reading.kept if one.index > last]
    sequel = best_match(exchange.routes, later)
    match = sequel if sequel and sequel.route is not match.route else match
    others = [run.text for line in snapshot.lines for run in line.runs if run.text[:20] not in reading.text]
    lost = _buttons_in_a_sentence(reading, snapshot)
    options = [option for one in snapshot.form for option in one.options]
    elsewhere = " ".join(text for text in [*others, *snapshot.buttons, *options] if text not in lost)
    texts = reading.text, elsewhere, " ".join(learned.texts_shown)
    return replace(
        reading,
        match=match,
        missing=missing_words(match, *texts),
        is_all_shown=is_all_shown(match, *texts),
        difference=difference(match, [one for one, _ in reading.kept if one.index in match.texts], exchange),
    )


def _buttons_in_a_sentence(reading: Reading, snapshot: PageSnapshot) -> set[str]:
    """Return the labels of buttons in mid-sentence, whose words the text lacks. A quick reply follows its sentence."""
    return {
        run.text
        for (one, text), (following, _) in pairwise(reading.kept)
        if one.line.bubble == following.line.bubble and text[-1:].isalpha() and following.text[:1].islower()
        for line in snapshot.lines[one.index + 1 : following.index]
        for run in line.runs
        if run.mark == "control"
    }


def _may_be_all_the_reply(aside: Passage, snapshot: PageSnapshot, learned: LearnedSignals) -> bool:
    """Tell a short reply from a label. Some servers send the whole interface, with names and times."""
    if not aside.is_short or aside.line.slot in learned.message_slots:
        return bool(aside.gist)
    is_label = any(run.mark == "label" for run in aside.runs) or learned.is_label(aside.text)
    is_full_size = aside.line.size >= 0.8 * (snapshot.echo_size or 0)
    return bool(aside.gist) and is_full_size and not (is_label or learned.message_slots)


def _trusted_match(exchange: NetworkExchange, plain: list[Passage], doubtful: list[Passage]) -> FieldMatch | None:
    """Return the best match if it holds enough of the text to decide what the reply is."""
    if match := best_match(exchange.routes, plain):
        others = [one for one in plain if one.index not in match.texts]
        is_most = match.length >= sum(len(one.gist) for one in others)
        is_all_there_is = match.text_field.is_exact and not exchange.is_opaque
        is_trusted = is_most or (is_all_there_is and match.length >= 0.8 * len(match.text_field.rendered_gist))
        return match if is_trusted else None
    # A reply may look like a label: "10:30", or "Yes." for the second time. Then it is all that its field holds.
    match = best_match(exchange.routes, doubtful)
    if match and match.text_field.is_exact and not any(is_on_the_wire(one.text, exchange) for one in plain):
        shown = "".join(gist(text) for _, text in sorted(match.texts.items()))
        return match if shown and match.text_field.rendered_gist.endswith(shown) else None
    return None


def _by_the_wire(
    match: FieldMatch, found: list[Passage], plain: list[Passage], exchange: NetworkExchange
) -> dict[int, str]:
    """Choose the reply's passages by what the server sent."""
    first = [one for one in found if one.index in match.texts]
    texts = match.texts
    if match.text_field.is_exact:
        # A server may list a name or a note among its messages.
        listed = match.text_field.values if len(match.text_field.values) < 8 else ()
        notes = [one for one in found if one.text in listed and one.is_short and not one.line.is_prose]
        texts = placed(match.text_field, first, _without(found, first + notes))
    held = [one for one in found if one.index in texts]
    slots, words = {one.line.slot for one in held}, set(words_of(match.text_field.text))
    is_complete = match.text_field.rendered_gist == "".join(gist(text) for _, text in sorted(texts.items()))
    is_own_request = match.route.carries_question and match.route.ended_at is not None
    # A class name can mislead, so a sentence that is set like the others is looked up too.
    for one in (one for one in found if one.index not in texts and not (one in plain or one.is_short or one.is_status)):
        if one.line.slot in slots and any(_holds(it, one) for it in match.route.payload().exact_speech):
            texts = texts | {one.index: one.text}
    asked = gist(exchange.question)
    for one in (one for one in plain if one.index not in texts and not (asked and one.gist.endswith(asked))):
        own = words_of(one.text)
        neighbours = [other.index for other in held if other.line.bubble == one.line.bubble]
        is_alike = one.line.slot in slots and not one.line.is_link
        is_between = bool(neighbours) and min(neighbours) < one.index < max(neighbours) and one.line.slot in slots
        is_reworded = (is_alike or one.line.is_code) and sum(word in words for word in own) > len(own) * 0.6
        # What comes first, and by another way than the answer to the question, is a late greeting.
        routes = [match.route] if is_own_request and one.index < held[0].index else exchange.routes
        # A field that is on the screen in full vouches for no second copy.
        fields = [it for route in routes for it in route.payload().text_fields if _holds(it, one)]
        fields = [it for it in fields if not (is_complete and it.gist == match.text_field.gist)]
        may_be_a_message = (is_alike or len(own) >= _SENTENCE_WORDS) and not one.line.is_link
        is_spoken = may_be_a_message and any(it.may_be_speech for it in fields)
        is_message = is_spoken or (is_alike and not one.line.is_prose and fields)
        # Polls bring a paragraph in pieces, none of which holds it.
        is_in_pieces = not any(_holds(it, one) for it in exchange.text_fields())
        is_paragraph = one.line.slot in slots and not one.is_short and not one.line.is_link
        may_be_unheard = bool(neighbours) and not (is_complete and exchange.is_readable)
        is_part = is_paragraph and is_in_pieces and (may_be_unheard or is_on_the_wire(one.text, exchange))
        if is_between or (is_reworded and not is_complete) or is_message or is_part:
            texts = texts | {one.index: one.text}
    return texts


def _holds(text_field: TextField, passage: Passage) -> bool:
    """Tell whether the field has the passage. A few letters are in any long text, so they must be words of it."""
    is_in = text_field.is_exact and bool(passage.gist) and passage.gist in text_field.rendered_gist
    return is_in and (
        len(passage.gist) >= FEWEST_LETTERS
        or set(words_of(passage.text)) <= set(words_of(" ".join([text_field.text, *text_field.values])))
    )


def _by_looks(
    found: list[Passage], plain: list[Passage], reasons: dict[int, str], snapshot: PageSnapshot
) -> dict[int, str]:
    """Choose the reply's passages by their style, where the traffic cannot be read."""
    if not plain:  # some widgets set the question as a heading
        plain = [one for one in found if reasons.get(one.index) == "smaller than the question" and not one.is_short]
    slots = {one.line.slot for one in plain}
    # "Well…" or "Yes." beside other paragraphs of its kind is one of them.
    bubbles = {one.line.bubble for one in plain}
    doubtful = [one for one in found if reasons.get(one.index) in ("status", "repeated", "time")]
    inner = [one for one in doubtful if one.line.slot in slots and one.line.bubble in bubbles]
    return {one.index: without_edge_labels(one, has_speaker=snapshot.has_speaker) for one in [*plain, *inner]}


def _odd_one(kept: list[tuple[Passage, str]], learned: LearnedSignals) -> str | None:
    """Return a few words that stand apart from the text, with nothing to tell whether they are a label."""
    main = max((one for one, _ in kept), key=lambda one: len(one.gist), default=None)
    for one, text in kept:
        is_apart = main and one.line.slot not in (main.line.slot, *learned.message_slots) and not one.line.is_prose
        if is_apart and one.is_short and one.gist and not one.line.is_in_card and text[-1] not in ".!?。！？":
            return text
    return None


def _left_out_sentence(kept: list[tuple[Passage, str]], found: list[Passage]) -> str | None:
    """Return a sentence that follows the text and is set like it, and that only a class name marks as no part."""
    slots = {one.line.slot for one, _ in kept}
    later = [one for one in found if kept and one.index > kept[-1][0].index and not one.line.is_in_card]
    return next((one.text for one in later if one.line.slot in slots and not (one.is_short or one.is_status)), None)


def _text_of(kept: list[tuple[Passage, str]]) -> str:
    text = "".join((one.line.runs[0].gap or "\n") + text for one, text in kept).rstrip()
    return text.lstrip("\n" if kept[0][0].line.is_code else None)
