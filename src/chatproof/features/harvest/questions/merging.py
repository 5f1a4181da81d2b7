"""Merge the wordings of a question.

An embedding alone puts "ship to France" nearer to "ship to Spain" than to many a true paraphrase. So two questions must
also have the same keywords, which is a look-up, or each entail the other, which is slow and so kept for the commonest.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from chatproof.features.harvest.questions.keywords import KeywordReader, Keywords
from chatproof.model.settings import Chat
from chatproof.validators.models.local_models import LocalModels
from chatproof.validators.models.steps import Matrix, ModelAnswer, ModelRequest, Steps, infer

_MIN_COSINE_SAME_WORDS = 0.6
_MIN_COSINE_OTHER_WORDS = 0.8
_MIN_ENTAILMENT = 0.9

_MAX_WITH_THE_SAME_WORDS = 50
_MAX_TRIED_BY_ENTAILMENT = 1000
_LONGEST_TRIED_BY_ENTAILMENT = 200
_NEAREST = 3
_BATCH = 256
# To an English model, foreign questions that look alike entail each other.
_ENGLISH = re.compile(r"(?i)\b(?:how|what|when|where|why|which|who|can|does|are|the|this|my|you|your|i'[dm])\b")

Track = Callable[[Sequence[int], str], Iterable[int]]
"""A function that passes the items on, and shows the progress under a title."""


class QuestionMerger:
    """Finds the questions that ask the same, with the suite's synonyms and models."""

    def __init__(self, chat: Chat, root: Path, track: Track = lambda items, _: items) -> None:
        self._reader, self._track = KeywordReader(chat.synonyms), track
        # New ones for each request, as they remember every answer and here no text comes twice.
        self._new_models = partial(LocalModels, chat.models, root)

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
            yield from map(self._new_models().run(_embedding(batch)).vectors.__getitem__, batch)

    def _by_keywords(self, questions: Sequence[str], keywords: list[Keywords]) -> list[int]:
        by_words: dict[tuple[str, ...], list[int]] = {}
        for at, own in enumerate(keywords):
            by_words.setdefault((own.decisive, *own.words), []).append(at)
        groups = [group for group in by_words.values() if len(group) > 1]
        vectors = self.embed([questions[at] for group in groups for at in group], self._reader.for_embedding)
        firsts = list(range(len(questions)))
        for group in groups:
            earlier: dict[int, Matrix] = {}
            for at, vector in zip(group, vectors, strict=False):
                cosines = {one: vector @ earlier[one] for one in earlier if keywords[at].may_match(keywords[one])}
                if max(cosines.values(), default=0) >= _MIN_COSINE_SAME_WORDS:
                    firsts[at] = max(cosines, key=lambda one: float(cosines[one]))
                elif len(earlier) < _MAX_WITH_THE_SAME_WORDS:
                    earlier[at] = vector
        return firsts

    def _by_entailment(
        self, questions: Sequence[str], keywords: list[Keywords], distinct: list[int], tested: int
    ) -> dict[int, int]:
        """Map each of `distinct` that joins an earlier one to that one. The first `tested` join none."""
        if len(distinct) <= max(tested, 1):
            return {}
        vectors = np.stack(list(self.embed([questions[at] for at in distinct])))
        joined: dict[int, int] = {}
        for row in self._track(range(tested, len(distinct)), "Comparing questions"):
            # Not a matrix product, whose threads would go on spinning while the model needs the cores.
            at, cosines = distinct[row], np.einsum("ik,k->i", vectors[:row], vectors[row])
            near = sorted(np.flatnonzero(cosines >= _MIN_COSINE_OTHER_WORDS), key=cosines.__getitem__, reverse=True)
            others = [distinct[other] for other in near if keywords[at].may_match(keywords[distinct[other]])]
            for other in others[:_NEAREST]:
                if other not in joined and self._entail_each_other(questions[at], questions[other]):
                    joined[at] = other
                    break
        return joined

    def _entail_each_other(self, one: str, other: str) -> bool:
        inferences = self._new_models().run(infer([(one, other), (other, one)]))
        return all(inference.entails >= _MIN_ENTAILMENT for inference in inferences)


def _embedding(texts: list[str]) -> Steps[ModelAnswer]:
    return (yield ModelRequest(texts=texts))


def _suits_entailment(question: str) -> bool:
    return len(question) <= _LONGEST_TRIED_BY_ENTAILMENT and bool(_ENGLISH.search(question))
