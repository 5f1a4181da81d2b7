"""Each of pytest's private interfaces still does what chatproof needs. The first to fail after an upgrade."""

import re

from tests.support.suite import ROOT

CONFTEST = """
    from pathlib import Path

    import pytest
    from chatproof.plugin import private_pytest as private

    def pytest_runtestloop(session):
        terminal = session.config.pluginmanager.get_plugin("terminalreporter")
        print("settings", private.settings_file(Path.cwd() / "deep").name)
        print("marker", private.any_marker("area:sales").name)
        for item in session.items:
            print(item.name, private.will_run(item), private.is_expected_to_fail(item))
        call = private.run_unreported(session.items[0], None)[1]
        call.longrepr = private.portable_failure("the text", call.longrepr.reprcrash)
        hook = session.config.hook
        data = hook.pytest_report_to_serializable(config=session.config, report=call)
        sent = hook.pytest_report_from_serializable(config=session.config, data=data)
        print("sent", sent.longreprtext, sent.longrepr.reprcrash.message)
        private.count_in_summary(terminal, "odd", sent)
        return True
"""
TESTS = """
    import pytest

    def test_plain(): raise KeyError(1)

    @pytest.mark.skipif("1 + 1 == 2", reason="")
    def test_skipped(): ...

    @pytest.mark.xfail(run=False)
    def test_not_run(): ...

    @pytest.mark.xfail(False, reason="")
    def test_not_expected(): ...
"""


def test_they_work(folder):
    folder.write("pytest.ini", "[pytest]\n")
    folder.write("conftest.py", CONFTEST)
    folder.write("deep/test_it.py", TESTS)

    run = folder.pytest("-s", "-Werror")

    for line in [
        "settings pytest.ini",
        "marker area:sales",
        "test_plain True False",
        "test_skipped False False",
        "test_not_run False True",
        "test_not_expected True False",
        "sent the text KeyError: 1",
        "= 1 odd in",
    ]:
        assert line in run.output


def test_no_other_module_imports_one():
    users = [
        path.name for path in ROOT.glob("src/**/*.py") if re.search(r"(from|import) _pytest\b", path.read_text("utf-8"))
    ]

    assert users == ["private_pytest.py"]
