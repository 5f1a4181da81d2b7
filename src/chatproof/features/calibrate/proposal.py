"""Turn the samples of a whole probe into a proposal: calibrate each turn, then grade the proposal on every sample."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from typing import Any

from chatproof.features.calibrate.data import SAMPLE_TOKEN, Calibration, CalibrationFinding
from chatproof.features.calibrate.turn import FEWEST_REPLIES, TurnCalibration
from chatproof.loading.weak_probes import cut_questions, weaknesses
from chatproof.model.fields import MARKER, TODO
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.probe import BACKSTAGE_KEYS, Expectation, Probe, Turn
from chatproof.redaction.secrets import Secrets
from chatproof.runner.conventions import ended_turns, marker_in
from chatproof.runner.voting import PROHIBITIONS
from chatproof.validators.grader import Grader

_PROPOSED_KEYS = ("expect", "fixed", "must_have", "synonyms", "expected_answer", "min_similarity", "allow_additions")
_MOST_REASONS = 3
_VISIT = "knows"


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
    samples = [_with_the_sample_token(sample, asked) for sample in samples]
    conversations = [_last_replies(sample, asked) for sample in samples]
    # Without `knows`, whose check would need the whole visit, and has had it.
    alone = [turn.with_marker(SAMPLE_TOKEN).model_copy(update={"knows": {}}) for turn in asked]
    turns = [TurnCalibration(turn, _answers(conversations, at), grader, secrets) for at, turn in enumerate(alone)]
    is_whole = [len(one) == len(asked) and all(reply.outcome == "answered" for reply in one) for one in conversations]
    has_checks = any(turn.check_keys() or turn.expect != "answer" for turn in asked)
    result = Calibration(
        id=probe.id,
        samples=len(samples),
        answered=sum(is_whole),
        passed_as_it_stands=sum(sample.verdict == "passed" for sample in samples) if has_checks else None,
        turns=[turn.summary for turn in turns],
        findings=[*_unanswered_findings(samples), *_lasting_findings(samples)],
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
    if any(turn.screening.is_contradictory for turn in turns):
        result.notes.append(
            "nothing is proposed, as it would pass both sides. Mend the bot, or put the right answer into the probe "
            "and calibrate again"
        )
    elif all(turn.summary.studied >= FEWEST_REPLIES for turn in turns):
        proposal = _proposal(probe, [turn.turn for turn in turns])
        played = [(replies, one) for replies, one, whole in zip(conversations, samples, is_whole, strict=True) if whole]
        _grade_proposal(result, proposal, played, turns, grader)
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


def _with_the_sample_token(attempt: Attempt, turns: Sequence[Turn]) -> Attempt:
    """Replace the sample's own token, so that samples can be compared. Another conversation's stays as it is."""
    if not (token := marker_in(attempt, turns)):
        return attempt

    def alike(text: str) -> str:
        return text.replace(token, SAMPLE_TOKEN).replace(token.upper(), SAMPLE_TOKEN.upper())

    return Attempt.model_validate(map_texts(attempt.model_dump(), alike))


def _last_replies(attempt: Attempt, turns: Sequence[Turn]) -> list[Reply]:
    """Return the reply that ended each turn, up to a visit in which the bot never stopped asking."""
    lasts = (group[-1] for _, group in ended_turns(attempt, turns))
    return [last.reply for last in takewhile(lambda last: not _faults(last, [_VISIT]), lasts)]


def _with_placeholder(text: str) -> str:
    return text.replace(SAMPLE_TOKEN, MARKER)


def _answers(conversations: Sequence[Sequence[Reply]], at: int) -> list[Reply]:
    return [replies[at] for replies in conversations if at < len(replies) and replies[at].outcome == "answered"]


def _unanswered_findings(samples: Sequence[Attempt]) -> Iterator[CalibrationFinding]:
    causes: Counter[tuple[str, str]] = Counter()
    for sample in samples:
        outcomes = [one for turn in sample.turns for one in turn.checks if one.name == "outcome"]
        if fault := next((check for check in outcomes if check.verdict != "passed"), None):
            causes[fault.verdict, fault.reason] += 1
        elif sample.error:
            causes["broken", sample.error] += 1
    for (verdict, reason), count in causes.most_common():
        did = "failed" if verdict == "failed" else "broke"
        yield CalibrationFinding(verdict=verdict, reason=f"{count} of {len(samples)} samples {did}: {reason}")


def _lasting_findings(samples: Sequence[Attempt]) -> Iterator[CalibrationFinding]:
    faults: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sample in samples:
        for key, reason in {(one.verdict, one.name): one.reason for one in _lasting_faults(sample)}.items():
            faults[key].append(reason)
    for (verdict, name), reasons in faults.items():
        told = f"{len(reasons)} of {len(samples)} samples do not pass {name}: {reasons[0]}"
        yield CalibrationFinding(verdict=verdict, reason=told)


def _lasting_faults(sample: Attempt) -> Iterator[CheckResult]:
    """Yield the faults that no proposal changes: of calls, retrieval and effects, and of a visit before its end."""
    for *earlier, last in sample.by_probe_turn:
        yield from (check for turn in earlier for check in _faults(turn, PROHIBITIONS))
        yield from _faults(last, [*BACKSTAGE_KEYS, _VISIT])


def _faults(turn: TurnResult, names: Sequence[str]) -> list[CheckResult]:
    return [check for check in turn.checks if check.name in names and check.verdict != "passed"]


def _proposal(probe: Probe, calibrated: Sequence[Turn]) -> Probe:
    """Return the probe with the keys that calibrating has changed."""

    def changes(asked: Turn, turn: Turn) -> dict[str, Any]:
        keys = [key for key in _PROPOSED_KEYS if getattr(turn, key) != getattr(asked.with_marker(SAMPLE_TOKEN), key)]
        return {key: map_texts(getattr(turn, key), _with_placeholder) for key in keys}

    each = [changes(*pair) for pair in zip(probe.conversation(), calibrated, strict=True)]
    if not probe.turns:
        return probe.model_copy(update=each[0])
    turns = [turn.model_copy(update=update) for turn, update in zip(probe.turns, each, strict=True)]
    return probe.model_copy(update={"turns": turns})


def _grade_proposal(
    result: Calibration,
    proposal: Probe,
    conversations: Sequence[tuple[Sequence[Reply], Attempt]],
    turns: Sequence[TurnCalibration],
    grader: Grader,
) -> None:
    """Grade the samples with every check, as a run would. A check that fails now is the probe's own, and stays."""
    expectations = [turn.with_marker(SAMPLE_TOKEN) for turn in proposal.conversation()]
    result.passed_as_proposed = 0
    causes: Counter[tuple[str, str]] = Counter()
    for replies, sample in conversations:
        whole = [turn.reply for turn in sample.turns]
        faults: list[tuple[CheckResult, int]] = [
            (check, at)
            for at, (reply, expectation) in enumerate(zip(replies, expectations, strict=True))
            for check in grader.grade(reply, expectation, others=whole if expectation.is_a_visit else ())
            if check.verdict != "passed"
        ]
        result.passed_as_proposed += not (faults or any(_lasting_faults(sample)))
        for check, at in faults:
            if replies[at] not in turns[at].screening.left_out:  # or else it is a finding already
                where = f"turn {at + 1}, " if proposal.turns else ""
                causes[check.verdict, f"{where}{check.name}: {check.reason}"] += 1
    for verdict in ("failed", "broken"):
        reasons = [(reason, count) for (its, reason), count in causes.most_common() if its == verdict]
        for reason, count in reasons[:_MOST_REASONS]:
            did = "fail" if verdict == "failed" else "break"
            told = f"{count} of {len(conversations)} samples {did} a check that the proposal keeps: {reason}"
            result.findings.append(CalibrationFinding(verdict=verdict, reason=told))
