"""Write the probe for one question, from the replies that it got."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from chatproof.features.harvest.data import Written
from chatproof.features.harvest.expecting import checks_for, described, refuses, would_pass
from chatproof.features.harvest.logs.data import Exchange
from chatproof.features.harvest.personal_data import StandIns, without_personal_data
from chatproof.features.harvest.plain_text import as_text
from chatproof.features.harvest.tally import Votes, passwords_in, with_stand_ins
from chatproof.features.harvest.wording import spelling_of
from chatproof.model.placeholders import TODO
from chatproof.probe import Probe
from chatproof.text.visible import visible
from chatproof.validators.grader import Grader

TAG = "harvested"
_LIKES_FOR_A_DISLIKE = 3
_LONGEST_REPLY = 10_000
_LONGEST_QUOTE = 600
_MOST_TRIED = 3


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
        line = described(" ".join(self.replies[-1].split()), self.stand_ins)
        return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}..."'


class Drafter:
    def __init__(self, conversations: Mapping[int, list[Exchange]], grader: Grader) -> None:
        self._conversations, self._grader = conversations, grader

    def probe(self, votes: Sequence[Votes], other_wordings: Sequence[str]) -> Written:
        """`votes` start with those for the commonest wording. A liked reply keeps the question that it answered."""
        replies = _by_reply(votes)
        liked = sorted((one for one in replies if one.liked), key=_approval, reverse=True)
        disliked = sorted((one for one in replies if one.disliked > one.liked), key=_approval)
        accepted = self._accepted(liked)
        is_disputed = accepted is not None and self._is_disputed(*accepted, replies, disliked)
        example, checks = accepted if accepted and not is_disputed else (self._example(votes[0]), None)
        notes = [_counts(votes)]
        if checks and checks.get("expected_answer") != example.replies[-1]:
            notes.append(f"Liked reply: {example.quoted}")
        if checks and "patterns" in checks:
            notes.append("Any e-mail address or phone number passes; put the right one in must_have.")
        if liked and not checks:
            is_disliked = is_disputed or not _is_accepted(liked[0])
            why = "also disliked" if is_disliked else "but it would not pass as an answer or a refusal"
            notes.append(f"Liked, {why}: {self._example(liked[0].example).quoted}")
        if disliked:
            notes.append(f"Disliked reply: {self._example(disliked[0].example).quoted}")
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

    def _is_disputed(self, liked: _Example, checks: Written, replies: list[_Rated], disliked: list[_Rated]) -> bool:
        """A model seldom repeats itself, so one like may stand against many dislikes of the same in other words."""
        if sum(one.liked for one in replies) >= _LIKES_FOR_A_DISLIKE * sum(one.disliked for one in replies):
            return False
        texts = (self._example(one.example).replies[-1][:_LONGEST_REPLY] for one in disliked[:_MOST_TRIED])
        return any(would_pass(liked.questions[-1], text, checks, self._grader) for text in texts)

    def _example(self, votes: Votes) -> _Example:
        exchanges = self._conversations[votes.conversation]
        stand_ins = StandIns(passwords_in(exchanges))
        questions = with_stand_ins(exchanges, votes.turns, stand_ins)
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
