"""Check the options of `chatproof load`, and read them as what they mean."""

import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast, get_args
from urllib.parse import urlsplit

from chatproof.console.option_values import chosen_channel, probe_by_id
from chatproof.errors import InputError
from chatproof.features.load.protocol import MAX_DURATION_S, MAX_USERS, MAX_WORKERS, MasterAddress, Pace
from chatproof.loading.config import Suite, load_suite
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.model.backends import BackendName
from chatproof.probe import Probe
from chatproof.reports.safe_text import one_line
from chatproof.runner.backends import why_not_played

_USERS, _DURATION_S, _THINK_S = 10, 60, 1
_RAMP_UP_SHARE = 0.1
_LISTEN = MasterAddress("127.0.0.1", 5557)
_TIME = re.compile(r"(?:(\d{1,9}) ?h ?)?(?:(\d{1,9}) ?m(?:in)? ?)?(?:(\d{1,9}(?:\.\d*)?|\.\d+) ?s?)?", re.ASCII)
# It suits any bot, and shows a mix-up in one that remembers.
_DEFAULT_PROBE = {
    "id": "recalls-reference",
    "turns": [
        {"question": "My reference is {marker}.", "expect": "any"},
        {"question": "What was my reference?", "expect": "any"},
    ],
}


def backend_to_test(channel: str | None, url: str | None, config: Path | None) -> BackendName:
    """Return the channel to test. Without --channel, it is the first that the configuration has."""
    if channel is not None:
        if (chosen := chosen_channel(channel)) == "browser":
            raise InputError("--channel browser: a load test asks the backend; choose signalr or http")
        return chosen
    chat = load_suite(config, will_browse=False).settings.chat
    configured = [name for name in get_args(BackendName) if getattr(chat, name).model_fields_set]
    if not configured or (len(configured) > 1 and urlsplit(url or "").path.strip("/")):
        raise InputError("a load test asks the backend: pass --channel signalr or --channel http, and its --url")
    return cast(BackendName, configured[0])


def read_pace(
    users: int | None, duration: str | None, ramp_up: str | None, think: str | None, workers: int | None
) -> Pace:
    users = _USERS if users is None else users
    if not 1 <= users <= MAX_USERS:
        raise InputError(f"--users {users}: must be from 1 to {MAX_USERS:,}")
    if not (duration_s := _seconds("--duration", duration, _DURATION_S)):
        raise InputError(f"--duration {duration}: a load test cannot go on without an end; give its length")
    if (ramp_up_s := _seconds("--ramp-up", ramp_up, round(duration_s * _RAMP_UP_SHARE, 3))) >= duration_s:
        raise InputError(f"--ramp-up {ramp_up}: is part of the test's {duration_s:g} s, so it must be shorter")
    if workers is not None and not 1 <= workers <= (most := min(users, MAX_WORKERS)):
        raise InputError(f"--expect-workers {workers}: must be from 1 to {most} for {users} users")
    think_s = _seconds("--think", think, _THINK_S)
    return Pace(users=users, duration_s=duration_s, ramp_up_s=ramp_up_s, think_s=think_s, workers=workers or 1)


def address_to_listen_on(listen: str | None, workers: int | None) -> MasterAddress | None:
    """Return where this command waits for its workers, if it has any."""
    if listen is None:
        return _LISTEN if workers else None
    if not workers:
        raise InputError("--listen is for a master; say with --expect-workers how many workers it waits for")
    return _address("--listen", listen)


def address_to_join(join: str, for_the_master: Mapping[str, object]) -> MasterAddress:
    """Return where this worker's master is. Each of the options `for_the_master` must be None."""
    if given := [name for name, value in for_the_master.items() if value is not None]:
        raise InputError(f"--join: a worker plays what its master says; give {', '.join(given)} to the master")
    return _address("--join", join)


def probes_to_play(paths: Sequence[Path], ids: Sequence[str], suite: Suite) -> tuple[list[Probe], dict[str, str]]:
    """Return the chosen probes that can be played, and by id the reason why each other cannot."""
    if not (paths or ids or suite.probe_dir.exists() or "probe_dir" in suite.settings.chat.model_fields_set):
        return [Probe.model_validate(_DEFAULT_PROBE)], {}
    paths = paths or [suite.probe_dir]
    if not (known := {probe.id: probe for probe in load_probes(paths, suite.root)}):
        raise no_probes_in(paths)
    chosen = [probe_by_id(name, known) for name in dict.fromkeys(ids)] or list(known.values())
    skipped = {probe.id: reason for probe in chosen if (reason := _why_skipped(probe, suite))}
    if len(skipped) == len(chosen):
        raise InputError(*(f"no probe is left to play: {name} {reason}" for name, reason in skipped.items()))
    return [probe for probe in chosen if probe.id not in skipped], skipped


def _why_skipped(probe: Probe, suite: Suite) -> str | None:
    if probe.skip:
        return f"is to be skipped: {one_line(probe.skip)}"
    if probe.has_an_effect:
        return "has an effect, and would leave a record in every conversation"
    if not all(turn.is_one_message for turn in probe.conversation()):
        return "is a visit (knows, goal, upload, fill or wait_s), and a load test sends only fixed messages"
    return "is a draft" if probe.is_draft else why_not_played(probe, suite)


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
