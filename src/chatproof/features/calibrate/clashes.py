"""Find the pairs of statements in which one sample says what another denies."""

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations, product

import regex

from chatproof.features.calibrate.claims import Claim, read_claims, respelt, rival_facts, rival_names
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.sentences import split_sentences
from chatproof.text.words import absent, content_words, denies, names
from chatproof.validators.meaning.steps import Steps, cosines, infer, side_by_side

Clash = tuple[Claim, Claim]

_LIKELY, _SURE = 0.5, 0.8
# The likest first. Thirty long samples have thousands of pairs, and one clash is enough to show.
_MOST_PAIRS = 200
_YES_OR_NO_QUESTION = regex.compile(r"(?:do|does|did|is|are|was|were|can|could|may|will|has|have)\b(?!.* or )", regex.I)
_VERB = r"(?:is|are|was|were|can|will|may|must)\b"
_BEFORE_NOT = regex.compile(rf"\b{_VERB}|^(?P<subject>We|You|They|I)\b(?! {_VERB}|')")
_NAME_ALONE = regex.compile(r"(?:\p{Lu}[\pL'-]* ?)+\.?")
_CONDITION = regex.compile(r"\b(?:after|before|until|unless|if|without|once|outside|beyond|over|under)\b", regex.I)


def exact_clashes(replies: Sequence[str], question: str) -> list[Clash]:
    """Those that need no model: a yes and a no, and two figures in like words, and two answers that differ."""
    samples = [read_claims(at, reply, question) for at, reply in enumerate(replies)]
    # After "Don't you ...?" a yes and a no may mean the same.
    stances = [] if denies(question) else list(_stances(replies, samples, question))
    found = [(one, other) for (one, is_yes), (other, its) in combinations(stances, 2) if is_yes != its]
    for one, other in (pair for both in combinations(samples, 2) for pair in product(*both)):
        is_same_thing = _has_the_words(one.text, other.text, question)
        if (is_same_thing and any(rival_facts(one, other, question))) or _are_other_answers(one, other, question):
            found.append((one, other))
    return found


def clashes_in_meaning(replies: Sequence[str], question: str) -> Steps[list[Clash]]:
    """Each statement is held against the likest one of every other sample."""
    samples = [read_claims(at, reply, question) for at, reply in enumerate(replies)]
    if len(texts := list(dict.fromkeys(claim.text for claims in samples for claim in claims))) < 2:
        return []
    matrix, index = (yield from cosines(texts, texts)), {text: at for at, text in enumerate(texts)}

    def likeness(pair: Clash) -> float:
        return float(matrix[index[pair[0].text], index[pair[1].text]])

    pairs = dict.fromkeys(
        max(unlike, key=likeness)
        for mine, theirs in permutations(samples, 2)
        for one in mine
        if (unlike := [_in_order(one, other) for other in theirs if not _is_repeated(one, other)])
    )
    # Samples repeat each other's statements, which costs the model nothing.
    ranked = sorted(pairs, key=likeness, reverse=True)
    kept = set(list(dict.fromkeys(frozenset([one.text, other.text]) for one, other in ranked))[:_MOST_PAIRS])
    likest = [(one, other) for one, other in ranked if {one.text, other.text} in kept]
    verdicts = yield from side_by_side([_do_clash(*pair, question) for pair in likest])
    return [pair for pair, does in zip(likest, verdicts, strict=True) if does]


