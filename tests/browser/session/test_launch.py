import pytest

from chatproof.browser.session.launch import launch_configured
from chatproof.errors import BrokenError
from chatproof.model.use import Use


def test_a_configured_browser_that_does_not_start_is_not_replaced_by_another(playwright, monkeypatch, tmp_path):
    monkeypatch.setenv("CHATPROOF_BROWSER", str(tmp_path / "no-browser"))

    with pytest.raises(BrokenError, match=r"did not start .*no-browser.*playwright install"):
        launch_configured(playwright, Use())


def test_with_no_browser_there_is_one_instruction(suite, tmp_path):
    empty = str(tmp_path / "empty")

    run = suite.chatproof("run", PATH=empty, PLAYWRIGHT_BROWSERS_PATH=empty, CHATPROOF_BROWSER="")

    assert run.status == 3
    assert run.output.count("no browser was found; run `playwright install --with-deps chromium`") == 1
