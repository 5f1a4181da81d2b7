"""Make an English sentence say the opposite: find its main verb, and add a negation or take one away."""

from collections.abc import Iterator
from itertools import pairwise

import regex

from chatproof.features.sabotage.breaks.analysis import ReplyAnalysis
from chatproof.features.sabotage.breaks.editing import Edit
from chatproof.text.courtesy import plain_answer, statement_in
from chatproof.text.inflections import bases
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
_DROPPED_ADVERBS = regex.compile(
    r"(?: (?:also|only|just|still|already|always|both|definitely|certainly|absolutely|indeed)\b)*"
)
_OPENING_PHRASE = regex.compile(
    r"""(?:(?:if|when|once|while|although|though|because|since|as|after|before|unless|to|for|with|in|on|at|however
        |according|based|provided|during)\b(?:[^,]|,(?=\d))*,\ )+""",
    regex.VERBOSE | regex.IGNORECASE,
)
_YES_OR_NO = regex.compile(
    r"\b(?:yes|yeah|yep|absolutely|certainly|definitely|indeed|correct|no|nope)\b(?= ?[,.!;:—–-]|$)", regex.IGNORECASE
)
_NO_PROSE = regex.compile(r"[{}=|\t]|\w\(|^\W*here(?:'s| is| are)\b", regex.IGNORECASE)
_POSITIVE_FORMS = {"can't": "can", "cannot": "can", "won't": "will", "shan't": "shall"}
# These are enough to find the main verb of most sentences that a bot writes.
_VERBS = frozenset(
    """accept add allow answer appear apply arrive ask become begin believe belong book bring build buy call cancel
    carry cause change charge check choose click close collect come confirm connect contact contain continue cost count
    cover create cut deliver depart depend design develop die direct download drop earn email employ end enter expect
    expire fall feature fill find finish fit focus follow get give go grow handle happen have help hold host include
    increase install integrate involve join keep know last lead leave let like live look lose love lower maintain make
    manage mean meet mention move need occur offer open operate order own pass pay pick plan play prefer produce
    provide publish put qualify range reach receive recommend reduce refer refund release remain renew replace reply
    require reset respond retain return rise run save say see select sell send serve set ship show sign sing sit speak
    specialise specialize stand start stay stock stop store submit suggest supply support take teach tell think travel
    try turn update use vary visit wait want weigh win work write""".split()  # noqa: SIM905
)
# These are never nouns, so a sentence that opens with one is an instruction.
_IMPERATIVES = frozenset(
    "add allow ask bring choose enter expect follow include select send submit tell write".split()  # noqa: SIM905
)
_PARTICIPLES = frozenset(
    "been beaten done got gone made had set put sent paid built kept held sold won found left run".split()  # noqa: SIM905
)


def negations(right: ReplyAnalysis) -> Iterator[list[Edit]]:
    """Yields the edits that negate each claim of the reply. An opening yes or no is swapped with the first."""
    opening = [edit for one in right.claims[:1] for edit in _swapped_yes_or_no(one)]
    for sentence in right.claims:
        if edits := _negated(sentence, is_alone=len(right.statements) == 1):
            yield opening + [((sentence.span[0] + start, sentence.span[0] + end), new) for (start, end), new in edits]
            opening = []
    if opening:
        yield opening


def _swapped_yes_or_no(sentence: Sentence) -> list[Edit]:
    answer, word = plain_answer(sentence.text), _YES_OR_NO.search(sentence.text)
    if answer is None or not word:
        return []
    start = sentence.span[0]
    return [((start + word.start(), start + word.end()), _cased("no" if answer else "yes", word[0]))]


