"""Checks what the model wrote against the pages. Nothing is taken on its word, and what is in doubt is rejected."""

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import cached_property

from rapidfuzz import fuzz
from rapidfuzz.utils import default_process

from chatproof.console.probe_file.data import ProbeData
from chatproof.features.draft.data import Finding
from chatproof.features.draft.writer.no_answer import checks_for_no_answer
from chatproof.features.draft.writer.page import PageText, Passage
from chatproof.features.draft.writer.prompts import FollowUp, OnAFact
from chatproof.features.draft.writer.wording import (
    is_fit_to_send,
    is_impersonal,
    is_yes_or_no,
    kinds_asked_for,
    unusual_words,
)
from chatproof.text.facts import Fact, are_rivals, find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold
from chatproof.text.statements import as_statement
from chatproof.text.term_search import find_term
from chatproof.text.words import absent, content_words, denies, names
from chatproof.validators.meaning.document import SourceDocument
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import Inference, cosines, infer

_MOST_WORDS_IN_A_NAME = 3
# Cosine similarities.
_ON_TOPIC, _ABOUT, _MAY_ANSWER, _SAME_MEANING, _REPEAT = 0.25, 0.4, 0.6, 0.7, 0.9
# Chances of an entailment.
_POSSIBLE, _LIKELY = 0.1, 0.5
_NEAREST = 5
_UNSAFE = "is not a plain question that is safe to send"
_SAME_PLACE = 90
_MOST_EMBEDDED = 3000
_KINDS_OF_THEIR_OWN = ("amount", "percent", "time", "clock", "date", "weekday", "address", "phone", "code")


class RejectedError(Exception):
    """Says why something that the model wrote is not kept."""


def require(condition: object, otherwise: str) -> None:
    if not condition:
        raise RejectedError(otherwise)


