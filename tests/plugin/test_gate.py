"""Known failures, --fail-on and skip, in real runs."""

import pytest

from tests.support.site import answer

HTTP = ("--channel", "http")
BY_HAND = """
import pytest

@pytest.mark.known_failure("#7 says hello", until="2999-01-01")
def test_known(chat):
    assert "Bye" in chat.ask("by hand").text

@pytest.mark.known_failure
def test_only_tagged(chat):
    assert "Reply" in chat.ask("by hand").text
"""


def probe(name, **keys):
    return {"id": name, "question": f"What of {name}?", "must_have": "Bye"} | keys


@pytest.fixture
def suite(suite):
    http = {"url": "/chat", "body": {"question": "{question}"}}
    suite.configure(chat={"http": http, "ticketURL": "https://tickets.example/browse/{ticket}"})
    return suite


def test_excused_failures_ship_and_a_new_blocker_does_not(suite, site):
    probes = [
        probe("known", known_failure="BOT-12: says no goodbye"),
        probe("linked", known_failure={"reason": "Old page", "link": "https://t.example/9", "until": "2999-01-01"}),
        probe("trivial", severity="trivial"),
        probe("mended", must_have="Reply", known_failure="BOT-1"),
        probe("later", skip="waits for the new prompt"),
        probe("breaks", must_have="Reply", severity="blocker", ticket="BOT-3"),
    ]
    suite.probes(*probes)
    suite.write("e2e/test_by_hand.py", BY_HAND)

    green = suite.chatproof("run", *HTTP, "--fail-on", "Medium", "-x")

    why = "3 tests passed; 3 known failures and 1 failure below normal do not block the release"
    assert green.status == 0, green.output
    assert f"Ship: {why}." in green.stdout
    assert "known: BOT-12: says no goodbye https://tickets.example/browse/BOT-12" in green.stdout
    assert "linked (until 2999-01-01): Old page https://t.example/9" in green.stdout
    assert "#7 says hello https://tickets.example/browse/7" in green.stdout
    assert "remove known_failure:\n  mended: BOT-1" in green.stdout
    assert "Skipped:\n  later\n  Reason │ waits for the new prompt" in green.stdout
    assert "3 known, 1 tolerated" in green.stdout.splitlines()[-1]
    assert suite.run_file()["gate"].items() >= {"ship": True, "reason": why, "fail_on": "normal"}.items()
    assert (suite.verdicts()["known"], suite.results()["later"]["reason"]) == ("failed", "waits for the new prompt")
    assert "What of later?" not in site.questions

    regraded = suite.chatproof("grade", "reports")
    assert "below normal, which do not count: known, linked, trivial" in regraded.stdout
    assert regraded.status == 0

    site.scripts["What of breaks?"] = "It is blue."
    suite.configure(chat={"failOn": "normal"})
    red = suite.chatproof("run", *HTTP)

    assert red.status == 1
    opening = red.stdout.partition("= DO NOT SHIP =")[2].partition("= FAILURES =")[0]
    assert "Do not ship: 1 failure blocks the release, and it is new." in opening
    assert (
        "  breaks (blocker, new): BOT-3 https://tickets.example/browse/BOT-3\n"
        'Question │ What of breaks?\n   Reply │ It is blue.\n  Reason │ must_have: "Reply" is missing\n'
    ) in opening
    assert red.stdout.splitlines()[-2].startswith("Do not ship")
    summary = (suite.folder / "reports/summary.md").read_text(encoding="utf-8")
    assert summary.startswith("## ❌ chatproof: Do not ship\n\n**1 failure blocks the release, and it is new.**")
    assert "[`BOT-3`](https://tickets.example/browse/BOT-3)" in summary


def test_plain_pytest_and_its_workers_pass_over_a_known_failure_and_keep_its_evidence(suite):
    suite.configure(use={"screenshot": "only-on-failure"})
    suite.probes(probe("known", known_failure="BOT-12"))
    suite.write("e2e/test_by_hand.py", BY_HAND.partition("@pytest.mark.known_failure\n")[0])

    finished = suite.pytest("e2e", "-n", "2", "-x")

    assert finished.status == 0, finished.output
    assert "2 known" in finished.stdout.splitlines()[-1]
    evidence = [[file["kind"] for file in one["attempts"][0]["attachments"]] for one in suite.results().values()]
    assert evidence == [["screenshot"]] * 2


def test_a_known_failure_counts_again_after_its_date_and_hides_nothing_broken(suite):
    suite.probes(
        probe("expired", known_failure={"reason": "BOT-2", "until": "2020-01-01"}),
        probe("unjudged", known_failure="BOT-4", judge="Is it polite?"),
    )

    both, one = suite.chatproof("run", *HTTP), suite.chatproof("run", *HTTP, "--probe", "unjudged")

    assert (both.status, one.status) == (1, 3)
    assert "expired (normal, was a known failure until 2020-01-01)" in both.stdout
    assert "Do not ship: 1 test gave no verdict" in one.stdout
    assert "no judge is configured" in one.stdout.partition("= FAILURES =")[0]


def test_a_bot_that_is_down_fails_pytest_whatever_is_excused(suite, site):
    site.answers["/chat"] = answer(500)
    suite.probes(probe("one"), probe("two"))

    finished, regraded = suite.pytest("e2e", *HTTP, "--fail-on=blocker"), suite.chatproof("grade", "reports")

    assert (finished.status, regraded.status) == (1, 3)
    assert "Do not ship: the bot answered no question" in finished.stdout


def test_a_faulty_marker_stops_the_run_before_anything_is_sent(suite, site):
    suite.write("e2e/test_by_hand.py", BY_HAND.replace("until", "untill"))

    finished = suite.chatproof("run", *HTTP)

    assert (finished.status, site.questions) == (2, [])
    assert "test_known[http]: known_failure: untill: unknown key; did you mean until?" in finished.stderr


def test_no_excuse_covers_a_fixture(suite):
    suite.write(
        "e2e/test_by_hand.py",
        """
        import pytest

        @pytest.fixture
        def healthy():
            assert 503 == 200

        @pytest.fixture
        def tidied():
            yield
            raise OSError("not removed")

        def test_never_ran(healthy): ...

        @pytest.mark.known_failure("BOT-1")
        def test_known(tidied):
            assert 1 == 2
        """,
    )

    finished = suite.chatproof("run", *HTTP, "--fail-on", "critical")

    assert finished.status == 3
    assert "Do not ship: 2 tests gave no verdict" in finished.stdout
    assert "its setup failed: assert 503 == 200" in finished.stdout
    assert "its teardown failed: OSError: not removed" in finished.stdout
