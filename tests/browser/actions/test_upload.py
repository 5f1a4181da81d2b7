"""Files: through the widget's own way, and never taken as sent where they were not."""

import pytest

from chatproof.errors import BrokenError
from chatproof.validators.reply_texts import was_cut
from tests.browser.actions.conftest import expect_silence
from tests.support.site import answer


def test_a_file_that_is_sent_at_once_has_its_reply_before_the_questions(open_widget, site, receipt):
    chat = open_widget()

    alone, asked = chat.upload(receipt), chat.upload([receipt], "Is it paid?")

    assert (alone.outcome, alone.question, alone.text) == ("answered", "[uploads receipt.txt]", "Reply to receipt.txt")
    assert (asked.outcome, asked.bubbles) == ("answered", ["Reply to receipt.txt", "Reply to Is it paid?"])
    assert not was_cut(asked)
    assert chat.page.evaluate("document.querySelector('aside input').files.length") == 0
    with pytest.raises(BrokenError, match=r"there is no file .*nothing\.txt"):
        chat.upload("nothing.txt")


def test_files_wait_in_the_composer_for_a_message(open_widget, site, receipt):
    (other := receipt.with_name("photo.png")).write_bytes(b"PNG")
    site.scripts = {"receipt.txt": []}
    chat = open_widget("stages")

    asked = chat.upload([receipt, other], "Is it paid?")
    expect_silence(chat)
    alone = chat.upload(receipt)

    assert (asked.outcome, asked.text) == ("answered", "Reply to Is it paid? receipt.txt photo.png")
    assert (alone.outcome, alone.text) == ("no_reply", "")


def test_the_name_alone_does_not_prove_that_the_file_has_gone(open_widget, receipt):
    reply = open_widget("loses", selectors={"fileInput": "#clip"}).upload(receipt)

    assert (reply.outcome, reply.text) == ("unreadable", "")
    assert "no request was seen to hold the file" in reply.finished_because


def test_takes_the_drop_zone_that_the_bot_shows(open_widget, site, receipt):
    site.scripts = {"claim": [{"form": '<label>Drop your receipt here.<input type="file" hidden></label>'}]}
    chat = open_widget("no-clip&locks")
    chat.ask("claim")

    assert chat.upload(receipt).text == "Reply to receipt.txt"


@pytest.mark.parametrize(
    ("habits", "status", "cause"),
    [
        ("accept=.pdf,image/*", 200, "the widget takes only .pdf, image/*, and not receipt.txt"),
        ("objects", 200, 'the widget refused the file; it showed "receipt.txt is too large"'),
        ("stages", 415, 'the upload to /files got HTTP 415; it showed "receipt.txt"'),
        ("stages&loses", 200, 'the widget sent the question without receipt.txt; it showed "receipt.txt"'),
        ("stages&says= Upload failed", 200, 'the widget refused the file: "Upload failed"'),
        ("says=<em>Not delivered</em>", 200, 'the widget refused the file: "Not delivered"'),
        ("no-clip", 200, "the widget shows no way to attach a file; if it has one, set fileInput in chat.selectors"),
    ],
)
def test_a_file_that_did_not_go_is_not_sent(open_widget, site, receipt, habits, status, cause):
    site.answers["/files"] = answer(status)

    reply = open_widget(habits).upload(receipt, "Is receipt.txt paid?")

    assert (reply.outcome, reply.finished_because, reply.sent) == ("not_sent", cause, "")
    assert site.questions == ["Is receipt.txt paid?"] * ("loses" in habits)


def test_the_server_may_refuse_a_file_with_a_fine_status(open_widget, site, receipt):
    site.answers["/files"] = answer(200, '{"error": "no text files"}', "application/json")

    reply = open_widget("stages").upload(receipt, "Is it paid?")

    assert (reply.outcome, site.questions) == ("not_sent", [])
    assert reply.finished_because.startswith('the server refused the file ("no text files")')


def test_no_button_is_tried_blindly_and_a_cleared_chat_is_told(open_widget, receipt):
    chat = open_widget("no-clip&clears")
    chat.ask("the question")

    nameless, messages = chat.upload(receipt), chat.page.locator(".l > div").count()
    chat.page.evaluate("b.className = 'plus'")
    plus = chat.upload(receipt)

    assert (nameless.outcome, messages, plus.outcome) == ("unreadable", 3, "unreadable")
    assert nameless.finished_because.startswith("no button beside the input is named for files")
    assert plus.finished_because.startswith("a click on what looked like the attach button cleared the chat")
