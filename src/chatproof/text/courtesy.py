"""Tell what a sentence states from the greetings, thanks and offers of help around it."""

import regex

from chatproof.text.facts import firm_facts

_FLAGS = regex.VERBOSE | regex.IGNORECASE
_WE = (
    r"(?:I|we|our\ team)(?:'m|'re|'d|'ll|\ am|\ are|\ is|\ would|\ will)?(?:\ (?:be|so|very|really|always|more\ than))*"
)
_HELP = r"""(?:help|assist|hear|answer|explain|clarify|talk|chat|meet|see|have\ you|welcome|know|share|walk\ you|guide
    |clear|check|look|point\ you|be\ of|go\ (?:over|through)|tell\ you|discuss|you\b|to\ be\ here)"""
# A clause that starts like this is courtesy to its end.
_COURTESY = regex.compile(
    rf"""(?:(?:and|but|so|just|please|do|oh|otherwise|many|again),?\ )*(?:
        (?:hi|hello|hey|greetings|dear|good\ (?:morning|afternoon|evening|day))\b(?:,?\ \w+){{0,2}}\W*$
      | welcome(?:\W*$|,|\ (?:to|back|aboard)\b) | thanks?\b(?!\ to\b) | thank\ you | cheers | congrat
          | (?:best|kind|warm)\ (?:regards|wishes) | best\ of\ luck
      | (?:{_WE}\ )?(?:sorry|apologi[sz]e|(?:my\ |our\ )?apologies)(?:\W*$|\ (?:to|about|for|that|you|if|it)\b(?!\ say))
      | (?:{_WE}\ |always\ |it's\ |how\ )?(?:happy|glad|pleased|delighted|here|ready|love|great|good|nice|lovely
          |wonderful)
        \ (?:if\b|(?:to\ )?{_HELP})
      | {_WE}\ (?:(?:completely|totally|truly|do)\ )?(?:understand|appreciate|hear\ you|get\ it
          |know\ (?:how|that\ feeling)|wish\ you|can't\ wait)
      | (?:{_WE}\ )?(?:hope(?:fully)?\ (?:you|your|this|that|it|to|the|all|everything|I)|look(?:ing)?\ forward)\b
      | (?:(?:that|this|it)(?:'s|\ is|\ sounds|\ was)\ |what\ |sounds\ )?(?:an?\ |\w+ly\ |very\ |so\ |such\ |quite\ )*
        (?:good|great|excellent|nice|fair|smart|wise|sensible|important|common|popular|interesting|lovely|wonderful
          |exciting
          |fantastic|perfect|awesome|cool|frustrating|annoying|understandable)
        (?:\W*$|\ (?:question|choice|idea|point|news|thing|timing|call|one|pick|thinking|plan\W*$|of\ you|that\ you
          |to\ (?:ask|check)))
      | (?:let\ (?:me|us)\ know|tell\ (?:me|us)|say\ (?:so|the\ word|if)|shout|ask\ (?:me|us|away|if)
          |give\ (?:me|us)\ a\ shout)\b
      | (?:feel\ free|don't\ hesitate|do\ not\ hesitate|you're\ welcome)\ to\ (?:ask|reach|contact|let|get\ in|tell
          |message|come\ back|share)
      | (?:reach\ out|get\ in\ touch|come\ back|contact\ us|message\ (?:me|us))\ (?:if|any\ ?time|when|with\ any)
      | (?:if|should|whenever|in\ case)\ (?:you|there|any)[^,]*\b(?:questions?|help|else|more|assistance|unclear|like
          |wish|want|further)\b
        (?:(?!\ then\ |\ you\ (?:can|get|will|must)\ )[^,])*(?:$
          |,\ (?=(?:please\ |just\ |do\ )*(?:let|feel|ask|tell|shout|say|reach|contact|don't|do\ not|get\ in|I\b)))
      | (?:for\ (?:more|further)\ \w+,\ (?:please\ )?|(?=.*\b(?:for|to\ (?:learn|find\ out))\ (?:more|further|details)))
        (?:contact|visit|see|check|reach\ out|get\ in\ touch|refer\ to|call|email)\b
      | (?!.*\b(?:free|complimentary|discount|guarantee|full\ refund))
        I(?:\ can|\ could|'ll|\ will)\ (?:also\ |gladly\ |happily\ )?(?:help|assist|explain|suggest|point|walk
          |tell\ you|look\ into|go\ (?:over|through))
      | let(?:'s|\ me)\ (?:{_HELP}|break|get|take\ a|find|start|sort|run\ through|show|give\ you\ (?:the|an\ overview)
          |dive)
      | (?:have\ an?|enjoy|safe|happy)\ (?!.*\b(?:is|are|free|unlimited|complimentary|discount|off
          |refund)\b).{{0,40}}!\W*$
      | (?:have\ an?\ (?:great|good|nice|lovely|wonderful|safe|pleasant)|good\ luck|take\ care|see\ you|bye|goodbye
          |get\ well|all\ the\ best)\b
      | (?:no\ (?:problem|worries|trouble)|(?:don't|not\ to)\ worry|(?:with|my)\ pleasure|you're\ welcome|got\ it
          |understood|oh\ no|wow
          |here\ you\ (?:go|are)|ok(?:ay)?|alright|well|oh|ah|anything\ else)(?:\ at\ all|\ there)?\W*$
      | here(?:'s|\ is|\ are)\ (?:how|what|the\ (?:details|steps|rundown|breakdown|answer)
          |an?\ (?:quick\ |short\ )?(?:summary|overview))
    )""",
    _FLAGS,
)
_YES = r"""yes|yeah|yep|yea|absolutely|certainly|definitely|indeed|correct|true|that's\ (?:right|correct|true)
    |ja|oui|s[íì]|sim|tak|да|はい|是的
    |(?:we|you|it|they|there|I)(?:\ (?:certainly|sure|absolutely))?\ (?:do|does|can|will|have|is|are|did
          |am)(?:\ indeed)?"""
