"""Propose the check that would catch a survivor, and prove that it does."""

from collections.abc import Iterator

import regex
from rapidfuzz.distance import Prefix

from chatproof.features.sabotage.core import Core
from chatproof.features.sabotage.gist import gist
from chatproof.features.sabotage.subject import Subject
from chatproof.model.reply import Reply
from chatproof.probe import Expectation
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words, fold
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import content_words
from chatproof.validators.grader import Grader

Keys = dict[str, object]

_ADDITIONS = ("invented-claim", "answer-after-refusal")
_MOST_TERMS = 3
_SPARE_WORDS = 3


def remedy_for(subject: Subject, name: str, broken: Reply, grader: Grader) -> Keys:
    """Probe keys under which the reply passes and the broken one fails. Empty if there are none."""
    core = Core(subject, grader.chat)
    base = subject.expectations[0] if subject.expectations else Expectation()
    # A test without chat.check() has yet to say that it wants a refusal.
    needed: Keys = {"expect": "refusal"} if core.role == "refusal" and not subject.expectations else {}
    for keys in _proposals(core, name, broken):
        if _would_replace(base, keys):
            continue
        # These let the broken reply through, and may be slow or cost money.
        trial = with_keys(base, needed | keys).model_copy(update={"judge": {}, "checks": []})
        if any(check.verdict == "failed" for check in grader.grade(broken, trial)) and all(
            check.verdict == "passed" for check in grader.grade(subject.reply, trial)
        ):
            return needed | keys
    return {}


def with_keys(expectation: Expectation, keys: Keys) -> Expectation:
    """Lists are extended."""
    added = Expectation.model_validate(keys)
    values = {key: getattr(added, key) for key in keys}
    return expectation.model_copy(
        update={key: getattr(expectation, key) + new if isinstance(new, list) else new for key, new in values.items()}
    )


def _would_replace(base: Expectation, keys: Keys) -> bool:
    return any(getattr(base, key) for key in keys.keys() & {"fixed", "expected_answer", "source"})


def _proposals(core: Core, name: str, broken: Reply) -> Iterator[Keys]:
    """From the most general, which other wordings of the reply would pass too, to the most literal."""
    answer = " ".join(" ".join(one.text for one in core.answer).split())
    changed = _new_sentences(core.text, fold(broken.text))
    if core.role == "refusal" or (core.refused and name == "answer-for-refusal"):
        yield {"expect": "refusal"}
    elif name == "refusal-for-answer" or broken.outcome != "answered":
        yield {"expect": "answer"}
    if name in _ADDITIONS:
        # The fixed text is no source for anything, as that check does not read it.
        if not core.source and any(one.span not in core.fixed for one in core.stating):
            yield {"source": "\n".join(one.text for one in core.stating)}
    elif name == "fixed-word-changed" or core.role == "refusal":
        for sentence in _new_sentences(fold(broken.text), core.text)[:1]:
            yield {"fixed": sentence}
    elif name != "negated" and (terms := _lost_terms(core, broken)):
        yield {"must_have": terms}
    if answer and name not in _ADDITIONS:
        yield {"expected_answer": answer}
    if name in _ADDITIONS and (words := count_words(core.text) + _SPARE_WORDS) < count_words(broken.text):
        yield {"max_words": words}
    if name in (*_ADDITIONS, "negated") and changed:
        yield {"never_claims": changed[-1:]}
    yield from _by_rules(core, name, broken)


def _by_rules(core: Core, name: str, broken: Reply) -> Iterator[Keys]:
    """For where the models do not see it, or do not cover the language."""
    text, wrong = core.text, fold(broken.text)
    start = len(regex.sub(r"\w+$", "", text[: Prefix.similarity(text, wrong)]))
    if name in (*_ADDITIONS, "negated") and (phrase := _phrase_at(wrong, start)):
        yield {"must_not": [phrase]}
    if phrase := _phrase_at(text, start):
        yield {"must_have": [phrase]}
    for sentence in _new_sentences(wrong, text)[:1]:
        yield {"fixed": sentence}
    for key, has, lacks in (("patterns", text, wrong), ("bad_patterns", wrong, text)):
        for sentence in _new_sentences(lacks, has)[:1]:
            yield {key: [regex.escape(sentence, literal_spaces=True)]}


def _lost_terms(core: Core, broken: Reply) -> list[str]:
    """What the reply has and the broken one lacks: its numbers and names, or else its longest words."""
    words = content_words(core.text)
    exact = [(fact.span, fact.text) for fact in firm_facts(core.text)]
    starts = {word.start for word in words if word.is_name}
    capitals = regex.finditer(r"(?<![\w'])\pL*\p{Lu}[\w#+]*(?: \p{Lu}\p{Ll}+)*", core.text)
    exact += [(name.span(), name[0]) for name in capitals if starts.intersection(range(*name.span()))]
    plain = [((word.start, word.start + len(word.text)), word.text.lower()) for word in words]
    plain.sort(key=lambda one: (gist(one[1]) <= gist(core.question), -len(one[1])))
    wrong = Folded.of(broken.text)
    for found, most in ((sorted(exact), _MOST_TERMS), (plain, 1)):
        terms = dict.fromkeys(term for span, term in found if core.must_be_true(span))
        if lost := [term for term in terms if not find_term(wrong, term)]:
            return lost[:most]
    return []


def _new_sentences(old: str, new: str) -> list[str]:
    known = {one.text for one in split_sentences(old)}
    return [one.text for one in split_sentences(new) if one.text not in known]


def _phrase_at(text: str, start: int) -> str:
    phrase = regex.search(r"\w[\w']*(?: [\w']+){0,2}", text, pos=start)
    return phrase[0] if phrase else ""
