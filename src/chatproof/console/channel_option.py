"""_TimedReply --channel, for the commands that do not hand it to pytest."""

from chatproof.channel import channel_named
from chatproof.errors import InputError
from chatproof.model.backends import ChannelName


def chosen_channel(name: str | None) -> ChannelName:
    """Return the channel that --channel names, by default the browser."""
    try:
        return "browser" if name is None else channel_named(name)
    except ValueError as error:
        raise InputError(f"--channel: {error}") from None
