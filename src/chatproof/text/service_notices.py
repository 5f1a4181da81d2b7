"""Tell a plain English notice of the service, such as a used-up quota, from a reply.

These rules run on every reply and no check can overrule them, so they take only a text that opens with a notice in a
clause of its own. Other wordings and languages are left to validators/non_answers/.
"""

import regex

from chatproof.model.reply import Reply
from chatproof.text.error_texts import error_reason

_FLAGS = regex.VERBOSE | regex.IGNORECASE
# A longer text that speaks of an outage is explaining one.
_MOST_CHARACTERS = 600
_LIMIT = r"""(?:(?:your|the|its|our|a|daily|hourly|weekly|monthly|current|free|maximum|API|service|account|usage)\ )*
    (?:(?:rate|usage|message|request|token|chat)s?[\ -](?:limit|cap)|quota)"""
_EXCEEDED = r"(?:exceeded|reached|hit|exhausted|used\ up)"
_WHO = r"(?:(?:you|we|I|(?:the|this|our)\ (?:AI\ |virtual\ )?(?:assistant|chat(?:bot)?|bot|model))(?:'ve|'re|'m)?\ )"
_IS = r"(?:(?:is|are|am|was|has|have|been|being|now|currently|temporarily)\ )*"
_FOR_NOW = r"(?:\ (?:right\ now|at\ (?:the\ moment|this\ time)|for\ (?:now|today|this\ \w+)|today|due\ to\ .*))?"
# How each kind of notice is worded, and the words of a question to which it may be the answer.
_KINDS = [
    (
        rf"""{_LIMIT}\ {_IS}{_EXCEEDED} | {_WHO}?{_IS}{_EXCEEDED}\ {_LIMIT} | insufficient[\ _]quota
           | (?:{_WHO}{_IS}(?:receiving|getting|sending|sent|made)\ )?too\ many\ (?:requests|messages)
           | {_WHO}?{_IS}(?:rate[\ -]limited|(?:run\ )?out\ of\ (?:free\ )?(?:messages|message\ credits))""",
        r"(?:rate|usage|message|request|token)s?[\ -](?:limit|cap)|quota|too\ many|429",
    ),
    (
        rf"""(?:(?:your|the|this)\ )?(?:chat\ )?session\ {_IS}(?:expired|timed\ out|no\ longer\ valid)
           | (?:invalid|incorrect|missing)\ API\ key(?:\ provided)?""",
        r"session|(?:logged|signed)\ out|API\ key",
    ),
    (
        rf"""(?:{_WHO}|(?:the\ )?(?:service|server)\ ){_IS}(?:offline|unavailable|overloaded)
           | {_WHO}?{_IS}(?:can't|cannot|couldn't|unable\ to|failed\ to)\ generate\ an?\ (?:response|reply|answer)
           | bad\ gateway | gateway\ time-?out""",
        r"down\b|outage|status|availab|offline|online|50\d",
    ),
]
_NOTICES = [
    (regex.compile(rf"(?:\d{{3}}\ )?(?:{wording}){_FOR_NOW}", _FLAGS), regex.compile(rf"\b(?:{asked})", _FLAGS))
    for wording, asked in _KINDS
]
# What may come before the notice: an apology, a status, or that there is no reply.
_LEAD = regex.compile(
    r"""(?:(?:I'm|I\ am|we're|we\ are)\ )?(?:\w+\ )?sorry | oops | uh.oh | unfortunately | apologies | warning
      | (?:(?:API|HTTP|error|code|status|\d{3})\ ?)+
      | (?:I|we)(?:'m|\ am|'re|\ are)?\ (?:can't|cannot|unable\ to)\ (?:answer|respond|reply|help)[\w\ ]{0,25}""",
    _FLAGS,
)
_BETWEEN_CLAUSES = regex.compile(r"[.!:;,(\n] | \ [-–—]\ | \b(?:because|but)\b", _FLAGS)
# What a program shows in the place of a reply: a traceback, or a value that was never filled in.
_FROM_A_PROGRAM = regex.compile(
    r"""\W*(?:[^\n]{0,60}?\berror\b[^\n]{0,30}?\W+)?
        (?: Traceback\ \(most\ recent\ call\ last\) | (?-i:[a-z][\w.]*\.\w*(?:Error|Exception)):\ )
      | (?-i: undefined | null | NaN | \[object\ \w+\] | \$?\{\{?\ ?[\w.]+\ ?\}\}? | (?:40\d\ )?Unauthorized )$""",
    _FLAGS,
)
_ABOUT_A_PROGRAM = regex.compile(r"\b(?:traceback|stack\ trace|javascript|python|JSON|SQL)|\w\(", _FLAGS)
_ABOUT_TROUBLE = regex.compile(
    r"""\b(?:error|exception|crash|fail|went\ wrong|(?:not|n't)\ work|I\ (?:can't|cannot)
        |why\ (?:am|was|did|do|have|can't|won't)\ (?:I|it|my)\b)""",
    _FLAGS,
)


def with_notice_as_error(reply: Reply) -> Reply:
    """Returns the reply with the outcome `error` if it is a notice, or ends in a bubble that is one."""
    if reply.outcome != "answered" or asks_about_trouble(reply.question):
        return reply
    notice = next((text for text in [reply.text, *reply.bubbles[-1:]] if is_a_notice(text, reply.question)), None)
    return reply.model_copy(update={"outcome": "error", "finished_because": error_reason(notice)}) if notice else reply


def asks_about_trouble(question: str) -> bool:
    """Tells whether a right answer to this English question may be worded like a notice."""
    return bool(_ABOUT_TROUBLE.search(question[:2000].replace("’", "'")))


def is_a_notice(text: str, question: str = "") -> bool:
    """Tells whether the text is worded as a notice, of a kind that the question is not about."""
    text, question = text.strip().replace("’", "'"), question[:2000]
    if _FROM_A_PROGRAM.match(text[:300]):
        return not _ABOUT_A_PROGRAM.search(question)
    if len(text) > _MOST_CHARACTERS:
        return False
    clauses = (regex.sub(r"^\W+|\W+$", "", clause) for clause in _BETWEEN_CLAUSES.split(text))
    first = next((clause for clause in clauses if clause and not _LEAD.fullmatch(clause)), "")
    return any(wording.fullmatch(first) and not asked.search(question) for wording, asked in _NOTICES)
