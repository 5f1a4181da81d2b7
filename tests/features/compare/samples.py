"""Runs to compare, made without a browser. The checks and the vote are the real ones."""

from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, TurnResult, now
from chatproof.model.run import Run
from chatproof.probe import Probe
from chatproof.runner.voting import vote
from chatproof.text.folding import Folded
from chatproof.validators.literal import check_literal
from chatproof.validators.terms import check_must_not


def sample(verdict="passed", text=None, seconds=1.0, fixed=None, must_not=None):
    text = text or f"A reply that {verdict}."
    checks = [CheckResult(name="must_have", verdict=verdict, reason="so it is")]
    checks += [check_literal(Folded.of(text), fixed, "fixed")] if fixed else []
    checks += check_must_not(Folded.of(text), must_not) if must_not else []
    return Attempt(turns=[TurnResult(reply=Reply(question="Why?", text=text, total_s=seconds), checks=checks)])


def probe(name, passed=0, failed=0, broken=0, samples=(), min_pass_rate=1, **keys):
    attempts = [*[sample()] * passed, *[sample("failed")] * failed, *[sample("broken")] * broken, *samples]
    voted = vote(attempts, Probe(question="Why?", min_pass_rate=min_pass_rate))
    keys = {"test": f"t.py::t[{name}]", "verdict": voted.verdict, "reason": voted.reason} | keys
    result = Result(id=name, started_at=now(), duration_s=1, pass_rate=voted.pass_rate, attempts=attempts, **keys)
    voted.telling.decides = voted.verdict == result.verdict != "passed"
    result.note_failed_checks()
    return result


def steady(count, repeats):
    return [probe(f"steady-{number}", repeats) for number in range(count)]


def noisy(count):
    return [probe(f"noisy-{number}", 10, 10) for number in range(count)]


def run(*probes, **keys):
    return Run(probes=list(probes), **keys)
