"""The demo site's chat widget."""

import os

from chatproof import ChatPage


class DemoChat(ChatPage):
    # The widget's parts are found unaided. To say where one is, set a Playwright selector: input = "#chat-input"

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
