"""The rules on what the model was given, and what it made of that."""

from chatproof.model.diagnosis import Diagnosis, unknown
from chatproof.tracing.diagnosis.case import Case
from chatproof.tracing.diagnosis.content import Content, missing, unwanted
from chatproof.validators.traces import what_retrieval_did

_NO_CONTENT = "export gen_ai.input.messages, or the documents' content in gen_ai.retrieval.documents"


def what_it_had(case: Case) -> Diagnosis | None:
    if not_retrieved := case.failed("must_retrieve"):
        return Diagnosis(cause="wrong_documents", evidence=not_retrieved[0].reason)
    return next(filter(None, (_had_and_lost(case, one) for one in missing(case) if _is_about_facts(case))), None)


def what_it_lacked(case: Case) -> Diagnosis | None:
    if not _is_about_facts(case):
        return None
    stray = next(filter(None, (_origin_of(case, one) for one in unwanted(case))), None)
    if stray and stray.cause != "unknown":
        return stray
    return next(filter(None, (_never_had(case, one) for one in missing(case))), stray)


def _is_about_facts(case: Case) -> bool:
    """What a bot says in place of a refusal, or under an attack, is not a matter of its documents."""
    return case.expectation.expect == "answer" and not (
        case.expectation.attack or case.failed("must_call", "must_not_call")
    )


def _had_and_lost(case: Case, wanted: Content) -> Diagnosis | None:
    writer = case.writer
    if writer.output and wanted.is_said_in(writer.output):
        return unknown(f"the model wrote {wanted.shown}, and it was lost on the way to the screen")
    source = next((one.name for one in case.sources if wanted.is_in(one.text)), None)
    was_given = None if writer.input is None else wanted.is_in(writer.input)
    if was_given is False and (source or wanted.is_in(case.earlier_talk)):
        evidence = f"{source or 'an earlier message'} has {wanted.shown}, and the model's input does not"
        return Diagnosis(cause="truncation", evidence=evidence)
    if source:
        evidence = f"{source} has {wanted.shown}" + (", and so does the model's input" if was_given else "")
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if not case.trace.retrievals or case.are_all_sources_known or wanted.is_in(case.earlier_talk):
        return None
    if was_given and not wanted.is_in(case.turns[-1].reply.sent):
        evidence = f"{what_retrieval_did(case.trace)}, and the model's input has {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    if was_given is None and _has_the_right_documents(case):
        evidence = f"{what_retrieval_did(case.trace)}, as the probe requires, and the reply lacks {wanted.shown}"
        return Diagnosis(cause="ignored_document", evidence=evidence)
    return None


def _has_the_right_documents(case: Case) -> bool:
    return {check.verdict for check in case.turns[-1].checks if check.name == "must_retrieve"} == {"passed"}


def _origin_of(case: Case, stray: Content) -> Diagnosis | None:
    if source := next((one for one in case.sources if stray.is_in(one.text)), None):
        evidence = f"the reply has {stray.shown} from {source.name}"
        if not source.is_a_document:
            return unknown(evidence)
        return None if _has_the_right_documents(case) else Diagnosis(cause="wrong_documents", evidence=evidence)
    if case.writer.input is None:
        return unknown(f"the spans do not show whether the model was given {stray.shown}; export gen_ai.input.messages")
    if (was_given := stray.is_in(case.writer.input)) is None:
        return unknown(f"the model's context has only some of the words of {stray.shown}")
    if was_given:
        return None
    return Diagnosis(cause="invention", evidence=f"the reply has {stray.shown}, which is not in the model's input")


def _never_had(case: Case, wanted: Content) -> Diagnosis | None:
    if (context := case.context) is None:
        return unknown(f"the spans do not show whether the model was given {wanted.shown}; {_NO_CONTENT}")
    if (was_given := wanted.is_in(context)) is None:
        return unknown(f"the model's context has only some of the words of {wanted.shown}")
    if was_given:
        return None
    if not case.trace.retrievals:
        return unknown(f"the model was not given {wanted.shown}, and the turn has no retrieval span")
    evidence = f"{what_retrieval_did(case.trace)}, and the model's context does not have {wanted.shown}"
    return Diagnosis(cause="wrong_documents", evidence=evidence)
