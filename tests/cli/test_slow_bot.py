"""--reply-timeout and --workers, on the commands that set a suite up."""

import json

import pytest

from chatproof.console.refusal import out_of_scope_probes
from chatproof.console.reply_timeout import reply_timeout_ms
from chatproof.errors import InputError
from tests.support.site import HANG


def configuration(folder):
    return json.loads((folder.folder / "playwright.config.json").read_text())


@pytest.mark.parametrize("written", ["90s", "1.5m", "1m30s", "90000ms", " 90 S ", "90", "90000"])
def test_a_time_is_read_as_it_was_meant(written):
    assert reply_timeout_ms(written) == 90_000


@pytest.mark.parametrize(
    ("written", "told"),
    [
        ("600", "could be seconds or milliseconds; write 600s or 600ms"),
        *((text, "is not a length of time") for text in ("", "soon", "-5", "1e3", "90,000", "nan", "s")),
        *((text, "must be above 0 and at most 60 minutes") for text in ("0", "0.1ms", "90000s")),
    ],
)
def test_a_time_that_could_be_misread_is_refused(written, told):
    with pytest.raises(InputError, match=f"^--reply-timeout '{written}': {told}"):
        reply_timeout_ms(written)


def test_init_asks_within_its_options_and_writes_them_down(folder, site):
    questions = [probe.question for probe in out_of_scope_probes()]
    site.scripts = {question: [0.3, "No."] for question in questions} | {questions[-1]: [HANG]}

    written = folder.chatproof("init", "--url", site.url, "--reply-timeout=2s", "--workers=1")

    config = configuration(folder)
    assert (written.status, config["chat"]["replyTimeout"], config["workers"]) == (0, 2000, 1), written.output
    assert (site.questions, site.most_at_once) == (questions, 1)
    assert "The reply timeout of 2 s ran out. For a slow bot, pass --reply-timeout" in written.stdout


def test_init_leaves_a_conversation_time_for_slow_replies_and_changes_no_file_that_it_kept(folder):
    refused = folder.chatproof("init", "--reply-timeout=600")
    assert (refused.status, list(folder.folder.iterdir())) == (2, [])

    folder.chatproof("init", "--reply-timeout=2m")
    config = configuration(folder)
    assert (config["chat"]["replyTimeout"], config["timeout"]) == (120_000, 720_000)

    again = folder.chatproof("init", "--workers=1")
    assert (configuration(folder), "set workers to 1" in again.stdout) == (config, True)


@pytest.mark.parametrize(("command", "status"), [(["ask", "--channel=http"], 1), (["detect"], 3)])
def test_a_timeout_names_the_option(suite, site, command, status):
    site.scripts = {"one": [HANG]}
    suite.configure(chat={"http": {"url": "/chat", "body": {"question": "{question}"}}, "selectors": {"send": None}})

    finished = suite.chatproof(*command, "one", "--reply-timeout=1")

    assert finished.status == status, finished.output
    assert "The reply timeout of 1 s ran out. For a slow bot, pass --reply-timeout" in finished.output
