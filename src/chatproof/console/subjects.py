"""Tell what `chatproof calibrate` was given: questions, ids of probes, or probe files."""

import os
import re
from collections.abc import Sequence
from contextlib import suppress
from difflib import get_close_matches
from functools import cache
from pathlib import Path

from chatproof.errors import InputError
from chatproof.loading.config import Suite
from chatproof.loading.probe_files import is_a_data_file
from chatproof.loading.probes import load_probes, no_probes_in
from chatproof.probe import Probe

# One word of a spaced script, with no question mark, or a module's name.
_NAME = re.compile(r"[\w.:~/\\-]+|.*\.py", re.ASCII | re.IGNORECASE)
_NEARLY_AN_ID = 0.9
_MOST_IDS_SHOWN = 10


def choose_probes(subjects: Sequence[str], ids: Sequence[str], suite: Suite) -> list[Probe]:
    """`ids` narrow the files named, or else the suite. A slip in a name is an error, and is not sent to the bot."""

    @cache
    def of_the_suite() -> dict[str, Probe]:
        probes = load_probes([suite.probe_dir], suite.root) if suite.probe_dir.exists() else []
        return {probe.id: probe for probe in probes}

    paths = [Path(subject) for subject in subjects if os.path.exists(subject)]  # noqa: PTH110 (never raises)
    in_files = {probe.id: probe for probe in load_probes(paths, suite.root)}
    if paths and not in_files:
        raise no_probes_in(paths)
    chosen = [probe_by_id(name, in_files or of_the_suite()) for name in ids] or list(in_files.values())
    for subject in (one for one in subjects if Path(one) not in paths or not one):
        if _NAME.fullmatch(subject) or is_a_data_file(subject):
            chosen.append(probe_by_id(subject, in_files | of_the_suite(), may_be_more=True))
            continue
        known: dict[str, Probe] = {}
        with suppress(InputError):  # a question needs no probes, so a faulty file need not stop it
            known = of_the_suite()
        is_an_id = get_close_matches(subject, known, 1, _NEARLY_AN_ID) and not subject.endswith("?")
        chosen.append(probe_by_id(subject, known, may_be_more=True) if is_an_id else _question(subject, suite))
    if not chosen:
        listed = ", ".join(list(of_the_suite())[:_MOST_IDS_SHOWN])
        raise InputError(
            "name what to calibrate: a question in quotes, a probe's id, or a probe file or folder"
            + (f". The suite's first ids are {listed}" if listed else "")
        )
    return list({probe.id: probe for probe in chosen}.values())


def probe_by_id(name: str, probes: dict[str, Probe], *, may_be_more: bool = False) -> Probe:
    if name in probes:
        return probes[name]
    near = get_close_matches(name, probes, 1)
    fix = f'did you mean "{near[0]}"?' if near else "`chatproof probes` lists the ids."
    if not may_be_more:
        raise InputError(f"--probe {name}: no probe has this id; {fix.removesuffix('.')}")
    raise InputError(
        f'"{name}" is no file, folder or id of a probe; {fix} To ask it as a question, put all of it in quotes and '
        'end it with "?"'
    )


def _question(text: str, suite: Suite) -> Probe:
    if not text.strip():
        raise InputError("the question is blank; name a question, a probe's id, or a probe file or folder")
    # The id becomes the name of a file.
    return Probe(id=Probe(question=suite.secrets.redact(text)).id, question=text)
