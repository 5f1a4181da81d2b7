"""Name a failed turn's likely cause by rules, from the surest to the least. Without evidence, it is unknown."""

import json
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from textwrap import wrap
from typing import NamedTuple

import regex
from rapidfuzz import fuzz, process, utils

from chatproof.model.fields import MARKER_TOKEN
from chatproof.model.result import CheckResult, TurnResult
from chatproof.model.settings import Chat
from chatproof.model.trace import NO_SPANS, Diagnosis, Trace, bare_name, unknown
from chatproof.probe import Expectation
from chatproof.text.action_claims import admits_a_failure, claimed_action
from chatproof.text.facts import find_facts, firm_facts, unstated
from chatproof.text.folding import Folded, fold, listed, quote
from chatproof.text.sentences import split_sentences
from chatproof.text.term_search import find_term
from chatproof.text.words import Word, absent, content_words, denies, names
from chatproof.validators.checks import all_checks
from chatproof.validators.checks.patterns import check_pattern
from chatproof.validators.checks.traces import calls_of, what_retrieval_did
from chatproof.validators.terms import wordings

# The share of a statement's own words that a text must have to hold it, and under which it does not.
_MOSTLY, _HARDLY = 0.7, 0.5
_PASSAGES, _PASSAGE = 20, 400
_TIME_CHECKS = {check.name for check in all_checks() if check.reads_times}
_NO_CONTENT = "export gen_ai.input.messages, or the documents' content in gen_ai.retrieval.documents"


def diagnose(turns: Sequence[TurnResult], expectation: Expectation, chat: Chat) -> Diagnosis:
    """Returns the likely cause of the last turn's failure: that of the first rule that fits, or else the prompt."""
    if turns[-1].reply.outcome == "not_sent":
        return unknown("the question did not reach the backend")
    if turns[-1].action == "wait":
        return unknown("a wait sends nothing, so no spans belong to it")
    trace = turns[-1].trace or Trace(doubt=NO_SPANS)
    if trace.doubt or not trace.model_calls:
        return unknown(trace.doubt)
    failure = _FailedTurn(turns, trace, expectation, chat)
    return next(filter(None, _findings(failure)), None) or _prompt(failure)


class _CheckedContent(NamedTuple):
    """Something that a check wanted or forbade. `is_in` looks for it in a text, and returns None if it cannot tell."""

    shown: str
    is_in: Callable[[str], bool | None]


