"""The pacer, on a clock that moves only when it sleeps."""

from types import SimpleNamespace

import pytest

from chatproof.errors import BrokenError
from chatproof.model.run import Shard
from chatproof.model.settings import Chat
from chatproof.runner import pacing
from chatproof.runner.pacing import Allowance, Pacer
from chatproof.runner.shared_state import SharedState

REMOTE, LOCAL = "https://staging.example.com/", "http://127.0.0.1:8000/"


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(now=1000.0)
    clock.sleep = lambda seconds: setattr(clock, "now", clock.now + seconds)
    monkeypatch.setattr(pacing, "time", SimpleNamespace(monotonic=lambda: clock.now))
    return clock


def pacer(clock, shared=None, url=LOCAL, **chat):
    return Pacer(Allowance.of(Chat(**chat), [url], None), shared or SharedState(), clock.sleep)


def send(clock, *pacers):
    return [(one.await_turn(), clock.now)[1] for one in pacers]


def test_processes_that_share_a_folder_share_the_minute_and_the_cap(clock, tmp_path):
    both = [pacer(clock, SharedState(tmp_path), messagesPerMinute=10, maxMessages=30) for _ in range(2)]

    times = send(clock, *both * 15)

    assert max(sum(start <= time <= start + 60 for time in times) for start in times) == 10
    for one in both:
        with pytest.raises(BrokenError, match=r"the run has sent its 30 messages; raise chat\.maxMessages"):
            one.await_turn()


@pytest.mark.parametrize(
    ("url", "chat", "cap"),
    [
        (REMOTE, {}, 500),
        ("http://10.0.0.5/", {}, 500),
        ("http://localhost.example.com/", {}, 500),
        (REMOTE, {"maxMessages": 0}, None),
        (LOCAL, {}, None),
        ("http://shop.localhost/", {}, None),
        ("http://[::1]/", {}, None),
        (LOCAL, {"maxMessages": 7}, 7),
    ],
)
def test_the_cap_is_on_by_default_for_a_remote_site(url, chat, cap):
    assert Allowance.of(Chat(**chat), [LOCAL, url], None).cap == cap


@pytest.mark.parametrize(("rate", "cap"), [(20, 100), (2, 2)])
def test_shards_divide_the_limits(rate, cap):
    chat = Chat(messagesPerMinute=rate, maxMessages=cap)

    shares = [Allowance.of(chat, [REMOTE], Shard(number=number, total=3)) for number in (1, 2, 3)]

    assert sum(share.cap for share in shares) == cap
    assert 0.95 * rate < sum(60 / share.gap_s for share in shares) <= rate


def test_a_429_pauses_everything_and_slows_what_follows(clock):
    paced = pacer(clock)
    assert send(clock, paced, paced) == [1000, 1000]

    clock.sleep(1)
    for _ in range(8):  # all that were in flight
        paced.hold_back(20, tried_at=1000)
    paced.await_no_pause()

    assert send(clock, paced, paced) == [1021, 1021.5]


def test_a_site_that_keeps_refusing_stops_the_run_but_an_answer_starts_the_count_anew(clock):
    paced = pacer(clock)

    def refuse(times):
        for _ in range(times):
            paced.hold_back(0, *send(clock, paced))

    refuse(4)
    paced.note_answer(*send(clock, paced))
    refuse(4)
    assert paced.stopped_because is None
    refuse(1)
    assert "still answers with HTTP 429 after 4 pauses" in paced.stopped_because


def test_a_pause_past_the_limit_is_not_waited(clock):
    paced = pacer(clock)

    paced.hold_back(3600, tried_at=clock.now)

    with pytest.raises(BrokenError, match="asks for a pause of 3600 s"):
        paced.await_no_pause()


def test_what_failed_once_is_not_done_again_by_another_process(tmp_path):
    calls = []

    def log_in():
        calls.append(1)
        raise BrokenError("wrong password", "blocked")

    for shared in (SharedState(tmp_path), SharedState(tmp_path)):
        with pytest.raises(BrokenError, match="wrong password"):
            shared.once("log-in", log_in)

    assert calls == [1]
