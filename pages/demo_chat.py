"""The demo site's chat widget. For your own site, change the selectors and the hooks."""

import os

from chatproof import ChatPage


class DemoChat(ChatPage):
    # Each is a Playwright selector. Only input and bot_message are required.
    launcher = "#chat-launcher"
    input = "#chat-input"
    send = "#chat-send"
    bot_message = "#chat-log .message.bot"
    user_message = "#chat-log .message.user"
    typing = "#chat-log .typing"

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

    def before_chat(self):
        """Runs in each conversation, before the widget is opened. The cookie notice covers the launcher."""
        decline = self.page.get_by_label("Cookie notice").get_by_role("button", name="Decline")
        self.page.add_locator_handler(decline, lambda button: button.click())
