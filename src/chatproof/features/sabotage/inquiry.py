"""Put one reply on trial: every break on the record first, and in the page what the record cannot settle."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from chatproof.features.sabotage.breaks import breaks_of, stale_reply
from chatproof.features.sabotage.editing import with_text
from chatproof.features.sabotage.remedies import remedy_for
from chatproof.features.sabotage.subject import Break, Subject
from chatproof.features.sabotage.trying import fate_of
from chatproof.model.placeholders import MARKER, MARKER_TOKEN
from chatproof.model.reply import Reply
from chatproof.model.sabotage import IN_THE_PAGE, Fate, Trial
from chatproof.validators.grader import Grader
from chatproof.validators.outcome import check_outcome

# Runs a test written by hand again, with the break of this name and this broken reply.
Rerun = Callable[[str, Reply], tuple[Fate, str]]

_GRAVEST_FIRST: tuple[Fate, ...] = ("survived", "undecided", "caught")
_HEED_IT = "its chat.check() would catch this; make that check on any reply, and let it fail the test"
_PIN_IT = 'the reader took other text for the reply; pin the bubbles with `chatproof detect "a question"`'


@dataclass(frozen=True)
class Hearing:
    """`replies` are the broken ones that met this fate, and then any that may yet."""

    name: str
    fate: Fate
    reason: str = ""
    replies: Sequence[Reply] = ()


@dataclass(frozen=True)
class Inquiry:
    """`misreadings` has, for each break in the page, what the reader then read, or why that is not known.

    `stale_text` is what stood in the page as the previous reply. Without a page, there is no bubble to break and
    no reader to try, and the previous reply is put on the record like any other break.
    """

    subjects: Sequence[Subject]
    grader: Grader
    misreadings: Mapping[str, Reply | str]
    stale_text: str = ""
    has_a_page: bool = True

    def on_the_record(self, subject: Subject, previous_text: str) -> list[Hearing]:
        chat, blank = self.grader.chat, [with_text(subject.reply, "")]
        heard = [self._hear(subject, one) for one in breaks_of(subject, self.subjects, chat)]
        stale = stale_reply(subject, previous_text, chat)
        if not self.has_a_page:
            return [*heard, self._hear(subject, stale)]
        in_the_page = [*(Break(name, blank) for name in IN_THE_PAGE[:2]), stale]
        return [*heard, *(self._hear_as_read(subject, one) for one in in_the_page)]

    def trial(self, subject: Subject, hearing: Hearing, *, is_by_hand: bool) -> Trial:
        text = hearing.replies[0].text if hearing.replies else ""
        trial = Trial(name=hearing.name, turn=subject.turn, fate=hearing.fate, text=text, reason=hearing.reason)
        if hearing.fate == "survived" and hearing.name in IN_THE_PAGE[:2] and not is_by_hand:
            trial.remedy = _PIN_IT
        elif hearing.fate == "survived" and is_by_hand and self._is_caught_by_a_check(subject, hearing.replies[0]):
            trial.remedy = _HEED_IT
        elif hearing.fate == "survived":
            trial.remedy = _written(remedy_for(subject, hearing.name, hearing.replies[0], self.grader), is_by_hand)
        return trial

    def _is_caught_by_a_check(self, subject: Subject, broken: Reply) -> bool:
        return bool(subject.expectations) and fate_of(subject, broken, self.grader)[0] == "caught"

    def _hear(self, subject: Subject, broken: Break) -> Hearing:
        if not broken.replies:
            return Hearing(broken.name, "not_counted", broken.spared_because)
        fates = [(*fate_of(subject, reply, self.grader), reply) for reply in broken.replies]
        fates.sort(key=lambda one: _GRAVEST_FIRST.index(one[0]))
        fate, reason, _ = fates[0]
        replies = [reply for its, _, reply in fates if its == fate or not subject.are_binding]
        return Hearing(broken.name, fate, reason, replies)

    def _hear_as_read(self, subject: Subject, broken: Break) -> Hearing:
        """One reader reads every reply, so what it made of one broken bubble it would make of each."""
        read = self.misreadings.get(broken.name, "it was not tried in the page")
        if not broken.replies:
            return self._hear(subject, broken)
        if isinstance(read, str):
            return Hearing(broken.name, "undecided", read, broken.replies)
        if read.outcome == "not_sent" and any(one.expect == "any" for one in subject.expectations):
            return Hearing(broken.name, "survived", replies=broken.replies)
        if (outcome := check_outcome(read, "answer", None)).verdict != "passed":
            return Hearing(broken.name, "caught", f"outcome: {outcome.reason}", broken.replies)
        is_as_planted = broken.name == "previous-reply" and self.stale_text.split() == read.text.split()
        return self._hear(
            subject, broken if is_as_planted else Break(broken.name, [with_text(subject.reply, read.text)])
        )


def by_rerunning(subject: Subject, hearings: Sequence[Hearing], rerun: Rerun, *, is_free: bool) -> list[Hearing]:
    """For a test written by hand, whose asserts only a run can try. A run `is_free` if it sends the bot nothing.

    What a binding chat.check() catches needs no run, once one run has shown that a failed check does fail the test.
    """

    def heard_again(hearing: Hearing) -> Hearing:
        fates = []
        for reply in hearing.replies if is_free else hearing.replies[:1]:
            fates.append((*rerun(hearing.name, reply), [reply]))
            if fates[-1][0] == "survived":
                break
        fate, reason, replies = min(fates, key=lambda one: _GRAVEST_FIRST.index(one[0]))
        return replace(hearing, fate=fate, reason=reason, replies=replies)

    caught = [one for one in hearings if subject.expectations and subject.are_binding and one.fate == "caught"]
    spot_check = next((one for one in caught if one.replies[0].text), next(iter(caught), None))
    settled = {spot_check.name: heard_again(replace(spot_check, replies=spot_check.replies[:1]))} if spot_check else {}
    if all(one.fate == "caught" for one in settled.values()):
        settled |= {one.name: one for one in caught}
    return [settled.get(one.name) or (heard_again(one) if one.replies else one) for one in hearings]


def _written(keys: Mapping[str, object], is_by_hand: bool) -> str:
    """As it would stand in a probe file, or in a test."""
    if not keys:
        return "no key of a probe was found that tells the two apart; write a check of your own, or use a judge"
    values = {key: json.dumps(value, ensure_ascii=False) for key, value in keys.items()}
    values = {key: MARKER_TOKEN.sub(MARKER, value) for key, value in values.items()}  # the next run has another
    if is_by_hand:
        return f"chat.check(reply, {', '.join(f'{key}={value}' for key, value in values.items())})"
    return ", ".join(f'"{key}": {value}' for key, value in values.items())
