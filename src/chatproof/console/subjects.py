"""Find a probe by the id that the user typed."""

from difflib import get_close_matches

from chatproof.errors import InputError
from chatproof.probe import Probe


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
