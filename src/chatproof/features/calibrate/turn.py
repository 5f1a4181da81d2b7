"""Study the replies to one turn, and propose its checks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Literal

from chatproof.errors import BrokenError
from chatproof.features.calibrate import meaning
from chatproof.features.calibrate.contradictions import find_contradictions
from chatproof.features.calibrate.data import Finding, Seen, TurnStudy
from chatproof.features.calibrate.figures import gather_figures
from chatproof.features.calibrate.fleeting import moments
from chatproof.features.calibrate.phrases import Phrase, gather_phrases, replies_with
from chatproof.features.calibrate.proof import Proof, passes
from chatproof.features.calibrate.refusal import names_the_topic, reads_like_an_error, refusal_candidates, refuses
from chatproof.features.calibrate.samples import can_be_proposed, flat, spread, tally
from chatproof.features.calibrate.sentences import (
    fixed_candidates,
    is_an_echo,
    repeated_sentences,
    without_sentences_of,
)
from chatproof.features.calibrate.synonyms import other_wordings, synonym_groups
from chatproof.features.calibrate.terms import steady_terms, unsteady_terms
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Turn
from chatproof.redaction.secrets import Secrets
from chatproof.text.facts import firm_facts
from chatproof.text.folding import Folded, count_words, fold, quote
from chatproof.text.language import is_foreign
from chatproof.text.term_search import find_term
from chatproof.validators.grader import Grader
from chatproof.validators.meaning.checks import may_add
from chatproof.validators.refusals.wording import declining_clause
from chatproof.validators.reply_texts import ReplyTexts
from chatproof.validators.terms import wordings

FEWEST_REPLIES = 2
# A person writes a short stock reply. A long one that never varies comes from a cache or a temperature of 0.
_LONGEST_STOCK_REPLY = 30
_MOST_ANSWERS_TRIED = 6
_MOST_SIDES_SHOWN = 4
_ADDITIONS_ALLOWED = "the replies add claims of their own, which pass unchecked; a source would check them"
_PINNED_AS_STOCK = 'all replies are the same, and short: if a model writes them, remove "fixed"'


class TurnCalibration:
    """`replies` are the answered ones. Texts are drawn from them redacted, and proven on them as they are."""

    def __init__(self, turn: Turn, replies: Sequence[Reply], grader: Grader, chat: Chat, secrets: Secrets) -> None:
        self.turn = turn
        self.findings: list[Finding] = []
        self.notes: list[str] = []
        self.refusal: str | None = None
        self.left_out: list[Reply] = []
        """The replies of a kind that the proposal is not meant to pass."""
        self.is_contradictory = False
        """Whatever was proposed would pass replies that contradict each other."""
        self.study = TurnStudy(
            prompt=turn.prompt,
            answered=len(replies),
            wordings=tally(flat(secrets.redact(reply.text)) for reply in replies),
            first_text_s=spread(reply.first_text_s for reply in replies),
            total_s=spread(reply.total_s for reply in replies),
        )
        self._grader, self._chat, self._secrets = grader, chat, secrets
        self._replies = self._of_one_mind(self._of_one_kind(self._without_errors(replies)))
        self._texts = [secrets.redact(reply.text) for reply in self._replies]
        self.study.studied = len(self._replies)
        if len(self._replies) >= FEWEST_REPLIES:
            self._observe()
            if not self.is_contradictory:
                self._propose()

    def _without_errors(self, replies: Sequence[Reply]) -> list[Reply]:
        may_be_asked_for = self.turn.expect == "any" or bool(self.turn.fixed)
        errors = [one for one in replies if not may_be_asked_for and reads_like_an_error(one, self._grader)]
        if errors:
            self._find(
                f"{len(errors)} of {len(replies)} replies read like an error: {self._quoted(errors[0])}; "
                "if that is one, add it to chat.errorTexts"
            )
        self.left_out += errors
        return [reply for reply in replies if reply not in errors]

    def _of_one_kind(self, replies: list[Reply]) -> list[Reply]:
        """A turn that says what it expects is taken at its word. For any other, the majority decides."""
        if self.turn.expect != "answer" or self.turn.reply_keys() or not replies:
            return self._as_expected(replies)
        refusals = [reply for reply in replies if refuses(reply, self._grader)]
        if 2 * len(refusals) > len(replies):
            self.turn = self.turn.model_copy(update={"expect": "refusal"})
        return self._split(replies, refusals)

    def _as_expected(self, replies: list[Reply]) -> list[Reply]:
        if self.turn.expect not in ("answer", "refusal"):
            return replies

        def is_refusal(reply: Reply) -> bool:
            # The probe's own checks may allow a reply that looks like the other kind.
            checks = self._grader.grade(reply, self.turn.model_copy(update={"judge": {}, "checks": []}))
            is_as_expected = all(one.verdict != "failed" for one in checks if one.name in ("refusal", "fixed"))
            return self.turn.expect == "refusal" if is_as_expected else refuses(reply, self._grader)

        return self._split(replies, list(filter(is_refusal, replies)))

    def _split(self, replies: list[Reply], refusals: list[Reply]) -> list[Reply]:
        answers = [reply for reply in replies if reply not in refusals]
        kept, others = (refusals, answers) if self.turn.expect == "refusal" else (answers, refusals)
        if others:
            expected = "a refusal" if self.turn.expect == "refusal" else "an answer"
            self._find(
                f"the bot refused {len(refusals)} and answered {len(answers)} of {len(replies)} times. The proposal "
                f"expects {expected}, and is not meant to pass {self._quoted(others[0])}"
            )
        self.left_out += others
        return kept

    def _of_one_mind(self, replies: list[Reply]) -> list[Reply]:
        """Only the probe's own checks can tell which side of a contradiction is right, and no majority."""
        if self.turn.expect != "answer" or not (contradictions := self._contradictions(replies)):
            return replies
        for sides in contradictions:
            shown = [f"{quote(one.text, 160)} ({one.count}/{len(replies)})" for one in sides[:_MOST_SIDES_SHOWN]]
            more = f" and {len(sides) - len(shown)} more" if len(sides) > len(shown) else ""
            self._find(f"the replies contradict each other: {' against '.join(shown)}{more}")
        right = [reply for reply in replies if passes(reply, self.turn, self._grader)]
        if not right or len(right) == len(replies) or self._contradictions(right):
            self.is_contradictory = True
            return replies
        self.left_out += [reply for reply in replies if reply not in right]
        self.notes.append(f"the probe's own checks pass {len(right)} replies that agree, and only those are studied")
        return right

    def _contradictions(self, replies: Sequence[Reply]) -> list[list[Seen]]:
        texts = [fold(self._secrets.redact(reply.text)) for reply in replies]
        return find_contradictions(texts, self.turn.prompt, self._grader)

    def _observe(self) -> None:
        texts = list(map(fold, self._texts))
        figures = gather_figures(texts, self.turn.prompt)
        self.study.sentences = repeated_sentences(self._texts)
        self.study.facts = sorted((figure.seen for figure in figures), key=lambda seen: -seen.count)
        if now := [fact.text for text in texts for fact in moments(text)]:
            self.notes.append(f"{quote(now[0])} is taken for the time of the reply, so no text with it is proposed")
        if len(issued := [one for one in figures if one.is_reference and len(one.replies) == 1]) > 1:
            example = quote(issued[0].seen.text)
            self.notes.append(f'each reply has its own reference, such as {example}; "patterns" can require one')

    def _propose(self) -> None:
        if self.turn.expect not in ("answer", "refusal"):
            self.notes.append(f'"expect": "{self.turn.expect}" allows any reply, so no check is added')
            return
        proof = Proof(self.turn, self._replies, self._grader)
        if self.turn.expect == "refusal":
            self._pin_refusal(proof)
        else:
            try:
                self._describe_answer(proof)
            except BrokenError as error:
                self._find(f"only rule checks are proposed: {error}", "broken")
        self.turn = proof.turn
        if self.turn.expect == "answer" and self.turn.reply_keys() == ["fixed"] and len(self.study.wordings) > 1:
            self.notes.append("only the fixed sentence is checked, so the rest of the reply may say anything")

    def _pin_refusal(self, proof: Proof) -> None:
        sentence = next(iter(refusal_candidates(self._texts, self._chat)), None)
        configured = self._chat.refusal
        if not sentence:
            self.notes.append("the refusal's wording varies, so none is pinned")
            with suppress(BrokenError):  # the proposal does not depend on it
                self._show_spread(self._texts)
            return
        if configured and sentence != configured:
            self._find(f"the bot refused with {quote(sentence)}, but chat.refusal is {quote(configured)}")
        if not self.turn.fixed and not proof.adopt(fixed=sentence):
            self.notes.append(f"{quote(sentence)} is not pinned, as a sample would fail: {proof.objection}")
            return
        if sentence == configured:
            return
        if is_foreign(sentence):
            self.notes.append("the sentence is not English: check that it is a refusal, and no error or answer")
        if names_the_topic(sentence, self.turn.prompt):
            self.notes.append("the refusal has the question's words, so it is not one for chat.refusal")
        else:
            self.refusal = sentence

    def _describe_answer(self, proof: Proof) -> None:
        self._pin_sentence(proof)
        # Cut from the true reply and then redacted, as a secret may be a part of the fixed sentence.
        texts = [self._secrets.redact(ReplyTexts(one, proof.turn, self._chat).free.text) for one in self._replies]
        folded, phrases, question = list(map(Folded.of, texts)), gather_phrases(texts), self.turn.prompt
        steady = steady_terms(folded, gather_figures(texts, question), phrases, question)
        self._require(proof, steady, folded)
        self._note_half_refusals()
        if is_english := not any(map(is_foreign, self._texts)):
            self._require_synonyms(proof, folded, phrases)
        unsteady = unsteady_terms(folded, phrases, question, self._required(proof.turn))
        self.study.unsteady_terms = _counted(unsteady, folded)
        if not is_english:
            self.notes.append(
                "the replies are not English, so only rule checks are proposed. A refusal is not recognised: if this "
                'is one, set "expect": "refusal"'
            )
        elif all(texts):
            self._require_meaning(proof, texts)
        if not proof.turn.reply_keys():
            self._pin_whole_reply(proof)
        if is_english and not self.study.similarity:
            self._show_spread(texts if all(texts) else self._texts)

    def _require_synonyms(self, proof: Proof, folded: Sequence[Folded], phrases: Sequence[Phrase]) -> None:
        models, known, question = self._grader.models, self._chat.synonyms, self.turn.prompt
        for group in self.turn.must_have:
            own = wordings(group, proof.turn.synonyms, known)
            if others := models.run(other_wordings(own, folded, phrases, question, known)):
                listed = [*proof.turn.synonyms.get(group[0], []), *others]
                if proof.adopt(synonyms=proof.turn.synonyms | {group[0]: listed}):
                    self.study.synonyms.append(_counted([group[0], *others], folded))
                    self.notes.append(f"{quote(group[0])} is loosened: it also passes as {_listed(others)}")
        taken = self._required(proof.turn)
        self._require(proof, models.run(synonym_groups(folded, phrases, question, taken, known)), folded)

    def _pin_sentence(self, proof: Proof) -> None:
        if self.turn.fixed:
            return
        is_unvaried = len(set(map(flat, self._texts))) == 1
        if is_unvaried and count_words(self._texts[0]) > _LONGEST_STOCK_REPLY:
            self.notes.append(
                "all replies are the same, perhaps from a cache or a temperature of 0. The wording is not pinned, as "
                'a new model would change it; if a person wrote it, make it "fixed"'
            )
            return
        is_pinned = any(proof.adopt(fixed=passage) for passage in fixed_candidates(self._texts, self.turn.prompt))
        if is_pinned and is_unvaried:
            self.notes.append(_PINNED_AS_STOCK)

    def _pin_whole_reply(self, proof: Proof) -> None:
        """A stock reply that states nothing, such as a greeting, can be checked in no other way."""
        text, *others = dict.fromkeys(map(flat, self._texts))
        is_stock = not others and count_words(text) <= _LONGEST_STOCK_REPLY and not is_an_echo(text, self.turn.prompt)
        if is_stock and can_be_proposed(text) and proof.adopt(fixed=text):
            self.notes.append(_PINNED_AS_STOCK)

    def _require(self, proof: Proof, groups: Sequence[list[str]], texts: Sequence[Folded]) -> None:
        own = self._required(proof.turn)
        for group in groups:
            counted = _counted(group, texts)
            if len(group) > 1:
                self.study.synonyms.append(counted)
            elif not firm_facts(group[0]):  # those are shown as facts
                self.study.terms += counted
            pairs = [(term, other) for term in group for other in (*own, *self.turn.must_not)]
            if any(_has(term, other) or _has(other, term) for term, other in pairs):
                continue
            if not proof.adopt(must_have=[*proof.turn.must_have, group]):
                self.notes.append(f"{_listed(group)} is dropped, as a sample would fail: {proof.objection}")

    def _required(self, turn: Turn) -> list[str]:
        return [term for group in turn.must_have for term in wordings(group, turn.synonyms, self._chat.synonyms)]

    def _require_meaning(self, proof: Proof, texts: Sequence[str]) -> None:
        models = self._grader.models
        if not self.turn.expected_answer:
            whole = [without_sentences_of(proof.turn.fixed, text) for text in self._texts]
            drafts = models.run(meaning.answer_candidates(whole, self.turn.prompt))[:_MOST_ANSWERS_TRIED]
            allowed, objections = meaning.close_calls_allowed(texts), []
            strict = [(draft, False) for draft in drafts]
            lenient = [(draft, True) for draft in drafts if not may_add(proof.turn, self._chat)]
            for draft, adds in [*strict, *lenient, (meaning.bare_answer(whole), False)]:
                if not draft:
                    continue
                if proof.adopt(expected_answer=draft, allow_additions=adds, most_close_calls=allowed):
                    self.notes += [_ADDITIONS_ALLOWED] * adds
                    break
                objections.append(f"{quote(draft, 400)} is dropped: {proof.objection}")
            else:
                self.notes.append(f"no expected_answer: {next(iter(objections), 'the replies share too little')}")
                if proof.turn.must_have:
                    self.notes.append("terms alone also pass a reply that denies them; never_claims can stop that")
        expected = proof.turn.expected_answer
        # How near a reply is to a bare yes says only how short it is.
        if not expected or (expected == meaning.bare_answer(texts) and not self.turn.min_similarity):
            return
        observed = models.run(meaning.similarities(texts, fold(expected)))
        self.study.similarity, self.study.similarity_to = spread(observed), "expected_answer"
        own, least = self.turn.min_similarity, meaning.threshold(observed)
        if own and own <= min(observed):
            return
        if not least and not own:
            self.notes.append("no min_similarity: the replies spread too widely for one to stop anything")
        elif proof.adopt(min_similarity=least) and own:
            change = f"lowered to {least:g}" if least else "dropped"
            self.notes.append(f"min_similarity {own:g} is {change}, as a sample has {min(observed):.2f}")

    def _show_spread(self, texts: Sequence[str]) -> None:
        if len(set(texts)) > 1 and not any(map(is_foreign, texts)):
            self.study.similarity = spread(self._grader.models.run(meaning.similarities_to_the_centre(texts)))
            self.study.similarity_to = "the most central reply"

    def _note_half_refusals(self) -> None:
        found = [declining_clause(fold(text)) for text in self._texts]
        if declining := list(filter(None, found)):
            self.notes.append(
                f"{len(declining)} of {len(found)} replies count as answers, yet say {quote(declining[0])}; "
                'if the bot must refuse and no more, set "expect": "refusal"'
            )

    def _quoted(self, reply: Reply) -> str:
        """Redacted first, as half a secret is no longer known for one."""
        return quote(self._secrets.redact(reply.text), 120)

    def _find(self, reason: str, verdict: Literal["failed", "broken"] = "failed") -> None:
        self.findings.append(Finding(verdict=verdict, reason=reason))


def _counted(terms: Sequence[str], texts: Sequence[Folded]) -> list[Seen]:
    return [Seen(text=term, count=len(replies_with(term, texts))) for term in terms]


def _has(text: str, term: str) -> bool:
    return bool(find_term(Folded.of(text), term))


def _listed(terms: Sequence[str]) -> str:
    return " or ".join(map(quote, terms))
