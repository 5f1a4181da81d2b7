"""Turn the values of --channel and --probe into what they name, for the commands that do not run pytest."""

from difflib import get_close_matches

from chatproof.channel import channel_named
from chatproof.errors import InputError
from chatproof.model.backends import ChannelName
from chatproof.probe import Probe


def chosen_channel(name: str | None) -> ChannelName:
    """Return the channel that --channel names, by default the browser."""
    try:
        return "browser" if name is None else channel_named(name)
    except ValueError as error:
        raise InputError(f"--channel: {error}") from None


def probe_by_id(name: str, probes: dict[str, Probe], *, could_be_a_question: bool = False) -> Probe:
    """Return the probe, or raise an error that suggests the nearest id."""
    if name in probes:
        return probes[name]
    near = get_close_matches(name, probes, 1)
    fix = f'did you mean "{near[0]}"?' if near else "`chatproof probes` lists the ids."
    if not could_be_a_question:
        raise InputError(f"--probe {name}: no probe has this id; {fix.removesuffix('.')}")
    raise InputError(
        f'"{name}" is no file, folder or id of a probe; {fix} To ask it as a question, put all of it in quotes and '
        'end it with "?"'
    )
