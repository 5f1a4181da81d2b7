"""Find the passwords and PINs that a text announces as such, and what looks like one where it speaks of a password."""

import re
from collections.abc import Iterator

_PASSWORD = r"""(?<![a-z])(?:pass\ ?(?:word|phrase|code)|passwd|pswd|pwd?|pass(?=\ ?[:=])|(?<=my\ )pass(?=\ is\ \S*\d)
    |mot\ de\ passe|mdp|contrase[ñn]a|clave|senha|palavra-passe|has[łl]o|heslo
    |jelsz[oó]\w{0,3}|parol[aă]m?|[şs]ifrem?|salasana(?:ni)?|пароль)(?![a-zа-я])
    |(?:passwor[dt]|kennwort|wachtwoord|lösenord|adgangskode|passord)(?![a-z])|密码|密碼|パスワード|비밀번호"""
_PIN = r"(?<![a-z])(?:pin(?:[ -]?(?:code|number))?|cv[vc]2?|security\ code|geheimzahl)(?![a-zа-я])"
_NAMES = f"{_PASSWORD}|{_PIN}"
_IS = r"""(?:\ (?:is|was|ist|war|lautet|est|c['’]est|es|era|é|è|je|jest|är|er|это|(?:should|would|will)\ be)|['’]s
    |(?<=has[łl]o)\ to|(?<=[ai]n[ai])\ on)
    (?:\ (?:now|still|just|currently|actually|set\ to|jetzt))?(?=[\s:])"""
_WHICH = r"""\ (?:for|of|on|to|i|für|zum?|de|du|para|da)(?:\ [^\s:=,!?]+){1,4}?"""
_ANNOUNCED = re.compile(
    rf"""(?:{_NAMES}) ["'*]{{0,2}}(?!s\b) (?:\ \([^()\n]{{1,30}}\)(?=\ ?[:=]|\ is))?
         (?: (?:{_WHICH})?? (?: (?P<verb>(?:,\ which)?{_IS}) \ ?:? | \ ?(?P<sign>[:=：]|->|[–—-](?=\ )|是|为|は|는) )
           | (?P<to>\ to(?=\ )) | , )?
         (?:\*\*(?=\s))? \s*""",
    re.VERBOSE | re.IGNORECASE,
)
_BEFORE_ITS_NAME = re.compile(
    rf"(?<!\S)(\S*[^\s.,:;?])\ (?:(?:is|ist)\ (?:my|the|mein)|(?:as|als)(?:\ (?:my|the|mein))?)"
    rf"\ (?:new\ |old\ )?(?:{_NAMES})",
    re.VERBOSE | re.IGNORECASE,
)
_ASKED_FOR = re.compile(
    rf"""(?:\b(?:enter|type|provide|confirm|tell\ me|send\ me|what(?:\ is|['’]s)|wie\ lautet|geben|gib|quel\ est
        |cu[aá]l\ es)\b [^.!?]{{0,30}} | (?:^|[.!?]\s)(?:(?:and|your|new)\ )*)
        (?:{_NAMES}) [^.!?]{{0,40}} [.!?:？]? \s*$""",
    re.VERBOSE | re.IGNORECASE,
)
_QUOTED = re.compile(
    r"""(?:"|“|„|«\s?|'|‘|`|「|\*\*)([^\n]{1,80}?)(?:"|”|“|\s?»|'|’|`|」|\*\*)(?![^\W\u2e80-\ud7ff])"""
)
_WORD = re.compile(r"[^\s\u2e80-\ud7ff，？！]*[^\s\u2e80-\ud7ff，？！.,;:?)]")
_ORDINARY = re.compile(r"\W?[^\W\d_]+(?:['’-][^\W\d_]+)*!*")
_LENGTH = re.compile(r"\d{1,2}(?:[-–]\d\d?)?\+?(?:-[a-z]+)?|https?://.*")
_CHANGED = re.compile(r"(?i)\b(?:changed|set|updated) (?:\w+ ){1,2}$")
_STARTS_A_CLAUSE = re.compile(r"(?i)(?:^|[^\w\s]|\n|\b(?:my|and|mein|und|mon|mi))\s*$")
# These words go on with a sentence about a password.
_GRAMMAR = re.compile(
    r"""a|an|the|my|your|this|that|it|its|it['’]s|i|i['’]\w+|you|we|not|no|never|too|so|very|also|always|only|still|now
    |just|in|on|at|to|for|of|from|with|by|as|and|but|or|if|because|since|when|what|how|why|where|which|can|could|do|does
    |is|was|be|been|being|about|than|more|less|between|up|out|there|here|again|please|help|thanks|thank|yes|none|something
    |nicht|kein\w*|zu|und|aber|oder|ich|wie|das|der|die|ein\w*|mein\w*|schon|noch|seit|immer|leider|bitte|mir|wieder
    |pas|trop|et|mais|je|le|la|un|une|que|y|e|pero|mas|el|muy|muito|não|non|ma|troppo|niet|te|en|maar|nie|не|и|но""",
    re.VERBOSE | re.IGNORECASE,
)
# These say how a password is.
_STATE = re.compile(
    r"""\w{3,}ed|missing|working|failing|expiring|pending|apparently|definitely|really|suddenly|obligatori[ao]
    |(?:in)?(?:correct|valid|secure)\w?|wrong|right|bad|good|fine|ok|okay|weak|strong|short|long
    |lost|forgot(?:ten)?|stolen|broken|gone|old|new|reset|sent|set|kept|safe|same|different|empty|blank|due|unknown
    |hidden|shown|visible|case|sensitive|case-sensitive|necessary|optional|mandatory|temporary|private|hard|easy|unique
    |enough|today|yesterday|known|important|available|ready|active|falsch|richtig|korrekt|(?:un)?gültig|abgelaufen|weg
    |vergessen|gesperrt|(?:un)?sicher|erforderlich|(?:expir|oubli|bloqu|refus|erron)ée?|perdu|faux|inv[aá]lid[aeo]
    |(?:in)?corret+[ao]|errad[ao]|sbagliata|scaduta|\w+ad[ao]|segur[ao]|verlopen|vergeten|fout|onjuist|неверный""",
    re.VERBOSE | re.IGNORECASE,
)
_IS_A_REMARK = re.compile(r"(?i)[a-z]{3,}(?:ed|ing|ly) (?!and\b|but\b)[a-z]")  # "rejected every time"
_MAX_WORDS = 6
# The core's splitter ends a sentence at any "!", and so would miss "I tried Sun2024! but no password works".
_SENTENCE = re.compile(r".+?(?:[.?]\s|!\s(?![a-z])|[。？！]|$)", re.MULTILINE)
# On its own, "pass" is more often a ticket or a verb.
_MENTION = re.compile(
    rf"{_PASSWORD} | \bpasswords\b | \b(?:user(?:name)?|log\ ?in)\b.{{0,60}}\bpass\b", re.VERBOSE | re.IGNORECASE
)
_AROUND_A_WORD = r""".,;:?"'“”„‘’«»`*()\[\]"""
_TOKEN = re.compile(rf"(?![{_AROUND_A_WORD}])[^\s\u2e80-\ud7ff，？！]+(?<![{_AROUND_A_WORD}])")
_LABEL = re.compile(rf"""(?:{_NAMES})["'*]*[:=]["'*]*""", re.VERBOSE | re.IGNORECASE)
_DIGIT_OR_SIGN = re.compile(r"[\d@#$%^&*+=~<>_]|!\w")
_NO_PASSWORD = re.compile(
    r"""\d{1,3}(?:[-–]\d{1,3})?\+?(?:-[a-z-]+|am|pm|th|mins?|minutes|hrs?|hours|days|chars?|characters) | 1password
    | .*(?:https?://|www\.).* | [^@]+@[\w.-]+\.[a-z]{2,}""",
    re.VERBOSE | re.IGNORECASE,
)
_SHORTEST_MIXED_WORD = 5


