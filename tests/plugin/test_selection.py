"""Which tests there are, and which run."""

import re

import pytest

from tests.support.suite import PROBE_TEST

PROBES = [
    {"id": "right", "question": "one", "must_have": "Reply", "tags": ["smoke", "area:sales"]},
    {"id": "wrong", "question": "two", "must_have": "missing"},
    {"id": "größe", "question": "", "expect": "not_sent"},
]
BY_HAND = "def test_by_hand(chat):\n    chat.check(chat.ask('by hand'))\n"


@pytest.mark.parametrize(
    ("arguments", "selected"),
    [
        ([], ["by_hand", "right", "wrong", r"gr\xf6\xdfe"]),
        (["-m", "smoke"], ["right"]),
        (["-m", "area:sales", "-W", "error"], ["right"]),
        (["-k", "größe or wrong"], ["wrong", r"gr\xf6\xdfe"]),
        (["-k", "other or hand", "other.json"], ["other"]),
        (["e2e/test_hand.py"], ["by_hand"]),
        (["e2e/test_probes.py::test_probe[chromium-wrong]"], ["wrong"]),
    ],
)
def test_selects_as_pytest_does(suite, site, arguments, selected):
    suite.probes(*PROBES)
    suite.write("other.json", [{"id": "other", "question": "three"}])
    suite.write("e2e/test_hand.py", BY_HAND)

    run = suite.chatproof("run", "--collect-only", "-q", *arguments)

    assert run.status == 0, run.output
    assert [hand or probe for hand, probe in re.findall(r"test_(by_hand)|chromium-(.*)]", run.stdout)] == selected
    assert not (suite.folder / "reports").exists()
    assert not site.requests


def test_plain_pytest_runs_the_suite_and_then_only_what_failed(suite, site):
    suite.probes(*PROBES[:2])

    assert suite.pytest("e2e", "-W", "error").status == 1
    assert suite.verdicts() == {"right": "passed", "wrong": "failed"}
    site.scripts = {"two": "It is no longer missing."}
    assert suite.pytest("e2e", "--lf").status == 0
    assert suite.verdicts() == {"wrong": "passed"}
    assert sorted(site.questions) == ["one", "two", "two"]


def test_selecting_nothing_is_an_error(suite):
    run = suite.chatproof("run", "-k", "nothing")

    assert run.status == 2
    assert "No probe or test was selected" in run.output


def test_a_suite_without_probes_is_an_error(suite):
    suite.probes()

    run = suite.pytest("e2e")

    assert run.status == pytest.ExitCode.USAGE_ERROR
    assert "no probes here" in run.output


def test_skipping_everything_is_an_error(suite, site):
    suite.write("e2e/test_probes.py", f"import pytest\n@pytest.mark.skip\n{PROBE_TEST}")

    run = suite.chatproof("run")

    assert (run.status, site.questions) == (2, [])
    assert "Do not ship: every test was skipped" in run.output


def test_a_skipped_tests_probe_is_not_played_ahead(suite, site):
    suite.write("e2e/test_skipped.py", f"import pytest\n@pytest.mark.skipif(True, reason='off')\n{PROBE_TEST}")

    assert (suite.chatproof("run").status, site.questions) == (0, ["one"])


@pytest.mark.parametrize(
    ("group", "message"),
    [("in_scope", 'no test plays the probe "größe"'), ("inscope", "there is no group of probes named 'inscope'")],
)
def test_a_probe_that_no_test_plays_is_an_error(suite, group, message):
    suite.probes(*PROBES)
    suite.write("e2e/test_probes.py", f"import pytest\n@pytest.mark.probes({group!r})\n{PROBE_TEST}")

    run = suite.chatproof("run")

    assert run.status == 2
    assert message in run.output


def test_a_named_probe_file_is_never_left_unplayed(suite):
    suite.write("e2e/test_hand.py", BY_HAND)

    run = suite.chatproof("run", "probes/probes.json", "e2e/test_hand.py")

    assert run.status == 2
    assert 'no test plays the probe "right"' in run.output


def test_last_failed_narrows_a_named_probe_file(suite):
    suite.probes(PROBES[1], {"id": "talk", "turns": [{"question": "one", "must_have": "Reply"}]})
    for name, group in [("probes", "in_scope"), ("talks", "conversations")]:
        suite.write(f"e2e/test_{name}.py", f"import pytest\n@pytest.mark.probes({group!r})\n{PROBE_TEST}")
    suite.chatproof("run", "probes/probes.json")

    run = suite.chatproof("run", "probes/probes.json", "--lf")

    assert run.status == 1, run.output
    assert suite.verdicts() == {"wrong": "failed"}


def test_a_mistyped_probe_folder_is_not_replaced_by_the_bundled_probes(suite, site):
    suite.configure(chat={"probeDir": "prbes"})

    run = suite.chatproof("run", "--url", site.url)

    assert run.status == 2
    assert "prbes: no such file or folder" in run.output


def test_a_test_that_forgets_to_verify_its_probe_still_fails(suite):
    suite.probes(PROBES[1])
    suite.write("e2e/test_probes.py", "def test_probe(probe):\n    pass\n")

    assert suite.chatproof("run").status == 1


def test_does_nothing_outside_the_test_folder(suite):
    suite.write("playwright.config.json", {"not": "valid"})
    suite.write(
        "unit/test_unit.py",
        """
        import sys

        def test_unit():
            assert not {"chatproof.plugin.activation", "chatproof.probe", "rapidfuzz"} & set(sys.modules)
        """,
    )

    assert suite.pytest("unit").status == 0
    assert suite.pytest("--ignore", "e2e").status == 0
    assert not (suite.folder / "reports").exists()


def test_each_test_on_every_worker_of_xdist_is_refused(suite, site):
    run = suite.chatproof("run", "-n", "2", "--dist", "each")

    assert (run.status, site.questions) == (2, [])
    assert "--dist each" in run.output
