"""Merge the wordings of a question.

An embedding alone puts "ship to France" nearer to "ship to Spain" than to many a true paraphrase. So two questions must
also have the same words, which is a look-up, or each entail the other, which is slow and so kept for the commonest.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from chatproof.features.harvest.meanings import Meanings
from chatproof.features.harvest.typos import corrected
from chatproof.features.harvest.vocabulary import ENGLISH
from chatproof.features.harvest.wording import Wording, WordingReader

# The least cosines of two questions.
_SAME_WORDS_AND_AIM = 0.6
_SAME_WORDS = 0.72
_OTHER_WORDS = 0.8
_LEAST_ENTAILMENT = 0.9

_MOST_COMPARED = 50
_MOST_READ_CLOSELY = 1000
_LONGEST_READ_CLOSELY = 200
_NEAREST = 3
_BATCH = 256

Track = Callable[[Sequence[int], str], Iterable[int]]
"""Passes the items on, and shows the progress under a title."""


def untracked(items: Sequence[int], title: str) -> Iterable[int]:
    return items


def merge(
    questions: Sequence[str],
    synonyms: Mapping[str, Sequence[str]],
    meanings: Meanings,
    track: Track = untracked,
    probes: int = 0,
) -> list[int]:
    """For each question, the position of the first that is the same, which may be its own.

    The first `probes` of them are the suite's, and then come the commonest. Each is compared with a first one only, so
    that no chain of small steps joins two different questions.
    """
    merger = _Merger(questions, WordingReader(synonyms), meanings, track)
    firsts = merger.by_words()
    distinct = [at for at, first in enumerate(firsts) if at == first and _can_be_read_closely(questions[at])]
    tested = sum(at < probes for at in distinct)
    joined = merger.by_meaning(distinct[: tested + _MOST_READ_CLOSELY], tested)
    return [joined.get(first, first) for first in firsts]


class _Merger:
    def __init__(self, questions: Sequence[str], reader: WordingReader, meanings: Meanings, track: Track) -> None:
        self._questions, self._reader, self._meanings, self._track = questions, reader, meanings, track
        self._wordings = [reader.read(questions[at]) for at in track(range(len(questions)), "Reading words")]

    def by_words(self) -> list[int]:
        having = Counter(map(_key, self._wordings))
        rivals = [at for at, wording in enumerate(self._wordings) if having[_key(wording)] > 1]
        # Those with the same words go together, so that their vectors can be dropped afterwards.
        rivals.sort(key=lambda at: _key(self._wordings[at]))
        firsts = list(range(len(self._questions)))
        earlier: dict[int, NDArray[np.float32]] = {}
        for at, vector in zip(rivals, self._vectors(rivals, self._reader.for_embedding), strict=True):
            wording = self._wordings[at]
            if earlier and _key(self._wordings[next(iter(earlier))]) != _key(wording):
                earlier.clear()
            matches = [
                (cosine, -other)
                for other, its_vector in earlier.items()
                if wording.may_be(rival := self._wordings[other])
                and (cosine := float(vector @ its_vector))
                >= (_SAME_WORDS_AND_AIM if wording.aim == rival.aim else _SAME_WORDS)
            ]
            if matches:
                firsts[at] = -max(matches)[1]
            elif len(earlier) < _MOST_COMPARED:
                earlier[at] = vector
        return firsts

    def by_meaning(self, distinct: list[int], tested: int) -> dict[int, int]:
        """Which of them join an earlier one. The first `tested` do not."""
        if len(distinct) <= max(tested, 1):
            return {}
        vectors = np.stack(list(self._vectors(distinct, corrected)))
        pairs = []
        for row, at in enumerate(distinct[tested:], tested):
            cosines = vectors[:row] @ vectors[row]
            near = sorted(np.flatnonzero(cosines >= _OTHER_WORDS), key=cosines.__getitem__, reverse=True)
            others = [distinct[other] for other in near if self._wordings[at].may_be(self._wordings[distinct[other]])]
            pairs += [(at, other) for other in others[:_NEAREST]]
        joined: dict[int, int] = {}
        for other, at in self._entailing([(other, at) for at, other in self._entailing(pairs)]):
            if other not in joined:
                joined.setdefault(at, other)
        return joined

    def _vectors(self, positions: list[int], as_read: Callable[[str], str]) -> Iterable[NDArray[np.float32]]:
        for start in self._track(range(0, len(positions), _BATCH), "Embedding questions"):
            yield from self._meanings.vectors(
                [as_read(self._questions[at]) for at in positions[start : start + _BATCH]]
            )

    def _entailing(self, pairs: list[tuple[int, int]]) -> list[tuple[int, int]]:
        shares: list[float] = []
        for start in self._track(range(0, len(pairs), _BATCH), "Comparing questions"):
            texts = [(self._questions[one], self._questions[two]) for one, two in pairs[start : start + _BATCH]]
            shares += self._meanings.entailments([(corrected(one), corrected(two)) for one, two in texts])
        return [pair for pair, share in zip(pairs, shares, strict=True) if share >= _LEAST_ENTAILMENT]


def _can_be_read_closely(question: str) -> bool:
    """To a model that knows only English, foreign questions that look alike entail each other."""
    return len(question) <= _LONGEST_READ_CLOSELY and bool(ENGLISH.search(corrected(question)))


def _key(wording: Wording) -> tuple[str, tuple[str, ...]]:
    return wording.decisive, wording.words
