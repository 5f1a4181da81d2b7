"""Write a log, and run the command on it in this process."""

import json
from pathlib import Path

from typer.testing import CliRunner

from chatproof.cli import app
from chatproof.loading.probes import load_probes


def messages(*exchanges):
    """Each is a question, its reply and perhaps a rating."""
    return [
        message
        for question, reply, *rating in exchanges
        for message in (
            {"role": "user", "content": question},
            {"role": "assistant", "content": reply} | ({"feedback": rating[0]} if rating else {}),
        )
    ]


def as_lines(*records):
    return "".join(f"{json.dumps(record)}\n" for record in records)


def log(*conversations):
    """Each is one exchange, or a list of them."""
    records = [{"messages": messages(*one if isinstance(one, list) else [one])} for one in conversations]
    Path("log.jsonl").write_text(as_lines(*records), encoding="utf-8")


def chatproof(*arguments, status=0):
    run = CliRunner().invoke(app, arguments, catch_exceptions=False)
    assert run.exit_code == status, run.output
    return run


def harvest(*options, status=0):
    return chatproof("harvest", "log.jsonl", *options, status=status)


def probes_in(name="harvest.json"):
    """By their last question."""
    return {probe.conversation()[-1].question: probe for probe in load_probes([Path(name)], Path.cwd())}


def written():
    return json.loads(Path("harvest.json").read_text(encoding="utf-8"))
