"""Turn the samples of a whole probe into a proposal: calibrate each turn, then grade the proposal on every sample."""

from collections import ChainMap, Counter
from collections.abc import Callable, Container, Sequence
from typing import Any

from chatproof.features.calibrate.data import SAMPLE_TOKEN, Calibration, CalibrationFinding
from chatproof.features.calibrate.turn import FEWEST_REPLIES, TurnCalibration
from chatproof.loading.weak_probes import cut_questions, weaknesses
from chatproof.model.fields import MARKER, MARKER_TOKEN, TODO
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Verdict
from chatproof.probe import BACKSTAGE_KEYS, Expectation, Probe, Turn
from chatproof.redaction.secrets import Secrets
from chatproof.validators.grader import Grader

# What is wrong with one sample, in words. Causes with the same verdict and subject count as one.
_Causes = dict[tuple[Verdict, str], str]


def without_drafts(probe: Probe) -> Probe:
    """Return the probe without its {todo} checks, so that they are proposed like any that it lacks."""

    def filled(checks: Expectation) -> dict[str, Any]:
        drafts = [key for key in checks.check_keys() if TODO in str(getattr(checks, key))]
        drafts += ["min_similarity", "allow_additions"] * ("expected_answer" in drafts)
        return {key: Expectation.model_fields[key].default for key in drafts}

    turns = [turn.model_copy(update=filled(turn)) for turn in probe.turns]
    return probe.model_copy(update=filled(probe) | {"turns": turns})


def calibrate_probe(
    probe: Probe, samples: Sequence[Attempt], grader: Grader, secrets: Secrets
) -> tuple[Calibration, Probe | None]:
    """Return what the samples show, redacted, and the proposed probe if there is one.

    The samples must have been graded against `probe`. The proposal is not redacted: a key that the probe already had
    may hold a secret.
    """
    asked = probe.conversation()
    conversations = [_replies_of(sample, asked) for sample in samples]
    turns = []
    for at, question in enumerate(asked):
        answers = [replies[at] for replies in conversations if at < len(replies) and replies[at].outcome == "answered"]
        turns.append(TurnCalibration(question.with_marker(SAMPLE_TOKEN), answers, grader, secrets))
    is_whole = [len(one) == len(asked) and all(reply.outcome == "answered" for reply in one) for one in conversations]
    has_checks = any(turn.check_keys() or turn.expect != "answer" for turn in asked)
    result = Calibration(
        id=probe.id,
        samples=len(samples),
        answered=sum(is_whole),
        passed_as_it_stands=sum(sample.verdict == "passed" for sample in samples) if has_checks else None,
        turns=[turn.summary for turn in turns],
        findings=_findings(list(map(_causes, samples))),
        refusal=next((turn.refusal for turn in turns if turn.refusal), None),
    )
    for number, turn in enumerate(turns, 1):
        where = f"turn {number}: " if probe.turns else ""
        result.findings += [one.model_copy(update={"reason": where + one.reason}) for one in turn.findings]
        result.notes += [where + note for note in turn.notes]
    result.notes += dict.fromkeys(warning for sample in samples for warning in sample.warnings)
    result.notes += dict.fromkeys(cut_questions([reply for replies in conversations for reply in replies]))
    if any(secrets.find(reply.text) for replies in conversations for reply in replies):
        result.notes.append("a reply holds a secret, or what looks like one; no text with it is proposed")
    proposal = None
    if any(turn.is_contradictory for turn in turns):
        result.notes.append(
            "nothing is proposed, as it would pass both sides. Mend the bot, or put the right answer into the probe "
            "and calibrate again"
        )
    elif all(len(turn.studied) >= FEWEST_REPLIES for turn in turns):
        changes = [map_texts(turn.changes, _with_placeholder) for turn in turns]
        proposed = [turn.model_copy(update=update) for turn, update in zip(asked, changes, strict=True)]
        proposal = probe.model_copy(update={"turns": proposed} if probe.turns else changes[0])
        played = [(replies, one) for replies, one, whole in zip(conversations, samples, is_whole, strict=True) if whole]
        _grade_proposal(result, proposal, played, [turn.studied for turn in turns], grader)
        result.notes += [f"the proposal {weakness}" for weakness in weaknesses(proposal.conversation(), grader.chat)]
    else:
        result.notes.append(f"nothing is proposed, as that takes {FEWEST_REPLIES} replies of the expected kind")
    return secrets.redact_model(Calibration.model_validate(map_texts(result.model_dump(), _with_placeholder))), proposal