def _do_clash(one: Claim, other: Claim, question: str) -> Steps[bool]:
    """The model finds a contradiction in any two statements about different things, so that alone shows too little.

    One must also follow from the other, once it has the other's figure or name, or once it is denied.
    """
    one = respelt(one, other)
    values = [(fact.span, its.span) for fact, its in rival_facts(one, other, question)]
    values += rival_names(one, other, question)
    swapped = [one.text[:start] + other.text[slice(*its)] + one.text[end:] for (start, end), its in values]
    tests = {pair: _SURE for text in swapped for pair in [(text, other.text), (other.text, text)]}
    is_yes_and_no = False
    if _may_be_opposites(one.text, other.text, question):
        pairs = permutations([one.text, other.text])
        tests |= {(text, denial): _LIKELY for text, its in pairs if (denial := _denied(its))}
        is_asked = _YES_OR_NO_QUESTION.match(question) and _both_answer(one, other, question)
        is_yes_and_no = bool(is_asked) and denies(one.text) != denies(other.text)
    results = zip((yield from infer(list(tests))), tests.values(), strict=True)
    if not (is_yes_and_no or any(result.entails >= least for result, least in results)):
        return False
    both = yield from infer([(one.text, other.text), (other.text, one.text)])
    return all(result.contradicts >= _SURE for result in both)


def _stances(replies: Sequence[str], samples: Sequence[list[Claim]], question: str) -> Iterator[tuple[Claim, bool]]:
    """Each opening yes or no, or what the opening statement comes to if it has only the question's words."""
    for at, (reply, claims) in enumerate(zip(replies, samples, strict=True)):
        if (answer := plain_answer(reply)) is not None:
            sentence = next((one.text for one in split_sentences(reply) if plain_answer(one.text) is not None), reply)
            yield Claim(at, sentence, sentence), answer
        elif claims and _YES_OR_NO_QUESTION.match(question):
            text = claims[0].text
            if not (absent(content_words(text), question) or _adds_a_fact(text, question) or _CONDITION.search(text)):
                yield claims[0], not denies(text)


def _may_be_opposites(text: str, other: str, question: str) -> bool:
    """Not if they are about different cases, or differ in their figures."""
    conditions, its = (set(_CONDITION.findall(one.casefold())) for one in (text, other))
    have_other_facts = _adds_a_fact(text, other) and _adds_a_fact(other, text)
    if conditions != its or have_other_facts or _name_other_things(text, other, question):
        return False
    # "Unused items can be returned" agrees with "Used items cannot".
    words, theirs = (set(regex.findall(r"\w+", one.casefold())) for one in (text, other))
    has_an_opposite = any(f"un{word}" in words ^ theirs and not denies(f"un{word}") for word in words ^ theirs)
    return not (has_an_opposite and denies(text) != denies(other))


def _adds_a_fact(text: str, other: str) -> bool:
    return bool(unstated(find_facts(text), find_facts(other)))


def _denied(text: str) -> str | None:
    """None if it is a denial already, or has no plain place for a "not"."""
    if denies(text) or not (verb := _BEFORE_NOT.search(text)):
        return None
    return text[: verb.end()] + (" do not" if verb["subject"] else " not") + text[verb.end() :]


def _are_other_answers(one: Claim, other: Claim, question: str) -> bool:
    """They give only a name each, or open with another figure. Two bare counts may be of different things."""
    if not (one.is_the_answer and other.is_the_answer):
        return False
    if _NAME_ALONE.fullmatch(one.text) and _NAME_ALONE.fullmatch(other.text):
        return question.endswith("?") and any(rival_names(one, other, question))
    firsts = [fact for claim in (one, other) for fact in firm_facts(claim.text)[:1] if fact.kind != "count"]
    return _both_answer(one, other, question) and firsts in map(list, rival_facts(one, other, question))


def _both_answer(one: Claim, other: Claim, question: str) -> bool:
    return one.is_the_answer and other.is_the_answer and not _name_other_things(one.text, other.text, question)


def _name_other_things(text: str, other: str, question: str) -> bool:
    return bool(absent(names(text), other, question) and absent(names(other), text, question))


def _has_the_words(text: str, other: str, question: str) -> bool:
    """One of them has no word that is not in the other, or in the question."""
    return any(
        content_words(short) and not absent(content_words(short), long, question)
        for short, long in permutations([text, other])
    )


def _is_repeated(one: Claim, other: Claim) -> bool:
    return one.text in other.sample_texts or other.text in one.sample_texts


def _in_order(one: Claim, other: Claim) -> Clash:
    return (one, other) if one.sample < other.sample else (other, one)
