"""Waiting for a message that no question has asked for."""

from aiohttp import web

from chatproof.browser.chat_page import reader_of, with_late_text
from tests.browser.actions.conftest import put_up
from tests.support.site import HANG

ANNA = "Hello, I am Anna. What is the matter?"


def test_a_notice_is_not_the_message_and_a_persons_bubble_is(open_widget, site):
    news = []
    site.answers["/news"] = lambda _: web.json_response([news.pop(0) for _ in list(news)])
    site.scripts = {
        "a person, please": ["Someone will come.", {"form": '<input placeholder="Phone"><button>OK</button>'}]
    }
    chat = open_widget("polls&rerender")
    chat.ask("a person, please")

    news += [{"notice": "You are now talking to Anna from support"}, {"bare": "Anna has taken over this chat"}]
    news.append({"text": "Anna is typing"})
    silence = chat.wait_for_message(1)
    news.append({"person": ANNA})
    message = chat.wait_for_message(30)

    assert (silence.outcome, silence.text) == ("no_reply", "")
    assert silence.finished_because.startswith("no message had come after 1 s (wait_s)")
    assert (message.outcome, message.text, message.sent) == ("answered", ANNA, "")
    assert site.questions == ["a person, please"]


def test_what_came_before_the_wait_is_its_message_and_no_late_text(open_widget, site):
    site.scripts = {"a person, please": "Someone will come.", "go on": ANNA}
    chat = open_widget("socket")
    first = chat.ask("a person, please")
    chat.page.evaluate("post('go on')")
    chat.page.get_by_text(ANNA).wait_for()
    assert ANNA in with_late_text(chat, [first])[0].text

    message = chat.wait_for_message(1)

    assert [one.text for one in with_late_text(chat, [first, message])] == ["Someone will come.", ANNA]
    assert reader_of(chat).warnings() == []


def test_a_queues_status_does_not_keep_the_bots_reply_from_ending(open_widget, site):
    site.scripts = {"person": ["Someone will come.", {"bare": "Waiting for an agent…"}, HANG]}

    reply = open_widget("socket").ask("person")

    assert (reply.outcome, reply.text) == ("answered", "Someone will come.")


def test_a_person_may_be_so_quick_as_to_be_read_with_the_bots_reply(open_widget, site):
    site.scripts = {"person": ["Someone will come.", {"bare": "You are now chatting with Anna"}, {"person": ANNA}]}
    site.scripts["alike"] = ["Someone will come.", {"notice": "Anna has joined"}, "You are next in line."]
    chat = open_widget()

    _, message, _, unsure = (
        chat.ask("person"),
        chat.wait_for_message(0.2),
        chat.ask("alike"),
        chat.wait_for_message(0.2),
    )

    assert (message.outcome, message.text) == ("answered", ANNA)
    assert unsure.outcome == "unreadable"
    assert 'has "You are next in line." after "Anna has joined"' in unsure.finished_because


BY_HAND = """
import pytest
from chatproof import ChatPage

class Shop(ChatPage):
    def upload(self, *, name):
        return super().upload(name, "Is it paid, {marker}?")

@pytest.fixture(scope="session")
def chat_page_class():
    return Shop

def test_probe(probe):
    probe.verify()

def test_visit(chat):
    chat.check(chat.upload(name="receipt.txt"), must_have="{marker}")
    chat.check(chat.ask("return"), must_have="order")
    chat.check(chat.fill_form({"Order number": "{marker}"}), must_have="{marker}")
    chat.check(chat.wait_for_message(0.2), outcome="no_reply")
"""


def test_a_test_written_by_hand_records_all_three_and_keeps_its_own_upload(folder, site, receipt):
    site.scripts = {"return": ["Which order?", {"form": '<input placeholder="Order number"><button>OK</button>'}]}
    use = {"baseURL": f"{site.url}{put_up(site)}?stages", "trace": "off", "screenshot": "off"}
    folder.configure(use=use, chat={"quietTime": 100})
    folder.write("e2e/test_visit.py", BY_HAND)
    folder.probes({"id": "file", "upload": "../receipt.txt", "must_have": "Reply to receipt.txt"})

    run = folder.chatproof("run")

    assert run.status == 0, run.output
    assert folder.verdicts() == {"file": "passed", "test_visit": "passed"}
    result = folder.results()["test_visit"]
    assert [turn["action"] for turn in result["attempts"][0]["turns"]] == ["upload", "ask", "fill", "wait"]
    assert "{marker}" not in "".join(site.questions)
