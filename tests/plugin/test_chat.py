"""What `chat.check()` refuses to do, without pytest's machinery around it."""

from pathlib import Path
from unittest.mock import Mock

import pytest

from chatproof import Reply
from chatproof.errors import BrokenError
from chatproof.loading.config import Suite
from chatproof.model.settings import Settings
from chatproof.plugin.chat import CheckedChat
from chatproof.runner.backend_checks import BackendChecks


def test_records_are_not_sought_on_a_host_that_is_not_allowed():
    runner = Mock()
    settings = Settings.model_validate({"use": {"baseURL": "http://localhost:3000/"}})
    runner.player.backend_checks = BackendChecks(Suite(Path(), settings))
    conversation = CheckedChat(Mock(stash=pytest.Stash()), runner, Mock())  # the mock has every marker
    conversation.dialogue = Mock()

    with pytest.raises(BrokenError, match=r'add "crm\.example\.test" to chat\.effects\.allowHosts'):
        conversation.wrap(object)().check(Reply(question="?", text="Done."), effect="https://crm.example.test/leads")

    assert conversation.dialogue.mock_calls == []
