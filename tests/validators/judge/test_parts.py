"""The parts of the judge that need no server."""

from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from chatproof.errors import BrokenError
from chatproof.model.judging import JudgeSettings
from chatproof.probe import Expectation
from chatproof.validators.judge.client import CircuitBreaker
from chatproof.validators.judge.judge import is_same_model
from chatproof.validators.judge.providers import endpoint_of

LOCAL = "http://127.0.0.1:1/v1"
KEYS = {"OPENAI_API_KEY": "for-openai\n", "ANTHROPIC_API_KEY": "for-anthropic"}


def settings(**keys):
    return JudgeSettings.model_validate({"model": "m"} | keys)


@pytest.mark.parametrize(
    ("written", "criteria"),
    [
        ({"polite": "Is it polite?"}, {"polite": "Is it polite?"}),
        (["Polite?", "Short?"], {"Polite?": "Polite?", "Short?": "Short?"}),
        ("Polite?", {"Polite?": "Polite?"}),
        (None, {}),
    ],
)
def test_criteria_get_names(written, criteria):
    assert Expectation(judge=written).judge == criteria


@pytest.mark.parametrize("written", ["", True, ["Polite?", " "], [{"polite": "Polite?"}], {"polite": True}, {"a": ""}])
def test_what_is_no_criterion_is_an_error(written):
    with pytest.raises(ValidationError, match="judge"):
        Expectation(judge=written)


@pytest.mark.parametrize(
    ("keys", "problem"),
    [
        ({"provider": "ollama"}, "'openai' or 'anthropic'"),
        ({"provider": "Anthropic", "temperature": 0}, 'takes no "temperature"'),
        ({"baseURL": "localhost:8080"}, "must be a whole address"),
        ({"baseURL": "http://localhost/v1?api-version=1&api-key=secret"}, "a key goes in apiKey"),
        ({"baseURL": "file:///models"}, "must be a whole address"),
        ({"baseURL": "http://me:secret@localhost/v1"}, "a key goes in apiKey"),
        ({"baseURL": "http://localhost/v1?key=secret"}, "a key goes in apiKey"),
    ],
)
def test_settings_that_cannot_work_are_errors(keys, problem):
    with pytest.raises(ValidationError, match=problem):
        settings(**keys)


@pytest.mark.parametrize(
    ("keys", "environment", "url", "key"),
    [
        ({}, KEYS, "https://api.openai.com/v1", "for-openai"),
        ({"provider": "anthropic", "apiKey": ""}, KEYS, "https://api.anthropic.com", "for-anthropic"),
        ({"baseURL": "https://api.openai.com/v1/"}, KEYS, "https://api.openai.com/v1", "for-openai"),
        ({"apiKey": "own"}, KEYS, "https://api.openai.com/v1", "own"),
        ({"baseURL": LOCAL}, KEYS, LOCAL, None),
        ({"baseURL": LOCAL, "apiKey": "own"}, KEYS, LOCAL, "own"),
        ({}, KEYS | {"OPENAI_BASE_URL": LOCAL}, LOCAL, "for-openai"),
    ],
)
def test_which_key_goes_where(keys, environment, url, key):
    endpoint = endpoint_of(settings(**keys), environment)

    assert (endpoint.url, endpoint.key) == (url, key)


@pytest.mark.parametrize(
    ("environment", "problem"),
    [
        ({"ANTHROPIC_API_KEY": "other"}, "the judge has no key; set OPENAI_API_KEY, or chat.judge.apiKey"),
        ({"OPENAI_API_KEY": "sk-…"}, "OPENAI_API_KEY holds a line break or a character that no key has"),
        ({"OPENAI_BASE_URL": "localhost"}, "the environment variable OPENAI_BASE_URL must be a whole address"),
    ],
)
def test_an_environment_that_cannot_work_is_named(environment, problem):
    with pytest.raises(BrokenError, match=problem):
        endpoint_of(settings(), environment)


@pytest.mark.parametrize(
    ("first", "second", "is_same"),
    [
        ("openai/GPT-4o", "gpt-4o-2024-08-06", True),
        ("openai:gpt-4", "gpt-4-0613", True),
        ("us.anthropic.claude-sonnet-4-5-20250929-v1:0", "anthropic/claude-sonnet-4.5", True),
        ("claude-opus-4@20250514", "claude-opus-4-latest", True),
        ("ollama/llama3.1:latest", "llama-3.1", True),
        ("/models/Qwen2.5-7B-Instruct-Q4_K_M.gguf", "Qwen/Qwen2.5-7B-Instruct", True),
        ("gpt-4o", "gpt-4o-mini", False),
        ("gpt-4.1", "gpt-5.1", False),
        ("claude-sonnet-4", "claude-sonnet-4-5", False),
        ("mistral:7b", "gemma:7b", False),
        ("llama3.1:8b", "llama3.1:70b", False),
    ],
)
def test_one_model_under_two_names(first, second, is_same):
    assert is_same_model(first, second) == is_same


def test_the_breaker_tries_again_one_at_a_time_and_ever_less_often(monkeypatch):
    now = 0
    monkeypatch.setattr("chatproof.validators.judge.client.time", SimpleNamespace(monotonic=lambda: now))
    breaker = CircuitBreaker()

    def is_let_through(*, fails):
        try:
            breaker.admit()
        except BrokenError:
            return False
        breaker.record("down" if fails else None)
        return True

    assert all(is_let_through(fails=fails) for fails in [True, True, False, True, True, True])
    now = 29
    assert not is_let_through(fails=False)
    now = 30
    assert is_let_through(fails=True)
    now = 89
    assert not is_let_through(fails=False)
    now = 90
    breaker.admit()
    assert not is_let_through(fails=False)
    breaker.record(None)
    assert all(is_let_through(fails=True) for _ in range(3))
    now = 120
    assert is_let_through(fails=False)
