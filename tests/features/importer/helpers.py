"""Write files into the current folder, import them, and grade replies against the probes."""

import json
from pathlib import Path

from chatproof import Reply
from chatproof.features.importer.run import import_files
from chatproof.loading.probes import load_probes
from chatproof.model.settings import Chat
from chatproof.validators.grader import Grader


def write(files):
    for name, content in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content if isinstance(content, str) else json.dumps(content), encoding="utf-8")


def imported(files, *given, out="imported.json"):
    """Returns the probes as a run would load them. By default every file is given."""
    write(files)
    import_files([Path(name) for name in given or files], Path(out))
    return load_probes([Path(out)], Path.cwd())


def passes(probe, text, turn=0):
    """Tells whether the probe's patterns accept the reply."""
    assert not probe.is_draft
    expectation = probe.conversation()[turn]
    results = Grader(Chat(), rules_only=True).grade(Reply(question=expectation.prompt, text=text), expectation)
    verdicts = {result.verdict for result in results if result.name.endswith("patterns")}
    assert verdicts
    return verdicts == {"passed"}


def todos(probe):
    texts = [text for turn in probe.conversation() for text in (turn.prompt, *(one for (one,) in turn.must_have))]
    return [text.removeprefix("{todo} ") for text in texts if text.startswith("{todo} ")]
