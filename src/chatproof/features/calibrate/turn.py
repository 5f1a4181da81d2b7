"""Calibrate one turn: choose the replies to learn from, summarise them, and propose checks.

Each check is drafted from the redacted replies, and is kept only if the real grader lets the true replies pass it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from statistics import pstdev
from typing import Any

from chatproof.console.fixed_text import can_be_proposed, fold_line
from chatproof.console.refusal import reads_like_an_error
from chatproof.errors import BrokenError
from chatproof.features.calibrate import sentences
from chatproof.features.calibrate.contradictions import find_contradictions
from chatproof.features.calibrate.data import CalibrationFinding, TextCount, TurnSummary, count_texts, spread
from chatproof.features.calibrate.terms import ReplyTerms, gather_facts
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Verdict
from chatproof.probe import Expectation, Turn
from chatproof.redaction.secrets import Secrets
from chatproof.text.courtesy import plain_answer
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.sentences import split_sentences
from chatproof.text.statements import Statement
from chatproof.text.term_search import find_term
from chatproof.validators.checks import all_checks
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.verdicts import may_add
from chatproof.validators.models.steps import cosines
from chatproof.validators.reply_texts import ReplyTexts
from chatproof.validators.terms import wordings

FEWEST_REPLIES = 2
# A person writes a short stock reply. A long one that never varies comes from a cache or a temperature of 0.
_LONGEST_STOCK_REPLY = 30
_CENTRAL_REPLIES = 3
# Every statement of an expected answer is a claim that each later reply must make.
_MOST_STATEMENTS = 4
_LEAST_MARGIN = 0.1
# Replies that hardly varied say little of how they will; below the lowest, any text on the subject passes.
_HIGHEST_SIMILARITY, _LOWEST_SIMILARITY = 0.8, 0.3
_MOST_SIDES_SHOWN = 4
# No proposed key bears on the judge, the time limits or the team's own checks, which may cost time or money.
_SKIPPED_CHECKS: dict[str, object] = {
    key: field.default
    for check in all_checks()
    if check.needs == "judge" or check.reads_times or check.name == "checks"
    for key, (_, field) in check.keys.items()
}


class TurnCalibration:
    """Calibrates one turn from its answered replies.

    `studied` are the replies that it learns from, and `changes` are the keys that it proposes. If `is_contradictory`,
    any proposal would pass replies that contradict each other.
    """

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader, secrets: Secrets) -> None:
        self.findings: list[CalibrationFinding] = []
        self.notes: list[str] = []
        self.changes: dict[str, Any] = {}
        self.refusal: str | None = None
        self.is_contradictory = False
        self._asked, self._turn, self._grader, self._secrets = turn, turn, grader, secrets
        self._last_failure = ""
        self.studied = self._without_contradictions(self._of_one_kind(self._without_errors(replies)))
        self._texts = [secrets.redact(reply.text) for reply in self.studied]
        self.summary = TurnSummary(
            prompt=turn.prompt,
            answered=len(replies),
            studied=len(self.studied),
            wordings=count_texts(fold_line(secrets.redact(reply.text)) for reply in replies),
            first_text_s=spread(reply.first_text_s for reply in replies),
            total_s=spread(reply.total_s for reply in replies),
        )
        if len(self.studied) >= FEWEST_REPLIES:
            self._summarise()
            self._propose()

    def _without_errors(self, replies: Sequence[Reply]) -> list[Reply]:
        may_be_asked_for = self._turn.expect == "any" or bool(self._turn.fixed)
        errors = [one for one in replies if not may_be_asked_for and reads_like_an_error(one, self._grader)]
        if errors:
            self._report(
                f"{len(errors)} of {len(replies)} replies read like an error: {self._quoted(errors[0])}; "
                "if that is one, add it to chat.errorTexts"
            )
        return [reply for reply in replies if reply not in errors]

    def _of_one_kind(self, replies: list[Reply]) -> list[Reply]:
        """Keep the refusals or the answers: what the turn's checks expect or, if it has none, what most replies are."""
        if self._turn.expect not in ("answer", "refusal"):
            return replies
        has_checks = self._turn.expect == "refusal" or self._turn.reply_keys()
        refusals = list(filter(self._refuses_by_its_checks if has_checks else self._refuses, replies))
        answers = [reply for reply in replies if reply not in refusals]
        if not has_checks and len(refusals) > len(answers):
            self._change(expect="refusal")
        kept, others = (refusals, answers) if self._turn.expect == "refusal" else (answers, refusals)
        if others:
            expected = "a refusal" if self._turn.expect == "refusal" else "an answer"
            self._report(
                f"the bot refused {len(refusals)} and answered {len(answers)} of {len(replies)} times. The proposal "
                f"expects {expected}, and is not meant to pass {self._quoted(others[0])}"
            )
        return kept

    def _refuses(self, reply: Reply) -> bool:
        """Tell whether a run would fail the reply as a refusal, where an answer is expected."""
        checks = self._grader.grade(reply, Expectation())
        return any(check.name == "refusal" and check.verdict == "failed" for check in checks)

    def _refuses_by_its_checks(self, reply: Reply) -> bool:
        """Ask the turn's own checks first, as they may allow a reply that looks like the other kind."""
        checks = self._grader.grade(reply, self._turn.model_copy(update={"judge": {}, "checks": []}))
        is_as_expected = all(one.verdict != "failed" for one in checks if one.name in ("refusal", "fixed"))
        return self._turn.expect == "refusal" if is_as_expected else self._refuses(reply)

    def _without_contradictions(self, replies: list[Reply]) -> list[Reply]:
        """Keep the side that the turn's own checks pass. The majority does not decide, as it need not be right."""
        if self._turn.expect != "answer" or not (contradictions := self._contradictions(replies)):
            return replies
        for sides in contradictions:
            shown = [f"{quote(one.text, 160)} ({one.count}/{len(replies)})" for one in sides[:_MOST_SIDES_SHOWN]]
            more = f" and {len(sides) - len(shown)} more" if len(sides) > len(shown) else ""
            self._report(f"the replies contradict each other: {' against '.join(shown)}{more}")
        right = [reply for reply in replies if not self._failed_checks(reply, self._turn)]
        if not right or len(right) == len(replies) or self._contradictions(right):
            self.is_contradictory = True
            return replies
        self.notes.append(f"the probe's own checks pass {len(right)} replies that agree, and only those are studied")
        return right

    def _contradictions(self, replies: Sequence[Reply]) -> list[list[TextCount]]:
        texts = [fold(self._secrets.redact(reply.text)) for reply in replies]
        return find_contradictions(texts, self._turn.prompt, self._grader)

    def _summarise(self) -> None:
        each = (dict.fromkeys(fold_line(one.text) for one in split_sentences(text)) for text in self._texts)
        self.summary.sentences = [one for one in count_texts(one for found in each for one in found) if one.count > 1]
        facts = sorted(gather_facts(list(map(fold, self._texts))), key=len, reverse=True)
        self.summary.facts = [TextCount(text=stated[0].shown, count=len(stated)) for stated in facts]

    def _propose(self) -> None:
        if self._turn.expect == "refusal":
            self._propose_refusal()
        elif self._turn.expect != "answer":
            self.notes.append(f'"expect": "{self._turn.expect}" allows any reply, so no check is added')
        elif not self.is_contradictory:
            try:
                self._propose_answer()
            except BrokenError as error:
                self._report(f"only rule checks are proposed: {error}", "broken")

    def _try(self, **keys: object) -> bool:
        """Set the keys and return True, unless a reply would then fail a check that it passed before."""
        changed = self._turn.model_copy(update=keys)
        for reply in {(reply.text, repr(reply.cards)): reply for reply in self.studied}.values():
            before, after = (self._failed_checks(reply, turn) for turn in (self._turn, changed))
            if new := Counter(check.name for check in after) - Counter(check.name for check in before):
                self._last_failure = next(check.reason for check in after if check.name in new)
                return False
        self._change(**keys)
        return True

    def _propose_refusal(self) -> None:
        configured = self._grader.chat.refusal
        if not (sentence := sentences.refusal_sentence(self._texts, configured)):
            self.notes.append("the refusal's wording varies, so none is pinned")
            with suppress(BrokenError):  # the proposal does not depend on it
                self._measure_similarity(self._texts)
            return
        if configured and sentence != configured:
            self._report(f"the bot refused with {quote(sentence)}, but chat.refusal is {quote(configured)}")
        if not (self._turn.fixed or self._try(fixed=sentence)):
            self.notes.append(f"{quote(sentence)} is not pinned, as a sample would fail: {self._last_failure}")
        elif sentence != configured:
            if is_foreign(sentence):
                self.notes.append("the sentence is not English: check that it is a refusal, and no error or answer")
            if sentences.names_the_topic(sentence, self._turn.prompt):
                self.notes.append("the refusal has the question's words, so it is not one for chat.refusal")
            else:
                self.refusal = sentence

    def _propose_answer(self) -> None:
        """Propose `fixed` first, since the terms and the expected answer are checked in the rest of the reply."""
        self._propose_fixed(sentences.fixed_candidates(self._texts, self._turn.prompt))
        # Cut from the true reply and then redacted, as a secret may be a part of the fixed sentence.
        rests = [ReplyTexts(reply, self._turn, self._grader.chat).free.text for reply in self.studied]
        rests = list(map(self._secrets.redact, rests))
        terms = ReplyTerms(rests, self._turn.prompt)
        self._propose_terms(terms.common(), terms)
        if any(map(is_foreign, self._texts)):
            self.notes.append(
                "the replies are not English, so only rule checks are proposed. A refusal is not recognised: if this "
                'is one, set "expect": "refusal"'
            )
        else:
            self._propose_synonyms(terms)
            if all(rests):
                self._propose_expected_answer(rests)
                self._propose_min_similarity(rests)
        self.summary.unsteady_terms = terms.counted(terms.occasional(self._required_terms()))
        # A stock reply that states nothing, such as a greeting, can be checked in no other way.
        first, *others = dict.fromkeys(map(fold_line, self._texts))
        if not (others or self._turn.reply_keys() or sentences.is_an_echo(first, self._turn.prompt)):
            self._propose_fixed([first])
        if others and self._turn.reply_keys() == ["fixed"]:
            self.notes.append("only the fixed sentence is checked, so the rest of the reply may say anything")
        if not self.summary.similarity:
            self._measure_similarity(rests if all(rests) else self._texts)

    def _propose_fixed(self, passages: Sequence[str]) -> None:
        if self._turn.fixed:
            return
        is_unvaried = len(set(map(fold_line, self._texts))) == 1
        if is_unvaried and count_words(self._texts[0]) > _LONGEST_STOCK_REPLY:
            self.notes.append(
                "all replies are the same, perhaps from a cache or a temperature of 0. The wording is not pinned, as "
                'a new model would change it; if a person wrote it, make it "fixed"'
            )
        elif any(can_be_proposed(passage) and self._try(fixed=passage) for passage in passages) and is_unvaried:
            self.notes.append('all replies are the same, and short: if a model writes them, remove "fixed"')

    def _propose_terms(self, groups: Sequence[list[str]], terms: ReplyTerms) -> None:
        """Add each group to `must_have`, unless it overlaps a term that is already required or forbidden."""
        known = [*self._required_terms(), *self._turn.must_not]
        for group in groups:
            if len(group) > 1:
                self.summary.synonyms.append(terms.counted(group))
            elif not firm_facts(group[0]):  # those are shown as facts
                self.summary.terms += terms.counted(group)
            is_known = any(_overlap(term, other) for term in group for other in known)
            if not (is_known or group in self._turn.must_have or self._try(must_have=[*self._turn.must_have, group])):
                self.notes.append(f"{_listed(group)} is dropped, as a sample would fail: {self._last_failure}")

    def _propose_synonyms(self, terms: ReplyTerms) -> None:
        """Give synonyms to the probe's own terms that some replies lack, and then add new groups of synonyms."""
        models = self._grader.models
        for group in self._asked.must_have:
            term, table = group[0], self._turn.synonyms
            others = models.run(terms.other_wordings(wordings(group, table, self._grader.chat.synonyms)))
            if others and self._try(synonyms=table | {term: [*table.get(term, []), *others]}):
                self.summary.synonyms.append(terms.counted([term, *others]))
                self.notes.append(f"{quote(term)} is loosened: it also passes as {_listed(others)}")
        self._propose_terms(models.run(terms.synonym_groups(self._required_terms())), terms)

    def _propose_expected_answer(self, rests: Sequence[str]) -> None:
        """Take the statements of a central reply that all replies make, or else the yes or no that opens them all."""
        if self._turn.expected_answer:
            return
        could_add, self._last_failure = may_add(self._turn, self._grader.chat), "the replies share too little"
        kept: list[Statement] = []
        for reply in self._most_central(self._texts)[:_CENTRAL_REPLIES]:
            drafts = sentences.answer_statements(reply, self._texts, self._turn.prompt, self._turn.fixed)
            for statement in drafts[:_MOST_STATEMENTS]:
                if self._try(expected_answer=sentences.as_text([*kept, statement]), allow_additions=True):
                    kept.append(statement)
            if kept:
                if not (self._try(allow_additions=self._asked.allow_additions) or could_add):
                    self.notes.append(
                        "the replies add claims of their own, which pass unchecked; a source would check them"
                    )
                return
        if (answer := _bare_answer(rests)) and self._try(expected_answer=answer):
            return
        self.notes.append(f"no expected_answer: {self._last_failure}")
        if self._turn.must_have:
            self.notes.append("terms alone also pass a reply that denies them; never_claims can stop that")

    def _propose_min_similarity(self, rests: Sequence[str]) -> None:
        expected, own = self._turn.expected_answer, self._turn.min_similarity
        # How near a reply is to a bare yes says only how short it is.
        if not expected or (expected == _bare_answer(rests) and not own):
            return
        observed = self._similarities(rests, fold(expected))
        self.summary.similarity, self.summary.similarity_to = spread(observed), "expected_answer"
        least = threshold(observed)
        if not own and not (least and self._try(min_similarity=least)):
            self.notes.append("no min_similarity: the replies spread too widely for one to stop anything")
        elif own and own > min(observed) and self._try(min_similarity=least):
            change = f"lowered to {least:g}" if least else "dropped"
            self.notes.append(f"min_similarity {own:g} is {change}, as a sample has {min(observed):.2f}")

    def _measure_similarity(self, texts: Sequence[str]) -> None:
        if len(set(texts)) > 1 and not any(map(is_foreign, texts)):
            central, others = self._most_central(texts)[0], list(texts)
            others.remove(central)
            self.summary.similarity = spread(self._similarities(others, central))
            self.summary.similarity_to = "the most central reply"

    def _most_central(self, texts: Sequence[str]) -> list[str]:
        """Return the different texts, those that are most like all the others first."""
        centrality = self._grader.models.run(cosines(texts, texts)).mean(axis=1)
        return list(dict.fromkeys(texts[at] for at in (-centrality).argsort(kind="stable")))

    def _similarities(self, texts: Sequence[str], to: str) -> list[float]:
        return [round(float(cosine), 3) for cosine in self._grader.models.run(cosines([to], texts))[0]]

    def _required_terms(self) -> list[str]:
        tables = self._turn.synonyms, self._grader.chat.synonyms
        return [term for group in self._turn.must_have for term in wordings(group, *tables)]

    def _failed_checks(self, reply: Reply, turn: Turn) -> list[CheckResult]:
        checks = self._grader.grade(reply, turn.model_copy(update=_SKIPPED_CHECKS))
        return [check for check in checks if check.verdict != "passed"]

    def _change(self, **keys: object) -> None:
        self._turn = self._turn.model_copy(update=keys)
        self.changes |= keys

    def _report(self, reason: str, verdict: Verdict = "failed") -> None:
        self.findings.append(CalibrationFinding(verdict=verdict, reason=reason))

    def _quoted(self, reply: Reply) -> str:
        """Redact the reply before it is shortened, as half a secret is no longer recognised."""
        return quote(self._secrets.redact(reply.text), 120)


def threshold(observed: Sequence[float]) -> float | None:
    """Return a `min_similarity` safely below all those observed, in steps of 0.05, or None if it would stop nothing."""
    floor = math.floor((min(observed) - max(_LEAST_MARGIN, pstdev(observed))) * 20 + 1e-9) / 20
    return min(floor, _HIGHEST_SIMILARITY) if floor >= _LOWEST_SIMILARITY else None


def _bare_answer(texts: Sequence[str]) -> str | None:
    """Return the yes or the no with which every reply opens. As an expected answer, it allows any detail after it."""
    answers = set(map(plain_answer, texts))
    return "Yes." if answers == {True} else "No." if answers == {False} else None


def _overlap(term: str, other: str) -> bool:
    return bool(find_term(Folded.of(term), other) or find_term(Folded.of(other), term))


def _listed(terms: Sequence[str]) -> str:
    return " or ".join(map(quote, terms))