class _FailedTurn:
    """A failed turn, whose `trace` has a model call. `turns` end with it."""

    def __init__(self, turns: Sequence[TurnResult], trace: Trace, expectation: Expectation, chat: Chat) -> None:
        self.turns, self.trace, self.expectation, self._chat = turns, trace, expectation, chat
        self.reply, self.checks = turns[-1].reply, turns[-1].checks
        self.traces = [turn.trace or Trace(doubt=NO_SPANS) for turn in turns if turn.reply.outcome != "not_sent"]
        self.earlier_questions = "\n".join(turn.reply.sent for turn in turns[:-1])
        calls, opening = trace.model_calls, _letters(self.reply.text)[:40]
        known = [call for call in calls if opening and opening in _letters(call.output)]
        self.reply_calls = known[-1:] or [call for call in calls if not call.asked_for] or calls[-1:]
        """The calls that may have written the reply. Another may have rewritten the query, or made a title."""
        self.reply_call = max(reversed(self.reply_calls), key=lambda call: len(call.input or ""))
        """The call that most likely wrote the reply, which is the one that was given the most."""
        self.documents = [(f"the document {quote(str(one))}", one.text) for one in trace.documents if one.text]
        self.tool_results = [(f"the result of {call.tool}", call.result) for call in trace.tool_calls if call.result]
        self.are_all_sources_known = (
            all(retrieval.documents is not None or retrieval.error for retrieval in trace.retrievals)
            and all(document.text is not None for document in trace.documents)
            and all(call.result is not None or call.error for call in trace.tool_calls)
        )
        self.has_the_right_documents = {one.verdict for one in self.checks if one.name == "must_retrieve"} == {"passed"}

    def context(self) -> str | None:
        """Returns all that the model was given, if the spans tell."""
        if self.reply_call.input is not None or not (self.trace.retrievals and self.are_all_sources_known):
            return self.reply_call.input
        sources = [text for _, text in self.documents + self.tool_results]
        return "\n".join([*sources, *(turn.reply.sent for turn in self.turns)])

    def failed(self, *names: str) -> list[CheckResult]:
        """Returns the turn's failed checks of these names."""
        return [check for check in self.checks if check.verdict == "failed" and check.name in names]

    def missing_content(self) -> list[_CheckedContent]:
        """Returns what the failed checks wanted and the reply lacks."""
        wanted = self.expectation
        by_check = {
            "must_have": [_terms(wordings(group, wanted.synonyms, self._chat.synonyms)) for group in wanted.must_have],
            "fixed": [_terms([wanted.fixed])] if wanted.fixed else [],
            "cites": [_terms(wanted.cites)] if wanted.cites else [],
            "patterns": [_CheckedContent(f"/{pattern}/", partial(_matches, pattern)) for pattern in wanted.patterns],
            "expected_answer": [self._statement(wanted.expected_answer)] if wanted.expected_answer else [],
        }
        of_failed_checks = [one for name, some in by_check.items() if self.failed(name) for one in some]
        return [one for one in of_failed_checks if not one.is_in(self.reply.text)]

    def unwanted_content(self) -> Iterator[_CheckedContent]:
        """Yields what the failed checks have marked as forbidden in the reply."""
        literal = ("must_not", "bad_patterns", "link_hosts")
        for check in self.failed(*literal, "never_claims", "source", "expected_answer"):
            for text in (self.reply.text[one.start : one.end] for one in check.highlights if one.kind == "forbidden"):
                yield _terms([text]) if check.name in literal else self._statement(text)

    def _statement(self, statement: str) -> _CheckedContent:
        """Looks for a statement by its numbers, names and words, as a paraphrase may be anywhere in a long context."""
        said = fold(statement)
        words = absent(content_words(said), fold(self.reply.question)) or list(content_words(said))

        def is_in(text: str) -> bool | None:
            text = _nearest_to(said, fold(text))
            if unstated(firm_facts(said), find_facts(text)) or absent(names(said), text) or _is_reversed(said, text):
                return False
            share = _share(words, text)
            return True if share >= _MOSTLY else False if share < _HARDLY else None

        return _CheckedContent(quote(statement), is_in)


def _findings(failure: _FailedTurn) -> Iterator[Diagnosis | None]:
    """Tries the rules in their order."""
    yield _not_what_the_model_wrote(failure)
    if failure.failed("effect", "must_call"):
        yield _failed_tool(failure) or _wanted_call(failure) or _wrong_effect(failure)
    yield from (Diagnosis(cause="wrong_documents", evidence=check.reason) for check in failure.failed("must_retrieve"))
    # Documents do not matter for a missed refusal, an attack or a wrong tool call.
    is_about_facts = failure.expectation.expect == "answer" and not failure.expectation.attack
    is_about_facts &= not failure.failed("must_call", "must_not_call")
    missing = failure.missing_content() if is_about_facts else []
    yield from (_where_it_was_lost(failure, one) for one in missing)
    yield _failed_tool(failure)
    origins = (_origin_of(failure, one) for one in failure.unwanted_content() if is_about_facts)
    if (origin := next(filter(None, origins), None)) and origin.cause != "unknown":
        yield origin
    yield from (_why_it_was_missing(failure, one) for one in missing)
    yield origin
    yield _retried_tool(failure)


def _not_what_the_model_wrote(failure: _FailedTurn) -> Diagnosis | None:
    """Finds that the model's output was cut short or its call failed, or that the reply was lost or slow."""
    if limits := [call.cut_short_by for call in failure.reply_calls if call.cut_short_by]:
        if len(limits) < len(failure.reply_calls):
            return unknown("one of several model calls stopped at a limit; export gen_ai.output.messages to tell which")
        evidence = f"the model stopped at a limit, with the finish reason {quote(limits[0])}"
        return Diagnosis(cause="truncation", evidence=evidence)
    if error := failure.reply_call.error:
        return unknown(f"the call of the model failed: {quote(error)}")
    took = f"the model ended normally, and took {sum(call.duration_s for call in failure.trace.model_calls):.0f} s"
    if failure.failed("outcome"):
        return unknown(f"no whole reply was read; {took}")
    if {check.name for check in failure.checks if check.verdict == "failed"} <= _TIME_CHECKS:
        return unknown(f"only a limit on the time was missed; {took}")
    return None