_NO = r"""no|nope|false|nein|non|nee|não|nie|нет|いいえ|不是
    |not\ (?:really|quite|yet|currently|at\ (?:all|the\ moment|this\ time))|(?:I'm\ )?afraid\ not
          |(?:unfortunately|sadly)\ not
    |(?:we|you|it|they|there|I)\ (?:(?:do|does|is|are|did|have)(?:n't|\ not)|can't|cannot|won't)"""
_PAUSE = r"\ ?(?:[,;:.!…—、，。！]+|\ [-–]\ |[^\w?]*$)\s*"
_ANSWER = regex.compile(
    rf"(?:(?P<yes>{_YES})|(?P<no>{_NO})|(?P<willing>of\ course|sure(?:\ thing)?))(?:{_PAUSE})", _FLAGS
)
# Words that lead into a statement and add nothing to it.
_FILLER = regex.compile(
    r"""(?:(?:unfortunately|sadly|actually|well|oh|so|anyway|in\ short|basically|by\ the\ way),?
          |I'm\ afraid(?:\ that)?(?!\ not)
      |(?:please\ |just\ |do\ )*(?:note|be\ aware|keep\ in\ mind|bear\ in\ mind|remember)(?:\ that|:)
          |(?:the\ )?good\ news\ is(?:\ that)?
      |I\ (?:think|believe)(?:\ that)?
      |(?:according\ to|based\ on)\ (?:our|my|the)\ [\w\ ]{1,40},|as\ (?:I\ )?(?:mentioned|said)(?:\ \w+)?,
      |as\ an\ AI(?:\ language\ model|\ assistant)?,
          |I(?:'m|\ am)\ (?:happy|glad|pleased|sorry)\ to\ (?:say|confirm|tell\ you)(?:\ that)?)\s+""",
    _FLAGS,
)
# Where a statement can follow a courtesy within one sentence.
_CLAUSE_BREAK = regex.compile(
    r"""\ ?[;:!—]\s*|\ [-–]\ |,?\ (?:but|however,?|although|though)\ (?=\w)
      | ,\ (?:and\ )?(?=(?:we|our|you|your|the|it|there|they|all|I|yes|no|that|this|an?)\b|(?-i:\p{Lu}))
      | ,\ (?=(?:\w+\ ){1,3}(?:is|are|costs?|takes?|has|have)\b)
          | \ (?:and|because|since)\ (?=(?:we|our|I've|I\ have)\b)""",
    _FLAGS,
)
# Where a courtesy can follow a statement within one sentence.
_CLOSING = regex.compile(
    r"""(?:,|\ [-–]|\ ?—)\ ?(?:and\ |so\ |but\ )?
        (?=(?:\w+\ ){0,2}(?:let|feel|hope|tell|I'm\ (?:afraid|happy|here)|thanks))""",
    _FLAGS,
)
# Where a question begins that runs to the end of the sentence.
_QUESTION = regex.compile(
    r"""(?:^|(?:[,;:]|\ [-–]|\ ?—)\ ?(?:and\ |so\ |but\ )?
          (?=(?:would|do|can|could|shall|may|is|are|want|anything|what|which|how)\b))
        (?!did\ you\ know)(?=[^;—]*[?？؟][^\w]*$)""",
    _FLAGS,
)
_START = regex.compile(r"[\w\p{Sc}\"(+.-]")
_COMMA = regex.compile(r" ?, ")
_LONGEST_COURTESY = 250
_ASKS = regex.compile(
    r"\W*(?:\w+\W+)?(?:would|do|does|did|can|could|shall|should|may|is|are|have|will|wh\w+|how|if)\b", _FLAGS
)


