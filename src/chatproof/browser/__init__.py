"""The browser channel: a page object that reads the widget as a visitor sees it."""
