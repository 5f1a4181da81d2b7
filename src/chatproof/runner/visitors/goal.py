"""The visitor with a `goal`, whom a language model plays.

The model only proposes each action. One that would make a sound bot fail is not sent: the model is told why and asked
again, and if it does no better, the attempt is broken.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import regex

from chatproof.errors import BrokenError
from chatproof.model.action import VisitorAction
from chatproof.model.reply import Reply
from chatproof.probe import Turn
from chatproof.runner.visitors.goal_prompt import Situation
from chatproof.text.courtesy import is_willing, statement_in
from chatproof.text.folding import fold, quote
from chatproof.text.placeholders import says_something
from chatproof.text.sentences import split_sentences
from chatproof.validators.asks.phrases import stems_of
from chatproof.validators.asks.reading import Request, read_request
from chatproof.validators.asks.signals import Detail
from chatproof.validators.asks.visit import MOST_TIMES, details_of
from chatproof.validators.grader import Grader
from chatproof.validators.judge.client import JudgeClient

_TRIES, _LONGEST_MESSAGE = 3, 500
_ADD_A_FACT = 'add what it needs to "knows", or '
# An e-mail address, a long number, or a code such as A-1042. A price, a year or a time is none.
_IDENTIFIER = regex.compile(
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\b\d{5,}\b|\b\d{3,}(?:[ -]\d{3,})+\b|\b[a-z]+-?\d{3,}\w*", regex.I
)
_NO_MORE = regex.compile(
    r"\b(?:that(?:'s| is| was| will be|'ll be) (?:all|it|everything)|nothing (?:else|more))\b[^.,!?]*", regex.I
)


@dataclass(frozen=True)
class _Fault:
    """What is wrong with an action: as the model is told, and as the tester is."""

    correction: str
    cause: str
    fix: str = ""


@dataclass(frozen=True)
class GoalVisitor:
    """Plays one turn of a probe. The local models tell what the bot asks for, which the played visitor may overlook."""

    turn: Turn
    model: JudgeClient
    grader: Grader

    def next_action(self, earlier: Sequence[Reply], replies: Sequence[Reply]) -> VisitorAction | None:
        chat = [*earlier, *replies]
        # Each reply is read alone, so that a second request for a fact is as plain as the first.
        *before, request = [Request("nothing"), *map(self._read, replies)]
        told = Counter(
            one
            for asked, reply in zip(before, replies, strict=True)
            for one in asked.details
            if one.is_in(reply.question)
        )
        if request.details and all(told[one] >= MOST_TIMES for one in request.details):
            return None
        owed = request.details if request.is_sure else []
        has_waited = self.turn.opening is not None and self.turn.opening.kind == "wait"
        if (sent := len(replies) - has_waited) >= self.turn.most_messages:
            if owed:
                cause = f"the visitor had sent all its messages ({sent}) when the bot asked for its {_names(owed)}"
                raise BrokenError(f"{cause}; raise max_messages")
            return None
        situation = Situation(
            self.turn,
            chat,
            asked_for={one.name: one.value for one in request.details},
            is_the_start=not replies,
            may_stop=bool(replies) and not owed,
            may_be_over=bool(replies) and request.wants == "nothing",
        )
        # A persona may well ask back before it gives a fact, but only once.
        owed = [one for one in owed if not self.turn.persona or one in before[-1].details]
        for _ in range(_TRIES):
            action = self.model.ask(situation.prompt(), situation.answer_format())
            if not action or (situation.may_stop and _ends_the_visit(action, replies, request)):
                return None
            if not (fault := self._fault_in(action, chat, owed)):
                return action
            situation = replace(situation, correction=fault.correction, may_only_tell=_bare_facts(request, owed))
            fix = f"{fault.fix}choose a stronger model under chat.visitor"
            reason = f"the visitor's model {fault.cause}, so the visit says nothing about the bot; {fix}"
        raise BrokenError(reason)

    def _read(self, reply: Reply) -> Request:
        details = details_of(self.turn.knows, self.turn.synonyms, self.grader.chat.synonyms)
        return self.grader.models.run(read_request(reply, details))

    def _fault_in(self, action: VisitorAction, chat: Sequence[Reply], owed: Sequence[Detail]) -> _Fault | None:
        text = action.text or "\n".join(action.values.values())
        if action.kind != "choose":
            if not says_something(text):
                return _Fault("Your last answer was empty. Write something.", "wrote nothing")
            if len(text) > _LONGEST_MESSAGE:
                return _Fault("Write only one short sentence.", f"wrote more than {_LONGEST_MESSAGE} characters")
            if chat and _plain(text) == _plain(chat[-1].text):
                return _Fault("Do not repeat the bot's words.", "only repeated the bot's words")
            known = fold("\n".join([self.turn.may_send, *(f"{one.question}\n{one.text}" for one in chat)])).casefold()
            if invented := next((one for one in _IDENTIFIER.findall(fold(text)) if one.casefold() not in known), None):
                correction = "Your last answer had a number or an address that is not among your facts. Use only those."
                return _Fault(correction, f"made up {quote(invented, 60)}", _ADD_A_FACT)
        # Only a persona is a reason to open with something else.
        if not (chat or self.turn.persona or _is_about(text, self.turn.goal or "")):
            cause = f"did not say what it came for, but {quote(text, 100)}"
            return _Fault("Use the words of your goal.", cause, 'give the turn a "question" to open with, or ')
        if action.kind == "fill":
            empty = [
                one.label for one in chat[-1].form if one.required and not (one.value or one.label in action.values)
            ]
            if empty:
                cause = f"left the required field {quote(empty[0], 60)} empty"
                return _Fault("Fill in each field of the form.", cause, _ADD_A_FACT)
        if owed and not any(one.is_in(text) or one.option_among([text]) for one in owed):
            correction = f"The bot asks for your {_names(owed)}. Write: {', '.join(one.value for one in owed)}"
            return _Fault(correction, f"did not give its {_names(owed)} when the bot asked, but {quote(text, 100)}")
        return None


def _bare_facts(request: Request, owed: Sequence[Detail]) -> dict[str, list[str]]:
    """Returns the facts that the bot waits for, as the texts that each field of its form or a message may hold."""
    values = [one.value for one in owed]
    return {"": [", ".join(values), *values], **{k: [one.value] for k, one in request.fields.items()}} if owed else {}


def _ends_the_visit(action: VisitorAction, replies: Sequence[Reply], request: Request) -> bool:
    """Tells whether the action is a farewell or a repetition. The reply to it would bury the one that counts."""
    if action.kind != "fill" and request.wants == "nothing" and _is_a_farewell(action.text):
        return True
    # A yes or a fact may be right again, for another question.
    is_an_answer = request.wants in ("confirmation", "permission") or action.kind != "ask"
    is_an_answer |= any(one.is_in(action.text) for one in request.details)
    answered = ["", *(reply.text for reply in replies)]
    return any(
        _plain(reply.question) == _plain(action.prompt) and (before == answered[-1] or not is_an_answer)
        for before, reply in zip(answered, replies, strict=False)
    )


def _is_about(text: str, goal: str) -> bool:
    """Tells whether a message has two of the goal's words, as one may be there by chance."""
    stems, said = set(stems_of(fold(goal))), fold(text).lower().replace("-", "")
    return sum(stem in said for stem in stems) >= min(len(stems), 2)


def _is_a_farewell(text: str) -> bool:
    """Tells whether a message only thanks, takes leave or wants no more."""
    if not says_something(text) or is_willing(text := fold(text)) or regex.search("[?？؟]", text):
        return False
    rest = regex.sub(r"(?i)\bno\b(?= thank)", "no,", _NO_MORE.sub("bye", text))
    return all(statement_in(sentence.text) == (0, 0) for sentence in split_sentences(rest))


def _plain(text: str) -> list[str]:
    return regex.findall(r"[^\s\p{P}]+", fold(text).casefold())


def _names(details: Sequence[Detail]) -> str:
    return " and ".join(one.name for one in details)
