"""Propose the check that would catch a break that survived, and prove that it does."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import Prefix

from chatproof.features.sabotage.breaks.analysis import PassedReply, ReplyAnalysis, keywords_of
from chatproof.model.reply import Reply
from chatproof.probe import Expectation
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words, fold
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import content_words
from chatproof.validators.grader import Grader

ProbeKeys = dict[str, object]

_ADDITIONS = ("invented-claim", "answer-after-refusal")
_ONE_VALUE_ONLY = {"fixed", "expected_answer", "source"}
_MOST_TERMS = 3
_SPARE_WORDS = 3
_PHRASE = regex.compile(r"\w[\w']*(?: [\w']+){0,2}")


def remedy_for(passed: PassedReply, name: str, broken: Reply, grader: Grader) -> ProbeKeys:
    """Returns probe keys under which the right reply passes and the broken one fails, or {} if none is found."""
    right = ReplyAnalysis(passed, grader.chat)
    base = passed.expectations[0] if passed.expectations else Expectation()
    # A test without chat.check() has yet to say that it wants a refusal.
    needed: ProbeKeys = {"expect": "refusal"} if right.role == "refusal" and not passed.expectations else {}
    for keys in _proposals(right, name, broken):
        if any(getattr(base, key) for key in keys.keys() & _ONE_VALUE_ONLY):
            continue
        # These let the broken reply through, and may be slow or cost money.
        mended = with_keys(base, needed | keys).model_copy(update={"judge": {}, "checks": []})
        if any(check.verdict == "failed" for check in grader.grade(broken, mended, others=passed.visit)) and all(
            check.verdict == "passed" for check in grader.grade(passed.reply, mended, others=passed.visit)
        ):
            return needed | keys
    return {}


def with_keys(expectation: Expectation, keys: ProbeKeys) -> Expectation:
    """Returns the expectation with these keys set. A list that it already has is extended."""
    added = Expectation.model_validate(keys)
    values = {key: getattr(added, key) for key in keys}
    return expectation.model_copy(
        update={key: getattr(expectation, key) + new if isinstance(new, list) else new for key, new in values.items()}
    )


def _proposals(right: ReplyAnalysis, name: str, broken: Reply) -> Iterator[ProbeKeys]:
    """Yields keys to try: first the general ones, which other wordings of the reply would pass too."""
    answer = " ".join(" ".join(one.text for one in right.answer).split())
    text, wrong = right.text, fold(broken.text)
    lost, added = _new_sentences(wrong, text), _new_sentences(text, wrong)
    if right.role == "refusal" or (right.refused and name == "answer-for-refusal"):
        yield {"expect": "refusal"}
    elif name == "refusal-for-answer" or broken.outcome != "answered":
        yield {"expect": "answer"}
    if name in _ADDITIONS:
        # The fixed text is no source for anything, as that check does not read it.
        if not right.source and any(one.span not in right.fixed for one in right.statements):
            yield {"source": "\n".join(one.text for one in right.statements)}
    elif name == "fixed-word-changed" or right.role == "refusal":
        if lost:
            yield {"fixed": lost[0]}
    elif name != "negated" and (terms := _lost_terms(right, broken)):
        yield {"must_have": terms}
    if answer and name not in _ADDITIONS:
        yield {"expected_answer": answer}
    if name in _ADDITIONS and (words := count_words(right.text) + _SPARE_WORDS) < count_words(broken.text):
        yield {"max_words": words}
    if name in (*_ADDITIONS, "negated") and added:
        yield {"never_claims": added[-1:]}
    # The rest need no model, for where the models miss the break or do not cover the language.
    start = len(regex.sub(r"\w+$", "", text[: Prefix.similarity(text, wrong)]))
    if name in (*_ADDITIONS, "negated") and (phrase := _PHRASE.search(wrong, start)):
        yield {"must_not": [phrase[0]]}
    if phrase := _PHRASE.search(text, start):
        yield {"must_have": [phrase[0]]}
    if lost:
        yield {"fixed": lost[0]}
        yield {"patterns": [regex.escape(lost[0], literal_spaces=True)]}
    if added:
        yield {"bad_patterns": [regex.escape(added[0], literal_spaces=True)]}


def _lost_terms(right: ReplyAnalysis, broken: Reply) -> list[str]:
    """Returns what the right reply has and the broken one lacks: numbers and names, or else its longest word."""
    words = content_words(right.text)
    exact = [(fact.span, fact.text) for fact in firm_facts(right.text)]
    starts = {word.start for word in words if word.is_name}
    capitals = regex.finditer(r"(?<![\w'])\pL*\p{Lu}[\w#+]*(?: \p{Lu}\p{Ll}+)*", right.text)
    exact += [(name.span(), name[0]) for name in capitals if starts.intersection(range(*name.span()))]
    plain = [((word.start, word.start + len(word.text)), word.text.lower()) for word in words]
    plain.sort(key=lambda one: (keywords_of(one[1]) <= keywords_of(right.question), -len(one[1])))
    wrong = Folded.of(broken.text)
    for found, most in ((sorted(exact), _MOST_TERMS), (plain, 1)):
        terms = dict.fromkeys(term for span, term in found if right.must_be_true(span))
        if lost := [term for term in terms if not find_term(wrong, term)]:
            return lost[:most]
    return []


def _new_sentences(old: str, new: str) -> list[str]:
    known = {one.text for one in split_sentences(old)}
    return [one.text for one in split_sentences(new) if one.text not in known]
