import pytest

from pages.demo_chat import DemoChat


@pytest.fixture(scope="session")
def chat_page_class():
    """The page object that every probe and `chat` talk through. To use locators, return DemoChatWithLocators."""
    return DemoChat
