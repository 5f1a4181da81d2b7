"""Merge the wordings of a question.

An embedding alone puts "ship to France" nearer to "ship to Spain" than to many a true paraphrase. So two questions must
also have the same keywords, which is a look-up, or each entail the other, which is slow and so kept for the commonest.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from chatproof.features.harvest.questions.keywords import KeywordReader, Keywords
from chatproof.features.harvest.questions.vocabulary import ENGLISH, correct_typos
from chatproof.model.settings import Chat
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import Matrix, ModelAnswer, ModelRequest, Steps

_MIN_COSINE_SAME_WORDS_AND_INTENT = 0.6
_MIN_COSINE_SAME_WORDS = 0.72
_MIN_COSINE_OTHER_WORDS = 0.8
_MIN_ENTAILMENT = 0.9

_MAX_WITH_THE_SAME_WORDS = 50
_MAX_TRIED_BY_ENTAILMENT = 1000
_LONGEST_TRIED_BY_ENTAILMENT = 200
_NEAREST = 3
_BATCH = 256

Track = Callable[[Sequence[int], str], Iterable[int]]
"""A function that passes the items on, and shows the progress under a title."""


class QuestionMerger:
    """Finds the questions that ask the same, with the suite's synonyms and models."""

    def __init__(self, chat: Chat, root: Path, track: Track = lambda items, _: items) -> None:
        self._reader, self._models, self._root, self._track = KeywordReader(chat.synonyms), chat.models, root, track

    def merge(self, questions: Sequence[str], probes: int = 0) -> list[int]:
        """Return for each question the position of the first that is the same, which may be its own.

        The first `probes` of them are the suite's, and then come the commonest. Each is compared with a first one only,
        so that no chain of small steps joins two different questions.
        """
        keywords = [self._reader.read(questions[at]) for at in self._track(range(len(questions)), "Reading words")]
        firsts = self._by_keywords(questions, keywords)
        distinct = [at for at, first in enumerate(firsts) if at == first and _suits_entailment(questions[at])]
        tested = sum(at < probes for at in distinct)
        joined = self._by_entailment(questions, keywords, distinct[: tested + _MAX_TRIED_BY_ENTAILMENT], tested)
        return [joined.get(first, first) for first in firsts]

    def embed(self, texts: Sequence[str], prepare: Callable[[str], str] = str) -> Iterator[Matrix]:
        """Yield the vector of each text, after `prepare` has rewritten it."""
        for start in self._track(range(0, len(texts), _BATCH), "Embedding questions"):
            batch = list(map(prepare, texts[start : start + _BATCH]))
            yield from map(self._ask(ModelRequest(texts=batch)).vectors.__getitem__, batch)

    def _by_keywords(self, questions: Sequence[str], keywords: list[Keywords]) -> list[int]:
        sharing = Counter(map(_words, keywords))
        candidates = [at for at, own in enumerate(keywords) if sharing[_words(own)] > 1]
        # Those with the same words go together, so that their vectors can be dropped afterwards.
        candidates.sort(key=lambda at: _words(keywords[at]))
        vectors = self.embed([questions[at] for at in candidates], self._reader.for_embedding)
        firsts = list(range(len(questions)))
        earlier: dict[int, Matrix] = {}
        for at, vector in zip(candidates, vectors, strict=True):
            own = keywords[at]
            if earlier and _words(keywords[next(iter(earlier))]) != _words(own):
                earlier.clear()
            matches = [
                (cosine, -other)
                for other, its_vector in earlier.items()
                if own.may_match(keywords[other])
                and (cosine := float(vector @ its_vector))
                >= (
                    _MIN_COSINE_SAME_WORDS_AND_INTENT
                    if own.intent == keywords[other].intent
                    else _MIN_COSINE_SAME_WORDS
                )
            ]
            if matches:
                firsts[at] = -max(matches)[1]
            elif len(earlier) < _MAX_WITH_THE_SAME_WORDS:
                earlier[at] = vector
        return firsts

    def _by_entailment(
        self, questions: Sequence[str], keywords: list[Keywords], distinct: list[int], tested: int
    ) -> dict[int, int]:
        """Map each of `distinct` that joins an earlier one to that one. The first `tested` join none."""
        if len(distinct) <= max(tested, 1):
            return {}
        vectors = np.stack(list(self.embed([questions[at] for at in distinct], correct_typos)))
        pairs = []
        for row, at in enumerate(distinct[tested:], tested):
            cosines = vectors[:row] @ vectors[row]
            near = sorted(np.flatnonzero(cosines >= _MIN_COSINE_OTHER_WORDS), key=cosines.__getitem__, reverse=True)
            others = [distinct[other] for other in near if keywords[at].may_match(keywords[distinct[other]])]
            pairs += [(at, other) for other in others[:_NEAREST]]
        reversed_pairs = [(other, at) for at, other in self._entailing(questions, pairs)]
        joined: dict[int, int] = {}
        for other, at in self._entailing(questions, reversed_pairs):
            if other not in joined:
                joined.setdefault(at, other)
        return joined

    def _entailing(self, questions: Sequence[str], pairs: list[tuple[int, int]]) -> Iterator[tuple[int, int]]:
        """Yield the pairs whose first question entails the second."""
        for start in self._track(range(0, len(pairs), _BATCH), "Comparing questions"):
            batch = pairs[start : start + _BATCH]
            texts = {(one, two): (correct_typos(questions[one]), correct_typos(questions[two])) for one, two in batch}
            inferences = self._ask(ModelRequest(pairs=list(texts.values()))).inferences
            yield from (pair for pair in batch if inferences[texts[pair]].entails >= _MIN_ENTAILMENT)

    def _ask(self, request: ModelRequest) -> ModelAnswer:
        def ask() -> Steps[ModelAnswer]:
            return (yield request)

        # A new one each time, as it remembers every answer and here no text comes twice.
        return LocalModels(self._models, self._root).run(ask())


def _suits_entailment(question: str) -> bool:
    """Leave out long and foreign questions. To an English model, foreign ones that look alike entail each other."""
    return len(question) <= _LONGEST_TRIED_BY_ENTAILMENT and bool(ENGLISH.search(correct_typos(question)))


def _words(keywords: Keywords) -> tuple[str, tuple[str, ...]]:
    return keywords.decisive, keywords.words
