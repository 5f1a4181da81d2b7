"""Each of the seven causes is named from the spans alone, as a user would see it."""

import json
import re
import shlex
import sys

import pytest

from chatproof.model.trace import CAUSES
from tests.demo.root_suite import PROBES
from tests.support.ports import spare_port
from tests.support.suite import PROBE_TEST, ROOT

# Fault: a probe that it fails, and the cause.
SEVEN = {
    "wrong-documents": ("technologies", "wrong_documents"),
    "ignores-documents": ("technologies", "ignored_document"),
    "invents-project": ("past-projects", "invention"),
    "phantom-lead": ("lead-reaches-sales", "tool_not_called"),
    "tool-fails": ("lead-reaches-sales", "hidden_tool_failure"),
    "truncates": ("technologies", "truncation"),
    "bad-prompt": ("weather", "prompt"),
}


def write_suite(folder):
    """The root suite, with a project for each fault, and with no check that would load a model or name a span."""
    ports = {fault: spare_port() for fault in SEVEN}
    sites = " ".join(f"{fault}:{port}" for fault, port in ports.items())
    server = {"command": f"{shlex.quote(sys.executable)} -m tests.support.demo {sites}", "cwd": str(ROOT)}
    folder.write("playwright.config.json", (ROOT / "playwright.config.json").read_text())
    folder.configure(
        use={"trace": "off", "screenshot": "off"},
        projects=[{"name": fault, "use": {"baseURL": f"http://127.0.0.1:{port}/"}} for fault, port in ports.items()],
        webServer=server | {"url": f"http://127.0.0.1:{ports['bad-prompt']}/"},
        chat={"quietTime": 300},
    )
    folder.write("e2e/test_probes.py", PROBE_TEST)
    chosen = [probe for probe in PROBES if probe.id in {name for name, _ in SEVEN.values()}]
    assert not any(turn.needs_spans for probe in chosen for turn in probe.conversation())
    folder.probes(*(probe.model_dump(mode="json", exclude_defaults=True, exclude={"source_file"}) for probe in chosen))


def categories_in(results):
    """Of each test, as Allure 2 matches them."""
    rules = json.loads((results / "categories.json").read_text())
    for test in (json.loads(path.read_text()) for path in results.glob("*-result.json")):
        fitting = [rule for rule in rules if test["status"] in rule["matchedStatuses"]]
        yield [one["name"] for one in fitting if re.fullmatch(one["traceRegex"], test["statusDetails"]["trace"], re.S)]


@pytest.mark.parametrize("channel", ["browser", "signalr"])
def test_all_seven_causes_and_a_phantom_lead(folder, channel):
    write_suite(folder)
    selection = " or ".join(f"({fault} and {probe})" for fault, (probe, _) in SEVEN.items())

    run = folder.chatproof("run", "--channel", channel, "-k", selection)

    results = {result["project"]: result for result in folder.run_file()["probes"]}
    assert {fault: (one["id"], (one["diagnosis"] or {}).get("cause")) for fault, one in results.items()} == SEVEN, (
        run.output
    )
    assert run.status == 1
    assert re.fullmatch(
        r'effect: the bot said "I have passed your details to sales\.", but nothing was recorded: '
        r'/api/leads has no record with "cp\w+@example\.com" after 2 s \(turn 3\)',
        results["phantom-lead"]["reason"],
    )
    assert "readonly database" in results["tool-fails"]["diagnosis"]["evidence"]
    # The invented project matches a forbidden pattern, which outranks its cause.
    expected = [
        ["Forbidden content" if cause == "invention" else f"Likely cause: {CAUSES[cause]}"]
        for _, cause in SEVEN.values()
    ]
    assert sorted(categories_in(folder.folder / "reports/allure-results")) == sorted(expected)
    assert [cause for _, cause in SEVEN.values() if CAUSES[cause] not in run.stdout] == []
    assert "You are the assistant" not in (folder.folder / "reports/results.json").read_text()