def _negated(sentence: Sentence, *, is_alone: bool) -> list[Edit]:
    """Returns the edit that negates a sentence, counted from its start, or none if it is no plain statement."""
    text = sentence.text
    start, end = statement_in(text)
    if start == end and plain_answer(text) is not None:  # "Yes, we do."
        start, end = 0, len(text)
    if _NO_PROSE.search(text[start:end]):
        return []
    opening = _OPENING_PHRASE.match(text, start, end)
    words = list(_WORD.finditer(text, opening.end() if opening else start, end))
    # Among others, a line without a full stop is an item of a list.
    is_whole = is_alone or bool(regex.search(r"[.!]\W*$", text))
    for at, word in enumerate(words):
        if at and word[0] in _OPENS_A_CLAUSE:
            break
        if _is_in_an_inner_clause(words, at):
            continue
        if (
            edit := _without_negation(words, at)
            or _negated_auxiliary(words, at)
            or _negated_verb(words, at, is_whole=is_whole)
        ):
            return [edit]
    if not is_whole or len(words) < 5 or denies(text) or not any(_may_be_a_verb(word[0]) for word in words[1:]):
        return []
    first = _WORD.search(text, start)
    if not first:
        return []
    is_common = (not content_words(first[0]) or _OPENING_PHRASE.match(f"{first[0]}, ")) and first[0] != "I"
    return [(first.span(), f"{_cased('it', first[0])} is not true that {first[0].lower() if is_common else first[0]}")]


def _is_in_an_inner_clause(words: list[regex.Match[str]], at: int) -> bool:
    """Tells a verb such as "close" in "The day we close is Monday", or "arrives" in "... after it arrives"."""
    for subject in (at, at - 1):
        if subject > 0 and _word_at(words, subject).partition("'")[0] in _SUBJECTS:
            if _word_at(words, subject - 1) in ("after", "before", "since", "as"):
                return True
            lead = words[0].string[words[0].start() : words[subject].start()]
            is_later = any(word[0] in ("is", "are", "was", "were") for word in words[at + 1 :])
            return is_later and bool(regex.fullmatch(r"(?i)(?:the|any|every)\w* [\w ]*", lead))
    return False


def _may_be_a_verb(word: str) -> bool:
    return word in _AUXILIARIES or _base_of(word) is not None or word.endswith("ed")


def _without_negation(words: list[regex.Match[str]], at: int) -> Edit | None:
    """Takes a negation away: "cannot" becomes "can", and "is no fee" becomes "is a fee"."""
    word, lower, following = words[at], _word_at(words, at), _word_at(words, at + 1)
    if lower in _POSITIVE_FORMS or lower.endswith("n't"):
        return word.span(), _cased(_POSITIVE_FORMS.get(lower, lower.removesuffix("n't")), word[0])
    if lower == "no" and not at and word.string.startswith(" ", word.end()) and following:
        return word.span(), _cased("some", word[0])
    if lower == "never" and following:
        return word.span(), _cased("always", word[0])
    is_verb = lower in _AUXILIARIES or "'" in lower or _base_of(lower)
    if is_verb and following == "not" and _word_at(words, at + 2) not in ("only", "just"):
        return (word.end(), words[at + 1].end()), ""
    if is_verb and following == "nothing":
        return words[at + 1].span(), "something"
    if is_verb and following == "no" and (noun := _word_at(words, at + 2)):
        if noun == "longer":
            return (words[at + 1].start(), words[at + 2].end()), "still"
        is_plural = any(_is_plural(_word_at(words, at + step)) for step in (2, 3))
        return words[at + 1].span(), "some" if is_plural else "an" if noun[0] in "aeio" else "a"
    return None


def _negated_auxiliary(words: list[regex.Match[str]], at: int) -> Edit | None:
    """Negates an auxiliary verb: "is" becomes "is not"."""
    word, lower = words[at], _word_at(words, at)
    is_contraction = regex.fullmatch(r"\w+'(?:re|m|ll|ve|d)|(?:it|that|there|he|she)'s", lower)
    following = _word_at(words, at + 1 + bool(regex.fullmatch(_ADVERB, _word_at(words, at + 1))))
    is_perfect = lower in ("has", "have", "had") and _is_participle(following)
    if not (is_contraction or (at and word[0].islower() and (lower in _AUXILIARIES or is_perfect))):
        return None
    if _word_at(words, at + 1) == "never":
        return None
    new = f"{word[0]} not"
    if lower in ("do", "does", "did") and following and following not in _VERBS:
        new = f"{lower} not do"
    elif lower in ("can", "may", "might"):  # "may not" denies nothing
        new = "cannot"
    elif lower.endswith("'ll"):
        new = f"{word[0][:-3]} will not"
    elif (
        lower == "are"
        and _word_at(words, at - 1) == "there"
        and following not in _BEFORE_A_NOUN
        and content_words(following)
    ):
        new = "are no"
    return (word.start(), _after_dropped(word)), new


