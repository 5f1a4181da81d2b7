"""Has the suite's language model write further questions for a page, and keeps those that the page bears out."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from chatproof.errors import BrokenError
from chatproof.features.draft.data import Finding
from chatproof.features.draft.writer import prompts
from chatproof.features.draft.writer.page import PageText
from chatproof.features.draft.writer.vetting import RejectedError, Vetter
from chatproof.model.judging import JudgeSettings
from chatproof.text.language import is_foreign
from chatproof.validators.grader import Grader
from chatproof.validators.judge.client import JudgeClient
from chatproof.validators.judge.messages import A, AnswerError, Prompt, format_of

# With the follow-up and the unanswerable questions, a page takes at most nine requests.
_QUESTIONS_IN_A_REQUEST, _MOST_REWORDED, _MOST_PARTS = 5, 20, 3
_LONGEST_QUESTION = 200
_LOST_IN_A_ROW = 5


@dataclass(frozen=True)
class Rejection:
    """A question that the model wrote, and why it was not kept. `reason` goes on from "it"."""

    question: str
    reason: str


class Writer:
    """Writes for one page at a time. `texts` has the main text of every page, by its address.

    `warnings` names the pages for which the model was not asked, or gave an answer that could not be read.
    """

    def __init__(self, settings: JudgeSettings, grader: Grader, texts: Mapping[str, str]) -> None:
        self.rejections: list[Rejection] = []
        self.warnings: list[str] = []
        self._client, self._vetter, self._texts = JudgeClient(settings), Vetter(grader.models, texts), texts
        self._unanswerable: list[str] = []
        self._lost_in_a_row = 0

    @property
    def rejected(self) -> int:
        """How many of the model's questions were not kept, on all pages so far."""
        return len(self.rejections)

    def write(self, address: str, found: Sequence[Finding]) -> list[Finding]:
        """Returns `found` with phrasings added, and then new findings. Raises BrokenError if a model is of no use."""
        if is_foreign(self._texts[address]):
            self.warnings.append(f"{address}: the model was not asked, as only English questions can be checked")
            return list(found)
        page = PageText(address, self._texts[address])
        findings = self._reworded(page, found)
        parts = page.richest_parts(_MOST_PARTS, [one.passage for one in found])
        for part in parts:
            findings += self._on_facts(page, part, findings)
        findings += self._follow_up(page, findings)
        return findings + (self._without_an_answer(page, parts[0]) if parts else [])

    def _reworded(self, page: PageText, found: Sequence[Finding]) -> list[Finding]:
        findings = list(found)
        places = [at for at, one in enumerate(found) if len(one.question) <= _LONGEST_QUESTION][:_MOST_REWORDED]
        for start in range(0, len(places), _QUESTIONS_IN_A_REQUEST):
            batch = places[start : start + _QUESTIONS_IN_A_REQUEST]
            prompt = prompts.to_reword([found[at].question for at in batch])
            if answer := self._ask(page, prompt, prompts.rewordings(len(batch))):
                for at, text in zip(batch, answer.model_dump().values(), strict=True):
                    with self._vetting(text):
                        phrasing = self._vetter.phrasing(page, text, found[at], found)
                        findings[at] = replace(found[at], phrasings=(*found[at].phrasings, phrasing))
        return findings

    def _on_facts(self, page: PageText, part: str, earlier: Sequence[Finding]) -> list[Finding]:
        rest = page.unprobed(part, [one.passage for one in earlier])
        kept: list[Finding] = []
        if rest and (answer := self._ask(page, prompts.on_facts(rest), prompts.OnFacts)):
            for one in (answer.first, answer.second):
                with self._vetting(one.question):
                    kept.append(self._vetter.written(page, part, one, [*earlier, *kept]))
        return kept

    def _follow_up(self, page: PageText, findings: Sequence[Finding]) -> list[Finding]:
        # A question on one figure is the likeliest to have a neighbour, such as the next row of a table.
        for after in sorted(findings, key=lambda one: one.kind == "asked"):
            if len(after.question) <= _LONGEST_QUESTION and (part := page.part_with(after.passage)):
                if answer := self._ask(page, prompts.for_a_follow_up(part, after.question), prompts.FollowUp):
                    with self._vetting(answer.short):
                        return [self._vetter.follow_up(page, part, answer, after)]
                break
        return []

    def _without_an_answer(self, page: PageText, part: str) -> list[Finding]:
        kept = []
        if answer := self._ask(page, prompts.for_unanswerable(part), prompts.Unanswerable):
            for text in (answer.yes_or_no, answer.figure):
                with self._vetting(text):
                    kept.append(self._vetter.unanswerable(page, part, text, self._unanswerable))
                    self._unanswerable.append(kept[-1].question)
        return kept

    def _ask(self, page: PageText, prompt: Prompt, kind: type[A]) -> A | None:
        """Returns the model's answer, or None if this one is of no use."""
        try:
            answer = self._client.ask(prompt, format_of(kind))
        except AnswerError as error:
            self._lost_in_a_row += 1
            if self._lost_in_a_row >= _LOST_IN_A_ROW:
                raise BrokenError(f"{_LOST_IN_A_ROW} answers in a row were of no use; the last: {error}") from None
            self.warnings.append(f"{page.address}: one of the model's answers was left out: {error}")
            return None
        self._lost_in_a_row = 0
        return answer

    @contextmanager
    def _vetting(self, question: str) -> Iterator[None]:
        try:
            yield
        except RejectedError as error:
            self.rejections.append(Rejection(question, str(error)))
