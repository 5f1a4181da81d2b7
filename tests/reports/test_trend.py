"""Which tests the report calls flaky, the reply times that it draws, and where it shows them."""

import json
import re
import shutil
import sys
from datetime import UTC, datetime, timedelta

import pytest

from chatproof.model.history import LoggedRun, LoggedTest
from chatproof.model.run import Run, Snapshot
from chatproof.reports.folder import OutputFolder
from chatproof.reports.history import History
from chatproof.reports.trend import TITLE, Trend, trend_lines, trend_page
from tests.reports.conftest import ESCAPES, MARKUP
from tests.reports.samples import files_in, report_of, result, saved, stored_trend
from tests.support.demo import demo_site
from tests.support.suite import PROBE_TEST

START = datetime(2026, 1, 1, tzinfo=UTC)
# A test in one run: its verdict, how many samples passed, failed and broke, and its reply times.
KINDS = {
    "P": ("passed", 1, 0, 0, [1]),
    "F": ("failed", 0, 1, 0, [1]),
    "N": ("failed", 0, 1, 0, []),  # no reply
    "B": ("broken", 0, 0, 1, []),
    "S": ("skipped", 0, 0, 0, []),
    "M": ("passed", 4, 1, 0, [1]),
    "H": ("broken", 3, 0, 2, [1]),
}


def entry(name, kind="P", **keys):
    fields = dict(zip(["verdict", "passed", "failed", "broken", "total_s"], KINDS[kind], strict=True))
    return LoggedTest(id=name, **{"test": name} | fields | keys)


def trend_of(*runs, labels=None, notices=()):
    records = [
        LoggedRun(
            started_at=START + timedelta(days=day),
            standing="passed",
            snapshot=Snapshot(labels={"model": labels[day]} if labels else {}),
            tests=tests,
        )
        for day, tests in enumerate(runs)
    ]
    return Trend.of(History(records, list(notices)))


def flaky(labels=None, **courses):
    """A letter for each run of each test; "-" where the run lacks it, and lower case under another probe hash."""
    runs = [
        [
            entry(name, kind.upper(), probe_hash=str(kind.islower()))
            for name, kind in zip(courses, kinds, strict=True)
            if kind != "-"
        ]
        for kinds in zip(*courses.values(), strict=True)
    ]
    return [course.name for course in trend_of(*runs, labels=labels).flaky]


@pytest.mark.parametrize("course", ["PFP", "FPF", "PPFFPPFF", "M", "MPPP", "PB-FSP", "PfPFP", "PF" + "P" * 9, "M" * 12])
def test_flaky(course):
    assert flaky(a=course) == ["a"]


@pytest.mark.parametrize(
    "course",
    [
        "P",
        "F",
        "PPFF",
        "FFPP",
        "PFFP",
        "PBPBP",
        "FBFBF",
        "H",
        "PHPHP",
        "PSP-P",
        "PfP",
        "pfpP",
        "mP",
        "PFP-",
        "PF" + "P" * 10,
        "MM" + "F" * 10,
    ],
)
def test_not_flaky(course):
    assert flaky(a=course) == []


def test_runs_with_other_labels_are_not_compared():
    assert flaky(a="PFPFP", b="PPFPP", labels="xyxyx") == ["b"]


def test_an_outage_makes_no_test_flaky():
    assert flaky(a="PFP", b="PFP") == []
    assert flaky(a="PFPPP", b="PFPPP", c="PBPPP", d="PFPFP", held_back="PPPPP") == ["d"]
    assert flaky(a="PNP", b="PNP", c="PPP", d="PPP") == []


def test_tests_that_fail_together_are_no_outage_while_others_pass():
    assert flaky(a="PFPP", b="PFPF", c="PPPP", d="PPPP") == ["b", "a"]


def test_projects_are_told_apart():
    def run(kind):
        return [entry("a", kind, test="t[phone]", project="phone"), entry("a", test="t[desk]", project="desk")]

    (course,) = trend_of(*map(run, "PFPM")).flaky

    assert course.name == "a [phone]"
    assert str(course.flakiness) == (
        "2 of 8 samples failed in 4 runs; it both passed and failed within 1 run; the verdict changed 2 times"
    )


def test_the_times_of_a_run_are_those_of_all_its_finished_replies():
    tests = [entry("a", total_s=list(range(1, 20)), first_text_s=[0.1, 0.2, 0.9]), entry("b", total_s=[100])]

    timed, silent = trend_of(tests, [entry("a", "N")]).points

    assert (timed.replies, timed.first_text, timed.median, timed.p90) == (20, 0.2, 10.5, 18)
    assert (silent.replies, silent.first_text, silent.median, silent.p90) == (0, None, None, None)


def test_the_page_draws_the_times_to_scale_and_keeps_markup_as_text(page):
    runs = [[entry(MARKUP, kind, total_s=times)] for kind, times in zip("PNPP", [[1], [], [2], [4]], strict=True)]

    page.set_content(trend_page(trend_of(*runs, labels=[MARKUP] * 4, notices=[MARKUP])))

    one, two, four = (float(dot.get_attribute("cy")) for dot in page.locator(".main circle").all())
    assert one > two
    assert two - four == pytest.approx(2 * (one - two), abs=0.3)
    assert page.get_by_text(MARKUP).count() == 7
    assert page.locator("img, script, a").count() == 0