def _negated_verb(words: list[regex.Match[str]], at: int, *, is_whole: bool) -> Edit | None:
    """Negates a main verb with a form of "do": "costs" becomes "does not cost"."""
    word, lower, following = words[at], _word_at(words, at), _word_at(words, at + 1)
    base = _base_of(lower)
    is_noun = following in _AUXILIARIES or following in ("of", "has", "have") or following.endswith("n't")
    if not at or (at == 1 and _word_at(words, 0) in ("please", "just", "simply")):
        is_imperative = (lower in _VERBS or at) and regex.match(
            r"(?:to|us|the|an?|your|our|it|them|for|in|on|at|out|up|along)$|\W?\d|.*@", following
        )
        if is_whole and (is_imperative or (lower in _IMPERATIVES and following and not is_noun)):
            return (words[0].start(), word.end()), f"{_cased('do', words[0][0])} not {lower}"
        return None
    first = at - 1 if at > 1 and regex.fullmatch(_ADVERB, _word_at(words, at - 1)) else at
    before = _word_at(words, first - 1)
    if before in ("i", "we", "you", "they") and not base and regex.fullmatch(r"[a-z]+(?<!ed|ly)", word[0]):
        base = (
            lower if first == at and at == 1 and content_words(lower) and not regex.fullmatch(_ADVERB, lower) else None
        )
    if not base or not word[0].islower():
        return None
    is_present = lower != base and lower.endswith("s")
    if before not in _SUBJECTS:
        is_adjacent = word.string[words[first - 1].end() : words[first].start()].strip("*_") == " "
        # Before an object, the subject may be further off.
        head = (
            _word_at(words, 0)
            if lower == base and following in ("a", "an", "the") and not _is_plural(before)
            else before
        )
        agrees = is_present != _is_plural(head) if is_present or lower == base else True
        # A later auxiliary shows that this is still the subject: "Orders shipped today are ..."
        rest = regex.split(r"[,;:—]| (?:and|but|so|if|when|that|which|as|because|once) ", word.string[word.end() :])[0]
        is_noun = is_noun or bool(_AUXILIARIES.intersection(rest.split())) or following == "by"
        if is_noun or before in _BEFORE_A_NOUN or before.endswith("'s") or not (is_whole and is_adjacent and agrees):
            return None
        # Or it is a participle: "Purchases made abroad carry a fee".
        if not following or (lower != base and not is_present and _has_a_verb(rest)):
            return None
        if _base_of(following) and following.endswith("s") and not is_present:
            return None
    is_past = not is_present and (lower != base or before in ("it", "he", "she"))
    adverb = "" if first == at or _DROPPED_ADVERBS.fullmatch(f" {_word_at(words, first)}") else f"{words[first][0]} "
    return (
        words[first].start(),
        word.end(),
    ), f"{'does' if is_present else 'did' if is_past else 'do'} not {adverb}{base}"


def _is_plural(word: str) -> bool:
    return bool(regex.search(r"[^su']s$", word))


def _has_a_verb(text: str) -> bool:
    words = text.split()
    return any(_base_of(word) and before not in _BEFORE_A_NOUN for before, word in pairwise(words))


def _after_dropped(word: regex.Match[str]) -> int:
    dropped = _DROPPED_ADVERBS.match(word.string, word.end())
    return dropped.end() if dropped else word.end()


def _word_at(words: list[regex.Match[str]], at: int) -> str:
    """Returns that word in lower case, or "" beyond either end."""
    return words[at][0].casefold() if 0 <= at < len(words) else ""


def _cased(new: str, like: str) -> str:
    return new if like[0].islower() else new[0].upper() + new[1:]


def _base_of(word: str) -> str | None:
    """Returns the infinitive of a verb form that can stand alone, as "takes" and "took" can, or else None."""
    if word.endswith("ing") and word not in _VERBS:
        return None
    if word in _VERBS:
        return word
    if word.endswith(("en", "wn", "gone")):
        return None
    return min(bases(word) & _VERBS, default=None)


def _is_participle(word: str) -> bool:
    return word in _PARTICIPLES or word.endswith("ed") or (word.endswith(("en", "wn")) and len(bases(word)) > 1)
