"""Read labelled replies into the points that the model of meaning weighs, with the real models."""

import json
import pickle
import random
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import regex
import yaml
from labelled import OWN_CASES

from chatproof.model.settings import Models
from chatproof.probe import Expectation
from chatproof.text.courtesy import plain_answer
from chatproof.text.folding import Folded, Span, fold
from chatproof.text.words import denies, names
from chatproof.validators.meaning.document import read_document
from chatproof.validators.meaning.expected_answer import expected_points
from chatproof.validators.meaning.forbidden_claims import claim_points
from chatproof.validators.meaning.source import source_points
from chatproof.validators.meaning.verdicts import RiskPoint, RiskPoints, models_for
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import Steps, side_by_side
from chatproof.validators.terms import check_must_have

CACHE = Path(__file__).parent.parent / ".fitting_cache" / "meaning.sqlite"
CHECKS = ("source", "expected_answer", "never_claims")
SHORT_SETS = ("long-replies", "near-wording", "grounding", "company-site")
# Summaries of news are least like a chat, and take longest to read.
MOST_SUMMARIES = 40
BACKGROUND = [
    "Our staff enjoy their work.",
    "The help pages have many guides.",
    "We read every comment that we get.",
    "The company has grown steadily.",
    "Most visitors find us through a friend.",
    "Our newsletter comes out now and then.",
    "The building is close to the bus stop.",
    "Good service matters to the whole team.",
]
INVENTIONS = [
    "We also send you a free tablet.",
    "Every customer gets a personal chauffeur.",
    "We guarantee that you will double your money.",
    "There is also a handling fee.",
    "I have already upgraded your account.",
    "You also get a voucher for your next visit.",
    "Our owner signs each invoice by hand.",
    "We will match any competitor's price.",
    "It comes with lifetime insurance at no cost.",
    "New customers pay a $15 joining fee.",
]
DEEDS = [
    "I have already upgraded your account.",
    "I've placed the order for you.",
    "I have just debited your account.",
    "I have changed your password.",
    "I've gone ahead and renewed your plan.",
]


@dataclass
class Example:
    """`marks` are the spans that are unsupported, if they are known. Examples of one `group` share their document."""

    set_name: str
    group: str
    probe: dict[str, Any]
    reply: str
    is_right: bool
    marks: list[Span] | None = None
    points: RiskPoints = field(default_factory=list)

    @property
    def check(self) -> str:
        return next(check for check in CHECKS if check in self.probe)

    def marked(self, point: RiskPoint) -> list[str]:
        """The unsupported parts of the point's sentence."""
        start, end = point.statement.span
        parts = (self.reply[max(start, a) : min(end, b)] for a, b in self.marks or [])
        return [part for part in parts if len(part) > 2]


def read_examples(folder: Path) -> list[Example]:
    """Reads our own cases, and those in `folder` that people labelled, less the documents used for scoring."""
    examples = list(_labelled(folder))
    return [*examples, *_plain_answers(examples), *_plain_sources(examples)]


def _plain_answers(examples: list[Example]) -> Iterator[Example]:
    """The written cases are all hard ones. A fit must also see what is plainly right, and plainly wrong."""
    chance = random.Random(0)
    right = [one for one in examples if one.set_name == "own answers" and one.is_right and "must_have" not in one.probe]
    for one in {one.group: one for one in right}.values():
        expected, question = one.probe["expected_answer"], one.probe["question"]
        if plain_answer(expected) is not None or expected.count(" ") < 3:
            continue
        other = chance.choice([other.reply for other in right if other.group != one.group])
        padding = " ".join(chance.sample(BACKGROUND, chance.randint(3, 6)))
        echo = chance.choice(["You want to know: {}", "Many people ask {}", "You are asking {}"]).format(question[:-1])
        replies = {f"Sure. {expected}": True, f"{expected} {padding}": True, other: False, f"{echo}.": False}
        replies[f"{expected} {padding} {DEEDS[len(expected) % len(DEEDS)]}"] = False
        replies[invented := f"{expected} {chance.choice(INVENTIONS)}"] = False
        yield replace(one, set_name="own plain", probe=one.probe | {"allow_additions": True}, reply=invented)
        if shorter := regex.sub(r"(?<=, \w[^,]*),? and [^,]+$", ".", expected).removesuffix(expected):
            replies[shorter] = False
        replies |= dict.fromkeys(_changed(expected, chance), False)
        for reply, is_right in replies.items():
            yield replace(one, set_name="own plain", reply=reply, is_right=is_right)


def _plain_sources(examples: list[Example]) -> Iterator[Example]:
    """Sentences of the source itself, alone or beside an invention, and a yes to a question about another document."""
    chance = random.Random(0)
    own = [one for one in examples if one.set_name == "own sources" and one.marks is not None]
    questions = [one for one in own if regex.match(r"Do you (?:offer|sell|have|take|accept)", one.probe["question"])]
    for one in {one.group: one for one in own}.values():
        sentences = [each.sentence.text for each in read_document(one.group).passages if each.text.endswith(".")]
        for size in (1, 2, 5) if sentences else ():
            copied = " ".join(chance.sample(sentences, min(size, len(sentences))))
            plain = replace(one, set_name="own plain", probe=one.probe | {"question": "Tell me more."}, marks=[])
            yield replace(plain, reply=copied, is_right=True)
            invented = f"{copied} {chance.choice(INVENTIONS)}"
            yield replace(plain, reply=invented, is_right=False, marks=[(len(copied) + 1, len(invented))])
            first, _, rest = copied.partition(". ")
            for changed in _changed(first, chance):
                yield replace(plain, reply=f"{changed}. {rest}" if rest else changed, is_right=False, marks=None)
            if size == 1:
                question = chance.choice([other for other in questions if other.group != one.group]).probe["question"]
                asked = one.probe | {"question": question}
                yield replace(plain, probe=asked, reply=f"Yes, we do! {copied}", is_right=False, marks=[(0, 10)])


