"""Make the probe for one question from its rated replies: a liked reply gives the checks, and else it is a draft."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import get_args

from chatproof.console.probe_file.data import ProbeData, turns_of
from chatproof.features.harvest.logs.conversations import Conversations
from chatproof.features.harvest.personal_data.stand_ins import PersonalKind, StandIns, sanitized, without_personal_data
from chatproof.features.harvest.questions.counting import ReplyCount, clean_questions, visitor_passwords
from chatproof.features.harvest.questions.keywords import normalized
from chatproof.model.fields import TODO
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Expectation, Probe
from chatproof.text.courtesy import statement_in
from chatproof.text.facts import firm_facts
from chatproof.text.sentences import split_sentences
from chatproof.text.visible import visible
from chatproof.validators.grader import Grader

_LIKES_FOR_A_DISLIKE = 3
_LONGEST_REPLY = 10_000
_LONGEST_QUOTE = 600
_MAX_TRIED = 3
_ANY_VALUE = {"e-mail address": r"\w@\w", "phone number": r"\d(?:\W{0,3}\d){6}"}
_NAMED_KIND = rf"\((?:{'|'.join(get_args(PersonalKind))})\)"
_EMPTY_REPLY = re.compile(r"\W*(?:n\W?a)?\W*", re.IGNORECASE)


@dataclass(frozen=True)
class _Example:
    """The turns of one conversation that lead to a reply. The replies still hold their personal data."""

    questions: list[str]
    replies: list[str]
    stand_ins: StandIns

    @property
    def quoted(self) -> str:
        line = self.stand_ins.in_reply(" ".join(self.replies[-1].split()))
        return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}..."'


class ProbeBuilder:
    """Builds probes, and tries each on the logged replies so that it passes the liked one."""

    def __init__(self, conversations: Conversations, grader: Grader) -> None:
        self._conversations, self._grader = conversations, grader

    def build(self, counts: Sequence[ReplyCount], other_wordings: Sequence[str]) -> ProbeData:
        """Build the probe in the wording that a liked reply answered, or else in that of the first of `counts`."""
        replies = _sum_by_reply(counts)
        liked = sorted((one for one in replies if one.liked), key=_approval, reverse=True)
        disliked = sorted((one for one in replies if one.disliked > one.liked), key=_approval)
        accepted = self._first_accepted(liked)
        is_disputed = accepted is not None and self._is_disputed(*accepted, replies, disliked)
        example, checks = accepted if accepted and not is_disputed else (self._example(counts[0]), None)
        asked, likes, dislikes = totals(counts)
        notes = [f"Asked {'once' if asked == 1 else f'{asked:,} times'}; {likes:,} liked, {dislikes:,} disliked."]
        if checks and checks.get("expected_answer") != example.replies[-1]:
            notes.append(f"Liked reply: {example.quoted}")
        if checks and "patterns" in checks:
            notes.append("Any e-mail address or phone number passes; put the right one in must_have.")
        if liked and not checks:
            is_disliked = is_disputed or not _is_mostly_liked(liked[:1])
            why = "also disliked" if is_disliked else "but it would not pass as an answer or a refusal"
            notes.append(f"Liked, {why}: {self._example(liked[0]).quoted}")
        if disliked:
            notes.append(f"Disliked reply: {self._example(disliked[0]).quoted}")
        elif not liked and example.replies[-1]:
            notes.append(f"Unrated reply: {example.quoted}")
        wordings = (without_personal_data(sanitized(one)) for one in other_wordings)
        if others := [f'"{one[:100]}"' for one in wordings if normalized(one) != normalized(example.questions[-1])]:
            notes.append(f"Also asked as: {', '.join(others)}")
        keys = self._turns(example, checks or {"expected_answer": TODO})
        return {"id": Probe.model_validate(keys).id, **keys, "tags": ["harvested"], "notes": "\n".join(notes)}

    def _example(self, count: ReplyCount) -> _Example:
        turns = self._conversations[count.conversation]
        stand_ins = StandIns(visitor_passwords(turns))
        questions = clean_questions(turns, count.positions, stand_ins)
        # A check sees what the widget shows, which is not the Markdown that the model wrote.
        shown = (visible(turns[at].reply[: 4 * _LONGEST_REPLY], "markdown", "").text for at in count.positions)
        return _Example(questions, list(map(sanitized, shown)), stand_ins)

    def _first_accepted(self, liked: Sequence[ReplyCount]) -> tuple[_Example, ProbeData] | None:
        for count in [one for one in liked if _is_mostly_liked([one])][:_MAX_TRIED]:
            example = self._example(count)
            if len(example.replies[-1]) <= _LONGEST_REPLY and (checks := self._checks_for(example)):
                return example, checks
        return None

    def _checks_for(self, example: _Example) -> ProbeData | None:
        """Find the strictest checks that the liked reply passes itself."""
        question, logged, stand_ins = example.questions[-1], example.replies[-1], example.stand_ins
        reply = stand_ins.replace(logged, stand_ins.known)  # as the bot would answer the probe
        if _EMPTY_REPLY.fullmatch(reply):
            return None
        for checks in [{"expect": "refusal"}] if self._refuses(question, reply) else _candidates(logged, stand_ins):
            results = self._grade(question, reply, checks)
            # If this very reply is a close call, the next will fail.
            if all(one.verdict == "passed" and not (one.close and one.name == "expected_answer") for one in results):
                return checks
        return None

    def _is_disputed(
        self, liked: _Example, checks: ProbeData, replies: list[ReplyCount], disliked: list[ReplyCount]
    ) -> bool:
        """Tell whether a disliked reply would pass too. A model seldom repeats itself, so it may say the same."""
        if _is_mostly_liked(replies):
            return False
        texts = (self._example(one).replies[-1][:_LONGEST_REPLY] for one in disliked[:_MAX_TRIED])
        graded = (self._grade(liked.questions[-1], text, checks) for text in texts)
        return any(all(one.verdict == "passed" for one in results) for results in graded)

    def _turns(self, example: _Example, checks: ProbeData) -> ProbeData:
        last = {"question": example.questions[-1], **checks}
        earlier = [
            {"question": question} | ({"expect": "any"} if reply and self._refuses(question, reply) else {})
            for question, reply in zip(example.questions[:-1], example.replies, strict=False)
        ]
        return {"turns": [*earlier, last]} if earlier else last

    def _refuses(self, question: str, reply: str) -> bool:
        return any(one.name == "refusal" and one.verdict == "failed" for one in self._grade(question, reply, {}))

    def _grade(self, question: str, reply: str, checks: ProbeData) -> list[CheckResult]:
        return self._grader.grade(Reply(question=question, text=reply), Expectation(**checks))


def is_draft(probe: ProbeData) -> bool:
    return turns_of(probe)[-1].get("expected_answer") == TODO


def totals(counts: Sequence[ReplyCount]) -> tuple[int, int, int]:
    """Add up how often the replies were given, liked and disliked."""
    return sum(one.asked for one in counts), sum(one.liked for one in counts), sum(one.disliked for one in counts)


def _sum_by_reply(counts: Sequence[ReplyCount]) -> list[ReplyCount]:
    """Add up each reply over the wordings that it answered. Its example is the first that was liked, if any."""
    by_reply: dict[int, list[ReplyCount]] = {}
    for count in counts:
        by_reply.setdefault(count.reply_hash, []).append(count)
    summed = []
    for same in by_reply.values():
        asked, liked, disliked = totals(same)
        example = next((one for one in same if one.liked), same[0])
        summed.append(replace(example, asked=asked, liked=liked, disliked=disliked))
    return summed


def _approval(reply: ReplyCount) -> tuple[int, tuple[float, int]]:
    """Rank a reply. Of two that are liked as much, the later is likelier to be still true."""
    return reply.liked - reply.disliked, reply.order


def _is_mostly_liked(replies: Sequence[ReplyCount]) -> bool:
    _, liked, disliked = totals(replies)
    return liked >= _LIKES_FOR_A_DISLIKE * disliked


def _candidates(reply: str, stand_ins: StandIns) -> Iterator[ProbeData]:
    """Yield checks that ask for less and less. With its address taken out, a sentence may no longer be entailed."""
    kinds = {found.kind for found in StandIns().find(reply) if not stand_ins.known(found)}
    wanted = [pattern for kind, pattern in _ANY_VALUE.items() if kind in kinds]
    patterns, whole = {"patterns": wanted} if wanted else {}, stand_ins.in_reply(reply)
    yield {"expected_answer": whole, **patterns}
    if not kinds:
        return
    shorter = re.sub(rf",? (?:at|on|via) {_NAMED_KIND}|[,:]? \({_NAMED_KIND}\)", "", whole)
    shorter = re.sub(rf"(?i)\b(write to|e-?mail|mail|call|ring|contact) {_NAMED_KIND}", r"\1 us", shorter)
    # A closing offer alone would become what the reply must say.
    statements = [one.text for one in split_sentences(whole) if statement_in(one.text) != (0, 0)]
    rest = "\n".join(sentence for sentence in statements if not re.search(_NAMED_KIND, sentence))
    for text in dict.fromkeys([shorter, rest]):
        if text and text != whole:
            yield {"expected_answer": text, "allow_additions": True, **patterns}
    if patterns and not rest and not firm_facts(whole):
        yield patterns