class Vetter:
    """Turns the model's answers into findings, or raises RejectedError. `texts` are those of all pages."""

    def __init__(self, models: LocalModels, texts: Mapping[str, str]) -> None:
        self._models, self._texts = models, texts

    def phrasing(self, page: PageText, text: str, finding: Finding, siblings: Sequence[Finding]) -> str:
        """Accepts another wording of the finding's question."""
        new, old = _sendable(text), fold(finding.question)
        require(default_process(new) not in map(default_process, [old, *finding.phrasings]), "is a repeat")
        require(not page.dictates(new), "is copied from the page")
        require(not any(_has(new, term) for term in _terms(finding)), "gives its answer away")
        require(_names_no_more(new, old) and _names_no_more(old, new), "has another figure or name")
        kinds, its_kinds = kinds_asked_for(new), kinds_asked_for(old)
        is_alike = is_yes_or_no(new) == is_yes_or_no(old) and (kinds & its_kinds or not (kinds and its_kinds))
        require(is_alike and denies(new) == denies(old), "asks something else")
        # The models take "express" for "standard". A word that the site itself uses is seldom a mere synonym.
        added, dropped = absent(content_words(new), old), absent(content_words(old), new)
        is_swapped = dropped and any(self._site.has(word.text) for word in unusual_words(added))
        require(not is_swapped, "asks something else")
        own, *others = self._cosines(new, [old, *(fold(one.question) for one in siblings if one is not finding)])
        require(own >= max([_SAME_MEANING, *others]), "asks something else")
        require(all(one.entails > _LIKELY for one in self._infer([(old, new), (new, old)])), "asks something else")
        context, facts = f"{old}\n{fold(finding.passage)}", _facts(_terms(finding))
        require(_rivals(page, new, context, facts) <= _rivals(page, old, context, facts), "fits another passage too")
        return new

    def written(self, page: PageText, part: str, answer: OnAFact, earlier: Sequence[Finding]) -> Finding:
        """Accepts a question on a fact that none of the page's `earlier` findings checks."""
        finding = self._answered(page, part, answer)
        for one in earlier:
            is_same_place = fuzz.partial_ratio(one.passage, finding.passage, processor=default_process) >= _SAME_PLACE
            is_checked = any(_has(term, new) for term in _terms(one) for new in _terms(finding))
            is_asked = self._is_repeat(finding.question, [one.question])
            require(not (is_asked or (is_checked and (is_same_place or " | " in finding.passage))), "is a repeat")
        return finding

    def follow_up(self, page: PageText, part: str, answer: FollowUp, after: Finding) -> Finding:
        """Accepts a short question which, after the earlier one, means the full question that the page answers."""
        short, earlier = _sendable(answer.short, is_follow_up=True), fold(after.question)
        require(is_impersonal(short), _UNSAFE)
        finding = self._answered(page, part, answer)
        full = finding.question
        require(not absent(content_words(short), full) and _names_no_more(short, full), "asks something else")
        left_out = absent(content_words(full), short)
        is_filled_in = not absent(left_out, earlier) and _names_no_more(full, f"{short} {earlier}")
        own_kinds = kinds_asked_for(short.removeprefix("And ").removeprefix("How about"))
        require(is_filled_in and (left_out or not own_kinds), "does not lean on the earlier question")
        kinds = own_kinds or kinds_asked_for(earlier)
        require(kinds == kinds_asked_for(full), "asks something else")
        # Or a bot that gave its earlier answer again would pass.
        told = "\n".join([earlier, *_terms(after)])
        require(not any(_has(told, term) for term in _terms(finding)), "is a repeat")
        return replace(finding, kind="follow_up", question=short, after=after)

    def unanswerable(self, page: PageText, part: str, text: str, earlier: Iterable[str]) -> Finding:
        """Accepts a question on the part's subject that none of the pages answers."""
        question = _sendable(text)
        require(is_impersonal(question) and not firm_facts(question), _UNSAFE)
        require(not page.dictates(question), "is copied from the page")
        require(not self._is_repeat(question, earlier), "is a repeat")
        subjects = [page.title, *(one.statement for one in page.passages[part])]
        require(max(self._cosines(question, subjects)) >= _ON_TOPIC, "is off the page's subject")
        require(not self._may_be_answered(question), "may be answered by a page")
        return Finding("unanswerable", question, "", deepcopy(self._checks_for_no_answer))

    def _may_be_answered(self, question: str) -> bool:
        site = self._site
        if all(site.has(word.text) for word in unusual_words(content_words(question))):
            return True
        passages = list({one.whole: None for one in [*site.shortlist(question), *site.passages[:_MOST_EMBEDDED]]})
        ranked = sorted(zip(self._cosines(question, passages), passages, strict=True), reverse=True)
        nearest = [passage for likeness, passage in ranked[:_NEAREST] if likeness >= _ON_TOPIC]
        if is_yes_or_no(question) and (claim := as_statement(question, True)):
            pairs = [(passage, claim) for passage in nearest]
        elif (kinds := kinds_asked_for(question)) and "name" not in kinds:
            figures = [(one, fact) for one in nearest for fact in firm_facts(one) if _kind(fact) in kinds]
            pairs = [(passage, f"{question} {fact.shown}.") for passage, fact in figures]
        else:  # there is no telling what would answer it
            return True
        return ranked[0][0] >= _MAY_ANSWER or any(one.entails > _POSSIBLE for one in self._infer(pairs))

    @cached_property
    def _checks_for_no_answer(self) -> ProbeData:
        return checks_for_no_answer(self._texts.values())

    @cached_property
    def _site(self) -> SourceDocument:
        return SourceDocument("\n".join(self._texts.values()))

    def _answered(self, page: PageText, part: str, answer: OnAFact) -> Finding:
        """Finds the passage and the fact on the page, and checks that they answer the question."""
        question = _sendable(answer.question)
        # A small model often gives the whole sentence as the fact, and then quotes any other.
        is_a_sentence = any(fuzz.ratio(one.text, answer.fact) >= _SAME_PLACE for one in page.passages[part])
        quotation = answer.fact if is_a_sentence else answer.sentence[: len(part)]
        require(not page.dictates(question), "is copied from the page")
        quoted = [one for one in page.passages[part] if one.likeness(quotation)]
        require(quoted, "quotes what is not on the page")
        stating = [(one, terms) for one in quoted if (terms := _terms_in(one, answer.fact, question))]
        require(stating, "has no short fact that only its passage gives")
        passage, terms = max(stating, key=lambda one: (one[0].likeness(quotation), fuzz.ratio(one[0].text, quotation)))
        facts, kinds = _facts(terms), kinds_asked_for(question)
        is_of_the_kind = not kinds or kinds >= ({_kind(fact) for fact in facts} or {"name"})
        require(is_of_the_kind and _names_no_more(question, passage.context), "is not answered by its passage")
        require(not _rivals(page, question, passage.context, facts), "fits another passage too")
        require(self._is_the_answer(question, terms, passage), "is not answered by its passage")
        return Finding("written", question, passage.text, {"must_have": terms})

    def _is_the_answer(self, question: str, terms: Sequence[str], passage: Passage) -> bool:
        """Whether the passage is about the question, and bears out these terms better than any others that it has."""
        context = passage.premise(terms)
        if max(self._cosines(question, [passage.statement, context])) < _ABOUT:
            return False
        facts = _facts(terms)
        others = [
            one.shown for one in unstated(passage.facts, [*facts, *find_facts(question)]) if _is_rival(one, facts)
        ]
        answers = [" to ".join(terms), *others]
        own, *rivals = self._infer([(context, f"{question} {one}.") for one in answers])
        return own.entails > _LIKELY and all(one.entails < _LIKELY for one in rivals)

    def _is_repeat(self, question: str, earlier: Iterable[str]) -> bool:
        alike = [one for one in map(fold, earlier) if _names_no_more(question, one) and _names_no_more(one, question)]
        return bool(alike) and max(self._cosines(question, alike)) >= _REPEAT

    def _cosines(self, text: str, others: Sequence[str]) -> list[float]:
        return [float(one) for one in self._models.run(cosines([text], others))[0]]

    def _infer(self, pairs: Sequence[tuple[str, str]]) -> list[Inference]:
        return self._models.run(infer(pairs))


