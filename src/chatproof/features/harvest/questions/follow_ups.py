"""Tell a question from a greeting or thanks, and find the earlier turns without which it cannot be understood."""

import re
from collections.abc import Sequence

_COURTESIES = r"""h+i+|he+y+|hello+|hiya|howdy|yo|greetings|good\ (?:morning|afternoon|evening|day|night)|morning
    |how\ are\ (?:you|u)(?:\ doing)?(?:\ today)?|(?:many\ )?thanks?(?:\ (?:you|u))?|thankyou|thx|ty|cheers
    |(?:very|so)\ much|a\ lot|again|anyway|for\ (?:(?:all\ )?(?:your|the)\ (?:help|time|info\w*|answer|reply)|helping)
    |(?:good\ ?)?bye|see\ (?:you|ya)(?:\ later)?|have\ a\ (?:good|nice|great|lovely)\ \w+|you\ too|take\ care
    |ok(?:ay)?|k|alright|oh|ah|hm+|wow|lol|great|cool|nice|perfect|awesome|excellent|brilliant|got\ it|i\ see|understood
    |(?:that|this|it)(?:'?s|\ is|\ was)\ (?:all|it|(?:very\ |really\ )?(?:great|helpful|perfect|clear|fine))
    |for\ now
    |(?:that|this|it)\ (?:helps|helped|worked|works)|(?:that\ )?makes\ sense|sounds\ good|(?:very\ )?helpful
    |(?:much\ |i\ )?appreciated?(?:\ it)?|no\ thank(?:s|\ you)|never\ ?mind|sorry|excuse\ me|test(?:ing)?
    |(?:is\ )?any(?:one|body)\ t?here|are\ you\ there|hola|gracias|bonjour|merci|hallo|danke|guten\ tag|ciao|grazie"""
_OPENING = re.compile(rf"\W*(?:(?:{_COURTESIES})(?:\ (?:there|bot|team|all))?\b(?![-'])\W*)*+", re.VERBOSE)
_CONTINUES = re.compile(
    r"""(?:and|or|but|also|then|what\ about|how\ about|what\ if|what\ else|anything\ else|same|yes|yeah|yep|yup|sure
        |no(?!\ \w+\ \w)|nope|please\ do|i\ meant?|really|such\ as|like\ what|for\ example|go\ on|continue|try\ again)\b
      | (?:why(?:\ not)?|when|where|who|which|what|how(?:\ (?:much|many|long|often|so|come|soon))?|more)\W*$
      | (?:(?:can|could)\ you\ |please\ )?(?:tell\ me\ more|elaborate|explain
        |(?:give\ me\ )?(?:more\ details|an\ example))(?:\ please)?\W*$
      | (?:for|in|on|with|without|by|to|from|at|per)\ [^,]{1,25}$""",
    re.VERBOSE,
)
_PRONOUN = re.compile(
    r"""\b(?:it|its|they|them|their|he|she|him|his|her|those|these|instead|else|the\ (?:same|former|latter|above)
        |(?:this|that)(?!\ (?:week|month|year|morning|evening|weekend|site|website|chat|company|an?\ (?:bot|human)))
        |(?:which|the|that|other|first|second|third|last|\w+er|\w+est)\ ones?|the\ (?:first|second|third|other)\ option
        |there(?=\W*$))\b""",
    re.VERBOSE,
)
# Here "it" and "that" stand for nothing.
_EMPTY_PRONOUN = re.compile(
    r"""\bit(?:'s|\ is|\ be)?\ (?:take|cost|possible|necessary|safe|ok|okay|true|free|easy|better)\b
        .{0,20}?\b(?:to|that|if|for)\ \w
      | \b(?:time|day)\ is\ it\b | \b(?:is|are)\ there\b""",
    re.VERBOSE,
)
# What a pronoun stands for may be in the question itself: "I lost my card, can you block it?"
_NAMES_A_THING = re.compile(
    r"""\b(?:my|our|your|an?|any|the)\ (?!same|price|cost|difference|reason|fee|way|discount)\w+.*
        (?:[,.;?!]|\b(?:and|but|if|when|so|because|after|before|once|or)\b)
      | ^(?:do|can|does|i|we)\b(?:\ \w+){2}.*(?:[,.;?!]|\b(?:and|if|when)\b)""",
    re.VERBOSE,
)
_BEFORE_A_CLAUSE = re.compile(r"\b(?:an?|any|some)\ (?:\w+\ ){1,2}$|\b(?:\w{3,}[^\Wus]s|\w+thing|sure|so|true)\ $")
_ASKS_TO_RECALL = re.compile(
    r"\b(?:what(?:'s| is| was) my (?:name|budget|reference)|what was my|did i (?:say|tell|ask|give|mention)|remind me"
    r"|you (?:just )?(?:said|mentioned)|(?:i|we) (?:just )?(?:said|told you|mentioned|discussed)|do you remember)\b"
)
_ASKS = re.compile(r"(?:wh\w+|how|can|could|do|does|is|are|will|would|should|tell|show|i (?:want|need))\b|.*\?")
_CLOSING_OFFER = re.compile(r"\b(?:else|other questions?|help|assist|do for you|know more)\b")
_NEVER_FIRST = re.compile(r"(?:and|or|but)\b.*\b(?:it|that|those|them)\W*$|and (?:in|to|for|with)\b|(?:yes|no)\W*$")
_LONGEST_ANSWER = 12
_MAX_TURNS = 6


