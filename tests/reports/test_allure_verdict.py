"""The Allure report gives chatproof's verdict: on its first screen, in its gate and resolutions, and in its tree."""

import base64
import json
import re
import shutil
from datetime import date

import pytest
from playwright.sync_api import expect

from chatproof.model.gate import Known, Ticket
from chatproof.model.result import Attempt, now
from chatproof.model.run import Gate, Run
from chatproof.reports.allure.first_screen import with_verdict
from chatproof.reports.allure.listing import as_listed
from chatproof.reports.allure.quality_gate import gate_of, resolutions_of
from chatproof.reports.allure.report import find_allure
from chatproof.reports.gate import INCOMPLETE
from tests.reports.conftest import ESCAPES, MARKUP
from tests.reports.samples import allure_tests_in, attempt, report_of, result, saved, shard

TICKET = "https://jira.example.com/browse/BOT-1"
KNOWN = Known(reason="BOT-1", url=TICKET)
SCREEN = {"width": 1280, "height": 720}
needs_npx = pytest.mark.skipif(
    bool(shutil.which("allure")) or not shutil.which("npx"), reason="needs the Allure that npx gives"
)


def failure(name, reply="No.", **keys):
    asked = attempt("failed", f"Why {name}?", reply, decides=True)
    failed = result(name, "failed", reason="c: it is so", question=f"Why {name}?", attempts=[asked], **keys)
    failed.note_failed_checks()
    return failed


def excused():
    return [
        failure("known", known_failure=KNOWN),
        failure("known-too", known_failure=Known(reason="no ticket yet")),
        failure("small", severity="trivial"),
        result("right", category="In scope", attempts=[attempt()]),
    ]


def opened(run, folder, page):
    """Opens the real report, and returns its gate's result and its resolutions."""
    page.set_viewport_size(SCREEN)
    page.set_default_timeout(120_000)  # Allure's page takes seconds of CPU time
    page.goto(report_of(saved(folder, run), find_allure()).as_uri())
    page.get_by_test_id("tree-leaf").first.wait_for()
    names = [f"widgets/{name}.json" for name in ("quality-gate", "resolution-categories", "statistic")]
    widgets = page.evaluate("names => names.map(name => allureReportData[name])", names)
    gates, resolutions, statistic = (json.loads(base64.b64decode(widget)) for widget in widgets)
    assert statistic["total"] == len(run.probes)
    (gate,) = gates["default"]
    resolved = {
        test["name"].partition(":")[0]: (group["resolution"], group.get("issue", {}).get("id"))
        for group in resolutions["groups"]
        for test in group["testResults"]
    }
    return gate, resolved


RESOLVED = {"known": ("issue", "BOT-1"), "known-too": ("issue", "no ticket yet"), "small": ("accepted", None)}


@needs_npx
def test_a_run_whose_failures_are_excused_ships_in_allures_gate_too(tmp_path, page):
    gate, resolved = opened(Run(probes=excused(), gate=Gate(fail_on="normal")), tmp_path, page)

    assert (gate["success"], resolved) == (True, RESOLVED)
    expect(page.get_by_role("heading", name="Ship", exact=True)).to_be_in_viewport()
    expect(page.locator(f'#verdict a[href="{TICKET}"]')).to_be_in_viewport()
    expect(page.get_by_test_id("report-header")).to_contain_text("Passed")


@needs_npx
def test_a_blocker_is_on_the_first_screen_and_leads_to_its_test(tmp_path, page):
    probes = [
        failure("TC-05", f"{MARKUP} {'and so on ' * 500}", severity="critical"),
        failure("expired", known_failure=Known(reason="BOT-2", until=date(2020, 1, 1), expired=True)),
        result("down", "broken", reason="no widget", known_failure=KNOWN),
        *excused(),
    ]

    gate, resolved = opened(Run(probes=probes, gate=Gate(fail_on="normal")), tmp_path, page)

    assert (gate["success"], resolved) == (False, RESOLVED)
    assert gate["message"] == "Do not ship: 2 failures block the release; 1 test gave no verdict."
    verdict = page.locator("#verdict")
    for text in ("Do not ship", "Why TC-05?", MARKUP, "c: it is so", "no widget", "BOT-1"):
        expect(verdict.get_by_text(text).first).to_be_in_viewport()
    verdict.get_by_role("link", name="TC-05").click()
    message = page.get_by_test_id("test-result-error-message")
    expect(message).to_contain_text(f"Question: Why TC-05?\nReply: {MARKUP}")
    expect(message).to_be_in_viewport(ratio=1)
    page.go_back()
    verdict.get_by_role("button", name="All tests").click()
    expect(page.get_by_text("TC-05: Why TC-05?")).to_be_in_viewport()
    assert page.evaluate("window.hacked") is None


