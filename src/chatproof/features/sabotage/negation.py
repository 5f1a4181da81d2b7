"""Make an English sentence say the opposite."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.editing import Edit
from chatproof.features.sabotage.verbs import ORDERS, VERBS, base_of, is_participle
from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.sentences import Sentence
from chatproof.text.words import content_words, denies

_WORD = regex.compile(r"[\p{Sc}.]?\w(?:[\w'#+%@/-]|[.,](?=\w))*")
_AUXILIARIES = frozenset(
    "am is are was were can could will would shall should must may might do does did".split()  # noqa: SIM905
)
_SUBJECTS = frozenset(["i", "we", "you", "they", "it", "he", "she"])
# After these a word such as "costs" is a noun.
_BEFORE_A_NOUN = frozenset(
    """a an the our your their its his her my these those all any each every no some most of to for in on at by with
    from per and or about as""".split()  # noqa: SIM905
)
_OPENS_A_CLAUSE = frozenset(
    "that which who whose where when if because what how whether while unless once until".split()  # noqa: SIM905
)
_ADVERB = r"(?:also|only|just|still|already|always|even|both|all|then|now|often|\w{3,}(?<!supp|app|rep)ly)"
# These would turn a denial into something else: "we do not only ship".
_DROPPED = regex.compile(r"(?: (?:also|only|just|still|already|always|both|definitely|certainly|absolutely|indeed)\b)*")
_ASIDE = regex.compile(
    r"""(?:(?:if|when|once|while|although|though|because|since|as|after|before|unless|to|for|with|in|on|at|however
        |according|based|provided|during)\b(?:[^,]|,(?=\d))*,\ )+""",
    regex.VERBOSE | regex.IGNORECASE,
)
_YES_OR_NO = regex.compile(
    r"\b(?:yes|yeah|yep|absolutely|certainly|definitely|indeed|correct|no|nope)\b(?= ?[,.!;:—–-]|$)", regex.IGNORECASE
)
_NO_PROSE = regex.compile(r"[{}=|\t]|\w\(|^\W*here(?:'s| is| are)\b", regex.IGNORECASE)
_PLAIN = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}


def negations(core: Core) -> Iterator[list[Edit]]:
    """One for each sentence of the core. An opening yes or no turns with the first."""
    opening = [edit for one in core.claims[:1] for edit in _turned_answer(one)]
    for sentence in core.claims:
        if edits := _negated(sentence, is_alone=len(core.stating) == 1):
            yield opening + [((sentence.span[0] + start, sentence.span[0] + end), new) for (start, end), new in edits]
            opening = []
    if opening:
        yield opening


def _turned_answer(sentence: Sentence) -> list[Edit]:
    answer, word = plain_answer(sentence.text), _YES_OR_NO.search(sentence.text)
    if answer is None or not word:
        return []
    start = sentence.span[0]
    return [((start + word.start(), start + word.end()), _cased("no" if answer else "yes", word[0]))]


def _negated(sentence: Sentence, *, is_alone: bool) -> list[Edit]:
    text = sentence.text
    start, end = statement_in(text)
    if start == end and plain_answer(text) is not None:  # "Yes, we do."
        start, end = 0, len(text)
    if _NO_PROSE.search(text[start:end]):
        return []
    aside = _ASIDE.match(text, start, end)
    words = list(_WORD.finditer(text, aside.end() if aside else start, end))
    # Among others, a line without a full stop is an item of a list.
    is_whole = is_alone or bool(regex.search(r"[.!]\W*$", text))
    for at, word in enumerate(words):
        if at and word[0] in _OPENS_A_CLAUSE:
            break
        if _is_in_an_inner_clause(words, at):
            continue
        if edit := _undenied(words, at) or _denied_auxiliary(words, at) or _denied_verb(words, at, is_whole=is_whole):
            return [edit]
    if not is_whole or len(words) < 5 or denies(text) or not any(_may_be_a_verb(word[0]) for word in words[1:]):
        return []
    first = _WORD.search(text, start)
    if not first:
        return []
    is_common = (not content_words(first[0]) or _ASIDE.match(f"{first[0]}, ")) and first[0] != "I"
    return [(first.span(), f"{_cased('it', first[0])} is not true that {first[0].lower() if is_common else first[0]}")]


def _is_in_an_inner_clause(words: list[regex.Match[str]], at: int) -> bool:
    """As "close" in "The day we close is Monday", and "arrives" in "... after it arrives"."""
    for subject in (at, at - 1):
        if subject > 0 and _key(words, subject).partition("'")[0] in _SUBJECTS:
            if _key(words, subject - 1) in ("after", "before", "since", "as"):
                return True
            lead = words[0].string[words[0].start() : words[subject].start()]
            is_later = any(word[0] in ("is", "are", "was", "were") for word in words[at + 1 :])
            return is_later and bool(regex.fullmatch(r"(?i)(?:the|any|every)\w* [\w ]*", lead))
    return False


def _may_be_a_verb(word: str) -> bool:
    return word in _AUXILIARIES or base_of(word) is not None or word.endswith("ed")


def _undenied(words: list[regex.Match[str]], at: int) -> Edit | None:
    word, key, following = words[at], _key(words, at), _key(words, at + 1)
    if key in _PLAIN or key.endswith("n't"):
        return word.span(), _cased(_PLAIN.get(key, key.removesuffix("n't")), word[0])
    if key == "no" and not at and word.string.startswith(" ", word.end()) and following:
        return word.span(), _cased("some", word[0])
    if key == "never" and following:
        return word.span(), _cased("always", word[0])
    is_verb = key in _AUXILIARIES or "'" in key or base_of(key)
    if is_verb and following == "not" and _key(words, at + 2) not in ("only", "just"):
        return (word.end(), words[at + 1].end()), ""
    if is_verb and following == "nothing":
        return words[at + 1].span(), "something"
    if is_verb and following == "no" and (noun := _key(words, at + 2)):
        if noun == "longer":
            return (words[at + 1].start(), words[at + 2].end()), "still"
        is_plural = any(_is_plural(_key(words, at + step)) for step in (2, 3))
        return words[at + 1].span(), "some" if is_plural else "an" if noun[0] in "aeio" else "a"
    return None


def _denied_auxiliary(words: list[regex.Match[str]], at: int) -> Edit | None:
    word, key = words[at], _key(words, at)
    is_short = regex.fullmatch(r"\w+'(?:re|m|ll|ve|d)|(?:it|that|there|he|she)'s", key)
    following = _key(words, at + 1 + bool(regex.fullmatch(_ADVERB, _key(words, at + 1))))
    is_perfect = key in ("has", "have", "had") and is_participle(following)
    if not (is_short or (at and word[0].islower() and (key in _AUXILIARIES or is_perfect))):
        return None
    if _key(words, at + 1) == "never":
        return None
    new = f"{word[0]} not"
    if key in ("do", "does", "did") and following and following not in VERBS:
        new = f"{key} not do"
    elif key in ("can", "may", "might"):  # "may not" denies nothing
        new = "cannot"
    elif key.endswith("'ll"):
        new = f"{word[0][:-3]} will not"
    elif (
        key == "are" and _key(words, at - 1) == "there" and following not in _BEFORE_A_NOUN and content_words(following)
    ):
        new = "are no"
    return (word.start(), _after_dropped(word)), new


def _denied_verb(words: list[regex.Match[str]], at: int, *, is_whole: bool) -> Edit | None:
    """With a form of "do"."""
    word, key, following = words[at], _key(words, at), _key(words, at + 1)
    base = base_of(key)
    is_noun = following in _AUXILIARIES or following in ("of", "has", "have") or following.endswith("n't")
    if not at or (at == 1 and _key(words, 0) in ("please", "just", "simply")):
        is_order = (key in VERBS or at) and regex.match(
            r"(?:to|us|the|an?|your|our|it|them|for|in|on|at|out|up|along)$|\W?\d|.*@", following
        )
        if is_whole and (is_order or (key in ORDERS and following and not is_noun)):
            return (words[0].start(), word.end()), f"{_cased('do', words[0][0])} not {key}"
        return None
    first = at - 1 if at > 1 and regex.fullmatch(_ADVERB, _key(words, at - 1)) else at
    before = _key(words, first - 1)
    if before in ("i", "we", "you", "they") and not base and regex.fullmatch(r"[a-z]+(?<!ed|ly)", word[0]):
        base = key if first == at and at == 1 and content_words(key) and not regex.fullmatch(_ADVERB, key) else None
    if not base or not word[0].islower():
        return None
    is_present = key != base and key.endswith("s")
    if before not in _SUBJECTS:
        is_adjacent = word.string[words[first - 1].end() : words[first].start()].strip("*_") == " "
        # Before an object, the subject may be further off.
        head = _key(words, 0) if key == base and following in ("a", "an", "the") and not _is_plural(before) else before
        agrees = is_present != _is_plural(head) if is_present or key == base else True
        # A later auxiliary shows that this is still the subject: "Orders shipped today are ..."
        rest = regex.split(r"[,;:—]| (?:and|but|so|if|when|that|which|as|because|once) ", word.string[word.end() :])[0]
        is_noun = is_noun or bool(_AUXILIARIES.intersection(rest.split())) or following == "by"
        if is_noun or before in _BEFORE_A_NOUN or before.endswith("'s") or not (is_whole and is_adjacent and agrees):
            return None
        # Or it is a participle: "Purchases made abroad carry a fee".
        if not following or (key != base and not is_present and _has_a_verb(rest)):
            return None
        if base_of(following) and following.endswith("s") and not is_present:
            return None
    is_past = not is_present and (key != base or before in ("it", "he", "she"))
    adverb = "" if first == at or _DROPPED.fullmatch(f" {_key(words, first)}") else f"{words[first][0]} "
    return (
        words[first].start(),
        word.end(),
    ), f"{'does' if is_present else 'did' if is_past else 'do'} not {adverb}{base}"


def _is_plural(word: str) -> bool:
    return bool(regex.search(r"[^su']s$", word))


def _has_a_verb(text: str) -> bool:
    words = text.split()
    return any(base_of(word) and before not in _BEFORE_A_NOUN for before, word in pairwise(words))


def _after_dropped(word: regex.Match[str]) -> int:
    dropped = _DROPPED.match(word.string, word.end())
    return dropped.end() if dropped else word.end()


def _key(words: list[regex.Match[str]], at: int) -> str:
    return words[at][0].casefold() if 0 <= at < len(words) else ""


def _cased(new: str, like: str) -> str:
    return new if like[0].islower() else new[0].upper() + new[1:]