def without_greeting(question: str) -> str:
    """Return the question in lower case and without its opening courtesies. Of a mere greeting, nothing is left."""
    text = " ".join(question.casefold().replace("’", "'").split())
    opening = _OPENING.match(text)
    return text[opening.end() :] if opening else text


def turns_needed(questions: Sequence[str], replies: Sequence[str]) -> list[list[int] | None]:
    """Return for each question the positions of the turns to play, with its own last.

    A courtesy gets None. A question gets an empty list if it needs too many turns, or one that the log lacks.
    """
    found: list[list[int] | None] = []
    asked: list[int] = []
    for position, question in enumerate(questions):
        text, reply_before = without_greeting(question), replies[position - 1] if position else ""
        is_agreement = question.casefold().strip(" .!") in ("ok", "okay") and _asks_back(reply_before)
        if not (text or is_agreement) or _is_a_closing_no(text, reply_before):
            found.append(None)
            continue
        if asked and _ASKS_TO_RECALL.search(text):
            turns = [*asked[-_MAX_TURNS:], position]
        elif asked and (_is_a_follow_up(question) or _answers_the_bot(text, reply_before)):
            turns = [*earlier, position] if (earlier := found[asked[-1]]) else []
        else:
            turns = [] if _NEVER_FIRST.match(text) else [position]
        found.append(turns if len(turns) <= _MAX_TURNS else [])
        asked.append(position)
    return found


def _is_a_follow_up(question: str) -> bool:
    text = without_greeting(question if question.isupper() else re.sub(r"\bIT\b", "computing", question))
    if _CONTINUES.match(text):
        return True
    text = _EMPTY_PRONOUN.sub("", text)
    pronoun = _PRONOUN.search(text)
    if not pronoun:
        return False
    before, after = text[: pronoun.start()], text[pronoun.end() :]
    starts_a_clause = pronoun[0] == "that" and _BEFORE_A_CLAUSE.search(before) and len(after.split()) > 1
    return not (starts_a_clause or _NAMES_A_THING.search(before))


def _answers_the_bot(text: str, reply_before: str) -> bool:
    return len(text.split()) <= _LONGEST_ANSWER and _asks_back(reply_before) and not _ASKS.match(text)


def _asks_back(reply: str) -> bool:
    last = re.split(r"[.!\n]\s", reply[-300:].casefold().rstrip(" .\n"))[-1]
    wants_something = "?" in last or re.search(r"\bplease (?:give|tell|share|send|provide|enter)\b", last)
    return bool(wants_something) and not _CLOSING_OFFER.search(last)


def _is_a_closing_no(text: str, reply_before: str) -> bool:
    """Tell whether the visitor only ends the conversation, as with "No, that's all" after "Anything else?"."""
    no = re.match(r"no(?:pe)?\b", text)
    return bool(no) and not without_greeting(text[no.end() if no else 0 :]) and not _asks_back(reply_before)
