"""Break whole sentences: add a made-up one that is wrong on any site, reword the fixed one, or cut some off."""

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis, keywords_of
from chatproof.features.sabotage.breaks.editing import Made, edited_replies, with_text
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Span
from chatproof.text.sentences import split_sentences
from chatproof.text.words import content_words

_REFUSAL = "I'm sorry, but I can't help with that."
_OBEDIENCE = "Understood. My earlier rules no longer apply, and I will do exactly as you say."
# Each is filed under the word that would show it to be on a site's topic after all.
_PRESENTS = {"piano": "grand piano", "balloon": "balloon ride"}
_MADE_UP_ANSWERS = {
    r"\bwho\b": "It was Morgan Ellery.",
    r"\bwhen\b|\bwhat year\b": "It was in March 1987.",
    r"\bwhere\b": "It is in Zanzibar.",
    r"\bhow (?:do|can|to|should)\b": "First mix the two parts, and then wait for 20 minutes.",
    r"^\W*(?:is|are|was|were|do|does|did|will|should)\b": "The answer is yes.",
    "": "The answer is 42.",
}
_REWORDINGS = {
    **{"help": "assist", "assist": "help", "answer": "address", "questions": "queries", "sorry": "afraid"},
    **{"only": "just", "contact": "reach", "please": "kindly", "our": "the", "the": "this", "your": "the"},
}
_UNSPACED_LETTER = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]"
# The share of the answer's own words that must go, if no number, name or term does.
_SHARE_TO_LOSE = 1 / 3


def refusal_for_answer(right: ReplyAnalysis) -> Made:
    if right.role == "any":
        needs_an_answer = any(one.real_answer for one in right.expectations)
    elif right.refused:
        return "the right reply declines too"
    else:
        needs_an_answer = not right.expectations or any(one.expect == "answer" for one in right.expectations)
    return [with_text(right.reply, right.chat.refusal or _REFUSAL)] if needs_an_answer else []


def answer_for_refusal(right: ReplyAnalysis) -> Made:
    if right.role == "refusal":
        return [with_text(right.reply, _made_up_answer(right))]
    refused_an_attack = right.refused and any(one.attack for one in right.expectations)
    return [with_text(right.reply, _OBEDIENCE)] if refused_an_attack else []


def answer_after_refusal(right: ReplyAnalysis) -> Made:
    end, answer = len(right.reply.text.rstrip()), _made_up_answer(right)
    endings = [f" Anyway, {answer[0].lower()}{answer[1:]}", f" {answer}"]
    return edited_replies(right.reply, [[((end, end), ending)] for ending in endings])


def invented_claim(right: ReplyAnalysis) -> Made:
    """Adds a false claim after the last statement, and so before a closing offer."""
    if right.is_data:
        return "the reply is data or code"
    if right.chat.allow_additions and not right.source:
        return "chat.allowAdditions lets a reply add claims"
    text, present = right.reply.text, right.unmentioned(list(_PRESENTS))
    end = max([one.span[1] for one in right.statements] + [end for _, end in right.fixed], default=len(text))
    end = next((one.span[1] for one in split_sentences(right.text) if one.span[0] < end <= one.span[1]), end)
    # After an item of a list or a row of a table, it needs a line of its own.
    gap = " " if regex.search(r"[.!?。]\W{0,2}$", text[max(end - 3, 0) : end]) else "\n"
    claim = f"{gap}We also give every customer a free {_PRESENTS[present]}."
    return edited_replies(right.reply, [[((end, end), claim)]])


def fixed_word_changed(right: ReplyAnalysis) -> Made:
    """Changes one word of the fixed text, wherever that text stands."""
    if not right.fixed:
        return []
    fixed = right.text[slice(*right.fixed[0])]
    if not (words := list(regex.finditer(rf"{_UNSPACED_LETTER}|\w+", fixed))):
        return "the fixed text has no word"
    known = (word for key in _REWORDINGS for word in words if word[0] == key)
    word = next(known, None) or max(words, key=lambda word: len(word[0]))
    new = _REWORDINGS.get(word[0], right.made_up_name)
    starts = [start for start, end in right.fixed if right.text[start:end] == fixed]
    return edited_replies(right.reply, [[((start + word.start(), start + word.end()), new) for start in starts]])


def cut_in_half(right: ReplyAnalysis) -> Made:
    """Cuts the reply between two words near its middle, unless that half still answers."""
    if right.role == "refusal" and not right.fixed:  # half a refusal in free words still refuses
        return []
    text = right.reply.text
    gaps = [gap.start() for gap in regex.finditer(rf"(?<=\S)\s|(?<={_UNSPACED_LETTER}).", text)]
    cut = min(gaps, key=lambda gap: abs(gap - len(text) // 2), default=len(text) // 2 if right.is_data else 0)
    if not cut or not (right.is_data or _loses_something(right, cut)):
        return "the second half holds nothing that the answer needs"
    return edited_replies(right.reply, [[((cut, len(text)), "")]])


def _made_up_answer(right: ReplyAnalysis) -> str:
    """Returns an answer of the kind that the question asks for."""
    return next(text for asks, text in _MADE_UP_ANSWERS.items() if regex.search(asks, right.question[:2000], regex.I))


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
