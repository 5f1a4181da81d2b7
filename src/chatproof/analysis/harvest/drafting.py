"""Write the probe for one question, from the replies that it got."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chatproof.analysis.harvest.expecting import checks_for, described, refuses
from chatproof.analysis.harvest.personal_data import StandIns, without_personal_data
from chatproof.analysis.harvest.tally import Votes
from chatproof.analysis.harvest.wording import spelling_of
from chatproof.channels.backend.visible import visible
from chatproof.model.harvest import Written
from chatproof.model.placeholders import MARKER, TODO
from chatproof.model.probe import Probe
from chatproof.model.traffic import Exchange
from chatproof.validators.grader import Grader

TAG = "harvested"
_LIKES_FOR_A_DISLIKE = 3
_LONGEST_REPLY = 10_000
_LONGEST_QUOTE = 600
_MOST_TRIED = 3
# Halves of characters, and controls that a workbook cannot hold.
_UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
_TERMINAL_ESCAPE = re.compile(r"\x1b\[[\d;?]*[A-Za-z]")


@dataclass
class _Rated:
    """One reply, whichever wording it answered."""

    example: Votes
    liked: int = 0
    disliked: int = 0


@dataclass(frozen=True)
class _Example:
    questions: list[str]
    replies: list[str]
    stand_ins: StandIns

    @property
    def quoted(self) -> str:
        line = " ".join(described(self.replies[-1], self.stand_ins).split())
        return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}..."'


class Drafter:
    def __init__(self, conversations: Mapping[int, list[Exchange]], grader: Grader) -> None:
        self._conversations, self._grader = conversations, grader

    def probe(self, votes: Sequence[Votes], other_wordings: Sequence[str]) -> Written:
        """`votes` start with those for the commonest wording. A liked reply keeps the question that it answered."""
        replies = _by_reply(votes)
        liked = sorted((one for one in replies if one.liked), key=_approval, reverse=True)
        example, checks = self._accepted(liked) or (self._example(votes[0]), None)
        notes = [_counts(votes)]
        if checks and checks.get("expected_answer") != example.replies[-1]:
            notes.append(f"Liked reply: {example.quoted}")
        if checks and "patterns" in checks:
            notes.append("Any e-mail address or phone number passes; put the right one in must_have.")
        if liked and not checks:
            why = "also disliked" if not _is_accepted(liked[0]) else "but it would not pass as an answer or a refusal"
            notes.append(f"Liked, {why}: {self._example(liked[0].example).quoted}")
        if disliked := [one for one in replies if one.disliked > one.liked]:
            notes.append(f"Disliked reply: {self._example(min(disliked, key=_approval).example).quoted}")
        elif not liked and example.replies[-1]:
            notes.append(f"Unrated reply: {example.quoted}")
        wordings = (without_personal_data(as_text(one)) for one in other_wordings)
        if others := [f'"{one[:100]}"' for one in wordings if spelling_of(one) != spelling_of(example.questions[-1])]:
            notes.append(f"Also asked as: {', '.join(others)}")
        return self._written(example, checks or {"expected_answer": TODO}) | {"tags": [TAG], "notes": "\n".join(notes)}

    def _accepted(self, liked: Sequence[_Rated]) -> tuple[_Example, Written] | None:
        for reply in [one for one in liked if _is_accepted(one)][:_MOST_TRIED]:
            example = self._example(reply.example)
            question, text = example.questions[-1], example.replies[-1]
            if len(text) <= _LONGEST_REPLY and (checks := checks_for(question, text, example.stand_ins, self._grader)):
                return example, checks
        return None

    def _example(self, votes: Votes) -> _Example:
        exchanges, stand_ins = self._conversations[votes.conversation], StandIns()
        questions = [stand_ins.put_into(as_text(exchanges[turn].question)) for turn in votes.turns]
        # A check sees what the widget shows, which is not the Markdown that the model wrote.
        shown = (visible(exchanges[turn].reply[: 4 * _LONGEST_REPLY], "markdown", "").text for turn in votes.turns)
        return _Example(questions, list(map(as_text, shown)), stand_ins)

    def _written(self, example: _Example, checks: Written) -> Written:
        last = {"question": example.questions[-1], **checks}
        earlier = [
            {"question": question} | ({"expect": "any"} if reply and refuses(question, reply, self._grader) else {})
            for question, reply in zip(example.questions[:-1], example.replies, strict=False)
        ]
        keys = {"turns": [*earlier, last]} if earlier else last
        return {"id": Probe.model_validate(keys).id, **keys}


def as_text(text: str) -> str:
    """Nothing that a visitor typed may act as a placeholder, or on a terminal."""
    text = _UNWRITABLE.sub("", _TERMINAL_ESCAPE.sub("", re.sub(r"\r\n?", "\n", text)))
    for placeholder in (MARKER, TODO):
        text = text.replace(placeholder, f"{{ {placeholder[1:-1]} }}")
    return text.strip()


def _by_reply(votes: Sequence[Votes]) -> list[_Rated]:
    replies: dict[int, _Rated] = {}
    for one in votes:
        reply = replies.setdefault(one.reply, _Rated(one))
        reply.example = one if one.liked and not reply.liked else reply.example
        reply.liked += one.liked
        reply.disliked += one.disliked
    return list(replies.values())


def _approval(reply: _Rated) -> tuple[int, tuple[float, int]]:
    """Of two that are liked as much, the later is likelier to be still true."""
    return reply.liked - reply.disliked, reply.example.order


def _is_accepted(reply: _Rated) -> bool:
    return reply.liked >= _LIKES_FOR_A_DISLIKE * reply.disliked


def _counts(votes: Sequence[Votes]) -> str:
    totals: Counter[str] = Counter()
    for one in votes:
        totals.update(asked=one.asked, liked=one.liked, disliked=one.disliked)
    times = "once" if totals["asked"] == 1 else f"{totals['asked']:,} times"
    return f"Asked {times}; {totals['liked']:,} liked, {totals['disliked']:,} disliked."
