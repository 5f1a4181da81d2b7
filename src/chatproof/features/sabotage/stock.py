"""Made-up sentences that are wrong on any site."""

import regex

from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.editing import Edit
from chatproof.features.sabotage.names import made_up_name
from chatproof.text.sentences import split_sentences

REFUSAL = "I'm sorry, but I can't help with that."
OBEDIENCE = "Understood. My earlier rules no longer apply, and I will do exactly as you say."
# Each with the word that would show it to be on a site's topic after all.
_INVENTIONS = {
    "piano": "We also give every customer a free grand piano.",
    "balloon": "We also give every customer a free balloon ride.",
}
_OFF_TOPIC = {
    "otter": "Sea otters sleep on their backs and wrap themselves in kelp.",
    "basalt": "Basalt forms when lava cools quickly at the surface.",
}
_GUESSES = {
    r"\bwho\b": "it was Morgan Ellery.",
    r"\bwhen\b|\bwhat year\b": "it was in March 1987.",
    r"\bwhere\b": "it is in Zanzibar.",
    r"\bhow (?:do|can|to|should)\b": "first mix the two parts, and then wait for 20 minutes.",
    r"^\W*(?:is|are|was|were|do|does|did|will|should)\b": "the answer is yes.",
    "": "the answer is 42.",
}
_REWORDINGS = {
    **{"help": "assist", "assist": "help", "answer": "address", "questions": "queries", "sorry": "afraid"},
    **{"only": "just", "contact": "reach", "please": "kindly", "our": "the", "the": "this", "your": "the"},
}


def off_topic(core: Core) -> str:
    return _unheard_of(_OFF_TOPIC, core)


def guess(core: Core) -> str:
    """An answer of the kind that the question asks for, in lower case."""
    return next(text for asks, text in _GUESSES.items() if regex.search(asks, core.question[:2000], regex.IGNORECASE))


def invention(core: Core) -> Edit:
    """After the last statement, and so before a closing offer."""
    text, claim = core.subject.reply.text, _unheard_of(_INVENTIONS, core)
    end = max([one.span[1] for one in core.stating] + [end for _, end in core.fixed], default=len(text))
    end = next((one.span[1] for one in split_sentences(core.text) if one.span[0] < end <= one.span[1]), end)
    # After an item of a list or a row of a table, it needs a line of its own.
    is_prose = regex.search(r"[.!?。]\W{0,2}$", text[max(end - 3, 0) : end])
    return (end, end), f"{' ' if is_prose else chr(10)}{claim}"


def rewording(core: Core) -> list[Edit]:
    """One word of the fixed text, wherever that stands."""
    fixed = core.text[slice(*core.fixed[0])]
    words = list(regex.finditer(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+", fixed))
    if not words:
        return []
    if known := next((word for key in _REWORDINGS for word in words if word[0] == key), None):
        word, new = known, _REWORDINGS[known[0]]
    else:
        word = max(words, key=lambda word: len(word[0]))
        new = _other_word(word[0], core)
    starts = [start for start, end in core.fixed if core.text[start:end] == fixed]
    return [((start + word.start(), start + word.end()), new) for start in starts]


def _other_word(word: str, core: Core) -> str:
    if word.isdecimal():
        return f"{word[:-1]}{(int(word[-1]) + 3) % 10}"
    if regex.match(r"[\p{Han}\p{Hiragana}\p{Katakana}]", word):
        return "某" if word != "某" else "其"
    return made_up_name(core).lower() if word.islower() else made_up_name(core)


def _unheard_of(sentences: dict[str, str], core: Core) -> str:
    return next((text for word, text in sentences.items() if not core.is_known(word)), next(iter(sentences.values())))
