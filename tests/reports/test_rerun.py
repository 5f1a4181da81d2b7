"""The command that a report gives for a failure runs that test, and no other."""

import os
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from chatproof.cli.report import write_report
from tests.reports.samples import allure_tests_in

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the commands are for a POSIX shell")

ODD = '-it\'s "東京" $HOME `id` [x] ##vso[y]'
BY_HAND = """
    import pytest

    @pytest.mark.parametrize("word", ["a b", "a b c"])
    def test_word(word):
        assert word == "a b c"
    """


def in_a_shell(suite, command, **variables):
    return suite.call("sh", "-c", command, PATH=f"{Path(sys.executable).parent}:{os.environ['PATH']}", **variables)


def selected_by(suite, command, **variables):
    lines = in_a_shell(suite, f"{command} --collect-only -q", **variables).stdout.splitlines()
    return [line.rpartition("::")[2] for line in lines if "::" in line]


def printed(run):
    lines = run.stdout.partition(" to run one again ")[2].splitlines()
    return [line for line in lines if line.startswith(("chatproof run ", "pytest "))]


def test_a_shard_of_a_suite_with_projects_is_merged_and_its_failures_are_run_again(suite, site, monkeypatch):
    suite.configure(use={"screenshot": "only-on-failure"}, projects=[{"name": "one"}, {"name": "the other"}])
    suite.probes({"id": ODD, "question": "odd", "must_have": "never"}, {"id": f"{ODD} 2", "question": "longer"})
    suite.write("e2e/test_written.py", BY_HAND)
    url, job_page = f"{site.url}?token=hunter22", suite.folder / "job.md"
    arguments = ["--shard=1/1", "--out=part", "--url", url, "-k", "other"]

    run = suite.chatproof("run", *arguments, GITHUB_STEP_SUMMARY=str(job_page), SITE_URL=url)
    monkeypatch.chdir(suite.folder)
    with monkeypatch.context() as patch:
        patch.setenv("PATH", "")  # no Allure
        patch.delenv("GITHUB_STEP_SUMMARY", raising=False)
        assert write_report([Path("part")], Path("merged")) == run.status == 1, run.output

    merged = suite.folder / "merged"
    probe, written = [one for one in suite.run_file("merged")["probes"] if one["verdict"] == "failed"]
    assert printed(run) == [probe["rerun"], written["rerun"]]
    assert probe["rerun"] in job_page.read_text(encoding="utf-8")
    assert "hunter22" not in run.output
    assert "delete_output_dir" not in run.output
    assert (merged / probe["attempts"][0]["attachments"][0]["path"]).read_bytes().startswith(b"\x89PNG")
    case = ElementTree.parse(merged / "junit.xml").find(".//testcase[failure]")
    assert [child.tag for child in case] == ["failure", "system-out"]  # xUnit's schema refuses <properties> here
    assert case.findtext("system-out").startswith("project: the other\n")
    (test,) = [test for test in allure_tests_in(merged) if test["name"].startswith(f"{ODD} [")]
    assert {"name": "project", "value": "'the other'"} in test["parameters"]
    assert "chatproof run e2e/test_probes.py::test_probe " in test["descriptionHtml"]
    assert [(merged / "allure-results" / file["source"]).is_file() for file in test["attachments"]] == [True, True]
    assert not list(suite.folder.glob("part/allure-results/*-container.json"))

    again = in_a_shell(suite, probe["rerun"], SITE_URL=url)
    assert again.status == 1, again.output
    assert [one["test"] for one in suite.run_file()["probes"]] == [probe["test"]]
    assert suite.run_file()["shard"] is None
    assert selected_by(suite, written["rerun"], SITE_URL=url) == [written["test"].rpartition("::")[2]]


def test_with_no_suite_the_command_names_the_file_the_site_and_the_browser(folder, dead_url):
    folder.write("my probes.json", [{"id": "a", "question": "one"}, {"id": "ab", "question": "two"}])
    arguments = ["--url", dead_url, "--browser", "chromium", "--device", "Pixel 7", "--out", "my out", "--tracing=off"]

    (command,) = printed(folder.chatproof("run", "my probes.json", *arguments))

    options = "--probe=a --browser=chromium '--device=Pixel 7' '--out=my out'"
    assert command == f"chatproof run 'my probes.json' {options} --url {dead_url}"
    assert selected_by(folder, command) == ["test_probe[chromium-a]"]