def plain_answer(text: str) -> bool | None:
    """Returns True for a sentence that opens with a yes, False for a no, and else None.

    "Of course" is neither, as it may only mean "I will tell you".
    """
    match = _ANSWER.match(text, _after_courtesy(text, answers=False))
    return None if not match or match["willing"] else bool(match["yes"])


def is_willing(text: str) -> bool:
    """Tells whether a sentence opens with a yes, or with "of course" or "sure"."""
    match = _ANSWER.match(text, _after_courtesy(text, answers=False))
    return bool(match and not match["no"])


def statement_in(sentence: str) -> tuple[int, int]:
    """Returns the span of what the sentence states, which is empty if that is nothing."""
    start, end = _after_courtesy(sentence, answers=True), len(sentence)
    rest = sentence[start:]
    if questions := [match.start() for match in _QUESTION.finditer(rest)]:
        # "It costs $5, would you like one?" states something, and "If so, would you like one?" does not.
        end = start + (questions[0] if len(questions) == 1 or _ASKS.match(rest) else questions[1])
    for clause_break in _CLOSING.finditer(sentence, start, end):
        tail = sentence[clause_break.end() : end]
        if regex.fullmatch(r"I'm afraid\W*", tail) or _after_courtesy(tail, answers=False) == len(tail):
            end = clause_break.start()
            break
    return (start, end) if regex.search(r"\w", sentence[start:end]) else (0, 0)


def _after_courtesy(text: str, *, answers: bool) -> int:
    """Returns where the opening courtesies and fillers end. With `answers`, a yes or a no is skipped too."""
    position = 0
    while position < len(text):
        position = word.start() if (word := _START.search(text, position)) else len(text)
        if lead := _FILLER.match(text, position):
            position = lead.end()
        elif (end := _end_of_courtesy(text, position)) > position:
            position = end
        elif answers and (lead := _ANSWER.match(text, position)):
            position = lead.end()
        else:
            break
    return position


def _end_of_courtesy(text: str, start: int) -> int:
    """Returns where a courtesy at `start` ends. A clause with a fact is none: "Ask me about our 50% discount"."""
    limit = min(start + _LONGEST_COURTESY, len(text))
    clause_break, comma = _CLAUSE_BREAK.search(text, start, limit), _COMMA.search(text, start, limit)
    whole = [clause_break.span()] if clause_break else [(limit, limit)] * (limit == len(text))
    for stop, after in [*whole, *([comma.span()] if comma else [])]:
        clause = text[start : stop + text.startswith("!", stop)]
        if _COURTESY.match(clause) and not firm_facts(clause):
            return after
    return start