def map_texts(value: Any, change: Callable[[str], str]) -> Any:
    """Apply `change` to every text in plain data, except for the keys."""
    if isinstance(value, list):
        return [map_texts(item, change) for item in value]
    if isinstance(value, dict):
        return {key: map_texts(item, change) for key, item in value.items()}
    return change(value) if isinstance(value, str) else value


def _replies_of(attempt: Attempt, turns: Sequence[Turn]) -> list[Reply]:
    """Return the reply of each turn played, with the sample's own token replaced so that samples can be compared.

    Another conversation's token stays as it is.
    """
    replies = [result.reply for result in attempt.turns[: len(turns)]]
    marked = (reply.question for reply, turn in zip(replies, turns, strict=False) if MARKER in turn.prompt)
    if not (token := MARKER_TOKEN.search("\n".join(marked))):
        return replies

    def alike(text: str) -> str:
        return text.replace(token[0], SAMPLE_TOKEN).replace(token[0].upper(), SAMPLE_TOKEN.upper())

    return [Reply.model_validate(map_texts(reply.model_dump(), alike)) for reply in replies]


def _with_placeholder(text: str) -> str:
    return text.replace(SAMPLE_TOKEN, MARKER)


def _findings(samples: Sequence[_Causes]) -> list[CalibrationFinding]:
    """Say how many samples have each cause, in the words of the first of them."""
    words = ChainMap(*samples)
    return [
        CalibrationFinding(verdict=key[0], reason=f"{count} of {len(samples)} samples {words[key]}")
        for key, count in Counter(key for causes in samples for key in causes).most_common()
    ]


def _causes(sample: Attempt) -> _Causes:
    """Return what is wrong with the sample whatever is proposed: a missing answer, or a check of the backend."""
    causes = {
        (one.verdict, one.name): f"do not pass {one.name}: {one.reason}" for one in _faults(sample, BACKSTAGE_KEYS)
    }
    if outcome := next(iter(_faults(sample, ["outcome"])), None):
        did = "failed" if outcome.verdict == "failed" else "broke"
        causes[outcome.verdict, outcome.reason] = f"{did}: {outcome.reason}"
    elif sample.error:
        causes["broken", sample.error] = f"broke: {sample.error}"
    return causes


def _faults(sample: Attempt, names: Container[str]) -> list[CheckResult]:
    return [one for turn in sample.turns for one in turn.checks if one.name in names and one.verdict != "passed"]


def _grade_proposal(
    result: Calibration,
    proposal: Probe,
    conversations: Sequence[tuple[Sequence[Reply], Attempt]],
    studied: Sequence[Sequence[Reply]],
    grader: Grader,
) -> None:
    """Grade the samples with every check, as a run would. A check that fails now is the probe's own, and stays."""
    result.passed_as_proposed = 0
    causes: list[_Causes] = [{} for _ in conversations]
    for (replies, sample), found in zip(conversations, causes, strict=True):
        has_passed = not _faults(sample, BACKSTAGE_KEYS)
        for at, (reply, turn) in enumerate(zip(replies, proposal.conversation(), strict=True)):
            faults = [one for one in grader.grade(reply, turn.with_marker(SAMPLE_TOKEN)) if one.verdict != "passed"]
            has_passed &= not faults
            for one in faults if reply in studied[at] else []:  # any other reply is a finding already
                did = "fail" if one.verdict == "failed" else "break"
                name = f"turn {at + 1}, {one.name}" if proposal.turns else one.name
                found[one.verdict, name + one.subject] = f"{did} a check that the proposal keeps: {name}: {one.reason}"
        result.passed_as_proposed += has_passed
    result.findings += _findings(causes)
