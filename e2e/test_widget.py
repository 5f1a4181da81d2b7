"""Tests written by hand, for what a probe cannot say. `chat` is the opened widget on Playwright's `page`."""

import pytest
from playwright.sync_api import expect


@pytest.mark.smoke
def test_sales_address_is_a_link(chat):
    reply = chat.ask("How do I contact sales?")

    chat.check(reply, must_have=["sales@quillmoor.example", "one working day"], source_file="probes/about.md")
    assert [link.url for link in reply.links] == ["mailto:sales@quillmoor.example"]


def test_conversation_survives_closing_the_widget(chat, page):
    reply = chat.ask("Do you build mobile apps?")
    chat.check(reply, must_have=["iOS", "Swift", "Android", "Kotlin"], source_file="probes/about.md")

    page.get_by_role("button", name="Close chat").click()
    page.get_by_role("button", name="Open chat").click()

    expect(page.get_by_text("Android")).to_be_visible()