def _sendable(text: str, *, is_follow_up: bool = False) -> str:
    question = fold(text).strip()
    require(is_fit_to_send(question, is_follow_up=is_follow_up), _UNSAFE)
    return question[0].upper() + question[1:]


def _terms_in(passage: Passage, fact: str, question: str) -> list[str]:
    """Returns the figure, both ends of a range or the name that the model means, as the passage spells them.

    Other words are no term, since a right reply may say the same without them.
    """
    fact, text = fold(fact[: len(passage.text)]).strip(" ."), fold(passage.text)
    if figures := unstated(firm_facts(fact), find_facts(question)):
        figures = [one for one in figures if _kind(one) in kinds_asked_for(question)] or figures
        stated = [next((one for one in passage.facts if one.states(figure)), None) for figure in figures]
        found = [one for one in stated if one]
        is_a_range = len(found) == 2 and found[0].kind == found[1].kind and _is_range(text, *found)
        terms = [one.text for one in found] if len(found) == len(figures) and (len(found) == 1 or is_a_range) else []
    else:
        spans = find_term(Folded.of(text), fact) if fact and fact.count(" ") < _MOST_WORDS_IN_A_NAME else []
        words = [one for one in content_words(text) if spans and spans[0][0] <= one.start < spans[0][1]]
        is_a_name = words and all(one.is_name for one in words) and absent(words, question)
        terms = [text[words[0].start : spans[0][1]]] if is_a_name else []
    return terms if all(_has(text, term) and not _has(question, term) and "{" not in term for term in terms) else []


def _is_range(text: str, low: Fact, high: Fact) -> bool:
    return text[low.span[1] : high.span[0]].strip() in ("to", "and", "until", "-", "–")


def _rivals(page: PageText, question: str, context: str, facts: Sequence[Fact]) -> set[Passage]:
    """Returns the passages that have another such fact, and fit the question's words as well as its own context."""
    words = content_words(question)
    own = set(words) - set(absent(words, context))
    rivals = set()
    for passage in page.all_passages:
        if not unstated(facts, passage.facts) or not any(_is_rival(one, facts) for one in passage.facts):
            continue
        shared = set(words) - set(absent(words, passage.context))
        is_as_good = shared >= own or len(shared) > len(own)
        if shared and is_as_good and not unstated(firm_facts(question), find_facts(passage.context)):
            rivals.add(passage)
    return rivals


def _is_rival(fact: Fact, facts: Sequence[Fact]) -> bool:
    return any(are_rivals(fact, other) for other in facts)


def _kind(fact: Fact) -> str:
    return fact.kind if fact.kind in _KINDS_OF_THEIR_OWN else "count"


def _names_no_more(text: str, other: str) -> bool:
    """Whether the other text has every figure, day and name of this one."""
    return not unstated(firm_facts(text), find_facts(other)) and not absent(names(text), other)


def _terms(finding: Finding) -> list[str]:
    groups = finding.checks.get("must_have", [])
    groups = [groups] if isinstance(groups, str) else groups
    return [fold(term) for group in groups for term in ([group] if isinstance(group, str) else group)]


def _facts(terms: Sequence[str]) -> list[Fact]:
    return firm_facts(" to ".join(terms))  # as two terms are the ends of a range, and may share a unit


def _has(text: str, term: str) -> bool:
    return bool(find_term(Folded.of(text), term))
