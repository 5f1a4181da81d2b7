"""Merge the wordings of a question.

An embedding alone puts "ship to France" nearer to "ship to Spain" than to many a true paraphrase. So two questions
must also have the same words, but for one. That makes the candidates a look-up, and spares most questions the model.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from chatproof.analysis.harvest.wording import Wording, WordingReader
from chatproof.model.settings import Models
from chatproof.validators.meaning.local_models import LocalModels
from chatproof.validators.meaning.steps import Matrix, Request, Steps

SAME_WORDS = 0.62
"""The least cosine of two questions that have the same words."""
ONE_OTHER_WORD = 0.8
VERB_MORE = 0.88
SYNONYMS = 0.83
"""The least cosine of two words that may stand for each other. Norway and Sweden have 0.80."""

_MOST_WORDS = 10_000
_MOST_COMPARED = 50
_SHORTEST_TYPO = 5
_BATCH = 512
_OPPOSING = ("un", "non", "dis", "de", "in", "im", "ir", "il", "re", "anti", "pre", "post", "ex", "up", "down", "out")

Embed = Callable[[Sequence[str]], Matrix]
Track = Callable[[Sequence[int], str], Iterable[int]]
"""Passes the items on, and shows the progress under a title."""


def untracked(items: Sequence[int], title: str) -> Iterable[int]:
    return items


def embedder(names: Models, root: Path) -> Embed:
    """It remembers no vector, as no text comes twice."""
    return lambda texts: LocalModels(names, root).run(_vectors(texts))


def merge(
    questions: Sequence[str], synonyms: Mapping[str, Sequence[str]], embed: Embed, track: Track = untracked
) -> list[int]:
    """For each question, the position of the first that is the same, which may be its own.

    Each is compared with that first one only, so that no chain of small steps joins two different questions.
    """
    reader = WordingReader(synonyms)
    wordings = [reader.read(questions[at]) for at in track(range(len(questions)), "Reading words")]
    alike = _alike_words(wordings, reader.spelt, embed, track)
    having = Counter(key for wording in wordings for key in _own_keys(wording))
    sought = {key for wording in wordings for key, _ in _other_keys(wording, alike) if key in having}
    with_a_rival = [
        at
        for at, wording in enumerate(wordings)
        if having[_key(wording, wording.words)] > 1
        or not sought.isdisjoint(_own_keys(wording))
        or any(key in having for key, _ in _other_keys(wording, alike))
    ]
    vectors = _embedded([questions[at] for at in with_a_rival], embed, track, "Embedding questions")
    firsts = list(range(len(questions)))
    rows_with: dict[int, list[int]] = {}
    for row, at in enumerate(with_a_rival):
        wording = wordings[at]
        matches = [
            (cosine, -other)
            for key, least in [(_key(wording, wording.words), SAME_WORDS), *_other_keys(wording, alike)]
            for other in rows_with.get(key, [])[:_MOST_COMPARED]
            if (cosine := float(vectors[row].astype(np.float32) @ vectors[other])) >= least
            and _may_be_one(wording, wordings[with_a_rival[other]])
        ]
        if matches:
            firsts[at] = with_a_rival[-max(matches)[1]]
        for key in () if matches else _own_keys(wording):
            rows_with.setdefault(key, []).append(row)
    return firsts


def _key(wording: Wording, words: Iterable[str], *, lacks_a_verb: bool = False) -> int:
    return hash((wording.decisive, frozenset(words), lacks_a_verb))


def _own_keys(wording: Wording) -> list[int]:
    shorter = [_key(wording, set(wording.words) - {verb}, lacks_a_verb=True) for verb in wording.verbs]
    return [_key(wording, wording.words), *shorter]


def _other_keys(wording: Wording, alike: Mapping[str, set[str]]) -> Iterator[tuple[int, float]]:
    """Those of the wordings that are one word away, each with the cosine that it needs."""
    words = set(wording.words)
    yield _key(wording, words, lacks_a_verb=True), VERB_MORE
    for verb in wording.verbs:
        yield _key(wording, words - {verb}), VERB_MORE
    for word in words:
        for other in alike.get(word, ()):
            yield _key(wording, words - {word} | {other}), ONE_OTHER_WORD


def _may_be_one(first: Wording, second: Wording) -> bool:
    differing = set(first.words) ^ set(second.words)
    return differing.isdisjoint([*first.names, *second.names]) and not first.is_reverse_of(second)


def _alike_words(
    wordings: Sequence[Wording], spelt: Mapping[str, str], embed: Embed, track: Track
) -> dict[str, set[str]]:
    """Synonyms and typos."""
    counts = Counter(word for wording in wordings for word in wording.words)
    pairs = [(word, typo) for word in counts for typo in _typos(word) if typo in counts]
    if len(common := [word for word, _ in counts.most_common(_MOST_WORDS)]) > 1:
        vectors = _embedded([spelt[word] for word in common], embed, track, "Embedding words").astype(np.float32)
        for start in range(0, len(common), _BATCH):
            near = np.argwhere(vectors[start : start + _BATCH] @ vectors.T >= SYNONYMS)
            pairs += [(common[start + row], common[column]) for row, column in near if start + row < column]
    alike: dict[str, set[str]] = {}
    for first, second in pairs:
        if first != second and _root(first).isdisjoint(_root(second)):
            alike.setdefault(first, set()).add(second)
            alike.setdefault(second, set()).add(first)
    return alike


def _typos(word: str) -> Iterator[str]:
    """A letter is dropped, or two change places. A wrong letter would make Iceland a typo of Ireland."""
    for at in range(1, len(word) - 1) if _SHORTEST_TYPO < len(word) < 20 else ():
        yield word[:at] + word[at + 1 :]
        yield word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def _root(word: str) -> set[str]:
    """Shared by opposites: lock and unlock, import and export."""
    return {word, *(word.removeprefix(prefix) for prefix in _OPPOSING)}


def _embedded(texts: Sequence[str], embed: Embed, track: Track, title: str) -> NDArray[np.float16]:
    """In half precision, as there may be a few hundred thousand."""
    vectors = np.empty((0, 0), np.float16)
    for start in track(range(0, len(texts), _BATCH), title):
        batch = embed(texts[start : start + _BATCH])
        vectors = vectors if start else np.empty((len(texts), batch.shape[1]), np.float16)
        vectors[start : start + _BATCH] = batch
    return vectors


def _vectors(texts: Sequence[str]) -> Steps[Matrix]:
    answer = yield Request(texts=texts)
    return np.stack([answer.vectors[text] for text in texts])
