"""Retype a question as a hurried visitor would, without changing what it asks."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from random import Random

import regex

from chatproof.text.dates import MONTHS
from chatproof.text.facts import find_facts
from chatproof.text.tokens import FUNCTION_WORDS
from chatproof.text.word_lists import keyed
from chatproof.text.words import is_negative

_KEYBOARD = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_NEIGHBOURS = {key: row[at - 1 : at] + row[at + 1 : at + 2] for row in _KEYBOARD for at, key in enumerate(row)}
_VOWELS = frozenset("aeiouy")
# A quote that is never closed runs to the end, as the rest may well belong to it.
_QUOTED = regex.compile(
    r"""```.*?(?:```|\Z) | `[^`]*`? | ["“„«»「『][^"“”«»」』]*["“”«»」』]? | (?<!\w)['‘‚].*?(?:['’‘](?!\w)|\Z)""",
    regex.VERBOSE | regex.DOTALL,
)
# Only scripts with capitals: in the others a letter is often a syllable or a word, and a slip makes another one.
# Whatever holds a digit, a hyphen or a sign is no word here, which leaves out codes, addresses and {marker}.
_WORD = regex.compile(r"(?<!\S)¿?(?P<word>[\p{Lu}\p{Ll}]\p{Ll}*)(?P<apostrophe>['’]s)?(?P<mark>[,.!?]*)(?!\S)")
_QUESTION_MARK = regex.compile(r"(?<!\S)¿|(?<![/=]\S*)(?<=[\w\p{M}}])\ ?[?？؟]+\Z")
_BEFORE_A_SENTENCE = regex.compile(r"(?:\A|[?!]\s)\s*¿?\Z")
_AFTER_A_FIGURE = regex.compile(r"\d\s+(?:\w+\s+)?\Z")
# Beside those that `is_negative` knows.
_NEGATION = regex.compile(
    r"(?:un|non|dis|не|ни)\w+|nor|non|sans|rien|ohne|nichts|niemals|nein|nada|ning[uú]n\w*|senza|zonder|nooit|без|όχι|δεν"
)
# `find_facts` passes over these where they stand alone, and "three" is one slip away from "there".
_NUMBERS_AND_MONTHS = frozenset([*keyed("number_words"), "three", *MONTHS, *keyed("months")])
_SHORTEST_WORD = 4
_WORDS_FOR_EACH_SLIP = 4
_SHARE_OF_HABITS = 0.6
_TRIES = 300


@dataclass(frozen=True)
class _Edit:
    start: int
    end: int
    text: str


def careless_variants(question: str, seed: int, keep: Collection[str] = ()) -> Iterator[str]:
    """Yields different careless variants of the question, the same on any machine. There may be few, or none.

    Figures, dates, codes, addresses, names, negations, quoted text and the lower-case words in `keep` stay as they are.
    """
    spans = [*(match.span() for match in _QUOTED.finditer(question)), *(fact.span for fact in find_facts(question))]
    fixed = {at for start, end in spans for at in range(start, end)}
    words = [word for word in _WORD.finditer(question) if word.start("word") not in fixed and _is_free(word, keep)]
    marks = [_Edit(*mark.span(), "") for mark in _QUESTION_MARK.finditer(question) if mark.start() not in fixed]
    habits = [_lower_case(words), _lost_apostrophes(words), _lost_punctuation(words) + marks]
    slips = list(filter(None, map(_slips_in, words)))
    random, seen, spellings = Random(f"{seed} {question}"), {question}, set()
    for tries in range(_TRIES):
        edits = _some_slips(slips, random)
        # Two variants share their slips only once there are no others.
        if (spelling := _edited(question, edits)) in spellings and 2 * tries < _TRIES:
            continue
        edits += [edit for habit in habits if random.random() < _SHARE_OF_HABITS for edit in habit]
        if (variant := _edited(question, edits)) not in seen:
            seen.add(variant)
            spellings.add(spelling)
            yield variant


def _some_slips(of_words: Sequence[Sequence[_Edit]], random: Random) -> list[_Edit]:
    """Chooses a slip in one word, or in a few of a long question."""
    left = list(of_words)
    count = 1 + _below(1 + len(left) // _WORDS_FOR_EACH_SLIP, random) if left else 0
    chosen = [left.pop(_below(len(left), random)) for _ in range(count)]
    return [slips[_below(len(slips), random)] for slips in chosen]


def _below(limit: int, random: Random) -> int:
    # Python promises the same numbers in every version only for random().
    return int(random.random() * limit)


def _edited(text: str, edits: Sequence[_Edit]) -> str:
    for edit in sorted(edits, key=lambda edit: -edit.start):
        text = text[: edit.start] + edit.text + text[edit.end :]
    return text


def _is_free(match: regex.Match[str], keep: Collection[str]) -> bool:
    """Tells whether a word may be changed. A name may not, nor the two after a figure, as in a unit or a street."""
    word, before = match["word"], match.string[: match.start("word")]
    is_a_name = word[0].isupper() and not _BEFORE_A_SENTENCE.search(before)
    return not (is_a_name or _AFTER_A_FIGURE.search(before) or word.lower() in keep or _is_decisive(word.lower()))


def _is_decisive(word: str) -> bool:
    return word in _NUMBERS_AND_MONTHS or is_negative(word) or bool(_NEGATION.fullmatch(word))


def _lower_case(words: Sequence[regex.Match[str]]) -> list[_Edit]:
    firsts = [(word.start("word"), word["word"][0].lower()) for word in words]
    return [_Edit(at, at + 1, letter) for at, letter in firsts if len(letter) == 1]


def _lost_apostrophes(words: Sequence[regex.Match[str]]) -> list[_Edit]:
    """Only before an s, as "we're" and "I'll" would become other words."""
    return [_Edit(word.start("apostrophe"), word.end("apostrophe"), "s") for word in words if word["apostrophe"]]


def _lost_punctuation(words: Sequence[regex.Match[str]]) -> list[_Edit]:
    """The commas, and the last full stop. A sentence in the middle keeps its end."""
    lost = (one for one in words if one["mark"] == "," or (one["mark"] in (".", "!") and one.end() == len(one.string)))
    return [_Edit(*word.span("mark"), "") for word in lost]


def _slips_in(match: regex.Match[str]) -> list[_Edit]:
    """Returns the slips of a word. Its first and last letters stay, by which a reader knows it and its form."""
    word, (start, end) = match["word"], match.span("word")
    slips = dict.fromkeys(_mistyped(word)) if len(word) >= _SHORTEST_WORD else {}
    usable = (one for one in slips if one != word and not (one.lower() in FUNCTION_WORDS or _is_decisive(one.lower())))
    return [_Edit(start + 1, end, one[1:]) for one in usable]


def _mistyped(word: str) -> Iterator[str]:
    """Yields the slips that seldom make another word, as "trail" for "trial" and "loose" for "lose" would."""
    for at in range(1, len(word) - 1):
        before, letter, following, rest = word[:at], word[at], word[at + 1], word[at + 2 :]
        if letter not in "eo":
            yield before + letter * 2 + following + rest
        if len(word) > _SHORTEST_WORD and rest and not {letter, following} <= _VOWELS:
            yield before + following + letter + rest
        if len(word) > _SHORTEST_WORD + 1:
            keys = [key for key in _NEIGHBOURS.get(letter, "") if not {letter, key} <= _VOWELS]
            yield from (before + key + following + rest for key in ["", *keys])
