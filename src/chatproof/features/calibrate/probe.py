"""Calibrate a whole probe: each of its turns, and then the proof of the proposal on every sample."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

from chatproof.features.calibrate.data import Calibration, Finding
from chatproof.features.calibrate.samples import TOKEN, map_texts, replies_of, with_placeholder
from chatproof.features.calibrate.turn import FEWEST_REPLIES, TurnCalibration
from chatproof.model.placeholders import TODO
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult
from chatproof.model.settings import Chat
from chatproof.probe import BACKSTAGE_KEYS, Expectation, Probe, Turn
from chatproof.redaction.secrets import Secrets
from chatproof.validators.grader import Grader
from chatproof.validators.weak_probes import cut_questions, weaknesses

_PROPOSED_KEYS = ("expect", "fixed", "must_have", "synonyms", "expected_answer", "min_similarity", "allow_additions")
_MOST_REASONS = 3


def without_drafts(probe: Probe) -> Probe:
    """Without the checks that are still to be filled in, which is what calibrating does."""

    def filled(checks: Expectation) -> dict[str, Any]:
        drafts = [key for key in checks.check_keys() if TODO in str(getattr(checks, key))]
        drafts += ["min_similarity", "allow_additions"] * ("expected_answer" in drafts)
        return {key: Expectation.model_fields[key].default for key in drafts}

    turns = [turn.model_copy(update=filled(turn)) for turn in probe.turns]
    return probe.model_copy(update=filled(probe) | {"turns": turns})


def calibrate(
    probe: Probe, samples: Sequence[Attempt], grader: Grader, chat: Chat, secrets: Secrets
) -> tuple[Calibration, Probe | None]:
    """`samples` are graded against `probe`. Only the proposal may still hold a secret, in a key of its own."""
    asked = probe.conversation()
    conversations = [replies_of(sample, asked) for sample in samples]
    turns = [
        TurnCalibration(turn.with_marker(TOKEN), _answers(conversations, at), grader, chat, secrets)
        for at, turn in enumerate(asked)
    ]
    is_whole = [len(one) == len(asked) and all(reply.outcome == "answered" for reply in one) for one in conversations]
    has_checks = any(turn.check_keys() or turn.expect != "answer" for turn in asked)
    result = Calibration(
        id=probe.id,
        samples=len(samples),
        answered=sum(is_whole),
        passed_as_it_stands=sum(sample.verdict == "passed" for sample in samples) if has_checks else None,
        turns=[turn.study for turn in turns],
        findings=[*_unanswered(samples), *_wrong_backstage(samples)],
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
    elif all(turn.study.studied >= FEWEST_REPLIES for turn in turns):
        proposal = _proposal(probe, [turn.turn for turn in turns])
        played = [(replies, one) for replies, one, whole in zip(conversations, samples, is_whole, strict=True) if whole]
        _prove(result, proposal, played, turns, grader)
        result.notes += [f"the proposal {weakness}" for weakness in weaknesses(proposal.conversation(), chat)]
    else:
        result.notes.append(f"nothing is proposed, as that takes {FEWEST_REPLIES} replies of the expected kind")
    return secrets.redact_model(Calibration.model_validate(map_texts(result.model_dump(), with_placeholder))), proposal


def _answers(conversations: Sequence[Sequence[Reply]], at: int) -> list[Reply]:
    return [replies[at] for replies in conversations if at < len(replies) and replies[at].outcome == "answered"]


def _unanswered(samples: Sequence[Attempt]) -> Iterator[Finding]:
    causes: Counter[tuple[str, str]] = Counter()
    for sample in samples:
        outcomes = [one for turn in sample.turns for one in turn.checks if one.name == "outcome"]
        if fault := next((check for check in outcomes if check.verdict != "passed"), None):
            causes[fault.verdict, fault.reason] += 1
        elif sample.error:
            causes["broken", sample.error] += 1
    for (verdict, reason), count in causes.most_common():
        did = "failed" if verdict == "failed" else "broke"
        yield Finding.model_validate(
            {"verdict": verdict, "reason": f"{count} of {len(samples)} samples {did}: {reason}"}
        )


def _wrong_backstage(samples: Sequence[Attempt]) -> Iterator[Finding]:
    """No proposal changes these checks."""
    faults: dict[tuple[str, str], list[str]] = defaultdict(list)
    for sample in samples:
        for key, reason in {(one.verdict, one.name): one.reason for one in _faults_backstage(sample)}.items():
            faults[key].append(reason)
    for (verdict, name), reasons in faults.items():
        told = f"{len(reasons)} of {len(samples)} samples do not pass {name}: {reasons[0]}"
        yield Finding.model_validate({"verdict": verdict, "reason": told})


def _faults_backstage(sample: Attempt) -> list[CheckResult]:
    checks = (check for turn in sample.turns for check in turn.checks)
    return [check for check in checks if check.name in BACKSTAGE_KEYS and check.verdict != "passed"]


def _proposal(probe: Probe, calibrated: Sequence[Turn]) -> Probe:
    """The probe with the keys that have changed."""

    def changes(asked: Turn, turn: Turn) -> dict[str, Any]:
        keys = [key for key in _PROPOSED_KEYS if getattr(turn, key) != getattr(asked.with_marker(TOKEN), key)]
        return {key: map_texts(getattr(turn, key), with_placeholder) for key in keys}

    each = [changes(*pair) for pair in zip(probe.conversation(), calibrated, strict=True)]
    if not probe.turns:
        return probe.model_copy(update=each[0])
    turns = [turn.model_copy(update=update) for turn, update in zip(probe.turns, each, strict=True)]
    return probe.model_copy(update={"turns": turns})


def _prove(
    result: Calibration,
    proposal: Probe,
    conversations: Sequence[tuple[Sequence[Reply], Attempt]],
    turns: Sequence[TurnCalibration],
    grader: Grader,
) -> None:
    """With every check, as a run would. What fails now is the probe's own, and is not calibrate's to remove."""
    expectations = [turn.with_marker(TOKEN) for turn in proposal.conversation()]
    result.passed_as_proposed = 0
    causes: Counter[tuple[str, str]] = Counter()
    for replies, sample in conversations:
        faults: list[tuple[CheckResult, int]] = [
            (check, at)
            for at, (reply, expectation) in enumerate(zip(replies, expectations, strict=True))
            for check in grader.grade(reply, expectation)
            if check.verdict != "passed"
        ]
        result.passed_as_proposed += not (faults or _faults_backstage(sample))
        for check, at in faults:
            if replies[at] not in turns[at].left_out:  # or else it is a finding already
                where = f"turn {at + 1}, " if proposal.turns else ""
                causes[check.verdict, f"{where}{check.name}: {check.reason}"] += 1
    for verdict in ("failed", "broken"):
        reasons = [(reason, count) for (its, reason), count in causes.most_common() if its == verdict]
        for reason, count in reasons[:_MOST_REASONS]:
            did = "fail" if verdict == "failed" else "break"
            told = f"{count} of {len(conversations)} samples {did} a check that the proposal keeps: {reason}"
            result.findings.append(Finding.model_validate({"verdict": verdict, "reason": told}))
