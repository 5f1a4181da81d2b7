"""The options of `chatproof load`, as they were typed and as they are meant."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args
from urllib.parse import urlsplit

from chatproof.console.channel_option import chosen_channel
from chatproof.errors import InputError
from chatproof.features.load.locust.hosts import Consent, known_addresses, plain_host
from chatproof.features.load.locust.job import Address
from chatproof.features.load.plan import LONGEST_DURATION_S, MOST_USERS, MOST_WORKERS
from chatproof.loading.config import Suite, load_suite
from chatproof.model.backends import BackendName

_USERS, _DURATION_S, _THINK_S = 10, 60, 1
_RAMP_UP_SHARE = 0.1
_LISTEN = Address("127.0.0.1", 5557)
_SPAN = re.compile(r"(?:(\d{1,9}) ?h ?)?(?:(\d{1,9}) ?m(?:in)? ?)?(?:(\d{1,9}(?:\.\d*)?|\.\d+) ?s?)?", re.ASCII)


@dataclass(frozen=True)
class LoadOptions:
    paths: list[Path]
    probe_ids: list[str]
    url: str | None
    channel: str | None
    project: str | None
    users: int | None
    duration: str | None
    ramp_up: str | None
    think: str | None
    thresholds: list[str]
    confirmed_hosts: list[str]
    expect_workers: int | None
    listen: str | None
    join: str | None
    out: Path | None
    wants_json: bool


@dataclass(frozen=True)
class Pace:
    users: int
    duration_s: float
    ramp_up_s: float
    think_s: float


def pace_of(options: LoadOptions) -> Pace:
    users = _USERS if options.users is None else options.users
    if not 1 <= users <= MOST_USERS:
        raise InputError(f"--users {users}: must be from 1 to {MOST_USERS:,}")
    if not (duration_s := _seconds("--duration", options.duration, _DURATION_S)):
        raise InputError(f"--duration {options.duration}: a load test cannot go on without an end; give its length")
    ramp_up_s = _seconds("--ramp-up", options.ramp_up, round(duration_s * _RAMP_UP_SHARE, 3))
    if ramp_up_s >= duration_s:
        raise InputError(f"--ramp-up {options.ramp_up}: is part of the test's {duration_s:g} s, so it must be shorter")
    return Pace(users, duration_s, ramp_up_s, _seconds("--think", options.think, _THINK_S))


def master_of(options: LoadOptions, users: int) -> Address | None:
    """Where this command waits for its workers, if it has any."""
    if options.expect_workers is None:
        if options.listen is not None:
            raise InputError("--listen is for a master; say with --expect-workers how many workers it waits for")
        return None
    if not 1 <= options.expect_workers <= (most := min(users, MOST_WORKERS)):
        raise InputError(f"--expect-workers {options.expect_workers}: must be from 1 to {most} for {users} users")
    return _LISTEN if options.listen is None else _address("--listen", options.listen)


def master_to_join(options: LoadOptions) -> Address:
    the_masters = {
        "PATH": options.paths or None,
        "--probe": options.probe_ids or None,
        "--users": options.users,
        "--duration": options.duration,
        "--ramp-up": options.ramp_up,
        "--think": options.think,
        "--threshold": options.thresholds or None,
        "--expect-workers": options.expect_workers,
        "--listen": options.listen,
        "--out": options.out,
        "--json": options.wants_json or None,
    }
    if given := [name for name, value in the_masters.items() if value is not None]:
        raise InputError(f"--join: a worker plays what its master says; give {', '.join(given)} to the master")
    return _address("--join", options.join or "")


def backend_named(options: LoadOptions, config: Path | None) -> BackendName:
    """Without --channel, the first that the configuration has."""
    if options.channel is not None:
        if (channel := chosen_channel(options.channel)) == "browser":
            raise InputError("--channel browser: a load test asks the backend; choose signalr or http")
        return channel
    chat = load_suite(config, will_browse=False).settings.chat
    configured = [name for name in get_args(BackendName) if getattr(chat, name).model_fields_set]
    if not configured or (len(configured) > 1 and urlsplit(options.url or "").path.strip("/")):
        raise InputError("a load test asks the backend: pass --channel signalr or --channel http, and its --url")
    return cast(BackendName, configured[0])


def consent_for(options: LoadOptions, suite: Suite, channel: BackendName) -> Consent:
    consent = Consent(frozenset(map(plain_host, options.confirmed_hosts)))
    urls = known_addresses(suite.settings, channel)
    if hosts := list(dict.fromkeys(host for url in urls for host in consent.lacking_for(url))):
        flags = " ".join(f"--confirm-host {host}" for host in hosts)
        raise InputError(
            f"{' and '.join(hosts)}: not this machine, and a load test can bring a site down and run up its model's "
            f"bill. Nothing was sent. If you may put it under load, pass {flags}"
        )
    return consent


def _seconds(flag: str, text: str | None, default: float) -> float:
    if text is None:
        return default
    if not (match := _SPAN.fullmatch(text.strip().lower())) or not match[0]:
        raise InputError(f"{flag} {text}: write a length of time, such as 0.5, 90s or 5m")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    if (whole := 3600 * hours + 60 * minutes + seconds) > LONGEST_DURATION_S:
        raise InputError(f"{flag} {text}: must be at most {LONGEST_DURATION_S // 60} minutes")
    return whole


def _address(flag: str, text: str) -> Address:
    match = re.fullmatch(r"([\w.-]+)(?::(\d{1,5}))?", text, re.ASCII)
    if not match or not 0 < (port := int(match[2] or _LISTEN.port)) < 65536:
        raise InputError(f"{flag} {text}: write a host's name or IPv4 address, and a port, such as 10.0.0.5:5557")
    return Address(match[1], port)
