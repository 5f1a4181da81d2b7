"""Check the options of `chatproof load`, and read them as what they mean."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import cast, get_args
from urllib.parse import urlsplit

from chatproof.console.option_values import chosen_channel
from chatproof.errors import InputError
from chatproof.features.load.protocol import MAX_DURATION_S, MAX_USERS, MAX_WORKERS, MasterAddress, Pace
from chatproof.loading.config import load_suite
from chatproof.model.backends import BackendName

_USERS, _DURATION_S, _THINK_S = 10, 60, 1
_RAMP_UP_SHARE = 0.1
_LISTEN = MasterAddress("127.0.0.1", 5557)
_TIME = re.compile(r"(?:(\d{1,9}) ?h ?)?(?:(\d{1,9}) ?m(?:in)? ?)?(?:(\d{1,9}(?:\.\d*)?|\.\d+) ?s?)?", re.ASCII)


@dataclass(frozen=True)
class LoadOptions:
    """The parameters of `command.load`, as they were typed. A method raises InputError for those that it reads."""

    paths: list[Path] | None
    url: str | None
    channel: str | None
    users: int | None
    duration: str | None
    ramp_up: str | None
    think: str | None
    threshold: list[str] | None
    confirm_host: list[str] | None
    expect_workers: int | None
    listen: str | None
    join: str | None
    probe: list[str] | None
    project: str | None
    out: Path | None
    as_json: bool

    def backend(self, config: Path | None) -> BackendName:
        """Return the channel to test. Without --channel, it is the first that the configuration has."""
        if self.channel is not None:
            if (channel := chosen_channel(self.channel)) == "browser":
                raise InputError("--channel browser: a load test asks the backend; choose signalr or http")
            return channel
        chat = load_suite(config, will_browse=False).settings.chat
        configured = [name for name in get_args(BackendName) if getattr(chat, name).model_fields_set]
        if not configured or (len(configured) > 1 and urlsplit(self.url or "").path.strip("/")):
            raise InputError("a load test asks the backend: pass --channel signalr or --channel http, and its --url")
        return cast(BackendName, configured[0])

    def pace(self) -> Pace:
        users = _USERS if self.users is None else self.users
        if not 1 <= users <= MAX_USERS:
            raise InputError(f"--users {users}: must be from 1 to {MAX_USERS:,}")
        if not (duration_s := _seconds("--duration", self.duration, _DURATION_S)):
            raise InputError(f"--duration {self.duration}: a load test cannot go on without an end; give its length")
        ramp_up_s = _seconds("--ramp-up", self.ramp_up, round(duration_s * _RAMP_UP_SHARE, 3))
        if ramp_up_s >= duration_s:
            raise InputError(f"--ramp-up {self.ramp_up}: is part of the test's {duration_s:g} s, so it must be shorter")
        think_s = _seconds("--think", self.think, _THINK_S)
        return Pace(users=users, duration_s=duration_s, ramp_up_s=ramp_up_s, think_s=think_s)

    def address_to_listen_on(self, users: int) -> MasterAddress | None:
        """Return where this command waits for its workers, if it has any."""
        if self.expect_workers is None:
            if self.listen is not None:
                raise InputError("--listen is for a master; say with --expect-workers how many workers it waits for")
            return None
        if not 1 <= self.expect_workers <= (most := min(users, MAX_WORKERS)):
            raise InputError(f"--expect-workers {self.expect_workers}: must be from 1 to {most} for {users} users")
        return _LISTEN if self.listen is None else _address("--listen", self.listen)

    def address_to_join(self) -> MasterAddress:
        """Return where this worker's master is."""
        for_the_master = {
            "PATH": self.paths or None,
            "--probe": self.probe or None,
            "--users": self.users,
            "--duration": self.duration,
            "--ramp-up": self.ramp_up,
            "--think": self.think,
            "--threshold": self.threshold or None,
            "--expect-workers": self.expect_workers,
            "--listen": self.listen,
            "--out": self.out,
            "--json": self.as_json or None,
        }
        if given := [name for name, value in for_the_master.items() if value is not None]:
            raise InputError(f"--join: a worker plays what its master says; give {', '.join(given)} to the master")
        return _address("--join", self.join or "")


def _seconds(flag: str, text: str | None, default: float) -> float:
    if text is None:
        return default
    if not (match := _TIME.fullmatch(text.strip().lower())) or not match[0]:
        raise InputError(f"{flag} {text}: write a length of time, such as 0.5, 90s or 5m")
    hours, minutes, seconds = (float(part or 0) for part in match.groups())
    if (whole := 3600 * hours + 60 * minutes + seconds) > MAX_DURATION_S:
        raise InputError(f"{flag} {text}: must be at most {MAX_DURATION_S // 60} minutes")
    return whole


def _address(flag: str, text: str) -> MasterAddress:
    match = re.fullmatch(r"([\w.-]+)(?::(\d{1,5}))?", text, re.ASCII)
    if not match or not 0 < (port := int(match[2] or _LISTEN.port)) < 65536:
        raise InputError(f"{flag} {text}: write a host's name or IPv4 address, and a port, such as 10.0.0.5:5557")
    return MasterAddress(match[1], port)
