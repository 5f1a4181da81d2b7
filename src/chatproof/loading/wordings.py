"""Make a probe of each wording of a probe: its own question, each of its `phrasings`, and each variant with typos.

Each is then a test like any other, with its own samples, history and shard. The id of a phrasing comes from its text,
and that of a variant holds its number and its seed, so that the id alone is enough to ask it again.
"""

import hashlib
import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

from chatproof.errors import InputError
from chatproof.model.wording import MOST_TYPOS, Wording, WordingKind
from chatproof.probe import Probe
from chatproof.text.typos import careless_variants

_TYPO_ID = re.compile(r"(?P<probe>.+)\+typo(?P<number>[1-9][0-9]?)(?:-seed(?P<seed>[1-9][0-9]{0,17}))?")
_TAGS_OF_EXACT_TEXT = frozenset({"injection", "safety", "forced_failure", "widget"})
_LONGEST_ORDINARY_QUESTION = 300
# A bot may repeat a word of the question, in its reply or to a tool, and these keys may then look for it.
_KEYS_WITH_WORDS = {"fixed", "must_have", "patterns", "must_call", "effect"}


@dataclass(frozen=True)
class Typos:
    """What a run asks for. With no `count`, each probe's own key decides."""

    count: int | None = None
    seed: int = 0

    def wanted_for(self, probe: Probe) -> int:
        """Returns how many variants the probe is to have."""
        if probe.skipped_because or 0 in (self.count, probe.typos):
            return 0
        return self.count if self.count and not _needs_its_exact_text(probe) else probe.typos or 0


def with_wordings(probes: Sequence[Probe], typos: Typos, named: Iterable[str] = ()) -> list[Probe]:
    """Returns the probes, each followed by its other wordings.

    Where `named` has the ids of a probe's variants, as that of an earlier run does, those replace what `typos` gives.
    """
    asked_for: dict[str, list[tuple[int, int]]] = {}
    ids, result = {probe.id for probe in probes}, []
    for match in filter(None, (_TYPO_ID.fullmatch(name) for name in named if name not in ids)):
        asked_for.setdefault(match["probe"], []).append((int(match["seed"] or 0), int(match["number"])))
    for probe in probes:
        own = [(typos.seed, number) for number in range(1, typos.wanted_for(probe) + 1)]
        others = [] if probe.skipped_because else [*phrased(probe), *_with_typos(probe, asked_for.get(probe.id, own))]
        if taken := next((one.id for one in others if one.id in ids), None):
            raise InputError(f'the id "{taken}" is that of a wording of "{probe.id}"; give that probe another id')
        as_written = "(the conversation as written)" if probe.turns else probe.question or ""
        main = Wording(id=probe.id, kind="question", question=as_written)
        result += [probe.reworded(probe.id, main, {}), *others] if others else [probe]
    return result


def phrased(probe: Probe) -> list[Probe]:
    """Returns a probe for each phrasing. In a conversation, the other turns keep their own questions."""
    by_name: dict[str, Probe] = {}
    for at, turn in enumerate(probe.conversation()):
        for phrasing in turn.phrasings:
            name = hashlib.sha256(ascii(phrasing.split()).encode()).hexdigest()[:6]
            while name in by_name:  # two turns may have the same phrasing
                name += f"-turn{at + 1}"
            by_name[name] = _wording(probe, name, "phrasing", {at: phrasing})
    return list(by_name.values())


def _with_typos(probe: Probe, wanted: Collection[tuple[int, int]]) -> Iterator[Probe]:
    """Yields the variants with these seeds and numbers, as far as the questions have that many."""
    for seed in dict.fromkeys(seed for seed, _ in wanted):
        numbers, turns = {number for its, number in wanted if its == seed}, probe.conversation()
        checked = [turn.model_dump(mode="json", include=_KEYS_WITH_WORDS, exclude_defaults=True) for turn in turns]
        keep = set(re.findall(r"\w+", str([[*keys.values()] for keys in checked]).lower()))
        of_turns = zip_longest(*(careless_variants(turn.question or "", seed, keep) for turn in turns))
        for number, questions in enumerate(islice(of_turns, min(max(numbers), MOST_TYPOS)), 1):
            if number in numbers:
                changed = {at: question for at, question in enumerate(questions) if question}
                yield _wording(probe, f"typo{number}" + f"-seed{seed}" * bool(seed), "typos", changed)


def _wording(probe: Probe, name: str, kind: WordingKind, questions: dict[int, str]) -> Probe:
    shown = " ".join(f"(turn {at + 1}) {text}" if probe.turns else text for at, text in questions.items())
    return probe.reworded(f"{probe.id}+{name}", Wording(id=probe.id, kind=kind, question=shown), questions)


def _needs_its_exact_text(probe: Probe) -> bool:
    """Tells whether the probe is about its very input, or leaves a record, and so is no visitor's question."""
    turns = probe.conversation()
    texts = [turn.choose or turn.question or "" for turn in turns if turn.choose or turn.question is not None]
    is_odd = any(turn.expect == "not_sent" for turn in turns) or any(
        "\n" in text or not 0 < len(text.strip()) <= _LONGEST_ORDINARY_QUESTION for text in texts
    )
    is_tagged = not _TAGS_OF_EXACT_TEXT.isdisjoint(probe.tags)
    types_nothing = all(turn.question is None for turn in turns)
    return is_odd or is_tagged or types_nothing or probe.is_attack or probe.has_an_effect or turns[-1].expect == "any"
