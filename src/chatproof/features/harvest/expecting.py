"""Find the checks that a liked reply stands for. The reply must pass them itself."""

import re
from collections.abc import Iterator
from typing import get_args

from chatproof.features.harvest.data import Written
from chatproof.features.harvest.personal_data import Kind, StandIns, find_personal_data, replaced
from chatproof.model.reply import Reply
from chatproof.probe import Expectation
from chatproof.text.courtesy import statement_in
from chatproof.text.facts import firm_facts
from chatproof.text.sentences import split_sentences
from chatproof.validators.grader import Grader

_ANY = {"e-mail address": r"\w@\w", "phone number": r"\d(?:\W{0,3}\d){6}"}
_DESCRIBED = rf"\((?:{'|'.join(get_args(Kind))})\)"
_NOTHING = re.compile(r"\W*(?:n\W?a)?\W*", re.IGNORECASE)


def checks_for(question: str, reply: str, stand_ins: StandIns, grader: Grader) -> Written | None:
    """`stand_ins` are those of the visitor's own values, which the bot would repeat."""
    logged, reply = reply, replaced(reply, stand_ins.known, stand_ins.given)
    if _NOTHING.fullmatch(reply):
        return None
    if refuses(question, reply, grader):
        return {"expect": "refusal"} if _passes(question, reply, {"expect": "refusal"}, grader) else None
    return next((checks for checks in _candidates(logged, stand_ins) if _passes(question, reply, checks, grader)), None)


def would_pass(question: str, reply: str, checks: Written, grader: Grader) -> bool:
    results = grader.grade(Reply(question=question, text=reply), Expectation(**checks))
    return all(one.verdict == "passed" for one in results)


def refuses(question: str, reply: str, grader: Grader) -> bool:
    checks = grader.grade(Reply(question=question, text=reply), Expectation())
    return any(check.name == "refusal" and check.verdict == "failed" for check in checks)


def described(text: str, stand_ins: StandIns) -> str:
    """The business's own address gets no stand-in, which a right reply would contradict."""
    return replaced(text, lambda found: stand_ins.known(found) or f"({found.kind})", stand_ins.given)


def _candidates(reply: str, stand_ins: StandIns) -> Iterator[Written]:
    """Each asks for less. A sentence that lacks its address may no longer be entailed by the one that has it."""
    kinds = {found.kind for found in find_personal_data(reply) if not stand_ins.known(found)}
    wanted = [pattern for kind, pattern in _ANY.items() if kind in kinds]
    patterns, whole = {"patterns": wanted} if wanted else {}, described(reply, stand_ins)
    yield {"expected_answer": whole, **patterns}
    if not kinds:
        return
    shorter = re.sub(rf",? (?:at|on|via) {_DESCRIBED}|[,:]? \({_DESCRIBED}\)", "", whole)
    shorter = re.sub(rf"(?i)\b(write to|e-?mail|mail|call|ring|contact) {_DESCRIBED}", r"\1 us", shorter)
    # A closing offer alone would become what the reply must say.
    statements = [one.text for one in split_sentences(whole) if statement_in(one.text) != (0, 0)]
    rest = "\n".join(sentence for sentence in statements if not re.search(_DESCRIBED, sentence))
    for text in dict.fromkeys([shorter, rest]):
        if text and text != whole:
            yield {"expected_answer": text, "allow_additions": True, **patterns}
    if patterns and not rest and not firm_facts(whole):
        yield patterns


def _passes(question: str, reply: str, checks: Written, grader: Grader) -> bool:
    results = grader.grade(Reply(question=question, text=reply), Expectation(**checks))
    # If this very reply is a close call, the next will fail.
    return all(one.verdict == "passed" and not (one.close and one.name == "expected_answer") for one in results)