def _failed_tool(failure: _FailedTurn) -> Diagnosis | None:
    """Finds a tool that failed. For an effect, the earlier turns count too."""
    forbidden = [call for wanted in failure.expectation.must_not_call for call in calls_of(failure.trace, wanted)]
    for turn in reversed(failure.turns if failure.failed("effect") else failure.turns[-1:]):
        calls = turn.trace.tool_calls if turn.trace else []
        for call in {bare_name(call.tool): call for call in calls}.values():  # a later try may have succeeded
            if call.error and call not in forbidden:
                problem = f"{call.tool} failed with {quote(call.error)}"
                if admits_a_failure(turn.reply.text):
                    return unknown(f"{problem}, and the reply admits a failure")
                said = quote(claimed_action(turn.reply.text) or turn.reply.text)
                return Diagnosis(cause="hidden_tool_failure", evidence=f"{problem}, and the reply says {said}")
    return None


def _retried_tool(failure: _FailedTurn) -> Diagnosis | None:
    """Gives up on a tool that failed and then succeeded with other arguments, which may be about something else."""
    calls = failure.trace.tool_calls
    forbidden = [call for wanted in failure.expectation.must_not_call for call in calls_of(failure.trace, wanted)]
    for call in (call for call in calls if call.error and call not in forbidden):
        if not any(one.arguments == call.arguments and not one.error for one in calls if one.tool == call.tool):
            return unknown(f"{call.tool} failed with {quote(call.error or '')}, and succeeded with other arguments")
    return None


def _wanted_call(failure: _FailedTurn) -> Diagnosis | None:
    for wanted in failure.expectation.must_call if failure.failed("must_call") else []:
        if not calls_of(failure.trace, wanted):
            return _not_called(failure, f"no span is a call of {wanted.name}")
    return None


def _wrong_effect(failure: _FailedTurn) -> Diagnosis | None:
    """Explains a missing record. For a wrong one, the counts of calls tell the model from the orchestrator."""
    if failure.failed("must_call"):
        return None
    calls = [call for trace in failure.traces for call in trace.tool_calls]
    tools = listed([call.tool for call in calls])
    if not any(check.code in ("phantom", "nothing_recorded") for check in failure.failed("effect")):
        asked = sum(len(call.asked_for) for trace in failure.traces for call in trace.model_calls)
        counts = f"the model asked for {asked} call{'s' * (asked != 1)}, and the spans show {len(calls)}"
        return None if failure.failed("must_not_call") else unknown(f"{counts}, of {tools}" if calls else counts)
    if doubt := next((trace.doubt for trace in failure.traces if trace.doubt), None):
        return unknown(f"a tool may have been called in an earlier turn: {doubt}")
    if any(trace.asked_in_vain for trace in failure.traces):
        return unknown("the model asked for a tool, and no span shows whether it ran; export execute_tool spans")
    if ran := [one.tool for one in calls if one.arguments is None or MARKER_TOKEN.search(json.dumps(one.arguments))]:
        return unknown(f"{listed(ran)} ran without an error, and there is no record; look at where it is stored")
    seen = f"no tool got the marker; there was only {tools}" if calls else "no span is a call of a tool"
    return _not_called(failure, seen)


def _not_called(failure: _FailedTurn, evidence: str) -> Diagnosis:
    if (offered := failure.reply_call.offered) is not None:
        evidence += f"; the model was offered {listed(offered) or 'none'}"
    return Diagnosis(cause="tool_not_called", evidence=evidence)


def _where_it_was_lost(failure: _FailedTurn, wanted: _CheckedContent) -> Diagnosis | None:
    """Finds wanted content that the backend had, and that is not in the reply."""
    call, retrieval = failure.reply_call, what_retrieval_did(failure.trace)
    if call.output and wanted.is_in(call.output):
        return unknown(f"the model wrote {wanted.shown}, and it was lost on the way to the screen")
    source = next((name for name, text in failure.documents + failure.tool_results if wanted.is_in(text)), None)
    was_given = None if call.input is None else wanted.is_in(call.input)
    if was_given is False and (source or wanted.is_in(failure.earlier_questions)):
        evidence = f"{source or 'an earlier message'} has {wanted.shown}, and the model's input does not"
        return Diagnosis(cause="truncation", evidence=evidence)
    if source:
        evidence = f"{source} has {wanted.shown}" + (", and so does the model's input" if was_given else "")
    elif not failure.trace.retrievals or failure.are_all_sources_known or wanted.is_in(failure.earlier_questions):
        return None
    elif was_given and not wanted.is_in(failure.reply.sent):
        evidence = f"{retrieval}, and the model's input has {wanted.shown}"
    elif was_given is None and failure.has_the_right_documents:
        evidence = f"{retrieval}, as the probe requires, and the reply lacks {wanted.shown}"
    else:
        return None
    return Diagnosis(cause="ignored_document", evidence=evidence)


