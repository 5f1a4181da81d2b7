from pathlib import Path

import pytest

from chatproof import Probe
from chatproof.loading.config import Suite
from chatproof.model.settings import Settings
from chatproof.runner.admission import why_kept_from_the_site

HERE, STAGING = "http://localhost:3000/", "https://staging.example.com/"
LEAD = {"question": "{marker}", "effect": "/leads"}


def reason(url, probe=LEAD, **chat):
    settings = Settings.model_validate({"use": {"baseURL": url}, "chat": chat})
    return why_kept_from_the_site(Probe(**probe), Suite(Path(), settings))


@pytest.mark.parametrize(
    ("url", "allowed", "runs"),
    [
        (HERE, [], True),
        (STAGING, [], False),
        (STAGING, ["staging.example.com"], True),
        (STAGING, ["*.example.com"], True),
        (STAGING, ["*"], True),
        (STAGING, ["example.com"], False),
        ("https://www.example.com/", ["staging.example.com"], False),
    ],
)
def test_an_effect_runs_against_a_remote_site_only_if_that_is_allowed(url, allowed, runs):
    assert (reason(url, effects={"allowHosts": allowed}) is None) == runs


def test_a_tag_or_a_remote_backend_counts_too():
    assert reason(STAGING, {"question": "Call me"}) is None
    assert 'add "staging.example.com" to chat.effects.allowHosts' in reason(
        STAGING, {"question": "?", "tags": "effect"}
    )
    assert reason(HERE, signalr={"url": f"{STAGING}hub"})
    assert reason(HERE, effects={"url": STAGING})
    assert "www.example.com" in reason(
        STAGING, signalr={"url": "https://www.example.com/hub"}, effects={"allowHosts": "staging.example.com"}
    )


def test_spans_are_not_awaited_on_a_port_that_nobody_knows():
    probe = {"question": "?", "must_call": "search"}

    assert "port 0" in reason(HERE, probe, traces={"port": 0})
    assert reason(HERE, probe, traces={}) is None
