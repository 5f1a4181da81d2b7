"""The demo site's chat widget, as two page objects: one that finds the widget unaided, and one with locators.

To test your own site, copy either and return it from `chat_page_class` in conftest.py. Both inherit open(), ask() and
choose() from ChatPage, which waits until a reply has finished streaming, so a test needs no sleep.
"""

import os

from chatproof import ChatPage


class DemoChat(ChatPage):
    """Names no part of the widget, so it also works on another site, with `chatproof run --url`."""

    def log_in(self):
        """Runs once a run. Every conversation starts with the cookies and storage that it leaves."""
        if "SITE_USER" not in os.environ:  # the demo also talks to visitors who are not signed in
            return
        self.page.goto("/")
        self.page.get_by_role("button", name="Client sign-in").click()
        self.page.get_by_label("User name").fill(os.environ["SITE_USER"])
        self.page.get_by_label("Password").fill(os.environ["SITE_PASSWORD"])
        self.page.get_by_role("button", name="Sign in", exact=True).click()
        self.page.get_by_text("Signed in as").wait_for()


class DemoChatWithLocators(DemoChat):
    """Says where each part is, so that nothing is guessed and a redesign breaks the run.

    Each part is a Playwright selector, or a property that returns a Locator. Any that you leave out is found unaided.
    `chatproof detect "A question"` suggests selectors.
    """

    # For a control, prefer its role and the name that a visitor sees: they outlast a change of markup.
    # Each of these three must match one visible element.

    @property
    def launcher(self):
        """Opens the widget. It is not clicked if the input is visible already."""
        return self.page.get_by_role("button", name="Open chat")

    @property
    def input(self):
        """Takes the question. Name the field itself, not the form around it."""
        return self.page.get_by_role("textbox", name="Your message")

    @property
    def send(self):
        """Sends the question. Without `exact`, a quick reply such as "Send me a quote" would match too."""
        return self.page.get_by_role("button", name="Send", exact=True)

    # For the conversation, prefer plain CSS: it is followed inside the page, which gives exact times.
    # Avoid generated class names such as css-1x9f2kq, which change with each build.

    # Every bubble of the bot, and none of the visitor's. Do not add :last-child: a reply can have several bubbles,
    # and ask() works out which are new.
    bot_message = "#chat-log .message.bot"

    # What is visible only while the bot is at work. It may go at the first word, as it does here: ask() also
    # follows the text and the network to tell when the reply has ended.
    typing = "#chat-log .typing"
