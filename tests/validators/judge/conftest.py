import os

import pytest

from chatproof.validators.judge.judge import Judge
from tests.support.judge_server import JudgeServer


@pytest.fixture
def server(monkeypatch):
    for name in list(os.environ):
        if name.startswith(("OPENAI_", "ANTHROPIC_")):
            monkeypatch.delenv(name)
    started = JudgeServer()
    yield started
    started.close()


@pytest.fixture
def judge(server, tmp_path):
    def made(provider="openai", bot_model=None, **keys):
        return Judge(server.settings(provider, **keys), bot_model, tmp_path)

    return made
