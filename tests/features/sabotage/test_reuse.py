"""What a sabotage takes from earlier runs, counted in the messages that reach the bot."""

import os
from datetime import timedelta
from types import SimpleNamespace

import pytest

from chatproof.features.sabotage.reuse import Record
from chatproof.loading.config import Suite
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, CheckResult, Result, TurnResult, now
from chatproof.model.run import Run
from chatproof.model.settings import Settings
from chatproof.plugin.state import PROBE
from chatproof.probe import Probe
from chatproof.validators.grader import Grader

BY_HAND = """
    import pytest


    def test_wrong(chat):
        assert "daily" in chat.ask("by hand").text, "it lacks daily"


    def test_crashes(chat):
        raise KeyError(chat.ask("crashes").text)


    @pytest.mark.known_failure("BOT-2")
    def test_known(chat):
        assert "daily" in chat.ask("known by hand").text
"""
URL = "http://localhost/chat"


def failing(name, **keys):
    return {"id": name, "question": name, "must_have": "daily", **keys}


def test_only_what_is_broken_or_edited_is_asked_again_and_known_failures_are_skipped(suite, site):
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}, "failOn": "blocker"})
    suite.write("e2e/test_by_hand.py", BY_HAND)
    unchanged = [
        failing("wrong"),
        failing("known", known_failure="BOT-1"),
        failing("expired", known_failure={"reason": "BOT-3", "until": "2020-01-01"}),
        failing("left-out", skip="not ready"),
    ]
    suite.probes(*unchanged, failing("edited"), failing("mended", known_failure="BOT-4"))
    suite.chatproof("run", "--channel=http")
    mended = failing("mended", must_have="Reply", known_failure="BOT-4")
    suite.probes(*unchanged, failing("edited", must_have="weekly"), mended)
    site.questions = []

    finished = suite.chatproof("sabotage", "--channel=http")

    assert (finished.status, sorted(site.questions)) == (1, ["crashes", "edited"]), finished.output
    assert "Messages to the bot: 2." in finished.stdout
    results = {name.removesuffix("[http]"): one for name, one in suite.results("reports/sabotage").items()}
    assert {name: one["verdict"] for name, one in results.items()} == {
        **dict.fromkeys(["wrong", "expired", "edited", "test_wrong", "test_crashes"], "broken"),
        **dict.fromkeys(["known", "test_known", "left-out"], "skipped"),
        "mended": "failed",  # by its survivors, which neither its known failure nor failOn excuses
    }
    source = "(from the record; --fresh asks again)"
    assert results["test_wrong"]["reason"] == f"not put on trial, as it does not pass {source}: it lacks daily"
    assert source in results["wrong"]["reason"]
    assert source not in results["edited"]["reason"]
    assert f"known: it is a known failure {source}: BOT-1" in finished.stdout

    suite.probes(failing("known", known_failure="BOT-1"), {"id": "right", "question": "one", "fixed": "Reply to one"})
    site.questions = []
    fresh = suite.chatproof("sabotage", "--channel=http", "--fresh", "-x", "-k", "known or right", "--accept=right:*")
    assert (fresh.status, sorted(site.questions)) == (0, ["known", "known by hand", "one"]), fresh.output


def sample(verdict, text="No.", outcome="answered"):
    turn = TurnResult(reply=Reply(question="a", sent="a", text=text, outcome=outcome))
    turn.checks = [CheckResult(name="must_have", verdict=verdict)]
    return Attempt(turns=[turn], started_at=now() - timedelta(hours=1))


def run_of(name, verdict, *attempts, kind="run", hours_ago=1, **fields):
    at = now() - timedelta(hours=hours_ago)
    result = Result(
        id=name, test="t", verdict=verdict, reason="why", started_at=at, duration_s=0, attempts=attempts, **fields
    )
    return Run(kind=kind, channel="http", environment={"URL": URL}, started_at=at, probes=[result])


@pytest.fixture
def is_spared(tmp_path):
    """Tells whether a test's failure is taken from these runs, once the file `edited` has been saved."""

    def tell(runs, probe=None, edited=None):
        for name in ("test_a.py", "test_other.py", "conftest.py", "playwright.config.json"):
            (tmp_path / name).touch()
            if name != edited:
                os.utime(tmp_path / name, (0, 0))
        item = SimpleNamespace(nodeid="t", path=tmp_path / "test_a.py", stash={PROBE: probe})
        settings = Settings().backend_at("http", URL)
        record = Record(runs, Suite(tmp_path, settings, channel="http"))
        regraded = record.regraded([probe] if probe else [], Grader(settings.chat, rules_only=True))
        return record.failure_of(item, regraded.get("a")) is not None

    return tell


def test_a_failure_by_hand_holds_for_a_day_until_its_code_changes_or_it_passes(is_spared):
    failed = run_of("t", "failed", hours_ago=2)

    assert is_spared([failed])
    assert is_spared([failed], edited="test_other.py")
    for name in ("test_a.py", "conftest.py", "playwright.config.json"):
        assert not is_spared([failed], edited=name)
    assert not is_spared([run_of("t", "failed", hours_ago=25)])
    assert not is_spared([run_of("t", "passed"), failed])
    assert not is_spared([run_of("t", "broken", sample("failed"))])


def test_a_test_with_survivors_has_not_failed(is_spared):
    assert not is_spared([run_of("t", "failed", sample("passed"), kind="sabotage")])
    assert is_spared([run_of("t", "broken", Attempt(failure="why"), kind="sabotage")])


def test_a_probe_is_asked_again_only_if_that_could_tell_something_new(is_spared):
    probe = Probe.model_validate(failing("a"))

    def spared(*samples, edited=None):
        return is_spared([run_of("a", "failed", *samples, probe_hash=probe.fingerprint())], probe, edited)

    assert spared(sample("failed"), edited="playwright.config.json")
    assert spared(sample("failed", "", "no_reply"))
    assert not spared(sample("failed", "", "no_reply"), edited="playwright.config.json")
    assert not spared(sample("broken", "", "blocked"))
    assert not spared(sample("passed", "Yes, daily."), sample("failed"))