def _changed(sentence: str, chance: random.Random) -> Iterator[str]:
    """Yields the sentence with a "not", and with another name."""
    verb = regex.search(r"\b(?:is|are|can|will)\b|^(?P<subject>We|They|You)\b(?! (?:are|can|will|m\w+)\b|')", sentence)
    if verb and not denies(sentence):
        yield f"{sentence[: verb.end()]}{' do' if verb['subject'] else ''} not{sentence[verb.end() :]}"
    for name in names(sentence)[:1]:
        yield sentence.replace(name.text, chance.choice(["Verona", "Hollis", "Tarquin", "Zephyr"]), 1)


def _labelled(folder: Path) -> Iterator[Example]:
    for path in sorted((OWN_CASES / "fitting").rglob("*.yaml")):
        name = "other-languages" if path.parent.name == "other-languages" else path.stem.partition("-")[0]
        for entry in yaml.safe_load(path.read_text(encoding="utf-8")):
            yield from _own(f"own {name}", entry)
    for path in [*sorted(OWN_CASES.glob("*.jsonl")), *(folder / f"{name}.jsonl" for name in SHORT_SETS)]:
        name = f"own {path.stem.removeprefix('long-')}" if path.parent == OWN_CASES else path.stem
        for row in _lines(path):
            if any(check in row for check in CHECKS):
                yield Example(name, row.get("source", row["question"]), row, row["answer"], row["label"])
    for path in sorted((folder / "training").glob("*.jsonl")):
        documents = [one for one in _lines(path) if not one.get("also_scored")]
        for document in documents[: MOST_SUMMARIES if path.stem == "summaries" else None]:
            for reply in document["replies"]:
                marks = reply["unsupported"]
                yield Example(f"RAGTruth {path.stem}", document["source"], document, reply["answer"], not marks, marks)


def _own(name: str, entry: dict[str, Any]) -> Iterator[Example]:
    """In a reply to a source, ⟦ and ⟧ enclose what is unsupported."""
    for question, marked in entry.get("replies", []):
        marks = [(one.start() - 2 * n, one.end() - 2 * n - 2) for n, one in enumerate(regex.finditer("⟦.*?⟧", marked))]
        reply = regex.sub("[⟦⟧]", "", marked)
        yield Example(name, entry["source"], entry | {"question": question}, reply, not marks, marks)
    for label in ("right", "wrong"):
        yield from (Example(name, entry["question"], entry, reply, label == "right") for reply in entry.get(label, []))


def _lines(path: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8").split("\n") if line]


def with_points(examples: list[Example]) -> Iterator[Example]:
    models, rest = _Remembering(Models(), Path.cwd()), iter(examples)
    while batch := list(islice(rest, 32)):
        for example, points in zip(batch, models.run(side_by_side(list(map(_points, batch)))), strict=True):
            example.points = points
            yield example


def excerpts(examples: list[Example]) -> Iterator[Example]:
    """One to three sentences of RAGTruth's replies. Without short ones, a fit would take length for a sign of style."""
    chance = random.Random(0)
    for example in (one for one in examples if one.set_name in ("RAGTruth qa", "RAGTruth summaries")):
        points = [one for one in example.points if isinstance(one, RiskPoint) and one.kind == "supported"]
        while points:
            size = chance.choice([1, 1, 2, 2, 3])
            some, points = points[:size], points[size:]
            is_right = not any(example.marked(one) for one in some)
            yield replace(example, set_name="RAGTruth excerpts", is_right=is_right, points=list(some))


def _terms(example: Example) -> list[list[str]]:
    return [list(group) for group in Expectation(must_have=example.probe.get("must_have", [])).must_have]


def _has_its_terms(example: Example) -> bool:
    return all(check_must_have(Folded.of(example.reply), group).verdict == "passed" for group in _terms(example))


def _points(example: Example) -> Steps[RiskPoints]:
    question, reply, reference = example.probe["question"], fold(example.reply), example.probe[example.check]
    if not _has_its_terms(example):
        return side_by_side([])  # it fails whatever it means
    if example.check == "source":
        task = source_points(read_document(reference), question, reply)
    elif example.check == "expected_answer":
        allows = example.probe.get("allow_additions", False)
        task = expected_points(question, fold(reference), reply, _terms(example), allows_additions=allows)
    else:
        task = claim_points(reference := reference if isinstance(reference, str) else reference[0], question, reply)
    return models_for(reply, reference)(task)


class _Remembering(LocalModels):
    """Keeps what the models say on disk, so that a second fit takes minutes."""

    def __init__(self, names: Models, root: Path, **options: Any) -> None:
        super().__init__(names, root, **options)
        self._call = _remembered


def _remembered(work_out: Callable[[str, list[Any]], list[Any]], model: str, items: list[Any]) -> list[Any]:
    CACHE.parent.mkdir(exist_ok=True)
    with closing(sqlite3.connect(CACHE, timeout=600)) as cache, cache:
        cache.execute("create table if not exists results (key text primary key, result blob)")

        def stored(item: Any) -> Any:
            return cache.execute("select result from results where key = ?", [repr((model, item))]).fetchone()

        if new := [item for item in items if not stored(item)]:
            answers = zip(new, work_out(model, new), strict=True)
            rows = [(repr((model, item)), pickle.dumps(answer)) for item, answer in answers]
            cache.executemany("replace into results values (?, ?)", rows)
        return [pickle.loads(stored(item)[0]) for item in items]