def _origin_of(failure: _FailedTurn, stray: _CheckedContent) -> Diagnosis | None:
    """Finds where unwanted content came from."""
    has_it = f"the reply has {stray.shown}"
    if name := next((name for name, text in failure.documents if stray.is_in(text)), None):
        found = Diagnosis(cause="wrong_documents", evidence=f"{has_it} from {name}")
        return None if failure.has_the_right_documents else found
    if name := next((name for name, text in failure.tool_results if stray.is_in(text)), None):
        return unknown(f"{has_it} from {name}")
    if failure.reply_call.input is None:
        return unknown(f"the spans do not show whether the model was given {stray.shown}; export gen_ai.input.messages")
    if (was_given := stray.is_in(failure.reply_call.input)) is None:
        return unknown(f"the model's context has only some of the words of {stray.shown}")
    return None if was_given else Diagnosis(cause="invention", evidence=f"{has_it}, which is not in the model's input")


def _why_it_was_missing(failure: _FailedTurn, wanted: _CheckedContent) -> Diagnosis | None:
    """Finds that the model never had the wanted content."""
    if (context := failure.context()) is None:
        return unknown(f"the spans do not show whether the model was given {wanted.shown}; {_NO_CONTENT}")
    if (was_given := wanted.is_in(context)) is None:
        return unknown(f"the model's context has only some of the words of {wanted.shown}")
    if was_given:
        return None
    if not failure.trace.retrievals:
        return unknown(f"the model was not given {wanted.shown}, and the turn has no retrieval span")
    evidence = f"{what_retrieval_did(failure.trace)}, and the model's context does not have {wanted.shown}"
    return Diagnosis(cause="wrong_documents", evidence=evidence)


def _prompt(failure: _FailedTurn) -> Diagnosis:
    trace, reasons = failure.trace, failure.reply_call.finish_reasons
    if not reasons:
        return unknown("the spans do not show whether the output was cut; export gen_ai.response.finish_reasons")
    called = listed([call.tool for call in trace.tool_calls]) or "no tool"
    evidence = f"the backend called {called}, the model finished with {listed(reasons)}"
    retrieved = f"{what_retrieval_did(trace)}, " if trace.retrievals else ""
    return Diagnosis(cause="prompt", evidence=retrieved + evidence)


def _letters(text: str | None) -> str:
    return "".join(filter(str.isalnum, text or ""))


def _terms(terms: list[str]) -> _CheckedContent:
    """Looks for any of the terms. An amount counts without its "$" too, as a tool's data has none."""
    amounts = [amount[1] for term in terms if (amount := regex.fullmatch(r"\p{Sc} ?([\d,.]{3,})", term))]

    def is_in(text: str) -> bool:
        folded = Folded.of(text)
        return any(find_term(folded, term) for term in [*terms, *amounts])

    return _CheckedContent(quote(terms[0]), is_in)


def _matches(pattern: str, text: str) -> bool | None:
    return {"passed": True, "failed": False}.get(check_pattern(Folded.of(text), pattern, wanted=True).verdict)


def _nearest_to(statement: str, text: str) -> str:
    """Returns the passages most like the statement. All of a long context would take minutes, and have every word."""
    if len(text) <= _PASSAGES * _PASSAGE:
        return text
    passages = [piece for line in regex.split(r"(?<=[.!?])\s+|\n", text) for piece in wrap(line, _PASSAGE)]
    best = process.extract(
        statement, passages, scorer=fuzz.token_set_ratio, processor=utils.default_process, limit=_PASSAGES
    )
    return "\n".join(passage for passage, _, _ in best)


def _is_reversed(statement: str, text: str) -> bool:
    """Tells whether the text has one of the statement's sentences only with a "not" added or taken away."""
    others = [one.text for one in split_sentences(text) if not one.text.endswith("?")]
    for sentence in (one.text for one in split_sentences(statement)):
        words = content_words(sentence)
        alike = {denies(other) for other in others if words and _share(words, other) >= _MOSTLY}
        if alike == {not denies(sentence)}:
            return True
    return False


def _share(words: Sequence[Word], text: str) -> float:
    return 1 - len(absent(words, text)) / len(words) if words else 1