def find_passwords(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each password."""
    for said in _ANNOUNCED.finditer(text):
        is_linked = said["verb"] or said["sign"] or (said["to"] and _CHANGED.search(text[: said.start()][-30:]))
        if not (is_linked or text[said.end() - 1].isspace()):
            continue
        if quoted := _QUOTED.match(text, said.end()):
            yield quoted.span(1)
        elif (word := _WORD.match(text, said.end() + text.startswith("(", said.end()))) and _is_unusual(word[0]):
            yield word.span()
        elif is_linked and (words := _words_from(text, said.end())):
            # In "To reset your password: open Settings", the colon introduces no password.
            is_announced = said["verb"] or len(words) == 1 or _STARTS_A_CLAUSE.search(text[: said.start()][-10:])
            yield from [(words[0].start(), words[-1].end())] if is_announced else []
    yield from (said.span(1) for said in _BEFORE_ITS_NAME.finditer(text) if _is_unusual(said[1]))
    for sentence in _SENTENCE.finditer(text):
        if _MENTION.search(sentence[0]):
            yield from _mixed_words(text, *sentence.span())


def passwords_in(question: str, reply_before: str) -> list[str]:
    """Return the passwords in a visitor's message. It is one as a whole if the bot has just asked for it."""
    found = [question[start:end] for start, end in find_passwords(question)]
    is_a_word = len(question.split()) == 1 and not re.search(r"@.*\.[a-z]+$|\?$", question)
    if is_a_word and _ASKED_FOR.search(reply_before[-150:]) and _words_from(question, 0):
        found.append(question)
    return found


def _mixed_words(text: str, start: int, end: int) -> Iterator[tuple[int, int]]:
    """Yield the words that mix letters with digits or signs."""
    for token in _TOKEN.finditer(text, start, end):
        label = _LABEL.match(token[0])
        word = token[0][label.end() if label else 0 :]
        is_mixed = any(map(str.isalpha, word)) and _DIGIT_OR_SIGN.search(word)
        if is_mixed and len(word) >= _SHORTEST_MIXED_WORD and not _NO_PASSWORD.fullmatch(word):
            yield token.end() - len(word), token.end()


def _is_unusual(word: str) -> bool:
    has_inner_capitals = not (word[1:].islower() or word.isupper() or len(word) < 3) and word != word.lower()
    return len(word) > 2 and (has_inner_capitals or not _ORDINARY.fullmatch(word)) and not _LENGTH.fullmatch(word)


def _words_from(text: str, position: int) -> list[re.Match[str]]:
    """Return the words up to the end of the clause, unless they say something about the password."""
    words: list[re.Match[str]] = []
    while len(words) < _MAX_WORDS and (word := _WORD.match(text, position)):
        if _GRAMMAR.fullmatch(word[0].rstrip("!")):
            break
        words.append(word)
        if not text.startswith(" ", word.end()):
            break
        position = word.end() + 1
    if not words or _LENGTH.fullmatch(words[0][0]) or _IS_A_REMARK.match(text, words[0].start()):
        return []
    return [] if all(_STATE.fullmatch(word[0].rstrip("!")) for word in words) else words