def test_long_lists_and_hostile_texts_leave_every_list_on_the_first_screen(page):
    replies = ["W" * 3000, f"{MARKUP} {ESCAPES}", "مرحبا، لا أستطيع مساعدتك! " * 50]
    tickets = [Ticket(name=MARKUP, url="javascript:top.hacked=1")]
    probes = [
        *(failure(f"{MARKUP} {number}", replies[number % 3], tickets=tickets) for number in range(20)),
        *(failure(f"known-{number}", known_failure=KNOWN) for number in range(20)),
        *(failure(f"small-{number}", severity="trivial") for number in range(20)),
        result("down", "broken", reason=MARKUP),
        result("mended"),
    ]
    gate = Gate(fail_on="normal", compared_with=now(), new=[probes[0].test], fixed=[probes[-1].test])
    page.set_viewport_size(SCREEN)

    page.set_content(with_verdict("<!doctype html><head></head><body></body>", Run(probes=probes, gate=gate), {}))

    assert page.locator("h2").count() == 6
    for heading in page.locator("h2").all():
        expect(heading).to_be_in_viewport(ratio=1)
    expect(page.locator(".blockers .reason").nth(2)).to_be_in_viewport()
    assert page.evaluate("document.documentElement.scrollWidth") == SCREEN["width"]
    assert page.locator("img, [href^=javascript]").count() == 0
    assert page.evaluate("window.hacked") is None


def test_a_stopped_run_fails_the_gate_and_a_shard_or_a_sabotage_has_none():
    sabotage = Run(kind="sabotage", probes=excused())

    assert gate_of(Run(probes=[result("a")], environment={INCOMPLETE: "it was interrupted"}))["ship"] is False
    assert gate_of(shard(1, 2, result("a"))) is None
    assert gate_of(sabotage) is None
    assert resolutions_of(sabotage, {one.test: "hash" for one in sabotage.probes})["rules"] == []
    assert with_verdict("<body>", sabotage, {}) == "<body>"


def test_a_known_failure_with_a_broken_sample_is_not_resolved():
    partly = failure("a", known_failure=KNOWN)
    partly.attempts.append(Attempt(error="the page crashed"))

    assert resolutions_of(Run(probes=[partly]), {partly.test: "hash"})["rules"] == []


def test_a_probe_is_listed_with_its_category_question_and_tickets(tmp_path):
    tickets = [Ticket(name="BOT-3", url=f"{TICKET}3"), Ticket(name="no address")]
    saved(tmp_path, Run(probes=[failure("TC-05", category="Prices", known_failure=KNOWN, tickets=tickets)]))

    (test,) = allure_tests_in(tmp_path)

    assert test["name"] == "TC-05: Why TC-05?"
    assert {"name": "parentSuite", "value": "Prices"} in test["labels"]
    assert [(link["name"], link["url"]) for link in test["links"]] == [("BOT-1", TICKET), ("BOT-3", f"{TICKET}3")]
    assert re.match(r"Question: Why TC-05\?\nReply: No\.\n", test["statusDetails"]["message"])


@pytest.mark.parametrize(
    ("given", "category", "groups"),
    [
        ({}, "", ["Page object"]),
        ({}, "Safety", ["Safety"]),
        ({"feature": "Checkout"}, "", ["Checkout"]),
        ({"suite": "Ours"}, "", ["Ours"]),
        ({"parentSuite": "Ours"}, "Safety", ["Ours", "Safety"]),
    ],
)
def test_a_teams_own_groups_stay_and_the_folder_and_module_go(given, category, groups):
    node_id = "e2e/chat/test_page_object.py::test_it"
    labels = {"parentSuite": "e2e.chat", "suite": "test_page_object"} | given
    test = {"name": "test_it", "labels": [{"name": name, "value": value} for name, value in labels.items()]}
    own = result("a", category=category).model_copy(update={"id": node_id, "test": node_id})

    listed = as_listed(test, node_id, Run(), own)

    assert [label["value"] for label in listed["labels"] if "suite" in label["name"].lower()] == groups
    assert listed["name"] == "test_it"
    assert as_listed(listed, node_id, Run(), own) == listed
