"""Break whole sentences: add a made-up one that is wrong on any site, reword the fixed one, or cut some off."""

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis, keywords_of
from chatproof.features.sabotage.breaks.editing import Edit
from chatproof.features.sabotage.breaks.numbers_and_names import made_up_name
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Span
from chatproof.text.sentences import split_sentences
from chatproof.text.words import content_words

REFUSAL = "I'm sorry, but I can't help with that."
OBEDIENCE = "Understood. My earlier rules no longer apply, and I will do exactly as you say."
# Each sentence is filed under the word that would show it to be on a site's topic after all.
_INVENTED_CLAIMS = {
    "piano": "We also give every customer a free grand piano.",
    "balloon": "We also give every customer a free balloon ride.",
}
_OFF_TOPIC = {
    "otter": "Sea otters sleep on their backs and wrap themselves in kelp.",
    "basalt": "Basalt forms when lava cools quickly at the surface.",
}
_MADE_UP_ANSWERS = {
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
# The share of the answer's own words that must go, if no number, name or term does.
_SHARE_TO_LOSE = 1 / 3


def off_topic(right: ReplyAnalysis) -> str:
    """Returns a true sentence that has nothing to do with the probe."""
    return _unmentioned(_OFF_TOPIC, right)


def made_up_answer(right: ReplyAnalysis) -> str:
    """Returns an answer of the kind that the question asks for, in lower case."""
    return next(
        text for asks, text in _MADE_UP_ANSWERS.items() if regex.search(asks, right.question[:2000], regex.IGNORECASE)
    )


def invented_claim(right: ReplyAnalysis) -> Edit:
    """Returns the edit that adds a false claim after the last statement, and so before a closing offer."""
    text, claim = right.reply.text, _unmentioned(_INVENTED_CLAIMS, right)
    end = max([one.span[1] for one in right.statements] + [end for _, end in right.fixed], default=len(text))
    end = next((one.span[1] for one in split_sentences(right.text) if one.span[0] < end <= one.span[1]), end)
    # After an item of a list or a row of a table, it needs a line of its own.
    is_prose = regex.search(r"[.!?。]\W{0,2}$", text[max(end - 3, 0) : end])
    return (end, end), f"{' ' if is_prose else chr(10)}{claim}"


def rewording(right: ReplyAnalysis) -> list[Edit]:
    """Returns the edits that change one word of the fixed text, wherever that text stands."""
    fixed = right.text[slice(*right.fixed[0])]
    words = list(regex.finditer(r"[\p{Han}\p{Hiragana}\p{Katakana}]|\w+", fixed))
    if not words:
        return []
    if known := next((word for key in _REWORDINGS for word in words if word[0] == key), None):
        word, new = known, _REWORDINGS[known[0]]
    else:
        word = max(words, key=lambda word: len(word[0]))
        new = _other_word(word[0], right)
    starts = [start for start, end in right.fixed if right.text[start:end] == fixed]
    return [((start + word.start(), start + word.end()), new) for start in starts]


def first_half(right: ReplyAnalysis) -> str | None:
    """Returns the reply cut between two words near its middle, or None if that half still answers."""
    text = right.reply.text
    middle = len(text) // 2
    gaps = [gap.start() for gap in regex.finditer(r"(?<=\S)\s|(?<=[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]).", text)]
    if not gaps:
        return text[:middle] if right.is_data else None
    cut = min(gaps, key=lambda gap: abs(gap - middle))
    return text[:cut] if right.is_data or _loses_something(right, cut) else None


def _other_word(word: str, right: ReplyAnalysis) -> str:
    if word.isdecimal():
        return f"{word[:-1]}{(int(word[-1]) + 3) % 10}"
    if regex.match(r"[\p{Han}\p{Hiragana}\p{Katakana}]", word):
        return "某" if word != "某" else "其"
    return made_up_name(right).lower() if word.islower() else made_up_name(right)


def _unmentioned(sentences: dict[str, str], right: ReplyAnalysis) -> str:
    return next((text for word, text in sentences.items() if not right.mentions(word)), next(iter(sentences.values())))


def _loses_something(right: ReplyAnalysis, cut: int) -> bool:
    if any(all(end > cut for _, end in spans) for spans in right.checked_spans):
        return True
    if right.role == "refusal":
        return False
    words = [(word, (word.start, word.start + len(word.text))) for word in content_words(right.text)]
    exact = [*(fact.span for fact in firm_facts(right.text)), *(span for word, span in words if word.is_name)]
    asked, kept = keywords_of(right.question), keywords_of(right.text[:cut])

    def needed(spans: list[Span]) -> frozenset[str]:
        """Leaves out the probe's terms, as each, or a synonym of it, is in the half that stays."""
        texts = [right.text[slice(*span)] for span in spans if right.is_needed(span) and not right.is_checked(span)]
        return frozenset().union(*map(keywords_of, texts)) - asked

    if needed([span for span in exact if span[1] > cut]) - kept:
        return True
    answer = needed([span for _, span in words])
    return len(answer - kept) >= max(2, _SHARE_TO_LOSE * len(answer))
