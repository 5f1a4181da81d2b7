"""Summarise the replies to one turn, and propose its checks.

Each check is drafted from the redacted replies, and is kept only if the real grader lets the true replies pass it.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress

from chatproof.console.fixed_text import can_be_proposed, current_time_facts, fold_line
from chatproof.errors import BrokenError
from chatproof.features.calibrate.data import CalibrationFinding, TextCount, TurnSummary, count_texts, spread
from chatproof.features.calibrate.expected_answer import (
    answer_candidates,
    bare_answer,
    close_calls_allowed,
    similarities,
    similarities_to_the_centre,
    threshold,
)
from chatproof.features.calibrate.fixed_sentence import (
    fixed_candidates,
    is_an_echo,
    names_the_topic,
    refusal_sentence,
    repeated_sentences,
    without_sentences_of,
)
from chatproof.features.calibrate.screening import Screening, grade_cheaply
from chatproof.features.calibrate.synonyms import other_wordings, synonym_groups
from chatproof.features.calibrate.terms import (
    Phrase,
    common_terms,
    gather_facts,
    gather_phrases,
    occasional_terms,
    replies_with,
)
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult
from chatproof.probe import Turn
from chatproof.redaction.secrets import Secrets
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.term_search import find_term
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.verdicts import may_add
from chatproof.validators.refusals.clauses import declining_clause
from chatproof.validators.reply_texts import ReplyTexts
from chatproof.validators.terms import wordings

FEWEST_REPLIES = 2
# A person writes a short stock reply. A long one that never varies comes from a cache or a temperature of 0.
_LONGEST_STOCK_REPLY = 30
_MOST_ANSWERS_TRIED = 6
_ADDITIONS_ALLOWED = "the replies add claims of their own, which pass unchecked; a source would check them"
_PINNED_AS_STOCK = 'all replies are the same, and short: if a model writes them, remove "fixed"'


class TurnCalibration:
    """Calibrates one turn from its answered replies. Afterwards, `turn` has the proposed checks."""

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader, secrets: Secrets) -> None:
        self.screening = screening = Screening(turn, replies, grader, secrets)
        self.turn = self._asked = screening.turn
        self.findings = [CalibrationFinding(verdict="failed", reason=problem) for problem in screening.problems]
        self.notes = list(screening.notes)
        self.refusal: str | None = None
        self.summary = TurnSummary(
            prompt=turn.prompt,
            answered=len(replies),
            studied=len(screening.kept),
            wordings=count_texts(fold_line(secrets.redact(reply.text)) for reply in replies),
            first_text_s=spread(reply.first_text_s for reply in replies),
            total_s=spread(reply.total_s for reply in replies),
        )
        self._grader, self._chat, self._secrets, self._question = grader, grader.chat, secrets, turn.prompt
        self._texts = [secrets.redact(reply.text) for reply in screening.kept]
        if len(screening.kept) >= FEWEST_REPLIES:
            self._summarise()
            if not screening.is_contradictory:
                self._propose()

    def _summarise(self) -> None:
        texts = list(map(fold, self._texts))
        facts = gather_facts(texts, self._question)
        self.summary.sentences = repeated_sentences(self._texts)
        self.summary.facts = sorted((fact.counted for fact in facts), key=lambda one: -one.count)
        if now := [fact.text for text in texts for fact in current_time_facts(text)]:
            self.notes.append(f"{quote(now[0])} is taken for the time of the reply, so no text with it is proposed")
        if len(issued := [one for one in facts if one.is_reference and len(one.replies) == 1]) > 1:
            example = quote(issued[0].counted.text)
            self.notes.append(f'each reply has its own reference, such as {example}; "patterns" can require one')

    def _propose(self) -> None:
        if self._asked.expect not in ("answer", "refusal"):
            self.notes.append(f'"expect": "{self._asked.expect}" allows any reply, so no check is added')
            return
        draft = _TurnDraft(self._asked, self.screening.kept, self._grader)
        if self._asked.expect == "refusal":
            self._propose_refusal(draft)
        else:
            try:
                self._propose_answer(draft)
            except BrokenError as error:
                self.findings.append(
                    CalibrationFinding(verdict="broken", reason=f"only rule checks are proposed: {error}")
                )
        self.turn = draft.turn
        if self.turn.expect == "answer" and self.turn.reply_keys() == ["fixed"] and len(self.summary.wordings) > 1:
            self.notes.append("only the fixed sentence is checked, so the rest of the reply may say anything")

    def _propose_refusal(self, draft: "_TurnDraft") -> None:
        configured = self._chat.refusal
        if not (sentence := refusal_sentence(self._texts, configured)):
            self.notes.append("the refusal's wording varies, so none is pinned")
            with suppress(BrokenError):  # the proposal does not depend on it
                self._measure_similarity(self._texts)
            return
        if configured and sentence != configured:
            reason = f"the bot refused with {quote(sentence)}, but chat.refusal is {quote(configured)}"
            self.findings.append(CalibrationFinding(verdict="failed", reason=reason))
        if not self._asked.fixed and not draft.try_keys(fixed=sentence):
            self.notes.append(f"{quote(sentence)} is not pinned, as a sample would fail: {draft.last_failure}")
            return
        if sentence == configured:
            return
        if is_foreign(sentence):
            self.notes.append("the sentence is not English: check that it is a refusal, and no error or answer")
        if names_the_topic(sentence, self._question):
            self.notes.append("the refusal has the question's words, so it is not one for chat.refusal")
        else:
            self.refusal = sentence

    def _propose_answer(self, draft: "_TurnDraft") -> None:
        """Propose `fixed` first, since the terms and the expected answer are checked in the rest of the reply."""
        self._propose_fixed_sentence(draft)
        # Cut from the true reply and then redacted, as a secret may be a part of the fixed sentence.
        texts = [self._secrets.redact(ReplyTexts(one, draft.turn, self._chat).free.text) for one in self.screening.kept]
        folded, phrases, question = list(map(Folded.of, texts)), gather_phrases(texts), self._question
        self._propose_terms(draft, common_terms(folded, gather_facts(texts, question), phrases, question), folded)
        self._note_partial_refusals()
        if is_english := not any(map(is_foreign, self._texts)):
            self._propose_synonyms(draft, folded, phrases)
        occasional = occasional_terms(folded, phrases, question, self._required_terms(draft.turn))
        self.summary.unsteady_terms = _counted(occasional, folded)
        if not is_english:
            self.notes.append(
                "the replies are not English, so only rule checks are proposed. A refusal is not recognised: if this "
                'is one, set "expect": "refusal"'
            )
        elif all(texts):
            self._propose_expected_answer(draft, texts)
            self._propose_min_similarity(draft, texts)
        if not draft.turn.reply_keys():
            self._propose_whole_reply(draft)
        if is_english and not self.summary.similarity:
            self._measure_similarity(texts if all(texts) else self._texts)

    def _propose_fixed_sentence(self, draft: "_TurnDraft") -> None:
        if self._asked.fixed:
            return
        is_unvaried = len(set(map(fold_line, self._texts))) == 1
        if is_unvaried and count_words(self._texts[0]) > _LONGEST_STOCK_REPLY:
            self.notes.append(
                "all replies are the same, perhaps from a cache or a temperature of 0. The wording is not pinned, as "
                'a new model would change it; if a person wrote it, make it "fixed"'
            )
            return
        is_pinned = any(draft.try_keys(fixed=passage) for passage in fixed_candidates(self._texts, self._question))
        if is_pinned and is_unvaried:
            self.notes.append(_PINNED_AS_STOCK)

    def _propose_whole_reply(self, draft: "_TurnDraft") -> None:
        """Pin a stock reply that states nothing, such as a greeting. It can be checked in no other way."""
        text, *others = dict.fromkeys(map(fold_line, self._texts))
        is_stock = not others and count_words(text) <= _LONGEST_STOCK_REPLY and not is_an_echo(text, self._question)
        if is_stock and can_be_proposed(text) and draft.try_keys(fixed=text):
            self.notes.append(_PINNED_AS_STOCK)

    def _propose_terms(self, draft: "_TurnDraft", groups: Sequence[list[str]], texts: Sequence[Folded]) -> None:
        """Add each group to `must_have`, unless it overlaps a term that is already required or forbidden."""
        known = [*self._required_terms(draft.turn), *self._asked.must_not]
        for group in groups:
            counted = _counted(group, texts)
            if len(group) > 1:
                self.summary.synonyms.append(counted)
            elif not firm_facts(group[0]):  # those are shown as facts
                self.summary.terms += counted
            if any(_overlap(term, other) for term in group for other in known):
                continue
            if not draft.try_keys(must_have=[*draft.turn.must_have, group]):
                self.notes.append(f"{_listed(group)} is dropped, as a sample would fail: {draft.last_failure}")

    def _propose_synonyms(self, draft: "_TurnDraft", texts: Sequence[Folded], phrases: Sequence[Phrase]) -> None:
        """Give synonyms to the probe's own terms that some replies lack, and then add new groups of synonyms."""
        models, known = self._grader.models, self._chat.synonyms
        for group in self._asked.must_have:
            own = wordings(group, draft.turn.synonyms, known)
            if others := models.run(other_wordings(own, texts, phrases, self._question, known)):
                listed = [*draft.turn.synonyms.get(group[0], []), *others]
                if draft.try_keys(synonyms=draft.turn.synonyms | {group[0]: listed}):
                    self.summary.synonyms.append(_counted([group[0], *others], texts))
                    self.notes.append(f"{quote(group[0])} is loosened: it also passes as {_listed(others)}")
        taken = self._required_terms(draft.turn)
        self._propose_terms(draft, models.run(synonym_groups(texts, phrases, self._question, taken, known)), texts)

    def _propose_expected_answer(self, draft: "_TurnDraft", texts: Sequence[str]) -> None:
        """Take the first answer that all replies pass: strictly, or else with additions, or else a bare yes or no."""
        if self._asked.expected_answer:
            return
        whole = [without_sentences_of(draft.turn.fixed, text) for text in self._texts]
        answers = self._grader.models.run(answer_candidates(whole, self._question))[:_MOST_ANSWERS_TRIED]
        allowed, failures = close_calls_allowed(texts), []
        strict = [(answer, False) for answer in answers]
        lenient = [(answer, True) for answer in answers if not may_add(draft.turn, self._chat)]
        for answer, adds in [*strict, *lenient, (bare_answer(whole), False)]:
            if not answer:
                continue
            if draft.try_keys(expected_answer=answer, allow_additions=adds, most_close_calls=allowed):
                self.notes += [_ADDITIONS_ALLOWED] * adds
                return
            failures.append(f"{quote(answer, 400)} is dropped: {draft.last_failure}")
        self.notes.append(f"no expected_answer: {next(iter(failures), 'the replies share too little')}")
        if draft.turn.must_have:
            self.notes.append("terms alone also pass a reply that denies them; never_claims can stop that")

    def _propose_min_similarity(self, draft: "_TurnDraft", texts: Sequence[str]) -> None:
        expected, own = draft.turn.expected_answer, self._asked.min_similarity
        # How near a reply is to a bare yes says only how short it is.
        if not expected or (expected == bare_answer(texts) and not own):
            return
        observed = self._grader.models.run(similarities(texts, fold(expected)))
        self.summary.similarity, self.summary.similarity_to = spread(observed), "expected_answer"
        if own and own <= min(observed):
            return
        least = threshold(observed)
        if not least and not own:
            self.notes.append("no min_similarity: the replies spread too widely for one to stop anything")
        elif draft.try_keys(min_similarity=least) and own:
            change = f"lowered to {least:g}" if least else "dropped"
            self.notes.append(f"min_similarity {own:g} is {change}, as a sample has {min(observed):.2f}")

    def _measure_similarity(self, texts: Sequence[str]) -> None:
        if len(set(texts)) > 1 and not any(map(is_foreign, texts)):
            self.summary.similarity = spread(self._grader.models.run(similarities_to_the_centre(texts)))
            self.summary.similarity_to = "the most central reply"

    def _note_partial_refusals(self) -> None:
        found = [declining_clause(fold(text)) for text in self._texts]
        if declining := list(filter(None, found)):
            self.notes.append(
                f"{len(declining)} of {len(found)} replies count as answers, yet say {quote(declining[0])}; "
                'if the bot must refuse and no more, set "expect": "refusal"'
            )

    def _required_terms(self, turn: Turn) -> list[str]:
        return [term for group in turn.must_have for term in wordings(group, turn.synonyms, self._chat.synonyms)]


