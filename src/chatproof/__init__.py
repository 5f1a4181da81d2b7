"""End-to-end tests for the LLM chat widget on a website.

PYTEST_DONT_REWRITE: `chatproof run` imports this package before pytest could, and pytest would warn of that.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from chatproof.browser.chat_page import ChatPage
    from chatproof.model.reply import Reply
    from chatproof.model.result import CheckResult
    from chatproof.probe import Probe

__all__ = ["ChatPage", "CheckResult", "Probe", "Reply"]

# Every pytest run on the machine imports this package, so the names load on first use.
_HOMES = {
    "ChatPage": "chatproof.browser.chat_page",
    "CheckResult": "chatproof.model.result",
    "Probe": "chatproof.probe",
    "Reply": "chatproof.model.reply",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'chatproof' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)
