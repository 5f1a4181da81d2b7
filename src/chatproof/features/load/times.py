"""Percentiles, and how much was under way at once."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from chatproof.features.load.data import Interval, Times
from chatproof.features.load.plan import Exchange, Pulse

_MOST_INTERVALS, _FEWEST_INTERVALS = 120, 6
_REPLIES_IN_AN_INTERVAL = 40


@dataclass(frozen=True, slots=True)
class Timing:
    """What the figures need of an exchange."""

    probe: str
    sent_s: float
    ended_s: float
    is_finished: bool
    first_text_s: float | None
    reply_s: float | None

    @classmethod
    def of(cls, exchange: Exchange) -> "Timing":
        """A reply that ran out of time enters with the time that it was waited for: without it, the slowest would be
        missing. Any other failure does not, as a quick error would flatter the bot."""
        reply, first_text_s, reply_s = exchange.reply, None, None
        is_finished = reply.outcome == "answered"
        if is_finished or (exchange.ran_out_of_time and exchange.turn is not None):
            reply_s = reply.total_s if is_finished and reply.total_s is not None else exchange.waited_s
            first_text_s = reply_s if reply.first_text_s is None else reply.first_text_s
        return cls(exchange.probe, exchange.at_s, exchange.at_s + exchange.waited_s, is_finished, first_text_s, reply_s)


def samples_needed(percent: int) -> int:
    """With fewer, the percentile is just the slowest of them."""
    return math.ceil(100 / (100 - percent))


def times_of(values: Iterable[float | None]) -> Times:
    """By nearest rank, so each is a time that was measured."""
    known = sorted(round(value, 3) for value in values if value is not None)
    p50, p95, p99 = (
        known[math.ceil(len(known) * percent / 100) - 1] if len(known) >= samples_needed(percent) else None
        for percent in (50, 95, 99)
    )
    return Times(samples=len(known), p50=p50, p95=p95, p99=p99, max=known[-1] if known else None)


def most_at_once(spans: Iterable[tuple[float, float]]) -> int:
    edges = sorted(edge for start, end in spans if start < end for edge in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in edges), default=0)


def timeline(timings: Sequence[Timing], pulses: Sequence[Pulse], elapsed_s: float) -> list[Interval]:
    """The intervals are wide enough to have a p95, as far as the test's length allows."""
    if elapsed_s <= 0:
        return []
    number = min(max(len(timings) // _REPLIES_IN_AN_INTERVAL, _FEWEST_INTERVALS), _MOST_INTERVALS)
    number = max(min(number, int(elapsed_s)), 1)
    width_s = elapsed_s / number

    def place(at_s: float) -> int:
        return min(int(at_s / width_s), number - 1)

    ended: list[list[Timing]] = [[] for _ in range(number)]
    for timing in timings:
        ended[place(timing.ended_s)].append(timing)
    users: list[dict[int, int]] = [{} for _ in range(number)]
    since_s: dict[int, float] = {}
    for pulse in pulses:  # each tells of the time since its worker's last one
        for index in range(place(since_s.get(pulse.worker, 0)), place(pulse.at_s) + 1):
            users[index][pulse.worker] = max(users[index].get(pulse.worker, 0), pulse.users)
        since_s[pulse.worker] = pulse.at_s
    return [
        Interval(
            until_s=round((index + 1) * width_s, 3),
            users=sum(users[index].values()),
            replies_per_s=round(sum(one.is_finished for one in own) / width_s, 3),
            errors_per_s=round(sum(not one.is_finished for one in own) / width_s, 3),
            first_text_s=times_of(one.first_text_s for one in own),
            reply_s=times_of(one.reply_s for one in own),
        )
        for index, own in enumerate(ended)
    ]