@pytest.mark.parametrize("tests", [[], [entry("a", "B")], [entry("a", total_s=[0])], [entry("a", total_s=[-1, 9e8])]])
def test_a_page_can_be_made_of_any_times(tests):
    assert "Flaky tests: none" in trend_page(trend_of(tests, tests))


def three_runs(path, name="moody"):
    for day, verdict in enumerate(["passed", "failed", "passed"]):
        OutputFolder(path, path / "history").clear()
        probes = [result(name, verdict), result("steady")]
        folder = saved(path, Run(started_at=START + timedelta(days=day), probes=probes))
    return folder


def test_the_terminal_names_the_flaky_tests_and_what_was_skipped(tmp_path):
    folder = three_runs(tmp_path, ESCAPES)
    folder.log.write_bytes(folder.log.read_bytes() + b'{"for')

    warning, _, title, named = trend_lines(stored_trend(folder))

    assert warning.startswith("Warning: in the history, log.jsonl, line 4: damaged")
    assert title == "Flaky in the last 3 runs:"
    assert named.endswith(": 1 of 3 samples failed in 3 runs; the verdict changed 2 times")
    assert named.isprintable()
    assert "##vso[" not in named


def given_to_allure(folder, version):
    """In place of Allure, a program whose report is the files that it was given."""
    tell = (
        f"import json, pathlib, sys; p = pathlib.Path; '--version' in sys.argv and sys.exit(print('{version}')); "
        "p('report').mkdir(); files = {f.name: f.read_text('utf-8') for f in p('results').glob('*.*')}; "
        "p('report/index.html').write_text(json.dumps(files))"
    )
    return json.loads(report_of(folder, [sys.executable, "-c", tell]).read_bytes())


@pytest.mark.parametrize("version", ["2.46.0", "3.18.0"])
def test_allure_gets_marks_and_a_page_but_no_other_test_and_the_results_stay(tmp_path, version):
    folder = three_runs(tmp_path, MARKUP)
    before = files_in(folder.allure_results)

    files = given_to_allure(folder, version)

    tests = [json.loads(text) for name, text in files.items() if name.endswith("-result.json")]
    marks = {
        test["name"]: (test["status"], test["statusDetails"].get("flaky"), test["labels"][-1]["value"] == "flaky")
        for test in tests
    }
    assert (len(tests), marks) == (2, {MARKUP: ("passed", True, True), "steady": ("passed", None, False)})
    assert files["environment.properties"].splitlines()[:2] == [
        "Verdict=Ship: 2 tests passed, and nothing blocks the release.",
        f"Flaky={MARKUP}",
    ]
    (attached,) = (json.loads(text)["attachments"] for name, text in files.items() if name.endswith("-globals.json"))
    assert "Flaky tests: 1" in files[attached[0]["source"]]
    assert files_in(folder.allure_results) == before


def test_the_report_of_a_sabotage_run_has_no_trend(tmp_path):
    folder = three_runs(tmp_path)
    folder.save(Run(kind="sabotage", probes=[result("moody", "failed")]), in_history=False)

    assert not re.search("flaky|reply.*time", json.dumps(given_to_allure(folder, "3.18.0")), re.IGNORECASE)
    assert trend_lines(stored_trend(folder)) == []


def test_a_fault_of_the_demo_that_comes_and_goes_shows_in_the_report(folder, page):
    folder.write("e2e/test_probes.py", PROBE_TEST)
    folder.configure(use={"trace": "off", "screenshot": "off"}, chat={"quietTime": 400})
    folder.write(
        "two.json",
        [
            {"id": "refuses", "question": "Will it rain?", "expect": "any", "fixed": "I can only help"},
            {"id": "greets", "question": "Hello", "expect": "any", "must_have": "Quillmoor"},
        ],
    )

    with demo_site("reworded-refusal") as reworded, demo_site("slow") as slow:
        runs = [
            folder.chatproof("run", "two.json", "--channel=http", "--url", f"{url}api/chat")
            for url in (reworded, slow, reworded)
        ]

    assert [run.status for run in runs] == [1, 0, 1], [run.output for run in runs]
    out = OutputFolder(folder.folder / "reports", folder.folder / "reports/history")
    for copy in out.history.glob("*.json"):
        copy.unlink()
    trend = stored_trend(out)
    assert [course.name for course in trend.flaky] == ["refuses"]
    assert [point.replies for point in trend.points] == [2, 2, 2]
    assert trend.points[1].median > 1  # the slow bot waits longer than that, on any machine
    if shutil.which("allure") or not shutil.which("npx"):
        return  # the rest needs the Allure that npx gives
    assert folder.chatproof("report").status == 0
    page.set_default_timeout(120_000)  # Allure's page takes seconds of CPU time
    page.goto(out.allure_report.as_uri())
    page.get_by_text("Global Attachments").first.click()
    page.get_by_text(TITLE).click()
    drawn = page.frame_locator("iframe").first
    drawn.get_by_text("Flaky tests: 1").wait_for()
    assert drawn.locator(".main circle").count() == 3
    assert page.locator("iframe").first.bounding_box()["height"] > 400