class _TurnDraft:
    """A turn that takes a change only if no reply then fails a check that it passed before."""

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader) -> None:
        self.turn = turn
        self.last_failure = ""
        self._grader = grader
        self._replies = list({(reply.text, repr(reply.cards)): reply for reply in replies}.values())
        self._faults = [_count_faults(grade_cheaply(reply, turn, grader)) for reply in self._replies]

    def try_keys(self, *, most_close_calls: int | None = None, **keys: object) -> bool:
        """Set these keys and return True, or else leave the reason in `last_failure`.

        `most_close_calls` is how many different replies may only just pass the `expected_answer`.
        """
        changed = self.turn.model_copy(update=keys)
        faults, close_calls = [], 0
        for reply, before in zip(self._replies, self._faults, strict=True):
            checks = grade_cheaply(reply, changed, self._grader)
            faults.append(_count_faults(checks))
            if new := faults[-1] - before:
                self.last_failure = next(one.reason for one in checks if one.name in new and one.verdict != "passed")
                return False
            close_calls += any(one.name == "expected_answer" and one.close for one in checks)
            if most_close_calls is not None and close_calls > most_close_calls:
                self.last_failure = "too many replies pass it only as close calls"
                return False
        self.turn, self._faults = changed, faults
        return True


def _count_faults(checks: Sequence[CheckResult]) -> Counter[str]:
    return Counter(check.name for check in checks if check.verdict != "passed")


def _counted(terms: Sequence[str], texts: Sequence[Folded]) -> list[TextCount]:
    return [TextCount(text=term, count=len(replies_with(term, texts))) for term in terms]


def _overlap(term: str, other: str) -> bool:
    return bool(find_term(Folded.of(term), other) or find_term(Folded.of(other), term))


def _listed(terms: Sequence[str]) -> str:
    return " or ".join(map(quote, terms))
