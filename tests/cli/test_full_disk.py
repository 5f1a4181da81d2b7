"""A full disk gets one line and the status `broken`. A limit on the size of files stands in for it."""

import os
import sys

import pytest

from chatproof.model.run import Run
from chatproof.reports.earlier_runs import KEPT_OF_EACH_KIND, kept_runs
from tests.reports.samples import allure_tests_in, files_in, result, saved

pytestmark = pytest.mark.skipif(os.name != "posix", reason="sets RLIMIT_FSIZE")

FILL = """
    import resource

    def fill(room):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, resource.getrlimit(resource.RLIMIT_FSIZE)[1]))
"""


def with_no_room(suite, command):
    return suite.call("sh", "-c", f'ulimit -f 0; exec "$0" -B -m chatproof {command}', sys.executable)


def assert_one_line(run):
    assert (run.status, run.output.count("the disk is full")) == (3, 1), run.output
    (line,) = [line for line in run.stderr.splitlines() if not line.startswith("The run before is now in")]
    assert line.startswith("ERROR: the disk is full: ")
    assert not [word for word in ("Traceback", "INTERNALERROR", "Warning", " passed") if word in run.output]


def test_a_run_sends_nothing_and_leaves_no_green_result(suite, site):
    earlier = saved(suite.folder / "reports", Run(probes=[result("a")]))

    assert_one_line(with_no_room(suite, "run"))
    assert not site.requests
    assert not [path for path in earlier.run_files if path.exists()]
    (kept,) = kept_runs(earlier.path)
    assert len(allure_tests_in(kept)) == 1
    for _ in range(KEPT_OF_EACH_KIND):
        saved(earlier.path, Run()).clear()
    assert [path.name for path in files_in(kept)] == ["junit.xml.old"]


@pytest.mark.parametrize("arguments", [[], ["-n", "1"]])
def test_in_the_middle_of_a_run(suite, arguments):
    suite.write(
        "e2e/test_fill.py", f"{FILL}\n    def test_one():\n        fill(0)\n\n    def test_two():\n        pass\n"
    )

    assert_one_line(suite.chatproof("run", "e2e/test_fill.py", *arguments))


def test_the_results_that_still_fit_are_not_green(suite):
    tests = "\n    @pytest.mark.parametrize('n', range(8))\n    def test_it(n):\n        pass\n"
    suite.write("e2e/test_fine.py", f"\n    import pytest\n{tests}")
    # Room for each file but results.json, which the label makes the largest.
    suite.write("e2e/conftest.py", f"{FILL}\n    def pytest_sessionfinish():\n        fill(6000)\n")

    run = suite.chatproof("run", "e2e/test_fine.py", *(f"--label=l{n}={'x' * 150}" for n in range(12)))

    assert_one_line(run)
    assert not (suite.folder / "reports/results.json").exists()
    assert '<error message="the disk was full"' in (suite.folder / "reports/junit.xml").read_text(encoding="utf-8")
    summary = (suite.folder / "reports/summary.md").read_text(encoding="utf-8")
    assert "chatproof: Do not ship\n\n**The run is incomplete (the disk was full)" in summary


def test_output_that_goes_to_a_file(suite):
    suite.probes({"id": "a", "question": "one", "must_have": "Reply"})

    assert_one_line(with_no_room(suite, "probes --json > probes.txt"))


def test_init_leaves_no_half_of_a_file_for_the_next_init_to_keep(folder):
    assert_one_line(with_no_room(folder, "init new"))
    assert not [path for path in (folder.folder / "new").rglob("*") if path.is_file()]
