"""Tell a plain English notice of the service, such as a used-up quota, from a reply.

These rules run on every reply and no check can overrule them, so they take only what is nearly certain. Other wordings
and languages are left to validators/non_answers/.
"""

import regex

from chatproof.model.error_texts import error_reason
from chatproof.model.reply import Reply

_FLAGS = regex.VERBOSE | regex.IGNORECASE
# A longer text that speaks of an outage is explaining one.
_MOST_WORDS = 50
_LIMIT = r"(?:(?:rate|usage|message|request|token|chat)s?[\ -](?:limit|cap)|quota)"
_SPENT = r"(?:exceeded|reached|hit|exhausted|used\ up)"
_BOT = r"(?:(?:the|this|our)\ (?:AI\ |virtual\ )?(?:assistant|chat(?:bot)?|bot|model))"
# How each kind of notice is worded, and the words of a question to which it may be the answer.
_KINDS = [
    (
        rf"""{_LIMIT}\ (?:\w+\ ){{0,2}}{_SPENT} | {_SPENT}\ (?:[\w']+\ ){{0,3}}{_LIMIT}
           | too\ many\ (?:requests|messages) | insufficient[\ _]quota | (?:are|been|'re)\ (?:being\ )?rate[\ -]limited
           | out\ of\ (?:free\ )?(?:messages|message\ credits)""",
        r"limit|quota|cap\b|request|message|token|credit|usage|API|429",
    ),
    (
        r"""(?:^|(?:your|the|this|chat)\ )session\ (?:has\ |is\ )?(?:expired|timed\ out|no\ longer\ valid)
           | (?:invalid|incorrect|missing)\ API\ key""",
        r"session|log|sign|expire|time[ds]?[\ -]?out|API|key",
    ),
    (
        rf"""(?:{_BOT}\ is|I'm|I\ am)\ (?:currently\ |temporarily\ )?(?:offline|unavailable|overloaded)
           | ^(?:the\ )?(?:service|server)\ (?:is\ )?(?:currently\ |temporarily\ )?(?:unavailable|overloaded)
             (?!\ (?:in|for|on|to|at\ (?!the\ moment|this\ time))\b)
           | (?:can't|cannot|couldn't|unable\ to|failed\ to)\ generate\ an?\ (?:response|reply|answer)
           | ^(?:error:?\ )?(?:HTTP\ )?50[234]\W+(?:bad\ gateway|service\ unavailable|gateway\ time)""",
        r"down|outage|status|availab|offline|online|server|50\d",
    ),
]
_NOTICES = [
    (regex.compile(rf"\b(?:{wording})", _FLAGS), regex.compile(rf"\b(?:{asked})", _FLAGS)) for wording, asked in _KINDS
]
_TRACEBACK = regex.compile(
    r"""\W*(?:[^\n]{0,60}?\berror\b[^\n]{0,30}?\W+)?
        (?: Traceback\ \(most\ recent\ call\ last\) | (?-i:[\w.]*[a-z](?:Error|Exception)):\ )""",
    _FLAGS,
)
_ASKS_ABOUT_TROUBLE = regex.compile(
    r"""\b(?:why|mean|error|exception|traceback|crash|fail|problem|issue|trouble|wrong|broken|declined|happen
        |can't|cannot|won't|unable|(?:not|n't)\ work)""",
    _FLAGS,
)
# What is quoted, or depends on a condition, is not being reported.
_NOT_REPORTED = regex.compile(
    r""" "[^"\n]*" | `[^`\n]*` | \b(?:if|when|once|unless|until|in\ case)\b[^.!\n]* """, _FLAGS
)
_PLAIN = str.maketrans("’“”", '\'""')


def with_notice_as_error(reply: Reply) -> Reply:
    """Returns the reply with the outcome `error` if it is a notice, or ends in a bubble that is one."""
    if reply.outcome != "answered" or asks_about_trouble(reply.question):
        return reply
    notice = next((text for text in [reply.text, *reply.bubbles[-1:]] if _is_a_notice(text, reply.question)), None)
    return reply.model_copy(update={"outcome": "error", "finished_because": error_reason(notice)}) if notice else reply


def asks_about_trouble(question: str) -> bool:
    """Whether a right answer to this English question may be worded like a notice."""
    return bool(_ASKS_ABOUT_TROUBLE.search(question[:2000].translate(_PLAIN)))


def _is_a_notice(text: str, question: str) -> bool:
    if _TRACEBACK.match(text[:300]):
        return True
    if len(text) > 20 * _MOST_WORDS or len(text.split()) > _MOST_WORDS:
        return False
    reported = _NOT_REPORTED.sub("", text.strip().translate(_PLAIN))
    return any(wording.search(reported) and not asked.search(question) for wording, asked in _NOTICES)
