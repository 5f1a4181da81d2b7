"""A page object with locators, beside the unaided one that `chat` is. Both are in pages/demo_chat.py."""

from pages.demo_chat import DemoChatWithLocators

# The bot varies its answers, but it refuses in fixed words, so two conversations can be compared.
QUESTION = "What is the weather in Paris today?"


def test_locators_and_the_unaided_reader_get_the_same_finished_reply(chat, new_context):
    unaided = chat.ask(QUESTION)
    chat.check(unaided, expect="refusal")

    with_locators = DemoChatWithLocators(new_context().new_page())  # a second visitor
    with_locators.open()
    reply = with_locators.ask(QUESTION)

    assert reply.outcome == "answered", reply.finished_because
    assert reply.bubbles == unaided.bubbles
    assert with_locators.page.locator(with_locators.typing).is_hidden()
