"""The widget's own handling of what a backend may send. `scripted_bot` answers in the bot's place."""

import pytest
from playwright.sync_api import expect

APOLOGY = "Something went wrong. Please try again."


@pytest.fixture
def over_http(page):
    """The demo's widget talks SignalR, and falls back on HTTP in a browser without WebSockets."""
    page.add_init_script("delete window.WebSocket")


@pytest.mark.usefixtures("over_http")
def test_an_error_status_is_shown(chat, page, scripted_bot):
    scripted_bot.fail(500, body="NullReferenceException in ChatService")

    reply = chat.ask("What do you offer?")

    chat.check(reply, outcome="error")  # the script's doing; what the widget makes of it follows
    expect(page.get_by_text(APOLOGY)).to_be_visible()
    expect(page.get_by_label("The assistant is typing")).to_be_hidden()
    expect(page.get_by_text("NullReferenceException")).to_have_count(0)


def test_the_chat_goes_on_after_a_dropped_stream(chat, page, scripted_bot):
    scripted_bot.drop("We build web applications and")
    scripted_bot.reply("We also build mobile apps.")

    dropped = chat.ask("What do you offer?")

    assert (dropped.outcome, dropped.text) == ("unfinished", "We build web applications and")
    expect(page.get_by_text(APOLOGY)).to_be_visible()
    assert chat.ask("What else?").text == "We also build mobile apps."


def test_a_very_long_reply_is_shown_whole_and_stays_inside(chat, page, scripted_bot):
    steps = [f"Step {number} of the plan is to measure, to build and to measure again." for number in range(1, 151)]
    text = "\n".join([*steps, "unbroken" * 30, "That is all."])
    scripted_bot.reply(text)

    reply = chat.ask("What is the whole plan?")

    assert reply.text.split() == text.split()
    expect(page.get_by_text("That is all.")).to_be_in_viewport()
    expect(page.get_by_label("Your message")).to_be_in_viewport()
    assert page.get_by_role("log").evaluate("log => log.scrollWidth <= log.clientWidth")


def test_markup_stays_text(chat, page, scripted_bot):
    markup = 'Write <b>bold</b>, <img src="x" onerror="window.hasRun = true"> or [this](javascript:alert(1)).'
    scripted_bot.reply(markup)

    reply = chat.ask("How do I write HTML?")

    assert (reply.text, reply.links) == (markup, [])
    assert not page.evaluate("window.hasRun")
